"""Paints the lines on the field: the latest step's moves and strikes, and a move that is being previewed."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PIL import Image, ImageDraw

from bot.chat.map import palette
from bot.chat.map.layout import CENTRE, Layout, Point, between, heading, hexagon, rounded_heading, towards
from bot.chat.map.palette import INK, WHITE
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite, emoji_sprite
from bot.rules.scene import Scene, Trace

_STRIKE_COLOURS = {"hit": palette.ORANGE, "miss": WHITE}
# The corners of an arrowhead, each as an angle from the way that it points and a distance from its centre.
_ARROWHEAD_CORNERS = ((0, 0.3), (138, 0.32), (180, 0.1), (222, 0.32))
_ARROWHEAD_ANGLE_STEP = 10
# Where the dots of a trail go, as fractions of the way from one hex's centre to the next.
_DOT_FRACTIONS = (0, 1 / 3, 2 / 3)
_DOT_FRACTIONS_BETWEEN_NAMES = (0.5,)


@cached_sprite
def _dot_sprite(radius: int) -> Sprite:
    sketch = Sketch(radius, extent=0.15)
    sketch.disc(CENTRE, 0.125, palette.faded(INK, 150))
    sketch.disc(CENTRE, 0.085, WHITE)
    return sketch.to_sprite()


@cached_sprite
def _arrowhead_sprite(angle: int, radius: int) -> Sprite:
    sketch = Sketch(radius, extent=0.42)
    corners = [towards(CENTRE, angle + turn, distance) for turn, distance in _ARROWHEAD_CORNERS]
    sketch.outline(corners, INK, width=0.12)
    sketch.polygon(corners, WHITE)
    return sketch.to_sprite()


@cached_sprite
def _destination_sprite(radius: int) -> Sprite:
    sketch = Sketch(radius)
    sketch.outline(hexagon(0.92), INK, width=0.2)
    sketch.outline(hexagon(0.92), WHITE, width=0.12)
    return sketch.to_sprite()


@cached_sprite
def _hit_sprite(radius: int) -> Sprite:
    """Return a burst, outlined so that it shows against a foe's red ring."""
    sketch = Sketch(radius * 0.7, extent=0.56)
    points = [towards(CENTRE, 22.5 * i, 0.24 if i % 2 else 0.48) for i in range(16)]
    sketch.outline(points, INK, width=0.09)
    sketch.polygon(points, palette.ORANGE)
    sketch.disc(CENTRE, 0.17, palette.GOLD)
    return sketch.to_sprite()


def paint_lines(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint what goes under the tokens: trails, the lines of strikes, and a previewed move."""
    pen = ImageDraw.Draw(canvas)
    radius = layout.radius
    for trace in scene.known_traces:
        centres = [layout.centre(at) for at in trace.hexes]
        if trace.kind == "move":
            fractions = _DOT_FRACTIONS if scene.framing == "board" else _DOT_FRACTIONS_BETWEEN_NAMES
            _paint_trail(canvas, centres, fractions, radius)
        elif _is_strike(trace):
            _paint_shaft(pen, trace.kind, centres[0], centres[-1], radius)
    if len(scene.path) > 1:
        _destination_sprite(radius).stamp(canvas, layout.centre(scene.path[-1]))
    for start, end in pairwise(map(layout.centre, scene.path)):
        # On the border between two hexes, it leaves both of their names readable.
        _arrowhead(start, end, radius).stamp(canvas, between(start, end, 0.5))


def paint_impacts(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint a burst where each hit landed, and a puff of air for each miss.

    They go over the tokens, because neighbours leave no room between them.
    """
    for trace in scene.known_traces:
        if _is_strike(trace) and layout.shows(trace.hexes[-1]):
            striker = layout.centre(trace.hexes[0])
            target = layout.centre(trace.hexes[-1])
            _, tip = _shaft_ends(striker, target, layout.radius)
            if trace.kind == "hit":
                _hit_sprite(layout.radius).stamp(canvas, tip)
            else:
                emoji_sprite("💨", round(layout.radius * 0.55)).stamp(canvas, tip)


def _is_strike(trace: Trace) -> bool:
    """Return whether the trace is a strike from one hex into another."""
    return trace.kind != "move" and len(set(trace.hexes)) > 1


def _arrowhead(start: Point, end: Point, radius: int) -> Sprite:
    return _arrowhead_sprite(rounded_heading(start, end, _ARROWHEAD_ANGLE_STEP), radius)


def _paint_trail(canvas: Image.Image, centres: Sequence[Point], fractions: Sequence[float], radius: int) -> None:
    dot = _dot_sprite(radius)
    for start, end in pairwise(centres):
        for fraction in fractions:
            dot.stamp(canvas, between(start, end, fraction))


def _paint_shaft(pen: ImageDraw.ImageDraw, kind: str, striker: Point, target: Point, radius: int) -> None:
    """Paint the line of a strike, which is solid for a hit and dashed for a miss."""
    start, end = _shaft_ends(striker, target, radius)
    segments = [(start, end)] if kind == "hit" else _dashes(start, end, dash_length=radius * 0.3)
    for segment in segments:
        pen.line(segment, INK, round(radius * 0.17))
        pen.line(segment, _STRIKE_COLOURS[kind], round(radius * 0.11))


def _shaft_ends(striker: Point, target: Point, radius: int) -> tuple[Point, Point]:
    """Return where a strike's line starts and ends.

    It keeps to its right, clear of both noses and of a blow struck back, and it stops at the target's rim.
    """
    angle = heading(striker, target)
    beside_striker = towards(striker, angle + 90, radius * 0.45)
    beside_target = towards(target, angle + 90, radius * 0.45)
    return beside_striker, towards(beside_target, angle, -radius * 0.68)


def _dashes(start: Point, end: Point, dash_length: float) -> list[tuple[Point, Point]]:
    """Cut a line into pieces of about `dash_length`, and return every other one."""
    pieces = max(1, round(math.dist(start, end) / dash_length))
    return [
        (between(start, end, piece / pieces), between(start, end, (piece + 1) / pieces))
        for piece in range(0, pieces, 2)
    ]
