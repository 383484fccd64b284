"""Loads the game data that ships with a rule system. Reading it, once at import, is the only I/O in the rules."""

import tomllib
from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any

from bot.rules.models import Entry, Library, parse_model
from bot.rules.parsing import Table, describe_entry, error_context


def load(package: str, name: str) -> dict[str, Any]:
    """Read the TOML file of this name in the package's `data` folder."""
    return tomllib.loads(files(package).joinpath("data", name).read_text(encoding="utf-8"))


def load_scenarios(package: str) -> dict[str, Table]:
    """Read every file in the package's `data/scenarios` folder. Each one's key is its name without the ending."""
    file_names = sorted(file.name for file in files(package).joinpath("data", "scenarios").iterdir())
    return {name.removesuffix(".toml"): load(package, f"scenarios/{name}") for name in file_names}


def add_to_library(
    library: Library, tables: Table, shelves: Mapping[str, type[Entry]], parse_sheet: Callable[[Table, Library], Entry]
) -> Library:
    """Return the library with more entries. `tables` holds a list of them under the name of each shelf.

    `shelves` gives the model for each kind of gear, and `parse_sheet` reads a monster or a character. Gear is read
    first, so that the sheets can name it.
    """
    for shelf in (*shelves, "monster", "character"):
        entries = []
        for number, table in enumerate(tables.get(shelf, ()), 1):
            name = table.get("name", "") if isinstance(table, Mapping) else ""
            with error_context(describe_entry(shelf, number, name)):
                if shelf in shelves:
                    entries.append(parse_model(shelves[shelf], table, library))
                else:
                    entries.append(parse_sheet(table, library))
        library = library.plus(shelf, entries)
    return library
