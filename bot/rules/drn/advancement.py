"""A level in DRN. The game has none, so what a level brings is a ruling."""

from bot.rules.api import Raise
from bot.rules.drn import values
from bot.rules.drn.gear import ABILITIES
from bot.rules.drn.state import DrnFight, DrnFighter

# Each value that can be raised, with its title and the switch that says by how much.
_RAISES = (
    *((stat, stat.title(), "raise_value") for stat in (*ABILITIES, "protection")),
    ("hp", "hit points", "raise_pool"),
)


def raises(fight: DrnFight, fighter: DrnFighter) -> list[Raise]:
    """Return a raise of each value and of hit points, unless its switch is 0."""
    return [
        Raise(stat, title, int(fight.options[switch]), _value_on_sheet(fight, fighter, stat))
        for stat, title, switch in _RAISES
        if fight.options[switch]
    ]


def _value_on_sheet(fight: DrnFight, fighter: DrnFighter, stat: str) -> int:
    """Return a value as the sheet shows it, which counts the shield and fatigue."""
    if stat == "protection":
        return values.total(values.protection_terms(fighter))
    if stat == "defense":
        return values.defense(fight, fighter)
    return values.current(fighter, stat)
