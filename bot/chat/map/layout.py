"""Works out where things go in the picture, and holds the geometry that the painters share.

Lengths are in pixels, with y growing downwards. Angles are in degrees clockwise from north. A hex's radius is the
distance from its centre to a corner.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.chat.map.frame import Frame
from bot.rules.grid.hexes import Hex, column_row

Point = tuple[float, float]

CENTRE: Point = (0, 0)  # the middle of a shape that is drawn on its own, as in a `Sketch`
DEGREES_PER_FACING = 60

_STANDARD_WIDTH = 1200
_MIN_WIDTH = 720
_STANDARD_GRID_HEIGHT = 1160
_TEXT_SIZE = 28  # the smallest that a phone can read, in a picture of the standard width
_MARGIN = 48
_MARGIN_WITH_EDGE_MARKS = 80
# Rather than go below the smallest radius, the picture grows, so that zooming in still shows something.
_MIN_RADIUS = 20
_MAX_RADIUS = 72


class Bounds(NamedTuple):
    """The edges of a rectangle, in whole pixels."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Layout:
    """The measurements of one picture."""

    frame: Frame
    radius: int  # of a hex; it is even, so that columns fall on whole pixels
    width: int
    height: int  # without the legend
    grid: Bounds  # the area that the hexes cover
    margin: int  # above and below the grid, and at least as much on each side
    text_size: int  # the smallest that a phone can read once it has scaled this picture down

    def x(self, column: int) -> int:
        """Return the x of the centres of a column's hexes."""
        return self.grid.left + self.radius + (column - self.frame.columns.start) * self.radius * 3 // 2

    def y(self, row: int, column: int) -> int:
        """Return the y of a hex's centre. Every other column sits half a hex lower."""
        half_rows = 2 * (row - self.frame.rows.start) + 1 + column % 2
        return self.grid.top + half_hex_height(self.radius) * half_rows

    def centre(self, at: Hex) -> tuple[int, int]:
        """Return the centre of a hex, which may be outside the picture."""
        column, row = column_row(at)
        return self.x(column), self.y(row, column)


def lay_out(frame: Frame, *, edge_marks: bool = False) -> Layout:
    """Return the layout that shows the frame with the largest hexes that fit.

    With `edge_marks`, the margins are wide enough to mark the fighters who are outside the frame.
    """
    margin = _MARGIN_WITH_EDGE_MARKS if edge_marks else _MARGIN
    standard_grid_width = _STANDARD_WIDTH - 2 * margin
    width_in_radii = 1.5 * len(frame.columns) + 0.5
    height_in_half_hexes = 2 * len(frame.rows) + 1

    fitting_radius = min(
        standard_grid_width / width_in_radii,
        _STANDARD_GRID_HEIGHT / height_in_half_hexes / (math.sqrt(3) / 2),
    )
    even_radius = int(fitting_radius) // 2 * 2
    radius = min(max(even_radius, _MIN_RADIUS), _MAX_RADIUS)
    grid_width = round(width_in_radii * radius)
    grid_height = height_in_half_hexes * half_hex_height(radius)

    # Where the grid has outgrown the standard size, the margins and the text grow with it.
    growth = max(1, grid_width / standard_grid_width, grid_height / _STANDARD_GRID_HEIGHT)
    margin = round(margin * growth)
    width = max(grid_width + 2 * margin, round(_MIN_WIDTH * growth))
    if 0.9 * _STANDARD_WIDTH < width < _STANDARD_WIDTH:
        width = _STANDARD_WIDTH
    left = (width - grid_width) // 2
    return Layout(
        frame=frame,
        radius=radius,
        width=width,
        height=grid_height + 2 * margin,
        grid=Bounds(left, margin, left + grid_width, margin + grid_height),
        margin=margin,
        text_size=round(_TEXT_SIZE * growth),
    )


def half_hex_height(radius: int) -> int:
    """Return the distance from a hex's centre to its flat top."""
    return round(radius * math.sqrt(3) / 2)


def hexagon(radius: float) -> list[Point]:
    """Return the corners of a flat-topped hexagon round `CENTRE`, clockwise from the upper right."""
    return [towards(CENTRE, angle, radius) for angle in range(30, 360, 60)]


def closed_outline(corners: Sequence[Point]) -> list[Point]:
    """Return a line right round a shape. It goes over the first side again, so that every corner is joined smoothly."""
    return [*corners, *corners[:2]]


def towards(start: Point, angle: float, distance: float) -> Point:
    """Return the point that is `distance` away from `start`, in the direction of `angle`."""
    x, y = start
    radians = math.radians(angle)
    return x + distance * math.sin(radians), y - distance * math.cos(radians)


def heading(start: Point, end: Point) -> float:
    """Return the angle at which `end` lies from `start`, between -180 and 180."""
    start_x, start_y = start
    end_x, end_y = end
    return math.degrees(math.atan2(end_x - start_x, start_y - end_y))


def rounded_heading(start: Point, end: Point, step: int) -> int:
    """Return the heading to the nearest `step` degrees, from 0 to 359, so that a few sprites serve every angle."""
    return round(heading(start, end) / step) * step % 360
