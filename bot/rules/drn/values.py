"""A fighter's numbers as they stand, each with its working."""

from bot.rules.drn.state import FATIGUE_LIMIT, DrnFight, DrnFighter

# The addends of a number, each with the label shown before it.
Parts = list[tuple[int, str]]


def total(parts: Parts) -> int:
    return sum([amount for amount, _ in parts])


def value(fighter: DrnFighter, stat: str) -> int:
    base = fighter.sheet.base[stat]
    return max(0, base + fighter.bonus(stat)) if fighter.modifiers else base


def modifiers(fighter: DrnFighter, stat: str) -> Parts:
    return [(m.amount, m.name) for m in fighter.modifiers if m.stat == stat]


def parts(fighter: DrnFighter, stat: str) -> Parts:
    found = [(fighter.sheet.base[stat], stat.title())]
    if not fighter.modifiers:
        return found
    found += modifiers(fighter, stat)
    return found if total(found) >= 0 else [(0, stat.title())]


def is_out(fight: DrnFight, fighter: DrnFighter) -> bool:
    return fighter.fatigue >= FATIGUE_LIMIT and bool(fight.options["pass_out"])


def defense(fight: DrnFight, fighter: DrnFighter) -> int:
    return 0 if is_out(fight, fighter) else max(0, value(fighter, "defense") - fighter.defense_lost)


def defense_parts(fight: DrnFight, fighter: DrnFighter) -> Parts:
    found = parts(fighter, "defense")
    lost = total(found) - defense(fight, fighter)
    return [*found, (-lost, "passed out" if is_out(fight, fighter) else "harried")] if lost else found


def protection_parts(fighter: DrnFighter) -> Parts:
    found, shield = parts(fighter, "protection"), fighter.sheet.shield
    return [*found, (shield.protection, shield.name)] if shield and shield.protection else found


def recovery(fighter: DrnFighter) -> int:
    return max(1, fighter.max_life // 5)


def potions(fighter: DrnFighter) -> dict[str, int]:
    """How many of each are left."""
    return fighter.items_left(potion.name for potion in fighter.sheet.potions)
