"""Deadlines, and the `meta` table, in which the bot keeps a few facts about itself."""

from bot.store.call_posts import CallPostRow
from bot.store.database import Sql
from bot.store.departures import IN_ACTIVE_SERVER
from bot.store.encounters import EncounterRow

# A condition on a row of `encounters`. A deadline stands still while the bot is out of its server.
_RUNNING = f"due_at IS NOT NULL AND {IN_ACTIVE_SERVER}"
# The same for a row of `call_posts`.
_RUNNING_CALLS = f"due_at IS NOT NULL AND EXISTS (SELECT 1 FROM encounters WHERE id = encounter AND {IN_ACTIVE_SERVER})"


def get_meta(sql: Sql, key: str) -> str | None:
    """Return the value that the `meta` table holds under this key, if it holds one."""
    row = sql.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def set_meta(sql: Sql, key: str, value: str) -> None:
    """Store a value under this key in the `meta` table."""
    sql.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def list_due(sql: Sql, now: float, limit: int) -> list[EncounterRow]:
    """Return up to `limit` fights whose reminder is due, or whose deadline is due with no reminder left to send."""
    query = (
        f"SELECT * FROM encounters INDEXED BY deadlines WHERE {_RUNNING} AND coalesce(remind_at, due_at) <= ? LIMIT ?"
    )
    return [EncounterRow(*row) for row in sql.execute(query, (now, limit))]


def list_due_calls(sql: Sql, now: float, limit: int) -> list[CallPostRow]:
    """Return up to `limit` called checks whose deadline is due."""
    query = f"SELECT * FROM call_posts WHERE {_RUNNING_CALLS} AND due_at <= ? ORDER BY due_at LIMIT ?"
    return [CallPostRow(*row) for row in sql.execute(query, (now, limit))]


def get_next_due(sql: Sql) -> float | None:
    """Return when the next reminder or deadline of any fight or call falls due, or None if there is none."""
    query = f"""
        SELECT min(at) FROM (
            SELECT coalesce(remind_at, due_at) AS at FROM encounters WHERE {_RUNNING}
            UNION ALL SELECT due_at FROM call_posts WHERE {_RUNNING_CALLS}
        )
    """
    next_due: float | None = sql.execute(query).fetchone()[0]
    return next_due


def save_deadline(sql: Sql, encounter: EncounterRow) -> None:
    """Store the encounter's `due_at` and `remind_at`, and nothing else of it."""
    sql.execute("UPDATE encounters SET due_at = :due_at, remind_at = :remind_at WHERE id = :id", vars(encounter))


def postpone_deadlines(sql: Sql, seconds: float, now: float) -> list[int]:
    """Move every deadline later to make up for downtime, and return the ids of the fights that have one.

    Their boards show the old deadline, so they are marked as out of date. `now` is recorded as the last time that the
    bot was alive, so that the same downtime is not counted twice.
    """
    set_meta(sql, "alive_at", str(now))
    sql.execute(f"UPDATE encounters SET due_at = due_at + ?1, remind_at = remind_at + ?1 WHERE {_RUNNING}", (seconds,))
    sql.execute(f"UPDATE call_posts SET due_at = due_at + ? WHERE {_RUNNING_CALLS}", (seconds,))
    with_deadline = (
        f"SELECT id FROM encounters WHERE {_RUNNING} UNION SELECT encounter FROM call_posts WHERE {_RUNNING_CALLS}"
    )
    sql.execute(f"UPDATE boards SET seq = -1 WHERE encounter IN ({with_deadline})")
    return [encounter_id for (encounter_id,) in sql.execute(with_deadline)]
