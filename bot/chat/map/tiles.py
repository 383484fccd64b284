"""The sprites of the ground: one hex of each terrain in each theme, and the edges where two terrains meet.

Every theme keeps to one code, so that it needs no legend. Open ground is light, and a wall is dark. A low obstacle is
a few small things, and a high one is one large thing on a shaded hex. Lengths are in hex radii.
"""

import random

from bot.chat.map import palette
from bot.chat.map.layout import CENTRE, DEGREES_PER_FACING, Point, hexagon, towards
from bot.chat.map.palette import THEME_COLOURS, Colour, lighter
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite, emoji_sprite

VARIANTS = 3  # of each tile, so that the ground does not look stamped
_VARIANT_SHADES = (0, -5, 4)
# A tile is a little larger than its hex, so that no seam shows between two.
_OVERLAP = 1.03
_HIGH_OBSTACLES = {"dungeon": "🪨", "wild": "🪨", "town": "📦"}
# Where the three parts of a low obstacle lie, and how large each is.
_LOW_PARTS = (((0.02, -0.3), 0.27), ((-0.36, 0.2), 0.3), ((0.34, 0.26), 0.25))


@cached_sprite
def tile_sprite(theme: str, terrain: str, variant: int, radius: int, *, bare: bool = False) -> Sprite:
    """Return one hex. A `bare` one is to have a prop on it, so it leaves out its own tree or obstacle."""
    colours = THEME_COLOURS[theme]
    # The seed makes a tile the same every time that it is drawn.
    scatter = random.Random(variant)
    shade = _VARIANT_SHADES[variant]
    sketch = Sketch(radius)
    if terrain == "wall":
        _draw_wall(sketch, theme, colours.wall)
    elif terrain in ("water", "rapids"):
        _draw_water(sketch, scatter, is_wild=terrain == "rapids")
    elif terrain == "bridge":
        _draw_planks(sketch)
    elif terrain == "road":
        _draw_road(sketch, scatter, lighter(colours.road, shade))
    else:
        _draw_floor(sketch, scatter, theme, lighter(colours.floor, shade))
    if terrain == "low":
        _draw_low(sketch, theme, bare=bare)
    elif terrain == "high":
        sketch.polygon(hexagon(0.9), lighter(colours.floor, -96))
        sketch.polygon(hexagon(0.82), lighter(colours.floor, -66))
    sketch.trim_to_hexagon(_OVERLAP)
    tile = sketch.to_sprite()
    if terrain == "high" and not bare:
        return tile.under(emoji_sprite(_HIGH_OBSTACLES[theme], round(radius * 1.2)))
    if terrain == "wall" and theme == "wild" and not bare:
        return _with_trees(tile, variant, radius)
    return tile


def _fill(sketch: Sketch, colour: Colour) -> None:
    sketch.polygon(hexagon(_OVERLAP), colour)


def _draw_grid_line(sketch: Sketch, ground: Colour) -> None:
    sketch.outline(hexagon(1), lighter(ground, -26), width=0.07)


def _scattered(scatter: random.Random, count: int) -> list[Point]:
    """Return some points that are spread round a hex, and keep clear of the label in its middle."""
    start = scatter.uniform(0, 360)
    return [towards(CENTRE, start + 360 * i / count, scatter.uniform(0.48, 0.66)) for i in range(count)]


def _draw_floor(sketch: Sketch, scatter: random.Random, theme: str, colour: Colour) -> None:
    """Draw grass, cobbles or a flagstone."""
    _fill(sketch, colour)
    if theme == "wild":
        for x, y in _scattered(scatter, 2):
            for lean in (-0.09, 0, 0.09):
                sketch.line([(x + lean / 3, y + 0.06), (x + lean, y - 0.08)], lighter(colour, -22), width=0.035)
    elif theme == "town":
        for point in _scattered(scatter, 5):
            sketch.block(point, 0.14, 0.09, lighter(colour, -12), rounding=0.06)
    else:
        sketch.outline(hexagon(0.92), lighter(colour, 10), width=0.06)
        [(x, y)] = _scattered(scatter, 1)
        sketch.line([(x - 0.14, y - 0.06), (x, y), (x + 0.04, y + 0.12)], lighter(colour, -20), width=0.03)
    _draw_grid_line(sketch, colour)


def _draw_road(sketch: Sketch, scatter: random.Random, colour: Colour) -> None:
    _fill(sketch, colour)
    for point in _scattered(scatter, 3):
        sketch.oval(point, 0.06, 0.04, lighter(colour, -24))
    _draw_grid_line(sketch, colour)


def _draw_water(sketch: Sketch, scatter: random.Random, *, is_wild: bool) -> None:
    """Draw calm shallows, or dark water with foam on it."""
    colour = palette.RAPIDS if is_wild else palette.WATER
    _fill(sketch, colour)
    for y in (-0.5, 0, 0.5) if is_wild else (-0.5, 0.5):
        x = scatter.uniform(-0.25, 0.25)
        wave = [(x - 0.3, y), (x - 0.15, y + 0.07), (x, y - 0.02), (x + 0.15, y + 0.07), (x + 0.3, y)]
        sketch.line(wave, lighter(colour, 130 if is_wild else 50), width=0.06)


def _draw_planks(sketch: Sketch) -> None:
    """Draw planks a quarter of a column apart, so that they line up from hex to hex."""
    _fill(sketch, palette.PLANKS)
    for plank in range(-3, 4):
        sketch.line([(plank * 0.375, -1), (plank * 0.375, 1)], lighter(palette.PLANKS, -40), width=0.05)
    sketch.outline(hexagon(1), lighter(palette.PLANKS, -20), width=0.05)


def _draw_wall(sketch: Sketch, theme: str, colour: Colour) -> None:
    """Draw the dark ground under a wood, or else masonry, whose courses line up from hex to hex."""
    if theme == "wild":
        _fill(sketch, colour)
        return
    _fill(sketch, lighter(colour, -18))
    course_height = 3**0.5 / 4
    for course in range(-2, 3):
        for brick in range(-2, 3):
            centre = (0.75 * brick + 0.375 * (course % 2), course * course_height)
            sketch.block(centre, 0.345, course_height / 2 - 0.03, lighter(colour, 6 * (course % 2)), rounding=0.05)


def _with_trees(tile: Sprite, variant: int, radius: int) -> Sprite:
    lean = 0.05 * (variant - 1)
    for x, y, size in ((-0.36, -0.12, 0.95), (0.36, -0.16 + lean, 0.95), (lean, 0.22, 1.1)):
        tile = tile.under(emoji_sprite("🌲", round(radius * size)), (x * radius, y * radius))
    return tile


def _draw_low(sketch: Sketch, theme: str, *, bare: bool) -> None:
    """Draw bushes, barrels or rubble. Under a prop, there is only a ring of small ones."""
    ring = [(towards(CENTRE, angle, 0.7), 0.13) for angle in range(30, 360, 60)]
    for (x, y), size in ring if bare else _LOW_PARTS:
        if theme == "wild":
            sketch.disc((x, y), size * 1.15, (48, 100, 48))
            sketch.disc((x, y - size * 0.1), size * 0.95, (84, 146, 62))
            sketch.disc((x - size * 0.3, y - size * 0.35), size * 0.36, (122, 176, 84))
        elif theme == "town":
            sketch.disc((x, y), size * 1.05, palette.TIMBER)
            sketch.disc((x, y), size * 0.8, palette.PLANKS)
            sketch.line([(x, y - size * 0.75), (x, y + size * 0.75)], palette.TIMBER, width=size * 0.14)
        else:
            corners = [towards((x, y), angle + 200 * x, size) for angle in (0, 65, 140, 215, 290)]
            sketch.polygon(corners, (150, 142, 134))
            sketch.outline(corners, (92, 84, 80), width=size * 0.24)


@cached_sprite
def edge_sprite(colour: Colour, width: float, direction: int, radius: int) -> Sprite:
    """Return a line along the side of a hex that faces `direction`, to be stamped on the middle of that side."""
    sketch = Sketch(radius, extent=0.5 + width)
    along = direction * DEGREES_PER_FACING + 90
    sketch.line([towards(CENTRE, along, -0.5), towards(CENTRE, along, 0.5)], colour, width)
    return sketch.to_sprite()


@cached_sprite
def reach_sprite(radius: int) -> Sprite:
    """Return the blue rim of a hex that a move can reach, for a map on which dimming means something else."""
    sketch = Sketch(radius)
    sketch.outline(hexagon(0.87), palette.faded(palette.SIDE_COLOURS["party"], 210), width=0.09)
    return sketch.to_sprite()


@cached_sprite
def wash_sprite(colour: Colour, radius: int) -> Sprite:
    """Return a hex of one translucent colour."""
    sketch = Sketch(radius)
    sketch.polygon(hexagon(1), colour)
    return sketch.to_sprite()
