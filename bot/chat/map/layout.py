"""Where things go in the picture, and the geometry that the painters share.

Lengths are in pixels, with y growing downwards. Angles are in degrees clockwise from north. A hex's radius is the
distance from its centre to a corner.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot.rules.grid.hexes import COLUMNS, MAX_SIDE, ROWS, Hex, column_row, hex_at

Point = tuple[float, float]

CENTRE: Point = (0, 0)  # the middle of a shape that is drawn on its own, as in a `Sketch`
DEGREES_PER_FACING = 60
RULER = 30  # the thickness of the strips along the top and the left, which name the columns and rows
# A token may be cut by the picture's edge as long as this much of it, in radii from its centre, is inside.
_MIN_SHOWN = 0.6


class Bounds(NamedTuple):
    """The columns and rows that there is anything to show in. Without fog, they are those of the whole field."""

    columns: range
    rows: range

    @classmethod
    def around(cls, area: Iterable[Hex]) -> "Bounds":
        """Return the least bounds that hold these hexes, of which there must be one."""
        # A pair for each of thousands of hexes would set off the garbage collector.
        places = list(area)
        columns = {COLUMNS[at] for at in places}
        rows = {ROWS[at] for at in places}
        return cls(range(min(columns), max(columns) + 1), range(min(rows), max(rows) + 1))

    def holds(self, at: Hex) -> bool:
        """Return whether a hex is within the bounds."""
        column, row = column_row(at)
        return column in self.columns and row in self.rows

    def corners(self) -> tuple[Hex, Hex]:
        """Return the hexes at the top left and at the bottom right."""
        return hex_at(self.columns[0], self.rows[0]), hex_at(self.columns[-1], self.rows[-1])

    def origin(self, radius: int) -> tuple[int, int]:
        """Return how far their top left corner is from the field's."""
        return self.columns.start * radius * 3 // 2, self.rows.start * 2 * half_hex_height(radius)

    def size(self, radius: int) -> tuple[int, int]:
        """Return the width and the height that they take."""
        return (3 * len(self.columns) + 1) * radius // 2, (2 * len(self.rows) + 1) * half_hex_height(radius)


@dataclass(frozen=True)
class Layout:
    """One picture's size, and the part of the field that it looks at."""

    width: int
    height: int
    radius: int  # of a hex; it is even, so that columns fall on whole pixels
    left: int  # where the field's top left corner is, which is often outside the picture
    top: int
    bounds: Bounds

    def centre(self, at: Hex) -> tuple[int, int]:
        """Return the centre of a hex, which may be outside the picture. Every other column sits half a hex lower."""
        column, row = column_row(at)
        x = self.left + self.radius + column * self.radius * 3 // 2
        return x, self.top + half_hex_height(self.radius) * (2 * row + 1 + column % 2)

    def hex_near(self, point: Point) -> Hex:
        """Return the hex at a point, or beside it if the point is in a hex's corner or is off the largest map."""
        x, y = point
        column = round((x - self.left - self.radius) / (1.5 * self.radius))
        row = round(((y - self.top) / half_hex_height(self.radius) - 1 - column % 2) / 2)
        return hex_at(min(max(0, column), MAX_SIDE - 1), min(max(0, row), MAX_SIDE - 1))

    def shows(self, at: Hex) -> bool:
        """Return whether enough of the hex is in the picture for a token on it to be read."""
        x, y = self.centre(at)
        inset = self.radius * _MIN_SHOWN
        return RULER + inset <= x <= self.width - inset and RULER + inset <= y <= self.height - inset

    def columns(self) -> range:
        """Return the bounds' columns of which any part may be in the picture."""
        step = self.radius * 3 // 2
        columns = self.bounds.columns
        return range(
            max(columns.start, -self.left // step - 1), min(columns.stop, (self.width - self.left) // step + 1)
        )

    def rows(self) -> range:
        """Return the bounds' rows of which any part may be in the picture."""
        step = 2 * half_hex_height(self.radius)
        rows = self.bounds.rows
        return range(max(rows.start, -self.top // step - 1), min(rows.stop, (self.height - self.top) // step + 1))

    def hexes(self) -> list[Hex]:
        """Return the hexes of those columns and rows."""
        rows = self.rows()
        return [hex_at(column, row) for column in self.columns() for row in rows]


@cache
def half_hex_height(radius: int) -> int:
    """Return the distance from a hex's centre to its flat top."""
    return round(radius * math.sqrt(3) / 2)


def hexagon(radius: float) -> list[Point]:
    """Return the corners of a flat-topped hexagon round `CENTRE`, clockwise from the upper right."""
    return [towards(CENTRE, angle, radius) for angle in range(30, 360, 60)]


def towards(start: Point, angle: float, distance: float) -> Point:
    """Return the point that is `distance` away from `start`, in the direction of `angle`."""
    x, y = start
    radians = math.radians(angle)
    return x + distance * math.sin(radians), y - distance * math.cos(radians)


def between(start: Point, end: Point, fraction: float) -> Point:
    """Return the point that is this fraction of the way from `start` to `end`."""
    start_x, start_y = start
    end_x, end_y = end
    return start_x + (end_x - start_x) * fraction, start_y + (end_y - start_y) * fraction


def heading(start: Point, end: Point) -> float:
    """Return the angle at which `end` lies from `start`, between -180 and 180."""
    start_x, start_y = start
    end_x, end_y = end
    return math.degrees(math.atan2(end_x - start_x, start_y - end_y))


def rounded_heading(start: Point, end: Point, step: int) -> int:
    """Return the heading to the nearest `step` degrees, from 0 to 359, so that a few sprites serve every angle."""
    return round(heading(start, end) / step) * step % 360
