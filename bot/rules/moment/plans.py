"""Plans in Moment: which Moment a plan is for, and in which phase each of its parts is carried out."""

from dataclasses import replace

from bot.rules.api import PlanParts
from bot.rules.commands import Act, Cast, Done, Manage, Move, Strike
from bot.rules.common.plans import find_planned, has_task, move_into_line, only_moves, open_strike
from bot.rules.grid import hexes
from bot.rules.grid.hexes import distance
from bot.rules.moment import inventory, legality, management, movement, phases, strike, values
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
    otherwise = management.parse_action(plan.otherwise) if has_task(plan) else plan.otherwise
    plan = replace(plan, option=option.name, weapon=weapon, otherwise=otherwise)
    if plan.cast:
        source = inventory.parse_spell_source(fighter, plan.cast)
        if plan.option or plan.weapon or (plan.strike and plan.target):
            raise Refusal("A spell is the Moment's one strike. Plan a weapon's strike or a spell, not both.")
        if reason := legality.why_no_spell(fight, fighter, source):
            raise Refusal(f"{reason}. Plan something else.")
        default_target = fighter.name if inventory.spell_of(source).helps else NEAREST
        plan = replace(plan, cast=source.name, strike="", target=plan.target or plan.strike or default_target)
    if not fight.round or not _fits_this_moment(fight, fighter, plan):
        return replace(plan, round=fight.round + 1)
    if not plan.standing:
        plan = _without_lost_parts(fight, fighter, plan)
    return replace(plan, round=fight.round)


def plan_parts(fight: MomentFight, fighter: MomentFighter) -> PlanParts:
    """Return the weapons, spells and Management actions that the fighter has the means for."""
    weapons = [weapon.name for weapon in fighter.arms if not weapon.uses or inventory.uses_left(fighter, weapon)]
    sources = legality.castable_sources(fight, fighter)
    fallbacks = []
    if inventory.potions_left(fighter):
        fallbacks.append("potion")
    if values.has_learned(fight, fighter, "healer"):
        fallbacks.append("bind")
    if any(weapon.load for weapon in fighter.arms):
        fallbacks.append("reload")
    if any("shaken" in ally.conditions and ally is not fighter for ally in fight.allies(fighter)):
        fallbacks.append("rally")
    return PlanParts(
        weapons=list(dict.fromkeys(weapons)) or [inventory.melee_weapon(fighter).name],
        hostile_spells=[source.name for source in sources if not inventory.spell_of(source).helps],
        helpful_spells=[source.name for source in sources if inventory.spell_of(source).helps],
        fallbacks=fallbacks,
    )


def _without_lost_parts(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> Plan:
    """Return the plan without those of its parts for which it is too late in this Moment."""
    if plan.strike and not _is_still_open(fight, fighter, _strike_phase(fight, fighter, plan)):
        plan = replace(plan, strike="", weapon="", option="")
    if plan.move and not _is_still_open(fight, fighter, "movement"):
        plan = replace(plan, move="")
    if plan.cast and not _is_still_open(fight, fighter, "magic"):
        plan = replace(plan, cast="", target="")
    if has_task(plan) and not _is_still_open(fight, fighter, "management"):
        plan = replace(plan, otherwise="")
    return plan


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
    if has_task(plan) and not planned:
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
    return not fighter.struck or (phase != "magic" and fighter.attacks_left > 0)


def _strike_phase(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> str:
    """Return the phase for the plan's strike.

    One who closes in means to strike in Melee, and one who stays off with a missile weapon means to shoot.
    """
    if plan.option:
        return OPTIONS[plan.option].phase
    named_weapon = inventory.weapons(fighter).get(plan.weapon)
    weapons = (named_weapon,) if named_weapon else fighter.arms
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
    destination = hexes.parse(plan.move) if fight.field.is_label(plan.move) else None
    if target and destination is not None and plan.move not in fight.fighters:
        return distance(destination, target.at) > 1
    return plan.move in ("", "away") or plan.move.startswith("away from ")


def next_plan_part(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> tuple[str, Act]:
    """Return the name and command of the plan's next part, or `Done` if this phase holds no more of it.

    A target that is merely out of reach gives way to `otherwise`. With any other trouble the command is returned all
    the same, so that its refusal hands the choice back to the player.
    """
    actor = fighter.name
    has_strike_to_make = plan.strike and ("strike" not in plan.done or fighter.attacks_left)
    if has_strike_to_make and _is_time_to_strike(fight, fighter, plan):
        command = Strike(actor=actor, target=plan.strike, weapon=plan.weapon, option=plan.option)
        return "strike", strike.with_usual_option(fight, fighter, command)
    if plan.move and "move" not in plan.done and _is_time_to_move(fight, fighter, plan):
        return "move", Move(actor=actor, to=plan.move, pace=OPTIONS.get(plan.option, PLAIN).planned_pace)
    if plan.cast and fight.phase == "movement" and (source := inventory.spell_sources(fighter).get(plan.cast)):
        spell_range = inventory.spell_of(source).range
        if move := move_into_line(fight, fighter, plan, spell_range, movement.movement(fight, fighter, "walk")):
            return "move", move
    if plan.cast and "cast" not in plan.done and _is_time_to_cast(fight, fighter, plan):
        return "cast", Cast(actor=actor, spell=plan.cast, target=plan.target)
    if only_moves(plan) and fight.phase not in plan.done and _has_someone_to_strike(fight, fighter):
        return fight.phase, open_strike(fighter)
    if has_task(plan) and "otherwise" not in plan.done and fight.phase == "management":
        return "otherwise", Manage(actor=actor, action=plan.otherwise, target="" if plan.cast else plan.target)
    return "", Done(actor=actor)


def _has_someone_to_strike(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether an awaited fighter has an opponent to strike or to cast at, in one of the phases after Movement."""
    if fight.phase != "magic":
        return fight.phase == "melee"
    spells = map(inventory.spell_of, legality.castable_sources(fight, fighter))
    return any(legality.spell_targets(fight, fighter, spell) for spell in spells if not spell.helps)


def _is_time_to_strike(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> bool:
    # Melee is the last chance for a strike that was meant for an earlier phase.
    is_spent = fighter.struck and not fighter.attacks_left
    if is_spent or fight.phase not in ("melee", _strike_phase(fight, fighter, plan)):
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
