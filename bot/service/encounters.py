"""The operations on a channel's fight or party: looking it up, starting it, acting in it and undoing."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from bot.rules import preparation, scenario
from bot.rules.api import AnyFight
from bot.rules.commands import Command, End, Resume
from bot.rules.common.events import DataErased, Resumed
from bot.rules.dice import Below
from bot.rules.dungeon.commands import Finish
from bot.rules.engine import Outcome
from bot.rules.party import fights
from bot.rules.party.commands import Disband, OpenFight
from bot.rules.refusal import Refusal
from bot.rules.state import clone
from bot.rules.systems import system_of
from bot.service import library_access, permissions, places, undoing, wear
from bot.service.applying import apply_command
from bot.service.caller import Caller, Clock
from bot.service.campaigns import Campaigns
from bot.service.committing import Committer
from bot.service.encounter_cache import EncounterCache
from bot.service.errors import Elsewhere, NoFight, UnreadableFight
from bot.service.outbox import Outbox
from bot.service.steps import Encounter, Step
from bot.service.workers import Workers
from bot.store import boards, cleanup, departures, drafts, seats
from bot.store import encounters as store
from bot.store.boards import BoardRow
from bot.store.database import Database, Sql, StorageError
from bot.store.encounters import EncounterRow, StepRow
from bot.store.snapshots import Snapshot

MAX_STEPS = 50_000  # In one fight.
MAX_PARTY_STEPS = 500_000  # In the whole life of a party.

# A command, or a function that chooses one once the encounter is locked and so cannot change under it.
CommandSource = Command | Callable[[Encounter], Command]
_FIGHT_HERE_ALREADY = "This channel has a fight already. End it with /encounter end, or use another channel."
_NO_STEP = -1  # Steps are numbered from 0.


class Encounters:
    """Looks up and changes encounters. `act` is the path of every action: lock, load, apply the rules, commit.

    A method that takes a `Caller` is about the encounter that `places` finds for them: their channel's fight, or else
    its party, whether or not that is in a fight. Most of them first give the caller any fighters that the scenario
    reserved for their username.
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
            latest = await self._require_no_fight_here(caller)
            # The commit adds one to each, so that the start is step 0 and snapshot 0.
            row = EncounterRow(caller.interaction, caller.guild, caller.channel, fight.rules, seq=-1, depth=-1)
            events = fights.opening_events(system_of(fight), fight, about, is_resumed=is_resumed)
            fight = scenario.claim_reserved(fight, caller.seat)
            outcome = Outcome(fight, events, faces=[], discreet=True, takes_back=False)
            step = await self.committer.commit(caller, row, None, outcome, "Start")
        # This only frees space, so it must not spoil a start that is stored.
        if latest:
            with suppress(StorageError):
                while await self._db.write(cleanup.delete_history, latest.id, latest.row.depth):
                    pass
        return step

    async def start_with_party(
        self, caller: Caller, party: Encounter, fight: AnyFight, *, about: str = "", is_resumed: bool = False
    ) -> Step:
        """Take a party into a new fight in the caller's channel, as a step of its own. The rest is as for `start`."""

        def open_fight(current: Encounter) -> Command:
            require_between_fights(caller, current)
            return OpenFight(fight=scenario.claim_reserved(fight, caller.seat), about=about, is_resumed=is_resumed)

        fight.origin = fight.origin or caller.interaction
        async with self.cache.lock(caller.guild, caller.channel):
            await self._require_no_fight_here(caller)
            return await self.act(replace(caller, place=party.id), open_fight)

    async def _require_no_fight_here(self, caller: Caller) -> Encounter | None:
        """Refuse if a fight is going on in the caller's channel, and else return its last. Its lock must be held."""
        latest = await self.cache.load(caller.guild, caller.channel)
        encounters = [latest]
        for party_id in await self.cache.party_ids_at(caller):
            encounters.append(await self.cache.load_by_id(party_id))
        for encounter in encounters:
            if encounter and encounter.row.channel == caller.channel and not wear.is_over(encounter.fight):
                raise Refusal(_FIGHT_HERE_ALREADY)
        return latest

    @asynccontextmanager
    async def _lock(self, caller: Caller, *, most_recent: bool = False) -> AsyncIterator[int]:
        """Lock the place that the caller means, and give its id. `most_recent` is as for `places.find_place`."""
        place = await places.find_place(self._db, self.cache, caller, most_recent=most_recent)
        async with self.cache.lock(caller.guild, place):
            yield place

    async def _load(self, caller: Caller, place: int) -> Encounter | None:
        """Return the encounter at a locked place. A party or a draft gets its table's switches as they are now."""
        encounter = await self.cache.load_and_claim(caller, place)
        if encounter and encounter.row.is_draft:
            return await self._as_own_draft(caller, encounter)
        if encounter is None or not encounter.row.is_party:
            return encounter
        server_options = (await self._campaigns.get(caller.guild)).settings.options_for(encounter.system)
        return Encounter(encounter.row, fights.follow_server(encounter.system, encounter.fight, server_options))

    async def _as_own_draft(self, caller: Caller, draft: Encounter) -> Encounter | None:
        """Return a draft with the switches that it would start with where the caller is, or None if it is another's."""
        if draft.row.draft_of != caller.user:
            return None
        campaign = await self._campaigns.get(caller.guild)
        permissions.require_can_start_fight(caller, campaign)
        under = campaign.settings.options_for(draft.system)
        party_row = await places.find_party_row(self._db, self.cache, caller)
        if party_row and party_row.ended_at is None and party_row.rules == draft.row.rules:
            party = await self.cache.load_by_id(party_row.id)
            if party and party.fight.party and party.fight.dn == caller.user:
                under = {**under, **party.fight.party.options}
        return Encounter(draft.row, preparation.follow_table(draft.system, draft.fight, under, over={}))

    async def act(self, caller: Caller, source: CommandSource, rolled: tuple[int, ...] = ()) -> Step:
        """Apply a command to the channel's fight, and store the step. `rolled` holds faces that were rolled by hand.

        If `source` is a function, it is called even for a fight that has ended, so that it can give its own refusal.
        """
        async with self._lock(caller) as place:
            encounter = await self._load(caller, place)
            if encounter is None or (encounter.fight.ended and isinstance(source, Command)):
                raise NoFight
            command = source if isinstance(source, Command) else source(encounter)
            if not isinstance(command, End | Finish | Disband):
                _require_room_for_step(encounter.row)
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
        async with self._lock(caller, most_recent=True) as place:
            try:
                encounter = await self._load(caller, place)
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

        The place's lock must be held.
        """
        row = encounter.row
        fight = encounter.fight
        referee = Caller.referee(row)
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
        referee = Caller.referee(row)
        library = (await self._campaigns.get(row.guild)).libraries[fight.rules]
        outcome = await apply_command(self._workers, referee, paused, Resume(), self._random_source, (), library)
        events = [event for event in outcome.events if not isinstance(event, Resumed)]
        return replace(outcome, events=events, takes_back=False)

    async def close_unreadable(self, error: UnreadableFight) -> None:
        """End the damaged fight that `error` is about, unless it has changed since that was raised."""
        row = error.row
        async with self.cache.lock(row.guild, row.place):
            if await self._db.read(store.get_by_id, row.id) != row:
                raise Refusal("This fight has just been mended or closed. /status shows where things stand.")
            await self._db.write(store.end_unreadable, row.id, self._clock())

    # Looking a fight up.

    async def get_latest(self, caller: Caller, *, most_recent: bool = False) -> Encounter | None:
        """Return the channel's fight or party, or else its last. This raises `UnreadableFight` for a damaged one.

        `most_recent` is as for `places.find_place`.
        """
        async with self._lock(caller, most_recent=most_recent) as place:
            return await self._load(caller, place)

    async def place_of(self, caller: Caller, encounter_id: int) -> int:
        """Return the place of an encounter that a component names, or 0 if the caller's channel has only one.

        That may be a draft, if it is the caller's own.
        """
        party_ids = await self.cache.party_ids_at(caller)
        if encounter_id in party_ids:
            return encounter_id
        # Nearly every other tap is for the channel's own fight, and so needs no query.
        if not self.cache.holds(caller.guild, caller.channel, encounter_id):
            own_drafts = await self._db.read_inline(drafts.list_of, caller.guild, caller.user)
            if any(entry.id == encounter_id for entry in own_drafts):
                return encounter_id
        return caller.channel if party_ids else 0

    async def get_live(self, caller: Caller) -> Encounter | None:
        """Return the fight that is going on in the channel, or else its party, or None. A damaged one is left out.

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
        """Return the channel's fight or else its party, or raise `NoFight`. `or_ended` accepts its last one too."""
        encounter = await self.get_latest(caller, most_recent=or_ended)
        if encounter is None or (encounter.fight.ended and not or_ended):
            raise NoFight
        return encounter

    async def get_latest_row(self, guild: int, channel: int) -> EncounterRow | None:
        """Return the row of a channel's fight, or else of its last one, even if the state cannot be read."""
        return await self._db.read(store.get_latest, guild, channel)

    async def list_rows_in_channel(self, guild: int, channel: int) -> list[EncounterRow]:
        """Return the rows of a channel's latest fight, and of any party that has its board there."""
        return await self._db.read(store.list_in_channel, guild, channel)

    async def get_by_id(self, encounter_id: int) -> Encounter | None:
        """Return an encounter, or None if there is no such one or it is damaged."""
        return await self.cache.load_by_id(encounter_id)

    async def list_joined(self, caller: Caller) -> list[Encounter]:
        """Return the newest fights going on anywhere in the server that the caller has had a part in."""
        encounters = []
        for encounter_id in await self._db.read(seats.list_live_encounter_ids, caller.guild, caller.user):
            if encounter := await self.get_by_id(encounter_id):
                encounters.append(encounter)
        return encounters

    async def get_unposted(self, encounter_id: int) -> tuple[Encounter, list[StepRow], BoardRow] | None:
        """Return an encounter, its steps that nobody has posted or is posting, and the record of its board.

        All three are as of one instant. The result is None if there is no such encounter, if it is damaged or is a
        draft, or if the bot has been removed from its server.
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
        if encounter is None or encounter.row.is_draft:
            return None
        return encounter, [step for step in step_rows if step.seq not in handled], board


def require_between_fights(caller: Caller, party: Encounter) -> None:
    """Refuse to start a second fight for a party. If its fight is in another channel, the refusal links to that."""
    if party.fight.is_between_fights:
        return
    if party.row.channel == caller.channel:
        raise Refusal(_FIGHT_HERE_ALREADY)
    raise Elsewhere("The party is in a fight already. End that with /encounter end, or go on with it there:", party.row)


def _require_room_for_step(row: EncounterRow) -> None:
    if row.is_party and row.seq >= MAX_PARTY_STEPS:
        raise Refusal(
            f"A party holds at most {MAX_PARTY_STEPS:,} steps. Keep its journal, disband it, and make another."
        )
    if not row.is_party and row.seq >= MAX_STEPS:
        raise Refusal(f"A fight holds at most {MAX_STEPS:,} steps. Export it, end it, and start from the file.")


def _read_encounter(sql: Sql, encounter_id: int) -> tuple[EncounterRow, Snapshot | None] | None:
    """Return an encounter's row with its current snapshot, or None if there is no such encounter."""
    return store.with_snapshot(sql, store.get_by_id(sql, encounter_id))
