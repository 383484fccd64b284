"""A server's settings and its library of homebrew."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from bot.rules import names
from bot.rules.api import AnySystem
from bot.rules.parsing import Entry, Library, Table, dump_model, error_context, normalize_key, parse_model, parse_text
from bot.rules.refusal import Refusal
from bot.rules.switches import TABLE_SWITCHES, Options, Value
from bot.rules.systems import DEFAULT_SYSTEM, SYSTEMS, parse_system
from bot.service.caller import Caller, Recent
from bot.store import campaigns as store
from bot.store.database import Database

MAX_ENTRIES = 500
_TABLE = "table"


class CampaignSettings(BaseModel):
    dn_role: int | None = None
    rules: str = ""
    last_rules: str = ""  # what a server plays, when it has not said
    options: dict[str, dict[str, Value]] = {}  # by rule system, or under "table" for those of every system

    def options_for(self, system: AnySystem) -> Options:
        return self.options.get(_TABLE, {}) | self.options.get(system.key, {})

    def with_options(self, system: AnySystem, changed: Options) -> "CampaignSettings":
        options = {key: dict(values) for key, values in self.options.items()}
        for name, value in changed.items():
            options.setdefault(_TABLE if any(s.name == name for s in TABLE_SWITCHES) else system.key, {})[name] = value
        return self.model_copy(update={"options": options})


@dataclass(frozen=True)
class Campaign:
    settings: CampaignSettings
    own: Mapping[str, Library]  # by rule system: the server's entries alone
    libraries: Mapping[str, Library]  # and those on top of what ships

    @property
    def system(self) -> AnySystem:
        return SYSTEMS[self.settings.rules or self.settings.last_rules or DEFAULT_SYSTEM]

    def need_dn_role(self, caller: Caller, what: str) -> None:
        role = self.settings.dn_role
        if role and role not in caller.roles and not caller.seat.manager:
            raise Refusal(
                f"On this server only members with the DN role {what}. Ask someone with Manage Server for it."
            )


def shelves_of(system: AnySystem) -> list[str]:
    return [*system.sheets.shelves, "monster"]


def read_shelf(system: AnySystem, text: str) -> str:
    shelves = shelves_of(system)
    text = "learned" if "capabilit" in text.lower() else text
    return names.find_exact(normalize_key(text).removesuffix("s"), shelves) or names.resolve(
        text, shelves, "kind of entry"
    )


def read_entry(system: AnySystem, shelf: str, table: Table, library: Library) -> Entry:
    kind = system.sheets.shelves.get(shelf)
    return parse_model(kind, table, library) if kind else system.sheets.read(table, library)


def stocked(shelved: list[store.Shelved]) -> tuple[dict[str, Library], dict[str, Library]]:
    own, whole = {}, {}
    for key, system in SYSTEMS.items():
        own[key], whole[key] = Library(), system.sheets.starter
        for shelf in shelves_of(system):
            tables = [table for rules, on, _, table in shelved if (rules, on) == (key, shelf)]
            if entries := [read_entry(system, shelf, table, system.sheets.starter) for table in tables]:
                own[key], whole[key] = own[key].plus(shelf, entries), whole[key].plus(shelf, entries)
    return own, whole


def take(table: Any, key: str) -> str:
    """Remove a key from a table that a user wrote, and give its text."""
    found = next((k for k in table if normalize_key(k) == key), None)
    value = table.pop(found) if found else None
    return "" if value is None else parse_text(value)


def system_for(table: dict[str, Any], usual: AnySystem, keys: Callable[[AnySystem], set[str]]) -> AnySystem:
    """The system that a table names, or else the one whose fields it has."""
    if named := take(table, "rules"):
        with error_context("rules"):
            return parse_system(named)
    given = {normalize_key(key) for key, value in table.items() if value not in ("", None)}
    return max(SYSTEMS.values(), key=lambda system: (len(given & keys(system)), system is usual))


class Campaigns:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._recent: Recent[int, Campaign] = Recent(4096)
        self._changing = asyncio.Lock()
        self._changes = 0

    async def of(self, guild: int) -> Campaign:
        if found := self._recent.get(guild):
            return found
        changes = self._changes
        settings, shelved = await self._db.read_inline(
            lambda sql: (store.settings(sql, guild), store.library(sql, guild))
        )
        campaign = Campaign(CampaignSettings.model_validate_json(settings), *stocked(shelved))
        return self._recent.put(guild, campaign) if changes == self._changes else campaign

    def forget(self, guild: int) -> None:
        self._changes += 1
        self._recent.drop(guild)

    async def change(self, guild: int, how: Callable[[CampaignSettings], CampaignSettings]) -> None:
        async with self._changing:
            old = (await self.of(guild)).settings
            if (new := how(old)) != old:
                await self._db.run(store.put_settings, guild, new.model_dump_json())
                self.forget(guild)

    async def shelve(self, guild: int, entries: list[tuple[AnySystem, str, Entry]]) -> None:
        async with self._changing:
            own = (await self.of(guild)).own
            held = {
                (rules, shelf, key) for rules, lib in own.items() for shelf, keys in lib.shelves.items() for key in keys
            }
            rows = [
                (system.key, shelf, normalize_key(e.name), dump_model(e, Library())) for system, shelf, e in entries
            ]
            if len(held | {row[:3] for row in rows}) > MAX_ENTRIES:
                raise Refusal(f"A server's library holds at most {MAX_ENTRIES} entries. Remove some first.")
            # What is stored must read back, or the whole server would be shut out.
            stocked(rows)
            await self._db.run(store.shelve, guild, rows)
            self.forget(guild)

    async def unshelve(self, guild: int, system: AnySystem, shelf: str, name: str) -> None:
        await self._db.run(store.unshelve, guild, system.key, shelf, normalize_key(name))
        self.forget(guild)
