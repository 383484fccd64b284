"""A party as plain data, which is the `party` that `hexmarshal play --json` prints."""

from bot.rules import items
from bot.rules.advancement.levels import level_of
from bot.rules.api import AnyFight
from bot.rules.party.members import members_of, require_party
from bot.rules.state import Fighter
from bot.rules.systems import system_of


def as_json(fight: AnyFight) -> dict[str, object]:
    """Return the party's members as they stand now, and its stash."""
    return {
        "members": {member.name: _member_as_json(fight, member) for member in members_of(fight)},
        "stash": items.totals(require_party(fight).stash),
    }


def _member_as_json(fight: AnyFight, member: Fighter) -> dict[str, object]:
    return {
        "life": member.life,
        "level": level_of(fight, member),
        "xp": member.belongings.xp,
        "items": items.carried(system_of(fight), fight, member),
    }
