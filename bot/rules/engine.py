"""`apply`: a state and a command give a new state and its events, or a refusal."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bot.rules import commands as c
from bot.rules.api import AnyFight
from bot.rules.common import control, flow, overrides, placing, plans, roster
from bot.rules.dice import Below, Dice
from bot.rules.events import Event
from bot.rules.forms import Library
from bot.rules.play import AnyPlay, Play
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Fighter, Seat
from bot.rules.systems import system_of
from bot.rules.text import tidy

MAX_SAY = 500
MAX_MODIFIER = 99
_SHARED_ACTS: dict[type[c.Act], Callable[[AnyPlay, Any, Any], None]] = {
    c.Leave: roster.leave,
    c.SetPlan: plans.set_plan,
}


@dataclass(frozen=True)
class Outcome:
    fight: AnyFight
    events: list[Event]  # none if the command was accepted and changed nothing
    faces: list[int]
    discreet: bool  # the command's own options hold a secret
    takes_back: bool  # its player may undo it: no dice, nothing revealed, nobody else acted


def apply(
    fight: AnyFight,
    command: c.Command,
    seat: Seat,
    below: Below,
    rolled: tuple[int, ...] = (),
    library: Library | None = None,
) -> Outcome:
    system = system_of(fight)
    if fight.ended:
        raise Refusal("This fight is over. Start another with /encounter start.")
    if rolled:
        control.allow_hand_dice(fight, seat)
    dice = Dice(below, rolled)
    play: AnyPlay = Play(system, fight.draft(), seat, dice, library or system.sheets.starter, rolled)
    if seat is not REFEREE:
        play.fight.acted_round = fight.round
        if fight.paused == "idle" and isinstance(command, c.Act | c.Next | c.Auto):
            flow.resume(play, c.Resume())
    actor = carry_out(play, command)
    dice.finish()
    if not play.events:
        return Outcome(fight, [], [], command.discreet, False)
    if dice.by_hand:
        # The faces are in the events that used them, and some of those may be secret.
        secret = all(event.secret for event in play.events)
        play.events.append(Event("by_hand", secret=secret, also=seat.user if secret else None))
    others_acted = _run_on(play)
    placing.give_way(play.fight)
    was = fight.fighters.get(actor.name) if actor else None
    discreet = command.discreet or (was is not None and was.hidden)
    return Outcome(play.fight, play.events, dice.faces, discreet, not (dice.faces or play.revealed or others_acted))


def carry_out(play: AnyPlay, command: c.Command) -> Fighter | None:
    """Do the command itself, and nothing that follows from it."""
    if abs(getattr(command, "modifier", 0)) > MAX_MODIFIER:
        raise Refusal(f"A modifier runs from −{MAX_MODIFIER} to +{MAX_MODIFIER}. Give a smaller one.")
    if isinstance(command, c.Act):
        return _act(play, command)
    if isinstance(command, c.Direction) and not (play.by_dn or play.seat is REFEREE):
        raise Refusal("Only this encounter's DN can do that. Ask them, or use /status to see what you can do.")
    handler = play.system.directions.get(type(command)) or _SHARED.get(type(command))
    if handler is None:
        raise _foreign(play)
    handler(play, command)
    return None


def _foreign(play: AnyPlay) -> Refusal:
    return Refusal(f"That is not part of the {play.system.title} rules. /help lists what is.")


def _act(play: AnyPlay, command: c.Act) -> Fighter | None:
    kind = type(command)
    if command.say:
        command = replace(command, say=tidy(command.say))
        if len(command.say) > MAX_SAY:
            raise Refusal(f"A line has at most {MAX_SAY} characters, and this has {len(command.say)}. Shorten it.")
    if isinstance(command, c.Manage) and len(command.note) > MAX_SAY:
        raise Refusal(f"A note has at most {MAX_SAY} characters, and this has {len(command.note)}. Shorten it.")
    if isinstance(command, c.Parley) and not command.say:
        raise Refusal("There is nothing in the option say. Write what is said.")
    actors = _actors(play, command)
    if command.say and kind is not c.SetPlan:
        _speak(play, actors[0] if actors else None, command.say)
    for fighter in actors:
        fighter.acts += 1
    if isinstance(command, c.Done):
        flow.done(play, actors, command)
    elif kind in _SHARED_ACTS:
        _SHARED_ACTS[kind](play, actors[0], command)
    elif kind not in play.system.acts:
        raise _foreign(play)
    elif actors:
        if kind is not c.Parley:
            flow.need_running(play)
            if not actors[0].life:
                raise Refusal(f"{actors[0].name} is down, and can do nothing until healed.")
        play.system.acts[kind](play, actors[0], command)
    return actors[0] if actors else None


def _actors(play: AnyPlay, command: c.Act) -> list[Fighter]:
    fight = play.fight
    if not command.actor and isinstance(command, c.Done | c.Parley):
        mine = [f for f in control.awaited(play.system, fight) if fight.person(f) == play.seat.user]
        if isinstance(command, c.Done) and mine:
            return mine
        # Speech is always accepted: with several voices to choose from, the DN narrates and a player's first speaks.
        if isinstance(command, c.Parley) and len(mine) != 1:
            voices = [f for f in control.own(fight, play.seat.user) if not f.hidden]
            if play.by_dn and len(voices) != 1 and not command.fast_talk:
                return []
            if voices and not play.by_dn:
                return (mine or voices)[:1]
    return [control.find_actor(play.system, fight, play.seat, command.actor)]


def _speak(play: AnyPlay, speaker: Fighter | None, text: str) -> None:
    if speaker is not None and not speaker.hidden:
        play.tell("said", speaker, text=text)
    else:
        play.tell("voice", text=text, voice="An unseen voice" if speaker else "The DN")


def _run_on(play: AnyPlay) -> bool:
    """Go on until a person is awaited. True if someone else's plan or tactic acted on the way."""
    fight, turns = play.fight, play.system.turns
    user, play.seat, play.rolled = play.seat.user, REFEREE, ()
    others_acted = False
    if fight.stalled and _anyone_could_act(play):
        fight.stalled = False
    while fight.round and not (fight.paused == "dn" or fight.ended or fight.stalled):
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
        if fighter is None:
            break
        others_acted |= fighter.player != user and len(play.events) > told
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
        if all(play.attempt(partial(_act, play, command)) for command in tries):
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
    refusal = refusal or play.attempt(partial(_act, play, replace(command, say=plan.say)))
    if refusal is None:
        fighter.plan = replace(plan, done=plan.done | {part}, say="", trouble="")
    else:
        fighter.plan = replace(plan, done=plan.done | {part}, handed_back=play.fight.window, trouble=refusal.message)
        play.whisper("handed_back", fighter, trouble=refusal.message)


def _time_out(play: AnyPlay, command: c.Timeout) -> None:
    """Whoever is awaited follows their plan or passes: in play-by-chat, for the rest of the round."""
    fight = play.fight
    for fighter in control.awaited(play.system, fight):
        play.tell("timed_out", fighter)
        # Orders that an undo held up go ahead now.
        if plans.is_due(fight, fighter) or (fighter.tactic and fight.opponents(fighter)):
            continue
        handed_back = fighter.plan is not None and fighter.plan.handed_back == fight.window
        if fight.options["pace"] == "chat" and not handed_back:
            fighter.passing = fight.round
        play.system.turns.done(play, fighter)


_SHARED: dict[type[c.Command], Callable[[AnyPlay, Any], None]] = {
    c.Join: roster.join,
    c.Claim: roster.claim,
    c.Away: roster.away,
    c.Transfer: roster.transfer,
    c.Add: roster.add,
    c.Remove: roster.remove,
    c.Assign: roster.assign,
    c.Begin: flow.begin,
    c.Next: flow.move_on,
    c.Pause: flow.pause,
    c.Resume: flow.resume,
    c.End: flow.end,
    c.SetOptions: flow.set_options,
    c.Timeout: _time_out,
    c.Auto: plans.set_tactic,
    c.Damage: overrides.deal_damage,
    c.Heal: overrides.heal,
    c.SetValue: overrides.set_value,
    c.SetCondition: overrides.set_condition,
    c.SetModifier: overrides.set_modifier,
    c.Place: overrides.place,
    c.Hide: overrides.hide,
    c.Reveal: overrides.reveal,
    c.Terrain: overrides.terrain,
}
