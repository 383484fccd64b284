"""Storing one step: its line in the log, its snapshot, the fight's deadline, and any wear on the characters."""

import json
from collections.abc import Callable
from dataclasses import replace

from bot.rules import codec, view
from bot.rules.api import AnyFight
from bot.rules.commands import Command, Timeout
from bot.rules.common import admission
from bot.rules.engine import Outcome
from bot.rules.switches import deadline_seconds
from bot.service import party_rosters, steps, wear
from bot.service.call_posts import calls_change
from bot.service.caller import Caller, Clock
from bot.service.encounter_cache import EncounterCache
from bot.service.outbox import Outbox
from bot.service.steps import Encounter, Step
from bot.store import call_posts
from bot.store import encounters as store
from bot.store.database import Database, R, Sql
from bot.store.encounters import Change, EncounterRow, StepRow

_MAX_COMMAND_CHARACTERS = 1000  # Of the description of a command in the log.
_REMINDER_FRACTION = 0.75  # How much of the time allowed has passed when those who are awaited are reminded.


class Committer:
    """Writes steps to the database, and keeps the cache and the outbox in agreement with it."""

    def __init__(self, db: Database, cache: EncounterCache, outbox: Outbox, clock: Clock) -> None:
        self._db = db
        self._cache = cache
        self._outbox = outbox
        self._clock = clock

    async def commit(
        self,
        caller: Caller,
        row: EncounterRow,
        before: AnyFight | None,
        outcome: Outcome,
        command: Command | str,
        *,
        undoes: int | None = None,
    ) -> Step:
        """Store a step, whole or not at all, and return once it is on disk. The place's lock must be held.

        Args:
            caller: Who took the step. If they came by an interaction, this task claims the step in the outbox.
            row: The encounter's row before the step.
            before: The state before the step, or None if the fight is new or that state cannot be read.
            outcome: The state after the step, and what happened in it.
            command: What was asked for, or a word for the log if it was not a command of the rules.
            undoes: The number of the step that this one takes back, if it is an undo.
        """
        now = self._clock()
        after = outcome.fight
        is_public = steps.is_public(outcome.events) and not row.is_draft
        changes_board = not row.is_draft and (is_public or before is None or view.view(before) != view.view(after))
        seq = row.seq + 1
        depth = row.depth + 1 if undoes is None else row.depth - 1
        due_at, remind_at = _next_deadline(row, before, after, now, restart=isinstance(command, Timeout))
        is_undo = undoes is not None
        board_channel, step_channel = await self._choose_channels(caller, row, before, after, is_undo=is_undo)
        new_row = replace(
            row,
            channel=board_channel,
            due_at=due_at,
            remind_at=remind_at,
            seq=seq,
            shown=seq if changes_board else row.shown,
            depth=depth,
            ended_at=now if after.ended else None,
            draft_name=after.name if row.is_draft else "",
        )
        step_row = StepRow(
            seq=seq,
            token=caller.token,
            user=caller.user,
            at=now,
            command=str(command)[:_MAX_COMMAND_CHARACTERS],
            faces=json.dumps(outcome.faces),
            events=codec.dump_events(outcome.events).decode(),
            takes_back=outcome.takes_back,
            posted=not is_public,  # A wholly secret step has nothing to post.
            channel=step_channel,
        )
        # A draft seats nobody, so it never counts as a fight that its DN is in.
        newcomers = set() if row.is_draft else {caller.user, *_members_in(after)} - _members_in(before)
        # A party's state moves on as its fight ends, so its guests are as they were before that step.
        last_state = before if before and after.is_between_fights else after
        was_over = before is not None and wear.is_over(before)
        change = Change(
            new_row,
            step_row,
            await steps.snapshot_of(after),
            newcomers,
            wear_added=wear.entries_at_end(last_state, row.channel) if wear.is_over(after) and not is_undo else {},
            wear_withdrawn=list(wear.linked_fighters(after)) if was_over and is_undo else (),
            origin=(before if before and before.ended else after).origin,
            interaction=str(caller.interaction) if caller.interaction else None,
            undoes=undoes,
            roster=await party_rosters.roster_change(self._db, self._cache, row, before, after),
        )
        save = store.create if seq == 0 else store.save_step
        calls = calls_change(before, after, step_channel or board_channel, now, is_undo=is_undo)

        def save_with_calls(sql: Sql) -> EncounterRow:
            saved = save(sql, change)
            if calls:
                call_posts.apply_change(sql, saved.id, calls)
            return saved

        # Whatever happens to this task, the next one must not find the old state in memory.
        self._cache.invalidate(row.guild, row.place)
        if caller.interaction and not row.is_draft:
            self._outbox.claim((row.id, seq))
        try:
            saved_row = await self.write_with_marks(save_with_calls)
        except BaseException:
            self._outbox.release((row.id, seq))
            raise
        return Step(self._cache.put(Encounter(saved_row, after)), outcome.events, outcome.discreet, step_channel)

    async def _choose_channels(
        self, caller: Caller, row: EncounterRow, before: AnyFight | None, after: AnyFight, *, is_undo: bool
    ) -> tuple[int, int]:
        """Return the channel of the encounter's board after a step, and where the step is told if it is a party's.

        A party's fight stays where it was started. Between fights a step is told where it was taken, and the board
        follows, but not into a thread, which may be an aside that few can see.
        """
        if not row.is_party:
            return row.channel, 0
        is_in_fight = before is None or not before.is_between_fights or (is_undo and not after.is_between_fights)
        if is_in_fight or row.id not in await self._cache.party_ids_at(caller):
            return row.channel, row.channel
        is_aside = bool(caller.parent) and after.is_between_fights
        return row.channel if is_aside else caller.channel, caller.channel

    async def write_with_marks(self, work: Callable[[Sql], R], delay: float = 0) -> R:
        """Run a small write that takes the outbox's marks along, so that they cost no write of their own.

        `delay` is how many seconds to wait for another write, so that the two can share a commit.
        """
        with self._outbox.take_marks() as marks:

            def mark_and_work(sql: Sql) -> R:
                if marks:
                    store.mark_posted(sql, marks)
                return work(sql)

            return await self._db.write_batched(mark_and_work, delay)

    async def flush_marks(self) -> None:
        """Store any of the outbox's marks that no other write has taken along."""
        if self._outbox.has_unwritten_marks:
            await self.write_with_marks(lambda sql: None)


def _members_in(fight: AnyFight | None) -> set[int]:
    """Return the ids of a fight's DN, its players, its characters' owners, and those who wait or are kept outside."""
    if fight is None:
        return set()
    members = {fight.dn, *admission.members_outside(fight)}
    for fighter in (*fight.fighters.values(), *fight.departed):
        if fighter.player:
            members.add(fighter.player)
        if fighter.owner:
            members.add(fighter.owner)
    return members


def _next_deadline(
    row: EncounterRow, before: AnyFight | None, after: AnyFight, now: float, *, restart: bool
) -> tuple[float | None, float | None]:
    """Return when those who are awaited after a step run out of time, and when to remind them. Either may be None.

    The clock starts when someone is newly awaited, or if `restart` is set, and it stops when nobody is awaited.
    """
    seconds = deadline_seconds(after.options["deadline"])
    if not seconds:
        return None, None
    public_view = view.view(after)
    if public_view.status != "running" or not public_view.people:
        return None, None
    # This goes by what the channel was told. A deadline that ran on after the last fall would betray a hidden foe.
    if public_view.winner:
        return None, None
    if before and row.due_at and not restart:
        is_same_wait = before.window == after.window and before.options["deadline"] == after.options["deadline"]
        if is_same_wait and set(public_view.people) <= set(view.view(before).people):
            return row.due_at, row.remind_at
    remind_at = now + seconds * _REMINDER_FRACTION
    return now + seconds, remind_at
