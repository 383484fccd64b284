"""Conditions, as small signs on a token. The legend spells them out."""

from collections.abc import Sequence
from itertools import chain, cycle
from string import ascii_uppercase
from typing import NamedTuple

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.layout import Point, towards
from bot.chat.map.naming import spelling
from bot.chat.map.palette import INK, Colour
from bot.chat.map.sprites import CACHE, Sketch, Sprite, lettering
from bot.rules.scene import Scene
from bot.rules.text import fold_name


class Badge(NamedTuple):
    sign: str
    colour: Colour


_KNOWN = {
    "pinned": Badge("✱", palette.ORANGE),
    "prone": Badge("▼", palette.PALE),
    "held": Badge("#", palette.PINK),
    "shaken": Badge("≈", palette.PARTY_LIGHT),
    "surprised": Badge("!", palette.GOLD),
    "crippled": Badge("✖", palette.FOE_LIGHT),
    "defending": Badge("◆", palette.GREEN),
}
_MORE = Badge("+", palette.WHITE)
# For each facing, three angles round the token that keep clear of its nose.
_PLACES = ((90, 145, 215), (145, 325, 215), (35, 325, 215), (35, 90, 325), (35, 90, 145), (35, 90, 145))


def choose_badges(scene: Scene) -> dict[str, Badge]:
    """A badge for each condition of the standing. An invented one gets the first of its letters still free."""
    badges: dict[str, Badge] = {}
    used: set[str] = set()
    spare = cycle(ascii_uppercase)
    for name in sorted({name for token in scene.tokens if not token.down for name in token.conditions}):
        if fold_name(name) in _KNOWN:
            badges[name] = _KNOWN[fold_name(name)]
            continue
        letters = chain(filter(str.isalpha, spelling(name).upper()), ascii_uppercase)
        sign = next((letter for letter in letters if letter not in used), None) or next(spare)
        used.add(sign)
        badges[name] = Badge(sign, palette.WHITE)
    return badges


@CACHE.keep
def badge_sprite(badge: Badge, radius: int) -> Sprite:
    sketch = Sketch(radius)
    sketch.disc((0, 0), 1, INK)
    sketch.disc((0, 0), 0.86, badge.colour)
    sprite = sketch.sprite()
    sign = lettering(badge.sign, round(radius * 1.55), INK, badge.colour, round(radius * 1.25))
    sign.stamp(sprite.pixels, sprite.width // 2, sprite.width // 2)
    return sprite


def paint_badges(canvas: Image.Image, worn: Sequence[Badge], centre: Point, radius: int, facing: int) -> None:
    places = _PLACES[facing]
    if len(worn) > len(places):
        worn = [*worn[: len(places) - 1], _MORE]
    for badge, angle in zip(worn, places, strict=False):
        badge_sprite(badge, max(7, round(radius * 0.3))).stamp(canvas, *towards(centre, angle, radius * 0.85))
