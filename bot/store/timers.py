"""Deadlines as rows, and the few facts that the bot keeps about itself."""

from bot.store.database import Sql
from bot.store.encounters import EncounterRow


def recall(sql: Sql, key: str) -> str | None:
    row = sql.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def note(sql: Sql, key: str, value: str) -> None:
    sql.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def due(sql: Sql, now: float, most: int) -> list[EncounterRow]:
    query = "SELECT * FROM encounters WHERE due_at IS NOT NULL AND coalesce(remind_at, due_at) <= ? LIMIT ?"
    return [EncounterRow(*row) for row in sql.execute(query, (now, most))]


def set_times(sql: Sql, head: EncounterRow) -> None:
    sql.execute("UPDATE encounters SET due_at = :due_at, remind_at = :remind_at WHERE id = :id", vars(head))


def put_off(sql: Sql, seconds: float, now: float) -> list[int]:
    """Move every deadline later. The boards that show one are now out of date."""
    note(sql, "alive_at", str(now))
    sql.execute(
        "UPDATE encounters SET due_at = due_at + ?1, remind_at = remind_at + ?1 WHERE due_at IS NOT NULL", (seconds,)
    )
    moved = "SELECT id FROM encounters WHERE due_at IS NOT NULL"
    sql.execute(f"UPDATE boards SET seq = -1 WHERE encounter IN ({moved})")
    return [row[0] for row in sql.execute(moved)]
