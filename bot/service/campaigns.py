"""A server's campaign, which is its settings and its library.

A library has a shelf for each kind of entry, such as weapons or monsters. Homebrew is the entries that the server has
added to those that ship with the bot.
"""

import asyncio
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from cachetools import LRUCache
from pydantic import BaseModel

from bot.rules import following, names
from bot.rules.api import AnySystem
from bot.rules.common.sheet_review import entries_on
from bot.rules.models import Entry, Library, UnreadEntry, parse_model
from bot.rules.parsing import Table, normalize_key
from bot.rules.switches import TABLE_SWITCHES, Options, Value
from bot.rules.systems import DEFAULT_SYSTEM, SYSTEMS
from bot.service import permissions
from bot.service.caller import Caller
from bot.store import campaigns as store
from bot.store.database import Database

MAX_ENTRIES = 500  # In one server's homebrew, across all rule systems.
# In a stored entry's table, this key lists what it holds that is its own, and so does not follow the library.
OWN_KEY = "_own"
NO_ROLE = 0  # No role has this id.
_SHELVES_THAT_HOLD = ("wand", "monster")  # Their entries hold those of earlier shelves.
_MAX_CACHED_BYTES = 32 * 2**20
_BYTES_OF_EMPTY_CAMPAIGN = 4096
_TABLE_SECTION = "table"  # The key in `CampaignSettings.options` for the switches that every rule system has.


class CampaignSettings(BaseModel):
    """What a server has chosen for its new fights. This is stored as JSON, so its fields cannot be renamed."""

    dn_role: int | None = None  # The role that it takes to start fights and keep the library, if there is one.
    rules: str = ""  # The key of the rule system that the server has chosen, if it has.
    last_rules: str = ""  # That of its newest fight, which stands in until it chooses.
    options: dict[str, dict[str, Value]] = {}  # The switches that it has set, by rule system or `_TABLE_SECTION`.

    def options_for(self, system: AnySystem) -> Options:
        """Return the switches that the server has set for a rule system, without that system's defaults."""
        return self.options.get(_TABLE_SECTION, {}) | self.options.get(system.key, {})

    def with_options(self, system: AnySystem, changed: Options) -> "CampaignSettings":
        """Return a copy with some switches changed. A switch that every system has is changed for them all."""
        table_switches = {switch.name for switch in TABLE_SWITCHES}
        options = {section: dict(values) for section, values in self.options.items()}
        for name, value in changed.items():
            section = _TABLE_SECTION if name in table_switches else system.key
            options.setdefault(section, {})[name] = value
        return self.model_copy(update={"options": options})


@dataclass(frozen=True)
class Campaign:
    """A server's settings, and its libraries by the key of their rule system."""

    settings: CampaignSettings
    homebrew: Mapping[str, Library]  # The server's own entries alone.
    libraries: Mapping[str, Library]  # Those on top of the entries that ship with the bot.
    size: int  # Roughly how many bytes it takes up in the cache.

    @property
    def system(self) -> AnySystem:
        """The rule system that the server plays."""
        return SYSTEMS[self.settings.rules or self.settings.last_rules or DEFAULT_SYSTEM]


def shelves_of(system: AnySystem) -> list[str]:
    """Return the shelves that a server may add to. Monsters come last, since they refer to entries on the others."""
    return [*system.sheets.shelves, "monster"]


def parse_shelf(system: AnySystem, text: str) -> str:
    """Return the shelf that a member's word means. It may be in the plural, and capabilities are on `learned`."""
    shelves = shelves_of(system)
    if "capabilit" in text.lower():
        text = "learned"
    singular = normalize_key(text).removesuffix("s")
    return names.find_exact(singular, shelves) or names.resolve(text, shelves, "kind of entry")


def parse_entry(system: AnySystem, shelf: str, table: Table, library: Library) -> Entry:
    """Return the entry that a table describes, which may name others in `library`. A monster is a whole sheet."""
    entry_type = system.sheets.shelves.get(shelf)
    if entry_type:
        return parse_model(entry_type, table, library)
    return system.sheets.parse(table, library)


def parse_stored_entry(system: AnySystem, shelf: str, table: Table) -> Entry:
    """Return the entry that a stored table describes, with the copies of gear and spells that it was stored with."""
    fields = {key: value for key, value in table.items() if key != OWN_KEY}
    return parse_entry(system, shelf, fields, system.sheets.starter)


def _read_stored_entry(row: store.LibraryText, library: Library) -> Entry:
    """Read one of a server's entries, with the versions that `library` has of the gear and spells that it names."""
    system = SYSTEMS[row.rules]
    starter = system.sheets.starter
    table = json.loads(row.json)
    entry = parse_stored_entry(system, row.shelf, table)
    own = table.get(OWN_KEY)
    if not isinstance(own, list):
        # The first release did not record this. A copy is then its own unless it could have come by its name.
        own = [
            following.reference(held)
            for held in entries_on(entry)
            if held != starter.find(held.shelf, held.name) and not _is_homebrew(held, library, starter)
        ]
    return following.follow(entry, library, own)


def _is_homebrew(entry: Entry, library: Library, starter: Library) -> bool:
    """Return whether the library's entry of the same name is one of the server's own."""
    return library.find(entry.shelf, entry.name) != starter.find(entry.shelf, entry.name)


def _read_built_in_entry(rules: str, shelf: str, name: str, library: Library) -> Entry:
    """Return an entry that ships with the bot, with the server's versions of the gear and spells that it names."""
    starter = SYSTEMS[rules].sheets.starter
    entry = starter.get(shelf, name)
    return following.follow(entry, library, following.own_references(entry, starter))


def with_homebrew(system: AnySystem, read_shelf: Callable[[str, Library], list[Entry | UnreadEntry]]) -> Library:
    """Return the entries that ship with the bot, with a server's own on top.

    `read_shelf` gives the server's entries on a shelf. It is handed the library of the shelves before that one.
    """
    library = starter = system.sheets.starter
    for shelf in shelves_of(system):
        own_entries = read_shelf(shelf, library)
        if library is not starter and shelf in _SHELVES_THAT_HOLD:
            read = partial(_read_built_in_entry, system.key, shelf, library=library)
            library = library.plus(shelf, [UnreadEntry(name, partial(read, name)) for name in starter.names(shelf)])
        if own_entries:
            library = library.plus(shelf, own_entries)
    return library


def _build_libraries(system: AnySystem, rows: list[store.LibraryText]) -> tuple[Library, Library]:
    """Return a server's own entries for one rule system, and then those on top of what ships with the bot."""
    homebrew = Library()

    def read_shelf(shelf: str, earlier: Library) -> list[Entry | UnreadEntry]:
        nonlocal homebrew
        on_shelf = [row for row in rows if row.rules == system.key and row.shelf == shelf]
        entries: list[Entry | UnreadEntry] = [
            UnreadEntry(row.name, partial(_read_stored_entry, row, earlier)) for row in on_shelf
        ]
        if entries:
            homebrew = homebrew.plus(shelf, entries)
        return entries

    library = with_homebrew(system, read_shelf)
    return homebrew, library


def _build_campaign(settings_json: str, rows: list[store.LibraryText]) -> Campaign:
    """Return a server's campaign from what is stored. Its entries are read only as they are used."""
    homebrew = {}
    libraries = {}
    for rules, system in SYSTEMS.items():
        homebrew[rules], libraries[rules] = _build_libraries(system, rows)
    size = _BYTES_OF_EMPTY_CAMPAIGN + sum(len(row.json) for row in rows)
    return Campaign(CampaignSettings.model_validate_json(settings_json), homebrew, libraries, size)


class Campaigns:
    """Loads and caches each server's `Campaign`, and changes its settings. `Libraries` changes its library."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._cache: LRUCache[int, Campaign] = LRUCache(_MAX_CACHED_BYTES, getsizeof=lambda campaign: campaign.size)
        self._settings_lock = asyncio.Lock()
        self._invalidations = 0

    async def get(self, guild: int) -> Campaign:
        """Return a server's settings and library."""
        if cached := self._cache.get(guild):
            return cached
        invalidations_before = self._invalidations
        settings_json, has_library = await self._db.read_inline(
            lambda sql: (store.get_settings(sql, guild), store.has_library(sql, guild))
        )
        rows = await self._db.read(store.list_library_texts, guild) if has_library else []
        campaign = _build_campaign(settings_json, rows)
        # A change that was stored during the read may have made it out of date already.
        if self._invalidations == invalidations_before and campaign.size <= _MAX_CACHED_BYTES:
            self._cache[guild] = campaign
        return campaign

    def invalidate(self, guild: int) -> None:
        """Drop a server's campaign from the cache, because what is stored has changed."""
        self._invalidations += 1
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
        await self._edit_settings(
            caller.guild, lambda old: old.with_options(system, switches).model_copy(update=changes)
        )

    async def record_last_rules(self, guild: int, rules: str) -> None:
        """Record the rule system of a server's newest fight, which is its default until it chooses one."""
        await self._edit_settings(guild, lambda old: old.model_copy(update={"last_rules": rules}))

    async def _edit_settings(self, guild: int, edit: Callable[[CampaignSettings], CampaignSettings]) -> None:
        """Read a server's settings, pass them through `edit`, and store the result if it differs."""
        async with self._settings_lock:
            old = (await self.get(guild)).settings
            new = edit(old)
            if new != old:
                await self._db.write(store.save_settings, guild, new.model_dump_json())
                self.invalidate(guild)
