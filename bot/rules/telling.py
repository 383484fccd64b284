"""Puts a fight's events into words for one viewer, in whichever markup the caller writes.

The log has every event in full. The channel is told less: no `detail`, many moves or like awards as one line, and under
an event the explanation of any term that first matters there.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from bot.rules import visibility
from bot.rules.advancement.events import Awarded
from bot.rules.advancement.wording import award_terms, awards_text
from bot.rules.api import AnyFight
from bot.rules.common.events import Assigned, Decided, Joined, Moved, Results
from bot.rules.common.wording import moves_text
from bot.rules.dungeon import gist
from bot.rules.events import Event
from bot.rules.outcome import HARMLESS
from bot.rules.richtext import Text, bold, fighter, italic, join, small, to_plain, without
from bot.rules.state import Deed
from bot.rules.systems import system_of

log = logging.getLogger(__name__)

Writer = Callable[[Text], str]

_UNTELLABLE = "Something happened that I cannot put into words. /status shows where things stand."


def event_lines(fight: AnyFight, event: Event, viewer: int, write: Writer) -> list[str]:
    """Return the lines that tell this viewer of one event. There are none if it is a secret from them."""
    if not visibility.is_told(fight, event, viewer):
        return []
    try:
        return _split(write(system_of(fight).message(visibility.redact(fight, event, viewer))))
    except Exception:
        # The event is stored, so it would fail the same way every time, and hold up all that follows it.
        log.exception("An event of the kind %s could not be put into words.", event.tag)
        return [_UNTELLABLE]


def brief_lines(
    fight: AnyFight, events: Iterable[Event], viewer: int, write: Writer, *, small_print: bool = True
) -> list[str]:
    """Return the lines that tell a run of events as the channel reads them. There may be none."""
    left_out = ("detail",) if small_print else ("detail", "small")

    def write_briefly(text: Text) -> str:
        return write(without(text, *left_out))

    events = _without_overtaken_victories([event for event in events if visibility.is_told(fight, event, viewer)])
    # A secret move is told by itself, lest it pass for one that everybody saw.
    moves = [event for event in events if isinstance(event, Moved) and event.steps and not event.secret]
    merged = {id(move) for move in moves} if len(moves) > 1 else set()
    awards = group_awards(events)
    glossary = system_of(fight).glossary
    lines = []
    for event in events:
        if isinstance(event, Awarded):
            lines += _split(write_briefly(awards_text(awards[id(event)]))) if id(event) in awards else []
        elif id(event) not in merged:
            lines += event_lines(fight, event, viewer, write_briefly)
        elif event is moves[0]:
            lines += _split(write_briefly(moves_text(moves)))
        for term in event.explains:
            if term in glossary:
                lines += _split(write_briefly(small(["💡 ", glossary[term].text])))
    return lines


def group_awards(events: Iterable[Event]) -> dict[int, list[Awarded]]:
    """Return the like awards that one sentence can tell, each group under the `id` of its first event.

    `events` must hold only what the reader may be told. They may be of several steps, as in a recap.
    """
    groups: dict[int, list[Awarded]] = {}
    open_groups: dict[object, list[Awarded]] = {}
    names: set[str] = set()
    for event in events:
        # A member's second award is another step's.
        if not isinstance(event, Awarded) or event.name in names:
            open_groups.clear()
            names.clear()
        if isinstance(event, Awarded):
            names.add(event.name)
            group = open_groups.setdefault(award_terms(event), [])
            group.append(event)
            groups[id(group[0])] = group
    return groups


def _without_overtaken_victories(events: list[Event]) -> list[Event]:
    """Keep only the last word on who has won, as when one blast fells first the Party and then the Foes."""
    verdicts = [event for event in events if isinstance(event, Decided)]
    return [event for event in events if not isinstance(event, Decided) or event is verdicts[-1]]


def _split(text: str) -> list[str]:
    return [line for line in text.split("\n") if line]


def deed_text(deed: Deed) -> Text:
    """Write one line of a fight's outcome, such as `Aria hit Ogre for 11.`"""
    who, verb, whom, detail = deed
    if verb == gist.PASSAGE:
        return ["📜 ", [bold(whom), ": "] if whom else "", italic(detail)]
    if verb == gist.NOTICE:
        return detail
    if verb == "fell":
        return ["💀 ", join(" ", [bold(who), detail, "fell."])]
    if detail == HARMLESS:
        detail = "harmlessly"
    return [join(" ", [fighter(who), verb, fighter(whom) if whom else "", detail]), "" if detail.endswith("…") else "."]


def log_lines(fight: AnyFight, events: Iterable[Event], viewer: int) -> Iterator[str]:
    """Yield the events as the plain lines of a log file, with the secret ones marked."""
    write = partial(to_plain, name_of=partial(describe_member, fight))

    def write_unnamed(text: Text) -> str:
        line = to_plain(text, name_of=lambda user: "a player")
        return "A" + line[1:] if line.startswith("a player now") else line

    for event in events:
        if isinstance(event, Results):
            yield f"--- End of {event.title} ---"
            yield ""
        else:
            prefix = "(secret) " if event.secret else ""
            # To call a member by the fighter that they are just taking would say nothing.
            is_seating = isinstance(event, Joined | Assigned) and event.user != fight.dn
            for line in event_lines(fight, event, viewer, write_unnamed if is_seating else write):
                yield prefix + line


def describe_member(fight: AnyFight, user: int) -> str:
    """Call a member by their part in the fight, since no usernames are stored."""
    if user == fight.dn:
        return "The DN"
    played = next((fighter for fighter in fight.in_sight() if fighter.player == user), None)
    return f"{played.name}'s player" if played else "A member"
