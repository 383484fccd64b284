"""Paints the lines on the field: the last moves, the last strikes, and a move that is being previewed."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PIL import Image, ImageDraw

from bot.chat.map import palette
from bot.chat.map.layout import CENTRE, Layout, Point, closed_outline, heading, rounded_heading, towards
from bot.chat.map.palette import INK, Colour, palette_index
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite
from bot.rules.scene import Scene, Trace

_ARROW_COLOURS = {"hit": palette.ORANGE, "miss": palette.PALE, "step": palette.WHITE}
# The corners of an arrowhead, each as an angle from the way that it points and a distance from its centre.
_ARROWHEAD_CORNERS = ((0, 0.38), (140, 0.38), (180, 0.12), (220, 0.38))
_ARROWHEAD_ANGLE_STEP = 10
# Where the dots of a trail go, as fractions of the way from one hex's centre to the next.
_DOT_FRACTIONS = (0.32, 0.5, 0.68)


@cached_sprite
def dot_sprite(colour: Colour, radius: int) -> Sprite:
    """Return an outlined dot of `radius` pixels."""
    sketch = Sketch(radius)
    sketch.disc(CENTRE, 1, INK)
    sketch.disc(CENTRE, 0.75, colour)
    return sketch.to_sprite()


@cached_sprite
def arrowhead_sprite(kind: str, angle: int, hex_radius: int) -> Sprite:
    """Return an arrowhead that points at `angle`. It is solid for a "hit", hollow for a "miss", white for a "step"."""
    sketch = Sketch(hex_radius, extent=0.55)
    colour = _ARROW_COLOURS[kind]
    corners = [towards(CENTRE, angle + turn, distance) for turn, distance in _ARROWHEAD_CORNERS]
    sketch.line(closed_outline(corners), INK, width=0.15)
    sketch.polygon(corners, INK if kind == "miss" else colour)
    sketch.line(closed_outline(corners), colour, width=0.06)
    return sketch.to_sprite()


def paint_lines(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint what goes under the tokens: trails, the shafts of strikes, and the hex where a previewed move ends."""
    pen = ImageDraw.Draw(canvas)
    radius = layout.radius
    for trace in scene.traces:
        centres = [layout.centre(at) for at in trace.hexes]
        if trace.kind == "move":
            _paint_trail(canvas, centres, radius)
        elif _has_arrow(trace):
            _paint_shaft(pen, trace.kind, centres[0], centres[-1], radius)
    if len(scene.path) > 1:
        destination = layout.centre(scene.path[-1])
        # Eight corners go round the hex and over its first side again, so that every joint is smooth.
        outline = [towards(destination, 30 + 60 * corner, radius * 0.92) for corner in range(8)]
        pen.line(outline, palette_index(palette.WHITE), round(radius * 0.12), joint="curve")
    _clear_margins(canvas, layout)


def paint_arrowheads(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint the arrowheads of a previewed move and of the strikes.

    They go over the tokens, because neighbours leave no room between them.
    """
    for from_hex, to_hex in pairwise(scene.path):
        if layout.frame.shows(from_hex) and layout.frame.shows(to_hex):
            start = layout.centre(from_hex)
            end = layout.centre(to_hex)
            # On the border between two hexes, it leaves both of their labels readable.
            _arrowhead_between("step", start, end, layout.radius).stamp(canvas, *_point_between(start, end, 0.5))
    for trace in scene.traces:
        if _has_arrow(trace) and layout.frame.shows(trace.hexes[-1]):
            striker = layout.centre(trace.hexes[0])
            target = layout.centre(trace.hexes[-1])
            _, tip = _shaft_ends(striker, target, layout.radius)
            _arrowhead_between(trace.kind, striker, target, layout.radius).stamp(canvas, *tip)


def _has_arrow(trace: Trace) -> bool:
    """Return whether the trace is a strike from one hex into another."""
    return trace.kind != "move" and len(set(trace.hexes)) > 1


def _arrowhead_between(kind: str, start: Point, end: Point, radius: int) -> Sprite:
    return arrowhead_sprite(kind, rounded_heading(start, end, _ARROWHEAD_ANGLE_STEP), radius)


def _paint_trail(canvas: Image.Image, centres: Sequence[Point], radius: int) -> None:
    dot = dot_sprite(palette.PALE, max(3, round(radius * 0.11)))
    for start, end in pairwise(centres):
        for fraction in _DOT_FRACTIONS:
            dot.stamp(canvas, *_point_between(start, end, fraction))


def _paint_shaft(pen: ImageDraw.ImageDraw, kind: str, striker: Point, target: Point, radius: int) -> None:
    """Paint the shaft of a strike's arrow, which is solid for a hit and dashed for a miss."""
    start, end = _shaft_ends(striker, target, radius)
    segments = [(start, end)] if kind == "hit" else _dashes(start, end, dash_length=radius * 0.3)
    for segment in segments:
        pen.line(segment, palette_index(INK), round(radius * 0.18))
        pen.line(segment, palette_index(_ARROW_COLOURS[kind]), round(radius * 0.1))


def _shaft_ends(striker: Point, target: Point, radius: int) -> tuple[Point, Point]:
    """Return where a strike's arrow starts and ends.

    It keeps to its right, clear of both noses and of a blow struck back, and it stops short of the target's centre.
    """
    angle = heading(striker, target)
    beside_striker = towards(striker, angle + 90, radius * 0.5)
    beside_target = towards(target, angle + 90, radius * 0.5)
    return beside_striker, towards(beside_target, angle, -radius * 0.86)


def _dashes(start: Point, end: Point, dash_length: float) -> list[tuple[Point, Point]]:
    """Cut a line into pieces of about `dash_length`, and return every other one."""
    pieces = max(1, round(math.dist(start, end) / dash_length))
    return [
        (_point_between(start, end, piece / pieces), _point_between(start, end, (piece + 1) / pieces))
        for piece in range(0, pieces, 2)
    ]


def _point_between(start: Point, end: Point, fraction: float) -> Point:
    start_x, start_y = start
    end_x, end_y = end
    return start_x + (end_x - start_x) * fraction, start_y + (end_y - start_y) * fraction


def _clear_margins(canvas: Image.Image, layout: Layout) -> None:
    """Paint over everything round the grid, because a line may lead out of the frame."""
    left, top, right, bottom = layout.grid
    width, height = canvas.size
    background = palette_index(INK)
    canvas.paste(background, (0, 0, width, top))
    canvas.paste(background, (0, bottom, width, height))
    canvas.paste(background, (0, top, left, bottom))
    canvas.paste(background, (right, top, width, bottom))
