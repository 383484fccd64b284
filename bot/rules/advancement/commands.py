"""The commands of advancement."""

from dataclasses import dataclass
from typing import ClassVar

from bot.rules.commands import Command, Override


@dataclass(frozen=True, kw_only=True)
class Award(Override):
    """Give experience or levels to members of the party. A negative number takes some back."""

    needs_fight: ClassVar[bool] = False
    xp: int = 0
    levels: int = 0


@dataclass(frozen=True, kw_only=True)
class TakeRaise(Command):
    """Spend one of a member's levels on a value."""

    needs_fight: ClassVar[bool] = False
    name: str  # the member's, in full
    stat: str
    taken: int  # how many raises it had taken when this was offered, so that one offer is never taken twice
