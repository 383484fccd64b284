"""The game data that ships with a rule system. Reading it, once at import, is the only I/O in the rules."""

import tomllib
from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any

from bot.rules.parsing import Entry, Library, Table, error_context, parse_model


def load(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath("data", name).read_text(encoding="utf-8"))


def load_scenarios(package: str) -> dict[str, Table]:
    found = sorted(file.name for file in files(package).joinpath("data", "scenarios").iterdir())
    return {name.removesuffix(".toml"): load(package, f"scenarios/{name}") for name in found}


def add_to_library(
    library: Library, tables: Table, shelves: Mapping[str, type[Entry]], read_sheet: Callable[[Table, Library], Entry]
) -> Library:
    """`library` with these tables on its shelves: gear first, then the sheets that name it."""
    for shelf in (*shelves, "monster", "character"):
        entries = []
        for number, table in enumerate(tables.get(shelf, ()), 1):
            name = table.get("name", "") if isinstance(table, Mapping) else ""
            with error_context(f"{shelf} {number}" + (f" ({str(name)[:32]})" if name else "")):
                entries.append(
                    parse_model(shelves[shelf], table, library) if shelf in shelves else read_sheet(table, library)
                )
        library = library.plus(shelf, entries)
    return library
