"""Lines on the field: the last moves, the last strikes, and a move being previewed."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PIL import Image, ImageDraw

from bot.chat.map import palette
from bot.chat.map.layout import Layout, Point, heading, towards
from bot.chat.map.palette import INK, Colour, index
from bot.chat.map.sprites import CACHE, Sketch, Sprite
from bot.rules.scene import Scene

_STRIKE_COLOURS = {"hit": palette.ORANGE, "miss": palette.PALE}


@CACHE.keep
def dot(colour: Colour, radius: int) -> Sprite:
    sketch = Sketch(radius)
    sketch.disc((0, 0), 1, INK)
    sketch.disc((0, 0), 0.75, colour)
    return sketch.sprite()


@CACHE.keep
def arrowhead(kind: str, angle: int, radius: int) -> Sprite:
    """Solid for a hit, hollow for a miss and white for a step."""
    sketch = Sketch(radius, 0.55)
    colour = _STRIKE_COLOURS.get(kind, palette.WHITE)
    dart = [towards((0, 0), angle + turn, size) for turn, size in ((0, 0.38), (140, 0.38), (180, 0.12), (220, 0.38))]
    sketch.line([*dart, *dart[:2]], INK, 0.15)
    sketch.polygon(dart, INK if kind == "miss" else colour)
    sketch.line([*dart, *dart[:2]], colour, 0.06)
    return sketch.sprite()


def paint_lines(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """What goes under the tokens."""
    pen, radius = ImageDraw.Draw(canvas), layout.radius
    for trace in scene.traces:
        points = [layout.centre(at) for at in trace.hexes]
        if trace.kind == "move":
            _paint_steps(canvas, points, radius)
        elif len(set(points)) > 1:
            ends = _strike_ends(points[0], points[-1], radius)
            for start, end in [ends] if trace.kind == "hit" else _dashes(*ends, radius * 0.3):
                for colour, width in ((INK, 0.18), (_STRIKE_COLOURS[trace.kind], 0.1)):
                    pen.line([start, end], index(colour), round(radius * width))
    if len(scene.path) > 1:
        points = [layout.centre(at) for at in scene.path]
        corners = [towards(points[-1], angle, radius * 0.92) for angle in range(30, 510, 60)]
        pen.line(corners, index(palette.WHITE), round(radius * 0.12), joint="curve")
    _clear_margins(canvas, layout)


def paint_arrows(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """What goes over the tokens, because neighbours leave no room between them."""
    # Arrows on the borders leave the names of the hexes readable.
    for step in pairwise(scene.path):
        if all(map(layout.frame.shows, step)):
            a, b = map(layout.centre, step)
            arrowhead("step", _rounded(heading(a, b)), layout.radius).stamp(canvas, *_between(a, b, 0.5))
    for trace in scene.traces:
        if trace.kind != "move" and len(set(trace.hexes)) > 1 and layout.frame.shows(trace.hexes[-1]):
            a, b = layout.centre(trace.hexes[0]), layout.centre(trace.hexes[-1])
            head = arrowhead(trace.kind, _rounded(heading(a, b)), layout.radius)
            head.stamp(canvas, *_strike_ends(a, b, layout.radius)[1])


def _paint_steps(canvas: Image.Image, points: Sequence[Point], radius: int) -> None:
    footprint = dot(palette.PALE, max(3, round(radius * 0.11)))
    for a, b in pairwise(points):
        for share in (0.32, 0.5, 0.68):
            footprint.stamp(canvas, *_between(a, b, share))


def _strike_ends(a: Point, b: Point, radius: int) -> tuple[Point, Point]:
    """It keeps to its right, clear of both noses and of a blow struck back."""
    angle = heading(a, b)
    start, end = (towards(point, angle + 90, radius * 0.5) for point in (a, b))
    return start, towards(end, angle, -radius * 0.86)


def _dashes(a: Point, b: Point, length: float) -> list[tuple[Point, Point]]:
    count = max(1, round(math.dist(a, b) / length))
    return [(_between(a, b, i / count), _between(a, b, (i + 1) / count)) for i in range(0, count, 2)]


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def _rounded(angle: float) -> int:
    return round(angle / 10) * 10 % 360


def _clear_margins(canvas: Image.Image, layout: Layout) -> None:
    """A line may lead out of the crop."""
    (left, top, right, bottom), (width, height) = layout.grid, canvas.size
    for box in ((0, 0, width, top), (0, bottom, width, height), (0, top, left, bottom), (right, top, width, bottom)):
        canvas.paste(index(INK), box)
