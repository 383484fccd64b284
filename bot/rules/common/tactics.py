"""Pieces that the systems' automatic fighters share."""

from collections.abc import Iterable, Iterator

from bot.rules.api import AnyFight, Movement
from bot.rules.commands import Move
from bot.rules.common import moving
from bot.rules.grid import paths
from bot.rules.grid.hexes import DIRECTIONS, bearing, distance
from bot.rules.state import Fighter, FighterT


def by_distance(fighter: Fighter, others: Iterable[FighterT]) -> list[FighterT]:
    at = fighter.at
    return sorted(others, key=lambda f: distance(at, f.at))


def into_range(
    fight: AnyFight, fighter: Fighter, foe: Fighter, reach: int, too_close: int, movement: Movement
) -> Iterator[Move]:
    """The move, if one is needed, that leaves `foe` in sight and within `reach` but farther than `too_close`."""

    def suits(at: int) -> bool:
        return distance(at, foe.at) <= reach and fight.field.clear_line(at, foe.at)

    if distance(fighter.at, foe.at) <= min(too_close, reach - 1):
        yield Move(actor=fighter.name, to="away")
    elif not suits(fighter.at):
        ground = moving.ground_for(fight, fighter, movement)
        path = paths.affordable_part(ground, paths.cheapest_path(ground, fighter.at, foe.at, 1) or [], movement.budget)
        enough = next((i for i, at in enumerate(path) if suits(at) and at not in ground.crowded), len(path) - 1)
        steps = [DIRECTIONS[bearing(a, b)] for a, b in zip((fighter.at, *path), path[: enough + 1], strict=False)]
        yield Move(actor=fighter.name, to=" ".join(steps) or foe.name)
