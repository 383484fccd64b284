"""Turning `/move to:` into a path, and walking it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from bot.rules import names, visibility
from bot.rules.api import AnyFight, Movement, Offer
from bot.rules.commands import Move
from bot.rules.common import events
from bot.rules.common.effects import reveal
from bot.rules.common.placing import NO_HEXES, is_behind
from bot.rules.context import AnyContext
from bot.rules.grid import hexes, paths
from bot.rules.grid.hexes import Hex, distance, label
from bot.rules.grid.paths import Ground
from bot.rules.refusal import Refusal
from bot.rules.scene import Trace
from bot.rules.state import REFEREE, Fighter
from bot.rules.text import fold_name, pluralize

# Each offer costs a path search.
MAX_OFFERED = 30
_WAY = re.compile(r"(?:(away|keep away|flee)(?: from)?|(behind|get behind)|close with|to)\s+(.+)", re.I)


@dataclass(frozen=True)
class Goal:
    """Where `to:` leads. Its text reads back as the same goal."""

    way: str  # "hex", "steps", "close", "away" or "behind"
    whom: Fighter | None = None
    at: Hex = 0
    steps: tuple[int, ...] = ()

    def __str__(self) -> str:
        if self.whom:
            return {"close": "", "away": "away from ", "behind": "behind "}[self.way] + self.whom.name
        return label(self.at) if self.way == "hex" else " ".join(hexes.DIRECTIONS[d] for d in self.steps) or "away"


def parse_goal(fight: AnyFight, text: str, find: Callable[[str], Fighter], *, typed: bool = True) -> Goal:
    """A tactic's steps are not `typed`, and so are allowed with the map off."""
    if names.find_exact(text, (f.name for f in fight.in_sight())):
        return Goal("close", find(text))
    text = text.split(names.LABEL_SEPARATOR)[0].strip()
    if fold_name(text) in ("away", "keepaway", "flee"):
        return Goal("away")
    steps = [hexes.find_direction(word) for word in re.split(r"[\s,;]+", text)]
    if None not in steps or re.fullmatch(r"[a-z]{1,2}\d+", fold_name(text)):
        if typed and not fight.options["map"]:
            raise Refusal(f"{NO_HEXES} Name someone to close with, or say away.")
        if None in steps:
            return Goal("hex", at=fight.field.parse_hex(text))
        return Goal("steps", steps=tuple(step for step in steps if step is not None))
    if match := _WAY.fullmatch(text):
        return Goal("away" if match[1] else "behind" if match[2] else "close", find(match[3]))
    return Goal("close", find(text))


def goal_of(ctx: AnyContext, fighter: Fighter, text: str) -> Goal:
    by_tactic = ctx.seat is REFEREE and bool(fighter.tactic)
    return parse_goal(ctx.fight, text, lambda name: ctx.target(fighter, name), typed=not by_tactic)


def ground_for(fight: AnyFight, fighter: Fighter, movement: Movement) -> Ground:
    foes = [f.at for f in fight.opponents(fighter)]
    crowded = {f.at for f in fight.fighters.values() if f is not fighter and not visibility.is_hidden(fight, f)}
    halts = {h for at in foes for h in hexes.neighbours(at)} if movement.stops else set()
    return Ground(
        fight.field,
        movement.plain,
        movement.low,
        movement.high,
        set(foes),
        crowded,
        halts,
        foes if movement.shy else (),
    )


def reach(fight: AnyFight, fighter: Fighter, movement: Movement) -> paths.Reach:
    return paths.reach(ground_for(fight, fighter, movement), fighter.at, movement.budget)


def route(fight: AnyFight, fighter: Fighter, movement: Movement, goal: Goal) -> list[Hex]:
    """The hexes to enter, or a refusal that says what could be done. Empty if the fighter is there already."""
    ground = ground_for(fight, fighter, movement)
    if goal.whom is fighter:
        raise Refusal(f"{fighter.name} is the one moving. Name someone else.")
    if goal.way == "steps":
        return _by_steps(ground, fighter, movement, goal.steps)
    if goal.way == "away":
        return _away(ground, fighter, movement, [goal.whom] if goal.whom else fight.opponents(fighter))
    if goal.whom is None:
        return _to_hex(fight, ground, fighter, movement, goal.at)
    return (_behind if goal.way == "behind" else _closer)(ground, fighter, movement, goal.whom)


def _left(fighter: Fighter, movement: Movement) -> str:
    return f"{fighter.name} has {pluralize(movement.budget, movement.unit)}"


def _to_hex(fight: AnyFight, ground: Ground, fighter: Fighter, movement: Movement, at: Hex) -> list[Hex]:
    if at == fighter.at:
        return []
    if at in ground.field.walls:
        raise Refusal(f"{label(at)} is a wall. Choose another hex; /map shows those in reach.")
    if at in ground.crowded:
        other = next(f for f in fight.in_sight() if f.at == at)
        raise Refusal(
            f"{other.name} is at {label(at)}, so nobody can stop there. Use to:{other.name} to move alongside."
        )
    path = paths.cheapest_path(ground, fighter.at, at)
    if path and sum(map(ground.cost, path)) <= movement.budget:
        return path
    straight = paths.cheapest_path(replace(ground, halts=frozenset(), shunned=()), fighter.at, at)
    if straight is None:
        raise Refusal(f"There is no way through to {label(at)}. /map shows the hexes in reach.")
    cost = sum(map(ground.cost, straight))
    if cost > movement.budget:
        why = f"{label(at)} is {pluralize(cost, movement.unit)} away, and {_left(fighter, movement)}"
    elif movement.shy:
        why = f"{fighter.name} is shaken, and takes no step nearer a foe, so {label(at)} is out of reach"
    else:
        why = f"Movement stops on entering a hex next to a foe, so {label(at)} is out of reach"
    part = paths.affordable_part(ground, path or ([] if movement.shy else straight), movement.budget)
    raise Refusal(
        f"{why}. " + (f"The move could get as far as {label(part[-1])}." if part else "/map shows the reach.")
    )


def _by_steps(ground: Ground, fighter: Fighter, movement: Movement, steps: Sequence[int]) -> list[Hex]:
    path = follow_steps(ground, fighter, movement, steps)
    if path[-1] in ground.crowded:
        raise Refusal(f"{label(path[-1])} is taken: it can be crossed, but not stopped on. Add a step, or drop one.")
    return path


def follow_steps(ground: Ground, fighter: Fighter, movement: Movement, steps: Sequence[int]) -> list[Hex]:
    """The hexes that these steps enter, whether or not the last can be stopped on."""
    path: list[Hex] = []
    at = fighter.at
    for number, direction in enumerate(steps, 1):
        onward = hexes.step(at, direction)
        if path and at in ground.halts:
            raise Refusal(f"Movement stops at {label(at)}, next to a foe. End the move there.")
        if onward is None or onward not in ground.exits(at):
            raise Refusal(f"Step {number}, {hexes.DIRECTIONS[direction]} from {label(at)}, is barred. Go another way.")
        path.append(at := onward)
    cost = sum(map(ground.cost, path))
    if cost > movement.budget:
        raise Refusal(f"Those steps cost {pluralize(cost, movement.unit)}, and {_left(fighter, movement)}. Take fewer.")
    return path


def _closer(ground: Ground, fighter: Fighter, movement: Movement, other: Fighter) -> list[Hex]:
    if distance(fighter.at, other.at) == 1:
        return []
    # With no clear way, head there all the same and stop where the rules say.
    whole = paths.cheapest_path(ground, fighter.at, other.at, 1)
    whole = whole or paths.cheapest_path(
        replace(ground, halts=frozenset(), crowded=frozenset()), fighter.at, other.at, 1
    )
    if path := paths.affordable_part(ground, whole or [], movement.budget):
        return path
    within = paths.reach(ground, fighter.at, movement.budget)
    best = min(within.costs, key=lambda h: (distance(h, other.at), within.costs[h]), default=fighter.at)
    if distance(best, other.at) >= distance(fighter.at, other.at):
        why = (
            ": the shaken take no step nearer a foe"
            if movement.shy
            else f" with {pluralize(movement.budget, movement.unit)}"
        )
        raise Refusal(f"{fighter.name} can get no closer to {other.name}{why}. Move elsewhere, or use /done.")
    return within.path(best)


def _away(ground: Ground, fighter: Fighter, movement: Movement, others: Sequence[Fighter]) -> list[Hex]:
    if not others:
        raise Refusal(f"{fighter.name} sees no opponent to keep away from. Name a place or a fighter.")
    places = sorted((f.at for f in others), key=lambda h: distance(h, fighter.at))[:12]
    within = paths.reach(ground, fighter.at, movement.budget)
    best = max(within.costs, key=lambda h: (paths.distance_to_nearest(h, places), -within.costs[h]), default=fighter.at)
    if paths.distance_to_nearest(best, places) <= paths.distance_to_nearest(fighter.at, places):
        raise Refusal(f"{fighter.name} can get no farther away. Stand with /done, or quit the fight with /leave.")
    return within.path(best)


def _behind(ground: Ground, fighter: Fighter, movement: Movement, other: Fighter) -> list[Hex]:
    rear = [h for h in hexes.neighbours(other.at) if is_behind(h, other)]
    if fighter.at in rear:
        return []
    within = paths.reach(ground, fighter.at, movement.budget)
    best = min((h for h in rear if h in within.costs), key=within.costs.__getitem__, default=None)
    if best is None:
        raise Refusal(f"{_left(fighter, movement)}, and no way to get behind {other.name}. Close in instead.")
    return within.path(best)


@dataclass(frozen=True)
class Walk:
    steps: int
    cost: int
    stopped: bool  # next to a foe, or by one that it found


def walk(ctx: AnyContext, fighter: Fighter, movement: Movement, path: list[Hex], *, sneaking: bool = False) -> Walk:
    """Go along `path` and tell of it. Coming next to a hidden opponent reveals it, and stops the move."""
    fight = ctx.fight
    ground = ground_for(fight, fighter, movement)
    lurking = [
        f for f in fight.fighters.values() if visibility.is_hidden(fight, f) and f.life and f.side != fighter.side
    ]
    found: list[Fighter] = []
    for index, at in enumerate(path if lurking and not visibility.is_hidden(fight, fighter) else ()):
        if found := [f for f in lurking if distance(at, f.at) <= 1]:
            barred = replace(ground, blocked={f.at for f in found})
            path = paths.affordable_part(barred, path[: index + 1], movement.budget)
            break
    cost = sum(map(ground.cost, path))
    if path:
        whole = (fighter.at, *path)
        fighter.at, fighter.facing = path[-1], hexes.bearing(whole[-2], path[-1])
        ctx.trace(fighter, Trace("move", whole))
    beside = [f.name for f in fight.opponents(fighter) if distance(f.at, fighter.at) == 1]
    ctx.emit(
        events.Moved(
            who=fighter.name,
            sneaking=sneaking,
            steps=len(path),
            at=fighter.at,
            cost=cost,
            unit=movement.unit,
            left=movement.budget - cost,
            beside=beside,
            stopped=bool(found or (movement.stops and beside and path)),
        )
    )
    for lurker in found:
        reveal(ctx, lurker)
    return Walk(len(path), cost, bool(found) or bool(path and path[-1] in ground.halts))


def move_offers(fight: AnyFight, fighter: Fighter) -> Iterator[Offer]:
    """Closing with each opponent, keeping away, and going to each ally; the nearest first."""

    def apart(others: list[Fighter]) -> list[Fighter]:
        return sorted((f for f in others if distance(f.at, fighter.at) > 1), key=lambda f: distance(f.at, fighter.at))

    for foe in apart(fight.opponents(fighter))[:MAX_OFFERED]:
        yield Offer("move", f"Close with {foe.name}", Move(actor=fighter.name, to=foe.name))
    yield Offer("move", "Keep away", Move(actor=fighter.name, to="away"))
    for ally in apart(fight.allies(fighter))[: MAX_OFFERED // 5]:
        yield Offer("move", f"Go to {ally.name}", Move(actor=fighter.name, to=ally.name))
