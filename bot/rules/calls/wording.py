"""The events of a called check, in words."""

from collections.abc import Sequence

from bot.rules.calls import events
from bot.rules.calls.state import MAX_CALLED, Answer
from bot.rules.richtext import Text, bold, italic, join_list, small
from bot.rules.text import join_words, with_sign
from bot.rules.wording import Deeds, Messages, fill

ROLLERS = {"": "", "dn": "the DN rolled", "deadline": "rolled at the deadline"}
_HEADINGS = {
    "passed": "Passed",
    "failed": "Failed",
    "secret": "Rolled in secret",
    "unable": "Unable",
    "down": "Down",
    "waiting": "Yet to roll",
}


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
    ending: Text = [": ", italic(event.reason)] if event.reason else "."
    check: Text = [f" for {kind} of ", bold(event.capability), f" ({terms})" if terms else ""]
    return ["🎲 The DN calls on ", called, check, ending]


def describe_results(answers: Sequence[events.CallAnswered]) -> str:
    """Say in one line how a call came out, such as `Passed: Aria. Failed: Bo (the DN rolled).`"""
    names_by_heading: dict[str, list[str]] = {heading: [] for heading in _HEADINGS.values()}
    for event in answers:
        has_rolled = event.answer is None or event.answer.has_rolled
        name = f"{event.who} ({ROLLERS[event.roller]})" if event.roller and has_rolled else event.who
        names_by_heading[_HEADINGS[event.answer.status if event.answer else "secret"]].append(name)
    groups = names_by_heading.items()
    return " ".join(f"{heading}: {join_words(names, most=MAX_CALLED)}." for heading, names in groups if names)


def _call_answered(event: events.CallAnswered) -> Text:
    answer = event.answer
    roller = ROLLERS[event.roller]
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
