"""Small pictures that are drawn smoothly once and stamped many times, and the cache that bounds them."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import NamedTuple, ParamSpec

from PIL import Image, ImageDraw

from bot.chat.fonts import font
from bot.chat.map import palette
from bot.chat.map.layout import Point
from bot.chat.map.palette import INK, Colour

P = ParamSpec("P")
_SUPERSAMPLE = 3


class Sprite(NamedTuple):
    pixels: Image.Image  # palette entries
    mask: Image.Image | None = None

    @property
    def width(self) -> int:
        return self.pixels.width

    @property
    def weight(self) -> int:
        """Its bytes in memory: the pixels, a pointer for each row, and the objects round them."""
        return ((self.width + 8) * self.pixels.height + 1000) * (1 if self.mask is None else 2)

    def stamp(self, canvas: Image.Image, x: float, y: float) -> None:
        """Put it on the canvas, centred on a point."""
        width, height = self.pixels.size
        canvas.paste(self.pixels, (round(x) - width // 2, round(y) - height // 2), self.mask)


class SpriteCache:
    """Keeps the sprites used most recently, up to a total size in bytes."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.weight = 0
        self._sprites: OrderedDict[Hashable, Sprite] = OrderedDict()
        self._lock = threading.Lock()

    def keep(self, make: Callable[P, Sprite]) -> Callable[P, Sprite]:
        @wraps(make)
        def cached(*args: P.args, **kwargs: P.kwargs) -> Sprite:
            key = (make, args, *kwargs.items())
            with self._lock:
                if (sprite := self._sprites.get(key)) is not None:
                    self._sprites.move_to_end(key)
                    return sprite
            sprite = make(*args, **kwargs)
            with self._lock:
                if self._sprites.setdefault(key, sprite) is sprite:
                    self.weight += sprite.weight
                while self.weight > self.budget:
                    self.weight -= self._sprites.popitem(last=False)[1].weight
            return sprite

        return cached


CACHE = SpriteCache(16_000_000)


class Sketch:
    """An enlarged drawing, in units of `scale` pixels from its centre, that shrinks into a Sprite.

    A sprite's edge fades into INK, not into what lies below it, so every shape wants a dark outline.
    """

    def __init__(self, scale: float, extent: float = 1.05) -> None:
        self._scale = scale * _SUPERSAMPLE
        self._middle = (int(scale * extent) + 1) * _SUPERSAMPLE
        self._image = Image.new("RGBA", (2 * self._middle, 2 * self._middle), (*INK, 0))
        self._pen = ImageDraw.Draw(self._image)

    def _pixels(self, points: Iterable[Point]) -> list[Point]:
        return [(self._middle + x * self._scale, self._middle + y * self._scale) for x, y in points]

    def polygon(self, points: Iterable[Point], colour: Colour | None) -> None:
        """With no colour, it cuts a hole."""
        self._pen.polygon(self._pixels(points), colour or (*INK, 0))

    def line(self, points: Iterable[Point], colour: Colour, width: float) -> None:
        self._pen.line(self._pixels(points), colour, max(1, round(width * self._scale)), joint="curve")

    def box(self, centre: Point, half: float, corner: float, colour: Colour) -> None:
        x, y = centre
        corners = self._pixels([(x - half, y - half), (x + half, y + half)])
        self._pen.rounded_rectangle(corners, corner * self._scale, colour)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self._pen.circle(self._pixels([centre])[0], radius * self._scale, colour)

    def sprite(self) -> Sprite:
        pixels = self._image.convert("RGB").reduce(_SUPERSAMPLE)
        mask = self._image.getchannel("A").reduce(_SUPERSAMPLE).point([0] * 64 + [255] * 192, "1")
        return Sprite(palette.to_indexes(pixels), mask)


@CACHE.keep
def lettering(text: str, size: int, ink: Colour, paper: Colour, widest: int = 0, solid: bool = False) -> Sprite:
    """Text centred on its capitals. Past `widest` it is narrowed, which reads better than smaller type.

    A solid one brings its paper along, with no room for accents: the quickest to stamp.
    """
    face = font(size)
    capital, spare = round(size * 0.73), round(size * (0.2 if solid else 0.3))
    # The hook of a J starts left of the letter's place.
    left, _, right, _ = face.getbbox(text)
    indent = max(0, -round(left))
    coverage = Image.new("L", (max(1, indent + round(right)), capital + 2 * spare))
    ImageDraw.Draw(coverage).text((indent, spare + capital), text, 255, face, anchor="ls")
    if 0 < widest < coverage.width:
        coverage = coverage.resize((widest, coverage.height), Image.Resampling.BICUBIC)
    mask = None if solid else coverage.point([0] * 16 + [255] * 240, "1")
    return Sprite(coverage.point(palette.ramp(paper, ink)), mask)
