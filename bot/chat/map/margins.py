"""Round the grid: the rulers, and marks for the fighters whom a close-up leaves out."""

import math
from collections.abc import Mapping, Sequence

from PIL import Image

from bot.chat.map.layout import Layout, Point, half_height, heading
from bot.chat.map.palette import INK, PALE, WHITE
from bot.chat.map.sprites import lettering
from bot.chat.map.tokens import SIDE_COLOURS, body, paint_nose
from bot.rules.grid.hexes import column_name
from bot.rules.scene import Token

_MARK = 44  # drawn as a token in a hex of this radius
_PITCH = 84


def paint_rulers(canvas: Image.Image, layout: Layout, marks: Sequence[Point]) -> None:
    (columns, rows), (left, top, right, bottom) = layout.frame, layout.grid
    size, gap = layout.text, layout.text * 0.85
    widest = size * (1.6 if columns.stop > 26 else 1)
    places: list[tuple[str, float, float]] = []
    for column in columns[:: _stride(widest, layout.radius * 1.5)]:
        places += [(column_name(column), layout.x(column), y) for y in (top - gap, bottom + gap)]
    for row in rows[:: _stride(size, 2 * half_height(layout.radius))]:
        # Each number is level with the hex beside it.
        places.append((str(row + 1), left - gap, layout.y(row, columns[0])))
        places.append((str(row + 1), right + gap, layout.y(row, columns[-1])))
    for text, x, y in places:
        if all(math.dist((x, y), mark) > _MARK * 1.2 for mark in marks):
            lettering(text, size, PALE, INK).stamp(canvas, x, y)


def _stride(needed: float, pitch: float) -> int:
    """Label every line if there is room, or else the same third that the hexes name."""
    return 1 if needed <= pitch else 3


def place_marks(layout: Layout, outside: Sequence[Token]) -> dict[Point, list[Token]]:
    """Give each a spot in the margin, on the way to it. The nearest choose first, and a crowd shares a spot."""
    left, top, right, bottom = layout.grid
    middle = ((left + right) / 2, (top + bottom) / 2)
    inset = layout.margin - _MARK
    half_width, half_tall = (right - left) / 2 + inset, (bottom - top) / 2 + inset
    across, down = _spread(middle[0], half_width), _spread(middle[1], half_tall)
    free = [(x, y) for x in across for y in down if x in (across[0], across[-1]) or y in (down[0], down[-1])]
    marks: dict[Point, list[Token]] = {}
    for token in sorted(outside, key=lambda token: math.dist(middle, layout.centre(token.at))):
        x, y = layout.centre(token.at)
        beyond = max(abs(x - middle[0]) / half_width, abs(y - middle[1]) / half_tall)
        ideal = (middle[0] + (x - middle[0]) / beyond, middle[1] + (y - middle[1]) / beyond)
        choices = [(math.dist(ideal, spot), spot) for spot in free]
        choices += [
            (math.dist(ideal, spot) + 1.5 * _PITCH, spot)
            for spot, crowd in marks.items()
            if crowd[0].side == token.side
        ]
        # The last free spot is kept for the other side.
        if len(free) == 1 and len(choices) > 1:
            del choices[0]
        spot = min(choices)[1]
        if spot not in marks:
            free.remove(spot)
        marks.setdefault(spot, []).append(token)
    return marks


def _spread(middle: float, half: float) -> list[float]:
    steps = max(1, int(2 * half / _PITCH))
    return [middle - half + 2 * half * i / steps for i in range(steps + 1)]


def paint_marks(
    canvas: Image.Image, layout: Layout, marks: Mapping[Point, Sequence[Token]], codes: Mapping[str, str]
) -> None:
    for spot, crowd in marks.items():
        first = crowd[0]
        hidden = all(token.hidden for token in crowd)
        angle = round(heading(spot, layout.centre(first.at)) / 30) * 30 % 360
        body(first.side, "hidden" if hidden else "standing", _MARK).stamp(canvas, *spot)
        paint_nose(canvas, spot, angle, _MARK)
        fill, light = SIDE_COLOURS[first.side]
        ink, paper = (light, INK) if hidden else (WHITE, fill)
        text = codes[first.name] if len(crowd) == 1 else f"×{len(crowd)}"
        lettering(text, layout.text, ink, paper, round(_MARK * 1.06)).stamp(canvas, *spot)
