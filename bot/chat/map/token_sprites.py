"""The parts of a token. `size` is the radius of its disc in pixels, and other lengths are fractions of that."""

import io
import math

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.layout import CENTRE, towards
from bot.chat.map.palette import CLEAR, INK, SIDE_COLOURS, SIDE_TINTS, WHITE
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite, emoji_sprite, text_sprite
from bot.rules.scene import Side

_FACE = 0.76  # the radius of what is inside the ring
_EMOJI_WIDTH = 1.34
_PORTRAIT = 0.69  # A portrait's radius leaves a rim of the side's tint, however little of the ring is left.
_HEALTH_STEPS = 20  # The ring is drawn no finer than this, so that its sprites are few.
# Each corner of a nose is an angle from the way that it points, and a distance. Its notch tells its back from its tip.
_NOSE_CORNERS = ((0, 0.32), (124, 0.31), (180, 0.04), (236, 0.31))
_LOST_HEALTH = (58, 54, 62)


def health_step(health: float | None) -> int:
    """Return how much of the ring to fill. It is whole only if unhurt or secret, and never empty."""
    if health is None or health >= 1:
        return _HEALTH_STEPS
    return min(max(1, math.ceil(health * _HEALTH_STEPS)), _HEALTH_STEPS - 1)


@cached_sprite
def body_sprite(side: Side, filled_steps: int, size: int, *, hidden: bool = False) -> Sprite:
    """Return a disc in a ring of the side's colour, which empties as health is lost.

    A hidden fighter's disc is violet, and its ring is broken into dashes.
    """
    sketch = Sketch(size, extent=1.2)
    sketch.disc((0.04, 0.12), 1.04, palette.SHADOW)
    sketch.disc(CENTRE, 1.04, INK)
    sketch.disc(CENTRE, 0.99, _LOST_HEALTH)
    sketch.sector(0.99, 0, 360 * filled_steps / _HEALTH_STEPS, SIDE_COLOURS[side])
    if hidden:
        for angle in range(0, 360, 45):
            sketch.sector(1.2, angle + 14, angle + 31, CLEAR)
    sketch.disc(CENTRE, _FACE, palette.VIOLET if hidden else SIDE_TINTS[side])
    return sketch.to_sprite()


def face_sprite(emoji: str, size: int) -> Sprite:
    """Return the emoji at the size that fits in a token's ring."""
    return emoji_sprite(emoji, round(size * _EMOJI_WIDTH))


@cached_sprite
def portrait_sprite(portrait: bytes, size: int) -> Sprite:
    """Return a portrait as a disc that fits in a token's ring. It must be a JPEG that the bot itself encoded."""
    mask = _portrait_mask(size).pixels
    with Image.open(io.BytesIO(portrait), formats=["JPEG"]) as file:
        file.draft("RGB", mask.size)
        pixels = file.resize(mask.size, Image.Resampling.BILINEAR)
    pixels.putalpha(mask.getchannel("A"))
    return Sprite(pixels)


@cached_sprite
def _portrait_mask(size: int) -> Sprite:
    sketch = Sketch(size, extent=_PORTRAIT)
    sketch.disc(CENTRE, _PORTRAIT, WHITE)
    return sketch.to_sprite()


@cached_sprite
def fallen_sprite(emoji: str, side: Side, size: int) -> Sprite:
    """Return the token of a fighter who is down, with its emoji."""
    return _fallen(face_sprite(emoji, size), side, size)


@cached_sprite
def fallen_portrait_sprite(portrait: bytes, side: Side, size: int) -> Sprite:
    """Return the token of a fighter who is down, with its portrait."""
    return _fallen(portrait_sprite(portrait, size), side, size)


def _fallen(upright: Sprite, side: Side, size: int) -> Sprite:
    """Return a token with this face: grey, lying on its side, and crossed out in its side's colour."""
    disc = Sketch(size)
    disc.disc(CENTRE, 0.92, palette.GREY)
    disc.disc(CENTRE, 0.82, palette.PALE)
    face = Sprite(upright.pixels.convert("LA").convert("RGBA").rotate(90))
    cross = Sketch(size)
    for angle in (45, 135):
        cross.line([towards(CENTRE, angle, -0.85), towards(CENTRE, angle, 0.85)], SIDE_COLOURS[side], width=0.15)
    return disc.to_sprite().under(face).faded(0.8).under(cross.to_sprite())


@cached_sprite
def nose_sprite(angle: int, size: int) -> Sprite:
    """Return the pointer that shows a facing, to be stamped on a token's rim."""
    sketch = Sketch(size, extent=0.5)
    corners = [towards(CENTRE, angle + turn, distance) for turn, distance in _NOSE_CORNERS]
    sketch.outline(corners, INK, width=0.11)
    sketch.polygon(corners, WHITE)
    return sketch.to_sprite()


@cached_sprite
def awaited_sprite(size: int) -> Sprite:
    """Return the gold glow that goes under a fighter who is awaited."""
    sketch = Sketch(size, extent=1.35)
    sketch.disc(CENTRE, 1.32, palette.faded(palette.GOLD, 80))
    sketch.disc(CENTRE, 1.25, palette.lighter(palette.GOLD, -100))
    sketch.disc(CENTRE, 1.22, palette.GOLD)
    return sketch.to_sprite()


@cached_sprite
def in_range_sprite(size: int) -> Sprite:
    """Return the four corners of a sight, which go round a fighter who is in range."""
    sketch = Sketch(size, extent=1.3)
    for colour, width in ((WHITE, 0.3), (palette.PINK, 0.18)):
        for x in (-1.08, 1.08):
            for y in (-1.08, 1.08):
                sketch.line([(x * 0.55, y), (x, y), (x, y * 0.55)], colour, width)
    return sketch.to_sprite()


@cached_sprite
def tag_sprite(text: str, text_size: int) -> Sprite:
    """Return a few white characters on a dark plate."""
    letters = text_sprite(text, text_size, WHITE, max_width=2 * text_size)
    half_height = text_size * 0.56
    half_width = max(half_height, letters.pixels.width / 2 + text_size * 0.18)
    plate = Sketch(1, extent=half_width + 1)
    plate.block(CENTRE, half_width, half_height, INK, rounding=half_height * 0.9)
    return plate.to_sprite().under(letters)


@cached_sprite
def condition_sprite(emoji: str, size: int) -> Sprite:
    """Return a condition's emoji on a small white disc."""
    sketch = Sketch(size, extent=0.5)
    sketch.disc(CENTRE, 0.46, INK)
    sketch.disc(CENTRE, 0.41, WHITE)
    return sketch.to_sprite().under(emoji_sprite(emoji, round(size * 0.64)))
