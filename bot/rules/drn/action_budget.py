"""A turn's allowance: one Main action and three Minor actions."""

from typing import Any

from bot.rules import visibility
from bot.rules.drn import values
from bot.rules.drn.state import MINOR_ACTIONS, DrnContext, DrnFight, DrnFighter
from bot.rules.grid.hexes import distance
from bot.rules.refusal import Refusal
from bot.rules.state import clone
from bot.rules.text import pluralize

MINOR = "Minor action"


def minors(count: int) -> str:
    return pluralize(count, MINOR)


def start_turn(fight: DrnFight, fighter: DrnFighter) -> None:
    """Once a round, however often it is asked for."""
    if fighter.started < fight.round and fighter.finished < fight.round:
        fighter.started = fight.round
        fighter.defense_lost = 0
        fighter.fatigue = max(0, fighter.fatigue - values.recovery(fighter))
        fighter.main, fighter.minors, fighter.off_hand = True, MINOR_ACTIONS, False


def on_its_turn(fight: DrnFight, fighter: DrnFighter) -> DrnFighter:
    """A copy of the fighter as it is, or will be, when it acts in this round."""
    ready = clone(fighter)
    start_turn(fight, ready)
    return ready


def under_way(fight: DrnFight, fighter: DrnFighter) -> bool:
    return fighter.started == fight.round > fighter.finished


def acting(fight: DrnFight) -> DrnFighter | None:
    fighter = fight.fighters.get(fight.up)
    return fighter if fighter and not visibility.is_hidden(fight, fighter) and under_way(fight, fighter) else None


def adjacent(fight: DrnFight, fighter: DrnFighter) -> list[DrnFighter]:
    at = fighter.at
    return [f for f in fight.opponents(fighter) if distance(at, f.at) <= 1]


def helpless(fight: DrnFight, fighter: DrnFighter) -> str:
    return "passed out" if values.is_out(fight, fighter) else "stunned" if "stunned" in fighter.conditions else ""


def has_more(fight: DrnFight, fighter: DrnFighter) -> bool:
    if not fighter.life or helpless(fight, fighter):
        return False
    return bool(fighter.main or fighter.minors or (fighter.off_hand and adjacent(fight, fighter)))


def require_turn(ctx: DrnContext, fighter: DrnFighter) -> None:
    """The hidden are never awaited, so they take their one turn of the round whenever the DN likes."""
    fight = ctx.fight
    if visibility.is_hidden(fight, fighter):
        start_turn(fight, fighter)
        if not under_way(fight, fighter):
            raise Refusal(f"{fighter.name} has had its turn in this round. Wait for the next.")
    elif (up := acting(fight)) is not fighter:
        now = f"It is {up.name}'s turn, not {fighter.name}'s" if up else f"It is not {fighter.name}'s turn"
        raise Refusal(f"{now}. /plan gives orders for the next one ahead of time.")
    if why := helpless(fight, fighter):
        raise Refusal(f"{fighter.name} is {why}, and takes no actions. Wait for a later turn.")


def _way_on(fight: DrnFight, fighter: DrnFighter) -> str:
    if fighter.off_hand:
        return "Swing the off hand with /strike, or end the turn with /done."
    if fighter.main:
        return "The Main action is still there to use, or end the turn with /done."
    return "Wait for the next round." if visibility.is_hidden(fight, fighter) else "End the turn with /done."


def require_main(fight: DrnFight, fighter: DrnFighter, what: str) -> None:
    if not fighter.main:
        raise Refusal(f"{what} takes the Main action, and {fighter.name} has used it. {_way_on(fight, fighter)}")


def require_minors(fight: DrnFight, fighter: DrnFighter, count: int, what: str) -> None:
    if fighter.minors < count:
        left = f"{fighter.name} has {fighter.minors or 'none'} left"
        raise Refusal(f"{what} takes {minors(count)}, and {left}. {_way_on(fight, fighter)}")


def spend_minors(fight: DrnFight, fighter: DrnFighter, count: int, what: str) -> dict[str, Any]:
    """The facts `cost` and `left`."""
    require_minors(fight, fighter, count, what)
    fighter.minors -= count
    return {"cost": count, "left": fighter.minors}


def spend_on_attack(fight: DrnFight, fighter: DrnFighter, *, first_of_two: bool = False) -> None:
    fighter.main, fighter.off_hand = False, first_of_two
    if first_of_two or not fight.options["minors_after_attack"]:
        fighter.minors = 0
