"""A plan for one turn: ready the weapon, move, attack."""

from dataclasses import replace

from bot.rules.commands import Act, Cast, Done, Manage, Move, Strike
from bot.rules.common.plans import find_planned
from bot.rules.drn import action_budget, attack, hands, magic, minor_actions, strike, turns
from bot.rules.drn.gear import Weapon
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.grid.hexes import distance, label
from bot.rules.refusal import Refusal
from bot.rules.state import NEAREST, Plan


def validate_plan(fight: DrnFight, fighter: DrnFighter, plan: Plan) -> Plan:
    if strike.read_option(plan.option):
        raise Refusal("With two weapons in hand, a planned attack makes both swings. Plan without the option.")
    weapon = plan.weapon and hands.read_weapon(fighter, plan.weapon).name
    plan = replace(plan, weapon=weapon, otherwise=plan.otherwise and minor_actions.read_action(plan.otherwise))
    if plan.cast:
        spell = magic.read_spell(fighter, plan.cast)
        if weapon or (plan.strike and plan.target):
            raise Refusal("A turn has one Main action. Plan an attack or a spell, not both.")
        usual = fighter.name if spell.helps else NEAREST
        plan = replace(plan, cast=spell.name, strike="", target=plan.target or plan.strike or usual)
    return replace(plan, round=fight.round + (not _fits_this_round(fight, fighter, plan)))


def _fits_this_round(fight: DrnFight, fighter: DrnFighter, plan: Plan) -> bool:
    if not fight.round or turns.turn_is_past(fight, fighter):
        return False
    if not action_budget.under_way(fight, fighter):
        return True
    # In mid-turn, what is left must be enough for the plan's chief part.
    return fighter.main if plan.strike or plan.cast else bool(fighter.minors) or not (plan.move or plan.otherwise)


def _weapons(fighter: DrnFighter, plan: Plan) -> list[Weapon]:
    named = fighter.sheet.arms.get(plan.weapon)
    return [named] if named else [] if plan.weapon else [grip.weapon for grip in strike.grips(fighter)]


def _make_ready(fighter: DrnFighter, plan: Plan) -> tuple[str, Act] | None:
    """This comes before the move, which would use up every Minor action."""
    for weapon in _weapons(fighter, plan):
        if plan.weapon and weapon.name not in fighter.hands and "draw" not in plan.done:
            return "draw", Manage(actor=fighter.name, action="swap", item=weapon.name)
        if weapon.name in fighter.unloaded and "reload" not in plan.done:
            return "reload", Manage(actor=fighter.name, action="reload", item=weapon.name)
    return None


def _has_arrived(fight: DrnFight, fighter: DrnFighter, goal: str) -> bool:
    other = find_planned(fight, fighter, goal)
    if other is None:
        return goal == label(fighter.at)
    return bool(other.life or other.side == fighter.side) and distance(fighter.at, other.at) == 1


def _must_wait(fight: DrnFight, fighter: DrnFighter, plan: Plan) -> bool:
    """The target stands out of reach, and the plan foresaw that: it is closing in, or has something else to do."""
    name = plan.strike or plan.target
    target = find_planned(fight, fighter, name)
    if target is None or (not target.life and target.side != fighter.side):
        return False
    if plan.cast:
        tiles = max((spell.range for spell in fighter.sheet.spells if spell.name == plan.cast), default=1)
    else:
        tiles = max((weapon.range or 1 for weapon in _weapons(fighter, plan)), default=1)
    closing = plan.move in (name, NEAREST) or find_planned(fight, fighter, plan.move) is target
    return bool(plan.otherwise or closing) and not attack.reaches(fight, fighter, target, tiles)


def follow(fight: DrnFight, fighter: DrnFighter, plan: Plan) -> tuple[str, Act]:
    me = fighter.name
    if "attack" in plan.done:
        if plan.strike and fighter.off_hand and "off_hand" not in plan.done:
            return "off_hand", Strike(actor=me, target=plan.strike, option=strike.OFF_HAND)
        return "", Done(actor=me)
    if plan.strike and (readying := _make_ready(fighter, plan)):
        return readying
    if plan.move and "move" not in plan.done and not _has_arrived(fight, fighter, plan.move):
        return "move", Move(actor=me, to=plan.move)
    # Winding a crossbow was this turn's Main action.
    wound = "reload" in plan.done and not fighter.main
    if (plan.strike or plan.cast) and not wound and not _must_wait(fight, fighter, plan):
        if plan.cast:
            return "attack", Cast(actor=me, spell=plan.cast, target=plan.target)
        return "attack", Strike(actor=me, target=plan.strike, weapon=plan.weapon)
    # A fallback of reloading has been served by the plan's own reload.
    if (
        plan.otherwise
        and plan.done.isdisjoint(("otherwise", plan.otherwise))
        and (fighter.minors or "move" not in plan.done)
    ):
        return "otherwise", Manage(actor=me, action=plan.otherwise, target="" if plan.cast else plan.target)
    return "", Done(actor=me)
