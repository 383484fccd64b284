"""What belongs to a member wherever they are: macros, secret rolls, and whether they want DMs."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from bot.store.database import Sql

MAX_SECRETS = 1000  # kept for one member


@dataclass(frozen=True)
class SecretRoll:
    id: int
    guild: int
    channel: int
    user: int
    mode: str
    text: str
    at: float
    dn: int
    revealed: bool = False


def macros(sql: Sql, user: int) -> dict[str, str]:
    return {row[0]: row[1] for row in sql.execute("SELECT name, dice FROM macros WHERE user = ?", (user,))}


def put_macro(sql: Sql, user: int, name: str, dice: str) -> None:
    sql.execute("INSERT OR REPLACE INTO macros VALUES (?, ?, ?)", (user, name, dice))


def delete_macro(sql: Sql, user: int, name: str) -> None:
    sql.execute("DELETE FROM macros WHERE user = ? AND name = ?", (user, name))


def wanting_dms(sql: Sql, users: Iterable[int]) -> list[int]:
    return [user for user in users if sql.execute("SELECT 1 FROM wants_dms WHERE user = ?", (user,)).fetchone()]


def set_dms(sql: Sql, user: int, wanted: bool) -> None:
    sql.execute(
        "INSERT OR IGNORE INTO wants_dms VALUES (?)" if wanted else "DELETE FROM wants_dms WHERE user = ?", (user,)
    )


def put_secret(sql: Sql, roll: SecretRoll) -> bool:
    """False for a repeat."""
    added = sql.execute("INSERT OR IGNORE INTO secret_rolls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(roll)).rowcount
    oldest = "SELECT id FROM secret_rolls WHERE user = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    sql.execute(f"DELETE FROM secret_rolls WHERE id IN ({oldest})", (roll.user, MAX_SECRETS))
    return bool(added)


def secret(sql: Sql, roll: int, channel: int) -> SecretRoll | None:
    row = sql.execute("SELECT * FROM secret_rolls WHERE id = ? AND channel = ?", (roll, channel)).fetchone()
    return SecretRoll(*row) if row else None


def reveal_secret(sql: Sql, roll: int) -> bool:
    return bool(sql.execute("UPDATE secret_rolls SET revealed = 1 WHERE id = ? AND NOT revealed", (roll,)).rowcount)


def drop_secrets(sql: Sql, before: float) -> None:
    sql.execute("DELETE FROM secret_rolls WHERE at < ?", (before,))


def encounters_of(sql: Sql, user: int) -> list[int]:
    return [row[0] for row in sql.execute("SELECT encounter FROM seats WHERE user = ?", (user,))]


_OWNED = {"characters": "owner", "macros": "user", "secret_rolls": "user", "seats": "user", "wants_dms": "user"}


def counts(sql: Sql, user: int) -> dict[str, int]:
    return {
        table: sql.execute(f"SELECT count(*) FROM {table} WHERE {column} = ?", (user,)).fetchone()[0]
        for table, column in _OWNED.items()
    }


def erase(sql: Sql, user: int) -> None:
    sql.execute("UPDATE secret_rolls SET dn = 0 WHERE dn = ?", (user,))
    for table, column in _OWNED.items():
        sql.execute(f"DELETE FROM {table} WHERE {column} = ?", (user,))


def rewrite_step(sql: Sql, encounter: int, seq: int, user: int, events: str) -> None:
    change = "UPDATE steps SET user = ?, events = ?, command = '', token = NULL WHERE encounter = ? AND seq = ?"
    sql.execute(change, (user, events, encounter, seq))
