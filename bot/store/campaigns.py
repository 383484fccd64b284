"""A server's settings and library."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from bot.store.database import Sql

# rules, shelf, key, table
Shelved = tuple[str, str, str, dict[str, Any]]


def settings(sql: Sql, guild: int) -> str:
    row = sql.execute("SELECT settings FROM campaigns WHERE guild = ?", (guild,)).fetchone()
    return row[0] if row else "{}"


def put_settings(sql: Sql, guild: int, stored: str) -> None:
    sql.execute("INSERT OR REPLACE INTO campaigns VALUES (?, ?)", (guild, stored))


def library(sql: Sql, guild: int) -> list[Shelved]:
    rows = sql.execute("SELECT rules, shelf, key, entry FROM library WHERE guild = ? ORDER BY key", (guild,))
    return [(row[0], row[1], row[2], json.loads(row[3])) for row in rows]


def shelve(sql: Sql, guild: int, entries: Iterable[tuple[str, str, str, Mapping[str, Any]]]) -> None:
    rows = [(guild, rules, shelf, key, json.dumps(table)) for rules, shelf, key, table in entries]
    sql.executemany("INSERT OR REPLACE INTO library VALUES (?, ?, ?, ?, ?)", rows)


def unshelve(sql: Sql, guild: int, rules: str, shelf: str, key: str) -> None:
    sql.execute(
        "DELETE FROM library WHERE guild = ? AND rules = ? AND shelf = ? AND key = ?", (guild, rules, shelf, key)
    )


def has_data(sql: Sql, guild: int) -> bool:
    tables = ("encounters", "characters", "library")
    return any(sql.execute(f"SELECT 1 FROM {table} WHERE guild = ?", (guild,)).fetchone() for table in tables)


def encounter_ids(sql: Sql, guild: int) -> list[int]:
    return [row[0] for row in sql.execute("SELECT id FROM encounters WHERE guild = ? ORDER BY id", (guild,))]


def stack(sql: Sql, encounter: int) -> list[tuple[int, int]]:
    """The depth and step of each snapshot."""
    return [
        tuple(row)
        for row in sql.execute("SELECT depth, seq FROM snapshots WHERE encounter = ? ORDER BY depth", (encounter,))
    ]


def people(sql: Sql, encounter: int) -> list[int]:
    return [row[0] for row in sql.execute("SELECT user FROM seats WHERE encounter = ? ORDER BY user", (encounter,))]


def erase(sql: Sql, guild: int) -> None:
    for table in ("encounters", "characters", "library", "campaigns", "secret_rolls"):
        sql.execute(f"DELETE FROM {table} WHERE guild = ?", (guild,))
