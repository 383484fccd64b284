"""A loaded encounter and a committed step, and conversions between their parts and what is stored."""

import logging
from dataclasses import dataclass

from bot.rules import codec, view
from bot.rules.api import AnyFight, AnySystem
from bot.rules.events import Event
from bot.rules.refusal import Refusal
from bot.rules.systems import system_of
from bot.service import states
from bot.store.encounters import EncounterRow, StepRow
from bot.store.snapshots import Snapshot

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Encounter:
    """A fight's state, with the stored row that says where it is played and how far it has got.

    The cache hands the same object to every task, so `fight` must never be changed in place.
    """

    row: EncounterRow
    fight: AnyFight

    @property
    def id(self) -> int:
        return self.row.id

    @property
    def system(self) -> AnySystem:
        return system_of(self.fight)


@dataclass(frozen=True)
class Step:
    """A committed step. With no events, the command was accepted and changed nothing, so nothing was stored."""

    encounter: Encounter  # As it is after the step.
    events: list[Event]
    discreet: bool  # The reply must be private, because even the command's own options hold a secret.
    channel: int = 0  # Where it is told, if it is a party's step.

    @property
    def key(self) -> tuple[int, int]:
        """The encounter's id and the step's number, by which the outbox knows the step."""
        return self.encounter.id, self.encounter.row.seq


async def snapshot_of(fight: AnyFight) -> Snapshot:
    """Return a fight's state in the form in which it is stored."""
    return await states.to_snapshot(fight)


async def load_fight(row: EncounterRow, snapshot: Snapshot | None) -> AnyFight | None:
    """Return the state in one of an encounter's snapshots, or None if the snapshot is missing or cannot be read."""
    if snapshot is None:
        return None
    try:
        fight = await states.from_snapshot(row.rules, snapshot)
    except Refusal as refusal:
        log.warning("Encounter %s cannot be read: %s", row.id, refusal)
        return None
    fight.origin = fight.origin or row.id  # The first release stored none.
    return fight


def events_of(step: StepRow) -> list[Event]:
    """Return a stored step's events. A damaged step has none, so that it does not hold up the others."""
    try:
        return codec.load_events(step.events)
    except ValueError:
        log.warning("The events of a step cannot be read, and are left out.")
        return []


def is_public(events: list[Event]) -> bool:
    """Return whether the channel may be told of at least one of these events."""
    return not all(event.secret for event in events)


def awaited_members(fight_view: view.View) -> list[int]:
    """Return the members whom a fight is waiting for. Once a side has won, the DN must say what happens next."""
    if fight_view.winner and fight_view.status == "running":
        return [fight_view.dn]
    return fight_view.people
