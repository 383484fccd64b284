"""The picture's colours, and those of each theme."""

from typing import NamedTuple

from bot.rules.scene import Side

# Red, green and blue, and then perhaps the opacity. Each runs from 0 to 255.
Colour = tuple[int, ...]

INK = (24, 24, 30)  # the rulers, whatever lies beyond the field or is unknown, and outlines
WHITE = (255, 255, 255)
PALE = (214, 218, 228)
GREY = (120, 122, 130)
GOLD = (255, 212, 48)  # whoever is awaited
ORANGE = (255, 112, 24)  # a hit
PINK = (255, 64, 208)  # whoever is in range
VIOLET = (190, 150, 255)  # the hidden, and all else that the players do not know of
SHADOW = (0, 0, 0, 70)
CLEAR = (0, 0, 0, 0)

WATER = (112, 186, 226)
RAPIDS = (38, 108, 184)
PLANKS = (190, 140, 86)
TIMBER = (96, 62, 36)
DOOR = (176, 108, 52)

SIDE_COLOURS: dict[Side, Colour] = {"party": (32, 116, 240), "foe": (226, 40, 48)}
# What lies behind a token's emoji, so that its side shows however little of its ring is left.
SIDE_TINTS: dict[Side, Colour] = {"party": (214, 234, 255), "foe": (255, 208, 196)}


class Theme(NamedTuple):
    """The colours of one kind of place. In each, open ground is light and walls are dark."""

    floor: Colour
    road: Colour
    wall: Colour
    wall_rim: Colour
    shore: Colour


THEME_COLOURS = {
    "dungeon": Theme(
        floor=(216, 200, 166), road=(190, 164, 132), wall=(50, 46, 54), wall_rim=(104, 96, 96), shore=(150, 138, 116)
    ),
    "wild": Theme(
        floor=(160, 198, 112), road=(222, 198, 144), wall=(26, 62, 42), wall_rim=(20, 48, 34), shore=(232, 218, 164)
    ),
    "town": Theme(
        floor=(200, 198, 192), road=(224, 208, 174), wall=(120, 54, 44), wall_rim=(62, 34, 32), shore=(132, 130, 128)
    ),
}


def lighter(colour: Colour, amount: int) -> Colour:
    """Return an opaque colour with `amount` added to each channel. A negative amount darkens it."""
    return tuple(max(0, min(255, channel + amount)) for channel in colour)


def faded(colour: Colour, opacity: int) -> Colour:
    """Return an opaque colour at this opacity, from 0 to 255."""
    return (*colour, opacity)
