"""A character's level, and the raises that it is owed."""

from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.party.members import members_of
from bot.rules.state import Fighter
from bot.rules.systems import system_of


def level_of(fight: AnyFight, fighter: Fighter) -> int:
    """Return a fighter's level, whether or not its rule system keeps one on the sheet."""
    return system_of(fight).sheets.level(fighter)


def raises_owed(fight: AnyFight, fighter: Fighter) -> int:
    """Return how many raises a fighter could take. It takes none outside a party, or while the switches allow none."""
    unspent = fighter.belongings.levels - len(fighter.belongings.raises)
    if unspent <= 0 or not fighter.in_party or not system_of(fight).sheets.raises(fight, fighter):
        return 0
    return unspent


def members_owed(fight: AnyFight, viewer: int = visibility.PUBLIC) -> list[Fighter]:
    """Return the party's members who are owed a raise, as far as the viewer knows of them."""
    return [
        member
        for member in members_of(fight)
        if raises_owed(fight, member)
        and (not visibility.is_hidden(fight, member) or visibility.sees_secrets_of(fight, member, viewer))
    ]
