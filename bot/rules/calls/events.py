"""The kinds of event in a called check. The channel reads them in the call's own message, and not one by one."""

from typing import Literal

from bot.rules.calls.state import Answer
from bot.rules.events import Event

# Who made a roll, if it was not the fighter's own player.
Roller = Literal["", "dn", "deadline"]


class CallEvent(Event):
    """The base of these events."""

    capability: str


class CheckCalled(CallEvent):
    """The DN asked these fighters for a check. The public is not given the numbers of a secret one."""

    tag = "check_called"
    journal = "always"
    names: list[str]
    modifier: int = 0
    against: int = 0
    is_secret_check: bool = False


class CallAnswered(CallEvent):
    """A fighter rolled a called check, or could not. With no `answer`, the result is the DN's secret."""

    tag = "call_answered"
    journal = "always"
    answer: Answer | None = None
    roller: Roller = ""
