"""Paints the fog: what is only remembered, the dark into which a passage leads, and on the DN's map what is unseen."""

from PIL import Image, ImageDraw, ImageFilter

from bot.chat.map import palette
from bot.chat.map.chart import Chart
from bot.chat.map.layout import Layout, hexagon
from bot.chat.map.palette import INK, Colour
from bot.chat.map.sprites import Sprite, cached_sprite, text_sprite
from bot.rules.dungeon import leads
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import Hex

_REMEMBERED = (28, 34, 56)
_REMEMBERED_OPACITY = 160
_UNSEEN = (98, 56, 168)
_UNSEEN_OPACITY = 175
_WALL_OPACITY = 110  # A wall is dark already, and must not be lost against the darkness.
_GLOOM_RADIUS = 1.12  # in hex radii, to where the gloom is half as dark
_GLOOM_BLUR = 0.2


def paint_fog(canvas: Image.Image, layout: Layout, chart: Chart, *, is_lifted: bool) -> None:
    """Dim what the Party does not see now. A player's map fades into the unknown, and the DN's tints that violet."""
    shown = HexSet(layout.hexes()) & (chart.floor | chart.walls)
    _wash(canvas, layout, chart, shown - chart.lit - chart.unseen, _REMEMBERED, _REMEMBERED_OPACITY)
    if is_lifted:
        _wash(canvas, layout, chart, shown & chart.unseen, _UNSEEN, _UNSEEN_OPACITY)
        return
    for at in chart.beyond & HexSet(layout.hexes()):
        _gloom_sprite(layout.radius).stamp(canvas, layout.centre(at))
    for at in question_marks(layout, chart):
        text_sprite("?", layout.radius, palette.PALE).stamp(canvas, layout.centre(at))


def question_marks(layout: Layout, chart: Chart) -> list[Hex]:
    """Return where a player's picture has a question mark, which is in each stretch of darkness that floor leads to."""
    return [stretch.middle() for stretch in leads.stretches(chart.beyond & HexSet(layout.hexes()))]


def _wash(canvas: Image.Image, layout: Layout, chart: Chart, area: HexSet, colour: Colour, opacity: int) -> None:
    """Tint an area. It is done through one mask, since translucent hexes would leave seams."""
    if not area:
        return
    mask = Image.new("L", canvas.size)
    pen = ImageDraw.Draw(mask)
    corners = hexagon(layout.radius + 0.5)
    for part, part_opacity in ((area & chart.walls, _WALL_OPACITY), (area & chart.floor, opacity)):
        for x, y in map(layout.centre, part):
            pen.polygon([(x + corner_x, y + corner_y) for corner_x, corner_y in corners], part_opacity)
    if box := mask.getbbox():
        canvas.paste(colour, box, mask.crop(box))


@cached_sprite
def _gloom_sprite(radius: int) -> Sprite:
    """Return a disc of darkness with a soft edge, which reaches a little over the neighbouring hexes."""
    half_side = round(radius * (_GLOOM_RADIUS + 3 * _GLOOM_BLUR))
    mask = Image.new("L", (2 * half_side, 2 * half_side))
    inset = half_side - radius * _GLOOM_RADIUS
    ImageDraw.Draw(mask).ellipse((inset, inset, 2 * half_side - inset, 2 * half_side - inset), 255)
    pixels = Image.new("RGBA", mask.size, INK)
    pixels.putalpha(mask.filter(ImageFilter.GaussianBlur(radius * _GLOOM_BLUR)))
    return Sprite(pixels)
