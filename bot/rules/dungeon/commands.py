"""The DN's commands for a dungeon. A player's are `Move` and `Manage`, as in any fight."""

from dataclasses import dataclass

from bot.rules.commands import DnCommand, Override


@dataclass(frozen=True, kw_only=True)
class Explore(DnCommand):
    """Stop fighting and go on exploring, or say who leads. Foes in sight stay at peace until the DN wakes them."""

    leader: str = ""  # a fighter, or "anyone"; it stays as it is if this is left out


@dataclass(frozen=True, kw_only=True)
class SetDoor(Override):
    """Make a door, change one, or with the state `none` take it away."""

    at: str
    state: str = ""  # if it is left out, a new door is closed, and one that is there is opened or closed
    key: str = ""
    check: str = ""
    against: int = 0
