"""The rulebook's six classes of weapon. A homebrew weapon that names its class takes its numbers from here."""

from typing import Any, NamedTuple

from bot.rules import names
from bot.rules.parsing import error_context, parse_bool, parse_text
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name


class WeightClass(NamedTuple):
    """One line of the table of weapons. A minimum of 0 is none."""

    damage: str
    melee_might: int
    missile_agility: int
    missile_might: int
    range: int


WEIGHT_CLASSES = {
    "very light": WeightClass("1d6", 0, 0, 0, 4),
    "light": WeightClass("1d6+2", 0, 8, 0, 14),
    "medium": WeightClass("2d6", 10, 10, 0, 16),
    "medium heavy": WeightClass("2d6+3", 12, 12, 10, 18),
    "heavy": WeightClass("3d6", 14, 14, 12, 20),
    "very heavy": WeightClass("4d6", 18, 16, 14, 24),
}
# The rulebook's own spellings, as `fold_name` gives them.
_PRINTED_NAMES = {"verylite": "very light", "lite": "light", "med": "medium", "medheavy": "medium heavy"}


def expand(table: dict[str, Any]) -> dict[str, Any]:
    """Return a weapon's table with the fields that its `weight` and `missile` stand for, in place of those two keys.

    A field that the table states goes before its class's.
    """
    fields = dict(table)
    weight_class = _parse_class(fields.pop("weight", ""), has_damage="damage" in fields)
    is_missile = _parse_missile(fields)
    fields.pop("missile", None)
    if weight_class is None:
        if is_missile and "range" not in fields:
            raise Refusal("range: a missile needs a range of 2 or more. Give one, or a weight such as light.")
        return fields
    if not is_missile:
        return {"damage": weight_class.damage, "might": weight_class.melee_might} | fields
    minimums = {"agility": weight_class.missile_agility, "might": weight_class.missile_might}
    return {"damage": weight_class.damage, "range": weight_class.range, **minimums} | fields


def _parse_class(value: object, *, has_damage: bool) -> WeightClass | None:
    with error_context("weight"):
        text = parse_text(value)
        # A list of gear may have a column of weights such as "3 lb", which is no class and changes nothing.
        if not text or (has_damage and any(character.isdigit() for character in text)):
            return None
        name = _PRINTED_NAMES.get(fold_name(text)) or names.resolve(text, WEIGHT_CLASSES, "weight class", whole=True)
    return WEIGHT_CLASSES[name]


def _parse_missile(fields: dict[str, Any]) -> bool:
    """Return whether the weapon says that it is a missile, is a bow, is loaded, or has a range and is not thrown."""

    def has(key: str) -> bool:
        return fold_name(str(fields.get(key, ""))) not in ("", "0", "false", "no", "n", "off")

    is_implied = has("bow") or has("load") or (has("range") and not has("thrown"))
    if "missile" not in fields:
        return is_implied
    with error_context("missile"):
        is_missile = parse_bool(fields["missile"])
        if is_implied and not is_missile:
            raise Refusal("A weapon with a range, bow or load is a missile. Leave those out, or say missile=true.")
    return is_missile
