"""The hexes themselves: terrain, reach, and the name on each."""

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.layout import Layout, Point, half_height, towards
from bot.chat.map.palette import INK, Colour
from bot.chat.map.sprites import CACHE, Sketch, Sprite, lettering
from bot.rules.grid.hexes import column_name, hex_at
from bot.rules.scene import Scene

# Each terrain's paper, and the ink of its name.
_COLOURS = {
    "clear": (palette.FLOOR, palette.FLOOR_TEXT),
    "wall": (palette.WALL, palette.FLOOR),
    "low": (palette.LOW, palette.LOW_MARK),
    "high": (palette.HIGH, palette.PALE),
}
_ALL_NAMED = 1000  # on a larger field the names are too small to read, and every third is enough


def hexagon(radius: float) -> list[Point]:
    return [towards((0, 0), angle, radius) for angle in range(30, 390, 60)]


def _colours(terrain: str, reached: bool) -> tuple[Colour, Colour]:
    return (palette.REACH, palette.REACH_TEXT) if reached else _COLOURS[terrain]


@CACHE.keep
def tile(terrain: str, reached: bool, radius: int) -> Sprite:
    """Walls are bricks, low obstacles pebbles and high ones stripes. Each leaves room for the hex's name."""
    sketch = Sketch(radius)
    paper = _colours(terrain, reached)[0]
    sketch.polygon(hexagon(1), paper)
    if terrain == "wall":
        for y in (-0.62, -0.38, 0.38, 0.62):
            sketch.line([(-1, y), (1, y)], palette.MORTAR, 0.05)
        for side in (-1, 1):
            for x, near, far in ((-0.3, 0.38, 0.62), (0.3, 0.38, 0.62), (0, 0.62, 0.9)):
                sketch.line([(x, side * near), (x, side * far)], palette.MORTAR, 0.05)
    elif terrain == "low":
        for angle in range(0, 360, 30):
            sketch.disc(towards((0, 0), angle, 0.78 if angle % 60 else 0.67), 0.095, palette.LOW_MARK)
    elif terrain == "high":
        for stripe in range(-5, 6):
            sketch.line([(stripe * 0.36 - 1, 1), (stripe * 0.36 + 1, -1)], palette.HIGH_MARK, 0.11)
        sketch.polygon([(-0.66, -0.35), (0.66, -0.35), (0.66, 0.35), (-0.66, 0.35)], paper)
    edge, beyond = hexagon(1), hexagon(3)
    for i in range(6):
        sketch.polygon([edge[i - 1], edge[i], beyond[i], beyond[i - 1]], None)
    sketch.line([*edge, *edge[:2]], INK, max(0.06, 2 / radius))
    return sketch.sprite()


def paint_ground(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    _paint_floor(canvas, layout)
    columns, rows = layout.frame
    every = 1 if len(columns) * len(rows) <= _ALL_NAMED else 3
    size = min(max(round(layout.radius * 0.575), 13), 32)
    taken = {token.at for token in scene.tokens}
    pieces: dict[tuple[str, str, bool], Sprite] = {}

    def piece(text: str, terrain: str, reached: bool) -> Sprite:
        if (key := (text, terrain, reached)) not in pieces:
            paper, ink = _colours(terrain, reached)
            pieces[key] = lettering(text, size, ink, paper, solid=True)
        return pieces[key]

    for column in columns:
        x, name = layout.x(column), column_name(column)
        for row in rows:
            at, y = hex_at(column, row), layout.y(row, column)
            terrain, reached = scene.field.terrain(at), at in scene.reach
            if reached or terrain != "clear":
                tile(terrain, reached, layout.radius).stamp(canvas, x, y)
            if at not in taken and column % every == row % every == 0:
                # In two pieces, so that 120 sprites name all 3,600 hexes.
                letters, digits = piece(name, terrain, reached), piece(str(row + 1), terrain, reached)
                left, top = x - (letters.width + digits.width) // 2, y - letters.pixels.height // 2
                canvas.paste(letters.pixels, (left, top))
                canvas.paste(digits.pixels, (left + letters.width, top))


def _paint_floor(canvas: Image.Image, layout: Layout) -> None:
    columns, rows = layout.frame
    strip = _floor_column(layout.radius, len(rows))
    for column in columns:
        strip.stamp(canvas, layout.x(column), (layout.y(rows[0], column) + layout.y(rows[-1], column)) // 2)


def _floor_column(radius: int, rows: int) -> Sprite:
    one, pitch = tile("clear", False, radius), 2 * half_height(radius)
    size = (one.width, one.pixels.height + pitch * (rows - 1))
    pixels, mask = Image.new("L", size), Image.new("1", size)
    for row in range(rows):
        pixels.paste(one.pixels, (0, row * pitch), one.mask)
        mask.paste(255, (0, row * pitch), one.mask)
    return Sprite(pixels, mask)
