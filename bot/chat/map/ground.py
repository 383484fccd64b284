"""Paints the hexes themselves: their terrain and props, whether they can be reached, and their names, such as C4."""

from collections.abc import Mapping
from functools import cache

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.layout import DEGREES_PER_FACING, Layout, half_hex_height, towards
from bot.chat.map.palette import THEME_COLOURS, Colour, Theme
from bot.chat.map.sprites import Sprite, emoji_sprite, text_sprite
from bot.chat.map.tiles import VARIANTS, edge_sprite, tile_sprite, wash_sprite
from bot.rules.grid import hexes
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex, column_name, column_row, hex_at
from bot.rules.scene import Scene

# With more hexes than this, only every third column and row has their names.
_MAX_FULLY_LABELLED_HEXES = 1000
_SPARSE_LABEL_STEP = 3
_MAX_LABEL_SIZE = 38  # in pixels
_LABEL_COLOUR = (40, 32, 24, 200)
_OUT_OF_REACH = palette.faded(palette.INK, 96)
_WET = ("water", "rapids", "bridge")


def paint_ground(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint every hex in the picture. Any picture but the board's also names them, and dims those out of reach."""
    field = scene.field
    shown = [hex_at(column, row) for column in layout.columns(field) for row in layout.rows(field)]
    terrain = {at: field.terrain(at) for at in shown}
    icons = {at: feature.icon for feature in field.features for at in feature.hexes if feature.icon and at in terrain}
    _paint_tiles(canvas, layout, field, terrain, icons)
    _paint_edges(canvas, layout, field, terrain)
    for at, icon in icons.items():
        emoji_sprite(icon, round(layout.radius * 1.22)).stamp(canvas, layout.centre(at))
    if scene.reach:
        wash = wash_sprite(_OUT_OF_REACH, layout.radius)
        for at in shown:
            if at not in scene.reach:
                wash.stamp(canvas, layout.centre(at))
    if scene.framing != "board":
        _paint_labels(canvas, layout, scene, terrain, icons)


def _paint_tiles(
    canvas: Image.Image, layout: Layout, field: Field, terrain: Mapping[Hex, str], icons: Mapping[Hex, str]
) -> None:
    # This runs for every hex, and a cache that lasts for one picture is quicker than the shared one.
    @cache
    def tile(kind: str, variant: int, bare: bool) -> Sprite:
        return tile_sprite(field.theme, kind, variant, layout.radius, bare=bare)

    for at, kind in terrain.items():
        # Any mix will do that shows no pattern.
        variant = (at * at // 7 + at // 5) % VARIANTS
        tile(kind, variant, at in icons).stamp(canvas, layout.centre(at))


def _paint_edges(canvas: Image.Image, layout: Layout, field: Field, terrain: Mapping[Hex, str]) -> None:
    """Paint shores, then the rails of bridges, and then the rims of walls, so that each reads as one whole thing."""
    theme = THEME_COLOURS[field.theme]
    # As with the tiles, a cache for this one picture is quicker than the shared one.
    edge = cache(edge_sprite)
    edges = []
    for at, kind in terrain.items():
        if kind != "wall" and kind not in _WET:
            continue
        for direction in range(len(hexes.DIRECTIONS)):
            neighbour = hexes.step(at, direction)
            if neighbour is None or neighbour not in terrain:
                continue
            if style := _edge_style(theme, kind, terrain[neighbour], direction):
                edges.append((style, at, direction))
    for (_, colour, width), at, direction in sorted(edges):
        middle = towards(layout.centre(at), direction * DEGREES_PER_FACING, half_hex_height(layout.radius))
        # Opposite sides of a hex lie the same way, so they share a sprite.
        edge(colour, width, direction % 3, layout.radius).stamp(canvas, middle)


def _edge_style(theme: Theme, inside: str, outside: str, direction: int) -> tuple[int, Colour, float] | None:
    """Return the layer, the colour and the width of the line between two kinds of terrain, if there is one."""
    if inside == "wall":
        return None if outside == "wall" else (2, theme.wall_rim, 0.16)
    if inside == "bridge":
        # A bridge is open where it meets a road, and where it meets land on one of its slanting sides.
        is_flat_side = hexes.DIRECTIONS[direction] in ("N", "S")
        has_rail = outside in ("water", "rapids") or (is_flat_side and outside not in ("bridge", "road"))
        return (1, palette.TIMBER, 0.2) if has_rail else None
    return None if outside in _WET else (0, theme.shore, 0.17)


def _paint_labels(
    canvas: Image.Image, layout: Layout, scene: Scene, terrain: Mapping[Hex, str], icons: Mapping[Hex, str]
) -> None:
    """Name each hex that can be entered and has nobody on it."""
    step = 1 if len(terrain) <= _MAX_FULLY_LABELLED_HEXES else _SPARSE_LABEL_STEP
    size = min(round(layout.radius * 0.7), _MAX_LABEL_SIZE)
    occupied = {token.at for token in scene.tokens}

    # A name is in two parts, so that 200 sprites name all 10,000 hexes.
    @cache
    def part(text: str) -> Sprite:
        return text_sprite(text, size, _LABEL_COLOUR, max_width=round(layout.radius * 0.76))

    for at, kind in terrain.items():
        column, row = column_row(at)
        if at in occupied or at in scene.field.walls or column % step or row % step:
            continue
        x, y = layout.centre(at)
        if at in icons or kind in ("low", "high"):
            # It goes at the foot of the hex, so that it does not hide what is there.
            name = text_sprite(hexes.label(at), round(size * 0.8), palette.INK, halo=2)
            name.stamp(canvas, (x, y + layout.radius * 0.56))
        else:
            letters = part(column_name(column))
            digits = part(str(row + 1))
            letters.stamp(canvas, (x - digits.pixels.width / 2, y))
            digits.stamp(canvas, (x + letters.pixels.width / 2, y))
