"""Sprites, which are small pictures that are drawn smoothly once and stamped many times, and their cache."""

import threading
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import NamedTuple, ParamSpec

from cachetools import LRUCache, cached
from cachetools.keys import hashkey
from PIL import Image, ImageDraw

from bot.chat.fonts import font
from bot.chat.map import palette
from bot.chat.map.layout import Point
from bot.chat.map.palette import INK, Colour

P = ParamSpec("P")

OPAQUE = 255  # the value of a mask where the sprite shows
_TRANSPARENT_INK = (*INK, 0)
_SUPERSAMPLE = 3  # how many times larger a sketch is than its sprite
_CAPITAL_HEIGHT = 0.73  # as a fraction of the font's size

_MAX_CACHE_BYTES = 16_000_000
# What Pillow needs for an image besides its pixels: a pointer for each row, and the objects round them.
_BYTES_PER_ROW = 8
_BYTES_PER_IMAGE = 1000


class Sprite(NamedTuple):
    """A small picture that can be stamped on the canvas. A cached sprite is shared, so it must not be changed."""

    pixels: Image.Image  # palette indexes
    mask: Image.Image | None = None  # which of the pixels show; with None, they all do

    @property
    def width(self) -> int:
        return self.pixels.width

    @property
    def height(self) -> int:
        return self.pixels.height

    def size_in_bytes(self) -> int:
        """Return about how much memory the sprite takes."""
        image_count = 1 if self.mask is None else 2
        return image_count * ((self.width + _BYTES_PER_ROW) * self.height + _BYTES_PER_IMAGE)

    def stamp(self, canvas: Image.Image, x: float, y: float) -> None:
        """Put the sprite on the canvas, centred on a point."""
        width, height = self.pixels.size
        canvas.paste(self.pixels, (round(x) - width // 2, round(y) - height // 2), self.mask)


SPRITE_CACHE: LRUCache[Hashable, Sprite] = LRUCache(_MAX_CACHE_BYTES, getsizeof=Sprite.size_in_bytes)
_CACHE_LOCK = threading.Lock()  # Pictures are drawn in several threads at once.


def cached_sprite(draw_sprite: Callable[P, Sprite]) -> Callable[P, Sprite]:
    """Decorate a function that draws a sprite, so that its results are kept in `SPRITE_CACHE`.

    All such functions share the cache and its limit, so each key holds the function as well as its arguments.
    """
    return cached(SPRITE_CACHE, key=partial(hashkey, draw_sprite), lock=_CACHE_LOCK)(draw_sprite)


def _threshold_table(threshold: int) -> list[int]:
    """Return a table for `Image.point` that makes a mask of the pixels whose value is at least `threshold`."""
    return [OPAQUE if value >= threshold else 0 for value in range(256)]


_SHAPE_MASK_TABLE = _threshold_table(64)
_TEXT_MASK_TABLE = _threshold_table(16)


class Sketch:
    """An enlarged drawing that shrinks into a sprite with smooth edges.

    Positions are measured from the centre, and all lengths are in units of `scale` pixels. The scale is usually a
    hex's radius, so the same numbers draw a shape at any size. The drawing reaches `extent` units in each direction.

    A sprite's edge fades into `INK`, not into what lies below it, so every shape needs a dark outline.
    """

    def __init__(self, scale: float, extent: float = 1.05) -> None:
        self._scale = scale * _SUPERSAMPLE
        self._middle = (int(scale * extent) + 1) * _SUPERSAMPLE
        self._image = Image.new("RGBA", (2 * self._middle, 2 * self._middle), _TRANSPARENT_INK)
        self._pen = ImageDraw.Draw(self._image)

    def _to_pixels(self, points: Iterable[Point]) -> list[Point]:
        return [(self._middle + x * self._scale, self._middle + y * self._scale) for x, y in points]

    def polygon(self, corners: Iterable[Point], colour: Colour) -> None:
        """Fill a polygon."""
        self._pen.polygon(self._to_pixels(corners), colour)

    def erase(self, corners: Iterable[Point]) -> None:
        """Make a polygon transparent again."""
        self._pen.polygon(self._to_pixels(corners), _TRANSPARENT_INK)

    def line(self, points: Iterable[Point], colour: Colour, width: float) -> None:
        """Draw a line through the points, with rounded joints. It is never too thin to be drawn."""
        self._pen.line(self._to_pixels(points), colour, max(1, round(width * self._scale)), joint="curve")

    def rectangle(self, half_width: float, half_height: float, colour: Colour) -> None:
        """Fill a rectangle in the centre."""
        top_corners = [(-half_width, -half_height), (half_width, -half_height)]
        bottom_corners = [(half_width, half_height), (-half_width, half_height)]
        self.polygon(top_corners + bottom_corners, colour)

    def rounded_square(self, half_side: float, corner_radius: float, colour: Colour) -> None:
        """Fill a square with rounded corners in the centre."""
        corners = self._to_pixels([(-half_side, -half_side), (half_side, half_side)])
        self._pen.rounded_rectangle(corners, corner_radius * self._scale, colour)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        """Fill a circle."""
        [centre_in_pixels] = self._to_pixels([centre])
        self._pen.circle(centre_in_pixels, radius * self._scale, colour)

    def to_sprite(self) -> Sprite:
        """Shrink the drawing to its true size, in the palette's colours."""
        pixels = self._image.convert("RGB").reduce(_SUPERSAMPLE)
        mask = self._image.getchannel("A").reduce(_SUPERSAMPLE).point(_SHAPE_MASK_TABLE, "1")
        return Sprite(palette.to_indexes(pixels), mask)


@cached_sprite
def text_sprite(
    text: str, size: int, colour: Colour, background: Colour, *, max_width: int = 0, solid: bool = False
) -> Sprite:
    """Return a line of text, centred on the height of its capitals, whose edges fade into `background`.

    Text wider than `max_width` is narrowed, which reads better than smaller type. A `max_width` of 0 sets no limit.
    A `solid` sprite brings its background along and has no room for accents, which makes it the quickest to stamp.
    """
    typeface = font(size)
    capital_height = round(size * _CAPITAL_HEIGHT)
    padding = round(size * (0.2 if solid else 0.3))
    left, _, right, _ = typeface.getbbox(text)
    # The hook of a J starts left of the letter's place.
    indent = max(0, -round(left))
    coverage = Image.new("L", (max(1, indent + round(right)), capital_height + 2 * padding))
    ImageDraw.Draw(coverage).text((indent, padding + capital_height), text, OPAQUE, typeface, anchor="ls")
    if 0 < max_width < coverage.width:
        coverage = coverage.resize((max_width, coverage.height), Image.Resampling.BICUBIC)
    mask = None if solid else coverage.point(_TEXT_MASK_TABLE, "1")
    return Sprite(coverage.point(palette.coverage_table(background, colour)), mask)
