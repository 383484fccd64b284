"""What follows a command by itself: the fight moves on, and plans and tactics act, until a person is awaited."""

from dataclasses import replace
from functools import partial

from bot.rules import commands as c
from bot.rules.common import plans
from bot.rules.dice import Dice
from bot.rules.dispatch import carry_out
from bot.rules.play import AnyPlay
from bot.rules.state import REFEREE, Fighter


def run_on(play: AnyPlay) -> bool:
    """Go on until a person is awaited. True if someone else's plan or tactic acted on the way."""
    fight, turns = play.fight, play.system.turns
    user, play.seat, play.rolled = play.seat.user, REFEREE, ()
    others_acted, began = False, fight.round
    if fight.stalled and _anyone_could_act(play):
        fight.stalled = False
    while fight.round and not (fight.paused == "dn" or fight.ended or fight.stalled):
        if play.skipping_to and (turns.stage(fight).phase == play.skipping_to or fight.round != began):
            play.skipping_to = ""
        waiting = turns.awaited(fight)
        if not waiting:
            turns.advance(play)
            continue
        fight.awaited_round = fight.round
        # An idle fight stops where someone can act, so that acting is enough to start it again.
        if fight.paused:
            break
        told = len(play.events)
        fighter = next((f for f in waiting if _act_unbidden(play, f)), None)
        if fighter is not None:
            others_acted |= fighter.player != user and len(play.events) > told
        elif play.skipping_to:
            turns.advance(play)
        else:
            break
    return others_acted


def _anyone_could_act(play: AnyPlay) -> bool:
    trial = replace(play, fight=play.fight.draft(), dice=Dice(lambda sides: 0), events=[])
    trial.fight.stalled = False
    while trial.fight.round == play.fight.round:
        if play.system.turns.awaited(trial.fight):
            return True
        play.system.turns.advance(trial)
    return False


def _act_unbidden(play: AnyPlay, fighter: Fighter) -> bool:
    """Do one thing for an awaited fighter that has its orders. False if a person must decide."""
    fight = play.fight
    if fighter.tactic_once and fighter.tactic_window not in (-1, fight.window):
        fighter.tactic, fighter.tactic_once = "", False
    if fighter.passing >= fight.round:
        play.system.turns.done(play, fighter)
    elif plans.is_due(fight, fighter):
        _follow_plan(play, fighter)
    elif fighter.tactic and fight.opponents(fighter):
        if any(offer.group == "question" for offer in play.system.choices.for_dn(fight)):
            return False
        fighter.tactic_window = fight.window
        tries = play.system.choices.tactic(fight, fighter, fighter.tactic)
        if all(play.attempt(partial(carry_out, play, command)) for command in tries):
            play.system.turns.done(play, fighter)
    elif fighter.away:
        play.system.turns.done(play, fighter)
    else:
        return False
    return True


def _follow_plan(play: AnyPlay, fighter: Fighter) -> None:
    plan = fighter.plan
    assert plan is not None
    part, command = play.system.choices.follow(play.fight, fighter, plan)
    if isinstance(command, c.Done):
        play.system.turns.done(play, fighter)
        return
    refusal = plans.overtaken(play.fight, fighter, command)
    refusal = refusal or play.attempt(partial(carry_out, play, replace(command, say=plan.say)))
    if refusal is None:
        fighter.plan = replace(plan, done=plan.done | {part}, say="", trouble="")
    else:
        fighter.plan = replace(plan, done=plan.done | {part}, handed_back=play.fight.window, trouble=refusal.message)
        play.whisper("handed_back", fighter, trouble=refusal.message)
