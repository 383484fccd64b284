"""Flat-topped hexes. Columns are letters, rows count from the top, and B, D, F… sit half a hex lower."""

import re
from functools import lru_cache
from typing import TypeAlias

from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, truncate

# column * 64 + row, both from 0. A plain int keeps path-finding fast and snapshots small.
Hex: TypeAlias = int

MAX_SIDE = 60
FEET = 5
DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")
_LONG_DIRECTIONS = ("north", "northeast", "southeast", "south", "southwest", "northwest")
_AXIAL_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
_LABEL = re.compile(r"([a-z]{1,2})(\d{1,3})", re.ASCII)
_AXIAL = [(h >> 6, (h & 63) - (h >> 7)) for h in range(64 * 64)]


def hex_at(column: int, row: int) -> Hex:
    return column << 6 | row


def column_row(at: Hex) -> tuple[int, int]:
    return at >> 6, at & 63


def column_name(column: int) -> str:
    return (chr(64 + column // 26) if column >= 26 else "") + chr(65 + column % 26)


def label(at: Hex) -> str:
    return f"{column_name(at >> 6)}{(at & 63) + 1}"


def parse(text: str) -> Hex | None:
    """The hex that `text` names, or None if it names none on the largest map."""
    match = _LABEL.fullmatch(fold_name(text))
    if match is None:
        return None
    letters, row = match[1], int(match[2]) - 1
    column = ord(letters[-1]) - 97 + (26 * (ord(letters[0]) - 96) if len(letters) == 2 else 0)
    return hex_at(column, row) if column < MAX_SIDE and 0 <= row < MAX_SIDE else None


def find_direction(text: str) -> int | None:
    key = fold_name(text)
    for index, names in enumerate(zip(DIRECTIONS, _LONG_DIRECTIONS, strict=True)):
        if key in (names[0].lower(), names[1]):
            return index
    return None


def parse_direction(text: str) -> int:
    found = find_direction(text)
    if found is None:
        raise Refusal(f"“{truncate(text, 40)}” is not a direction. Use N, NE, SE, S, SW or NW.")
    return found


def distance(a: Hex, b: Hex) -> int:
    aq, ar = _AXIAL[a]
    bq, br = _AXIAL[b]
    q, r = aq - bq, ar - br
    return (abs(q) + abs(r) + abs(q + r)) >> 1


def squared_distance(a: Hex, b: Hex) -> int:
    """The squared straight-line distance: it breaks ties in favour of the straightest way."""
    aq, ar = _AXIAL[a]
    bq, br = _AXIAL[b]
    q, r = aq - bq, ar - br
    return q * q + q * r + r * r


def _from_axial(q: int, r: int) -> Hex | None:
    row = r + (q >> 1)
    return hex_at(q, row) if 0 <= q < MAX_SIDE and 0 <= row < MAX_SIDE else None


def step(at: Hex, direction: int) -> Hex | None:
    q, r = _AXIAL[at]
    dq, dr = _AXIAL_STEPS[direction]
    return _from_axial(q + dq, r + dr)


@lru_cache(maxsize=4096)
def neighbours(at: Hex) -> tuple[Hex, ...]:
    return tuple(h for d in range(6) if (h := step(at, d)) is not None)


@lru_cache(maxsize=4096)
def bearing(a: Hex, b: Hex) -> int:
    """The direction from `a` that points most nearly at `b`."""
    q, r = _AXIAL[b][0] - _AXIAL[a][0], _AXIAL[b][1] - _AXIAL[a][1]
    dots = [2 * q * dq + q * dr + r * dq + 2 * r * dr for dq, dr in _AXIAL_STEPS]
    return dots.index(max(dots))


def line(a: Hex, b: Hex, side: int = 1) -> list[Hex]:
    """The hexes from `a` to `b`. Where the line runs along an edge, `side` (1 or −1) picks the way round."""
    length = distance(a, b)
    (aq, ar), (bq, br) = _AXIAL[a], _AXIAL[b]
    found = [a]
    for i in range(1, length + 1):
        q = aq + (bq - aq) * i / length + side * 1e-6
        r = ar + (br - ar) * i / length + side * 2e-6
        rq, rr, rs = round(q), round(r), round(-q - r)
        off_q, off_r, off_s = abs(rq - q), abs(rr - r), abs(rs + q + r)
        if off_q > off_r and off_q > off_s:
            rq = -rr - rs
        elif off_r > off_s:
            rr = -rq - rs
        if (at := _from_axial(rq, rr)) is not None:
            found.append(at)
    return found
