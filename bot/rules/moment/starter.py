"""The library that ships with Moment, read from the files in `data/`."""

from typing import Any

from bot.rules import data
from bot.rules.models import Library
from bot.rules.moment import sheet
from bot.rules.moment.gear import SHELVES

# An entry may name those of an earlier file.
_FILES = ("gear.toml", "magic.toml", "monsters.toml", "characters.toml")


def load_starter_library() -> Library:
    """Read the gear, spells, monsters and ready-made characters."""
    library = Library()
    for file_name in _FILES:
        shelves = {shelf: _one_entry_per_name(rows) for shelf, rows in data.load(__package__, file_name).items()}
        library = data.add_to_library(library, shelves, SHELVES, sheet.parse)
    return library


def _one_entry_per_name(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Expand each row that has a list of `names`. A line of a rulebook's table stands for every name on it."""
    entries = []
    for row in rows:
        if "names" in row:
            fields = {key: value for key, value in row.items() if key != "names"}
            entries += [{**fields, "name": name} for name in row["names"]]
        else:
            entries.append(row)
    return entries
