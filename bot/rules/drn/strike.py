"""`/strike`: an attack with a weapon."""

from bot.rules.commands import Strike, require_only
from bot.rules.common import areas
from bot.rules.drn import action_budget, area_attacks, attack, fatigue, grips, hands, targeting
from bot.rules.drn.gear import Weapon
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter
from bot.rules.grid.hexes import distance
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.rules.targets import find_target


def strike(ctx: DrnContext, fighter: DrnFighter, command: Strike) -> None:
    """Attack with a weapon in hand, as the Main action, one of several attacks, or a dual wielder's off-hand swing."""
    fight = ctx.fight
    if weapon := area_weapon(fight, fighter, command):
        _strike_area(ctx, fighter, weapon, command)
        return
    target = ctx.target(fighter, command.target)
    targeting.require_opponent(ctx, fighter, target)
    action_budget.require_turn(ctx, fighter)
    advice = "An attack here has one target and moves nobody. Give the target, and at most a weapon."
    require_only(command, "target", "weapon", "option", "modifier", advice=advice)
    if not (fighter.off_hand or fighter.attacks_left):
        action_budget.require_main(fight, fighter, "An attack")
    grip = grips.choose(fight, fighter, target, command)
    weapon = grip.weapon
    _require_weapon_reach(fight, fighter, target, weapon)
    if weapon.name in fighter.unloaded:
        raise Refusal(f"The {weapon.name} is not loaded. {hands.how_to_reload(weapon)}.")

    blow = grip.blow(fighter, command.modifier)
    is_plain = weapon.kind != "crossbow"
    action_budget.spend_on_attack(fight, fighter, first_of_two=grip.is_first_of_two, is_plain=is_plain)
    if fatigue.exert(ctx, fighter, target, blow.fatigue):
        # Between several attacks, the next arrow is nocked at no cost.
        if weapon.is_bow and not fighter.attacks_left:
            fighter.unloaded += (weapon.name,)
        attack.resolve(ctx, fighter, target, blow)
    else:
        fighter.attacks_left = 0
    fatigue.emit_if_passed_out(ctx, fighter)


def ready_area_weapons(fighter: DrnFighter) -> list[Weapon]:
    """Return the weapons with a radius that are loaded, and are in hand or part of the body."""
    return [
        weapon
        for weapon in fighter.sheet.area_weapons
        if (weapon.name in fighter.hands or weapon.is_natural) and weapon.name not in fighter.unloaded
    ]


def area_weapon(fight: DrnFight, fighter: DrnFighter, command: Strike) -> Weapon | None:
    """Return the weapon that the command means, if it has a radius. A hex as the target asks for such a weapon."""
    if not fighter.sheet.area_weapons:
        return None
    if command.weapon:
        weapon = hands.parse_weapon(fighter, command.weapon)
    elif areas.find_hex(fight, command.target) is not None:
        return next(iter(ready_area_weapons(fighter)), None)
    else:
        try:
            weapon = grips.choose(fight, fighter, find_target(fight, fighter, command.target), command).weapon
        except Refusal:
            # A plain attack has the better words for what is wrong.
            return None
    return weapon if weapon.radius else None


def _strike_area(ctx: DrnContext, fighter: DrnFighter, weapon: Weapon, command: Strike) -> None:
    """Attack with a weapon that has a radius, which takes the whole of the Main action."""
    fight = ctx.fight
    assert weapon.blast is not None
    action_budget.require_turn(ctx, fighter)
    advice = f"The {weapon.name} catches an area, and moves nobody. Give the target, and at most the weapon."
    require_only(command, "target", "weapon", "modifier", advice=advice)
    action_budget.require_main(fight, fighter, "An attack on an area")
    if weapon.name in fighter.unloaded:
        raise Refusal(f"The {weapon.name} is not loaded. {hands.how_to_reload(weapon)}.")
    if weapon not in ready_area_weapons(fighter):
        raise Refusal(f"The {weapon.name} is not in hand. {hands.how_to_draw(fighter, weapon)}.")
    area = areas.locate(fight, fighter, weapon.blast, command.target, exact=ctx.seat is REFEREE)
    areas.require_reach(fight, fighter, area)

    blow = attack.weapon_blow(fighter, weapon, command.modifier, None)
    action_budget.spend_on_attack(fight, fighter)
    if area_attacks.exert(ctx, fighter, area, blow.fatigue):
        if weapon.is_bow:
            fighter.unloaded += (weapon.name,)
        area_attacks.resolve(ctx, fighter, area, blow)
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
