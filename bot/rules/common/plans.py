"""Orders that are given in advance: a player's plan, or an automatic fighter's tactic. `autoplay.py` follows them."""

from collections.abc import Iterator
from dataclasses import replace

from bot.rules import names, visibility
from bot.rules.api import TACTICS, AnyFight, Movement
from bot.rules.commands import Act, Auto, Move, SetPlan, Strike
from bot.rules.common import actors, areas, events, moving, selecting, tactics
from bot.rules.context import AnyContext
from bot.rules.refusal import Refusal
from bot.rules.state import NEAREST, Fight, Fighter, FighterT, Plan
from bot.rules.targets import has_opponent_in_line, is_nearest
from bot.rules.text import fold_name

# As a plan's `otherwise`, this lets the fighter's strike go, so that it is not asked about that.
HOLD = "hold"
# These are in the form that `fold_name` gives.
_WORDS_FOR_HOLD = (HOLD, "nothing", "donothing", "wait")


def set_plan(ctx: AnyContext, fighter: Fighter, command: SetPlan) -> None:
    """Give a fighter a plan, in place of any plan, pass or tactic that it had. A plan of None clears its plan and pass.

    A fighter who is awaited, and whose plan is for a later round, passes the rest of this one.
    """
    fight = ctx.fight
    if command.plan is None:
        _clear_plan(ctx, fighter)
        return
    fighter.passing = 0
    fighter.tactic = ""
    plan = replace(
        command.plan,
        move=_resolve_move(ctx, fighter, command.plan.move),
        strike=_resolve_target(ctx, fighter, command.plan.strike),
        target=_resolve_target(ctx, fighter, command.plan.target),
        otherwise=HOLD if fold_name(command.plan.otherwise) in _WORDS_FOR_HOLD else command.plan.otherwise,
        say=command.say,
        done=frozenset(),
        handed_back=-1,
        trouble="",
    )
    _validate_strike(ctx, fighter, plan)
    plan = ctx.system.choices.validate_plan(fight, fighter, plan)
    fighter.plan = plan
    if plan.round > fight.round and any(other is fighter for other in actors.awaited(ctx.system, fight)):
        fighter.passing = fight.round
    ctx.whisper(events.Planned(who=fighter.name, plan=replace(plan, say=""), unit=ctx.system.round_name))
    for part in _parts_left_out(command.plan, plan):
        ctx.whisper(events.PlanTrimmed(who=fighter.name, part=part, unit=ctx.system.round_name))
    areas.foresee(ctx, fighter, plan)


def _parts_left_out(asked: Plan, accepted: Plan) -> Iterator[str]:
    """Yield the name of each part of a plan that the rule system has dropped, because its round cannot hold it."""
    if asked.move and not accepted.move:
        yield "move"
    # Beside a spell, `strike` only names its target.
    if asked.strike and not asked.cast and not accepted.strike:
        yield "strike"
    if asked.cast and not accepted.cast:
        yield "spell"
    if asked.otherwise and not accepted.otherwise:
        yield "other action"


def _clear_plan(ctx: AnyContext, fighter: Fighter) -> None:
    is_passing = fighter.passing > 0 and fighter.passing >= ctx.fight.round
    if fighter.plan is None and not is_passing:
        raise Refusal(f"{fighter.name} has no plan to clear. Make one with /plan.")
    fighter.plan = None
    fighter.passing = 0
    ctx.whisper(events.PlanCleared(who=fighter.name))


def _resolve_move(ctx: AnyContext, fighter: Fighter, text: str) -> str:
    """Return where to move as a plan stores it: a goal with whole names, `NEAREST`, or empty for no move."""
    if not text:
        return ""
    return NEAREST if is_nearest(text) else str(moving.parse_goal(ctx, fighter, text))


def _resolve_target(ctx: AnyContext, fighter: Fighter, text: str) -> str:
    """Return a target as a plan stores it: a whole name, `NEAREST`, the hex of an area, or empty for no target."""
    if not text:
        return ""
    if hex_label := areas.planned_hex(ctx.fight, text):
        return hex_label
    return NEAREST if is_nearest(text) else ctx.target(fighter, text).name


def _validate_strike(ctx: AnyContext, fighter: Fighter, plan: Plan) -> None:
    """Refuse a plan to strike an ally or one of the fallen, and one that says how to strike but not whom."""
    if plan.strike and plan.strike != NEAREST and not areas.planned_hex(ctx.fight, plan.strike):
        target = ctx.target(fighter, plan.strike)
        if target.side == fighter.side or not target.life:
            reason = "on the same side" if target.life else "down already"
            raise Refusal(f"{target.name} is {reason}. Plan against a standing foe, or the nearest.")
    if (plan.weapon or plan.option) and not plan.strike:
        raise Refusal("A weapon or an option needs someone to strike. Add the option strike.")


def is_due(fight: AnyFight, fighter: Fighter) -> bool:
    """Whether the fighter has a plan to follow in this window.

    A plan that was handed back waits for the next window, and a standing plan rests while there is nobody to fight.
    """
    plan = fighter.plan
    if plan is None or plan.round != fight.round or plan.handed_back == fight.window:
        return False
    return not plan.standing or bool(fight.opponents(fighter))


def is_pending(fight: AnyFight, fighter: Fighter) -> bool:
    """Whether the fighter has a plan whose last part is still to come. A spent plan stays until its round ends."""
    plan = fighter.plan
    if plan is None:
        return False
    if plan.standing or plan.round > fight.round:
        return True
    if plan.strike or plan.cast or has_task(plan):
        return plan.done <= {"move"}
    return "move" not in plan.done


def find_planned(fight: Fight[FighterT], fighter: FighterT, name: str) -> FighterT | None:
    """Return the fighter that a plan names, or None if it is not in sight any more. `name` may be `NEAREST`."""
    if name == NEAREST:
        return fight.nearest(fighter)
    target = fight.fighters.get(name)
    if target is None or visibility.is_hidden(fight, target) or (target.unseen and fighter.side == "party"):
        return None
    return target


def with_part_done(plan: Plan, part: str) -> Plan:
    """Return the plan with a note that this part of it has been tried."""
    return replace(plan, done=plan.done | {part})


def move_into_line(fight: AnyFight, fighter: Fighter, plan: Plan, spell_range: int, movement: Movement) -> Move | None:
    """Return the move that a plan to cast at the nearest foe needs in a dungeon while no foe is in line, or None.

    A plan that has a move or an `otherwise` of its own has said what to do, and gets none.
    """
    if fight.dungeon is None or plan.target != NEAREST or plan.move or plan.otherwise or "move" in plan.done:
        return None
    target = fight.nearest(fighter)
    if target is None or spell_range <= 1 or has_opponent_in_line(fight, fighter):
        return None
    return next(tactics.into_range(fight, fighter, target, spell_range, movement), None)


def only_moves(plan: Plan) -> bool:
    """Whether the plan moves, and says nothing of what the fighter is to do with its strike."""
    return bool(plan.move) and not (plan.strike or plan.cast or plan.otherwise)


def has_task(plan: Plan) -> bool:
    """Whether the plan's `otherwise` is a `/manage` action."""
    return plan.otherwise not in ("", HOLD)


def open_strike(fighter: Fighter) -> Strike:
    """Return the part that stands for a strike which the plan does not settle. It is always handed back."""
    return Strike(actor=fighter.name, target="")


def why_handed_back(fight: AnyFight, fighter: Fighter, command: Act) -> Refusal | None:
    """Return why a plan's command goes back to the player without being tried, or None if it is to be tried.

    That is so for an `open_strike`, and for a move to close with an opponent who has fallen, which is legal but is not
    what the player planned.
    """
    if command == open_strike(fighter):
        return Refusal(f"The plan only moves, and {fighter.name} has someone to attack. Choose whom, or tap Done.")
    if not isinstance(command, Move):
        return None
    target = fight.fighters.get(command.to)
    if target is None or visibility.is_hidden(fight, target) or target.unseen:
        return None
    if target.side != fighter.side and not target.life:
        return Refusal(f"{target.name} is down. Choose another move.")
    return None


def set_tactic(ctx: AnyContext, command: Auto) -> None:
    """Make fighters automatic, or with the tactic `off` take them back, hidden or not. Only the DN is told."""
    turning_off = fold_name(command.tactic) in ("off", "stop", "none")
    tactic = ""
    if command.tactic and not turning_off:
        tactic = names.resolve(command.tactic, TACTICS, "tactic")
    # An order for one window would be over before the hidden could follow it.
    with_hidden = turning_off or not command.once
    fighters = selecting.select(ctx.fight, command.target or "foes", with_hidden=with_hidden)
    for fighter in fighters:
        if turning_off:
            fighter.tactic = ""
        else:
            fighter.tactic = tactic or ctx.system.choices.default_tactic(fighter)
        fighter.tactic_once = command.once
        fighter.tactic_window = -1
    for_one = ctx.system.turns.spans.window if command.once else ""
    tactics_by_name = {fighter.name: fighter.tactic for fighter in fighters}
    hidden = [fighter.name for fighter in fighters if fighter.tactic and visibility.is_hidden(ctx.fight, fighter)]
    ctx.whisper(events.TacticsSet(tactics=tactics_by_name, for_one=for_one, dormant=tuple(hidden)))
