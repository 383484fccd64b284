"""Finds the cheapest paths around walls, over obstacles and past other fighters.

A *path* is the list of hexes that a move enters, in order. It does not include the hex that the move starts from.
"""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from typing import TypeAlias

from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex, distance, neighbours, squared_distance

# A whole number that is larger than any real distance or cost.
_INFINITY = 1 << 30

# The neighbours of each hex of a map that are on the map themselves.
_NeighbourTable: TypeAlias = dict[Hex, tuple[Hex, ...]]


@dataclass(frozen=True)
class Ground:
    """The map as one moving fighter finds it: what each hex costs to enter, and where they may go."""

    field: Field
    plain: int  # the cost of entering a clear hex
    low: int  # the cost of entering a hex with a low obstacle
    high: int  # the cost of entering a hex with a high obstacle
    blocked: frozenset[Hex] = frozenset()  # these cannot be entered, any more than walls can
    crowded: frozenset[Hex] = frozenset()  # these can be crossed, but not stopped on
    halts: frozenset[Hex] = frozenset()  # entering one of these ends the move
    shunned: tuple[Hex, ...] = ()  # no step may bring the fighter closer to the nearest of these

    def cost(self, at: Hex) -> int:
        """Return the cost of entering a hex."""
        if at in self.field.high:
            return self.high
        if at in self.field.low:
            return self.low
        return self.plain

    def exits(self, at: Hex) -> Iterable[Hex]:
        """Return the hexes that can be entered in one step from `at`. It is for the caller to check `halts`."""
        field = self.field
        walls = field.walls
        blocked = self.blocked
        adjacent = _neighbour_table(field.columns, field.rows)[at]
        exits = [neighbour for neighbour in adjacent if neighbour not in walls and neighbour not in blocked]
        if self.shunned:
            distances = _distances_to_nearest(field.columns, field.rows, self.shunned)
            return [neighbour for neighbour in exits if distances[neighbour] >= distances[at]]
        return exits


def distance_to_nearest(at: Hex, others: Iterable[Hex]) -> int:
    """Return the distance from a hex to the nearest of `others`, or a huge number if there are none."""
    return min((distance(at, other) for other in others), default=_INFINITY)


@lru_cache(maxsize=16)
def _neighbour_table(columns: int, rows: int) -> _NeighbourTable:
    field = Field(columns, rows)
    return {at: tuple(neighbour for neighbour in neighbours(at) if neighbour in field) for at in field.all_hexes()}


def _flood_fill(table: _NeighbourTable, starts: Iterable[Hex], blocked: Set[Hex]) -> dict[Hex, int]:
    """Return the number of steps from the nearest of `starts` to each hex that can be reached, breadth first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for at in queue:  # the queue grows during the loop
        for neighbour in table[at]:
            if neighbour not in steps and neighbour not in blocked:
                steps[neighbour] = steps[at] + 1
                queue.append(neighbour)
    return steps


@lru_cache(maxsize=8)
def _distances_to_nearest(columns: int, rows: int, others: tuple[Hex, ...]) -> dict[Hex, int]:
    """Return the distance from every hex of a map to the nearest of `others`, ignoring terrain."""
    return _flood_fill(_neighbour_table(columns, rows), others, blocked=frozenset())


@lru_cache(maxsize=16)
def _find_rooms(field: Field) -> dict[Hex, Hex]:
    """Map each hex that is not a wall to its room: an area that walls close off, which is named by its first hex."""
    table = _neighbour_table(field.columns, field.rows)
    rooms: dict[Hex, Hex] = {}
    for at in table:
        if at not in rooms and at not in field.walls:
            room_hexes = _flood_fill(table, starts=(at,), blocked=field.walls)
            rooms.update(dict.fromkeys(room_hexes, at))
    return rooms


def _trace_path(came_from: dict[Hex, Hex], end: Hex) -> list[Hex]:
    """Return the path to `end`, given the hex from which a search reached each other hex."""
    path = []
    at = end
    while at in came_from:
        path.append(at)
        at = came_from[at]
    path.reverse()
    return path


def _possible_ends(ground: Ground, start: Hex, candidates: Iterable[Hex]) -> set[Hex]:
    """Return the candidates that a move from `start` might end on.

    Ruling out the others here saves searching a whole map for a way that is not there.
    """
    ends = {at for at in candidates if at not in ground.crowded and at not in ground.blocked}
    if ground.field.walls:
        rooms = _find_rooms(ground.field)
        ends = {at for at in ends if at in rooms and rooms[at] == rooms.get(start)}
    if ground.shunned:
        start_distance = distance_to_nearest(start, ground.shunned)
        ends = {at for at in ends if distance_to_nearest(at, ground.shunned) >= start_distance}
    return ends


def cheapest_path(ground: Ground, start: Hex, goal: Hex, short: int = 0) -> list[Hex] | None:
    """Return the cheapest path from `start` to `goal`, or None if there is no way.

    `short` is how many hexes short of the goal to stop: 0, or 1 to end next to it. The path is empty if `start` is
    already such a hex.
    """
    path = _search(ground, start, goal, short)
    return None if path is None else list(path)


# One move often asks for the same path more than once: to choose it, to rehearse it, and to make it.
@lru_cache(maxsize=32)
def _search(ground: Ground, start: Hex, goal: Hex, short: int) -> list[Hex] | None:
    """Find the path for `cheapest_path`. The result is cached, so it must not be changed.

    This is an A* search. It always continues from the hex whose cost so far, plus the least that the rest of the way
    could cost, is lowest. Ties go to the hex that is nearest to the goal in a straight line, so paths look direct.
    """
    ends = _possible_ends(ground, start, neighbours(goal) if short else (goal,))
    if not ends:
        return None
    min_step_cost = min(ground.plain, ground.low, ground.high)
    obstacles = ground.field.low | ground.field.high
    best_costs: dict[Hex, int] = {start: 0}
    came_from: dict[Hex, Hex] = {}
    # Each entry holds the estimated cost of the whole path, the tie-breaker, the cost so far, and the hex.
    heap = [(0, 0, 0, start)]
    while heap:
        _, _, cost_so_far, at = heappop(heap)
        if at in ends:
            return _trace_path(came_from, at)
        if cost_so_far > best_costs[at]:
            continue  # a cheaper way here was found after this entry was added
        if at in ground.halts and at != start:
            continue
        for neighbour in ground.exits(at):
            cost = cost_so_far + (ground.cost(neighbour) if neighbour in obstacles else ground.plain)
            if cost < best_costs.get(neighbour, _INFINITY):
                best_costs[neighbour] = cost
                came_from[neighbour] = at
                estimate = cost + (distance(neighbour, goal) - short) * min_step_cost
                heappush(heap, (estimate, squared_distance(neighbour, goal), cost, neighbour))
    return None


@dataclass(frozen=True)
class Reach:
    """Everywhere that one move can go, as `reach` finds it."""

    costs: dict[Hex, int]  # the cost of getting to each hex that the move can end on, other than its start
    came_from: dict[Hex, Hex]  # the hex before each hex on its cheapest path

    def path(self, to: Hex) -> list[Hex]:
        """Return the cheapest path to one of the hexes in `costs`."""
        return _trace_path(self.came_from, to)


def reach(ground: Ground, start: Hex, budget: int) -> Reach:
    """Find every hex that a move from `start` can end on for a cost of at most `budget`, by Dijkstra's algorithm."""
    best_costs: dict[Hex, int] = {start: 0}
    came_from: dict[Hex, Hex] = {}
    heap = [(0, start)]
    while heap:
        cost_so_far, at = heappop(heap)
        if cost_so_far > best_costs[at]:
            continue  # a cheaper way here was found after this entry was added
        if at in ground.halts and at != start:
            continue
        for neighbour in ground.exits(at):
            cost = cost_so_far + ground.cost(neighbour)
            if cost <= budget and cost < best_costs.get(neighbour, _INFINITY):
                best_costs[neighbour] = cost
                came_from[neighbour] = at
                heappush(heap, (cost, neighbour))
    costs = {at: cost for at, cost in best_costs.items() if at != start and at not in ground.crowded}
    return Reach(costs, came_from)


def affordable_part(ground: Ground, path: Sequence[Hex], budget: int) -> list[Hex]:
    """Return as much of `path` as can be walked within `budget`, ending on a hex that can be stopped on."""
    part = []
    for at in path:
        budget -= ground.cost(at)
        if budget < 0 or at in ground.blocked:
            break
        part.append(at)
        if at in ground.halts:
            break
    while part and part[-1] in ground.crowded:
        part.pop()
    return part
