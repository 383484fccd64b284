"""The command that stocks a dungeon."""

from dataclasses import dataclass, field

from bot.rules.commands import Override
from bot.rules.dungeon.model import Loot
from bot.rules.grid.hexes import Hex


@dataclass(frozen=True)
class RoomStock:
    """What goes into one room."""

    room: str
    monsters: tuple[tuple[str, Hex], ...] = ()  # each by its name in the library, with its place
    loot: Loot | None = None


@dataclass(frozen=True, kw_only=True)
class Stock(Override):
    """Put monsters and loot in rooms. A room that has been seen, or has got a foe, since the plan was made is left."""

    rooms: tuple[RoomStock, ...] = field(repr=False)  # the hardest comes first
