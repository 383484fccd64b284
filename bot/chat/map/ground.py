"""Paints the hexes themselves: their terrain, whether they can be reached, and the label on each, such as C4."""

from functools import cache

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.layout import CENTRE, Layout, closed_outline, half_hex_height, hexagon, towards
from bot.chat.map.palette import INK, Colour
from bot.chat.map.sprites import OPAQUE, Sketch, Sprite, cached_sprite, text_sprite
from bot.rules.grid.hexes import column_name, hex_at
from bot.rules.scene import Scene

# Each terrain's background, and the colour of a label on it.
_TERRAIN_COLOURS = {
    "clear": (palette.FLOOR, palette.FLOOR_TEXT),
    "wall": (palette.WALL, palette.FLOOR),
    "low": (palette.LOW, palette.LOW_MARK),
    "high": (palette.HIGH, palette.PALE),
}
# With more hexes than this the labels are too small to read, so only every third column and row has them.
_MAX_FULLY_LABELLED_HEXES = 1000
SPARSE_LABEL_STEP = 3
# The size of a label's type, in pixels.
_MIN_LABEL_SIZE = 13
_MAX_LABEL_SIZE = 32


def _hex_colours(terrain: str, reachable: bool) -> tuple[Colour, Colour]:
    """Return the colours of a hex's background and of its label."""
    if reachable:
        return palette.REACH, palette.REACH_TEXT
    return _TERRAIN_COLOURS[terrain]


@cached_sprite
def tile_sprite(terrain: str, radius: int, *, reachable: bool = False) -> Sprite:
    """Return one hex with its outline.

    Walls are drawn as bricks, low obstacles as pebbles and high ones as stripes. Each leaves room for the hex's label.
    """
    background, _ = _hex_colours(terrain, reachable)
    corners = hexagon(1)
    sketch = Sketch(radius)
    sketch.polygon(corners, background)
    if terrain == "wall":
        _draw_bricks(sketch)
    elif terrain == "low":
        _draw_pebbles(sketch)
    elif terrain == "high":
        _draw_stripes(sketch, background)
    # The patterns run past the hex, so what lies beyond each edge is cut away.
    far_corners = hexagon(3)
    for i in range(len(corners)):
        sketch.erase([corners[i - 1], corners[i], far_corners[i], far_corners[i - 1]])
    sketch.line(closed_outline(corners), INK, width=max(0.06, 2 / radius))
    return sketch.to_sprite()


def _draw_bricks(sketch: Sketch) -> None:
    for y in (-0.62, -0.38, 0.38, 0.62):
        sketch.line([(-1, y), (1, y)], palette.MORTAR, width=0.05)
    # The upright joints below the label mirror those above it.
    for mirror in (-1, 1):
        for x, inner_y, outer_y in ((-0.3, 0.38, 0.62), (0.3, 0.38, 0.62), (0, 0.62, 0.9)):
            sketch.line([(x, mirror * inner_y), (x, mirror * outer_y)], palette.MORTAR, width=0.05)


def _draw_pebbles(sketch: Sketch) -> None:
    for angle in range(0, 360, 30):
        is_by_an_edge = angle % 60 == 0  # and the others are by a corner, which is further out
        distance = 0.67 if is_by_an_edge else 0.78
        sketch.disc(towards(CENTRE, angle, distance), 0.095, palette.LOW_MARK)


def _draw_stripes(sketch: Sketch, background: Colour) -> None:
    for stripe in range(-5, 6):
        x = stripe * 0.36
        sketch.line([(x - 1, 1), (x + 1, -1)], palette.HIGH_MARK, width=0.11)
    sketch.rectangle(half_width=0.66, half_height=0.35, colour=background)


def paint_ground(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint every hex in the frame, and label those that have no token on them."""
    _paint_floor(canvas, layout)
    columns, rows = layout.frame
    label_step = 1 if len(columns) * len(rows) <= _MAX_FULLY_LABELLED_HEXES else SPARSE_LABEL_STEP
    label_size = min(max(round(layout.radius * 0.575), _MIN_LABEL_SIZE), _MAX_LABEL_SIZE)
    row_height = 2 * half_hex_height(layout.radius)
    occupied = {token.at for token in scene.tokens}

    # This runs twice for each hex, and a cache that lasts for one picture is quicker than the shared one.
    @cache
    def label_part(text: str, terrain: str, reachable: bool) -> Image.Image:
        background, colour = _hex_colours(terrain, reachable)
        return text_sprite(text, label_size, colour, background, solid=True).pixels

    for column in columns:
        x = layout.x(column)
        column_letters = column_name(column)
        top_y = layout.y(rows.start, column)
        for row in rows:
            at = hex_at(column, row)
            y = top_y + (row - rows.start) * row_height
            terrain = scene.field.terrain(at)
            reachable = at in scene.reach
            if reachable or terrain != "clear":
                tile_sprite(terrain, layout.radius, reachable=reachable).stamp(canvas, x, y)
            if at not in occupied and column % label_step == 0 and row % label_step == 0:
                # A label is in two parts, so that 120 sprites label all 3,600 hexes.
                letters = label_part(column_letters, terrain, reachable)
                digits = label_part(str(row + 1), terrain, reachable)
                left = x - (letters.width + digits.width) // 2
                top = y - letters.height // 2
                canvas.paste(letters, (left, top))
                canvas.paste(digits, (left + letters.width, top))


def _paint_floor(canvas: Image.Image, layout: Layout) -> None:
    """Paint the whole frame as clear hexes, a column at a time."""
    columns, rows = layout.frame
    strip = _floor_column_sprite(layout.radius, len(rows))
    for column in columns:
        middle_y = (layout.y(rows[0], column) + layout.y(rows[-1], column)) // 2
        strip.stamp(canvas, layout.x(column), middle_y)


def _floor_column_sprite(radius: int, row_count: int) -> Sprite:
    tile = tile_sprite("clear", radius)
    row_height = 2 * half_hex_height(radius)
    size = (tile.width, tile.height + row_height * (row_count - 1))
    pixels = Image.new("L", size)
    mask = Image.new("1", size)
    for row in range(row_count):
        pixels.paste(tile.pixels, (0, row * row_height), tile.mask)
        mask.paste(OPAQUE, (0, row * row_height), tile.mask)
    return Sprite(pixels, mask)
