"""Puts a party's past into the plain text of its journal. Each kind of event says, by `journal`, whether it belongs.

Nothing in the file is markup. The words of a post are quoted line by line, and every other user's text is part of one
line, so that nobody can write what looks like a heading, a gift or a roll.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.rules import telling, visibility
from bot.rules.advancement.events import Awarded
from bot.rules.advancement.wording import awards_text
from bot.rules.api import AnyFight
from bot.rules.calls.events import CallAnswered, CheckCalled
from bot.rules.calls.wording import describe_results
from bot.rules.common.events import Ended, Introduced, Joined, SeatTransferred, Started
from bot.rules.dungeon.events import DnCalled, Happened, Noted, RoomSeen
from bot.rules.events import Event
from bot.rules.party import fights
from bot.rules.party.events import Enrolled, Founded
from bot.rules.party.members import members_of
from bot.rules.richtext import Text, to_plain, without
from bot.rules.state import UNNAMED_FIGHT, Party
from bot.rules.systems import SYSTEMS, system_of
from bot.rules.text import clean_line, join_words

SECRET_MARK = "(secret)"
ASIDE_MARK = "(private thread)"
_QUOTE_MARK = "│"


@dataclass(frozen=True)
class Edition:
    """All that is needed to word one copy of a journal, which is little enough to send to a worker with each batch."""

    rules: str
    dn: int
    is_for_dn: bool
    fighter_names: Mapping[int, str]  # of the party's players, by their ids

    @classmethod
    def of(cls, party: AnyFight, reader: int) -> "Edition":
        """Return the edition of a party's journal that this member gets."""
        names = {member.owner: member.name for member in members_of(party) if member.owner}
        return cls(party.rules, party.dn, reader == party.dn, names)

    def describe_member(self, user: int) -> str:
        """Call a member by their present part in the party, since no usernames are stored."""
        if user == self.dn:
            return "the DN"
        return f"{self.fighter_names[user]}'s player" if user in self.fighter_names else "a member"


@dataclass
class Hindsight:
    """What the later steps of a journal, which are read first, have to say about the earlier ones."""

    is_in_fight: bool  # as of the end of the step that is to be read next
    fight_name: str = ""  # with which that fight ended
    rolls: tuple[CallAnswered, ...] = ()  # those whose call has yet to be reached, oldest first


class EventWriter:
    """Words the events of one edition. Steps must come newest first, and `hindsight` is kept up to date with them."""

    def __init__(self, edition: Edition, hindsight: Hindsight | None = None) -> None:
        self.hindsight = replace(hindsight) if hindsight else Hindsight(is_in_fight=False)
        self._edition = edition
        self._viewer = edition.dn if edition.is_for_dn else visibility.PUBLIC
        # Each fight had its own switches, which are gone. So events are told as the strictest table would hear them.
        self._state = fights.between_fights(SYSTEMS[edition.rules], Party(""), edition.dn)
        self._state.options = {**self._state.options, "foe_health": "nothing"}

    def step_lines(self, events: Sequence[Event]) -> list[str]:
        """Return the journal's lines for a step. Like awards share a line, and rolls are told with their call."""
        later = self.hindsight
        events = [event for event in events if not event.undone]
        awards = telling.group_awards(filter(self._is_told, events))
        lines: list[str] = []
        for event in reversed(events):
            if isinstance(event, Started) and event.name == UNNAMED_FIGHT and later.fight_name:
                lines[:0] = self.lines(event.model_copy(update={"name": later.fight_name}), is_in_fight=True)
            elif isinstance(event, Awarded):
                if id(event) in awards:
                    lines[:0] = _marked([self._write(awards_text(awards[id(event)])).strip()], is_secret=event.secret)
            elif isinstance(event, CallAnswered):
                # The DN has the result itself of a roll that was made in secret.
                if self._is_told(event) and (event.answer or not self._edition.is_for_dn):
                    later.rolls = (event, *later.rolls)
            else:
                lines[:0] = [*self.lines(event, is_in_fight=later.is_in_fight), *self._take_results(event)]
            if isinstance(event, Started | Ended):
                later.is_in_fight = isinstance(event, Ended)
                later.fight_name = event.name if isinstance(event, Ended) else ""
        return lines

    def _is_told(self, event: Event) -> bool:
        return visibility.is_told(self._state, event, self._viewer)

    def _take_results(self, event: Event) -> list[str]:
        """Return the lines that say how a call came out, and forget those rolls. Any other event has none.

        A call's secret copy takes only the secret rolls, and leaves the rest to the public one that came before it.
        """
        if not isinstance(event, CheckCalled):
            return []
        lines = []
        secrecies = [True] if event.secret else [False, True]
        for is_secret in secrecies:
            rolls = [roll for roll in self.hindsight.rolls if roll.call == event.call and roll.secret == is_secret]
            if rolls:
                lines += _marked([f"🎲 {describe_results(rolls)}"], is_secret=is_secret)
                self.hindsight.rolls = tuple(roll for roll in self.hindsight.rolls if roll not in rolls)
        return lines

    def lines(self, event: Event, *, is_in_fight: bool) -> list[str]:
        """Return the journal's lines for an event, of which most have none."""
        belongs = event.journal == "always" or (event.journal == "between fights" and not is_in_fight)
        if not belongs or event.undone or not self._is_told(event):
            return []
        if type(event) in _OWN_WORDING:
            lines = _OWN_WORDING[type(event)](self._state, event)
        else:
            lines = telling.event_lines(self._state, event, self._viewer, self._write)
        return _marked(lines, is_secret=event.secret)

    def _write(self, text: Text) -> str:
        plain = to_plain(without(text, "detail", "small"), self._edition.describe_member)
        lines = [clean_line(line) for line in plain.split("\n")]
        # A member's description may begin a sentence, with or without an emoji before it.
        return "\n".join(_capitalize_member(line) for line in lines)


def _marked(lines: list[str], *, is_secret: bool) -> list[str]:
    return [f"{SECRET_MARK} {line}" for line in lines] if is_secret else lines


def _capitalize_member(line: str) -> str:
    start = next((index for index, char in enumerate(line) if char.isalnum()), 0)
    if line.startswith(("the DN", "a member"), start):
        return line[:start] + line[start].upper() + line[start + 1 :]
    return line


def post_lines(speaker: str, text: str, *, has_picture: bool, is_aside: bool) -> list[str]:
    """Return the journal's lines for a post, whose `speaker` is empty if it is narration."""
    lines = _quoted(text)
    if has_picture:
        lines.append("🖼️ (a picture)")
    if speaker:
        lines.insert(0, f"💬 {clean_line(speaker)}:")
    return [ASIDE_MARK, *lines] if is_aside else lines


def _quoted(text: str) -> list[str]:
    return [f"{_QUOTE_MARK} {clean_line(line)}".rstrip() for line in text.strip().splitlines()]


def _ended(state: AnyFight, event: Ended) -> list[str]:
    """Tell how a fight came out and who was down, without its tally of blows."""
    lines = [to_plain(system_of(state).message(event.model_copy(update={"tallies": []})))]
    down = [tally.name for tally in event.tallies if not tally.standing]
    if down and event.rounds:
        lines.append(f"💀 Down: {join_words(down)}.")
    return lines


def _enrolled(state: AnyFight, event: Enrolled) -> list[str]:
    role = " as a companion" if event.user is None else ""
    return [f"🤝 {event.who} joins {event.party}{role}."]


# The kinds whose usual message speaks to the channel of the day, or names members, whom a journal cannot.
_OWN_WORDING: Mapping[type[Event], Callable[[AnyFight, Any], list[str]]] = {
    Founded: lambda state, event: [f"🏕️ {event.name} is founded."],
    Enrolled: _enrolled,
    Joined: lambda state, event: [f"🤝 {event.who} joins the fight as a guest."],
    SeatTransferred: lambda state, event: ["The party has a new DN."],
    Started: lambda state, event: [f"⚔️ ━━ {event.name} ━━"],
    Introduced: lambda state, event: _quoted(event.text),
    Ended: _ended,
    RoomSeen: lambda state, event: [f"📜 {event.name}", *_quoted(event.text)],
    Noted: lambda state, event: [f"🗒️ The note on {event.name}:", *_quoted(event.text)],
    Happened: lambda state, event: _quoted(event.text),
    DnCalled: lambda state, event: ["🏴 The whole Party has fallen."] if event.why == "party_fell" else [],
}
