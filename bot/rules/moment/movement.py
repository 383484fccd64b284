"""`/move`: spending Beats on going from hex to hex, climbing, dropping prone and rising."""

from bot.rules import names, visibility
from bot.rules.api import Movement
from bot.rules.commands import Move
from bot.rules.common import effects, moving
from bot.rules.grid import hexes
from bot.rules.grid.hexes import Hex
from bot.rules.grid.paths import CLIMB_STRETCH, NO_CLIMBING, Climbing
from bot.rules.moment import events, legality, values
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.targets import is_nearest
from bot.rules.text import pluralize

PACES = ("walk", "sneak")
STANCES = ("prone", "rise")


def movement(fight: MomentFight, fighter: MomentFighter, pace: str) -> Movement:
    """Say how the fighter can move at this pace. Once its move is over, say what it will have in the next Moment."""
    options, conditions = fight.options, fighter.conditions
    if "prone" in conditions or "held" in conditions or not fighter.life:
        beats = 0
    elif fighter.moved or fighter.stopped:
        beats = values.total_beats(fight, fighter)
    else:
        beats = values.beats_left(fight, fighter)
    return Movement(
        budget=beats,
        unit="Beat",
        plain=int(options["cost_sneak" if pace == "sneak" else "cost_move"]),
        low=int(options["cost_vault"]),
        high=int(options["cost_clamber"]),
        stops=True,
        shy="shaken" in conditions,
        climbing=_climbing(fight, fighter),
    )


def _climbing(fight: MomentFight, fighter: MomentFighter) -> Climbing:
    # Working out a fighter's Beats takes a while, and most maps have nothing to climb.
    if not fight.field.climbable:
        return NO_CLIMBING
    return Climbing(int(fight.options["cost_climb"]), max_cost=values.total_beats(fight, fighter))


def move(ctx: MomentContext, fighter: MomentFighter, command: Move) -> None:
    """Carry out the parts of a move in this order: rise, spend, climb, go, drop prone and turn."""
    fight = ctx.fight
    legality.require_part(ctx, fighter, "movement", "Moves are made")
    _require_movement_left(fighter)
    if not (command.to or command.face or command.stance or command.climb or command.spend):
        raise Refusal("Say where with the option to: a place, a fighter to close with, or away. To stay, use /done.")
    pace = names.resolve(command.pace, PACES, "pace") if command.pace else "walk"
    stance = names.resolve(command.stance, STANCES, "stance") if command.stance else ""
    if command.climb < 0 or command.spend < 0:
        raise Refusal("Feet climbed and Beats spent cannot be negative. Climbing down costs the same as climbing up.")
    # This is read before the move, because a refusal after it could name someone whom the move had found.
    facing = _parse_facing(ctx, fighter, command.face) if command.face else None

    if stance == "rise":
        _rise(ctx, fighter)
    if command.spend:
        _spend_beats(ctx, fighter, command.spend, use="other", subject="That")
    if command.climb:
        _climb(ctx, fighter, command.climb)
    if command.to:
        require_can_move(fighter)
        goal = moving.parse_goal(ctx, fighter, command.to)
        path = moving.route(fight, fighter, movement(fight, fighter, pace), goal)
        travel(ctx, fighter, path, pace)
    # One who runs into the hidden is left standing, because a refusal here would betray them.
    if stance == "prone" and not ctx.revealed:
        _drop_prone(ctx, fighter)
    if facing is not None:
        fighter.facing = facing if isinstance(facing, int) else hexes.bearing(fighter.at, facing.at)
        ctx.emit(events.Turned(who=fighter.name, facing=hexes.DIRECTIONS[fighter.facing]))
    # The hidden may act at any time, so their Movement never ends.
    stays_open = command.more or visibility.is_hidden(fight, fighter)
    fighter.moved = not stays_open


def _require_movement_left(fighter: MomentFighter) -> None:
    if reason := legality.why_no_move(fighter):
        raise Refusal(f"{reason}. /status shows who is awaited.")


def require_can_move(fighter: MomentFighter) -> None:
    """Refuse unless the fighter can leave its hex."""
    _require_movement_left(fighter)
    if "prone" in fighter.conditions:
        raise Refusal(f"{fighter.name} is prone, and the prone cannot move. Rise with /move stance:rise.")


def travel(ctx: MomentContext, fighter: MomentFighter, path: list[Hex], pace: str) -> None:
    """Take the fighter along the path, and charge its Beats. A hidden opponent may stop it short."""
    sneaking = pace == "sneak"
    walk = moving.walk(ctx, fighter, movement(ctx.fight, fighter, pace), path, sneaking=sneaking)
    fighter.spent += walk.cost
    fighter.hexes += walk.steps
    if walk.stopped:
        fighter.stopped = True
    if walk.steps:
        fighter.sneaked = sneaking


def _spend_beats(
    ctx: MomentContext, fighter: MomentFighter, cost: int, *, use: events.BeatsUse, subject: str, feet: int = 0
) -> None:
    """Charge Beats for something other than steps. `subject` is what a refusal calls it, such as "Rising"."""
    left = values.beats_left(ctx.fight, fighter)
    if cost > left:
        lack = "stopping next to a foe forfeits the rest" if fighter.stopped else f"{fighter.name} has {left} left"
        raise Refusal(f"{subject} costs {pluralize(cost, 'Beat')}, and {lack}. Do less, or wait for the next Moment.")
    fighter.spent += cost
    ctx.emit(events.BeatsSpent(who=fighter.name, use=use, feet=feet, cost=cost, left=left - cost))


def _climb(ctx: MomentContext, fighter: MomentFighter, feet: int) -> None:
    require_can_move(fighter)
    stretches = (feet + CLIMB_STRETCH - 1) // CLIMB_STRETCH
    cost = stretches * int(ctx.fight.options["cost_climb"])
    _spend_beats(ctx, fighter, cost, use="climb", subject="That climb", feet=feet)


def _rise(ctx: MomentContext, fighter: MomentFighter) -> None:
    if "prone" not in fighter.conditions:
        raise Refusal(f"{fighter.name} is standing already. Leave out stance.")
    _spend_beats(ctx, fighter, values.stance_cost(ctx.fight, fighter, "rise"), use="rise", subject="Rising")
    effects.remove_conditions(fighter, "prone")


def _drop_prone(ctx: MomentContext, fighter: MomentFighter) -> None:
    if "prone" in fighter.conditions:
        raise Refusal(f"{fighter.name} is prone already. Rise with stance:rise, or use /done.")
    _spend_beats(ctx, fighter, values.stance_cost(ctx.fight, fighter, "prone"), use="prone", subject="Dropping prone")
    effects.add_condition(fighter, "prone")


def _parse_facing(ctx: MomentContext, fighter: MomentFighter, text: str) -> int | MomentFighter:
    """Return the direction that was typed, as an index into `hexes.DIRECTIONS`, or else the fighter to face."""
    direction = hexes.find_direction(text)
    if direction is not None:
        return direction
    typed_name, _, _ = text.partition(names.LABEL_SEPARATOR)
    others = (other.name for other in ctx.fight.in_sight() if other is not fighter)
    if is_nearest(text) or names.find_by_prefix(typed_name, others):
        return ctx.target(fighter, text)
    raise Refusal(f"{names.quoted(text)} is not a direction, or someone else in sight. Use N, NE, SE, S, SW or NW.")
