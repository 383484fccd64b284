"""Loading each place's newest encounter, keeping it in memory, and the lock that guards it."""

import asyncio
import json
from dataclasses import replace
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.rules import scenario
from bot.service import steps
from bot.service.caller import Caller
from bot.service.errors import UnreadableFight
from bot.service.steps import Encounter
from bot.store import encounters as store
from bot.store import parties
from bot.store.database import Database
from bot.store.encounters import EncounterRow
from bot.store.snapshots import Snapshot

_MAX_CACHED_ENCOUNTERS = 256
_MAX_CACHED_SERVERS = 10_000

# A server's id, and a channel's, a party's or a draft's. `places` says which of them a command is about.
_PlaceKey = tuple[int, int]


class EncounterCache:
    """Holds the newest encounter of each place that has been used lately.

    Hold a place's `lock` while loading or changing its encounter. Code that writes to a stored encounter without
    going through `Committer` must then call `invalidate` or `clear`.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        # A lock is dropped as soon as no task holds it or waits for it.
        self._locks: WeakValueDictionary[_PlaceKey, asyncio.Lock] = WeakValueDictionary()
        self._encounters: LRUCache[_PlaceKey, Encounter] = LRUCache(maxsize=_MAX_CACHED_ENCOUNTERS)
        # The id of each channel's party, by server.
        self._party_channels: LRUCache[int, dict[int, int]] = LRUCache(maxsize=_MAX_CACHED_SERVERS)
        self._channel_changes = 0
        # `clear` takes no lock, so a load that it overtakes has to start again.
        self._clearings = 0

    def lock(self, guild: int, place: int) -> asyncio.Lock:
        """Return the lock that makes a place's actions happen one at a time."""
        return self._locks.setdefault((guild, place), asyncio.Lock())

    def put(self, encounter: Encounter) -> Encounter:
        """Cache an encounter as its place's newest, and return it."""
        self._encounters[encounter.row.guild, encounter.row.place] = encounter
        return encounter

    def holds(self, guild: int, place: int, encounter_id: int) -> bool:
        """Return whether this encounter is in memory as the newest of this place."""
        cached = self._encounters.get((guild, place))
        return cached is not None and cached.id == encounter_id

    def invalidate(self, guild: int, place: int) -> None:
        """Drop a place's encounter, so that it is next read from the database."""
        self._encounters.pop((guild, place), None)

    def clear(self) -> None:
        """Drop every encounter, and what is known of parties' channels."""
        self._encounters.clear()
        self._party_channels.clear()
        self._clearings += 1
        self._channel_changes += 1

    def invalidate_channels(self, guild: int) -> None:
        """Drop what is known of which of a server's channels have a party."""
        self._party_channels.pop(guild, None)
        self._channel_changes += 1

    async def party_channels(self, guild: int) -> dict[int, int]:
        """Return the id of the party of each of a server's channels that has one. The party may be disbanded."""
        channels = self._party_channels.get(guild)
        if channels is None:
            changes = self._channel_changes
            channels = await self._db.read_inline(parties.get_channels, guild)
            if changes == self._channel_changes:
                self._party_channels[guild] = channels
        return channels

    async def party_ids_at(self, caller: Caller) -> list[int]:
        """Return the id of the party of the caller's channel, and then of its parent's, for each that has one."""
        channels = await self.party_channels(caller.guild)
        return [channels[channel] for channel in (caller.channel, caller.parent) if channel in channels]

    async def load(self, guild: int, place: int) -> Encounter | None:
        """Return a party, or a channel's fight, or else its last one, or None if it has had none.

        If the state is damaged, this raises `UnreadableFight` for a fight that is going on, and returns None for one
        that has ended.
        """
        if cached := self._encounters.get((guild, place)):
            return cached
        clearings = self._clearings
        stored = await self._db.read_inline(lambda sql: store.with_snapshot(sql, store.get_at_place(sql, guild, place)))
        if stored is None:
            return None
        row, snapshot = stored
        fight = await steps.load_fight(row, snapshot)
        if clearings != self._clearings:
            return await self.load(guild, place)
        if fight:
            return self.put(Encounter(row, fight))
        if not row.ended_at:
            raise UnreadableFight(row)
        return None

    async def load_and_claim(self, caller: Caller, place: int) -> Encounter | None:
        """Load a place's encounter, and give the caller any fighters that its scenario reserved for their username.

        A claim is stored at once. It is not a step, so it cannot be undone.
        """
        encounter = await self.load(caller.guild, place)
        if encounter is None or encounter.fight.ended or encounter.row.is_draft:
            return encounter
        fight = scenario.claim_reserved(encounter.fight, caller.seat)
        if fight is encounter.fight:
            return encounter
        claims = json.loads(encounter.row.bound) | {caller.seat.name: caller.user}
        row = replace(encounter.row, bound=json.dumps(claims))
        await self._db.write(store.replace_snapshot, row, await steps.snapshot_of(fight), [caller.user])
        return self.put(Encounter(row, fight))

    async def load_by_id(self, encounter_id: int) -> Encounter | None:
        """Return an encounter, or None if there is no such one or it is damaged. This needs no lock."""
        stored = await self._db.read_inline(lambda sql: store.with_snapshot(sql, store.get_by_id(sql, encounter_id)))
        return await self.from_stored(*stored) if stored else None

    async def from_stored(self, row: EncounterRow, snapshot: Snapshot | None) -> Encounter | None:
        """Return the encounter for a row and snapshot that have just been read, or None if its state is damaged.

        The snapshot is decoded only if the cache does not hold that very row. This caches nothing, so it needs no lock.
        """
        cached = self._encounters.get((row.guild, row.place))
        if cached and cached.row == row:
            return cached
        fight = await steps.load_fight(row, snapshot)
        return Encounter(row, fight) if fight else None
