"""The rule systems that the bot knows. This is the only module that imports one."""

from bot.rules import names
from bot.rules.api import AnyFight, AnySystem
from bot.rules.drn import DRN
from bot.rules.moment import MOMENT

_BUILT_IN: tuple[AnySystem, ...] = (MOMENT, DRN)
# Each system by its key. It is read whenever it is needed, so a system that a program adds to it works everywhere.
SYSTEMS: dict[str, AnySystem] = {system.key: system for system in _BUILT_IN}
# The key of the system that a server plays until it chooses another.
DEFAULT_SYSTEM = MOMENT.key


def system_of(fight: AnyFight) -> AnySystem:
    """Return the rule system that this fight is played by."""
    return SYSTEMS[fight.rules]


def parse_system(text: str) -> AnySystem:
    """Return the rule system that a member named, or refuse with those that there are."""
    return SYSTEMS[names.resolve(text, SYSTEMS, "rule system")]
