"""Members' characters, and the wear that they carry between fights."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bot.store.database import Sql


@dataclass(frozen=True)
class CharacterRow:
    id: str
    owner: int
    rules: str
    sheet: dict[str, Any]
    wear: dict[str, int]

    @property
    def name(self) -> str:
        return str(self.sheet["name"])


def of(sql: Sql, guild: int, owner: int | None = None) -> list[CharacterRow]:
    """One member's, or the whole server's. The one in use comes first."""
    whose, args = ("", (guild,)) if owner is None else ("AND owner = ?", (guild, owner))
    rows = sql.execute(
        f"SELECT id, owner, rules, sheet, wear FROM characters WHERE guild = ? {whose} ORDER BY chosen DESC", args
    )
    return [CharacterRow(row[0], row[1], row[2], json.loads(row[3]), json.loads(row[4])) for row in rows]


def put(sql: Sql, guild: int, characters: Iterable[CharacterRow]) -> None:
    """The last of them becomes the one in use."""
    for one in characters:
        row = (guild, one.id, one.owner, one.rules, json.dumps(one.sheet), json.dumps(one.wear))
        sql.execute("INSERT OR REPLACE INTO characters VALUES (?, ?, ?, ?, ?, ?, 0)", row)
        choose(sql, guild, one)


def choose(sql: Sql, guild: int, one: CharacterRow) -> None:
    newest = "SELECT max(chosen) + 1 FROM characters WHERE guild = ?1 AND owner = ?2"
    sql.execute(f"UPDATE characters SET chosen = ({newest}) WHERE guild = ?1 AND id = ?3", (guild, one.owner, one.id))


def set_sheet(sql: Sql, guild: int, character: str, sheet: Mapping[str, Any]) -> None:
    sql.execute("UPDATE characters SET sheet = ? WHERE guild = ? AND id = ?", (json.dumps(sheet), guild, character))


def set_wear(sql: Sql, guild: int, character: str, wear: Mapping[str, int]) -> None:
    sql.execute("UPDATE characters SET wear = ? WHERE guild = ? AND id = ?", (json.dumps(wear), guild, character))


def add_wear(sql: Sql, guild: int, character: str, change: Mapping[str, int]) -> dict[str, int]:
    """Changes, not totals, so that two fights in two channels both count. Returns what was really added."""
    row = sql.execute("SELECT wear FROM characters WHERE guild = ? AND id = ?", (guild, character)).fetchone()
    if row is None:
        return {}
    wear: dict[str, int] = json.loads(row[0])
    applied = {key: max(amount, -wear.get(key, 0)) for key, amount in change.items()}
    wear |= {key: wear.get(key, 0) + amount for key, amount in applied.items()}
    set_wear(sql, guild, character, {key: amount for key, amount in wear.items() if amount})
    return applied


def delete(sql: Sql, guild: int, character: str) -> None:
    sql.execute("DELETE FROM characters WHERE guild = ? AND id = ?", (guild, character))
