"""Members' characters, and their wear: what fights have cost them, which they carry into the next one."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bot.store.database import Sql

_COLUMNS = "id, owner, rules, sheet, wear, wear_log, belongings, party"


@dataclass(frozen=True)
class WearEntry:
    """What the end of one fight did to a character. `bot.store.wear` explains how these add up."""

    channel: int  # where the fight ended
    origin: int  # the fight's `origin`
    gained: dict[str, int]  # the change in wear during this fight; healing is negative
    inherited: dict[str, int]  # the change before it was resumed from a file
    limits: dict[str, int]  # the most wear of each kind that the character can have
    before: dict[str, int] = field(default_factory=dict)  # the character's wear just before the end
    rested: bool = False  # the character has rested since
    # These count what it owns, by the keys of `bot.rules.holdings`. A rest does not touch them.
    holdings_gained: dict[str, int] = field(default_factory=dict)
    holdings_inherited: dict[str, int] = field(default_factory=dict)
    holdings_unpaid: dict[str, int] = field(default_factory=dict)  # the losses that another fight had taken first


@dataclass(frozen=True)
class CharacterRow:
    """A stored character."""

    id: str  # unique within its server
    owner: int  # the member's id
    rules: str  # the key of its rule system
    sheet: dict[str, Any]
    wear: dict[str, int]  # how much of each thing it has lost or used up
    wear_log: tuple[WearEntry, ...] = ()  # its latest fights, oldest first
    belongings: dict[str, Any] = field(default_factory=dict)  # its items and experience
    party: int = 0  # the id of the party that it is in, which alone may change it, or 0

    @property
    def name(self) -> str:
        return str(self.sheet["name"])


def list_characters(sql: Sql, guild: int, owner: int | None = None) -> list[CharacterRow]:
    """Return one member's characters, or the whole server's if `owner` is None. The one in use comes first."""
    select = f"SELECT {_COLUMNS} FROM characters WHERE guild = ?"
    if owner is None:
        rows = sql.execute(f"{select} ORDER BY chosen DESC", (guild,))
    else:
        rows = sql.execute(f"{select} AND owner = ? ORDER BY chosen DESC", (guild, owner))
    return [_to_character(*row) for row in rows]


def get_character(sql: Sql, guild: int, character_id: str) -> CharacterRow | None:
    row = sql.execute(f"SELECT {_COLUMNS} FROM characters WHERE guild = ? AND id = ?", (guild, character_id)).fetchone()
    return _to_character(*row) if row else None


def _to_character(
    character_id: str, owner: int, rules: str, sheet: str, wear: str, log: str, belongings: str, party: int
) -> CharacterRow:
    wear_log = tuple(_load_log(log))
    return CharacterRow(
        character_id, owner, rules, json.loads(sheet), json.loads(wear), wear_log, json.loads(belongings), party
    )


def _load_log(text: str) -> list[WearEntry]:
    return [WearEntry(**entry) for entry in json.loads(text)]


def _dump_log(log: Iterable[WearEntry]) -> str:
    return json.dumps([vars(entry) for entry in log])


def _rested_log(sql: Sql, guild: int, character_id: str) -> list[WearEntry]:
    """Return a character's log as it is to be once its wear has been replaced. It is empty for a new character."""
    _, log = get_wear(sql, guild, character_id) or ({}, [])
    return [replace(entry, rested=True) for entry in log]


def save_characters(sql: Sql, guild: int, characters: Iterable[CharacterRow]) -> None:
    """Add or replace characters. Each owner's last becomes the one that they have in use."""
    for character in characters:
        sheet = json.dumps(character.sheet)
        wear = json.dumps(character.wear)
        log = _dump_log(character.wear_log or _rested_log(sql, guild, character.id))
        row = (
            guild,
            character.id,
            character.owner,
            character.rules,
            sheet,
            wear,
            log,
            json.dumps(character.belongings),
        )
        sql.execute(
            f"INSERT OR REPLACE INTO characters (guild, {_COLUMNS}, chosen) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, 0)", row
        )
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


def set_belongings(sql: Sql, guild: int, character_id: str, belongings: Mapping[str, Any]) -> None:
    row = (json.dumps(belongings), guild, character_id)
    sql.execute("UPDATE characters SET belongings = ? WHERE guild = ? AND id = ?", row)


def set_wear(sql: Sql, guild: int, character_id: str, wear: Mapping[str, int]) -> None:
    """Replace a character's wear, as a rest does. Undoing the end of an earlier fight will then take nothing off."""
    save_wear(sql, guild, character_id, wear, _rested_log(sql, guild, character_id))


def get_wear(sql: Sql, guild: int, character_id: str) -> tuple[Mapping[str, int], list[WearEntry]] | None:
    """Return a character's wear and its log, or None if there is no such character or it is a party's to change."""
    query = "SELECT wear, wear_log FROM characters WHERE guild = ? AND id = ? AND party = 0"
    row = sql.execute(query, (guild, character_id)).fetchone()
    return (json.loads(row[0]), _load_log(row[1])) if row else None


def save_wear(sql: Sql, guild: int, character_id: str, wear: Mapping[str, int], log: Sequence[WearEntry]) -> None:
    """Store a character's wear together with the log that accounts for it."""
    row = (json.dumps(wear), _dump_log(log), guild, character_id)
    sql.execute("UPDATE characters SET wear = ?, wear_log = ? WHERE guild = ? AND id = ?", row)


def delete(sql: Sql, guild: int, character_id: str) -> None:
    sql.execute("DELETE FROM characters WHERE guild = ? AND id = ?", (guild, character_id))
