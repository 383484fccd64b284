"""Where things go in the picture, in pixels."""

import math
from dataclasses import dataclass

from bot.chat.map.frame import Frame
from bot.rules.grid.hexes import Hex

Point = tuple[float, float]

WIDTH = 1200
TEXT = 28  # the least that a phone can read, at WIDTH
_GRID_HEIGHT = 1160
_NARROWEST = 720
# Below the least radius the picture grows instead, so that zooming in still shows something.
_RADIUS = (20, 72)


def half_height(radius: int) -> int:
    return round(radius * math.sqrt(3) / 2)


@dataclass(frozen=True)
class Layout:
    frame: Frame
    radius: int  # from a hex's centre to a corner; even, so that columns fall on whole pixels
    width: int
    height: int  # without the legend
    grid: tuple[int, int, int, int]  # left, top, right, bottom
    margin: int
    text: int  # the size that looks like TEXT once the picture is scaled to WIDTH

    def x(self, column: int) -> int:
        return self.grid[0] + self.radius + (column - self.frame.columns.start) * self.radius * 3 // 2

    def y(self, row: int, column: int = 0) -> int:
        return self.grid[1] + half_height(self.radius) * (2 * (row - self.frame.rows.start) + 1 + column % 2)

    def centre(self, at: Hex) -> tuple[int, int]:
        return self.x(at >> 6), self.y(at & 63, at >> 6)


def lay_out(frame: Frame, edge_marks: bool = False) -> Layout:
    across, down = 1.5 * len(frame.columns) + 0.5, 2 * len(frame.rows) + 1
    margin = 80 if edge_marks else 48
    fitting = min((WIDTH - 2 * margin) / across, _GRID_HEIGHT / down / (math.sqrt(3) / 2))
    radius = min(max(int(fitting) // 2 * 2, _RADIUS[0]), _RADIUS[1])
    grid_width, grid_height = round(across * radius), down * half_height(radius)
    zoom = max(1, grid_width / (WIDTH - 2 * margin), grid_height / _GRID_HEIGHT)
    margin = round(margin * zoom)
    width = max(grid_width + 2 * margin, round(_NARROWEST * zoom))
    if 0.9 * WIDTH < width < WIDTH:
        width = WIDTH
    left = (width - grid_width) // 2
    grid = (left, margin, left + grid_width, margin + grid_height)
    return Layout(frame, radius, width, grid_height + 2 * margin, grid, margin, round(TEXT * zoom))


def towards(start: Point, angle: float, length: float) -> Point:
    """The point `length` away, at `angle` degrees clockwise from north."""
    return start[0] + length * math.sin(math.radians(angle)), start[1] - length * math.cos(math.radians(angle))


def heading(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[0] - start[0], start[1] - end[1]))
