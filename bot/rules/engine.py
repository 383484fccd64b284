"""`apply`: a state and a command give a new state and its events, or a refusal."""

from dataclasses import dataclass

from bot.rules import commands as c
from bot.rules.api import AnyFight
from bot.rules.autoplay import advance_until_input
from bot.rules.common import actors, flow, placing
from bot.rules.context import ActionContext, AnyContext
from bot.rules.dice import Below, Dice
from bot.rules.dispatch import execute
from bot.rules.events import Event
from bot.rules.parsing import Library
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Seat
from bot.rules.systems import system_of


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
        actors.require_hand_dice(fight, seat)
    dice = Dice(below, rolled)
    ctx: AnyContext = ActionContext(system, fight.draft(), seat, dice, library or system.sheets.starter, rolled)
    if seat is not REFEREE:
        ctx.fight.acted_round = fight.round
        if fight.paused == "idle" and isinstance(command, c.Act | c.Next | c.Auto):
            flow.resume(ctx, c.Resume())
    actor = execute(ctx, command)
    dice.finish()
    if not ctx.events:
        return Outcome(fight, [], [], command.discreet, False)
    if dice.by_hand:
        # The faces are in the events that used them, and some of those may be secret.
        secret = all(event.secret for event in ctx.events)
        ctx.events.append(Event("by_hand", secret=secret, also=seat.user if secret else None))
    others_acted = advance_until_input(ctx)
    placing.move_hidden_aside(ctx.fight)
    was = fight.fighters.get(actor.name) if actor else None
    discreet = command.discreet or (was is not None and was.hidden)
    return Outcome(ctx.fight, ctx.events, dice.faces, discreet, not (dice.faces or ctx.revealed or others_acted))
