"""Puts a fight's events into words for one viewer, in whichever markup the caller writes."""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.common.events import Results
from bot.rules.events import Event
from bot.rules.richtext import Text, bold, fighter, join, to_plain
from bot.rules.state import Deed
from bot.rules.systems import system_of

log = logging.getLogger(__name__)

_UNTELLABLE = "Something happened that I cannot put into words. /status shows where things stand."


def event_lines(fight: AnyFight, event: Event, viewer: int, write: Callable[[Text], str]) -> list[str]:
    """Return the lines that tell this viewer of one event. There are none if it is a secret from them."""
    if not visibility.is_told(fight, event, viewer):
        return []
    try:
        return write(system_of(fight).message(visibility.redact(fight, event, viewer))).split("\n")
    except Exception:
        # The event is stored, so it would fail the same way every time, and hold up all that follows it.
        log.exception("An event of the kind %s could not be put into words.", event.tag)
        return [_UNTELLABLE]


def deed_text(deed: Deed) -> Text:
    """Write one line of a fight's outcome, such as `Aria hit Ogre for 11.`"""
    who, verb, whom, detail = deed
    if verb == "fell":
        return ["💀 ", bold(who), " fell."]
    return [join(" ", [fighter(who), verb, fighter(whom) if whom else "", detail]), "."]


def log_lines(fight: AnyFight, events: Iterable[Event], viewer: int) -> Iterator[str]:
    """Yield the events as the plain lines of a log file, with the secret ones marked."""
    write = partial(to_plain, name_of=partial(describe_member, fight))
    for event in events:
        if isinstance(event, Results):
            yield f"--- End of {event.title} ---"
            yield ""
        else:
            prefix = "(secret) " if event.secret else ""
            for line in event_lines(fight, event, viewer, write):
                yield prefix + line


def describe_member(fight: AnyFight, user: int) -> str:
    """Call a member by their part in the fight, since no usernames are stored."""
    if user == fight.dn:
        return "The DN"
    played = next((fighter for fighter in fight.in_sight() if fighter.player == user), None)
    return f"{played.name}'s player" if played else "A member"
