"""The events of a called check, in words."""

from bot.rules.calls import events
from bot.rules.calls.state import Answer
from bot.rules.richtext import Text, bold, join_list, small
from bot.rules.text import with_sign
from bot.rules.wording import Deeds, Messages, fill

_ROLLERS = {"": "", "dn": "the DN rolled", "deadline": "rolled at the deadline"}


def describe_terms(modifier: int, against: int) -> str:
    """Say how hard a check is, such as `modifier −2, reach 14`. The text is empty if there is nothing to say."""
    terms = []
    if modifier:
        terms.append(f"modifier {with_sign(modifier)}")
    if against:
        terms.append(f"reach {against}")
    return ", ".join(terms)


def describe_roll(answer: Answer) -> str:
    """Give a roll's numbers, such as `7, needs 13 or less`."""
    return f"{answer.rolled}, needs {answer.needed} or {'less' if answer.rolls_under else 'more'}"


def _check_called(event: events.CheckCalled) -> Text:
    kind = "a secret check" if event.is_secret_check else "a check"
    terms = describe_terms(event.modifier, event.against)
    called = join_list(map(bold, event.names))
    return ["🎲 The DN calls on ", called, f" for {kind} of ", bold(event.capability), f" ({terms})." if terms else "."]


def _call_answered(event: events.CallAnswered) -> Text:
    answer = event.answer
    roller = _ROLLERS[event.roller]
    if answer is None:
        return [fill("{who} checks {capability} in secret", event), f" ({roller})." if roller else "."]
    if answer.status == "down":
        return fill("{who} is down, and cannot check {capability}.", event)
    if not answer.has_rolled:
        return fill("{who} is unable to check {capability}.", event)
    verdict = bold("passes" if answer.status == "passed" else "fails")
    working = " · ".join(filter(None, (describe_roll(answer), roller)))
    return [fill("{who} {verdict} a check of {capability}.\n", event, verdict=verdict), small(working)]


MESSAGES: Messages = {events.CheckCalled: _check_called, events.CallAnswered: _call_answered}
DEEDS: Deeds = {}
