"""The picture's colours.

It is drawn straight into a 256-colour image, which is several times quicker to fill and to compress
than RGB. The spare entries hold blends of the colours that meet, so that edges and text stay smooth.
"""

from functools import lru_cache

from PIL import Image

Colour = tuple[int, int, int]

# Multiples of four, because Pillow matches colours to a palette on six bits a channel.
INK = (20, 24, 32)
WHITE = (248, 248, 244)
PALE = (196, 204, 220)
FLOOR = (48, 56, 72)
FLOOR_TEXT = (132, 144, 168)
REACH = (32, 104, 84)
REACH_TEXT = (184, 236, 212)
WALL = (140, 140, 148)
MORTAR = (84, 84, 96)
LOW = (88, 72, 48)
LOW_MARK = (200, 168, 108)
HIGH = (68, 52, 88)
HIGH_MARK = (156, 128, 192)
PARTY = (28, 108, 224)
PARTY_LIGHT = (148, 200, 252)
FOE = (204, 44, 44)
FOE_LIGHT = (252, 168, 152)
GOLD = (252, 208, 56)
ORANGE = (252, 140, 40)
GREEN = (96, 228, 120)
PINK = (252, 104, 220)

_BRIGHT = (WHITE, PALE, PARTY, PARTY_LIGHT, FOE, FOE_LIGHT, GOLD, ORANGE, GREEN, PINK, WALL)
_GROUND = (FLOOR, REACH, LOW, HIGH, MORTAR)
_MEETINGS = (
    *((INK, colour, 9) for colour in _BRIGHT),
    *((INK, colour, 4) for colour in _GROUND),
    *((side, light, 7) for side, light in ((PARTY, WHITE), (FOE, WHITE), (PARTY, PARTY_LIGHT), (FOE, FOE_LIGHT))),
    *((FLOOR, FLOOR_TEXT, 8), (REACH, REACH_TEXT, 8), (LOW, LOW_MARK, 8), (HIGH, HIGH_MARK, 8)),
    *((REACH, LOW_MARK, 4), (REACH, HIGH_MARK, 4), (WALL, MORTAR, 4), (MORTAR, PALE, 6), (HIGH, PALE, 6)),
)


def _blend(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round((x + (y - x) * share) / 4) * 4 for x, y in zip(a, b, strict=True))
    return red, green, blue


COLOURS = list(dict.fromkeys(_blend(a, b, i / steps) for a, b, steps in _MEETINGS for i in range(steps + 1)))
_CHANNELS = bytes(channel for colour in COLOURS for channel in colour)


@lru_cache(maxsize=1024)
def index(colour: Colour) -> int:
    """The palette entry nearest to `colour`."""
    red, green, blue = colour
    errors = [(r - red) ** 2 + (g - green) ** 2 + (b - blue) ** 2 for r, g, b in COLOURS]
    return errors.index(min(errors))


@lru_cache(maxsize=64)
def ramp(paper: Colour, ink: Colour) -> list[int]:
    """For each coverage from 0 to 255, the palette entry of that much ink on that paper."""
    return [index(_blend(paper, ink, round(coverage / 255 * 8) / 8)) for coverage in range(256)]


def to_indexes(image: Image.Image) -> Image.Image:
    """An RGB image as palette entries. Those are kept in mode L, so that Pillow never remaps them."""
    matched = image.quantize(palette=coloured(Image.new("L", (1, 1))), dither=Image.Dither.NONE)
    return Image.frombytes("L", image.size, matched.tobytes())


def coloured(indexes: Image.Image) -> Image.Image:
    indexes.putpalette(_CHANNELS)
    return indexes
