"""A server's settings and its library of homebrew."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache
from pydantic import BaseModel

from bot.rules import names
from bot.rules.api import AnySystem
from bot.rules.parsing import Entry, Library, Table, error_context, normalize_key, parse_model, parse_text
from bot.rules.switches import TABLE_SWITCHES, Options, Value
from bot.rules.systems import DEFAULT_SYSTEM, SYSTEMS, parse_system
from bot.service import permissions
from bot.service.caller import Caller
from bot.store import campaigns as store
from bot.store.database import Database

MAX_ENTRIES = 500
NO_ROLE = 0  # No role has this id.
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
    return parse_model(kind, table, library) if kind else system.sheets.parse(table, library)


def stocked(shelved: list[store.LibraryEntry]) -> tuple[dict[str, Library], dict[str, Library]]:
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
    """Loads and caches each server's `Campaign`, and changes its settings. `Libraries` changes its library."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._cache: LRUCache[int, Campaign] = LRUCache(maxsize=4096)
        self._changing = asyncio.Lock()
        self._changes = 0

    async def of(self, guild: int) -> Campaign:
        """Return a server's settings and library."""
        if cached := self._cache.get(guild):
            return cached
        changes = self._changes
        settings, shelved = await self._db.read_inline(
            lambda sql: (store.get_settings(sql, guild), store.list_library(sql, guild))
        )
        campaign = Campaign(CampaignSettings.model_validate_json(settings), *stocked(shelved))
        # A change that was stored during the read may have made it out of date already.
        if changes == self._changes:
            self._cache[guild] = campaign
        return campaign

    def forget(self, guild: int) -> None:
        """Drop a server's campaign from the cache, because what is stored has changed."""
        self._changes += 1
        self._cache.pop(guild, None)

    async def change_settings(
        self, caller: Caller, system: AnySystem, switches: Options, *, make_default: bool, dn_role: int | None
    ) -> None:
        """Change what new fights on the caller's server start with.

        `switches` are those to change for `system`, and `make_default` makes it the system that the server plays.
        `dn_role` is the id of the new DN role, or `NO_ROLE` to do without one, or None to leave that as it is.
        """
        permissions.require_can_change_settings(caller)
        changes: dict[str, object] = {}
        if make_default:
            changes["rules"] = system.key
        if dn_role is not None:
            changes["dn_role"] = None if dn_role == NO_ROLE else dn_role
        await self._change(caller.guild, lambda old: old.with_options(system, switches).model_copy(update=changes))

    async def record_last_rules(self, guild: int, rules: str) -> None:
        """Record the rule system of a server's newest fight, which is its default until it chooses one."""
        await self._change(guild, lambda old: old.model_copy(update={"last_rules": rules}))

    async def _change(self, guild: int, edit: Callable[[CampaignSettings], CampaignSettings]) -> None:
        async with self._changing:
            old = (await self.of(guild)).settings
            if (new := edit(old)) != old:
                await self._db.write(store.save_settings, guild, new.model_dump_json())
                self.forget(guild)
