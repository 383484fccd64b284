"""Writes each room's name on its wall, or failing that on its floor, wherever that hides nothing that matters."""

import re
import unicodedata
from collections.abc import Iterable

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.chart import Chart
from bot.chat.map.fog import question_marks
from bot.chat.map.layout import CENTRE, RULER, Layout, Point
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite, text_sprite
from bot.chat.map.tags import DRAWABLE_LETTER
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import Hex
from bot.rules.scene import Scene
from bot.rules.text import truncate

_MAX_CHARS = 24
_MIN_TEXT_SIZE = 20
_MAX_TEXT_SIZE = 32
_MAX_PLACES_TRIED = 60  # for one room, on its walls and again on its floor
_UNDRAWABLE = re.compile(rf"(?!{DRAWABLE_LETTER.pattern})[^!-~‘’–—]")
_PARCHMENT = (244, 226, 184)


def paint_room_names(canvas: Image.Image, layout: Layout, scene: Scene, chart: Chart | None) -> None:
    """Paint the name of each room that is in the picture and has a place for it."""
    rooms = [landmark for landmark in scene.landmarks if landmark.kind == "room"]
    if not rooms:
        return
    floor = chart.floor if chart else scene.field.open_hexes
    shown = HexSet(layout.hexes())
    taken = {token.at for token in scene.tokens} | set(scene.path)
    taken |= {landmark.at for landmark in scene.landmarks if landmark.kind != "room"}
    taken |= {at for feature in scene.field.features for at in feature.hexes}
    if chart:
        taken.update(question_marks(layout, chart))
    shown_floor = set(floor & shown)
    size = min(max(_MIN_TEXT_SIZE, round(layout.radius * 0.7)), _MAX_TEXT_SIZE)
    for room in rooms:
        area = room.hexes & shown
        centres = [layout.centre(at) for at in area if layout.shows(at)] if area else []
        if not centres or not (name := _drawable_name(room.name)):
            continue
        plate = _plate_sprite(name, size, is_known=room.is_known)
        on_walls = [layout.centre(at) for at in (area.with_neighbours() & shown) - floor]
        place = _first_clear(layout, plate, _best_first(on_walls, centres), taken, shown_floor)
        place = place or _first_clear(layout, plate, _best_first(centres, centres), taken)
        if place:
            plate.stamp(canvas, place)
            taken |= _hexes_under(layout, plate, place)


def _first_clear(layout: Layout, plate: Sprite, places: Iterable[Point], *obstacles: set[Hex]) -> Point | None:
    """Return the first place at which a plate hides no hex of any of these areas. Each is first moved into view."""
    half_width = plate.pixels.width / 2
    half_height = plate.pixels.height / 2
    for x, y in places:
        place = (
            min(max(x, RULER + half_width), layout.width - half_width),
            min(max(y, RULER + half_height), layout.height - half_height),
        )
        covered = _hexes_under(layout, plate, place)
        if all(covered.isdisjoint(area) for area in obstacles):
            return place
    return None


def _drawable_name(name: str) -> str:
    """Return a name without its symbols, cut short if it is long, or "" if the typeface lacks any of its letters."""
    name = unicodedata.normalize("NFKC", name)
    if any(character.isalpha() for character in _UNDRAWABLE.findall(name)):
        return ""
    return truncate(" ".join(_UNDRAWABLE.sub(" ", name).split()), _MAX_CHARS)


def _best_first(places: list[tuple[int, int]], room: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the places that are most in line with the middle of a room, the upper ones first."""
    middle_x = sum(x for x, _ in room) / len(room)
    # A step to the side counts for far more than one downwards, so that the bottom wall comes before the side walls.
    return sorted(places, key=lambda place: 4 * abs(place[0] - middle_x) + place[1])[:_MAX_PLACES_TRIED]


def _hexes_under(layout: Layout, plate: Sprite, centre: Point) -> set[Hex]:
    """Return the hexes of which a plate would hide the middle parts."""
    x, y = centre
    half_width = plate.pixels.width / 2
    half_height = plate.pixels.height / 2
    xs = range(round(x - half_width), round(x + half_width) + 1, layout.radius // 2)
    ys = (y - half_height / 2, y + half_height / 2)
    return {layout.hex_near((sample_x, sample_y)) for sample_x in xs for sample_y in ys}


@cached_sprite
def _plate_sprite(name: str, size: int, *, is_known: bool) -> Sprite:
    """Return a name on a dark plate. It is violet if the Party has not seen into the room."""
    colour = _PARCHMENT if is_known else palette.VIOLET
    letters = text_sprite(name, size, colour, max_width=9 * size)
    half_width = letters.pixels.width / 2 + size * 0.36
    half_height = size * 0.68
    sketch = Sketch(1, extent=half_width)
    sketch.block(CENTRE, half_width, half_height, palette.lighter(colour, -90), rounding=size * 0.3)
    sketch.block(CENTRE, half_width - 2, half_height - 2, palette.INK, rounding=size * 0.25)
    square = sketch.to_sprite().under(letters).pixels
    return Sprite(square.crop(square.getbbox()))
