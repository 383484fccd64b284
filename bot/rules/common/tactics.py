"""Helpers that the automatic fighters of every rule system share."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from bot.rules.api import AnyFight, Movement
from bot.rules.commands import Move
from bot.rules.common import moving
from bot.rules.grid import paths
from bot.rules.grid.hexes import DIRECTIONS, Hex, bearing, distance
from bot.rules.state import Fighter, FighterT


def by_distance(fighter: Fighter, others: Iterable[FighterT]) -> list[FighterT]:
    """Return the others sorted by their distance from the fighter, the nearest first."""
    at = fighter.at
    return sorted(others, key=lambda other: distance(at, other.at))


def into_range(
    fight: AnyFight, fighter: Fighter, target: Fighter, max_range: int, too_close: int, movement: Movement
) -> Iterator[Move]:
    """Yield the move that an archer needs in order to shoot at the target, or nothing if it is well placed.

    It backs away if it is within `too_close` hexes and has range to spare. Otherwise it goes only as far as it must to
    be within `max_range` hexes, with a clear line.
    """

    def can_shoot_from(at: Hex) -> bool:
        return distance(at, target.at) <= max_range and fight.field.has_line_of_sight(at, target.at)

    if distance(fighter.at, target.at) <= min(too_close, max_range - 1):
        yield Move(actor=fighter.name, to="away")
    elif not can_shoot_from(fighter.at):
        ground = moving.ground_for(fight, fighter, movement)
        whole_path = paths.cheapest_path(ground, fighter.at, target.at, short=1, budget=movement.budget) or []
        trail = [fighter.at]
        for at in paths.affordable_part(ground, whole_path, movement.budget):
            trail.append(at)
            if can_shoot_from(at) and at not in ground.crowded:
                break
        steps = [DIRECTIONS[bearing(start, end)] for start, end in pairwise(trail)]
        yield Move(actor=fighter.name, to=" ".join(steps) or target.name)
