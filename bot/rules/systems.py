"""The rule systems. This is the one place that names them."""

from bot.rules import names
from bot.rules.api import AnyFight, AnySystem
from bot.rules.drn import DRN
from bot.rules.moment import MOMENT

SYSTEMS: dict[str, AnySystem] = {system.key: system for system in (MOMENT, DRN)}
DEFAULT_SYSTEM = next(iter(SYSTEMS))


def system_of(fight: AnyFight) -> AnySystem:
    return SYSTEMS[fight.rules]


def parse_system(text: str) -> AnySystem:
    return SYSTEMS[names.resolve(text, SYSTEMS, "rule system")]
