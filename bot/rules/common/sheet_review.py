"""What a DN should know about a sheet that a member brings: its own gear, and its values past the point spread."""

from collections.abc import Iterator

from bot.rules.api import AnySystem
from bot.rules.models import Entry, Library
from bot.rules.sheet import Sheet
from bot.rules.text import join_words


def describe_irregularities(system: AnySystem, sheet: Sheet, library: Library) -> str:
    """Say what a sheet has beyond a point spread and the library's gear. The text is empty if it has nothing."""
    parts = []
    if own_gear := _list_own_gear(system, sheet, library):
        parts.append(f"gear of its own: {join_words(own_gear)}")
    if values := system.sheets.values_past_spread(sheet):
        parts.append(f"values past the point spread: {join_words(values)}")
    if modifiers := [str(modifier) for modifier in sheet.modifiers if modifier.amount > 0]:
        parts.append(f"modifiers of its own: {join_words(modifiers)}")
    return "; ".join(parts)


def _list_own_gear(system: AnySystem, sheet: Sheet, library: Library) -> list[str]:
    """Return the names of the entries on a sheet that are not just as the library, or the rule system, has them."""
    own_names = [
        entry.name
        for entry in _entries_on(sheet)
        if entry != system.sheets.starter.find(entry.shelf, entry.name)
        and entry != library.find(entry.shelf, entry.name)
    ]
    return list(dict.fromkeys(own_names))


def _entries_on(sheet: Sheet) -> Iterator[Entry]:
    for field_name in type(sheet).model_fields:
        value = getattr(sheet, field_name)
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, Entry):
                yield item
