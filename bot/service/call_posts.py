"""The records that go with called checks: which message shows each, and when it runs out."""

from bot.rules.api import AnyFight
from bot.rules.calls.waiting import find_call, open_calls
from bot.rules.switches import deadline_seconds
from bot.service.caller import Clock
from bot.service.steps import Encounter
from bot.store import call_posts as store
from bot.store import encounters
from bot.store.call_posts import CallPostRow, CallsChange
from bot.store.database import Database, Sql


class CallPosts:
    """Reads and writes the records of calls' messages. These are the bot's own bookkeeping, so they take no caller."""

    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def list_for(self, encounter: Encounter) -> list[CallPostRow]:
        """Return the records of an encounter's calls. An open call that came with an imported campaign is given one."""
        rows = await self._db.read_inline(store.list_posts, encounter.id)
        if {call.key for call in open_calls(encounter.fight)} <= {row.key for row in rows}:
            return rows
        change = calls_change(None, encounter.fight, encounter.row.channel, self._clock(), is_undo=False)

        def add_missing(sql: Sql) -> list[CallPostRow]:
            latest = encounters.get_by_id(sql, encounter.id)
            # A later step will have seen to it.
            if change and latest and latest.seq == encounter.row.seq:
                store.apply_change(sql, encounter.id, change)
            return store.list_posts(sql, encounter.id)

        return await self._db.write(add_missing)

    async def list_undone(self, encounter: Encounter) -> list[CallPostRow]:
        """Return the records of the calls that have been undone.

        There are none if a step has been stored since `encounter` was read, as its call would look like an undone one.
        """
        rows = await self._db.read_inline(store.list_posts_as_of, encounter.id, encounter.row.seq)
        return [row for row in rows if find_call(encounter.fight, row.key) is None]

    async def record_posted(self, row: CallPostRow) -> None:
        """Record which message shows a call, and what it shows."""
        await self._db.write_batched(lambda sql: store.save_message(sql, row))

    async def forget(self, row: CallPostRow) -> None:
        """Delete the record of a call that has been undone, once its message says so."""
        await self._db.write_batched(lambda sql: store.delete(sql, row.encounter, row.key))


def calls_change(
    before: AnyFight | None, after: AnyFight, channel: int, now: float, *, is_undo: bool
) -> CallsChange | None:
    """Return what is to be written with a step about its encounter's calls, or None if there is nothing.

    A call's clock starts when it opens, and again when the switch `deadline` changes. It stops while the DN has paused.
    """
    old_keys = {call.key for call in before.calls} if before else set()
    new_keys = {call.key for call in after.calls}
    open_keys = {call.key for call in open_calls(after)}
    old_open_keys = {call.key for call in open_calls(before)} if before else set()
    if old_keys == new_keys and not open_keys and not old_open_keys:
        return None
    # A call that nobody can roll is posted too. One that comes back with an undo or from a file has had its message.
    just_made = new_keys - old_keys if before and not is_undo else set()
    seconds = deadline_seconds(after.options["deadline"])
    return CallsChange(
        channel,
        to_post=open_keys | just_made,
        forgotten=() if is_undo else old_keys - new_keys,
        timed=open_keys if seconds and after.paused != "dn" else (),
        due_at=now + seconds,
        restarts=before is not None and before.options["deadline"] != after.options["deadline"],
    )
