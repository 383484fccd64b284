"""The field as one viewer may see it. The map's picture, and its description in words, are both made from a `Scene`."""

from dataclasses import dataclass
from typing import Literal

from bot.rules.grid.field import Field
from bot.rules.grid.hex_set import EMPTY_SET, HexSet
from bot.rules.grid.hexes import Hex

Side = Literal["party", "foe"]


@dataclass(frozen=True)
class Token:
    """One fighter on the map."""

    name: str
    side: Side
    at: Hex
    facing: int  # an index into `hexes.DIRECTIONS`
    # How much of its health is left, from 0 to 1, and no more exact than the viewer may know. None if that is secret.
    health: float | None
    down: bool = False
    hidden: bool = False  # only ever true for a viewer who knows of the hidden fighter
    awaited: bool = False
    conditions: tuple[str, ...] = ()
    emoji: str = ""
    number: int = 0  # the one that ends its name, as in Goblin 2; 0 if there is none
    big: bool = False
    portrait: bytes = b""  # a square JPEG that is drawn in place of the emoji; the service adds it
    asleep: bool = False  # it is a dungeon's foe that is not in the fight
    peaceful: bool = False  # it is such a foe, and has been talked out of fighting


@dataclass(frozen=True)
class Trace:
    """The mark that a recent move or strike leaves on the map.

    A "change" is one hex that was changed before the fight began. It is not drawn, but the picture looks at it.
    """

    kind: Literal["move", "hit", "miss", "change"]
    hexes: tuple[Hex, ...]  # every hex of a move, the start first; or the attacker's hex, and then the target's


@dataclass(frozen=True)
class Landmark:
    """Something of a dungeon on the map."""

    kind: Literal["door", "trap", "loot", "room"]
    at: Hex  # for a room, the first of its hexes
    name: str = ""
    state: str = ""  # a door's, for a trap "armed", "found" or "sprung", and "new" for a room yet to be entered
    is_known: bool = True  # the Party knows of it; only the DN's map has any that it does not
    hexes: HexSet = EMPTY_SET  # a room's, as far as the viewer knows them


@dataclass(frozen=True)
class Fog:
    """How much of a dungeon the Party has seen. For a player, all else is wall in the scene's field."""

    known: HexSet  # empty until the Party has entered
    visible: HexSet  # the part of that which it sees now
    is_lifted: bool = False  # this is the DN's map, which has the rest too


@dataclass(frozen=True)
class Scene:
    """Everything that is drawn on one map."""

    field: Field
    tokens: tuple[Token, ...]
    traces: tuple[Trace, ...] = ()
    is_setup: bool = False  # the fight has not begun
    is_exploring: bool = False
    landmarks: tuple[Landmark, ...] = ()
    fog: Fog | None = None

    # The rest are for a member's private view.
    focus: Hex | None = None  # what the picture must show; with None, it follows the action
    reach: frozenset[Hex] = frozenset()  # where that fighter can end a move
    in_range: frozenset[Hex] = frozenset()  # the hexes of those that it can strike
    path: tuple[Hex, ...] = ()  # a move that is being previewed, the start first
    # The board's picture is short. A personal one is taller, and names its hexes, as does that of the whole field.
    framing: Literal["board", "personal", "whole"] = "board"

    @property
    def is_dark(self) -> bool:
        """Whether this is a player's map of a dungeon of which the Party has seen nothing yet."""
        return self.fog is not None and not self.fog.is_lifted and not self.fog.known

    @property
    def known_traces(self) -> tuple[Trace, ...]:
        """The traces that may be shown. Under fog, those leave out the DN's changes, and any that touch the unknown."""
        fog = self.fog
        if fog is None or fog.is_lifted:
            return self.traces
        return tuple(trace for trace in self.traces if trace.kind != "change" and HexSet(trace.hexes) <= fog.known)
