"""`/strike`: an attack with a weapon."""

from bot.rules.commands import Strike, require_only
from bot.rules.drn import action_budget, attack, fatigue, grips, hands, targeting
from bot.rules.drn.gear import Weapon
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter
from bot.rules.grid.hexes import distance
from bot.rules.refusal import Refusal


def strike(ctx: DrnContext, fighter: DrnFighter, command: Strike) -> None:
    """Attack with a weapon in hand, as the Main action or as a dual wielder's half of it."""
    fight = ctx.fight
    target = ctx.target(fighter, command.target)
    targeting.require_opponent(ctx, fighter, target)
    action_budget.require_turn(ctx, fighter)
    advice = "An attack here has one target and moves nobody. Give the target, and at most a weapon."
    require_only(command, "target", "weapon", "option", "modifier", advice=advice)
    if not fighter.off_hand:
        action_budget.require_main(fight, fighter, "An attack")
    grip = grips.choose(fight, fighter, target, command)
    weapon = grip.weapon
    _require_weapon_reach(fight, fighter, target, weapon)
    if weapon.name in fighter.unloaded:
        raise Refusal(f"The {weapon.name} is not loaded. {hands.how_to_reload(weapon)}.")

    blow = grip.blow(fighter, command.modifier)
    action_budget.spend_on_attack(fight, fighter, first_of_two=grip.is_first_of_two)
    if fatigue.exert(ctx, fighter, target, blow.fatigue):
        if weapon.is_bow:
            fighter.unloaded += (weapon.name,)
        attack.resolve(ctx, fighter, target, blow)
    fatigue.emit_if_passed_out(ctx, fighter)


def _require_weapon_reach(fight: DrnFight, fighter: DrnFighter, target: DrnFighter, weapon: Weapon) -> None:
    steps = distance(fighter.at, target.at)
    if grips.reach(fighter, weapon) > 1:
        targeting.require_reach(fight, fighter, target, weapon.range, f"the {weapon.name}")
    elif steps > 1:
        reason = f"{target.name} is {fight.describe_distance(steps)} away, and a swing reaches only a neighbour"
        raise Refusal(f"{reason}. {_out_of_reach_advice(fight, fighter, steps)}")


def _out_of_reach_advice(fight: DrnFight, fighter: DrnFighter, steps: int) -> str:
    """Say what the fighter could do in place of swinging at a target that is `steps` tiles away."""
    if neighbours := targeting.adjacent_opponents(fight, fighter):
        advice = f"{neighbours[0].name} is in reach."
    elif fighter.minors:
        advice = "Close in with /move."
    else:
        advice = "Use /done."
    missile_weapons = [weapon for weapon in hands.stowed_weapons(fighter) if weapon.range >= steps]
    if missile_weapons and fighter.minors >= hands.swap_cost(fighter):
        advice += f" Or shoot. {hands.how_to_draw(fighter, missile_weapons[0])}."
    return advice
