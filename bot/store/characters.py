"""Members' characters, and their wear: what fights have cost them, which they carry into the next one."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bot.store.database import Sql


@dataclass(frozen=True)
class CharacterRow:
    """A stored character."""

    id: str  # unique within its server
    owner: int  # the member's id
    rules: str  # the key of its rule system
    sheet: dict[str, Any]
    wear: dict[str, int]  # how much of each thing it has lost or used up

    @property
    def name(self) -> str:
        return str(self.sheet["name"])


def list_characters(sql: Sql, guild: int, owner: int | None = None) -> list[CharacterRow]:
    """Return one member's characters, or the whole server's if `owner` is None. The one in use comes first."""
    select = "SELECT id, owner, rules, sheet, wear FROM characters WHERE guild = ?"
    if owner is None:
        rows = sql.execute(f"{select} ORDER BY chosen DESC", (guild,))
    else:
        rows = sql.execute(f"{select} AND owner = ? ORDER BY chosen DESC", (guild, owner))
    return [
        CharacterRow(character_id, user, rules, json.loads(sheet), json.loads(wear))
        for character_id, user, rules, sheet, wear in rows
    ]


def save_characters(sql: Sql, guild: int, characters: Iterable[CharacterRow]) -> None:
    """Add or replace characters. Each owner's last becomes the one that they have in use."""
    for character in characters:
        sheet = json.dumps(character.sheet)
        wear = json.dumps(character.wear)
        row = (guild, character.id, character.owner, character.rules, sheet, wear)
        sql.execute("INSERT OR REPLACE INTO characters VALUES (?, ?, ?, ?, ?, ?, 0)", row)
        set_active(sql, guild, character)


def set_active(sql: Sql, guild: int, character: CharacterRow) -> None:
    """Make this the character that its owner has in use."""
    next_rank = "SELECT max(chosen) + 1 FROM characters WHERE guild = ?1 AND owner = ?2"
    sql.execute(
        f"UPDATE characters SET chosen = ({next_rank}) WHERE guild = ?1 AND id = ?3",
        (guild, character.owner, character.id),
    )


def set_sheet(sql: Sql, guild: int, character_id: str, sheet: Mapping[str, Any]) -> None:
    sql.execute("UPDATE characters SET sheet = ? WHERE guild = ? AND id = ?", (json.dumps(sheet), guild, character_id))


def set_wear(sql: Sql, guild: int, character_id: str, wear: Mapping[str, int]) -> None:
    sql.execute("UPDATE characters SET wear = ? WHERE guild = ? AND id = ?", (json.dumps(wear), guild, character_id))


def add_wear(sql: Sql, guild: int, character_id: str, change: Mapping[str, int]) -> dict[str, int]:
    """Add to a character's wear, and return what was really added, since no total goes below zero.

    It takes changes and not totals, so that two fights in two channels both count. Nothing is added to a character that
    has been deleted.
    """
    row = sql.execute("SELECT wear FROM characters WHERE guild = ? AND id = ?", (guild, character_id)).fetchone()
    if row is None:
        return {}
    wear: dict[str, int] = json.loads(row[0])
    added = {}
    for key, amount in change.items():
        before = wear.get(key, 0)
        wear[key] = max(0, before + amount)
        added[key] = wear[key] - before
    set_wear(sql, guild, character_id, {key: amount for key, amount in wear.items() if amount})
    return added


def delete(sql: Sql, guild: int, character_id: str) -> None:
    sql.execute("DELETE FROM characters WHERE guild = ? AND id = ?", (guild, character_id))
