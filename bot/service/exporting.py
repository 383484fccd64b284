"""What a member may take away from one fight: its log, a recap of its latest events, and a file that resumes it.

A fight's steps are read newest first, a batch at a time, and only until there is enough.
"""

import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter

from bot.files import saved
from bot.rules import codec, telling, visibility
from bot.rules.api import AnyFight
from bot.rules.common.events import CameBack, Ended, Finished, Results, Started, Undone, WentAway
from bot.rules.events import Event
from bot.rules.party.fights import without_party
from bot.rules.party.members import require_party
from bot.rules.refusal import Refusal
from bot.service import Service, permissions, states
from bot.service.caller import Caller
from bot.service.starting import MAX_SAVED_FIGHT_BYTES
from bot.service.steps import Encounter
from bot.store import batches
from bot.store.batches import LoggedStep

log = logging.getLogger(__name__)

# A longer log loses its start, to stay under Discord's limit for a file.
MAX_LOG_BYTES = 9_000_000
_CUT_NOTICE = "[The start of this log is left out, because the whole is too long for one file.]"
_LOG_BATCH_BYTES = 2**20
_RECAP_BATCH_BYTES = 16 * 2**10  # These are decoded on the event loop.
_MAX_RECAP_STEPS = 2000  # How far back a recap looks.
_TOO_HEAVY = "This fight is more than I can write out. Ask the host for hexmarshal backup."


@dataclass(frozen=True)
class FightExport:
    """The files of `/encounter export`."""

    log: bytes  # All that was not undone, as far as the caller may know it.
    is_log_cut: bool
    saved_fight: bytes | None  # The file that resumes the fight, or None if the caller may not have it.
    is_too_large_to_save: bool  # The caller may have that file, but it would be over the limit for resuming.


@dataclass(frozen=True)
class Recap:
    """What a member has missed."""

    rounds: list[tuple[int, list[Event]]]  # Each round's number with its events, oldest first.
    is_cut: bool  # There was more before these.


async def export_fight(service: Service, caller: Caller) -> FightExport:
    """Return the channel's fight, or else its last one, for the caller to keep."""
    encounter = await service.encounters.require(caller, or_ended=True)
    fight = encounter.fight
    is_between_fights = fight.is_between_fights
    if fight.party:
        fight = _as_last_fight(fight) if is_between_fights else without_party(fight)
        encounter = Encounter(encounter.row, fight)
    state = await states.dump(fight)
    log_file, is_log_cut = await _write_log(service, caller, encounter, state)
    if is_between_fights or not permissions.can_save_fight(caller, fight):
        return FightExport(log_file, is_log_cut, saved_fight=None, is_too_large_to_save=False)
    job = partial(_write_saved_fight, fight.rules, state)
    saved_fight = await service.workers.run_bounded(caller.guild, job, size=len(state), too_heavy=_TOO_HEAVY)
    if len(saved_fight) > MAX_SAVED_FIGHT_BYTES:
        return FightExport(log_file, is_log_cut, saved_fight=None, is_too_large_to_save=True)
    return FightExport(log_file, is_log_cut, saved_fight, is_too_large_to_save=False)


def _as_last_fight(party_state: AnyFight) -> AnyFight:
    """Return a party's state under the name and switches of its last fight, by which that fight's events are shown."""
    party = require_party(party_state)
    if not party.last_fight:
        raise Refusal("This party has had no fight yet. /party journal has its story so far.")
    fight = without_party(party_state)
    fight.name = party.last_fight
    fight.options = party.last_options
    return fight


async def read_recap(service: Service, caller: Caller, encounter: Encounter, limit: int) -> Recap:
    """Return what has happened since the caller last acted, as far as they may know it, up to `limit` events.

    That includes whatever followed by itself in their own step, such as the round that their plan set going.
    """
    fight = encounter.fight
    newest_first: list[tuple[int, Event]] = []
    round_number = fight.round
    is_cut = False
    last_fight = None  # Once the recap has gone back into a party's last fight, this has that fight's switches.
    async for event in _events_since_last_action(service, caller, encounter):
        if fight.party and fight.party.last_fight and isinstance(event, Ended):
            if last_fight:
                is_cut = True
                break
            last_fight = _as_last_fight(fight)
        if last_fight:
            event = visibility.redact(last_fight, event, caller.user)
        # The first release did not mark its events with their time, but it did close each round with its results.
        if event.during:
            round_number = event.during.round
        elif isinstance(event, Results):
            round_number = event.round
        elif isinstance(event, Started):
            round_number = 0
        if isinstance(event, Results | Finished) or not visibility.is_told(fight, event, caller.user):
            continue
        if len(newest_first) == limit:
            is_cut = True
            break
        newest_first.append((round_number, event))
    rounds = groupby(reversed(newest_first), key=itemgetter(0))
    return Recap([(number, [event for _, event in run]) for number, run in rounds], is_cut)


async def _events_since_last_action(service: Service, caller: Caller, encounter: Encounter) -> AsyncIterator[Event]:
    """Yield the events that came after the caller's last action, newest first.

    Going away, coming back and undoing are not actions, since none of them shows that the caller has kept up.
    """
    async for batch in _read_backwards(service, encounter, _RECAP_BATCH_BYTES):
        for step in batch:
            if encounter.row.seq - step.seq >= _MAX_RECAP_STEPS:
                return
            is_own_step = step.user == caller.user
            for event in reversed(_standing_events(step.events)):
                if not is_own_step or event.follows:
                    yield event
                elif not isinstance(event, WentAway | CameBack):
                    return


async def _read_backwards(service: Service, encounter: Encounter, batch_bytes: int) -> AsyncIterator[list[LoggedStep]]:
    """Yield the encounter's steps in batches, newest first."""
    before = encounter.row.seq + 1
    while batch := await service.db.read(batches.list_steps_before, encounter.id, before, batch_bytes):
        yield batch
        before = batch[-1].seq


async def _write_log(service: Service, caller: Caller, encounter: Encounter, state: bytes) -> tuple[bytes, bool]:
    """Return the log file, and whether it has lost its start. `state` is the fight as `codec` writes it."""
    title = f"{encounter.fight.name}\n\n".encode()
    newest_first = []
    size = len(title)
    async for batch in _read_backwards(service, encounter, _LOG_BATCH_BYTES):
        # A party's log holds all of its fights, and this is the newest.
        start = _find_start(batch) if encounter.row.is_party else None
        stored_events = [step.events for step in reversed(batch if start is None else batch[: start + 1])]
        job = partial(_write_lines, encounter.fight.rules, state, stored_events, caller.user)
        job_size = len(state) + sum(map(len, stored_events))
        lines = await service.workers.run_bounded(caller.guild, job, size=job_size, too_heavy=_TOO_HEAVY)
        newest_first.append(lines)
        size += len(lines)
        if size > MAX_LOG_BYTES or start is not None:
            break
    body = b"".join(reversed(newest_first))
    if size <= MAX_LOG_BYTES:
        return title + body, False
    heading = title + f"{_CUT_NOTICE}\n\n".encode()
    room = MAX_LOG_BYTES - len(heading)
    first_whole_line = body.index(b"\n", len(body) - room - 1) + 1
    return heading + body[first_whole_line:], True


def _find_start(batch: list[LoggedStep]) -> int | None:
    """Return the index of the first of these steps that started a fight, or None. Its `Started` leads its events."""
    opening = f'[{{"tag":"{Started.tag}"'
    return next((index for index, step in enumerate(batch) if step.events.startswith(opening)), None)


def _write_lines(rules: str, state: bytes, stored_events: list[str], viewer: int) -> bytes:
    """Return the log's lines for some steps, each of which is given as its events in JSON. This runs in a worker."""
    fight = codec.load(rules, codec.FORMAT, state)
    events = (event for stored in stored_events for event in _standing_events(stored))
    return "".join(f"{line}\n" for line in telling.log_lines(fight, events, viewer)).encode()


def _write_saved_fight(rules: str, state: bytes) -> bytes:
    return saved.write_fight(codec.load(rules, codec.FORMAT, state))


def _standing_events(stored: str) -> list[Event]:
    """Return a step's events, without those that tell of an undo. A damaged step has none."""
    try:
        events = codec.load_events(stored)
    except ValueError:
        log.warning("The events of a step cannot be read, and are left out.")
        return []
    return [event for event in events if not (event.undone or isinstance(event, Undone))]
