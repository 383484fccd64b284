"""How far it is to walk, by the terrain alone. Tactics judge by this who is near, before they search for any path."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from heapq import heappop, heappush

from bot.rules.grid.field import Field
from bot.rules.grid.hexes import COLUMN_STRIDE, NEIGHBOURS, Hex
from bot.rules.grid.paths import Ground

# The cost of a walk that walls make impossible.
NO_WAY = 1 << 30


# A forecast asks about most hexes of its map again and again. On the largest map this cache holds 8 MB.
@lru_cache(maxsize=512)
def costs_to_meet(field: Field, start: Hex, plain: int = 1, low: int = 1, high: int = 1) -> Sequence[int]:
    """Return what it costs to walk from `start` until one is next to each hex, indexed by that hex.

    The last three arguments are the costs of entering each kind of hex. Fighters are in nobody's way here.
    """
    entry_costs = _entry_costs(field, plain, low, high).copy()
    costs = array("i", [NO_WAY]) * (field.columns * COLUMN_STRIDE)
    costs[start] = 0
    entry_costs[start] = 0
    heap = [(0, start)]
    while heap:
        cost_so_far, at = heappop(heap)
        for neighbour in NEIGHBOURS[at]:
            # Hexes leave the heap cheapest first, so the first visit to a neighbour is the best, and closes it.
            if entry_cost := entry_costs[neighbour]:
                entry_costs[neighbour] = 0
                costs[neighbour] = cost_so_far
                heappush(heap, (cost_so_far + entry_cost, neighbour))
    return costs


@lru_cache(maxsize=8)
def _entry_costs(field: Field, plain: int, low: int, high: int) -> list[int]:
    """Return the cost of entering each hex, indexed by the hex. It is 0 for a wall, and off the map."""
    ground = Ground(field, plain, low, high)
    costs = [0] * len(NEIGHBOURS)
    for at in field.all_hexes():
        costs[at] = 0 if at in field.walls else ground.cost(at)
    return costs
