"""How a character's raises are written on its sheet, and checked against the record in its belongings."""

from collections import Counter

from bot.rules.belongings import Belongings
from bot.rules.sheet import Modifier, Sheet
from bot.rules.text import fold_name

# The name of the modifiers that hold a sheet's raises. There is one for each value that has been raised.
RAISE_MODIFIER = "Levels"
MAX_LEVEL = 99
MAX_XP = 999_999_999


def raises_on(sheet: Sheet) -> list[Modifier]:
    """Return the modifiers that a sheet puts down to its levels."""
    return [modifier for modifier in sheet.modifiers if fold_name(modifier.name) == fold_name(RAISE_MODIFIER)]


def earned_raises(sheet: Sheet, belongings: Belongings) -> list[Modifier]:
    """Return those of `raises_on` a sheet that its character's record of raises accounts for."""
    unclaimed: Counter[str] = Counter()
    for stat, amount in belongings.raises:
        unclaimed[stat] += amount
    earned = []
    for modifier in raises_on(sheet):
        if 0 < modifier.amount <= unclaimed[modifier.stat]:
            unclaimed[modifier.stat] -= modifier.amount
            earned.append(modifier)
    return earned
