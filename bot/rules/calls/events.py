"""The kinds of event in a called check. The channel reads them in the call's own message, and not one by one."""

from bot.rules.calls.state import Answer, Roller
from bot.rules.events import Event, OwnWords


class CallEvent(Event):
    """The base of these events."""

    capability: str
    call: str = ""  # its key


class CheckCalled(CallEvent):
    """The DN asked these fighters for a check. The public is not given the numbers of a secret one."""

    tag = "check_called"
    journal = "always"
    names: list[str]
    modifier: int = 0
    against: int = 0
    is_secret_check: bool = False
    reason: OwnWords = ""


class CallAnswered(CallEvent):
    """A fighter rolled a called check, or could not. With no `answer`, the result is the DN's secret."""

    tag = "call_answered"
    journal = "always"
    answer: Answer | None = None
    roller: Roller = ""
