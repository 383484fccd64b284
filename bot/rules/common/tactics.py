"""Helpers that the automatic fighters of every rule system share: who is near, and where to go."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from bot.rules.api import AnyFight, Movement
from bot.rules.commands import Move
from bot.rules.common import areas, moving, placing
from bot.rules.common.areas import Blast
from bot.rules.grid import paths, walking
from bot.rules.grid.hexes import DIRECTIONS, Hex, bearing, distance
from bot.rules.state import Fighter, FighterT


def by_distance(fighter: Fighter, others: Iterable[FighterT]) -> list[FighterT]:
    """Return the others sorted by their distance from the fighter, the nearest first."""
    at = fighter.at
    return sorted(others, key=lambda other: distance(at, other.at))


def walking_costs(fight: AnyFight, fighter: Fighter, movement: Movement) -> Sequence[int]:
    """Return what it would cost the fighter to come next to each hex, if nobody were in the way."""
    return walking.costs_to_meet(
        fight.field, fighter.at, movement.plain, movement.low, movement.high, movement.climbing
    )


def by_path(fight: AnyFight, fighter: Fighter, others: Iterable[FighterT], movement: Movement) -> list[FighterT]:
    """Return those of the others that the fighter could walk to, starting with the shortest walk."""
    costs = walking_costs(fight, fighter, movement)
    reachable = [other for other in others if costs[other.at] < walking.NO_WAY]
    return sorted(reachable, key=lambda other: costs[other.at])


def is_under_spell(target: Fighter, name: str, condition: str) -> bool:
    """Whether the target has the condition or the modifier that the spell of this name gives."""
    return condition in target.conditions or any(modifier.name == name for modifier in target.modifiers)


def safe_aim(fight: AnyFight, fighter: Fighter, blast: Blast, min_caught: int = 1) -> str:
    """Return where to aim an area so that it catches this many of those it is meant for, and nobody else, or ""."""
    for area in areas.aims(fight, fighter, blast):
        is_safe = all((other.side == fighter.side) == blast.helps for other in area.caught)
        if is_safe and len(area.caught) >= min_caught:
            return area.aim
    return ""


def has_closed_with(opponent: Fighter, fighter: Fighter) -> bool:
    """Whether an opponent that is near has come for the fighter: it stands next to it, or faces it.

    Everyone faces the way of their last step, so this is true of any pursuer.
    """
    return distance(opponent.at, fighter.at) == 1 or not placing.is_behind(fighter.at, opponent)


def should_give_ground(fight: AnyFight, archer: Fighter, too_close: int) -> bool:
    """Whether an archer backs away, because opponents who are busy with someone else are within `too_close` hexes.

    It never backs away from one who has closed with it. That would be legal, and could go on for ever.
    """
    near = [
        opponent
        for opponent in fight.opponents(archer)
        if distance(opponent.at, archer.at) <= too_close and fight.field.has_line_of_sight(archer.at, opponent.at)
    ]
    return bool(near) and not any(has_closed_with(opponent, archer) for opponent in near)


def is_within(fight: AnyFight, at: Hex, target: Fighter, max_range: int) -> bool:
    """Whether the target is at most `max_range` hexes from a hex, with no wall in the way."""
    steps = distance(at, target.at)
    return steps <= max_range and (steps <= 1 or fight.field.has_line_of_sight(at, target.at))


def path_into_range(
    fight: AnyFight, fighter: Fighter, target: Fighter, max_range: int, movement: Movement
) -> list[Hex] | None:
    """Return the way towards the target, as far as the first free hex that has it within range, or None if none does.

    The way may be longer than one move.
    """
    ground = moving.ground_for(fight, fighter, movement)
    path = paths.cheapest_path(ground, fighter.at, target.at, short=1, budget=movement.budget)
    if max_range <= 1:
        return path
    if not path:
        # Others may leave no room next to the target, and a shot needs none.
        open_ground = moving.open_ground(fight.field, fighter, movement)
        path = paths.cheapest_path(open_ground, fighter.at, target.at, short=1, budget=movement.budget) or []
    for length, at in enumerate(path, 1):
        if at not in ground.crowded and is_within(fight, at, target, max_range):
            return path[:length]
    return None


def into_range(
    fight: AnyFight, fighter: Fighter, target: Fighter, max_range: int, movement: Movement
) -> Iterator[Move]:
    """Yield the moves to try, best first, that go only as far as is needed to have the target within range."""
    if is_within(fight, fighter.at, target, max_range):
        return
    if max_range > 1 and (path := path_into_range(fight, fighter, target, max_range, movement)):
        ground = moving.ground_for(fight, fighter, movement)
        if part := paths.affordable_part(ground, path, movement.budget):
            yield move_along(fighter, part)
    yield Move(actor=fighter.name, to=target.name)


def move_along(fighter: Fighter, path: Sequence[Hex]) -> Move:
    """Return the command to follow a path step by step."""
    steps = [DIRECTIONS[bearing(start, end)] for start, end in pairwise([fighter.at, *path])]
    return Move(actor=fighter.name, to=" ".join(steps))
