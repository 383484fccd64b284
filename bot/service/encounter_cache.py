"""Loading each channel's newest encounter, keeping it in memory, and the lock that guards it."""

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
from bot.store.database import Database
from bot.store.encounters import EncounterRow, Snapshot

_MAX_CACHED_ENCOUNTERS = 256

# A server's id and a channel's id.
_ChannelKey = tuple[int, int]


class EncounterCache:
    """Holds the newest encounter of each channel that has been used lately.

    Hold a channel's `lock` while loading or changing its encounter. Code that writes to a stored encounter without
    going through `Committer` must then call `invalidate` or `clear`.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        # A lock is dropped as soon as no task holds it or waits for it.
        self._locks: WeakValueDictionary[_ChannelKey, asyncio.Lock] = WeakValueDictionary()
        self._encounters: LRUCache[_ChannelKey, Encounter] = LRUCache(maxsize=_MAX_CACHED_ENCOUNTERS)
        # `clear` takes no lock, so a load that it overtakes has to start again.
        self._clearings = 0

    def lock(self, guild: int, channel: int) -> asyncio.Lock:
        """Return the lock that makes a channel's actions happen one at a time."""
        return self._locks.setdefault((guild, channel), asyncio.Lock())

    def put(self, encounter: Encounter) -> Encounter:
        """Cache an encounter as its channel's newest, and return it."""
        self._encounters[encounter.row.guild, encounter.row.channel] = encounter
        return encounter

    def invalidate(self, guild: int, channel: int) -> None:
        """Drop a channel's encounter, so that it is next read from the database."""
        self._encounters.pop((guild, channel), None)

    def clear(self) -> None:
        """Drop every channel's encounter."""
        self._encounters.clear()
        self._clearings += 1

    async def load(self, guild: int, channel: int) -> Encounter | None:
        """Return a channel's fight, or else its last one, or None if it has had none.

        If the state is damaged, this raises `UnreadableFight` for a fight that is going on, and returns None for one
        that has ended.
        """
        if cached := self._encounters.get((guild, channel)):
            return cached
        clearings = self._clearings
        stored = await self._db.read_inline(lambda sql: store.with_snapshot(sql, store.get_latest(sql, guild, channel)))
        if stored is None:
            return None
        row, snapshot = stored
        fight = await steps.load_fight(row, snapshot)
        if clearings != self._clearings:
            return await self.load(guild, channel)
        if fight:
            return self.put(Encounter(row, fight))
        if not row.ended_at:
            raise UnreadableFight(row)
        return None

    async def load_and_claim(self, caller: Caller) -> Encounter | None:
        """Load the caller's channel, and give them any fighters that its scenario reserved for their username.

        A claim is stored at once. It is not a step, so it cannot be undone.
        """
        encounter = await self.load(caller.guild, caller.channel)
        if encounter is None or encounter.fight.ended:
            return encounter
        fight = scenario.claim_reserved(encounter.fight, caller.seat)
        if fight is encounter.fight:
            return encounter
        claims = json.loads(encounter.row.bound) | {caller.seat.name: caller.user}
        row = replace(encounter.row, bound=json.dumps(claims))
        await self._db.write(store.replace_snapshot, row, await steps.snapshot_of(fight), [caller.user])
        return self.put(Encounter(row, fight))

    async def from_stored(self, row: EncounterRow, snapshot: Snapshot | None) -> Encounter | None:
        """Return the encounter for a row and snapshot that have just been read, or None if its state is damaged.

        The snapshot is decoded only if the cache does not hold that very row. This caches nothing, so it needs no lock.
        """
        cached = self._encounters.get((row.guild, row.channel))
        if cached and cached.row == row:
            return cached
        fight = await steps.load_fight(row, snapshot)
        return Encounter(row, fight) if fight else None
