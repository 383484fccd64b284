"""Carrying out erasures, and deleting the fights that nobody can reach any more.

This work can be large, so it goes in batches, between which other servers have the database. An erasure is recorded
before it begins, and every batch can be repeated, so whatever a crash interrupts is finished after the restart.
"""

import asyncio
import json
import logging
import math
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakValueDictionary

from bot.rules.common.events import DataErased
from bot.rules.events import Time
from bot.service import scrubbing
from bot.service.scrubbing import Survey
from bot.service.steps import Encounter
from bot.service.workers import SLOW
from bot.store import characters, drafts, members, story
from bot.store import cleanup as store
from bot.store import encounters as encounter_store
from bot.store.cleanup import MemberErasure, StepText
from bot.store.database import Sql, StorageError
from bot.store.encounters import EncounterRow

if TYPE_CHECKING:
    from bot.service import Service

log = logging.getLogger(__name__)

T = TypeVar("T")

_MAX_BYTES_ON_LOOP = 32 * 1024  # A batch that is no larger takes a few milliseconds, and is not worth a worker.
_COMPRESSION_RATIO = 30  # Roughly how many times as large a snapshot is when it is unpacked.
_BYTES_PER_STEP = 200  # Even the shortest step takes about as long to rewrite as this much text.
_MAX_VACUUM_BYTES = 2**20  # A larger file takes too long to rebuild during play, and waits for the next start.
_TICK_WAIT_SECONDS = 1  # How long a tick waits for the work that it starts, which then goes on by itself.
_TOO_HEAVY = "One of the fights is more than I can rewrite."


def _erasure_notice(encounter: Encounter | None, user: int) -> DataErased | None:
    """Return the event that tells a fight why it has changed, or None if its channel will see no change."""
    if encounter is None or encounter.fight.ended or encounter.row.guild < 0 or not encounter.row.channel:
        return None
    fight = encounter.fight
    if user != fight.dn and not any(user in (fighter.player, fighter.owner) for fighter in fight.in_sight()):
        return None
    return DataErased(was_dn=user == fight.dn, during=Time(fight.round, ""))


class Cleanup:
    """Runs each erasure to its end. Permissions are checked before it is called, in `erasing`."""

    def __init__(self, service: "Service") -> None:
        self._service = service
        self._db = service.db
        self._member_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._busy_channels: set[int] = set()
        self._is_purge_due = True  # The last run may have stopped just before it emptied the log.
        self._task: asyncio.Task[None] | None = None

    async def tick(self, on_change: Callable[[int], None]) -> None:
        """Start on the unfinished erasures and the servers whose time is up. `on_change` gets changed fights' ids."""
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._catch_up(on_change))
            await asyncio.wait([self._task], timeout=_TICK_WAIT_SECONDS)

    async def stop(self) -> None:
        """Give up the work that `tick` started. The next run takes it up again."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def is_busy_in(self, channel: int) -> bool:
        """Return whether an erasure holds a channel's lock, which it may do for many seconds."""
        return channel in self._busy_channels

    async def _catch_up(self, on_change: Callable[[int], None]) -> None:
        servers = self._service.servers
        # One job that keeps failing must not hold up the others.
        jobs: list[Callable[[], Awaitable[None]]] = [
            partial(self._erase_expired_server, guild) for guild in servers.list_expired()
        ]
        try:
            jobs += [partial(self.finish_server, guild) for guild in await self._db.read(store.list_server_erasures)]
            for user in await self._db.read(store.list_member_erasures):
                if user not in self._member_locks:
                    jobs.append(partial(self.finish_member, user, on_change))
        except Exception as error:
            log.warning("The unfinished erasures could not be listed: %r", error)
        jobs += [self.sweep, self._purge_files]
        for job in jobs:
            try:
                await job()
            except Exception as error:
                log.warning("An erasure is not finished, and will be tried again: %r", error)

    async def _purge_files(self) -> None:
        """Get what has been erased out of the database's files. If a backup is reading them, the next tick does it."""
        if self._is_purge_due:
            await self._vacuum(_MAX_VACUUM_BYTES)
            self._is_purge_due = not await self._db.run_outside_transaction(store.empty_wal)

    async def vacuum_at_start(self) -> None:
        """Rebuild the database's file, however large, if an erasure calls for that. Call this before anyone can act."""
        await self._vacuum(math.inf)

    async def _vacuum(self, max_bytes: float) -> None:
        try:
            await self._db.run_outside_transaction(partial(store.vacuum_if_due, max_bytes=max_bytes))
        except (StorageError, sqlite3.Error) as error:
            log.warning("The database was not rebuilt after an erasure: %s", error.__cause__ or error)

    # Servers.

    async def sweep(self) -> None:
        """Delete the fights that have been discarded."""
        while await self._db.read_inline(store.get_discarded_id) is not None:
            await self._db.write(store.delete_discarded)
            self._is_purge_due = True

    async def begin_server(self, guild: int) -> None:
        """Record that a server is to be erased, and take its fights away at once."""
        await self._db.write(store.begin_server_erasure, guild)
        self._service.invalidate_caches(guild)

    async def finish_server(self, guild: int) -> None:
        """Delete all the data of a server whose erasure has begun."""
        while await self._db.write(store.continue_server_erasure, guild):
            pass
        self._service.invalidate_caches(guild)
        await self.sweep()
        self._is_purge_due = True
        await self._purge_files()

    async def _erase_expired_server(self, guild: int) -> None:
        servers = self._service.servers
        # The bot may have returned while an earlier job ran.
        if guild in servers.list_expired():
            await self.begin_server(guild)
            servers.forget(guild)
            await self.finish_server(guild)

    # Members.

    async def finish_member(self, user: int, on_change: Callable[[int], None]) -> None:
        """Carry out a member's recorded erasure. `on_change` gets the id of each of their fights that goes on."""
        async with self._member_locks.setdefault(user, asyncio.Lock()):
            erasure = (await self._db.read(store.list_member_erasures)).get(user)
            if erasure is None:
                return
            await self._erase_own_work(user)
            if erasure.encounter:
                await self._erase_from_encounter(erasure, erasure.encounter, erasure.survey, on_change)
            await self._find_reservations(erasure)
            # They may join another fight meanwhile.
            while not await self._db.write(store.finish_member_erasure, user):
                for encounter_id in await self._db.read(members.list_encounter_ids, user):
                    await self._erase_from_encounter(erasure, encounter_id, None, on_change)
            self._service.invalidate_caches(erasure.guild)
            self._is_purge_due = True
            await self._purge_files()

    async def _erase_own_work(self, user: int) -> None:
        """Delete a member's drafts, posts, pictures and portraits."""
        if await self._db.read(drafts.count_of, user):
            await self._db.write(drafts.discard_all_of, user)
            self._service.encounters.cache.clear()
        await self.sweep()
        while await self._db.write(store.delete_members_story, user):
            pass

    async def _find_reservations(self, erasure: MemberErasure) -> None:
        """Count among the member's fights those that keep a fighter for their username, which they never came to."""
        if not erasure.username:
            return
        reservation = f'"reserved":{json.dumps(erasure.username, ensure_ascii=False)}'.lower().encode()

        def has_reservation(sql: Sql, encounter_id: int, depth: int) -> bool:
            snapshot = encounter_store.get_snapshot(sql, encounter_id, depth)
            return snapshot is not None and reservation in snapshot.state.lower()

        def add_member(sql: Sql, encounter_id: int) -> None:
            if encounter_store.get_by_id(sql, encounter_id):
                encounter_store.add_participants(sql, encounter_id, [erasure.user])

        for encounter_id, depth in await self._db.read(store.list_encounters_near, erasure.user, erasure.guild):
            if await self._db.read(has_reservation, encounter_id, depth):
                await self._db.write(add_member, encounter_id)

    async def _erase_from_encounter(
        self, erasure: MemberErasure, encounter_id: int, saved_survey: str | None, on_change: Callable[[int], None]
    ) -> None:
        """Rewrite one fight without the member, and let it go on if it was waiting for them alone.

        `saved_survey` is what an interrupted try had found, some of which the fight may no longer show.
        """
        encounters = self._service.encounters
        row = await self._db.read(encounter_store.get_by_id, encounter_id)
        if row is None:
            return
        async with encounters.cache.lock(row.guild, row.place):
            notice = _erasure_notice(await encounters.get_by_id(row.id), erasure.user)
            self._busy_channels.add(row.place)
            try:
                survey = await self._survey(erasure, row)
                if saved_survey:
                    survey.add(Survey.model_validate_json(saved_survey))
                await self._db.write(store.save_survey, erasure.user, row.id, survey.model_dump_json())
                await self._rewrite(survey, row)
            finally:
                self._busy_channels.discard(row.place)
                encounters.cache.invalidate(row.guild, row.place)
            encounter = await encounters.get_by_id(row.id)
            if encounter:
                await asyncio.sleep(0)  # Decoding a large fight has had its share of the event loop.
                await encounters.go_on_after_erasure(encounter, notice)
            await self._db.write(store.finish_encounter, erasure.user, row.id)
        if encounter and not encounter.fight.ended and row.channel:
            on_change(row.id)

    async def _survey(self, erasure: MemberErasure, row: EncounterRow) -> Survey:
        """Return what a fight's row, current state and log show of the member."""
        user = erasure.user
        survey = Survey(user=user, usernames={erasure.username.casefold()} - {""})
        stored = await self._db.read(
            lambda sql: encounter_store.with_snapshot(sql, encounter_store.get_by_id(sql, row.id))
        )
        if stored:
            current_row, snapshot = stored
            claims = json.loads(current_row.bound)
            survey.usernames |= {username.casefold() for username, member in claims.items() if member == user}
            if snapshot:
                state = snapshot.state
                survey.add(await self._run(row, partial(scrubbing.survey_state, user, state), len(state)))
        owned = await self._db.read(characters.list_characters, row.guild, user)
        survey.own_names |= {character.name for character in owned}
        async for steps, size in self._step_batches(row):
            survey.add(await self._run(row, partial(scrubbing.survey_steps, user, steps), size))
        return survey

    async def _rewrite(self, survey: Survey, row: EncounterRow) -> None:
        """Take the member out of a fight's snapshots, its log, its story, its row and the record of its board."""
        depth = store.MAX_DEPTH
        while snapshots := await self._db.read(store.list_packed_snapshots, row.id, depth):
            size = sum(stacked.snapshot.packed_size for stacked in snapshots) * _COMPRESSION_RATIO
            if new_snapshots := await self._run(row, partial(scrubbing.scrub_snapshots, survey, snapshots), size):
                await self._db.write(store.save_packed_snapshots, row.id, new_snapshots)
            depth = snapshots[-1].depth
        async for steps, size in self._step_batches(row):
            if new_steps := await self._run(row, partial(scrubbing.scrub_steps, survey, steps), size):
                await self._db.write(store.save_step_texts, row.id, new_steps)
        await self._rewrite_story(survey, row)
        has_board = row.ended_at is None and bool(row.channel)
        await self._db.write(store.forget_claims, survey.user, row.id, redraw=has_board)

    async def _rewrite_story(self, survey: Survey, row: EncounterRow) -> None:
        """Take the member's id and names out of others' posts, and delete any portrait that is under such a name."""
        post_id = 0
        while posts := await self._db.read(store.list_post_texts, row.id, post_id):
            size = sum(len(post.text) for post in posts)
            if changes := await self._run(row, partial(scrubbing.scrub_posts, survey, posts), size):
                await self._db.write(store.save_post_texts, changes)
            post_id = posts[-1].id
        if names := await self._db.read(story.get_portrait_names, row.id):
            for key in scrubbing.find_portraits(survey, names):
                await self._db.write(story.delete_portrait, row.id, key)

    async def _step_batches(self, row: EncounterRow) -> AsyncIterator[tuple[list[StepText], int]]:
        """Yield a fight's log in batches, each with its size."""
        seq = -1
        while steps := await self._db.read(store.list_step_texts, row.id, seq):
            yield steps, sum(len(step.events) + len(step.command) + _BYTES_PER_STEP for step in steps)
            seq = steps[-1].seq

    async def _run(self, row: EncounterRow, job: Callable[[], T], size: int) -> T:
        """Run a job on `size` bytes of a fight: here if that is little, and otherwise in a worker."""
        if size <= _MAX_BYTES_ON_LOOP:
            return job()
        return await self._service.workers.run(SLOW, row.guild, job, too_heavy=_TOO_HEAVY)
