"""The message and the deadline of each called check. The call itself is in its encounter's state."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.store.database import Sql


@dataclass(frozen=True)
class CallPostRow:
    """Where one call is shown, and when it runs out."""

    encounter: int
    key: str  # of the call
    channel: int
    due_at: float | None = None
    message: int | None = None  # None until it has been posted
    digest: str = ""  # of what that message shows


@dataclass(frozen=True)
class CallsChange:
    """What a step means for the rows of its encounter's calls, each of which is given by its key."""

    channel: int  # where a call that has no row yet is to be posted
    to_post: Collection[str]  # these get a row if they have none
    forgotten: Collection[str]  # these lose their rows, and their messages stay as they are
    timed: Collection[str]  # these have a deadline, and no others do
    due_at: float  # the deadline of any of those that has none yet
    restarts: bool  # every deadline starts afresh


def apply_change(sql: Sql, encounter_id: int, change: CallsChange) -> None:
    """Bring an encounter's rows in line with a step. This belongs in that step's transaction."""
    for key in change.forgotten:
        delete(sql, encounter_id, key)
    insert = "INSERT OR IGNORE INTO call_posts (encounter, key, channel) VALUES (?, ?, ?)"
    sql.executemany(insert, [(encounter_id, key, change.channel) for key in change.to_post])
    for row in list_posts(sql, encounter_id):
        if row.key not in change.timed:
            set_deadline(sql, row, None)
        elif row.due_at is None or change.restarts:
            set_deadline(sql, row, change.due_at)


def list_posts(sql: Sql, encounter_id: int) -> list[CallPostRow]:
    """Return the rows of an encounter's calls."""
    return [CallPostRow(*row) for row in sql.execute("SELECT * FROM call_posts WHERE encounter = ?", (encounter_id,))]


def list_posts_as_of(sql: Sql, encounter_id: int, seq: int) -> list[CallPostRow]:
    """Return the rows of an encounter's calls, or none if its latest step is not the one numbered `seq`."""
    query = "SELECT call_posts.* FROM call_posts JOIN encounters ON id = encounter WHERE id = ? AND seq = ?"
    return [CallPostRow(*row) for row in sql.execute(query, (encounter_id, seq))]


def set_deadline(sql: Sql, row: CallPostRow, due_at: float | None) -> None:
    """Give a call a deadline, or with None take it away."""
    sql.execute("UPDATE call_posts SET due_at = ? WHERE encounter = ? AND key = ?", (due_at, row.encounter, row.key))


def save_message(sql: Sql, row: CallPostRow) -> None:
    """Store a row's channel, message and digest. Its deadline may have moved since it was read, and is left alone."""
    sql.execute(
        "UPDATE call_posts SET channel = :channel, message = :message, digest = :digest"
        " WHERE encounter = :encounter AND key = :key",
        vars(row),
    )


def delete(sql: Sql, encounter_id: int, key: str) -> None:
    sql.execute("DELETE FROM call_posts WHERE encounter = ? AND key = ?", (encounter_id, key))
