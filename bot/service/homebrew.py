"""A library's entries, to and from files. The work is done in the worker processes."""

import json
from functools import partial
from typing import Any, NamedTuple

from bot.files import tables
from bot.files.spreadsheet import FileTables
from bot.rules import following
from bot.rules.api import AnySystem
from bot.rules.common.sheet_review import entries_on
from bot.rules.models import Entry, Library, accepted_keys, dump_model
from bot.rules.parsing import error_context, normalize_key
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from bot.service import user_files
from bot.service.caller import Caller
from bot.service.campaigns import MAX_ENTRIES, OWN_KEY, Campaign, parse_entry, parse_shelf, shelves_of
from bot.service.user_files import Attachment
from bot.service.user_tables import detect_system, pop_text
from bot.service.workers import Workers


class EntryText(NamedTuple):
    """An entry in the form in which it is stored, which is known to read back."""

    rules: str
    shelf: str
    key: str
    name: str
    json: str


class _ClassifiedTable(NamedTuple):
    """A table of a file, once it is known what kind of entry it holds."""

    place: str  # Where it is in the file, for a refusal to name.
    system: AnySystem
    shelf: str
    values: dict[str, Any]


async def import_entries(
    workers: Workers,
    caller: Caller,
    campaign: Campaign,
    default_system: AnySystem,
    file: Attachment,
    default_shelf: str,
) -> tuple[list[EntryText], tuple[str, ...]]:
    """Return a file's entries, and the columns that were skipped. This stores nothing.

    The defaults are for tables that do not say.
    """
    parse = partial(_parse_entries, campaign, default_system.key, default_shelf)
    return await user_files.read(workers, caller.guild, partial(_read_tables, *file), parse)


async def export_entries(workers: Workers, caller: Caller, campaign: Campaign, file_format: str) -> bytes:
    """Return the server's own entries, of every rule system, as a file that `import_entries` reads."""
    job = partial(_write_file, campaign, file_format)
    return await workers.run_bounded(caller.guild, job, size=campaign.size, too_heavy=user_files.TOO_HEAVY_TO_WRITE)


def idle_keys(entry: Entry, library: Library) -> dict[str, str]:
    """Return the keys that can have no effect, each with its reason, in an entry and in what it holds of its own."""
    idle = entry.idle_keys()
    own = following.own_references(entry, library)
    for held in entries_on(entry):
        if following.reference(held) in own:
            idle |= {f"{held.name}: {key}": reason for key, reason in idle_keys(held, library).items()}
    return idle


def entry_text(system: AnySystem, shelf: str, entry: Entry, library: Library) -> EntryText:
    """Return an entry as it is to be stored, or refuse one that could not be read back.

    Whatever it holds that is just as `library` has it will follow the library's later changes.
    """
    table = dump_model(entry, Library())
    parse_entry(system, shelf, table, system.sheets.starter)
    if any(entries_on(entry)):
        table[OWN_KEY] = following.own_references(entry, library)
    return EntryText(system.key, shelf, normalize_key(entry.name), entry.name, json.dumps(table))


def _read_tables(filename: str, content: bytes) -> FileTables:
    """Return a file's tables, one for each entry, as they were written."""
    columns = {"rules", "shelf", "kind"}
    for system in SYSTEMS.values():
        columns |= _entry_keys(system)
    file_tables = tables.read_tables(filename, content, sorted(columns), {shelf: shelf for shelf in _all_shelves()})
    count = len(file_tables.tables)
    if count > MAX_ENTRIES:
        raise Refusal(f"A server's library holds at most {MAX_ENTRIES} entries, and this file has {count}.")
    return file_tables


def _parse_entries(
    campaign: Campaign, default_rules: str, default_shelf: str, file_tables: FileTables
) -> tuple[list[EntryText], tuple[str, ...]]:
    """Return the entries in the result of `_read_tables`, and the columns and keys that have no effect."""
    classified = []
    for place, written in file_tables.tables.items():
        with error_context(place):
            classified.append(_classify(place, written, SYSTEMS[default_rules], default_shelf))
    # Gear comes first, so that a monster can name what the same file brings.
    classified.sort(key=lambda table: shelves_of(table.system).index(table.shelf))

    libraries: dict[str, Library] = dict(campaign.libraries)
    new_entries: dict[tuple[str, str, str], EntryText] = {}
    skipped = list(file_tables.skipped)
    for place, system, shelf, values in classified:
        with error_context(place):
            entry = parse_entry(system, shelf, values, libraries[system.key])
            key = (system.key, shelf, normalize_key(entry.name))
            if key in new_entries:
                raise Refusal(f"name: there is another {shelf} called {entry.name} in this file. Keep one.")
            new_entries[key] = entry_text(system, shelf, entry, libraries[system.key])
            skipped += [
                f"{key} of {entry.name} ({why})" for key, why in idle_keys(entry, libraries[system.key]).items()
            ]
        libraries[system.key] = libraries[system.key].plus(shelf, [entry])
    return list(new_entries.values()), tuple(skipped)


def _write_file(campaign: Campaign, file_format: str) -> bytes:
    tables_by_shelf: dict[str, list[dict[str, Any]]] = {}
    for rules, library in campaign.homebrew.items():
        for shelf in library.shelves:
            for entry in library.entries(shelf):
                table = {"rules": rules, **dump_model(entry, campaign.libraries[rules])}
                tables_by_shelf.setdefault(shelf, []).append(table)
    if not tables_by_shelf:
        raise Refusal("This server's library is empty. Add to it with /library add.")
    return tables.write_tables(file_format, tables_by_shelf, shelves=True)


def _classify(place: str, written: object, default_system: AnySystem, default_shelf: str) -> _ClassifiedTable:
    """Work out a table's rule system and shelf, and take out the keys that named them."""
    if not isinstance(written, dict):
        raise Refusal("It should be a table of keys and values.")
    values = dict(written)
    shelf_name = pop_text(values, "shelf")
    if not shelf_name and _kind_names_shelf(values, default_shelf):
        shelf_name = pop_text(values, "kind")
    system = detect_system(values, default_system, lambda system: {normalize_key(key) for key in _entry_keys(system)})
    with error_context("kind"):
        shelf = parse_shelf(system, shelf_name or default_shelf or "monster")
    return _ClassifiedTable(place, system, shelf, values)


def _kind_names_shelf(values: dict[str, Any], default_shelf: str) -> bool:
    """Return whether a table has a key `kind` that stands for its shelf.

    People give the shelf's column that heading, but some entries also have a field of their own called `kind`.
    """
    kind = next((normalize_key(str(value)) for key, value in values.items() if normalize_key(key) == "kind"), "")
    if not kind:
        return False
    if kind.removesuffix("s") in _all_shelves():
        return True
    return not _has_kind_field(default_shelf)


def _has_kind_field(shelf_name: str) -> bool:
    """Return whether, in any rule system, the entries on this shelf have a field called `kind`."""
    shelf = normalize_key(shelf_name).removesuffix("s")
    entry_types = (system.sheets.shelves.get(shelf) for system in SYSTEMS.values())
    return any(entry_type and "kind" in entry_type.model_fields for entry_type in entry_types)


def _all_shelves() -> list[str]:
    """Return the shelves of every rule system. One that several systems have is repeated."""
    return [shelf for system in SYSTEMS.values() for shelf in shelves_of(system)]


def _entry_keys(system: AnySystem) -> set[str]:
    """Return every key that any of a system's entries may have."""
    keys = set(system.sheets.keys)
    for entry_type in system.sheets.shelves.values():
        keys.update(accepted_keys(entry_type))
    return keys
