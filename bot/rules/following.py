"""Keeps a library's monsters and wands in step with the gear and spells that they name.

An entry is stored with copies of what it holds, so that it still reads if one of those is removed. As it is read, each
copy gives way to the library's entry of the same name, unless the copy was written out as the holder's own.
"""

from collections.abc import Collection
from typing import TypeVar

from bot.rules.common.sheet_review import entries_on
from bot.rules.models import Entry, Library
from bot.rules.parsing import normalize_key
from bot.rules.refusal import Refusal

EntryT = TypeVar("EntryT", bound=Entry)


def reference(entry: Entry) -> str:
    """Return the text that stands for an entry's place in a library, such as `spell:spark`."""
    return f"{entry.shelf}:{normalize_key(entry.name)}"


def own_references(holder: Entry, library: Library) -> list[str]:
    """Return the `reference` of each thing that the holder has which is not just as the library has it."""
    own = (held for held in entries_on(holder) if _namesake(held, library) != held)
    return sorted({reference(held) for held in own})


def follow(holder: EntryT, library: Library, own: Collection[str]) -> EntryT:
    """Return the holder with the library's version of all that it holds, other than its `own`.

    It is returned as it was if those versions do not suit it, as when its missile has become a melee weapon.
    """

    def current(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(current, value))
        if isinstance(value, Entry) and reference(value) not in own:
            return _namesake(value, library) or value
        return value

    stored = {name: getattr(holder, name) for name in type(holder).model_fields}
    fields = {name: current(value) for name, value in stored.items()}
    if fields == stored:
        return holder
    # A copy would bring along what the old holder had worked out and cached.
    followed = type(holder).model_validate(fields)
    try:
        followed.validate_fields()
    except Refusal:
        return holder
    return followed


def _namesake(entry: Entry, library: Library) -> Entry | None:
    """Return the library's entry of just this name. `Library.find` would take a plural for it too."""
    if normalize_key(entry.name) not in library.shelves.get(entry.shelf, {}):
        return None
    return library.find(entry.shelf, entry.name)
