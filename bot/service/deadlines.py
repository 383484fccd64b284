"""Deadlines are rows that one loop polls."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.rules.commands import Command, Timeout
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.service.caller import Caller, Clock
from bot.service.encounters import Encounters
from bot.service.steps import Encounter
from bot.store import encounters as stored
from bot.store import members, timers
from bot.store.database import Database, Sql, StorageError
from bot.store.encounters import EncounterRow

log = logging.getLogger(__name__)

SECRETS_KEPT = 30 * 86400
_A_TICK = 200
_HEARTBEAT = 20


class _NotDue(Refusal):
    pass


class Deadlines:
    def __init__(self, db: Database, encounters: Encounters, clock: Clock, tick: float) -> None:
        self._db = db
        self._encounters = encounters
        self._clock = clock
        self._longest_gap = 3 * max(tick, _HEARTBEAT)
        self._alive_at: float | None = None

    async def tick(self, changed: Callable[[int], None], remind: Callable[[int], None]) -> None:
        """Call it only while Discord can be heard: a gap between calls counts as downtime."""
        for encounter in await self.make_up_for_downtime():
            changed(encounter)
        for head in await self._db.read_inline(timers.list_due, self._clock(), _A_TICK):
            try:
                if head.remind_at is not None:
                    await self._set(head, replace(head, remind_at=None))
                    remind(head.id)
                else:
                    await self._time_out(head)
                    changed(head.id)
            except StorageError:
                raise
            except _NotDue:
                continue
            except Exception as error:
                if isinstance(error, Refusal):
                    log.warning("The deadline of encounter %s is dropped: %s", head.id, error)
                else:
                    log.exception("The deadline of encounter %s failed, and is dropped.", head.id)
                with suppress(_NotDue):
                    await self._set(head, replace(head, due_at=None, remind_at=None))

    async def make_up_for_downtime(self) -> list[int]:
        """Time in which nobody could act does not count, so nothing falls due in a rush afterwards."""
        now = self._clock()
        if self._alive_at is None:
            noted = await self._db.read(timers.get_meta, "alive_at")
            self._alive_at = float(noted or 0)
        gap = now - self._alive_at
        if gap < _HEARTBEAT:
            return []
        moved = []
        if self._alive_at and gap > self._longest_gap:
            moved = await self._db.write(timers.postpone_deadlines, gap, now)
            self._encounters.forget()
        else:
            await self._db.write(_heartbeat, now)
        self._alive_at = now
        return moved

    async def _set(self, old: EncounterRow, new: EncounterRow) -> None:
        async with self._encounters.lock(old.guild, old.channel):
            current = await self._db.read_inline(stored.get_by_id, old.id)
            if current is None or current.due_at != old.due_at:
                raise _NotDue("Someone acted in time.")
            await self._db.write(timers.save_deadline, new)
            self._encounters.forget((old.guild, old.channel))

    async def _time_out(self, head: EncounterRow) -> None:
        def still_due(found: Encounter) -> Command:
            if (found.id, found.head.due_at) != (head.id, head.due_at):
                raise _NotDue("Someone acted in time.")
            return Timeout()

        step = await self._encounters.act(Caller(head.guild, head.channel, REFEREE), still_due)
        if not step.events:
            await self._set(head, replace(head, due_at=None))


def _heartbeat(sql: Sql, now: float) -> None:
    timers.set_meta(sql, "alive_at", str(now))
    members.delete_old_secret_rolls(sql, now - SECRETS_KEPT)
