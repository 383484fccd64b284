"""`apply`: a state and a command give a new state and its events, or a refusal."""

from dataclasses import dataclass

from bot.rules import commands as c
from bot.rules.api import AnyFight
from bot.rules.common import control, flow, placing
from bot.rules.dice import Below, Dice
from bot.rules.dispatch import carry_out
from bot.rules.events import Event
from bot.rules.forms import Library
from bot.rules.play import AnyPlay, Play
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Seat
from bot.rules.systems import system_of
from bot.rules.unbidden import run_on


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
    others_acted = run_on(play)
    placing.give_way(play.fight)
    was = fight.fighters.get(actor.name) if actor else None
    discreet = command.discreet or (was is not None and was.hidden)
    return Outcome(play.fight, play.events, dice.faces, discreet, not (dice.faces or play.revealed or others_acted))
