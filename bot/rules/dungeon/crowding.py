"""Those whom the Party cannot see are in nobody's way, since a refusal would betray them. They make way afterwards."""

from contextlib import suppress

from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.common import placing
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter, clone


def make_way(fight: AnyFight) -> None:
    """Shift each hidden, unseen or sleeping fighter on whom a door has shut, or on whose hex someone has ended up."""
    walls = fight.field.walls
    for fighter in fight.fighters.values():
        is_shut_in = fighter.at in walls and (fighter.unseen or visibility.is_hidden(fight, fighter))
        is_trodden_on = fighter.unseen and any(
            other.at == fighter.at and other is not fighter for other in fight.in_sight()
        )
        if is_shut_in or is_trodden_on:
            _shift(fight, fighter)
    taken = {fighter.at for fighter in fight.in_sight()}
    for sleeper in fight.sleepers:
        if not sleeper.life:
            continue
        place = sleeper.at
        if place in taken or place in walls:
            shifted = clone(sleeper)
            _shift(fight, shifted)
            place = shifted.at
            fight.sleepers = tuple(shifted if other is sleeper else other for other in fight.sleepers)
        taken.add(place)


def _shift(fight: AnyFight, fighter: Fighter) -> None:
    # On a map that is full, it stays where it is.
    with suppress(Refusal):
        fighter.at = placing.nearest_free(fight, fighter)
