"""The picture's colours.

The map is drawn straight into a 256-colour image, which is several times quicker to fill and to compress
than RGB. The spare entries hold blends of the colours that meet, so that edges and text stay smooth.
"""

from functools import lru_cache

from PIL import Image

Colour = tuple[int, int, int]

# Multiples of four, because Pillow matches colours to a palette on six bits a channel.
INK = (20, 24, 32)  # the background of the picture, and every outline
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

_BRIGHT_COLOURS = (WHITE, PALE, PARTY, PARTY_LIGHT, FOE, FOE_LIGHT, GOLD, ORANGE, GREEN, PINK, WALL)
_GROUND_COLOURS = (FLOOR, REACH, LOW, HIGH, MORTAR)
# Each pair of colours that meet in the picture, and the number of steps in which one fades into the other.
_GRADIENTS = (
    *[(INK, colour, 9) for colour in _BRIGHT_COLOURS],
    *[(INK, colour, 4) for colour in _GROUND_COLOURS],
    (PARTY, WHITE, 7),
    (FOE, WHITE, 7),
    (PARTY, PARTY_LIGHT, 7),
    (FOE, FOE_LIGHT, 7),
    (FLOOR, FLOOR_TEXT, 8),
    (REACH, REACH_TEXT, 8),
    (LOW, LOW_MARK, 8),
    (HIGH, HIGH_MARK, 8),
    (REACH, LOW_MARK, 4),
    (REACH, HIGH_MARK, 4),
    (WALL, MORTAR, 4),
    (MORTAR, PALE, 6),
    (HIGH, PALE, 6),
)
_TEXT_STEPS = 8  # in which the edge of a letter fades into its background


def _blend(start: Colour, end: Colour, fraction: float) -> Colour:
    """Return the colour that is `fraction` of the way from `start` to `end`, in multiples of four."""
    red, green, blue = (round((a + (b - a) * fraction) / 4) * 4 for a, b in zip(start, end, strict=True))
    return red, green, blue


def _build_palette() -> list[Colour]:
    """Return every step of every gradient, without repeats."""
    colours: list[Colour] = []
    for start, end, steps in _GRADIENTS:
        for step in range(steps + 1):
            colour = _blend(start, end, step / steps)
            if colour not in colours:
                colours.append(colour)
    return colours


COLOURS = _build_palette()
_PALETTE_BYTES = bytes(channel for colour in COLOURS for channel in colour)


@lru_cache(maxsize=1024)
def palette_index(colour: Colour) -> int:
    """Return the index of the palette's nearest colour."""
    red, green, blue = colour
    errors = [(r - red) ** 2 + (g - green) ** 2 + (b - blue) ** 2 for r, g, b in COLOURS]
    return errors.index(min(errors))


@lru_cache(maxsize=64)
def coverage_table(background: Colour, foreground: Colour) -> list[int]:
    """Return the palette index of a pixel for each amount, from 0 to 255, by which the foreground covers it."""
    fractions = [round(coverage / 255 * _TEXT_STEPS) / _TEXT_STEPS for coverage in range(256)]
    return [palette_index(_blend(background, foreground, fraction)) for fraction in fractions]


def to_indexes(image: Image.Image) -> Image.Image:
    """Convert an RGB image to palette indexes. They are kept in mode L, so that Pillow never remaps them."""
    palette_holder = Image.new("L", (1, 1))
    attach_palette(palette_holder)
    quantized = image.quantize(palette=palette_holder, dither=Image.Dither.NONE)
    return Image.frombytes("L", image.size, quantized.tobytes())


def attach_palette(image: Image.Image) -> None:
    """Turn an image of palette indexes into a colour image, in place."""
    image.putpalette(_PALETTE_BYTES)
