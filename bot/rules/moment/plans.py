"""Plans in Moment: which Moment a plan is for, and in which phase each of its parts is carried out."""

from dataclasses import replace

from bot.rules.commands import Act, Cast, Done, Manage, Move, Strike
from bot.rules.common.plans import find_planned
from bot.rules.grid import hexes
from bot.rules.grid.hexes import distance
from bot.rules.moment import inventory, legality, management, phases
from bot.rules.moment.state import PHASES, MomentFight, MomentFighter
from bot.rules.moment.strike_options import OPTIONS, PLAIN, parse_option
from bot.rules.refusal import Refusal
from bot.rules.state import NEAREST, Plan


def validate_plan(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> Plan:
    """Return the plan with whole names in it, and with its `round` set. Refuse one that could never be carried out."""
    option = parse_option(plan.option)
    if option is not PLAIN and (reason := option.why_unavailable(fight, fighter)):
        raise Refusal(f"{reason}. Plan without the option.")
    weapon = inventory.parse_weapon(fighter, plan.weapon).name if plan.weapon else ""
    otherwise = management.parse_action(plan.otherwise) if plan.otherwise else ""
    plan = replace(plan, option=option.name, weapon=weapon, otherwise=otherwise)
    if plan.cast:
        source = inventory.parse_spell_source(fighter, plan.cast)
        if plan.option or plan.weapon or (plan.strike and plan.target):
            raise Refusal("A spell is the Moment's one strike. Plan a weapon's strike or a spell, not both.")
        default_target = fighter.name if inventory.spell_of(source).helps else NEAREST
        plan = replace(plan, cast=source.name, strike="", target=plan.target or plan.strike or default_target)
    moment = fight.round if _fits_this_moment(fight, fighter, plan) else fight.round + 1
    return replace(plan, round=max(1, moment))


def _fits_this_moment(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> bool:
    """Whether the plan is for this Moment, and not the next.

    Someone who is awaited gets on with whatever is left. Anyone else waits for a Moment that holds the whole plan.
    """
    still_open = [_is_still_open(fight, fighter, phase) for phase in _planned_phases(fight, fighter, plan)]
    if not still_open:
        return True
    return any(still_open) if phases.is_awaited(fight, fighter) else all(still_open)


def _planned_phases(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> list[str]:
    """Return the phases in which the plan means to act. Management counts only if there is nothing else."""
    planned = []
    if plan.move:
        planned.append("movement")
    if plan.cast:
        planned.append("magic")
    if plan.strike:
        planned.append(_strike_phase(fight, fighter, plan))
    if plan.otherwise and not planned:
        planned.append("management")
    return planned


def _is_still_open(fight: MomentFight, fighter: MomentFighter, phase: str) -> bool:
    """Whether the fighter's part of the phase is not past in this Moment, and it has not spent what that takes."""
    if phase == fight.phase:
        is_past = fighter.side == "party" and fight.side == "foe"
    else:
        is_past = PHASES.index(phase) < PHASES.index(fight.phase)
    if is_past:
        return False
    if phase == "movement":
        return not (fighter.moved or fighter.stopped)
    if phase == "management":
        return not (fighter.struck or fighter.managed)
    return not fighter.struck


def _strike_phase(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> str:
    """Return the phase for the plan's strike.

    One who closes in means to strike in Melee, and one who stays off with a missile weapon means to shoot.
    """
    if plan.option:
        return OPTIONS[plan.option].phase
    named_weapon = inventory.weapons(fighter).get(plan.weapon)
    weapons = (named_weapon,) if named_weapon else fighter.sheet.arms
    if not any(weapon.melee for weapon in weapons):
        return "missile"
    if _stays_off(fight, fighter, plan) and any(weapon.range for weapon in weapons):
        return "missile"
    return "melee"


def _stays_off(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> bool:
    """Whether the fighter is not next to the plan's target, and does not plan to go there."""
    target = find_planned(fight, fighter, plan.strike)
    if target and distance(fighter.at, target.at) == 1:
        return False
    destination = hexes.parse(plan.move)
    if target and destination is not None and plan.move not in fight.fighters:
        return distance(destination, target.at) > 1
    return plan.move in ("", "away") or plan.move.startswith("away from ")


def next_plan_part(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> tuple[str, Act]:
    """Return the name and command of the plan's next part, or `Done` if this phase holds no more of it.

    A target that is merely out of reach gives way to `otherwise`. With any other trouble the command is returned all
    the same, so that its refusal hands the choice back to the player.
    """
    actor = fighter.name
    if plan.strike and "strike" not in plan.done and _is_time_to_strike(fight, fighter, plan):
        return "strike", Strike(actor=actor, target=plan.strike, weapon=plan.weapon, option=plan.option)
    if plan.move and "move" not in plan.done and _is_time_to_move(fight, fighter, plan):
        return "move", Move(actor=actor, to=plan.move, pace=OPTIONS.get(plan.option, PLAIN).planned_pace)
    if plan.cast and "cast" not in plan.done and _is_time_to_cast(fight, fighter, plan):
        return "cast", Cast(actor=actor, spell=plan.cast, target=plan.target)
    if plan.otherwise and "otherwise" not in plan.done and fight.phase == "management":
        return "otherwise", Manage(actor=actor, action=plan.otherwise, target="" if plan.cast else plan.target)
    return "", Done(actor=actor)


def _is_time_to_strike(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> bool:
    # Melee is the last chance for a strike that was meant for an earlier phase.
    if fighter.struck or fight.phase not in ("melee", _strike_phase(fight, fighter, plan)):
        return False
    if not plan.otherwise or fight.phase == "movement":
        return True
    find_targets = legality.melee_targets if fight.phase == "melee" else legality.missile_targets
    return not _is_out_of_reach(fight, fighter, plan.strike, find_targets(fight, fighter))


def _is_time_to_move(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> bool:
    """Whether it is Movement, and the fighter is not already next to whomever it means to close with."""
    if fight.phase != "movement":
        return False
    other = find_planned(fight, fighter, plan.move)
    if other is None or distance(fighter.at, other.at) != 1:
        return True
    # A move at a fallen opponent is tried, so that it is handed back.
    return other.side != fighter.side and not other.life


def _is_time_to_cast(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> bool:
    if fight.phase != "magic":
        return False
    if not plan.otherwise:
        return True
    source = inventory.spell_sources(fighter).get(plan.cast)
    reachable = legality.spell_targets(fight, fighter, inventory.spell_of(source)) if source else []
    return not _is_out_of_reach(fight, fighter, plan.target, reachable)


def _is_out_of_reach(fight: MomentFight, fighter: MomentFighter, name: str, reachable: list[MomentFighter]) -> bool:
    """Whether the fighter of this name stands in sight, but is not one of `reachable`."""
    target = find_planned(fight, fighter, name)
    if target is None or not target.life:
        return False
    return not any(other is target for other in reachable)
