"""Putting a library's entry on a sheet, or taking it off."""

from collections.abc import Mapping
from typing import Any

from bot.rules import names
from bot.rules.parsing import Library
from bot.rules.text import fold_name


def _called(item: Any) -> str:
    return str(item["name"] if isinstance(item, Mapping) else getattr(item, "name", item))


def change_equipment(
    table: dict[str, Any],
    item: str,
    library: Library,
    slots: Mapping[str, str],
    *,
    remove: bool,
    single: tuple[str, ...],
    stacking: tuple[str, ...],
) -> dict[str, Any]:
    """`slots` maps each shelf to the sheet's key. A `single` slot holds one thing; a `stacking` one may repeat."""
    held = {slot: [table[slot]] if slot in single else list(table[slot]) for slot in slots.values() if table.get(slot)}
    if remove:
        worn = {_called(thing): slot for slot, things in held.items() for thing in things}
        name = names.resolve(item, worn, "item on this sheet")
        slot = worn[name]
        held[slot].pop(max(i for i, thing in enumerate(held[slot]) if _called(thing) == name))
        return {**table, slot: None if slot in single else held[slot]}
    stocked = {name: shelf for shelf in slots for name in library.names(shelf)}
    found = next((entry.name for shelf in slots if (entry := library.find(shelf, item))), None)
    name = found or names.resolve(item, stocked, "item in the library")
    slot, entry = slots[stocked[name]], library.get(stocked[name], name)
    if slot in single:
        return {**table, slot: entry}
    things = held.get(slot, [])
    if slot in stacking or all(fold_name(_called(thing)) != fold_name(name) for thing in things):
        return {**table, slot: [*things, entry]}
    # Equipping it again picks up what the library now says.
    return {**table, slot: [entry if fold_name(_called(thing)) == fold_name(name) else thing for thing in things]}
