"""A plan for one turn: ready the weapon, move, attack.

The parts of a plan are "draw", "reload", "move", "attack", "off_hand" and "otherwise". Those that have been tried are
stored in `Plan.done` under these names.
"""

from dataclasses import replace

from bot.rules.api import PlanParts
from bot.rules.commands import Act, Cast, Done, Manage, Move, Strike
from bot.rules.common.plans import find_planned, has_task, move_into_line, only_moves, open_strike
from bot.rules.drn import action_budget, grips, hands, magic, manage, moves, offers, targeting, turns, values
from bot.rules.drn.gear import FISTS, Weapon
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.grid.hexes import distance, label
from bot.rules.refusal import Refusal
from bot.rules.state import NEAREST, Plan


def validate_plan(fight: DrnFight, fighter: DrnFighter, plan: Plan) -> Plan:
    """Return the plan with its weapon, spell and action resolved, and with the round that it is for."""
    if grips.parse_option(plan.option) is grips.OFF_HAND:
        raise Refusal("With two weapons in hand, a planned attack makes both swings. Plan without the option.")
    if plan.weapon:
        plan = replace(plan, weapon=hands.parse_weapon(fighter, plan.weapon).name)
    if has_task(plan):
        plan = replace(plan, otherwise=manage.parse_action(plan.otherwise))
    if plan.cast:
        spell = magic.parse_spell(fighter, plan.cast)
        if plan.weapon or (plan.strike and plan.target):
            raise Refusal("A turn has one Main action. Plan an attack or a spell, not both.")
        # With a spell, `strike` is another way to name its target.
        default_target = fighter.name if spell.is_helpful else NEAREST
        plan = replace(plan, cast=spell.name, strike="", target=plan.target or plan.strike or default_target)
    is_for_this_round = _fits_this_round(fight, fighter, plan)
    if not plan.standing:
        plan = _without_attack_if_unloaded(fighter, plan)
        if is_for_this_round and action_budget.is_mid_turn(fight, fighter) and not fighter.minors:
            plan = replace(plan, move="")
    return replace(plan, round=fight.round if is_for_this_round else fight.round + 1)


def plan_parts(fight: DrnFight, fighter: DrnFighter) -> PlanParts:
    """Return the weapons, spells and other actions that the fighter has the means for. Weapons in hand come first."""
    weapons = [*hands.held_weapons(fighter), *hands.stowed_weapons(fighter)]
    spells = magic.known_spells(fighter).values()
    fallbacks = []
    if values.potions_left(fighter):
        fallbacks.append("potion")
    if any(weapon.kind in ("bow", "crossbow") for weapon in weapons):
        fallbacks.append("reload")
    return PlanParts(
        weapons=list(dict.fromkeys(weapon.name for weapon in weapons)) or [FISTS.name],
        hostile_spells=[spell.name for spell in spells if not spell.is_helpful],
        helpful_spells=[spell.name for spell in spells if spell.is_helpful],
        fallbacks=fallbacks,
    )


def _without_attack_if_unloaded(fighter: DrnFighter, plan: Plan) -> Plan:
    """Turn a plan to shoot an unloaded crossbow that is in hand into one to reload it, which takes the Main action."""
    if plan.strike:
        for weapon in _planned_weapons(fighter, plan):
            if weapon.name in fighter.unloaded and weapon.name in fighter.hands and not hands.reload_cost(weapon):
                return replace(plan, strike="", weapon="", target="", otherwise="reload")
    return plan


def _fits_this_round(fight: DrnFight, fighter: DrnFighter, plan: Plan) -> bool:
    if not fight.round or turns.is_turn_past(fight, fighter):
        return False
    if not action_budget.is_mid_turn(fight, fighter):
        return True
    # In mid-turn, what is left must be enough for the plan's chief part.
    if plan.strike or plan.cast:
        return fighter.main or bool(plan.strike and fighter.attacks_left)
    if plan.move or has_task(plan):
        return fighter.minors > 0
    return True


def next_plan_part(fight: DrnFight, fighter: DrnFighter, plan: Plan) -> tuple[str, Act]:
    """Return the name and command of the plan's next part, or `Done` if this turn holds no more of it."""
    actor = fighter.name
    if "attack" in plan.done:
        if plan.strike and fighter.attacks_left:
            return "attack", Strike(actor=actor, target=plan.strike, weapon=plan.weapon)
        if plan.strike and fighter.off_hand and "off_hand" not in plan.done:
            return "off_hand", Strike(actor=actor, target=plan.strike, option=grips.OFF_HAND.option)
        return "", Done(actor=actor)
    # The weapon is readied before the move, which would use up every Minor action.
    if plan.strike and (readying_part := _readying_part(fighter, plan)):
        return readying_part
    if plan.move and "move" not in plan.done and not _has_arrived(fight, fighter, plan.move):
        return "move", Move(actor=actor, to=plan.move)
    if plan.cast and fighter.minors:
        spell_range = _spell_range(fighter, plan.cast)
        if move := move_into_line(fight, fighter, plan, spell_range, moves.movement(fight, fighter)):
            return "move", move
    if _is_attack_due(fight, fighter, plan):
        if plan.cast:
            return "attack", Cast(actor=actor, spell=plan.cast, target=plan.target)
        return "attack", Strike(actor=actor, target=plan.strike, weapon=plan.weapon)
    if only_moves(plan) and fighter.main and offers.in_range(fight, fighter):
        return "attack", open_strike(fighter)
    if _is_fallback_due(fighter, plan):
        return "otherwise", Manage(actor=actor, action=plan.otherwise, target="" if plan.cast else plan.target)
    return "", Done(actor=actor)


def _spell_range(fighter: DrnFighter, name: str) -> int:
    return max((spell.range for spell in fighter.sheet.spells if spell.name == name), default=1)


def _planned_weapons(fighter: DrnFighter, plan: Plan) -> list[Weapon]:
    """Return the weapon that the plan names, if it is on the sheet. A plan that names none uses what is in hand."""
    if not plan.weapon:
        return [grip.weapon for grip in grips.available(fighter)]
    weapon = fighter.sheet.weapons_by_name.get(plan.weapon)
    return [weapon] if weapon else []


def _readying_part(fighter: DrnFighter, plan: Plan) -> tuple[str, Act] | None:
    """Return the part that draws or reloads the planned weapon, if it needs either."""
    for weapon in _planned_weapons(fighter, plan):
        if plan.weapon and weapon.name not in fighter.hands and "draw" not in plan.done:
            return "draw", Manage(actor=fighter.name, action="swap", item=weapon.name)
        if weapon.name in fighter.unloaded and "reload" not in plan.done:
            return "reload", Manage(actor=fighter.name, action="reload", item=weapon.name)
    return None


def _has_arrived(fight: DrnFight, fighter: DrnFighter, goal: str) -> bool:
    """Whether the fighter is on the hex that `goal` names, or next to the ally or standing opponent that it names."""
    other = find_planned(fight, fighter, goal)
    if other is None:
        return goal == label(fighter.at)
    return not _is_fallen_opponent(fighter, other) and distance(fighter.at, other.at) == 1


def _is_fallen_opponent(fighter: DrnFighter, other: DrnFighter) -> bool:
    return not other.life and other.side != fighter.side


def _is_attack_due(fight: DrnFight, fighter: DrnFighter, plan: Plan) -> bool:
    """Whether to try the plan's strike or spell. If the rules refuse it, the choice goes back to the player."""
    if not (plan.strike or plan.cast):
        return False
    # Reloading a crossbow was this turn's Main action.
    if "reload" in plan.done and not fighter.main:
        return False
    return not _must_wait(fight, fighter, plan)


def _must_wait(fight: DrnFight, fighter: DrnFighter, plan: Plan) -> bool:
    """Whether the target stands out of reach and the plan foresaw that: it closes in, or has something else to do."""
    target_name = plan.strike or plan.target
    target = find_planned(fight, fighter, target_name)
    if target is None or _is_fallen_opponent(fighter, target):
        return False
    if plan.cast:
        reach = _spell_range(fighter, plan.cast)
    else:
        reach = max((weapon.reach for weapon in _planned_weapons(fighter, plan)), default=1)
    is_closing_in = plan.move in (target_name, NEAREST) or find_planned(fight, fighter, plan.move) is target
    return bool(plan.otherwise or is_closing_in) and not targeting.can_reach(fight, fighter, target, reach)


def _is_fallback_due(fighter: DrnFighter, plan: Plan) -> bool:
    """Whether to try the plan's `otherwise`, in a turn in which it makes no attack."""
    if not has_task(plan) or "otherwise" in plan.done:
        return False
    # A fallback of reloading or drawing has been served by the plan's own part of that name.
    if plan.otherwise in plan.done:
        return False
    # A crossbow is reloaded with the Main action.
    if plan.otherwise == "reload" and fighter.main:
        unloaded = [weapon for weapon in hands.held_weapons(fighter) if weapon.name in fighter.unloaded]
        if any(not hands.reload_cost(weapon) for weapon in unloaded):
            return True
    # The plan's move may have used up every Minor action, which is no reason to hand the turn back.
    return fighter.minors > 0 or "move" not in plan.done
