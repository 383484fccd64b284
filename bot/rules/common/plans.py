"""Orders given in advance: a player's plan, and a tactic for the DN's fighters."""

from dataclasses import replace

from bot.rules import names, visibility
from bot.rules.api import TACTICS, AnyFight
from bot.rules.commands import Act, Auto, Move, SetPlan
from bot.rules.common import actors, events, moving
from bot.rules.context import AnyContext
from bot.rules.refusal import Refusal
from bot.rules.state import NEAREST, Fight, Fighter, FighterT
from bot.rules.targets import is_nearest
from bot.rules.text import fold_name


def set_plan(ctx: AnyContext, fighter: Fighter, command: SetPlan) -> None:
    fight, plan = ctx.fight, command.plan
    if plan is None:
        if fighter.plan is None and fighter.passing < max(1, fight.round):
            raise Refusal(f"{fighter.name} has no plan to clear. Make one with /plan.")
        fighter.plan, fighter.passing = None, 0
        ctx.whisper(events.PlanCleared(who=fighter.name))
        return

    def name(text: str) -> str:
        return text and (NEAREST if is_nearest(text) else ctx.target(fighter, text).name)

    fighter.passing, fighter.tactic = 0, ""
    move = plan.move
    if move:
        move = NEAREST if is_nearest(move) else str(moving.goal_of(ctx, fighter, move))
    plan = replace(plan, move=move, strike=name(plan.strike), target=name(plan.target), say=command.say)
    plan = replace(plan, done=frozenset(), handed_back=-1, trouble="")
    if plan.strike and plan.strike != NEAREST:
        target = ctx.target(fighter, plan.strike)
        if target.side == fighter.side or not target.life:
            why = "on the same side" if target.life else "down already"
            raise Refusal(f"{target.name} is {why}. Plan against a standing foe, or the nearest.")
    if (plan.weapon or plan.option) and not plan.strike:
        raise Refusal("A weapon or an option needs someone to strike. Add the option strike.")
    plan = fighter.plan = ctx.system.choices.validate_plan(fight, fighter, plan)
    if plan.round > fight.round and any(f is fighter for f in actors.awaited(ctx.system, fight)):
        fighter.passing = fight.round
    ctx.whisper(events.Planned(who=fighter.name, plan=replace(plan, say=""), unit=ctx.system.round_name))


def is_due(fight: AnyFight, fighter: Fighter) -> bool:
    """A standing plan rests while there is nobody to fight."""
    plan = fighter.plan
    if plan is None or plan.round != fight.round or plan.handed_back == fight.window:
        return False
    return not plan.standing or bool(fight.opponents(fighter))


def find_planned(fight: Fight[FighterT], fighter: FighterT, name: str) -> FighterT | None:
    """The fighter that a plan names, if it is still in sight."""
    other = fight.nearest(fighter) if name == NEAREST else fight.fighters.get(name)
    return other if other and not visibility.is_hidden(fight, other) else None


def outdated_move(fight: AnyFight, fighter: Fighter, command: Act) -> Refusal | None:
    """Closing with a fallen foe is legal, but it is not what was planned."""
    other = fight.fighters.get(command.to) if isinstance(command, Move) else None
    if other and other.side != fighter.side and not other.life and not visibility.is_hidden(fight, other):
        return Refusal(f"{other.name} is down. Choose another move.")
    return None


def set_tactic(ctx: AnyContext, command: Auto) -> None:
    stop = fold_name(command.tactic) in ("off", "stop", "none")
    tactic = names.resolve(command.tactic, TACTICS, "tactic") if command.tactic and not stop else ""
    chosen = actors.select(ctx.fight, command.target or "foes")
    for fighter in chosen:
        fighter.tactic = "" if stop else tactic or ctx.system.choices.default_tactic(fighter)
        fighter.tactic_once, fighter.tactic_window = command.once, -1
    for_one = ctx.system.turns.spans.window if command.once else ""
    ctx.whisper(events.TacticsSet(tactics={f.name: f.tactic for f in chosen}, for_one=for_one))
