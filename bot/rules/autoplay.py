"""What follows a command by itself: the fight moves on, and plans and tactics act, until a person is awaited."""

from dataclasses import replace
from functools import partial

from bot.rules import commands as c
from bot.rules.common import plans
from bot.rules.context import AnyContext
from bot.rules.dice import Dice
from bot.rules.dispatch import execute
from bot.rules.state import REFEREE, Fighter


def advance_until_input(ctx: AnyContext) -> bool:
    """Go on until a person is awaited. True if someone else's plan or tactic acted on the way."""
    fight, turns = ctx.fight, ctx.system.turns
    user, ctx.seat, ctx.rolled = ctx.seat.user, REFEREE, ()
    others_acted, began = False, fight.round
    if fight.stalled and _anyone_could_act(ctx):
        fight.stalled = False
    while fight.round and not (fight.paused == "dn" or fight.ended or fight.stalled):
        if ctx.skipping_to and (turns.stage(fight).phase == ctx.skipping_to or fight.round != began):
            ctx.skipping_to = ""
        waiting = turns.awaited(fight)
        if not waiting:
            turns.advance(ctx)
            continue
        fight.awaited_round = fight.round
        # An idle fight stops where someone can act, so that acting is enough to start it again.
        if fight.paused:
            break
        told = len(ctx.events)
        fighter = next((f for f in waiting if _act_unbidden(ctx, f)), None)
        if fighter is not None:
            others_acted |= fighter.player != user and len(ctx.events) > told
        elif ctx.skipping_to:
            turns.advance(ctx)
        else:
            break
    return others_acted


def _anyone_could_act(ctx: AnyContext) -> bool:
    trial = replace(ctx, fight=ctx.fight.draft(), dice=Dice(lambda sides: 0), events=[])
    trial.fight.stalled = False
    while trial.fight.round == ctx.fight.round:
        if ctx.system.turns.awaited(trial.fight):
            return True
        ctx.system.turns.advance(trial)
    return False


def _act_unbidden(ctx: AnyContext, fighter: Fighter) -> bool:
    """Do one thing for an awaited fighter that has its orders. False if a person must decide."""
    fight = ctx.fight
    if fighter.tactic_once and fighter.tactic_window not in (-1, fight.window):
        fighter.tactic, fighter.tactic_once = "", False
    if fighter.passing >= fight.round:
        ctx.system.turns.done(ctx, fighter)
    elif plans.is_due(fight, fighter):
        _follow_plan(ctx, fighter)
    elif fighter.tactic and fight.opponents(fighter):
        if any(offer.group == "question" for offer in ctx.system.choices.for_dn(fight)):
            return False
        fighter.tactic_window = fight.window
        tries = ctx.system.choices.tactic(fight, fighter, fighter.tactic)
        if all(ctx.attempt(partial(execute, ctx, command)) for command in tries):
            ctx.system.turns.done(ctx, fighter)
    elif fighter.away:
        ctx.system.turns.done(ctx, fighter)
    else:
        return False
    return True


def _follow_plan(ctx: AnyContext, fighter: Fighter) -> None:
    plan = fighter.plan
    assert plan is not None
    part, command = ctx.system.choices.follow(ctx.fight, fighter, plan)
    if isinstance(command, c.Done):
        ctx.system.turns.done(ctx, fighter)
        return
    refusal = plans.outdated_move(ctx.fight, fighter, command)
    refusal = refusal or ctx.attempt(partial(execute, ctx, replace(command, say=plan.say)))
    if refusal is None:
        fighter.plan = replace(plan, done=plan.done | {part}, say="", trouble="")
    else:
        fighter.plan = replace(plan, done=plan.done | {part}, handed_back=ctx.fight.window, trouble=refusal.message)
        ctx.whisper("handed_back", fighter, trouble=refusal.message)
