"""The operations on a channel's fight: looking it up, starting it, acting in it and undoing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.rules import scenario
from bot.rules.api import AnyFight
from bot.rules.commands import Command, End, Resume
from bot.rules.common.events import DataErased, Introduced, Resumed, Started
from bot.rules.dice import Below
from bot.rules.engine import Outcome
from bot.rules.events import Event, Time
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, clone
from bot.rules.systems import system_of
from bot.service import library_access, permissions, undoing
from bot.service.applying import apply_command
from bot.service.caller import Caller, Clock
from bot.service.campaigns import Campaigns
from bot.service.committing import Committer
from bot.service.encounter_cache import EncounterCache
from bot.service.errors import NoFight, UnreadableFight
from bot.service.outbox import Outbox
from bot.service.steps import Encounter, Step
from bot.service.workers import Workers
from bot.store import boards, cleanup, departures, seats
from bot.store import encounters as store
from bot.store.boards import BoardRow
from bot.store.database import Database, Sql, StorageError
from bot.store.encounters import EncounterRow, Snapshot, StepRow

MAX_STEPS = 50_000  # In one fight.

# A command, or a function that chooses one once the encounter is locked and so cannot change under it.
CommandSource = Command | Callable[[Encounter], Command]
_NO_STEP = -1  # Steps are numbered from 0.


class Encounters:
    """Looks up and changes encounters. `act` is the path of every action: lock, load, apply the rules, commit.

    A method that takes a `Caller` is about that caller's channel. Most of them first give the caller any fighters that
    the scenario reserved for their username.
    """

    def __init__(
        self, db: Database, campaigns: Campaigns, workers: Workers, clock: Clock, random_source: Below
    ) -> None:
        self._db = db
        self._campaigns = campaigns
        self._workers = workers
        self._clock = clock
        self._random_source = random_source
        self.cache = EncounterCache(db)
        self.outbox = Outbox()
        self.committer = Committer(db, self.cache, self.outbox, clock)

    # Changing a fight.

    async def start(self, caller: Caller, fight: AnyFight, *, about: str = "", is_resumed: bool = False) -> Step:
        """Store a new fight in the caller's channel, unless one is going on there. The last one loses its history.

        `fight` may be changed in place. `about` is its scenario's description, and `is_resumed` says that it was saved.
        """
        permissions.require_can_start_fight(caller, await self._campaigns.get(caller.guild))
        fight.origin = fight.origin or caller.interaction
        async with self.cache.lock(caller.guild, caller.channel):
            latest = await self.cache.load(caller.guild, caller.channel)
            if latest and not latest.fight.ended:
                raise Refusal("This channel has a fight already. End it with /encounter end, or use another channel.")
            # The commit adds one to each, so that the start is step 0 and snapshot 0.
            row = EncounterRow(caller.interaction, caller.guild, caller.channel, fight.rules, seq=-1, depth=-1)
            events = _opening_events(fight, about, is_resumed=is_resumed)
            fight = scenario.claim_reserved(fight, caller.seat)
            outcome = Outcome(fight, events, faces=[], discreet=True, takes_back=False)
            step = await self.committer.commit(caller, row, None, outcome, "Start")
        # This only frees space, so it must not spoil a start that is stored.
        if latest:
            with suppress(StorageError):
                while await self._db.write(cleanup.delete_history, latest.id, latest.row.depth):
                    pass
        return step

    async def act(self, caller: Caller, source: CommandSource, rolled: tuple[int, ...] = ()) -> Step:
        """Apply a command to the channel's fight, and store the step. `rolled` holds faces that were rolled by hand.

        If `source` is a function, it is called even for a fight that has ended, so that it can give its own refusal.
        """
        async with self.cache.lock(caller.guild, caller.channel):
            encounter = await self.cache.load_and_claim(caller)
            if encounter is None or (encounter.fight.ended and isinstance(source, Command)):
                raise NoFight
            command = source if isinstance(source, Command) else source(encounter)
            if encounter.row.seq >= MAX_STEPS and not isinstance(command, End):
                raise Refusal(f"A fight holds at most {MAX_STEPS:,} steps. Export it, end it, and start from the file.")
            campaign = await self._campaigns.get(caller.guild)
            library = await library_access.library_for_command(
                self._db, campaign, caller, encounter.fight.rules, command
            )
            outcome = await apply_command(
                self._workers, caller, encounter.fight, command, self._random_source, rolled, library
            )
            if not outcome.events:
                return Step(encounter, outcome.events, outcome.discreet)
            return await self.committer.commit(caller, encounter.row, encounter.fight, outcome, command)

    async def undo(self, caller: Caller, validate: Callable[[Encounter], object] | None = None) -> Step:
        """Take back the last step in the channel, or take a damaged fight back to its last good state.

        `validate` is called with the locked encounter, if that can be read, and may refuse the undo by raising.
        """
        async with self.cache.lock(caller.guild, caller.channel):
            try:
                encounter = await self.cache.load_and_claim(caller)
            except UnreadableFight as error:
                return await undoing.recover(self._db, self.committer, caller, error)
            if encounter is None:
                raise NoFight
            if validate:
                validate(encounter)
            return await undoing.undo_last_step(
                self._db, self.committer, caller, encounter, partial(self._play_on, encounter.row)
            )

    async def go_on_after_erasure(self, encounter: Encounter, notice: DataErased | None) -> None:
        """Tell the channel of an erasure, if there is a `notice`, and move the fight on if it now waits for nobody.

        The channel's lock must be held.
        """
        row = encounter.row
        fight = encounter.fight
        referee = Caller(row.guild, row.channel, REFEREE)
        if notice:
            # An erasure cannot be undone, so its notice must take no place in the undo history. It is stored as an undo
            # of no step, which goes down one snapshot, and so it starts from just above the present one.
            announcement = Outcome(fight, [notice], faces=[], discreet=False, takes_back=False)
            above = replace(row, depth=row.depth + 1)
            step = await self.committer.commit(referee, above, fight, announcement, "Notice", undoes=_NO_STEP)
            row = step.encounter.row
        if outcome := await self._play_on(row, fight):
            await self.committer.commit(referee, row, fight, outcome, "MoveOn")

    async def _play_on(self, row: EncounterRow, fight: AnyFight) -> Outcome | None:
        """Return what follows by itself in a running fight that waits for nobody, or None for any other fight."""
        is_running = fight.round and not (fight.paused or fight.stalled or fight.ended or row.guild < 0)
        if not is_running or system_of(fight).turns.awaited(fight):
            return None
        # The rules play on only after a command, and resuming is the one that does nothing else.
        paused = clone(fight)
        paused.paused = "dn"
        referee = Caller(row.guild, row.channel, REFEREE)
        library = (await self._campaigns.get(row.guild)).libraries[fight.rules]
        outcome = await apply_command(self._workers, referee, paused, Resume(), self._random_source, (), library)
        events = [event for event in outcome.events if not isinstance(event, Resumed)]
        return replace(outcome, events=events, takes_back=False)

    async def close_unreadable(self, error: UnreadableFight) -> None:
        """End the damaged fight that `error` is about, unless it has changed since that was raised."""
        row = error.row
        async with self.cache.lock(row.guild, row.channel):
            if await self._db.read(store.get_by_id, row.id) != row:
                raise Refusal("This fight has just been mended or closed. /status shows where things stand.")
            await self._db.write(store.end_unreadable, row.id, self._clock())

    # Looking a fight up.

    async def get_latest(self, caller: Caller) -> Encounter | None:
        """Return the channel's fight, or else its last one. This raises `UnreadableFight` for a damaged fight."""
        async with self.cache.lock(caller.guild, caller.channel):
            return await self.cache.load_and_claim(caller)

    async def get_live(self, caller: Caller) -> Encounter | None:
        """Return the fight that is going on in the channel, or None if there is none or it is damaged.

        This is for commands that also work with no fight, and so must not trip over a damaged one.
        """
        if not caller.guild:
            return None
        try:
            encounter = await self.get_latest(caller)
        except UnreadableFight:
            return None
        if encounter is None or encounter.fight.ended:
            return None
        return encounter

    async def require(self, caller: Caller, *, or_ended: bool = False) -> Encounter:
        """Return the fight that is going on in the channel, or raise `NoFight`. `or_ended` accepts its last one too."""
        encounter = await self.get_latest(caller)
        if encounter is None or (encounter.fight.ended and not or_ended):
            raise NoFight
        return encounter

    async def get_latest_row(self, guild: int, channel: int) -> EncounterRow | None:
        """Return the row of a channel's fight, or else of its last one, even if the state cannot be read."""
        return await self._db.read(store.get_latest, guild, channel)

    async def get_by_id(self, encounter_id: int) -> Encounter | None:
        """Return an encounter, or None if there is no such one or it is damaged."""
        stored = await self._db.read_inline(_read_encounter, encounter_id)
        return await self.cache.from_stored(*stored) if stored else None

    async def list_joined(self, caller: Caller) -> list[Encounter]:
        """Return the newest fights going on anywhere in the server that the caller has had a part in."""
        encounters = []
        for encounter_id in await self._db.read(seats.list_live_encounter_ids, caller.guild, caller.user):
            if encounter := await self.get_by_id(encounter_id):
                encounters.append(encounter)
        return encounters

    async def get_unposted(self, encounter_id: int) -> tuple[Encounter, list[StepRow], BoardRow] | None:
        """Return an encounter, its steps that nobody has posted or is posting, and the record of its board.

        All three are as of one instant. The result is None if there is no such encounter, if it is damaged, or if the
        bot has been removed from its server.
        """

        def read(sql: Sql) -> tuple[tuple[EncounterRow, Snapshot | None] | None, list[StepRow], BoardRow]:
            if not departures.is_active(sql, encounter_id):
                return None, [], BoardRow()
            stored = _read_encounter(sql, encounter_id)
            return stored, store.list_unposted_steps(sql, encounter_id), boards.get_board(sql, encounter_id)

        # Ask the outbox both before and after, since a mark may move from it to the database during the read.
        handled = self.outbox.handled_steps(encounter_id)
        stored, step_rows, board = await self._db.read_inline(read)
        handled |= self.outbox.handled_steps(encounter_id)
        encounter = await self.cache.from_stored(*stored) if stored else None
        if encounter is None:
            return None
        return encounter, [step for step in step_rows if step.seq not in handled], board


def _opening_events(fight: AnyFight, about: str, *, is_resumed: bool) -> list[Event]:
    """Return the events that announce a new fight."""
    system = system_of(fight)
    now = Time(fight.round, "")
    started = Started(name=fight.name, title=system.title, user=fight.dn, during=now)
    if is_resumed:
        started = started.model_copy(update={"resumed_in": fight.round, "unit": system.round_name})
    return [started, Introduced(text=about, during=now)] if about else [started]


def _read_encounter(sql: Sql, encounter_id: int) -> tuple[EncounterRow, Snapshot | None] | None:
    """Return an encounter's row with its current snapshot, or None if there is no such encounter."""
    return store.with_snapshot(sql, store.get_by_id(sql, encounter_id))
