"""What is stored about a member across all servers."""

from collections.abc import Iterable

from bot.service.caller import Caller
from bot.store import members as store
from bot.store.database import Database


class Members:
    """Keeps whether each member wants DMs, and counts what is stored about them."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def count_stored(self, caller: Caller) -> dict[str, int]:
        """Return how many rows each table holds about the caller, by the table's name."""
        return await self._db.read(store.count_rows, caller.user)

    async def set_dms(self, caller: Caller, *, wanted: bool) -> None:
        """Record whether the caller wants a DM whenever a play-by-chat fight waits for them."""
        await self._db.write(store.set_wants_dms, caller.user, wanted=wanted)

    async def filter_wanting_dms(self, users: Iterable[int]) -> list[int]:
        """Return those of `users` who have asked for DMs."""
        return await self._db.read_inline(store.filter_wanting_dms, users)

    async def record_dms_closed(self, user: int) -> None:
        """Turn off the DMs of a member who cannot be sent any, until they ask for them again."""
        await self._db.write(store.set_wants_dms, user, wanted=False)
