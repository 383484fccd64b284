"""The geometry of flat-topped hexes.

Columns are letters and rows count from the top, so A1 is at the top left. Columns B, D, F… sit half a hex lower.

Geometry is awkward in columns and rows, because a row zigzags. So it is done in *axial* coordinates (q, r), in which a
step in any one direction always changes them by the same amounts: q is the column, and r is the row less half the
column. A third coordinate, s = −q − r, makes the three axes of the grid symmetrical.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_uppercase
from typing import TypeAlias

from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, truncate

# A hex is column * COLUMN_STRIDE + row, both counted from 0. A plain int keeps path-finding fast and snapshots small.
Hex: TypeAlias = int
COLUMN_STRIDE = 64  # stored fights depend on this

MAX_SIDE = 60  # the most columns, and the most rows, that a map can have
FEET_PER_HEX = 5  # from the centre of one hex to the centre of the next

# A direction is an index into each of these three, clockwise from north.
DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")
_DIRECTION_WORDS = ("north", "northeast", "southeast", "south", "southwest", "northwest")
_AXIAL_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))

_LABEL = re.compile(r"(?P<column>[a-z]{1,2})(?P<row>\d{1,3})", re.ASCII)
# The axial coordinates of every hex, indexed by the hex. Looking them up is quicker than working them out.
_AXIAL = [(column, row - column // 2) for column in range(COLUMN_STRIDE) for row in range(COLUMN_STRIDE)]

# `distance` is the most used function of the rules, so it is a look-up. `_PACKED` holds each hex's q and r in one
# number, in such a way that subtracting two of them subtracts q from q and r from r. `_STEPS` is indexed by that.
_Q_UNIT = 256
_PACKED = [q * _Q_UNIT + r for q, r in _AXIAL]
# The way back, for the hexes of the largest map.
_UNPACKED = {_PACKED[at]: at for at in range(MAX_SIDE * COLUMN_STRIDE) if at % COLUMN_STRIDE < MAX_SIDE}


def _tabulate_steps() -> bytes:
    steps = bytearray(128 * _Q_UNIT)
    for q in range(-63, 64):
        for r in range(-95, 96):
            # Each step changes two of the three coordinates by 1. Negative indexes fill the second half.
            steps[q * _Q_UNIT + r] = (abs(q) + abs(r) + abs(q + r)) // 2
    return bytes(steps)


_STEPS = _tabulate_steps()


def hex_at(column: int, row: int) -> Hex:
    """Return the hex in a column and a row, both counted from 0."""
    return column * COLUMN_STRIDE + row


def column_row(at: Hex) -> tuple[int, int]:
    """Return a hex's column and row, both counted from 0."""
    return at // COLUMN_STRIDE, at % COLUMN_STRIDE


def column_name(column: int) -> str:
    """Return a column's letters, as in a spreadsheet: A for 0, Z for 25 and AA for 26."""
    if column < 26:
        return ascii_uppercase[column]
    return ascii_uppercase[column // 26 - 1] + ascii_uppercase[column % 26]


def label(at: Hex) -> str:
    """Return the name that players use for a hex, such as C4."""
    return f"{column_name(at // COLUMN_STRIDE)}{at % COLUMN_STRIDE + 1}"


def parse(text: str) -> Hex | None:
    """Return the hex that a label such as `c4` names, or None if it names none on the largest map."""
    match = _LABEL.fullmatch(fold_name(text))
    if match is None:
        return None
    letters = match["column"]
    column = ord(letters[-1]) - ord("a")
    if len(letters) == 2:
        column += 26 * (ord(letters[0]) - ord("a") + 1)
    row = int(match["row"]) - 1
    return hex_at(column, row) if column < MAX_SIDE and 0 <= row < MAX_SIDE else None


def find_direction(text: str) -> int | None:
    """Return the direction that text such as `NE` or `north-east` names, or None if it names none."""
    name = fold_name(text)
    for direction, (abbreviation, word) in enumerate(zip(DIRECTIONS, _DIRECTION_WORDS, strict=True)):
        if name in (abbreviation.lower(), word):
            return direction
    return None


def parse_direction(text: str) -> int:
    """Return the direction that `text` names, or refuse it."""
    direction = find_direction(text)
    if direction is None:
        raise Refusal(f"“{truncate(text, 40)}” is not a direction. Use N, NE, SE, S, SW or NW.")
    return direction


def distance(a: Hex, b: Hex) -> int:
    """Return the number of steps from one hex to another, ignoring terrain."""
    return _STEPS[_PACKED[a] - _PACKED[b]]


def squared_distance(a: Hex, b: Hex) -> int:
    """Return the square of the straight-line distance. It is used to break ties in favour of the straightest way."""
    a_q, a_r = _AXIAL[a]
    b_q, b_r = _AXIAL[b]
    q, r = a_q - b_q, a_r - b_r
    return q * q + q * r + r * r


def offset_from_line(at: Hex, start: Hex, end: Hex) -> int:
    """Return a number that is in proportion to how far a hex lies to either side of the line through two others."""
    at_q, at_r = _AXIAL[at]
    start_q, start_r = _AXIAL[start]
    end_q, end_r = _AXIAL[end]
    return abs((at_q - start_q) * (end_r - start_r) - (at_r - start_r) * (end_q - start_q))


def step(at: Hex, direction: int) -> Hex | None:
    """Return the next hex in a direction, or None if it is off the largest map."""
    step_q, step_r = _AXIAL_STEPS[direction]
    return _UNPACKED.get(_PACKED[at] + step_q * _Q_UNIT + step_r)


def _find_neighbours(at: Hex) -> tuple[Hex, ...]:
    adjacent = [step(at, direction) for direction in range(len(DIRECTIONS))]
    return tuple(neighbour for neighbour in adjacent if neighbour is not None)


# What `neighbours` returns, indexed by the hex. The path searches read this directly.
NEIGHBOURS = [_find_neighbours(at) for at in range(len(_AXIAL))]


def neighbours(at: Hex) -> tuple[Hex, ...]:
    """Return the hexes that touch this one on the largest map, clockwise from north."""
    return NEIGHBOURS[at]


@lru_cache(maxsize=4096)
def bearing(a: Hex, b: Hex) -> int:
    """Return the direction from `a` that points most nearly at `b`. A tie goes to the earlier of DIRECTIONS."""
    a_q, a_r = _AXIAL[a]
    b_q, b_r = _AXIAL[b]
    q, r = b_q - a_q, b_r - a_r
    # Each is twice the dot product of (q, r) with a step. The cross terms are there because the axes meet at 60°.
    alignments = [2 * q * step_q + q * step_r + r * step_q + 2 * r * step_r for step_q, step_r in _AXIAL_STEPS]
    return alignments.index(max(alignments))


def _line_slope(a: Hex, b: Hex) -> tuple[int, int, int]:
    """Return the stride, the drift and the drift's unit of the straight line from `a` to `b`.

    Of the three coordinates, the one that has furthest to go changes by 1 at every step, which adds the stride to a
    packed hex. A second changes by the drift over the whole line, in equal shares that are rounded, and each 1 of that
    adds the drift's unit. The third follows from those two.
    """
    length = distance(a, b)
    a_q, a_r = _AXIAL[a]
    b_q, b_r = _AXIAL[b]
    q, r = b_q - a_q, b_r - a_r
    if abs(q) == length:
        return (_Q_UNIT if q > 0 else -_Q_UNIT), r, 1
    if abs(r) == length:
        return (1 if r > 0 else -1), q, _Q_UNIT
    return (_Q_UNIT if q + r > 0 else -_Q_UNIT), r, 1 - _Q_UNIT


def line(a: Hex, b: Hex, side: int = 1) -> list[Hex]:
    """Return the hexes on the straight line from `a` to `b`, both included, except any that are off the largest map.

    Where the line runs along an edge between two hexes, `side` (1 or −1) picks the way round.
    """
    length = distance(a, b)
    stride, drift, drift_unit = _line_slope(a, b)
    # Adding this before a division rounds to the nearest, with a half going up or down.
    half = length // 2 if side > 0 else (length - 1) // 2
    line_hexes = [a]
    for index in range(1, length + 1):
        packed = _PACKED[a] + index * stride + (index * drift + half) // length * drift_unit
        if packed in _UNPACKED:
            line_hexes.append(_UNPACKED[packed])
    return line_hexes


def as_mask(area: Iterable[Hex]) -> bytes:
    """Return an area in the form that `is_line_within` takes, which unlike a set is quick to compare."""
    mask = bytearray(COLUMN_STRIDE * _Q_UNIT)
    for at in area:
        mask[_PACKED[at]] = 1
    return bytes(mask)


# The cache holds the lines from each of 50 fighters to each of 50 others, and back.
@lru_cache(maxsize=5000)
def is_line_within(a: Hex, b: Hex, mask: bytes) -> bool:
    """Whether every hex of the `line` from `a` to `b`, by one side or the other, is in the area that `as_mask` gave.

    A crowd asks this thousands of times for one board, so it follows the line itself, and stops at the first gap.
    """
    origin = _PACKED[a]
    if not mask[origin]:
        return False
    length = distance(a, b)
    stride, drift, drift_unit = _line_slope(a, b)
    for half in (length // 2, (length - 1) // 2):
        for index in range(1, length + 1):
            if not mask[origin + index * stride + (index * drift + half) // length * drift_unit]:
                break
        else:
            return True
        is_on_edge = index * drift % length * 2 == length
        if not is_on_edge:
            return False  # the other side goes through the same hex
    return False
