"""A level in Moment. The game has no advancement table, so what a level brings is a ruling."""

from typing import Any

from bot.rules.api import Raise
from bot.rules.moment import values
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentFight, MomentFighter

# Each value that can be raised, with its title and the switch that says by how much.
_RAISES = (
    ("melee_strike", "Melee Strike", "raise_value"),
    ("missile_strike", "Missile Strike", "raise_value"),
    ("magic_strike", "Magic Strike", "raise_value"),
    ("life_force", "Life Force", "raise_pool"),
    ("quanta", "quanta", "raise_pool"),
)


def level(fighter: MomentFighter) -> int:
    """Return the level on a character's sheet, or a companion's. A monster counts as level 1."""
    sheet = fighter.sheet
    return sheet.level if isinstance(sheet, Character) else max(1, sheet.companion)


def with_levels(table: dict[str, Any], levels: int) -> dict[str, Any]:
    """Return a character's table with its level changed by this many. It stays at least 1."""
    return table | {"level": max(1, table.get("level", 1) + levels)}


def raises(fight: MomentFight, fighter: MomentFighter) -> list[Raise]:
    """Return a raise of each Strike, of Life Force and of quanta, unless its switch is 0."""
    return [
        Raise(stat, title, int(fight.options[switch]), values.value(fight, fighter, stat))
        for stat, title, switch in _RAISES
        if fight.options[switch]
    ]
