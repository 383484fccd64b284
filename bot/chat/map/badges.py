"""Badges: the small discs on a token that stand for its conditions. The legend spells them out."""

from collections.abc import Sequence
from itertools import cycle
from string import ascii_uppercase
from typing import NamedTuple

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.layout import CENTRE, Point, towards
from bot.chat.map.naming import to_drawable
from bot.chat.map.palette import INK, Colour
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite, text_sprite
from bot.rules.scene import Scene
from bot.rules.text import fold_name


class Badge(NamedTuple):
    """How a condition looks: one character on a coloured disc."""

    symbol: str
    colour: Colour


_STANDARD_BADGES = {
    "pinned": Badge("✱", palette.ORANGE),
    "prone": Badge("▼", palette.PALE),
    "held": Badge("#", palette.PINK),
    "shaken": Badge("≈", palette.PARTY_LIGHT),
    "surprised": Badge("!", palette.GOLD),
    "crippled": Badge("✖", palette.FOE_LIGHT),
    "defending": Badge("◆", palette.GREEN),
}
_OVERFLOW_BADGE = Badge("+", palette.WHITE)
# For each facing, three angles round the token that keep clear of its nose.
_ANGLES_BY_FACING = ((90, 145, 215), (145, 325, 215), (35, 325, 215), (35, 90, 325), (35, 90, 145), (35, 90, 145))
_MIN_RADIUS = 7  # in pixels


def choose_badges(scene: Scene) -> dict[str, Badge]:
    """Return a badge for each condition that a standing fighter has.

    A condition with no standard badge gets the first of its own letters that is still free, or else any free letter.
    Letters repeat only once the alphabet is used up.
    """
    conditions = {condition for token in scene.tokens if not token.down for condition in token.conditions}
    badges: dict[str, Badge] = {}
    used_letters: set[str] = set()
    repeated_letters = cycle(ascii_uppercase)
    for condition in sorted(conditions):
        badge = _STANDARD_BADGES.get(fold_name(condition))
        if badge is None:
            letter = _first_free_letter(condition, used_letters) or next(repeated_letters)
            used_letters.add(letter)
            badge = Badge(letter, palette.WHITE)
        badges[condition] = badge
    return badges


def _first_free_letter(condition: str, used_letters: set[str]) -> str | None:
    for character in to_drawable(condition).upper() + ascii_uppercase:
        if character.isalpha() and character not in used_letters:
            return character
    return None


@cached_sprite
def badge_sprite(badge: Badge, radius: int) -> Sprite:
    """Return the badge as an outlined disc of `radius` pixels."""
    sketch = Sketch(radius)
    sketch.disc(CENTRE, 1, INK)
    sketch.disc(CENTRE, 0.86, badge.colour)
    sprite = sketch.to_sprite()
    symbol = text_sprite(badge.symbol, round(radius * 1.55), INK, badge.colour, max_width=round(radius * 1.25))
    symbol.stamp(sprite.pixels, sprite.width // 2, sprite.width // 2)
    return sprite


def paint_badges(canvas: Image.Image, badges: Sequence[Badge], centre: Point, hex_radius: int, facing: int) -> None:
    """Paint one token's badges round its rim. If there are too many, the last place shows a plus sign."""
    angles = _ANGLES_BY_FACING[facing]
    if len(badges) > len(angles):
        badges = [*badges[: len(angles) - 1], _OVERFLOW_BADGE]
    radius = max(_MIN_RADIUS, round(hex_radius * 0.3))
    for badge, angle in zip(badges, angles, strict=False):
        badge_sprite(badge, radius).stamp(canvas, *towards(centre, angle, hex_radius * 0.85))
