"""Making and equipping a character."""

from collections.abc import Mapping
from typing import Any

from bot.rules import data, names
from bot.rules.common.equipment import change_equipment
from bot.rules.dice import Dice
from bot.rules.drn.gear import SCORES, SHELVES
from bot.rules.drn.hands import read_wield
from bot.rules.drn.sheet import KEYS, VALUES, read_sheet
from bot.rules.parsing import Library, Table, normalize_keys
from bot.rules.refusal import Refusal
from bot.rules.text import join_words

START = 10
POINTS = 15
LEAST, MOST = 8, 14
METHODS = {
    "points": f"{START} in each value, and {POINTS} points to spread",
    "typed": "any values",
    "rolled": "10 + 2d6 hit points, and 8 + 1d6 for the rest",
}
_SLOTS = {"weapon": "weapons", "armor": "armor", "shield": "shield", "spell": "spells", "potion": "potions"}


def _starter() -> Library:
    library = Library()
    for name in ("gear.toml", "magic.toml", "monsters.toml", "characters.toml"):
        library = data.add_to_library(library, data.load(__package__, name), SHELVES, read_sheet)
    return library


STARTER = _starter()


def make(method: str, scores: Mapping[str, int], dice: Dice) -> dict[str, Any]:
    if method == "rolled":
        return {"hp": 10 + dice.roll(6) + dice.roll(6), **{name: 8 + dice.roll(6) for name in SCORES}}
    chosen = dict.fromkeys(VALUES, START) | normalize_keys(scores, KEYS)
    if method == "points":
        _vet_spread(chosen)
    return chosen


def _vet_spread(chosen: Mapping[str, int]) -> None:
    way = "Mend them, or choose the method typed."
    if odd := [f"{n} {chosen[n]}" for n in VALUES if chosen[n] < LEAST or (n != "hp" and chosen[n] > MOST)]:
        rule = f"In a point spread no value is under {LEAST}, and only hp is over {MOST}"
        raise Refusal(f"{rule}, so {join_words(odd)} will not do. {way}")
    spread = sum(chosen[name] - START for name in VALUES)
    if spread != POINTS:
        rule = f"A point spread starts from {START} in each and adds exactly {POINTS}"
        raise Refusal(f"{rule}. These values add {spread}. {way}")


def validate_import(table: Table) -> None:
    if normalize_keys(table, KEYS).keys().isdisjoint(VALUES):
        raise Refusal(f"A character needs at least one of {join_words(VALUES, 'or')}. Those left out are {START}.")


def equip(table: dict[str, Any], item: str, library: Library, *, remove: bool = False) -> dict[str, Any]:
    slots = {shelf: slot for shelf, slot in _SLOTS.items() if shelf in library.shelves}
    changed = change_equipment(
        table, item, library, slots, remove=remove, single=("armor", "shield"), stacking=("potions",)
    )
    if remove and changed.get("wield"):
        sheet = read_sheet(changed, library)
        kept = [name for name in sheet.wield if names.find_exact(name, sheet.arms)]
        try:
            read_wield(sheet, kept)
        except Refusal:
            kept = kept[:1]  # one of a pair is gone
        changed["wield"] = kept
    return changed
