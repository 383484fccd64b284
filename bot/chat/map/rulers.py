"""Paints the strips along the top and the left of the picture, which name its columns and rows."""

from PIL import Image

from bot.chat.map.layout import RULER, Layout, half_hex_height
from bot.chat.map.palette import INK, PALE
from bot.chat.map.sprites import text_sprite
from bot.rules.grid.hexes import column_name, hex_at

_TEXT_SIZE = 26
_CLEARANCE = 10  # The middle of a name is never nearer than this to an end of its strip.


def paint_rulers(canvas: Image.Image, layout: Layout) -> None:
    """Paint both strips, over whatever has reached under them."""
    canvas.paste(INK, (0, 0, layout.width, RULER))
    canvas.paste(INK, (0, 0, RULER, layout.height))
    size = min(_TEXT_SIZE, layout.radius)
    for column in layout.columns():
        x, _ = layout.centre(hex_at(column, 0))
        if RULER + _CLEARANCE <= x <= layout.width - _CLEARANCE:
            text_sprite(column_name(column), size, PALE).stamp(canvas, (x, RULER / 2))
    for row in layout.rows():
        _, upper_y = layout.centre(hex_at(0, row))
        # A row zigzags, so its number goes halfway between its upper hexes and its lower ones.
        y = upper_y + half_hex_height(layout.radius) / 2
        if _is_row_shown(layout, upper_y):
            y = min(max(y, RULER + _CLEARANCE), layout.height - _CLEARANCE)
            text_sprite(str(row + 1), size, PALE, max_width=RULER - 2).stamp(canvas, (RULER / 2, y))


def _is_row_shown(layout: Layout, upper_y: int) -> bool:
    """Return whether at least half of any of a row's hexes is in the picture. `upper_y` is its upper hexes' centre."""
    lower_y = upper_y + half_hex_height(layout.radius)
    return lower_y >= RULER and upper_y <= layout.height
