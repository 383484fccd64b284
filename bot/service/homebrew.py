"""A library's entries, to and from files."""

from typing import Any

from bot.files import tables
from bot.rules.api import AnySystem
from bot.rules.parsing import Entry, Library, accepted_keys, dump_model, error_context, normalize_key
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from bot.service.campaigns import MAX_ENTRIES, Campaign, read_entry, read_shelf, shelves_of, system_for, take

Shelving = tuple[AnySystem, str, Entry]


def _all_shelves() -> dict[str, str]:
    return {shelf: shelf for system in SYSTEMS.values() for shelf in shelves_of(system)}


def _keys(system: AnySystem) -> set[str]:
    return {*system.sheets.keys, *(key for kind in system.sheets.shelves.values() for key in accepted_keys(kind))}


def _fields(shelf: str) -> set[str]:
    kinds = (system.sheets.shelves.get(normalize_key(shelf).removesuffix("s")) for system in SYSTEMS.values())
    return {key for kind in kinds if kind for key in kind.model_fields}


def read_file(
    campaign: Campaign, usual: AnySystem, name: str, content: bytes, shelf: str
) -> tuple[list[Shelving], tuple[str, ...]]:
    """The file's entries, and the columns that were skipped. `shelf` is for tables that name none."""
    every_key = sorted({"rules", "shelf", "kind", *(key for system in SYSTEMS.values() for key in _keys(system))})
    rows = tables.read_tables(name, content, every_key, _all_shelves())
    if len(rows.tables) > MAX_ENTRIES:
        raise Refusal(f"A server's library holds at most {MAX_ENTRIES} entries, and this file has {len(rows.tables)}.")
    sorted_out = []
    for place, given in rows.tables.items():
        with error_context(place):
            sorted_out.append((place, *_sort_out(given, usual, shelf)))
    libraries: dict[str, Library] = dict(campaign.libraries)
    found: dict[tuple[str, str, str], Shelving] = {}
    # Gear first, so that a monster can name what the same file brings.
    for place, system, on, table in sorted(sorted_out, key=lambda row: shelves_of(row[1]).index(row[2])):
        with error_context(place):
            entry = read_entry(system, on, table, libraries[system.key])
            if (system.key, on, normalize_key(entry.name)) in found:
                raise Refusal(f"name: there is another {on} called {entry.name} in this file. Keep one.")
        libraries[system.key] = libraries[system.key].plus(on, [entry])
        found[system.key, on, normalize_key(entry.name)] = (system, on, entry)
    return list(found.values()), rows.skipped


def _sort_out(given: object, usual: AnySystem, shelf: str) -> tuple[AnySystem, str, dict[str, Any]]:
    if not isinstance(given, dict):
        raise Refusal("It should be a table of keys and values.")
    table = dict(given)
    named = take(table, "shelf")
    # People head that column "kind", which some entries also have as a field of their own.
    kind = next((normalize_key(str(value)) for key, value in table.items() if normalize_key(key) == "kind"), "")
    is_field = kind.removesuffix("s") not in _all_shelves() and shelf and "kind" in _fields(shelf)
    if not named and kind and not is_field:
        named = take(table, "kind")
    system = system_for(table, usual, lambda system: set(map(normalize_key, _keys(system))))
    with error_context("kind"):
        return system, read_shelf(system, named or shelf or "monster"), table


def write_file(campaign: Campaign, form: str) -> bytes:
    lists: dict[str, list[dict[str, Any]]] = {}
    for rules, own in campaign.own.items():
        for shelf, entries in own.shelves.items():
            for entry in entries.values():
                lists.setdefault(shelf, []).append({"rules": rules, **dump_model(entry, campaign.libraries[rules])})
    if not lists:
        raise Refusal("This server's library is empty. Add to it with /library add.")
    return tables.write_tables(form, lists, shelves=True)
