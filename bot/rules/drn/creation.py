"""Making and equipping a character, and the starter library to do it from."""

from collections.abc import Mapping
from typing import Any

from bot.rules import data, names
from bot.rules.common.equipment import change_equipment
from bot.rules.dice import Dice
from bot.rules.drn import hands, sheet
from bot.rules.drn.gear import ABILITIES, SHELVES
from bot.rules.drn.sheet import KEYS, SCORE_NAMES, DrnSheet
from bot.rules.models import Library
from bot.rules.parsing import Table, normalize_keys
from bot.rules.refusal import Refusal
from bot.rules.text import join_words

DEFAULT_SCORE = 10
# A point spread adds this many points to the default scores. Hit points alone may go over the maximum.
SPREAD_POINTS = 15
MIN_SPREAD_SCORE = 8
MAX_SPREAD_SCORE = 14
CREATION_METHODS = {
    "points": f"{DEFAULT_SCORE} in each value, and {SPREAD_POINTS} points to spread",
    "typed": "any values",
    "rolled": "10 + 2d6 hit points, and 8 + 1d6 for the rest",
}
# The field of a sheet that holds the entries of each shelf.
_SLOTS = {"weapon": "weapons", "armor": "armor", "shield": "shield", "spell": "spells", "potion": "potions"}


def _load_starter() -> Library:
    library = Library()
    # Gear and magic come first, because the sheets name them.
    for file_name in ("gear.toml", "magic.toml", "monsters.toml", "characters.toml"):
        library = data.add_to_library(library, data.load(__package__, file_name), SHELVES, sheet.parse)
    return library


STARTER = _load_starter()


def new_character(method: str, scores: Mapping[str, int], dice: Dice) -> dict[str, Any]:
    """Return the table of a new character, without its name. `method` is one of `CREATION_METHODS`."""
    if method == "rolled":
        hit_points = 10 + dice.roll(6) + dice.roll(6)
        abilities = {name: 8 + dice.roll(6) for name in ABILITIES}
        return {"hp": hit_points, **abilities}
    table = dict.fromkeys(SCORE_NAMES, DEFAULT_SCORE) | normalize_keys(scores, KEYS)
    if method == "points":
        _validate_spread(table)
    return table


def _is_allowed_in_spread(name: str, score: int) -> bool:
    return score >= MIN_SPREAD_SCORE and (name == "hp" or score <= MAX_SPREAD_SCORE)


def _validate_spread(scores: Mapping[str, int]) -> None:
    advice = "Mend them, or choose the method typed."
    out_of_bounds = [f"{name} {scores[name]}" for name in SCORE_NAMES if not _is_allowed_in_spread(name, scores[name])]
    if out_of_bounds:
        rule = f"In a point spread no value is under {MIN_SPREAD_SCORE}, and only hp is over {MAX_SPREAD_SCORE}"
        raise Refusal(f"{rule}, so {join_words(out_of_bounds)} will not do. {advice}")
    points = sum(scores[name] - DEFAULT_SCORE for name in SCORE_NAMES)
    if points != SPREAD_POINTS:
        rule = f"A point spread starts from {DEFAULT_SCORE} in each and adds exactly {SPREAD_POINTS}"
        raise Refusal(f"{rule}. These values add {points}. {advice}")


def values_past_spread(sheet: DrnSheet) -> list[str]:
    """Describe each way in which a sheet has more than a point spread gives."""
    # A score that is lower than the spread allows buys no further points.
    scores = {name: max(getattr(sheet, name), MIN_SPREAD_SCORE) for name in SCORE_NAMES}
    points = sum(score - DEFAULT_SCORE for score in scores.values())
    if points > SPREAD_POINTS:
        raised = ", ".join(f"{name} {score}" for name, score in scores.items() if score > DEFAULT_SCORE)
        excesses = [f"{points} points where the spread has {SPREAD_POINTS} ({raised})"]
    else:
        excesses = [f"{name} {score}" for name, score in scores.items() if not _is_allowed_in_spread(name, score)]
    if sheet.protection > 0:
        excesses.append(f"protection {sheet.protection}")
    return excesses


def validate_import(table: Table) -> None:
    """Refuse a table that gives none of a character's scores."""
    if normalize_keys(table, KEYS).keys().isdisjoint(SCORE_NAMES):
        scores = join_words(SCORE_NAMES, "or")
        raise Refusal(f"A character needs at least one of {scores}. Those left out are {DEFAULT_SCORE}.")


def equip(table: dict[str, Any], item: str, library: Library, *, remove: bool = False) -> dict[str, Any]:
    """Return the sheet's table with a library entry put on it, or taken off it and so out of its hands."""
    slots = {shelf: slot for shelf, slot in _SLOTS.items() if shelf in library.shelves}
    new_table = change_equipment(
        table, item, library, slots, remove=remove, single=("armor", "shield"), stacking=("potions",)
    )
    if remove and new_table.get("wield"):
        new_table["wield"] = _still_wielded(sheet.parse(new_table, library))
    return new_table


def _still_wielded(character: DrnSheet) -> list[str]:
    """Return the sheet's `wield`, without a weapon that has just been taken off the sheet."""
    wielded = [name for name in character.wield if names.find_exact(name, character.weapons_by_name)]
    try:
        hands.parse_wield(character, wielded)
    except Refusal:
        # One of a pair is gone.
        return wielded[:1]
    return wielded
