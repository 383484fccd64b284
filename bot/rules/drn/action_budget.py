"""What a fighter has to spend in a turn: one Main action and three Minor actions."""

from bot.rules import visibility
from bot.rules.drn import fatigue, targeting, values
from bot.rules.drn.state import MINOR_ACTIONS_PER_TURN, DrnContext, DrnFight, DrnFighter
from bot.rules.refusal import Refusal
from bot.rules.state import clone
from bot.rules.text import pluralize

MINOR_ACTION = "Minor action"


def describe_cost(minor_actions: int) -> str:
    """Put the cost of an action in words. One that costs no Minor actions takes the Main action."""
    return pluralize(minor_actions, MINOR_ACTION) if minor_actions else "the Main action"


def start_turn(fight: DrnFight, fighter: DrnFighter) -> None:
    """Restore the fighter's Defense, lower its fatigue, and give it its actions.

    This does nothing if its turn in this round has already started or gone by.
    """
    if fighter.started < fight.round and fighter.finished < fight.round:
        fighter.started = fight.round
        fighter.defense_lost = 0
        fatigue.recover(fighter)
        renew_actions(fight, fighter)


def renew_actions(fight: DrnFight, fighter: DrnFighter) -> None:
    """Give the fighter a whole turn's actions."""
    fighter.main = True
    fighter.minors = MINOR_ACTIONS_PER_TURN
    fighter.off_hand = False
    fighter.attacks_left = 0


def end_turn(fight: DrnFight, fighter: DrnFighter) -> None:
    """Note that the fighter's turn in this round is over, and take away the actions that it did not use."""
    fighter.finished = fight.round
    fighter.main = False
    fighter.minors = 0
    fighter.off_hand = False
    fighter.attacks_left = 0


def as_on_its_turn(fight: DrnFight, fighter: DrnFighter) -> DrnFighter:
    """Return a copy of the fighter as it is, or will be, when it acts in this round."""
    preview = clone(fighter)
    start_turn(fight, preview)
    return preview


def is_mid_turn(fight: DrnFight, fighter: DrnFighter) -> bool:
    """Whether the fighter's turn in this round has started, and has not ended."""
    return fighter.started == fight.round and fighter.finished < fight.round


def rounds_in_force(fight: DrnFight, target: DrnFighter, duration: int) -> int:
    """Return how many of the target's turns must end before an effect does, or 0 if it lasts.

    A turn that is under way does not count against the duration.
    """
    return duration + 1 if duration and is_mid_turn(fight, target) else duration


def active_fighter(fight: DrnFight) -> DrnFighter | None:
    """Return the fighter whose turn it is, or None if that fighter has finished, left or hidden."""
    fighter = fight.fighters.get(fight.up)
    if fighter and not visibility.is_hidden(fight, fighter) and is_mid_turn(fight, fighter):
        return fighter
    return None


def helpless_state(fight: DrnFight, fighter: DrnFighter) -> str:
    """Return what stops the fighter from taking any action: "passed out", "stunned", or "" if nothing does."""
    if values.is_passed_out(fight, fighter):
        return "passed out"
    if "stunned" in fighter.conditions:
        return "stunned"
    return ""


def can_still_act(fight: DrnFight, fighter: DrnFighter) -> bool:
    """Whether the fighter has an action left that it can take. A further attack counts only with someone in reach."""
    if not fighter.life or helpless_state(fight, fighter):
        return False
    if fighter.main or fighter.minors:
        return True
    if fighter.attacks_left:
        held = (fighter.sheet.weapons_by_name[name] for name in fighter.hands if name not in fighter.unloaded)
        reach = max((weapon.reach for weapon in held if not weapon.radius), default=1)
        return any(targeting.can_reach(fight, fighter, opponent, reach) for opponent in fight.opponents(fighter))
    return fighter.off_hand and bool(targeting.adjacent_opponents(fight, fighter))


def require_turn(ctx: DrnContext, fighter: DrnFighter) -> None:
    """Refuse unless it is the fighter's turn, and it is able to act.

    The hidden are never awaited, so they take their one turn of the round whenever the DN likes. This starts it.
    """
    fight = ctx.fight
    if fight.has_turns:
        _require_own_turn(fight, fighter)
    if state := helpless_state(fight, fighter):
        advice = "Wait for a later turn." if fight.has_turns else "A rest ends that, and so can the DN."
        raise Refusal(f"{fighter.name} is {state}, and takes no actions. {advice}")


def _require_own_turn(fight: DrnFight, fighter: DrnFighter) -> None:
    if visibility.is_hidden(fight, fighter):
        start_turn(fight, fighter)
        if not is_mid_turn(fight, fighter):
            raise Refusal(f"{fighter.name} has had its turn in this round. Wait for the next.")
    elif (active := active_fighter(fight)) is not fighter:
        reason = f"It is {active.name}'s turn, not {fighter.name}'s" if active else f"It is not {fighter.name}'s turn"
        raise Refusal(f"{reason}. /plan gives orders for the next one ahead of time.")


def _advice(fight: DrnFight, fighter: DrnFighter) -> str:
    """Return the end of a refusal, which says what the fighter can still do."""
    if fighter.attacks_left:
        return "Attack again with /strike, or end the turn with /done."
    if fighter.off_hand:
        return "Swing the off hand with /strike, or end the turn with /done."
    if fighter.main:
        return "The Main action is still there to use, or end the turn with /done."
    if visibility.is_hidden(fight, fighter):
        return "Wait for the next round."
    return "End the turn with /done."


def require_main(fight: DrnFight, fighter: DrnFighter, action: str) -> None:
    """Refuse if the fighter has used its Main action. `action` begins the refusal, as in "A spell"."""
    if not fighter.main:
        raise Refusal(f"{action} takes the Main action, and {fighter.name} has used it. {_advice(fight, fighter)}")


def require_minors(fight: DrnFight, fighter: DrnFighter, count: int, action: str) -> None:
    """Refuse if the fighter has fewer than `count` Minor actions. `action` begins the refusal, as in "A step"."""
    if fighter.minors < count:
        left = f"{fighter.name} has {fighter.minors or 'none'} left"
        raise Refusal(f"{action} takes {describe_cost(count)}, and {left}. {_advice(fight, fighter)}")


def spend_minors(fight: DrnFight, fighter: DrnFighter, count: int, action: str) -> None:
    """Take `count` Minor actions from the fighter, or refuse as `require_minors` does."""
    require_minors(fight, fighter, count, action)
    fighter.minors -= count


def spend_on_attack(
    fight: DrnFight, fighter: DrnFighter, *, first_of_two: bool = False, is_plain: bool = False
) -> None:
    """Spend the Main action on an attack or a spell, which forfeits the Minor actions not yet taken.

    The switch `minors_after_attack` lets the fighter keep them, but not after the first of a dual wielder's two
    swings. An attack that `is_plain` spends only one of a fighter's several, and the off hand follows the last of them.
    """
    attacks = fighter.sheet.attacks if fighter.main else fighter.attacks_left
    fighter.attacks_left = max(0, attacks - 1) if is_plain else 0
    fighter.main = False
    fighter.off_hand = first_of_two and not fighter.attacks_left
    if first_of_two or not fight.options["minors_after_attack"]:
        fighter.minors = 0
