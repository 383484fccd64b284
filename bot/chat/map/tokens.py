"""Fighters: the Party are blue circles and the foes red squares."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.badges import Badge, paint_badges
from bot.chat.map.ground import hexagon
from bot.chat.map.layout import Layout, Point, towards
from bot.chat.map.palette import INK, WHITE, Colour, index
from bot.chat.map.sprites import CACHE, Sketch, Sprite, lettering
from bot.rules.grid.hexes import Hex
from bot.rules.scene import Scene, Side, Token

State = Literal["standing", "hidden", "down"]

SIDE_COLOURS = {"party": (palette.PARTY, palette.PARTY_LIGHT), "foe": (palette.FOE, palette.FOE_LIGHT)}
# Where the others in a shared hex go, as angles: the corners that badges leave free.
_CORNERS = (225, 315, 270, 135)


def state_of(token: Token) -> State:
    return "down" if token.down else "hidden" if token.hidden else "standing"


def _colours(side: Side, state: State) -> tuple[Colour, Colour, Colour]:
    """Fill, rim and text."""
    fill, light = SIDE_COLOURS[side]
    if state == "standing":
        return fill, light, WHITE
    return (INK, light, light) if state == "hidden" else (INK, palette.WALL, palette.WALL)


@CACHE.keep
def body(side: Side, state: State, radius: int) -> Sprite:
    """A token without its code, for a hex of that radius."""
    sketch = Sketch(radius, 0.8)
    fill, rim, _ = _colours(side, state)

    def shape(inset: float, colour: Colour) -> None:
        if side == "party":
            sketch.disc((0, 0), 0.73 - inset, colour)
        else:
            sketch.box((0, 0), 0.65 - inset, 0.2 - inset, colour)

    shape(0, INK)
    shape(0.04, rim)
    if state == "hidden":
        for angle in range(15, 375, 30):
            reach = 0.71 if side == "party" else 0.62 / max(map(abs, towards((0, 0), angle, 1)))
            sketch.line([(0, 0), towards((0, 0), angle, reach)], INK, 0.15)
    shape(0.1, fill)
    if state == "down":
        for flip in (-1, 1):
            sketch.line([(-0.44, -0.44 * flip), (0.44, 0.44 * flip)], SIDE_COLOURS[side][0], 0.09)
        sketch.polygon([(-0.55, -0.24), (0.55, -0.24), (0.55, 0.24), (-0.55, 0.24)], fill)
    return sketch.sprite()


@CACHE.keep
def _nose(angle: int, radius: int) -> Sprite:
    """A wide chevron. A plain triangle would seem to point three ways."""
    sketch = Sketch(radius, 0.5)
    corners = ((0, 0.13), (119, 0.37), (180, 0.12), (241, 0.37))
    chevron = [towards((0, 0), angle + turn, length) for turn, length in corners]
    sketch.line([*chevron, *chevron[:2]], INK, 0.11)
    sketch.polygon(chevron, WHITE)
    return sketch.sprite()


def paint_nose(canvas: Image.Image, centre: Point, angle: int, radius: int) -> None:
    _nose(angle, radius).stamp(canvas, *towards(centre, angle, radius * 0.77))


@CACHE.keep
def halo(kind: Literal["awaited", "in range"], radius: int) -> Sprite:
    """A whole gold rim for the awaited, and pink corners for those in range."""
    sketch = Sketch(radius, 1.2)
    corners = hexagon(0.97)
    for colour, width in ((INK, 0.22), (palette.GOLD if kind == "awaited" else palette.PINK, 0.15)):
        if kind == "awaited":
            sketch.line([*corners, *corners[:2]], colour, width)
            continue
        for i, corner in enumerate(corners):
            before, after = (towards(corner, 30 + 60 * i + turn, 0.2 + width / 2) for turn in (-120, 120))
            sketch.line([before, corner, after], colour, width)
    return sketch.sprite()


def paint_halos(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    for at in filter(layout.frame.shows, sorted({token.at for token in scene.tokens if token.awaited})):
        halo("awaited", layout.radius).stamp(canvas, *layout.centre(at))
    for at in filter(layout.frame.shows, sorted(scene.in_range)):
        halo("in range", layout.radius).stamp(canvas, *layout.centre(at))


def _crowds(layout: Layout, scene: Scene) -> dict[Hex, list[Token]]:
    """Who is in each hex. The first of them gets the middle."""
    crowds: dict[Hex, list[Token]] = defaultdict(list)
    for token in sorted(scene.tokens, key=lambda token: (token.down, token.hidden)):
        if layout.frame.shows(token.at):
            crowds[token.at].append(token)
    return crowds


def paint_tokens(canvas: Image.Image, layout: Layout, scene: Scene, codes: Mapping[str, str]) -> None:
    crowds = _crowds(layout, scene)
    for at, (first, *_) in crowds.items():
        _paint_token(canvas, first, codes[first.name], layout.centre(at), layout.radius)
    for at, (first, *others) in crowds.items():
        corners = [angle for angle in _CORNERS if abs(angle - first.facing * 60) > 40]
        for token, angle in zip(others, corners, strict=False):
            place = towards(layout.centre(at), angle, layout.radius * 0.85)
            _paint_token(canvas, token, codes[token.name], place, layout.radius * 5 // 9)


def paint_signs(canvas: Image.Image, layout: Layout, scene: Scene, badges: Mapping[str, Badge]) -> None:
    """Conditions and facing, which nothing may cover."""
    standing = [first for first, *_ in _crowds(layout, scene).values() if not first.down]
    for token in standing:
        worn = [badges[name] for name in dict.fromkeys(token.conditions)]
        paint_badges(canvas, worn, layout.centre(token.at), layout.radius, token.facing)
    for token in standing:
        paint_nose(canvas, layout.centre(token.at), token.facing * 60, layout.radius)


def _paint_token(canvas: Image.Image, token: Token, code: str, place: Point, radius: int) -> None:
    x, y = place
    state = state_of(token)
    body(token.side, state, radius).stamp(canvas, x, y)
    fill, _, ink = _colours(token.side, state)
    health = None if token.down else token.health
    text = lettering(code, round(radius * 0.6), ink, fill, round(radius * 1.06))
    text.stamp(canvas, x, y if health is None else y - radius * 0.11)
    if health is not None:
        _paint_health(canvas, health, round(x), round(y + radius * 0.22), radius)


def _paint_health(canvas: Image.Image, health: float, x: int, top: int, radius: int) -> None:
    half, height, rim = round(radius * 0.42), max(4, round(radius * 0.23)), max(1, radius // 24)
    canvas.paste(index(INK), (x - half, top, x + half, top + height))
    if health > 0:
        colour = palette.GREEN if health > 0.5 else palette.GOLD if health > 0.25 else palette.ORANGE
        left, length = x - half + rim, max(2, round(2 * (half - rim) * min(health, 1)))
        canvas.paste(index(colour), (left, top + rim, left + length, top + height - rim))
