"""Finds all that can be seen from a hex, by shadow casting. It agrees exactly with `Field.has_line_of_sight`.

The view is split into six wedges. In a wedge, the hexes that are `ring` steps away lie side by side, at *positions* 0
to `ring`. The line to one of them has the *slope* position / ring, and crosses each nearer ring at the position that is
nearest to slope × that ring. So a wall shades the slopes within half a position of its own. A *beam* is a range of
slopes that nothing has shaded yet. Both of its ends count, since a line along an edge may go round by either side.
"""

from functools import lru_cache
from typing import NamedTuple

from bot.rules.grid.field import Field
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import CELL_COUNT, CELL_STEPS, CELLS, MAX_SIDE, Hex

# For each wedge, what a step along its first edge adds to a cell, and what a step to the next position adds.
_WEDGES = [(min(pair), max(pair) - min(pair)) for pair in zip(CELL_STEPS, CELL_STEPS[1:] + CELL_STEPS[:1], strict=True)]
# Enough to mark any run of hexes in a mask, with a cell of the border at each end.
_MARKS = bytes([1]) * (2 * MAX_SIDE)


class Sight(NamedTuple):
    """What `visible_from` and `glimpsed_from` return, together."""

    visible: HexSet
    glimpsed: HexSet


def visible_from(field: Field, at: Hex) -> HexSet:
    """Return the hexes that someone at `at` sees, however far away. From within a wall, that is only the wall.

    A hex that is not a wall is among them exactly if there is a line of sight to it. A wall is among them if it stops
    any part of the view, or is next to such a hex, so that a room has a whole outline.
    """
    return _look(field.sight_mask, at).visible & field.extent


def glimpsed_from(field: Field, at: Hex) -> HexSet:
    """Return the visible hexes, and those others that the view shows not to be walls.

    Those are the hexes that it crosses without reaching their centres, and those next to a visible hex that is not a
    wall. No change to a hex outside this set changes either it or `visible_from`. A map that is restricted to it keeps
    every line of sight from `at`, and a way to walk to each, which one that is restricted to `visible_from` may not.
    """
    return _look(field.sight_mask, at).glimpsed & field.extent


def in_rock(field: Field, at: Hex) -> Sight:
    """Return what is visible and glimpsed if there is wall all around the map, which tells nothing of its size."""
    return _look(field.sight_mask, at)


# The key is the mask, which is small and is the same for equal maps. The cache holds 7 MB if no two entries share one.
@lru_cache(maxsize=512)
def _look(mask: bytes, at: Hex) -> Sight:
    origin = CELLS[at]
    if not mask[origin]:
        own_hex = HexSet([at])
        return Sight(own_hex, own_hex)
    centres = bytearray(CELL_COUNT)
    centres[origin] = 1
    touched = bytearray(CELL_COUNT)
    for outward, sideways in _WEDGES:
        _cast_wedge(mask, origin, outward, sideways, centres, touched)
    in_line = HexSet.from_mask(centres)
    glimpsed = HexSet.from_mask(touched) | in_line.with_neighbours()
    return Sight(in_line | (glimpsed - _open_hexes(mask)), glimpsed)


@lru_cache(maxsize=16)
def _open_hexes(mask: bytes) -> HexSet:
    return HexSet.from_mask(mask)


def _cast_wedge(mask: bytes, origin: int, outward: int, sideways: int, centres: bytearray, touched: bytearray) -> None:
    """Follow one wedge's beams outwards. Mark each cell that they touch, and each open one whose centre they reach.

    A beam ends at the edge of the map, since the mask has no open cell beyond it. This is a hot path, so each run of
    hexes is read and marked as one slice.
    """
    # A beam is the ring that it enters next, and its least and greatest slopes as fractions, which keeps them exact.
    beams = [(1, 0, 1, 1, 1)]
    while beams:
        ring, low, low_divisor, high, high_divisor = beams.pop()
        # These are the positions that the beam overlaps by more than a point.
        first = (2 * ring * low + low_divisor) // (2 * low_divisor)
        last = (2 * ring * high + high_divisor - 1) // (2 * high_divisor)
        ring_start = origin + ring * outward
        cells = slice(ring_start + first * sideways, ring_start + last * sideways + 1, sideways)
        touched[cells] = _MARKS[: last - first + 1]

        # Each run of open hexes lets through a beam of its own.
        run_first = first
        for run in mask[cells].split(b"\0"):
            if run:
                run_last = run_first + len(run) - 1
                run_low, run_low_divisor = (low, low_divisor) if run_first == first else (2 * run_first - 1, 2 * ring)
                run_high, run_high_divisor = (high, high_divisor) if run_last == last else (2 * run_last + 1, 2 * ring)
                beams.append((ring + 1, run_low, run_low_divisor, run_high, run_high_divisor))

                first_centre = (ring * run_low + run_low_divisor - 1) // run_low_divisor
                last_centre = ring * run_high // run_high_divisor
                if first_centre <= last_centre:
                    start = ring_start + first_centre * sideways
                    stop = ring_start + last_centre * sideways + 1
                    centres[start:stop:sideways] = _MARKS[: last_centre - first_centre + 1]
            run_first += len(run) + 1
