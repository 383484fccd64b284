"""Where things go in the picture, and the geometry that the painters share.

Lengths are in pixels, with y growing downwards. Angles are in degrees clockwise from north. A hex's radius is the
distance from its centre to a corner.
"""

import math
from dataclasses import dataclass
from functools import cache

from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex, column_row

Point = tuple[float, float]

CENTRE: Point = (0, 0)  # the middle of a shape that is drawn on its own, as in a `Sketch`
DEGREES_PER_FACING = 60
RULER = 30  # the thickness of the strips along the top and the left, which name the columns and rows
# A token may be cut by the picture's edge as long as this much of it, in radii from its centre, is inside.
_MIN_SHOWN = 0.6


@dataclass(frozen=True)
class Layout:
    """One picture's size, and the part of the field that it looks at."""

    width: int
    height: int
    radius: int  # of a hex; it is even, so that columns fall on whole pixels
    left: int  # where the field's top left corner is, which is often outside the picture
    top: int

    def centre(self, at: Hex) -> tuple[int, int]:
        """Return the centre of a hex, which may be outside the picture. Every other column sits half a hex lower."""
        column, row = column_row(at)
        x = self.left + self.radius + column * self.radius * 3 // 2
        return x, self.top + half_hex_height(self.radius) * (2 * row + 1 + column % 2)

    def shows(self, at: Hex) -> bool:
        """Return whether enough of the hex is in the picture for a token on it to be read."""
        x, y = self.centre(at)
        inset = self.radius * _MIN_SHOWN
        return RULER + inset <= x <= self.width - inset and RULER + inset <= y <= self.height - inset

    def columns(self, field: Field) -> range:
        """Return the field's columns of which any part may be in the picture."""
        step = self.radius * 3 // 2
        return range(max(0, -self.left // step - 1), min(field.columns, (self.width - self.left) // step + 1))

    def rows(self, field: Field) -> range:
        """Return the field's rows of which any part may be in the picture."""
        step = 2 * half_hex_height(self.radius)
        return range(max(0, -self.top // step - 1), min(field.rows, (self.height - self.top) // step + 1))


def field_size(field: Field, radius: int) -> tuple[int, int]:
    """Return the width and the height that the whole field takes."""
    return (3 * field.columns + 1) * radius // 2, (2 * field.rows + 1) * half_hex_height(radius)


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
