"""Which servers have the bot. A server that removes it has its fights stopped, and after a while its data erased."""

from collections.abc import Set

from bot.service.caller import Clock
from bot.service.encounter_cache import EncounterCache
from bot.store import departures
from bot.store.database import Database

MAX_DEPARTED_SECONDS = 30 * 24 * 60 * 60  # How long a server's data is kept after the bot is removed from it.


class Servers:
    """Records the bot's removals and returns. An outage is neither, and must not be reported here."""

    def __init__(self, db: Database, cache: EncounterCache, clock: Clock) -> None:
        self._db = db
        self._cache = cache
        self._clock = clock
        # When the bot left each server. It holds only those that Discord has confirmed since the bot started, so that
        # a server which took the bot back while it was offline is never erased.
        self._departed_at: dict[int, float] = {}

    async def record_removal(self, guild: int) -> None:
        """Stop a server's fights, and start the time after which its data is erased."""
        now = self._clock()
        self._departed_at.setdefault(guild, now)
        await self._db.write(departures.add, [guild], now)

    async def record_return(self, guild: int) -> list[int]:
        """Let a server's fights go on if the bot had been removed from it, and return their ids."""
        if self._departed_at.pop(guild, None) is None:
            return []
        encounter_ids = await self._db.write(departures.remove, guild, self._clock())
        self._cache.clear()
        return encounter_ids

    async def reconcile(self, present: Set[int]) -> list[int]:
        """Catch up with the removals and returns that the bot did not hear of, and return the fights that go on again.

        `present` must be every server that has the bot, on all shards, including those that are unavailable.
        """
        with_data = await self._db.read(departures.list_servers_with_data)
        if absent := with_data - present:
            await self._db.write(departures.add, absent, self._clock())
        self._departed_at = await self._db.read(departures.list_departures)
        encounter_ids = []
        for guild in self._departed_at.keys() & present:
            encounter_ids += await self.record_return(guild)
        return encounter_ids

    def list_expired(self) -> list[int]:
        """Return the servers whose data has been kept for long enough since the bot was removed."""
        cutoff = self._clock() - MAX_DEPARTED_SECONDS
        return [guild for guild, departed_at in self._departed_at.items() if departed_at <= cutoff]

    def forget(self, guild: int) -> None:
        """Stop tracking a server whose erasure has begun."""
        self._departed_at.pop(guild, None)
