"""What a character has gained in play, as against what is written on its sheet."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from bot.rules.models import Entry

EntryT = TypeVar("EntryT", bound=Entry)


@dataclass(frozen=True)
class Item:
    """Some number of one thing, such as 40 of `gold`."""

    name: str
    count: int
    # These two are empty for an ordinary thing. A library's entry takes its definition along, as JSON.
    shelf: str = ""
    definition: str = ""
    charges: int = 0  # how often each one can be used, if it is something like a wand
    used: int = 0  # how many of all their charges are gone

    @property
    def uses_left(self) -> int:
        """How many more times these can be used. Something with no charges is gone after one use."""
        return self.count * (self.charges or 1) - self.used


@dataclass(frozen=True)
class Belongings:
    """A fighter's items and experience. They go with its character from fight to fight, and a rest leaves them be."""

    items: tuple[Item, ...] = ()
    xp: int = 0
    levels: int = 0  # how many a DN has awarded; each earns one raise
    raises: tuple[tuple[str, int], ...] = ()  # those taken so far, oldest first: the value raised, and by how much
    # The names of the items and numbers that its player has written into a file. A DN is told of them when it joins.
    self_written: tuple[str, ...] = ()


NO_BELONGINGS = Belongings()
_BELONGINGS = TypeAdapter(Belongings)


def belongings_table(belongings: Belongings) -> dict[str, Any]:
    """Return belongings in the form in which a character's row holds them."""
    table: dict[str, Any] = _BELONGINGS.dump_python(belongings, mode="json", exclude_defaults=True)
    return table


def belongings_from_table(table: dict[str, Any]) -> Belongings:
    """Read what `belongings_table` wrote."""
    return _BELONGINGS.validate_python(table)


def entries_among(items: Iterable[Item], entry_type: type[EntryT]) -> tuple[EntryT, ...]:
    """Return the definitions of those items that are of one kind, such as the potions."""
    return tuple(entry_of(item, entry_type) for item in items if item.shelf == entry_type.shelf)


def entry_of(item: Item, entry_type: type[EntryT]) -> EntryT:
    """Return the definition that an item carries. `entry_type` is its rule system's model for the item's shelf."""
    entry = _read_definition(entry_type, item.definition)
    assert isinstance(entry, entry_type)
    return entry


@lru_cache(maxsize=4096)
def _read_definition(entry_type: type[Entry], definition: str) -> Entry:
    return entry_type.model_validate_json(definition)
