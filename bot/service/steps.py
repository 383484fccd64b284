"""A loaded encounter, and all that one step changes about it."""

import json
import logging
from collections import Counter
from dataclasses import dataclass

from bot.rules import codec, view, visibility
from bot.rules.api import AnyFight, AnySystem
from bot.rules.common import roster
from bot.rules.common.events import Results, Resumed
from bot.rules.events import Event
from bot.rules.switches import deadline_seconds
from bot.rules.systems import system_of
from bot.store.encounters import EncounterRow, Snapshot, StepRow

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Encounter:
    head: EncounterRow
    fight: AnyFight

    @property
    def id(self) -> int:
        return self.head.id

    @property
    def system(self) -> AnySystem:
        return system_of(self.fight)


@dataclass(frozen=True)
class Step:
    """A committed step. With no events, the command was accepted and changed nothing."""

    encounter: Encounter
    events: list[Event]
    discreet: bool

    @property
    def key(self) -> tuple[int, int]:
        return self.encounter.id, self.encounter.head.seq


def snapshot_of(fight: AnyFight) -> Snapshot:
    return Snapshot(codec.FORMAT, codec.dump(fight))


def events_of(row: StepRow) -> list[Event]:
    """None of a damaged row, which must not hold up the rest."""
    try:
        return codec.load_events(row.events)
    except ValueError:
        log.warning("The events of a step cannot be read, and are left out.")
        return []


def is_public(events: list[Event]) -> bool:
    return not all(event.secret for event in events)


def taken_back(told: list[Event], restored: AnyFight) -> list[Event]:
    """The first thing that the channel heard of an undone step, to be shown struck out."""
    for event in told:
        if event.secret or isinstance(event, Results | Resumed) or visibility.names_hidden_fighter(restored, event):
            continue
        return [event.model_copy(update={"undone": True})]
    return []


def people_in(fight: AnyFight | None) -> set[int]:
    return {fight.dn, *(f.player for f in fight.fighters.values() if f.player)} if fight else set()


def waited_for(seen: view.View) -> list[int]:
    """Once a side has won, it is for the DN to say what happens next."""
    return [seen.dn] if seen.winner and seen.status == "running" else seen.people


def deadline(
    head: EncounterRow, before: AnyFight | None, after: AnyFight, now: float, *, anew: bool
) -> tuple[float | None, float | None]:
    """When it is due, and when to remind. The clock starts when someone is newly awaited, and stops when nobody is."""
    span = deadline_seconds(after.options["deadline"])
    seen = view.view(after) if span else None
    if seen is None or seen.status != "running" or not seen.people or len(after.standing_sides()) < 2:
        return None, None
    same = before and (before.window, before.options["deadline"]) == (after.window, after.options["deadline"])
    if before and same and head.due_at and not anew and set(seen.people) <= set(view.view(before).people):
        return head.due_at, head.remind_at
    return now + span, now + span * 0.75 if after.options["pace"] == "chat" else None


def wear_gained(fight: AnyFight) -> dict[str, dict[str, int]]:
    """What each character's wear has changed by since it joined."""
    gained = {}
    for fighter in (*fight.fighters.values(), *fight.departed):
        if fighter.character:
            change = Counter(roster.wear_of(fighter))
            change.subtract(fighter.entered)
            gained[fighter.character] = dict(change)
    return gained


def wear_returned(head: EncounterRow) -> dict[str, dict[str, int]]:
    return {who: {key: -amount for key, amount in wear.items()} for who, wear in json.loads(head.carried).items()}
