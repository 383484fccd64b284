"""A fighter's values as they stand.

Many come in two forms: a number, and the terms that add up to it, from which a message shows the sum.
"""

from collections import Counter

from bot.rules import items
from bot.rules.drn.state import FATIGUE_LIMIT, DrnFight, DrnFighter
from bot.rules.events import Term


def total(terms: list[Term]) -> int:
    """Add up the terms' amounts."""
    return sum([amount for amount, _ in terms])


def current(fighter: DrnFighter, stat: str) -> int:
    """Return a value with the fighter's armour and modifiers counted. It is never below 0."""
    base = fighter.sheet.base_values[stat]
    return max(0, base + fighter.bonus(stat)) if fighter.modifiers else base


def modifier_terms(fighter: DrnFighter, stat: str) -> list[Term]:
    """Return a term for each of the fighter's modifiers to this value."""
    return [(modifier.amount, modifier.name) for modifier in fighter.modifiers if modifier.stat == stat]


def stat_terms(fighter: DrnFighter, stat: str) -> list[Term]:
    """Return a new list of the terms that add up to `current`."""
    terms = [(fighter.sheet.base_values[stat], stat.title())]
    if not fighter.modifiers:
        return terms
    terms += modifier_terms(fighter, stat)
    return terms if total(terms) >= 0 else [(0, stat.title())]


def is_passed_out(fight: DrnFight, fighter: DrnFighter) -> bool:
    """Whether fatigue leaves the fighter with no actions and Defense 0. That takes the switch `pass_out`."""
    return fighter.fatigue >= FATIGUE_LIMIT and bool(fight.options["pass_out"])


def defense(fight: DrnFight, fighter: DrnFighter) -> int:
    """Return the Defense that an attack would meet, which earlier attacks and passing out both lower."""
    if is_passed_out(fight, fighter):
        return 0
    return max(0, current(fighter, "defense") - fighter.defense_lost)


def defense_terms(fight: DrnFight, fighter: DrnFighter) -> list[Term]:
    """Return the terms that add up to `defense`."""
    terms = stat_terms(fighter, "defense")
    lost = total(terms) - defense(fight, fighter)
    if lost:
        terms.append((-lost, "passed out" if is_passed_out(fight, fighter) else "harried"))
    return terms


def effective_terms(fight: DrnFight, fighter: DrnFighter, stat: str) -> list[Term]:
    """Return the terms of any value as a check or the card counts it, so with Defense as an attack would meet it."""
    return defense_terms(fight, fighter) if stat == "defense" else stat_terms(fighter, stat)


def protection_terms(fighter: DrnFighter) -> list[Term]:
    """Return what damage is rolled against: Protection, and the shield."""
    terms = stat_terms(fighter, "protection")
    shield = fighter.sheet.shield
    if shield and shield.protection:
        terms.append((shield.protection, shield.name))
    return terms


def potions_left(fighter: DrnFighter) -> dict[str, int]:
    """Return how many of each potion the fighter still has, by name. Those that have run out are not listed."""
    return items.potions_left(fighter)


def supplies(fight: DrnFight, fighter: DrnFighter) -> dict[str, int]:
    """Return how many of each potion the fighter has when it is rested, by their keys in `used`."""
    return Counter(f"item:{potion.name}" for potion in fighter.sheet.potions)
