"""One action, from command to commit: lock, load, apply, store."""

import asyncio
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.rules import codec, scenario, view
from bot.rules.api import AnyFight
from bot.rules.commands import Command, End, Timeout
from bot.rules.common.events import Started, Undone
from bot.rules.dice import Below
from bot.rules.engine import apply
from bot.rules.events import Event
from bot.rules.refusal import Refusal
from bot.rules.state import Seat, clone
from bot.rules.systems import system_of
from bot.service import permissions, steps
from bot.service.caller import Caller, Clock
from bot.service.campaigns import Campaigns
from bot.service.errors import NoFight, UnreadableFight
from bot.service.outbox import Outbox
from bot.service.steps import Encounter, Step
from bot.store import boards, seats
from bot.store import encounters as store
from bot.store.boards import BoardRow
from bot.store.database import Database, R, Sql
from bot.store.encounters import UNDO_DEPTH, Change, EncounterRow, Snapshot, StepRow

log = logging.getLogger(__name__)

MAX_STEPS = 50_000
# A command, or a way to choose one once the encounter is locked.
Order = Command | Callable[[Encounter], Command]
Place = tuple[int, int]


def read_state(head: EncounterRow, stored: Snapshot | None) -> AnyFight | None:
    try:
        return codec.load(head.rules, stored.format, stored.state) if stored else None
    except Refusal as refusal:
        log.warning("Encounter %s cannot be read: %s", head.id, refusal)
        return None


class Encounters:
    def __init__(self, db: Database, campaigns: Campaigns, clock: Clock, below: Below) -> None:
        self._db = db
        self._campaigns = campaigns
        self._clock = clock
        self._below = below
        self._locks: WeakValueDictionary[Place, asyncio.Lock] = WeakValueDictionary()
        self._cache: LRUCache[Place, Encounter] = LRUCache(maxsize=256)
        self.outbox = Outbox()

    def lock(self, guild: int, channel: int) -> asyncio.Lock:
        return self._locks.setdefault((guild, channel), asyncio.Lock())

    def forget(self, place: Place | None = None) -> None:
        """The database was changed behind the back of what is loaded."""
        if place:
            self._cache.pop(place, None)
        else:
            self._cache.clear()

    def _remember(self, encounter: Encounter) -> Encounter:
        """Cache an encounter as its channel's newest, and return it."""
        self._cache[encounter.head.guild, encounter.head.channel] = encounter
        return encounter

    async def _load(self, guild: int, channel: int) -> Encounter | None:
        if found := self._cache.get((guild, channel)):
            return found
        stored = await self._db.read_inline(lambda sql: store.with_snapshot(sql, store.get_latest(sql, guild, channel)))
        fight = stored and read_state(*stored)
        if stored and fight:
            return self._remember(Encounter(stored[0], fight))
        if stored and not stored[0].ended_at:
            raise UnreadableFight(stored[0])
        return None

    async def _bound(self, caller: Caller) -> Encounter | None:
        """The channel's newest encounter, with any fighters that were kept for this member now theirs."""
        found = await self._load(caller.guild, caller.channel)
        if (
            found is None
            or found.fight.ended
            or (fight := scenario.claim_reserved(found.fight, caller.seat)) is found.fight
        ):
            return found
        head = replace(found.head, bound=json.dumps(json.loads(found.head.bound) | {caller.seat.name: caller.user}))
        await self._db.write(store.replace_snapshot, head, steps.snapshot_of(fight), [caller.user])
        return self._remember(Encounter(head, fight))

    async def newest(self, caller: Caller) -> Encounter | None:
        """The channel's fight, even if it has ended."""
        async with self.lock(caller.guild, caller.channel):
            return await self._bound(caller)

    async def find(self, caller: Caller) -> Encounter | None:
        """For commands that work with no fight too, and so must not trip over a damaged one."""
        try:
            found = await self.newest(caller) if caller.guild else None
        except UnreadableFight:
            return None
        return None if found is None or found.fight.ended else found

    async def need(self, caller: Caller, *, or_ended: bool = False) -> Encounter:
        found = await self.newest(caller)
        if found is None or (found.fight.ended and not or_ended):
            raise NoFight
        return found

    def _loaded(self, head: EncounterRow, stored: Snapshot | None) -> Encounter | None:
        kept = self._cache.get((head.guild, head.channel))
        if kept and kept.head == head:
            return kept
        return Encounter(head, fight) if (fight := read_state(head, stored)) else None

    async def by_id(self, encounter: int) -> Encounter | None:
        stored = await self._db.read_inline(lambda sql: store.with_snapshot(sql, store.get_by_id(sql, encounter)))
        return stored and self._loaded(*stored)

    async def joined_by(self, caller: Caller) -> list[Encounter]:
        """Return the newest fights going on anywhere in the server that the caller has had a part in."""
        encounters = []
        for encounter_id in await self._db.read(seats.list_live_encounter_ids, caller.guild, caller.user):
            if encounter := await self.by_id(encounter_id):
                encounters.append(encounter)
        return encounters

    async def newest_row(self, guild: int, channel: int) -> EncounterRow | None:
        """Return the row of a channel's fight, or else of its last one, even if the state cannot be read."""
        return await self._db.read(store.get_latest, guild, channel)

    async def unposted(self, encounter: int) -> tuple[Encounter, list[StepRow], BoardRow] | None:
        """A fight, the steps that nobody is telling its channel, and its board, all as of one moment."""

        def read(sql: Sql) -> tuple[tuple[EncounterRow, Snapshot | None] | None, list[StepRow], BoardRow]:
            stored = store.with_snapshot(sql, store.get_by_id(sql, encounter))
            return stored, store.list_unposted_steps(sql, encounter), boards.get_board(sql, encounter)

        # Before and after, since a mark may move from the outbox to the database meanwhile.
        settled = self.outbox.settled(encounter)
        stored, rows, board = await self._db.read_inline(read)
        settled |= self.outbox.settled(encounter)
        found = stored and self._loaded(*stored)
        return (found, [row for row in rows if row.seq not in settled], board) if found else None

    async def start(self, caller: Caller, fight: AnyFight) -> Step:
        """Store a new fight in the caller's channel, unless one is going on there."""
        permissions.require_can_start_fight(caller, await self._campaigns.of(caller.guild))
        async with self.lock(caller.guild, caller.channel):
            there = await self._load(caller.guild, caller.channel)
            if there and not there.fight.ended:
                raise Refusal("This channel has a fight already. End it with /encounter end, or use another channel.")
            head = EncounterRow(caller.interaction, caller.guild, caller.channel, fight.rules, seq=-1, depth=-1)
            event = Started(name=fight.name, title=system_of(fight).title, user=fight.dn)
            fight = scenario.claim_reserved(fight, caller.seat)
            return Step(await self._commit(caller, head, None, fight, [event], "Start"), [event], discreet=True)

    async def act(self, caller: Caller, order: Order, rolled: tuple[int, ...] = ()) -> Step:
        async with self.lock(caller.guild, caller.channel):
            found = await self._bound(caller)
            if found is None or (found.fight.ended and isinstance(order, Command)):
                raise NoFight
            command = order if isinstance(order, Command) else order(found)
            if found.head.seq >= MAX_STEPS and not isinstance(command, End):
                raise Refusal(f"A fight holds at most {MAX_STEPS:,} steps. Export it, end it, and start from the file.")
            library = (await self._campaigns.of(caller.guild)).libraries[found.fight.rules]
            outcome = apply(found.fight, command, caller.seat, self._below, rolled, library)
            if outcome.events:
                found = await self._commit(
                    caller, found.head, found.fight, outcome.fight, outcome.events, command,
                    faces=outcome.faces, takes_back=outcome.takes_back,
                    wear=steps.wear_gained(outcome.fight) if outcome.fight.ended else {},
                )  # fmt: skip
            return Step(found, outcome.events, outcome.discreet)

    async def undo(self, caller: Caller, vet: Callable[[Encounter], object] = lambda found: None) -> Step:
        async with self.lock(caller.guild, caller.channel):
            try:
                found = await self._bound(caller)
            except UnreadableFight as trouble:
                return await self._recover(caller, trouble)
            if found is None:
                raise NoFight
            vet(found)
            head, fight = found.head, found.fight
            last, stored = await self._db.read_inline(
                lambda sql: (
                    store.get_step_at_depth(sql, head.id, head.depth),
                    store.get_snapshot(sql, head.id, head.depth - 1),
                )
            )
            earlier = read_state(head, stored)
            if last is None or earlier is None:
                raise Refusal(f"There is nothing more to undo: it reaches back {UNDO_DEPTH} steps, or to the start.")
            permissions.require_can_undo(caller, fight, last)
            for name, user in json.loads(head.bound).items():
                earlier = scenario.claim_reserved(earlier, Seat(user, name))
            earlier = clone(earlier)
            told = steps.events_of(last)
            # Undoing what nobody saw must not be seen either.
            seen = steps.is_public(told) or replace(view.view(earlier), window=0) != replace(view.view(fight), window=0)
            earlier.window = fight.window + seen
            undone = Undone(user=caller.user, public=steps.is_public(told), secret=not seen, also=caller.user)
            events = [undone, *steps.taken_back(told, earlier)]
            wear = steps.wear_returned(head) if fight.ended else {}
            found = await self._commit(caller, head, fight, earlier, events, "Undo", undoes=last.seq, wear=wear)
            return Step(found, events, discreet=not seen)

    async def _recover(self, caller: Caller, trouble: UnreadableFight) -> Step:
        head = trouble.head
        for depth in range(head.depth - 1, max(-1, head.depth - UNDO_DEPTH - 1), -1):
            if fight := read_state(head, await self._db.read(store.get_snapshot, head.id, depth)):
                if not permissions.can_recover_fight(caller, fight):
                    break
                fight.window += 1000  # past any number that the lost steps used
                events: list[Event] = [Undone(user=caller.user, public=True)]
                head = replace(head, depth=depth + 1)
                return Step(
                    await self._commit(caller, head, None, fight, events, "Undo", undoes=head.seq), events, False
                )
        raise trouble

    async def close_unreadable(self, trouble: UnreadableFight) -> None:
        head = trouble.head
        async with self.lock(head.guild, head.channel):
            if await self._db.read(store.get_by_id, head.id) != head:
                raise Refusal("This fight has just been mended or closed. /status shows where things stand.")
            await self._db.write(store.end_unreadable, head.id, self._clock())

    async def _commit(
        self,
        caller: Caller,
        head: EncounterRow,
        before: AnyFight | None,
        after: AnyFight,
        events: list[Event],
        command: Command | str,
        *,
        faces: Sequence[int] = (),
        takes_back: bool = False,
        undoes: int | None = None,
        wear: Mapping[str, Mapping[str, int]] | None = None,
    ) -> Encounter:
        now, seq, public = self._clock(), head.seq + 1, steps.is_public(events)
        shows = public or before is None or view.view(before) != view.view(after)
        due_at, remind_at = steps.deadline(head, before, after, now, anew=isinstance(command, Timeout))
        head = replace(
            head,
            due_at=due_at,
            remind_at=remind_at,
            seq=seq,
            shown=seq if shows else head.shown,
            depth=head.depth + (1 if undoes is None else -1),
            ended_at=now if after.ended else None,
        )
        told = codec.dump_events(events).decode()
        row = StepRow(
            seq,
            caller.token,
            caller.user,
            now,
            str(command)[:1000],
            json.dumps(faces),
            told,
            takes_back,
            False,
            not public,
        )
        people = {caller.user, *steps.people_in(after)} - steps.people_in(before)
        change = Change(head, row, steps.snapshot_of(after), people, wear or {}, undoes)
        # Whatever happens to this task, the next one must not find the old state in memory.
        self.forget((head.guild, head.channel))
        if caller.interaction:
            self.outbox.claim((head.id, seq))
        try:
            head = await self.write(lambda sql: (store.save_step if seq else store.create)(sql, change))
        except BaseException:
            self.outbox.release((head.id, seq))
            raise
        return self._remember(Encounter(head, after))

    async def write(self, work: Callable[[Sql], R], linger: float = 0) -> R:
        """A transaction that takes the outbox's marks along, so that they cost no write of their own."""
        with self.outbox.marks() as marks:

            def marking(sql: Sql) -> R:
                if marks:
                    store.mark_posted(sql, marks)
                return work(sql)

            return await self._db.write_batched(marking, linger)

    async def flush(self) -> None:
        if self.outbox.unwritten:
            await self.write(lambda sql: None)

    async def events(self, encounter: Encounter, *, since: int | None = None) -> list[Event]:
        """All that happened and was not undone, or just what came after this member last acted."""
        rows = await (
            self._db.read(store.list_steps_since_user, encounter.id, since)
            if since
            else self._db.read(store.list_steps, encounter.id)
        )
        events = (event for row in rows if not row.undone for event in steps.events_of(row))
        return [event for event in events if not (event.undone or isinstance(event, Undone))]
