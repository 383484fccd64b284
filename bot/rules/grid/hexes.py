"""The geometry of flat-topped hexes.

Columns are letters and rows count from the top, so A1 is at the top left. Columns B, D, F… sit half a hex lower.

Geometry is awkward in columns and rows, because a row zigzags. So it is done in *axial* coordinates (q, r), in which a
step in any one direction always changes them by the same amounts: q is the column, and r is the row less half the
column. A third coordinate, s = −q − r, makes the three axes of the grid symmetrical.

A *mask* is an area written as one byte for each *cell*: 1 for a hex that is in the area, and otherwise 0. The cells are
the hexes of the largest map and a border round it, numbered so that every step in one direction adds the same amount.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress
from string import ascii_uppercase
from typing import TypeAlias, cast

from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, truncate

# A plain int keeps path-finding fast and snapshots small. Stored fights depend on its bits: the lowest 6 are those of
# the row, the next 7 are the column, and the one above them adds 64 to the row. Both are counted from 0. So the only
# way to make one is `hex_at`, and the order of the numbers is not that of the map, for which there is `in_order`.
Hex: TypeAlias = int
_COLUMN_UNIT = 1 << 6
_LOWER_ROWS_UNIT = 1 << 13
HEX_LIMIT = 1 << 14  # every hex is less than this

MAX_SIDE = 100  # the most columns, and the most rows, that a map can have
# The labels of this many columns and rows mean a hex on any map. One beyond them, such as R70, can also be a name.
RESERVED_SIDE = 60
FEET_PER_HEX = 5  # from the centre of one hex to the centre of the next

# A direction is an index into each of these three, clockwise from north.
DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")
_DIRECTION_WORDS = ("north", "northeast", "southeast", "south", "southwest", "northwest")
_AXIAL_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))

_LABEL = re.compile(r"(?P<column>[a-z]{1,2})(?P<row>\d{1,3})", re.ASCII)

# These three are indexed by the hex. Looking them up is quicker than working them out.
COLUMNS = [at % _LOWER_ROWS_UNIT // _COLUMN_UNIT for at in range(HEX_LIMIT)]
ROWS = [at // _LOWER_ROWS_UNIT * _COLUMN_UNIT + at % _COLUMN_UNIT for at in range(HEX_LIMIT)]
_AXIAL = [(column, row - column // 2) for column, row in zip(COLUMNS, ROWS, strict=True)]

# `distance` is the most used function of the rules, so it is a look-up. `_PACKED` holds each hex's q and r in one
# number, in such a way that subtracting two of them subtracts q from q and r from r. `_STEPS` is indexed by that.
_Q_UNIT = 256
_PACKED = [q * _Q_UNIT + r for q, r in _AXIAL]


def _tabulate_steps() -> bytes:
    steps = bytearray(2 * MAX_SIDE * _Q_UNIT)
    for q in range(MAX_SIDE):
        for r in range(-MAX_SIDE - q // 2, MAX_SIDE - q // 2):
            # Each step changes two of the three coordinates by 1. Negative indexes fill the second half.
            packed = q * _Q_UNIT + r
            steps[packed] = steps[-packed] = (q + abs(r) + abs(q + r)) // 2
    return bytes(steps)


_STEPS = _tabulate_steps()


def hex_at(column: int, row: int) -> Hex:
    """Return the hex in a column and a row, both counted from 0."""
    return row // _COLUMN_UNIT * _LOWER_ROWS_UNIT + column * _COLUMN_UNIT + row % _COLUMN_UNIT


def column_row(at: Hex) -> tuple[int, int]:
    """Return a hex's column and row, both counted from 0."""
    return COLUMNS[at], ROWS[at]


# The hexes of the largest map, indexed by the column and then by the row.
BY_COLUMN = [[hex_at(column, row) for row in range(MAX_SIDE)] for column in range(MAX_SIDE)]

_CELLS_PER_COLUMN = 102  # with its border; the text of a stored `HexSet` depends on this
CELL_COUNT = _CELLS_PER_COLUMN * (MAX_SIDE + 2)
# What a step in each direction adds to a cell.
CELL_STEPS = tuple(q * _CELLS_PER_COLUMN + r for q, r in _AXIAL_STEPS)
_FULL_COLUMN = bytes([1]) * MAX_SIDE


def _tabulate_cells() -> tuple[list[int], list[Hex | None]]:
    cells = [0] * HEX_LIMIT
    cell_hexes: list[Hex | None] = [None] * CELL_COUNT
    for column in BY_COLUMN:
        for at in column:
            q, r = _AXIAL[at]
            cells[at] = (q + 1) * _CELLS_PER_COLUMN + r
            cell_hexes[cells[at]] = at
    return cells, cell_hexes


# The cell of each hex, and the hex in each cell. A number that is no hex has a cell of the border, which holds None.
CELLS, _CELL_HEXES = _tabulate_cells()


def in_order(area: Iterable[Hex]) -> list[Hex]:
    """Return the hexes column by column, each from the top, as a reader expects them to be listed."""
    return sorted(area, key=CELLS.__getitem__)


def column_name(column: int) -> str:
    """Return a column's letters, as in a spreadsheet: A for 0, Z for 25 and AA for 26."""
    if column < 26:
        return ascii_uppercase[column]
    return ascii_uppercase[column // 26 - 1] + ascii_uppercase[column % 26]


def label(at: Hex) -> str:
    """Return the name that players use for a hex, such as C4."""
    return f"{column_name(COLUMNS[at])}{ROWS[at] + 1}"


def parse(text: str) -> Hex | None:
    """Return the hex that a label such as `c4` names, or None if it names none on the largest map.

    Where the text could also be a name, ask `Field.is_label` first.
    """
    match = _LABEL.fullmatch(fold_name(text))
    if match is None:
        return None
    letters = match["column"]
    column = ord(letters[-1]) - ord("a")
    if len(letters) == 2:
        column += 26 * (ord(letters[0]) - ord("a") + 1)
    row = int(match["row"]) - 1
    return hex_at(column, row) if column < MAX_SIDE and 0 <= row < MAX_SIDE else None


def is_reserved_label(text: str) -> bool:
    """Return whether the text is the label of a hex within `RESERVED_SIDE` columns and rows."""
    at = parse(text)
    return at is not None and max(column_row(at)) < RESERVED_SIDE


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
    return _CELL_HEXES[CELLS[at] + CELL_STEPS[direction]]


def _tabulate_neighbours() -> list[tuple[Hex, ...]]:
    table: list[tuple[Hex, ...]] = [()] * HEX_LIMIT
    for cell, at in enumerate(_CELL_HEXES):
        if at is not None:
            adjacent = [_CELL_HEXES[cell + cell_step] for cell_step in CELL_STEPS]
            table[at] = tuple([neighbour for neighbour in adjacent if neighbour is not None])
    return table


# What `neighbours` returns, indexed by the hex. The path searches read this directly.
NEIGHBOURS = _tabulate_neighbours()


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
    cell. A second changes by the drift over the whole line, in equal shares that are rounded, and each 1 of that adds
    the drift's unit. The third follows from those two.
    """
    length = distance(a, b)
    a_q, a_r = _AXIAL[a]
    b_q, b_r = _AXIAL[b]
    q, r = b_q - a_q, b_r - a_r
    if abs(q) == length:
        return (_CELLS_PER_COLUMN if q > 0 else -_CELLS_PER_COLUMN), r, 1
    if abs(r) == length:
        return (1 if r > 0 else -1), q, _CELLS_PER_COLUMN
    return (_CELLS_PER_COLUMN if q + r > 0 else -_CELLS_PER_COLUMN), r, 1 - _CELLS_PER_COLUMN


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
        at = _CELL_HEXES[CELLS[a] + index * stride + (index * drift + half) // length * drift_unit]
        if at is not None:
            line_hexes.append(at)
    return line_hexes


def as_mask(area: Iterable[Hex]) -> bytes:
    """Return an area as a mask, which unlike a set is quick to compare."""
    mask = bytearray(CELL_COUNT)
    for at in area:
        mask[CELLS[at]] = 1
    return bytes(mask)


def from_mask(mask: bytes | bytearray) -> Iterator[Hex]:
    """Return the hexes of a mask, column by column. It must hold no cell of the border."""
    return cast(Iterator[Hex], compress(_CELL_HEXES, mask))


def fill_strip(mask: bytearray, column: int, rows: range) -> None:
    """Add these rows of one column to a mask."""
    top = CELLS[BY_COLUMN[column][0]] + rows.start
    mask[top : top + len(rows)] = _FULL_COLUMN[: len(rows)]


@lru_cache(maxsize=32)
def map_mask(columns: int, rows: int) -> bytes:
    """Return the mask of every hex on a map of this size."""
    mask = bytearray(CELL_COUNT)
    for column in range(columns):
        fill_strip(mask, column, range(rows))
    return bytes(mask)


# The cache holds the lines from each of 50 fighters to each of 50 others, and back.
@lru_cache(maxsize=5000)
def is_line_within(a: Hex, b: Hex, mask: bytes) -> bool:
    """Whether every hex of the `line` from `a` to `b`, by one side or the other, is in the area that `as_mask` gave.

    A crowd asks this thousands of times for one board, so it follows the line itself, and stops at the first gap.
    """
    origin = CELLS[a]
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
