"""The commands that call for a check and answer the call."""

from dataclasses import dataclass, field
from typing import ClassVar

from bot.rules.commands import Command, Override


@dataclass(frozen=True, kw_only=True)
class CallCheck(Override):
    """Ask some fighters for a check. With no `target`, it is the whole Party."""

    needs_fight: ClassVar[bool] = False
    capability: str
    modifier: int = 0
    against: int = 0
    is_secret: bool = False
    reason: str = field(default="", repr=False)  # what the check is for, which everyone is told


@dataclass(frozen=True, kw_only=True)
class AnswerCall(Command):
    """Roll a called check for each of one's own fighters that has yet to."""

    needs_fight: ClassVar[bool] = False
    key: str  # of the call
    for_everyone: bool = False  # the DN or the deadline rolls for all who have yet to
