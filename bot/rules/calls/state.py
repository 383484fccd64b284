"""A called check, as a fight's state holds it."""

from dataclasses import dataclass
from typing import Literal

MAX_OPEN_CALLS = 5
# The state also holds the latest finished calls, so that their messages can be given their last results.
MAX_CALLS = 2 * MAX_OPEN_CALLS
MAX_CALLED = 30  # fighters, in one call
MAX_AGAINST = 999
MAX_REASON = 200  # characters

# "unable" has not learned the capability, and "down" had fallen when it was to roll.
Status = Literal["waiting", "passed", "failed", "unable", "down"]
# Who made a roll, if it was not the fighter's own player.
Roller = Literal["", "dn", "deadline"]


@dataclass(frozen=True)
class Answer:
    """One fighter's part in a call. The numbers are as in `CheckResult`, once it has rolled."""

    name: str
    status: Status = "waiting"
    rolled: int = 0
    needed: int = 0
    rolls_under: bool = False
    is_unseen: bool = False  # it was hidden when it was called or when it rolled, so the channel is not told of it
    roller: Roller = ""

    @property
    def has_rolled(self) -> bool:
        return self.status in ("passed", "failed")


@dataclass(frozen=True, kw_only=True)
class Call:
    """One check that the DN has asked of some fighters."""

    number: int  # it counts the calls of its fight or party, from 1
    window: int  # the decision window in which it was made
    capability: str
    modifier: int = 0
    against: int = 0  # the total to reach, or 0 in a rule system that has none
    is_secret: bool = False  # only the DN may know `modifier`, `against` and the results
    reason: str = ""  # what it is for, in the words of `author`
    author: int = 0  # the DN who gave a reason
    answers: tuple[Answer, ...] = ()

    @property
    def key(self) -> str:
        """What a button knows it by. One that takes the number of an undone call has a later window."""
        return f"{self.number}.{self.window}"
