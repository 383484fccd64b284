"""`/move` and `/defend`."""

import re

from bot.rules import names, visibility
from bot.rules.api import Movement
from bot.rules.commands import Defend, Move
from bot.rules.common import effects, moving
from bot.rules.grid import hexes
from bot.rules.grid.hexes import Hex
from bot.rules.moment import blow, events, legality, values
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.targets import is_nearest
from bot.rules.text import pluralize

PACES = ("walk", "sneak")
STANCES = ("prone", "rise")


def allowance(fight: MomentFight, fighter: MomentFighter, pace: str) -> Movement:
    options, conditions = fight.options, fighter.conditions
    budget = values.beats_left(fight, fighter)
    if fighter.moved or fighter.stopped:
        budget = values.total_beats(fight, fighter)
    if "prone" in conditions or "held" in conditions or not fighter.life:
        budget = 0
    plain = int(options["cost_sneak" if pace == "sneak" else "cost_move"])
    low, high = int(options["cost_vault"]), int(options["cost_clamber"])
    return Movement(budget, "Beat", plain, low, high, stops=True, shy="shaken" in conditions)


def require_can_move(fight: MomentFight, fighter: MomentFighter) -> None:
    if why := legality.why_no_move(fight, fighter):
        raise Refusal(f"{why}. /status shows who is awaited.")
    if "prone" in fighter.conditions:
        raise Refusal(f"{fighter.name} is prone, and the prone cannot move. Rise with /move stance:rise.")


def travel(ctx: MomentContext, fighter: MomentFighter, path: list[Hex], pace: str) -> None:
    walk = moving.walk(ctx, fighter, allowance(ctx.fight, fighter, pace), path, sneaking=pace == "sneak")
    fighter.spent += walk.cost
    fighter.hexes += walk.steps
    fighter.stopped |= walk.stopped
    if walk.steps:
        fighter.sneaked = pace == "sneak"


def _pay(ctx: MomentContext, fighter: MomentFighter, cost: int, use: events.BeatsUse, rule: str, feet: int = 0) -> None:
    left = values.beats_left(ctx.fight, fighter)
    if cost > left:
        has = "stopping next to a foe forfeits the rest" if fighter.stopped else f"{fighter.name} has {left} left"
        raise Refusal(f"{rule} costs {pluralize(cost, 'Beat')}, and {has}. Do less, or wait for the next Moment.")
    fighter.spent += cost
    ctx.emit(events.BeatsSpent(who=fighter.name, use=use, feet=feet, cost=cost, left=left - cost))


def move(ctx: MomentContext, fighter: MomentFighter, command: Move) -> None:
    fight = ctx.fight
    legality.require_part(ctx, fighter, "movement", "Moves are made")
    if why := legality.why_no_move(fight, fighter):
        raise Refusal(f"{why}. /status shows who is awaited.")
    if not (command.to or command.face or command.stance or command.climb or command.spend):
        raise Refusal("Say where with the option to: a place, a fighter to close with, or away. To stay, use /done.")
    pace = names.resolve(command.pace, PACES, "pace") if command.pace else "walk"
    stance = names.resolve(command.stance, STANCES, "stance") if command.stance else ""
    if command.climb < 0 or command.spend < 0:
        raise Refusal("Feet climbed and Beats spent cannot be negative. Climbing down costs the same as climbing up.")
    # Read before the move: a refusal after it could name someone whom the move had found.
    facing = _read_facing(ctx, fighter, command.face) if command.face else None
    if stance == "rise":
        _rise(ctx, fighter)
    if command.spend:
        _pay(ctx, fighter, command.spend, "other", "That")
    if command.climb:
        require_can_move(fight, fighter)
        cost = -(-command.climb // 10) * int(fight.options["cost_climb"])
        _pay(ctx, fighter, cost, "climb", "That climb", feet=command.climb)
    if command.to:
        require_can_move(fight, fighter)
        goal = moving.goal_of(ctx, fighter, command.to)
        travel(ctx, fighter, moving.route(fight, fighter, allowance(fight, fighter, pace), goal), pace)
    # One who runs into the hidden is left standing: a refusal here would betray them.
    if stance == "prone" and not ctx.revealed:
        _drop(ctx, fighter)
    if facing is not None:
        fighter.facing = facing if isinstance(facing, int) else hexes.bearing(fighter.at, facing.at)
        ctx.emit(events.Turned(who=fighter.name, facing=hexes.DIRECTIONS[fighter.facing]))
    fighter.moved = not (command.more or visibility.is_hidden(fight, fighter))


def _rise(ctx: MomentContext, fighter: MomentFighter) -> None:
    if "prone" not in fighter.conditions:
        raise Refusal(f"{fighter.name} is standing already. Leave out stance.")
    _pay(ctx, fighter, values.stance_cost(ctx.fight, fighter, "rise"), "rise", "Rising")
    effects.remove_conditions(fighter, "prone")


def _drop(ctx: MomentContext, fighter: MomentFighter) -> None:
    if "prone" in fighter.conditions:
        raise Refusal(f"{fighter.name} is prone already. Rise with stance:rise, or use /done.")
    _pay(ctx, fighter, values.stance_cost(ctx.fight, fighter, "prone"), "prone", "Dropping prone")
    effects.add_condition(fighter, "prone")


def _read_facing(ctx: MomentContext, fighter: MomentFighter, text: str) -> int | MomentFighter:
    others = (f.name for f in ctx.fight.in_sight() if f is not fighter)
    if (direction := hexes.find_direction(text)) is not None:
        return direction
    if is_nearest(text) or names.find_by_prefix(text.split(names.LABEL_SEPARATOR)[0], others):
        return ctx.target(fighter, text)
    raise Refusal(f"{names.quoted(text)} is not a direction, or someone else in sight. Use N, NE, SE, S, SW or NW.")


def defend(ctx: MomentContext, fighter: MomentFighter, command: Defend) -> None:
    fight = ctx.fight
    if why := legality.why_no_option(fight, fighter, "defend"):
        raise Refusal(f"{why}.")
    legality.require_strike(ctx, fighter)
    if fight.phase != "movement" and not legality.in_part(fight, fighter, "melee"):
        raise legality.out_of_phase(ctx, fighter, "Defending is declared in Movement, or in one's own part of Melee")
    one = names.find_exact(command.against, (f.name for f in fight.in_sight()))
    typed = [one] if one else [part for part in re.split(r"[,;&]|\band\b", command.against) if part.strip()]
    against = list({f.name: f for f in (ctx.target(fighter, part) for part in typed)}.values())
    if len(against) > blow.DEFENDED or any(f.side == fighter.side for f in against):
        raise Refusal("Defending wards off up to two opponents. Name one or two, with a comma between, or nobody.")
    blow.commit(ctx, fighter)
    effects.add_condition(fighter, "defending", 1)
    fighter.guarding, fighter.guard_named = tuple(f.name for f in against), bool(against)
    fighter.moved |= fight.phase == "movement" and fight.side == fighter.side
    ctx.emit(events.Defended(who=fighter.name, against=fighter.guarding))
