"""What follows a command by itself: the fight moves on, and plans and tactics act, until a person is awaited."""

from dataclasses import replace
from functools import partial
from itertools import chain

from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.commands import Done
from bot.rules.common import events, plans
from bot.rules.context import AnyContext, trial_dice
from bot.rules.dispatch import execute
from bot.rules.dungeon import chasing
from bot.rules.dungeon.consequences import settle
from bot.rules.state import REFEREE, Fighter, Plan

# In a dungeon that runs without its DN, one step plays at most this many rounds in which no player can act.
MAX_UNATTENDED_ROUNDS = 20


def advance_until_input(ctx: AnyContext) -> bool:
    """Play on until a person must decide something. Return whether another member's plan or tactic acted on the way."""
    fight, turns = ctx.fight, ctx.system.turns
    user = ctx.seat.user
    ctx.seat = REFEREE
    ctx.rolled = ()
    first_round = fight.round
    others_acted = False
    # While every player is down or helpless, a stall or an idle pause would have nobody to end it.
    is_unattended = _runs_without_dn(fight)
    if fight.stalled and _anyone_could_act(ctx):
        fight.stalled = False
    while fight.round and not (fight.paused == "dn" or fight.ended or fight.stalled):
        ctx.checkpoint()
        if ctx.skipping_to and (turns.stage(fight).phase == ctx.skipping_to or fight.round != first_round):
            ctx.skipping_to = ""
        awaited = turns.awaited(fight)
        if is_unattended:
            is_too_long = fight.round - first_round >= MAX_UNATTENDED_ROUNDS
            is_unattended = not (is_too_long or any(fighter.player for fighter in awaited))
            fight.acted_round = fight.awaited_round = fight.round
        if not awaited:
            turns.advance(ctx)
            if fight.dungeon:
                settle(ctx)
            continue
        fight.awaited_round = fight.round
        # An idle fight stops where someone can act, so that acting is enough to start it again.
        if fight.paused:
            break
        event_count = len(ctx.events)
        fighter = _act_for_first(ctx, awaited)
        if fighter is not None:
            if fighter.player != user and len(ctx.events) > event_count:
                others_acted = True
        elif ctx.skipping_to:
            turns.advance(ctx)
        else:
            break
        if fight.dungeon:
            settle(ctx)
    return others_acted


def _runs_without_dn(fight: AnyFight) -> bool:
    """Whether this is a dungeon that players explore against automatic foes."""
    if fight.dungeon is None or not (fight.dungeon.explores and fight.dungeon.auto):
        return False
    return any(fighter.player for fighter in fight.fighters.values())


def _anyone_could_act(ctx: AnyContext) -> bool:
    """Play the rest of a stalled round on a draft, and return whether anyone would now be awaited in it."""
    trial = replace(ctx, fight=ctx.fight.draft(), dice=trial_dice(), events=[])
    trial.fight.stalled = False
    while trial.fight.round == ctx.fight.round:
        if ctx.system.turns.awaited(trial.fight):
            return True
        ctx.system.turns.advance(trial)
    return False


def _act_for_first(ctx: AnyContext, awaited: list[Fighter]) -> Fighter | None:
    """Do one thing for the first of these fighters that has orders. Return it, or None if they all need a person."""
    for fighter in awaited:
        if _act_on_orders(ctx, fighter):
            return fighter
    return None


def _act_on_orders(ctx: AnyContext, fighter: Fighter) -> bool:
    """Do one thing for an awaited fighter, and return True. Return False if a person must decide for it."""
    fight = ctx.fight
    if fighter.tactic_once and fighter.tactic_window not in (-1, fight.window):
        fighter.tactic = ""
        fighter.tactic_once = False
    if fighter.passing >= fight.round:
        ctx.system.turns.finish(ctx, fighter)
    elif fighter.plan is not None and plans.is_due(fight, fighter):
        _follow_plan(ctx, fighter, fighter.plan)
    elif fighter.tactic and (fight.opponents(fighter) or _has_unseen_foe(fight)):
        if any(offer.group == "question" for offer in ctx.system.choices.dn_offers(fight)):
            return False
        fighter.tactic_window = fight.window
        if not _follow_tactic(ctx, fighter):
            ctx.system.turns.finish(ctx, fighter)
    elif fighter.away:
        ctx.system.turns.finish(ctx, fighter)
    else:
        return False
    return True


def _has_unseen_foe(fight: AnyFight) -> bool:
    return fight.dungeon is not None and any(other.unseen and other.life for other in fight.fighters.values())


def _follow_tactic(ctx: AnyContext, fighter: Fighter) -> bool:
    """Carry out the first legal command that the fighter's tactic gives. Return whether there was one."""
    fight = ctx.fight
    if fight.dungeon is None:
        choices = ctx.system.choices.tactic_commands(fight, fighter, fighter.tactic)
    else:
        known = visibility.without_hidden(fight, fighter)
        by_tactic = (
            ctx.system.choices.tactic_commands(known, fighter, fighter.tactic) if known.opponents(fighter) else ()
        )
        choices = chain(
            chasing.through_doors(ctx.system, fight, fighter), by_tactic, chasing.into_sight(ctx.system, fight, fighter)
        )
    return any(ctx.attempt(partial(execute, ctx, command)) is None for command in choices)


def _follow_plan(ctx: AnyContext, fighter: Fighter, plan: Plan) -> None:
    """Carry out the next part of the plan. If the rules refuse it, hand the choice back to the player."""
    known = visibility.without_hidden(ctx.fight, fighter) if ctx.fight.dungeon else ctx.fight
    part, command = ctx.system.choices.next_plan_part(known, fighter, plan)
    if isinstance(command, Done):
        ctx.system.turns.finish(ctx, fighter)
        return
    refusal = plans.why_handed_back(ctx.fight, fighter, command)
    if refusal is None:
        refusal = ctx.attempt(partial(execute, ctx, replace(command, say=plan.say)))
    parts_done = plan.done | {part}
    if refusal is None:
        fighter.plan = replace(plan, done=parts_done, say="", trouble="")
    else:
        fighter.plan = replace(plan, done=parts_done, handed_back=ctx.fight.window, trouble=refusal.message)
        ctx.whisper(events.PlanHandedBack(who=fighter.name, trouble=refusal.message))
