"""`/move` and `/defend`."""

import re

from bot.rules import names
from bot.rules.api import Legs
from bot.rules.commands import Defend, Move
from bot.rules.common import effects, moving
from bot.rules.grid import hexes
from bot.rules.grid.hexes import Hex
from bot.rules.moment import able, blow, values
from bot.rules.moment.state import MomentFight, MomentFighter, MomentPlay
from bot.rules.play import is_nearest
from bot.rules.refusal import Refusal
from bot.rules.text import counted

PACES = ("walk", "sneak")
STANCES = ("prone", "rise")


def legs(fight: MomentFight, fighter: MomentFighter, pace: str) -> Legs:
    options, conditions = fight.options, fighter.conditions
    budget = values.beats_left(fight, fighter)
    if fighter.moved or fighter.stopped:
        budget = values.total_beats(fight, fighter)
    if "prone" in conditions or "held" in conditions or not fighter.life:
        budget = 0
    plain = int(options["cost_sneak" if pace == "sneak" else "cost_move"])
    low, high = int(options["cost_vault"]), int(options["cost_clamber"])
    return Legs(budget, "Beat", plain, low, high, stops=True, shy="shaken" in conditions)


def need_legs(fight: MomentFight, fighter: MomentFighter) -> None:
    if why := able.why_no_move(fight, fighter):
        raise Refusal(f"{why}. /status shows who is awaited.")
    if "prone" in fighter.conditions:
        raise Refusal(f"{fighter.name} is prone, and the prone cannot move. Rise with /move stance:rise.")


def travel(play: MomentPlay, fighter: MomentFighter, path: list[Hex], pace: str) -> None:
    walk = moving.walk(play, fighter, legs(play.fight, fighter, pace), path, "sneaks" if pace == "sneak" else "moves")
    fighter.spent += walk.cost
    fighter.hexes += walk.steps
    fighter.stopped |= walk.stopped
    if walk.steps:
        fighter.sneaked = pace == "sneak"


def _pay(play: MomentPlay, fighter: MomentFighter, cost: int, deed: str, rule: str) -> None:
    left = values.beats_left(play.fight, fighter)
    if cost > left:
        has = "stopping next to a foe forfeits the rest" if fighter.stopped else f"{fighter.name} has {left} left"
        raise Refusal(f"{rule} costs {counted(cost, 'Beat')}, and {has}. Do less, or wait for the next Moment.")
    fighter.spent += cost
    play.tell("spent", fighter, deed=deed, cost=cost, left=left - cost)


def move(play: MomentPlay, fighter: MomentFighter, command: Move) -> None:
    fight = play.fight
    able.need_part(play, fighter, "movement", "Moves are made")
    if why := able.why_no_move(fight, fighter):
        raise Refusal(f"{why}. /status shows who is awaited.")
    if not (command.to or command.face or command.stance or command.climb or command.spend):
        raise Refusal("Say where with the option to: a place, a fighter to close with, or away. To stay, use /done.")
    pace = names.pick(command.pace, PACES, "pace") if command.pace else "walk"
    stance = names.pick(command.stance, STANCES, "stance") if command.stance else ""
    if command.climb < 0 or command.spend < 0:
        raise Refusal("Feet climbed and Beats spent cannot be negative. Climbing down costs the same as climbing up.")
    # Read before the move: a refusal after it could name someone whom the move had found.
    facing = _read_facing(play, fighter, command.face) if command.face else None
    if stance == "rise":
        _rise(play, fighter)
    if command.spend:
        _pay(play, fighter, command.spend, "spends time on something else", "That")
    if command.climb:
        need_legs(fight, fighter)
        cost = -(-command.climb // 10) * int(fight.options["cost_climb"])
        _pay(play, fighter, cost, f"climbs {command.climb} feet", "That climb")
    if command.to:
        need_legs(fight, fighter)
        goal = moving.goal_of(play, fighter, command.to)
        travel(play, fighter, moving.route(fight, fighter, legs(fight, fighter, pace), goal), pace)
    # One who runs into the hidden is left standing: a refusal here would betray them.
    if stance == "prone" and not play.revealed:
        _drop(play, fighter)
    if facing is not None:
        fighter.facing = facing if isinstance(facing, int) else hexes.bearing(fighter.at, facing.at)
        play.tell("turned", fighter, facing=hexes.DIRECTIONS[fighter.facing])
    fighter.moved = not (command.more or fighter.hidden)


def _rise(play: MomentPlay, fighter: MomentFighter) -> None:
    if "prone" not in fighter.conditions:
        raise Refusal(f"{fighter.name} is standing already. Leave out stance.")
    _pay(play, fighter, values.stance_cost(play.fight, fighter, "rise"), "rises", "Rising")
    effects.lift(fighter, "prone")
    play.deed(fighter, "rose")


def _drop(play: MomentPlay, fighter: MomentFighter) -> None:
    if "prone" in fighter.conditions:
        raise Refusal(f"{fighter.name} is prone already. Rise with stance:rise, or use /done.")
    _pay(play, fighter, values.stance_cost(play.fight, fighter, "prone"), "drops prone", "Dropping prone")
    effects.give(fighter, "prone")
    play.deed(fighter, "dropped prone")


def _read_facing(play: MomentPlay, fighter: MomentFighter, text: str) -> int | MomentFighter:
    others = (f.name for f in play.fight.seen() if f is not fighter)
    if (direction := hexes.find_direction(text)) is not None:
        return direction
    if is_nearest(text) or names.starting(text.split(names.DETAIL)[0], others):
        return play.target(fighter, text)
    raise Refusal(f"{names.quoted(text)} is not a direction, or someone else in sight. Use N, NE, SE, S, SW or NW.")


def defend(play: MomentPlay, fighter: MomentFighter, command: Defend) -> None:
    fight = play.fight
    if why := able.why_no_option(fight, fighter, "defend"):
        raise Refusal(f"{why}.")
    able.need_strike(play, fighter)
    if fight.phase != "movement" and not able.in_part(fight, fighter, "melee"):
        raise able.out_of_phase(play, fighter, "Defending is declared in Movement, or in one's own part of Melee")
    one = names.match(command.against, (f.name for f in fight.seen()))
    typed = [one] if one else [part for part in re.split(r"[,;&]|\band\b", command.against) if part.strip()]
    against = list({f.name: f for f in (play.target(fighter, part) for part in typed)}.values())
    if len(against) > blow.DEFENDED or any(f.side == fighter.side for f in against):
        raise Refusal("Defending wards off up to two opponents. Name one or two, with a comma between, or nobody.")
    blow.commit(play, fighter)
    effects.give(fighter, "defending", 1)
    fighter.guarding, fighter.guard_named = tuple(f.name for f in against), bool(against)
    fighter.moved |= fight.phase == "movement" and fight.side == fighter.side
    play.tell("defends", fighter, against=fighter.guarding)
    play.deed(fighter, "defended")
