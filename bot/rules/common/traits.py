"""The keys that give monsters, weapons and spells their powers in every rule system, and how a sheet shows them."""

from typing import Annotated, Any

from pydantic import Field

from bot.rules.api import AnyFight
from bot.rules.common.areas import MAX_RADIUS
from bot.rules.common.effects import harm_dice
from bot.rules.models import Cleaned
from bot.rules.parsing import parse_name
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet
from bot.rules.state import MAX_ATTACKS, Fighter

# The types of the fields.
Radius = Annotated[int, Field(ge=0, le=MAX_RADIUS)]  # in hexes; 0 for a single target
Attacks = Annotated[int, Field(ge=1, le=MAX_ATTACKS)]  # with a weapon, each round
Regeneration = Annotated[int, Field(ge=0, le=99)]  # the health that comes back each round
Condition = Annotated[str, Cleaned(lambda text: parse_name(text).lower())]


def validate_condition(condition: str, condition_damage: str) -> None:
    """Refuse damage for a condition that an entry does not give."""
    if condition_damage and not condition:
        raise Refusal("condition is missing: condition_damage is what a condition does each round. Add one.")


def describe_powers(sheet: Sheet, unit: str) -> list[str]:
    """Describe a sheet's several attacks and its regeneration, if its rule system has those. `unit` is a round."""
    lines = []
    if (attacks := getattr(sheet, "attacks", 1)) > 1:
        lines.append(f"{attacks} attacks a {unit}")
    if regeneration := getattr(sheet, "regeneration", 0):
        lines.append(f"Regenerates {regeneration} a {unit}")
    return lines


def sheet_lines(fighter: Fighter, unit: str) -> list[str]:
    """Return the lines of `describe_powers` for a fighter's card."""
    return describe_powers(fighter.sheet, unit)


def entry_parts(fight: AnyFight, entry: Any) -> list[str]:
    """Describe a weapon's or a spell's radius, and the damage that its condition does."""
    parts = []
    if entry.radius:
        parts.append(f"radius {fight.describe_distance(entry.radius)}")
    if dice := harm_dice(entry.condition, entry.condition_damage):
        parts.append(f"{dice} damage a round while {entry.condition}")
    return parts


def describe_attack(fighter: Fighter, *, is_plain: bool) -> str:
    """Say, for an offer, which of a fighter's several attacks this would be. Only a plain strike leaves the rest."""
    sheet: Any = fighter.sheet
    if not is_plain:
        return "its only attack"
    number = max(1, sheet.attacks - fighter.attacks_left + 1) if fighter.attacks_left else 1
    return f"attack {number} of {sheet.attacks}"
