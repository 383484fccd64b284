"""The publisher's records: which message is each fight's board, and how up to date it is."""

from bot.service.committing import Committer
from bot.store import boards as store
from bot.store.boards import BoardRow
from bot.store.database import Database


class Boards:
    """Reads and writes the records of boards. These are the bot's own bookkeeping, so they take no caller."""

    def __init__(self, db: Database, committer: Committer) -> None:
        self._db = db
        self._committer = committer

    async def list_outdated(self) -> list[int]:
        """Return the ids of the fights with an unposted step, a board that is out of date, or an old one still up."""
        return await self._db.read(store.list_outdated)

    async def record_posted(self, encounter_id: int, old: BoardRow, new: BoardRow, delay: float) -> None:
        """Record that a fight's board has gone from `old` to `new`.

        `delay` is how many seconds to wait for another write, so that the two can share a commit.
        """
        await self._committer.write_with_marks(lambda sql: store.record_posted(sql, encounter_id, old, new), delay)

    async def abandon(self, encounter_id: int) -> None:
        """Record that nothing more is to be posted for a fight, because its channel is gone."""
        await self._db.write(store.abandon_posting, encounter_id)
