"""Paints the hexes themselves: their terrain and props, whether they can be reached, and their names, such as C4."""

from collections.abc import Mapping
from functools import cache

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.chart import Chart
from bot.chat.map.fog import paint_fog
from bot.chat.map.landmarks import icon_of, paint_landmarks
from bot.chat.map.layout import DEGREES_PER_FACING, Layout, half_hex_height, towards
from bot.chat.map.palette import THEME_COLOURS, Colour, Theme
from bot.chat.map.sprites import Sprite, emoji_sprite, text_sprite
from bot.chat.map.tiles import VARIANTS, edge_sprite, reach_sprite, tile_sprite, wash_sprite
from bot.rules.grid import hexes
from bot.rules.grid.field import Field
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import Hex, column_name, column_row
from bot.rules.scene import Scene

# With more hexes than this, only every third column and row has their names.
_MAX_FULLY_LABELLED_HEXES = 1000
_SPARSE_LABEL_STEP = 3
_MAX_LABEL_SIZE = 38  # in pixels
_LABEL_COLOUR = (40, 32, 24, 200)
_DIM_LABEL_COLOUR = (214, 218, 228, 190)
_OUT_OF_REACH = palette.faded(palette.INK, 96)
_WET = ("water", "rapids", "bridge")


def paint_ground(canvas: Image.Image, layout: Layout, scene: Scene, chart: Chart | None) -> None:
    """Paint every hex in the picture, or under fog every one that is on the `chart`, and show which are in reach.

    The hexes are named, except on the board of a map with no fog, where the rulers are enough.
    """
    field = scene.field
    terrain = _terrain_shown(layout, scene, chart)
    icons = {
        at: icon_of(feature) for feature in field.features for at in feature.hexes if feature.icon and at in terrain
    }
    _paint_tiles(canvas, layout, field, terrain, icons)
    _paint_edges(canvas, layout, field, terrain, is_walled_in=chart is not None)
    for at, icon in icons.items():
        emoji_sprite(icon, round(layout.radius * 1.22)).stamp(canvas, layout.centre(at))
    dimmed: frozenset[Hex] = frozenset()
    # Before the Party enters, the DN's map is left clear, since all of it would be tinted.
    if chart and scene.fog and scene.fog.known:
        paint_fog(canvas, layout, chart, is_lifted=scene.fog.is_lifted)
        dimmed = frozenset(HexSet(terrain) - chart.lit)
    if scene.reach and chart:
        for at in sorted(scene.reach & terrain.keys()):
            reach_sprite(layout.radius).stamp(canvas, layout.centre(at))
    paint_landmarks(canvas, layout, scene)
    if scene.reach and not chart:
        wash = wash_sprite(_OUT_OF_REACH, layout.radius)
        for at in terrain:
            if at not in scene.reach:
                wash.stamp(canvas, layout.centre(at))
    if scene.framing != "board" or chart:
        _paint_labels(canvas, layout, scene, terrain, icons, dimmed)


def _terrain_shown(layout: Layout, scene: Scene, chart: Chart | None) -> dict[Hex, str]:
    """Return the kind of terrain of each hex that is to be painted. A door stands on open ground."""
    if chart is None:
        terrain = {at: scene.field.terrain(at) for at in layout.hexes()}
    else:
        shown = HexSet(layout.hexes())
        terrain = dict.fromkeys(chart.walls & shown, "wall")
        terrain.update((at, scene.field.terrain(at)) for at in chart.floor & shown)
    for landmark in scene.landmarks:
        if landmark.kind == "door" and terrain.get(landmark.at) == "wall":
            terrain[landmark.at] = "clear"
    return terrain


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


def _paint_edges(
    canvas: Image.Image, layout: Layout, field: Field, terrain: Mapping[Hex, str], *, is_walled_in: bool
) -> None:
    """Paint shores, then the rails of bridges, and then the rims of walls, so that each reads as one whole thing.

    With `is_walled_in`, floor at the edge of the largest map has a rim too, though there is no hex for its wall.
    """
    theme = THEME_COLOURS[field.theme]
    # As with the tiles, a cache for this one picture is quicker than the shared one.
    edge = cache(edge_sprite)
    edges = []
    for at, kind in terrain.items():
        if is_walled_in and kind != "wall" and len(hexes.neighbours(at)) < len(hexes.DIRECTIONS):
            outwards = [direction for direction in range(len(hexes.DIRECTIONS)) if hexes.step(at, direction) is None]
            edges += [(_wall_rim(theme), at, direction) for direction in outwards]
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
        return None if outside == "wall" else _wall_rim(theme)
    if inside == "bridge":
        # A bridge is open where it meets a road, and where it meets land on one of its slanting sides.
        is_flat_side = hexes.DIRECTIONS[direction] in ("N", "S")
        has_rail = outside in ("water", "rapids") or (is_flat_side and outside not in ("bridge", "road"))
        return (1, palette.TIMBER, 0.2) if has_rail else None
    return None if outside in _WET else (0, theme.shore, 0.17)


def _wall_rim(theme: Theme) -> tuple[int, Colour, float]:
    return 2, theme.wall_rim, 0.16


def _paint_labels(
    canvas: Image.Image,
    layout: Layout,
    scene: Scene,
    terrain: Mapping[Hex, str],
    icons: Mapping[Hex, str],
    dimmed: frozenset[Hex],
) -> None:
    """Name each hex that can be entered or has a door, and has nobody on it. Those in `dimmed` get pale letters."""
    step = 1 if len(terrain) <= _MAX_FULLY_LABELLED_HEXES else _SPARSE_LABEL_STEP
    size = min(round(layout.radius * 0.7), _MAX_LABEL_SIZE)
    occupied = {token.at for token in scene.tokens}
    marked = {landmark.at for landmark in scene.landmarks if landmark.kind != "room"}

    # A name is in two parts, so that 200 sprites name all 10,000 hexes.
    @cache
    def part(text: str, colour: Colour) -> Sprite:
        return text_sprite(text, size, colour, max_width=round(layout.radius * 0.76))

    for at, kind in terrain.items():
        column, row = column_row(at)
        if at in occupied or kind in ("wall", "rapids"):
            continue
        if (column % step or row % step) and at not in marked:
            continue
        x, y = layout.centre(at)
        if at in icons or at in marked or kind in ("low", "high"):
            # It goes at the foot of the hex, so that it does not hide what is there.
            name = text_sprite(hexes.label(at), round(size * 0.8), palette.INK, halo=2)
            name.stamp(canvas, (x, y + layout.radius * 0.56))
        else:
            colour = _DIM_LABEL_COLOUR if at in dimmed else _LABEL_COLOUR
            letters = part(column_name(column), colour)
            digits = part(str(row + 1), colour)
            letters.stamp(canvas, (x - digits.pixels.width / 2, y))
            digits.stamp(canvas, (x + letters.pixels.width / 2, y))
