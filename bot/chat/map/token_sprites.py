"""The parts of a fighter's token.

Its *body* is a blue circle for the Party and a red square for a foe. Its *nose* shows which way it faces. A *halo*
round its hex shows that it is awaited, or in range. In each function, `radius` is that of the hex that it stands in.
"""

from typing import Literal, NamedTuple

from bot.chat.map import palette
from bot.chat.map.layout import CENTRE, closed_outline, hexagon, towards
from bot.chat.map.palette import INK, WHITE, Colour
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite
from bot.rules.scene import Side, Token

TokenState = Literal["standing", "hidden", "down"]


class SideColours(NamedTuple):
    """The two shades in which a side is drawn."""

    strong: Colour
    light: Colour


class TokenColours(NamedTuple):
    """The colours of one token."""

    fill: Colour
    rim: Colour
    text: Colour


SIDE_COLOURS = {
    "party": SideColours(palette.PARTY, palette.PARTY_LIGHT),
    "foe": SideColours(palette.FOE, palette.FOE_LIGHT),
}
# The corners of a nose, each as an angle from the way that it points and a distance from its centre.
_NOSE_CORNERS = ((0, 0.13), (119, 0.37), (180, 0.12), (241, 0.37))
# A halo is a coloured line on top of a wider dark one. These are in hex radii.
_HALO_RADIUS = 0.97
_HALO_WIDTH = 0.15
_HALO_OUTLINE_WIDTH = 0.22


def token_state(token: Token) -> TokenState:
    """Return how a token is drawn. One that is both down and hidden is drawn as down."""
    if token.down:
        return "down"
    if token.hidden:
        return "hidden"
    return "standing"


def token_colours(side: Side, state: TokenState) -> TokenColours:
    """Return a token's colours. Only a standing token is filled with its side's colour."""
    strong, light = SIDE_COLOURS[side]
    if state == "standing":
        return TokenColours(fill=strong, rim=light, text=WHITE)
    if state == "hidden":
        return TokenColours(fill=INK, rim=light, text=light)
    return TokenColours(fill=INK, rim=palette.WALL, text=palette.WALL)


@cached_sprite
def body_sprite(side: Side, state: TokenState, radius: int) -> Sprite:
    """Return a token without its code. A hidden one has a dashed rim, and a fallen one is crossed out."""
    sketch = Sketch(radius, extent=0.8)
    colours = token_colours(side, state)
    _draw_shape(sketch, side, INK, inset=0)
    _draw_shape(sketch, side, colours.rim, inset=0.04)
    if state == "hidden":
        _break_rim(sketch, side)
    _draw_shape(sketch, side, colours.fill, inset=0.1)
    if state == "down":
        cross_colour = SIDE_COLOURS[side].strong
        sketch.line([(-0.44, 0.44), (0.44, -0.44)], cross_colour, width=0.09)
        sketch.line([(-0.44, -0.44), (0.44, 0.44)], cross_colour, width=0.09)
        # The middle of the cross gives way to the code.
        sketch.rectangle(half_width=0.55, half_height=0.24, colour=colours.fill)
    return sketch.to_sprite()


def _draw_shape(sketch: Sketch, side: Side, colour: Colour, inset: float) -> None:
    """Fill the side's circle or square, `inset` smaller all round than the whole token."""
    if side == "party":
        sketch.disc(CENTRE, 0.73 - inset, colour)
    else:
        sketch.rounded_square(half_side=0.65 - inset, corner_radius=0.2 - inset, colour=colour)


def _break_rim(sketch: Sketch, side: Side) -> None:
    """Cut the rim into dashes, with dark spokes from the centre."""
    for angle in range(15, 360, 30):
        if side == "party":
            length = 0.71
        else:
            # The rim of a square is further away towards its corners.
            dx, dy = towards(CENTRE, angle, 1)
            length = 0.62 / max(abs(dx), abs(dy))
        sketch.line([CENTRE, towards(CENTRE, angle, length)], INK, width=0.15)


@cached_sprite
def nose_sprite(angle: int, radius: int) -> Sprite:
    """Return a wide chevron that points at `angle`. A plain triangle would seem to point three ways."""
    sketch = Sketch(radius, extent=0.5)
    chevron = [towards(CENTRE, angle + turn, distance) for turn, distance in _NOSE_CORNERS]
    sketch.line(closed_outline(chevron), INK, width=0.11)
    sketch.polygon(chevron, WHITE)
    return sketch.to_sprite()


@cached_sprite
def awaited_halo_sprite(radius: int) -> Sprite:
    """Return a gold line right round a hex."""
    sketch = Sketch(radius, extent=1.2)
    outline = closed_outline(hexagon(_HALO_RADIUS))
    sketch.line(outline, INK, _HALO_OUTLINE_WIDTH)
    sketch.line(outline, palette.GOLD, _HALO_WIDTH)
    return sketch.to_sprite()


@cached_sprite
def in_range_halo_sprite(radius: int) -> Sprite:
    """Return a pink bracket on each corner of a hex."""
    sketch = Sketch(radius, extent=1.2)
    for colour, width in ((INK, _HALO_OUTLINE_WIDTH), (palette.PINK, _HALO_WIDTH)):
        arm_length = 0.2 + width / 2
        for angle in range(30, 360, 60):
            corner = towards(CENTRE, angle, _HALO_RADIUS)
            start = towards(corner, angle - 120, arm_length)
            end = towards(corner, angle + 120, arm_length)
            sketch.line([start, corner, end], colour, width)
    return sketch.to_sprite()
