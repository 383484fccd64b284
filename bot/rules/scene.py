"""The field as one viewer may see it. The picture and its prose are both drawn from a Scene."""

from dataclasses import dataclass
from typing import Literal

from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex

Side = Literal["party", "foe"]


@dataclass(frozen=True)
class Token:
    name: str
    side: Side
    at: Hex
    facing: int  # an index into DIRECTIONS
    health: float | None  # 0 to 1, already as coarse as the viewer's right to it; None shows no bar
    down: bool = False
    hidden: bool = False  # only ever true in the DN's scene
    awaited: bool = False
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trace:
    """A recent move (every hex of it, the start first) or strike (from, to)."""

    kind: Literal["move", "hit", "miss"]
    hexes: tuple[Hex, ...]


@dataclass(frozen=True)
class Scene:
    field: Field
    tokens: tuple[Token, ...]
    traces: tuple[Trace, ...] = ()
    # The rest serves one fighter's private view.
    focus: Hex | None = None  # a close-up centres here; None frames everyone
    reach: frozenset[Hex] = frozenset()  # where that fighter can end a move
    in_range: frozenset[Hex] = frozenset()  # the hexes of those it can strike
    path: tuple[Hex, ...] = ()  # a move being previewed, the start first
