"""The commands for a dungeon. A fighter's are `Move` and `Manage`, as in any fight."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from bot.rules.commands import Command, DnCommand, Override

# What can be built. Most are a scenario's tables, and "settings" is its keys explore, rests, auto, fog and start.
Kind = Literal["room", "door", "trap", "loot", "feature", "event", "fighter", "floor", "settings"]


@dataclass(frozen=True, kw_only=True)
class Explore(DnCommand):
    """Stop fighting and go on exploring, or say who leads. Foes in sight stay at peace until the DN wakes them."""

    leader: str = ""  # a fighter, or "anyone"; it stays as it is if this is left out


@dataclass(frozen=True, kw_only=True)
class Finish(Command):
    """End an adventure that has been won. Any player of the Party may."""


@dataclass(frozen=True, kw_only=True)
class SetDoor(Override):
    """Make a door, change one, or with the state `none` take it away."""

    at: str
    state: str = ""  # if it is left out, a new door is closed, and one that is there is opened or closed
    key: str = ""
    check: str = ""
    against: int = 0


@dataclass(frozen=True, kw_only=True)
class Build(Override):
    """Add one thing to a dungeon, change it or remove it. A fight that has no dungeon gets one."""

    kind: Kind
    which: str = ""  # the thing to change or remove, by its key in `writing.things`; empty to add one
    # Its keys as a scenario has them. A change keeps those that are left out, and clears those that are blank.
    table: Mapping[str, Any] = field(default_factory=dict, repr=False)
    remove: bool = False
    # For a room or floor: "dig" clears the walls from its hexes, and "only" also makes a wall of every other hex.
    ground: Literal["keep", "dig", "only"] = "dig"
