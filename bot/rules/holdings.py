"""Holdings: what a character in no party owns, as plain amounts that add up from fight to fight as wear does.

An item's key holds its whole definition, and its amount is how many uses it has left. The same key after `sheet:`
counts copies on the sheet, of which only the change is known. There are keys for raises, and one for each number of
`Belongings`, such as `xp`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from bot.rules import items
from bot.rules.belongings import Belongings, Item, entry_of
from bot.rules.item_text import is_same_name
from bot.rules.models import Entry, Library, dump_model
from bot.rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.rules.api import AnySystem
    from bot.rules.sheet import Sheet
    from bot.rules.state import Fighter

Amounts = Mapping[str, int]
NUMBERS = tuple(field.name for field in fields(Belongings) if field.type is int)
_ITEM = "item\t"  # No name or definition holds a tab.
_RAISE = "raise\t"
_ON_SHEET = "sheet:"


# Keys and amounts


def key_of(item: Item) -> str:
    """Return the key of an item's kind."""
    return _ITEM + "\t".join((item.name, item.shelf, item.definition, str(item.charges)))


def item_of(key: str) -> Item | None:
    """Return one of the kind of item that a key counts, or None if it counts something else."""
    match key.removeprefix(_ON_SHEET).split("\t"):
        case ["item", name, shelf, definition, charges] if charges.isdecimal():
            return Item(name, 1, shelf, definition, int(charges))
    return None


def plus(first: Amounts, second: Amounts) -> dict[str, int]:
    """Return the sum for each key at which it is not 0."""
    total = Counter(first)
    total.update(second)
    return {key: amount for key, amount in total.items() if amount}


def minus(first: Amounts, second: Amounts) -> dict[str, int]:
    """Return the difference for each key at which there is one. It may be negative."""
    return plus(first, {key: -amount for key, amount in second.items()})


def amounts_of(belongings: Belongings) -> dict[str, int]:
    """Return belongings as holdings."""
    amounts = Counter({name: getattr(belongings, name) for name in NUMBERS})
    amounts.update(f"{_RAISE}{stat}\t{amount}" for stat, amount in belongings.raises)
    for item in belongings.items:
        amounts[key_of(item)] += item.uses_left
    return dict(+amounts)


def holdings_of(fighter: Fighter) -> dict[str, int]:
    """Return what a fighter's character would own if the fight ended now.

    A swap lasts only for the fight: what was put on is an item again, and what was taken off goes back on the sheet.
    Only what the fighter has parted with comes off the sheet.
    """
    amounts = Counter(amounts_of(fighter.belongings))
    for key, count in fighter.gear_taken_off.items():
        item = item_of(key)
        is_lasting_gear = item and item.shelf != "potion" and not item.charges
        put_back = min(count, amounts[key]) if is_lasting_gear else 0
        amounts[key] -= put_back
        amounts[_ON_SHEET + key] -= count - put_back
    return plus(amounts, {})


def gained(fighter: Fighter) -> dict[str, int]:
    """Return what this fight has changed in a fighter's holdings. A loss is negative."""
    return minus(holdings_of(fighter), fighter.holdings_entered)


def bring_in(fighter: Fighter, belongings: Belongings) -> None:
    """Give a fresh fighter its character's belongings, and note them as what it came in with."""
    fighter.belongings = belongings
    fighter.holdings_entered = amounts_of(belongings)


# Changing a stored character


class Settlement(NamedTuple):
    """A character after a change to its holdings."""

    sheet: Sheet
    belongings: Belongings
    unpaid: dict[str, int]  # how much of each loss it did not have to lose


def settle(system: AnySystem, sheet: Sheet, belongings: Belongings, change: Amounts) -> Settlement:
    """Apply a change to a character. What does not fit on its sheet, or is not there, goes by its items instead."""
    unpaid = {}
    for key, amount in change.items():
        if item := item_of(key):
            uses_each = 1
            if key.startswith(_ON_SHEET) and item.shelf:
                sheet, amount = _settle_on_sheet(system, sheet, item, amount)
                uses_each = item.charges or 1
            belongings, shortfall = _settle_item(belongings, item, amount * uses_each)
            shortfall //= uses_each
        elif key in NUMBERS:
            total = getattr(belongings, key) + amount
            changed: dict[str, Any] = {key: max(0, total)}
            belongings, shortfall = replace(belongings, **changed), max(0, -total)
        else:
            belongings, shortfall = _settle_raise(belongings, key, amount)
        if shortfall:
            unpaid[key] = shortfall
    return Settlement(sheet, belongings, unpaid)


def _settle_item(belongings: Belongings, kind: Item, uses: int) -> tuple[Belongings, int]:
    """Return the belongings with so many more uses of a kind of item, and by how many they fell short."""
    if not uses:
        return belongings, 0
    stacks = list(belongings.items)
    for index, stack in enumerate(stacks):
        if (stack.shelf, stack.definition) == (kind.shelf, kind.definition) and is_same_name(stack.name, kind.name):
            uses += stack.uses_left
            stacks[index] = items.with_uses(stack, max(0, uses))
            break
    else:
        stacks.append(items.with_uses(kind, max(0, uses)))
    return replace(belongings, items=tuple(stack for stack in stacks if stack.count)), max(0, -uses)


def _settle_raise(belongings: Belongings, key: str, count: int) -> tuple[Belongings, int]:
    """Return the belongings with so many more of a raise, and by how many they fell short. The newest go first."""
    stat, _, amount = key.removeprefix(_RAISE).partition("\t")
    if not (key.startswith(_RAISE) and amount.isdecimal()):
        return belongings, 0
    taken = (stat, int(amount))
    newest_first = [taken] * min(count, belongings.levels) + list(reversed(belongings.raises))
    while count < 0 and taken in newest_first:
        newest_first.remove(taken)
        count += 1
    return replace(belongings, raises=tuple(reversed(newest_first))), max(0, -count)


def _settle_on_sheet(system: AnySystem, sheet: Sheet, item: Item, count: int) -> tuple[Sheet, int]:
    """Put copies of an item on a sheet, or take them off. Return the sheet, and what is left of `count`."""
    sheets = system.sheets
    entry = entry_of(item, sheets.shelves[item.shelf])
    while count < 0 and entry in items.on_sheet(sheet, item.shelf):
        sheet = sheets.parse(changed_table(system, sheet, item.shelf, on=None, off=[entry.name]), sheets.starter)
        count += 1
    # A full list is refused.
    with suppress(Refusal):
        while count > 0 and not (item.shelf in items.WORN_SHELVES and items.on_sheet(sheet, item.shelf)):
            sheet = sheets.parse(changed_table(system, sheet, item.shelf, on=entry, off=[]), sheets.starter)
            count -= 1
    return sheet, count


def changed_table(
    system: AnySystem, sheet: Sheet, shelf: str, *, on: Entry | None, off: Sequence[str]
) -> dict[str, Any]:
    """Return a sheet's table with one copy of each name in `off` taken off, if it is there, and then `on` put on.

    In a list, an entry that replaces another goes first.
    """
    table = dump_model(sheet, Library())
    present = Counter(entry.name for entry in items.on_sheet(sheet, shelf))
    for name in (Counter(off) & present).elements():
        # A library of this one shelf keeps a namesake on another from being taken off.
        table = system.sheets.equip(table, name, Library({shelf: {}}), remove=True)
    slot = items.SLOTS[shelf]
    if on and shelf in items.WORN_SHELVES:
        table[slot] = on
    elif on:
        others = table.get(slot, [])
        table[slot] = [on, *others] if off else [*others, on]
    return table
