"""Cheapest paths over walls, obstacles and other fighters."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush

from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex, distance, neighbours, squared_distance

_FAR = 1 << 30


@dataclass(frozen=True)
class Ground:
    """The field as one mover finds it."""

    field: Field
    plain: int
    low: int
    high: int
    blocked: Set[Hex] = frozenset()  # cannot be entered, beside the walls
    crowded: Set[Hex] = frozenset()  # can be crossed, but not stopped on
    halts: Set[Hex] = frozenset()  # entering one ends the move
    shunned: Sequence[Hex] = ()  # no step may end nearer the nearest of these

    def cost(self, at: Hex) -> int:
        return self.high if at in self.field.high else self.low if at in self.field.low else self.plain

    def exits(self, at: Hex) -> Iterable[Hex]:
        walls, blocked = self.field.walls, self.blocked
        found = [h for h in _neighbours(self.field.columns, self.field.rows)[at] if h not in walls and h not in blocked]
        if self.shunned:
            gaps = _gaps(self.field.columns, self.field.rows, tuple(self.shunned))
            return [h for h in found if gaps[h] >= gaps[at]]
        return found


def distance_to_nearest(at: Hex, others: Iterable[Hex]) -> int:
    return min((distance(at, other) for other in others), default=_FAR)


@lru_cache(maxsize=16)
def _neighbours(columns: int, rows: int) -> dict[Hex, tuple[Hex, ...]]:
    field = Field(columns, rows)
    return {at: tuple(h for h in neighbours(at) if h in field) for at in field.all_hexes()}


def _spread(neighbours: dict[Hex, tuple[Hex, ...]], starts: Iterable[Hex], barred: Set[Hex]) -> dict[Hex, int]:
    """The number of steps to each hex that can be got to."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for at in queue:
        for onward in neighbours[at]:
            if onward not in steps and onward not in barred:
                steps[onward] = steps[at] + 1
                queue.append(onward)
    return steps


@lru_cache(maxsize=8)
def _gaps(columns: int, rows: int, others: tuple[Hex, ...]) -> dict[Hex, int]:
    return _spread(_neighbours(columns, rows), others, frozenset())


@lru_cache(maxsize=16)
def _rooms(field: Field) -> dict[Hex, Hex]:
    """Hexes that walls do not part have the same value. It saves searching a whole map for a way that is not there."""
    neighbours = _neighbours(field.columns, field.rows)
    rooms: dict[Hex, Hex] = {}
    for at in neighbours:
        if at not in rooms and at not in field.walls:
            rooms |= dict.fromkeys(_spread(neighbours, (at,), field.walls), at)
    return rooms


def _back(came: dict[Hex, Hex], at: Hex) -> list[Hex]:
    path = []
    while at in came:
        path.append(at)
        at = came[at]
    return path[::-1]


def cheapest_path(ground: Ground, start: Hex, goal: Hex, short: int = 0) -> list[Hex] | None:
    """The hexes entered on the cheapest way to `goal`, or with `short=1` to a hex next to it."""
    ends = {h for h in (neighbours(goal) if short else (goal,)) if h not in ground.crowded and h not in ground.blocked}
    if ground.field.walls:
        rooms = _rooms(ground.field)
        ends = {h for h in ends if h in rooms and rooms[h] == rooms.get(start)}
    if ground.shunned:
        ends = {h for h in ends if distance_to_nearest(h, ground.shunned) >= distance_to_nearest(start, ground.shunned)}
    if not ends:
        return None
    least, halts, exits, cost = min(ground.plain, ground.low, ground.high), ground.halts, ground.exits, ground.cost
    spent: dict[Hex, int] = {start: 0}
    came: dict[Hex, Hex] = {}
    heap = [(0, 0, 0, start)]
    while heap:
        _, _, so_far, at = heappop(heap)
        if at in ends:
            return _back(came, at)
        if so_far > spent[at] or (at in halts and at != start):
            continue
        for onward in exits(at):
            total = so_far + cost(onward)
            if total < spent.get(onward, _FAR):
                spent[onward], came[onward] = total, at
                guess = total + (distance(onward, goal) - short) * least
                heappush(heap, (guess, squared_distance(onward, goal), total, onward))
    return None


@dataclass(frozen=True)
class Reach:
    costs: dict[Hex, int]  # of every hex that a move can end on, the start aside
    came: dict[Hex, Hex]

    def path(self, to: Hex) -> list[Hex]:
        return _back(self.came, to)


def reach(ground: Ground, start: Hex, budget: int) -> Reach:
    spent: dict[Hex, int] = {start: 0}
    came: dict[Hex, Hex] = {}
    heap = [(0, start)]
    while heap:
        so_far, at = heappop(heap)
        if so_far > spent[at] or (at in ground.halts and at != start):
            continue
        for onward in ground.exits(at):
            total = so_far + ground.cost(onward)
            if total <= budget and total < spent.get(onward, _FAR):
                spent[onward], came[onward] = total, at
                heappush(heap, (total, onward))
    return Reach({at: cost for at, cost in spent.items() if at != start and at not in ground.crowded}, came)


def affordable_part(ground: Ground, path: Sequence[Hex], budget: int) -> list[Hex]:
    """The part of `path` that can be paid for, up to the last hex that can be stopped on."""
    taken = []
    for at in path:
        budget -= ground.cost(at)
        if budget < 0 or at in ground.blocked:
            break
        taken.append(at)
        if at in ground.halts:
            break
    while taken and taken[-1] in ground.crowded:
        taken.pop()
    return taken
