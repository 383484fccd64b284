"""`apply`, through which every change to a fight goes."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.rules import commands, visibility
from bot.rules.api import AnyFight
from bot.rules.autoplay import advance_until_input
from bot.rules.common import actors, events, flow, placing
from bot.rules.context import MAX_TRACES, ActionContext, AnyContext
from bot.rules.dice import Below, Dice
from bot.rules.dispatch import execute
from bot.rules.dungeon.consequences import settle
from bot.rules.events import Event
from bot.rules.explaining import mark_explanations
from bot.rules.grid.hexes import Hex
from bot.rules.models import Library
from bot.rules.outcome import record_outcome
from bot.rules.refusal import Refusal
from bot.rules.scene import Trace
from bot.rules.state import REFEREE, Fighter, Seat
from bot.rules.systems import system_of

# One of these, from a person, starts a fight again that had paused itself.
_WAKING_COMMANDS = (commands.Act, commands.Next, commands.Auto, commands.AttackOrder)


@dataclass(frozen=True)
class Outcome:
    """The result of one step."""

    fight: AnyFight
    events: list[Event]  # secret ones too; none if the command was accepted and changed nothing
    faces: list[int]  # every die that was thrown, in order
    discreet: bool  # the command's own options hold a secret, so it must be answered in private
    # Its player may undo it: no die was thrown, nothing was revealed, nobody else acted, and the DN is the same.
    takes_back: bool


def apply(
    fight: AnyFight,
    command: commands.Command,
    seat: Seat,
    below: Below,
    rolled: tuple[int, ...] = (),
    library: Library | None = None,
    *,
    checkpoint: Callable[[], None] = lambda: None,
    narrated: bool = True,
) -> Outcome:
    """Make one step: carry out the command, and then let plans and tactics act until a person is awaited.

    The fight that is passed in is never changed. If the rules do not allow the command, this raises `Refusal`.

    `seat` is the member who gives the command. `below` is the source of chance: `below(n)` returns a whole number from
    0 to n − 1, as `random.randrange` does. `rolled` holds faces that were rolled by hand, which are used first.
    `library` is where monsters and gear are looked up, and is by default what ships with the rule system.
    `checkpoint` is called often during a long step, and may raise an exception to abandon it.
    Turn `narrated` off if nobody will read the events, to save the work that serves only their telling.
    """
    system = system_of(fight)
    if fight.ended:
        if fight.party:
            raise Refusal("This party has been disbanded. Make another with /party create.")
        raise Refusal("This fight is over. Start another with /encounter start.")
    if rolled:
        actors.require_hand_dice(fight, seat)
    dice = Dice(below, rolled)
    ctx: AnyContext = ActionContext(
        system, fight.draft(), seat, dice, library or system.sheets.starter, rolled, checkpoint=checkpoint
    )
    ctx.narrated = narrated
    ctx.fight.traces = ()
    if seat is not REFEREE:
        ctx.fight.acted_round = fight.round
        if fight.paused == "idle" and isinstance(command, _WAKING_COMMANDS):
            flow.resume(ctx, commands.Resume())
    actor = execute(ctx, command)
    dice.finish()
    if not ctx.events:
        return Outcome(fight, events=[], faces=[], discreet=command.discreet, takes_back=False)
    if dice.by_hand:
        _note_hand_dice(ctx)
    if ctx.fight.dungeon:
        settle(ctx)
    ctx.following = True
    others_acted = advance_until_input(ctx)
    placing.move_hidden_aside(ctx.fight)
    if not ctx.fight.traces and all(event.secret for event in ctx.events):
        # If the map lost its marks, the channel would know that something had happened.
        ctx.fight.traces = fight.traces
    if not (ctx.fight.is_under_way or (ctx.fight.dungeon and ctx.fight.dungeon.fog)):
        _trace_changes(ctx)
    if narrated:
        record_outcome(ctx)
        mark_explanations(ctx)
    return Outcome(
        ctx.fight,
        ctx.events,
        dice.faces,
        discreet=command.discreet or _was_hidden(fight, actor) or _knows_past_the_fog(fight, actor),
        takes_back=not (dice.faces or ctx.revealed or others_acted or ctx.fight.dn != fight.dn),
    )


def _trace_changes(ctx: AnyContext) -> None:
    """Note where the step has openly put fighters or terrain, so that the picture of a large field looks there."""
    places: list[Hex] = []
    for event in ctx.events:
        if event.secret:
            continue
        if isinstance(event, events.TerrainLaid):
            places += event.places
        elif isinstance(event, events.Added | events.Joined | events.Placed | events.Revealed) and event.at is not None:
            places.append(event.at)
    if places:
        ctx.fight.traces = tuple(Trace("change", (at,)) for at in places[-MAX_TRACES:])


def _note_hand_dice(ctx: AnyContext) -> None:
    """Say that dice were rolled by hand, but in secret if that is all that the channel would hear of the step."""
    note = events.RolledByHand()
    if all(event.secret for event in ctx.events):
        ctx.events.append(visibility.as_secret(note, also=ctx.seat.user))
    else:
        ctx.emit(note)


def _was_hidden(before: AnyFight, actor: Fighter | None) -> bool:
    """Whether the fighter who acted was hidden when the step began."""
    if actor is None or actor.name not in before.fighters:
        return False
    return visibility.is_hidden(before, before.fighters[actor.name])


def _knows_past_the_fog(fight: AnyFight, actor: Fighter | None) -> bool:
    """Whether the fighter who acted is a foe whose command may name a place that the Party has not seen."""
    return bool(actor and fight.dungeon and fight.dungeon.fog and visibility.knows_whole_map(actor))
