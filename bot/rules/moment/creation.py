"""Making and equipping a character."""

from collections.abc import Mapping
from typing import Any

from bot.rules import data
from bot.rules.common.equipment import change_equipment
from bot.rules.dice import Dice
from bot.rules.moment.gear import CAPABILITIES, SHELVES
from bot.rules.moment.sheet import KEYS, read_sheet
from bot.rules.parsing import Library, Table, normalize_keys
from bot.rules.refusal import Refusal
from bot.rules.text import join_words

START = 9
POINTS = 20
METHODS = {
    "points": f"{START} in each capability, and {POINTS} points to spread",
    "typed": "any values from 1 to 30",
    "rolled": "3d6 for each capability",
}
_SLOTS = {"weapon": "weapons", "armor": "armor", "shield": "shield", "spell": "spells"}
_SLOTS |= {"potion": "potions", "wand": "wands", "learned": "learned"}


def _starter() -> Library:
    library = Library()
    for name in ("gear.toml", "magic.toml", "monsters.toml", "characters.toml"):
        tables = data.load(__package__, name)
        # A line of a rulebook's table stands for every name on it.
        each = {
            shelf: [
                {**{key: value for key, value in row.items() if key != "names"}, "name": called}
                for row in rows
                for called in row.get("names", [row.get("name")])
            ]
            for shelf, rows in tables.items()
        }
        library = data.add_to_library(library, each, SHELVES, read_sheet)
    return library


STARTER = _starter()


def make(method: str, scores: Mapping[str, int], dice: Dice) -> dict[str, Any]:
    if method == "rolled":
        return {name: sum(dice.roll(6) for _ in range(3)) for name in CAPABILITIES}
    chosen = dict.fromkeys(CAPABILITIES, START) | dict(scores)
    spread = sum(chosen.values()) - START * len(CAPABILITIES)
    if method == "points" and (spread != POINTS or min(chosen.values()) < START):
        raise Refusal(
            f"A point spread starts from {START} in each and adds exactly {POINTS}. These values add {spread}"
            f"{f', and one is under {START}' if min(chosen.values()) < START else ''}. "
            "Mend them, or choose the method typed."
        )
    return dict(chosen)


def validate_import(table: Table) -> None:
    given = normalize_keys(table, KEYS)
    if missing := [name for name in CAPABILITIES if name not in given]:
        raise Refusal(f"{join_words(missing)}: missing. A character needs all eight capabilities, each from 1 to 30.")


def equip(table: dict[str, Any], item: str, library: Library, *, remove: bool = False) -> dict[str, Any]:
    slots = {shelf: slot for shelf, slot in _SLOTS.items() if shelf in library.shelves}
    return change_equipment(
        table, item, library, slots, remove=remove, single=("armor", "shield"), stacking=("potions", "wands")
    )
