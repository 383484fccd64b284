"""The values to suggest while a player types a command."""

from collections.abc import Sequence

from bot.rules.giving import gear
from bot.rules.models import Library
from bot.rules.moment import inventory, management, movement
from bot.rules.moment.state import MomentFight, MomentFighter
from bot.rules.moment.strike_options import available_options

_SAME_FOR_EVERYONE = {"action": management.ACTIONS, "pace": movement.PACES, "stance": movement.STANCES}


def suggestions(fight: MomentFight, fighter: MomentFighter | None, option: str, library: Library) -> Sequence[str]:
    """Return the values to suggest, whatever the phase. `option` is a slash command's option, such as "weapon"."""
    if option in _SAME_FOR_EVERYONE:
        return _SAME_FOR_EVERYONE[option]
    if fighter is None:
        return ()
    if option == "weapon":
        return list(inventory.weapons(fighter))
    if option == "option":
        return [strike_option.name for strike_option in available_options(fight, fighter)]
    if option == "spell":
        return list(inventory.spell_sources(fighter))
    if option == "item":
        carried = [*inventory.potions_left(fighter), *inventory.weapons(fighter)]
        spares = [item.name for item in gear.spares(fighter)]
        # Only the DN may put on gear that the fighter does not have.
        others = [*library.names("shield"), *library.names("armor")] if fighter.player is None else ["none"]
        return list(dict.fromkeys([*carried, *spares, "no shield", *others]))
    return ()
