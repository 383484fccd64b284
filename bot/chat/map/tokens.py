"""Paints the fighters on their hexes, from the parts in `token_sprites.py`."""

from collections import defaultdict
from collections.abc import Mapping

from PIL import Image

from bot.chat.map import palette
from bot.chat.map.badges import Badge, paint_badges
from bot.chat.map.layout import DEGREES_PER_FACING, Layout, Point, towards
from bot.chat.map.palette import INK, Colour, palette_index
from bot.chat.map.sprites import text_sprite
from bot.chat.map.token_sprites import (
    awaited_halo_sprite,
    body_sprite,
    in_range_halo_sprite,
    nose_sprite,
    token_colours,
    token_state,
)
from bot.rules.grid.hexes import Hex
from bot.rules.scene import Scene, Token

MAX_CODE_WIDTH = 1.06  # in hex radii
# The angles at which the other tokens in a shared hex go: the corners that badges leave free.
_SHARED_HEX_ANGLES = (225, 315, 270, 135)
_NOSE_CLEARANCE = 40  # None of them goes within this many degrees of the main token's nose.


def paint_halos(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint a halo round the hexes of the awaited fighters, and of those in range."""
    awaited_hexes = {token.at for token in scene.tokens if token.awaited}
    for at in sorted(awaited_hexes):
        if layout.frame.shows(at):
            awaited_halo_sprite(layout.radius).stamp(canvas, *layout.centre(at))
    for at in sorted(scene.in_range):
        if layout.frame.shows(at):
            in_range_halo_sprite(layout.radius).stamp(canvas, *layout.centre(at))


def paint_tokens(canvas: Image.Image, layout: Layout, scene: Scene, codes: Mapping[str, str]) -> None:
    """Paint the tokens. In a shared hex the main one has the middle, and as many as fit are drawn small at its edge."""
    tokens_by_hex = _group_by_hex(layout, scene)
    for at, (main_token, *_) in tokens_by_hex.items():
        _paint_token(canvas, main_token, codes[main_token.name], layout.centre(at), layout.radius)
    # The small tokens reach into the next hex, so they go on top of all the others.
    for at, (main_token, *others) in tokens_by_hex.items():
        nose_angle = main_token.facing * DEGREES_PER_FACING
        free_angles = [angle for angle in _SHARED_HEX_ANGLES if abs(angle - nose_angle) > _NOSE_CLEARANCE]
        for token, angle in zip(others, free_angles, strict=False):
            centre = towards(layout.centre(at), angle, layout.radius * 0.85)
            _paint_token(canvas, token, codes[token.name], centre, layout.radius * 5 // 9)


def paint_badges_and_noses(canvas: Image.Image, layout: Layout, scene: Scene, badges: Mapping[str, Badge]) -> None:
    """Paint the conditions and the facing of each hex's main token. They come late, because nothing may cover them."""
    main_tokens = [tokens[0] for tokens in _group_by_hex(layout, scene).values()]
    standing = [token for token in main_tokens if not token.down]
    for token in standing:
        distinct_conditions = dict.fromkeys(token.conditions)
        token_badges = [badges[condition] for condition in distinct_conditions]
        paint_badges(canvas, token_badges, layout.centre(token.at), layout.radius, token.facing)
    for token in standing:
        paint_nose(canvas, layout.centre(token.at), token.facing * DEGREES_PER_FACING, layout.radius)


def paint_nose(canvas: Image.Image, centre: Point, angle: int, radius: int) -> None:
    """Paint a nose that points at `angle`, on the rim of the token at `centre`."""
    nose_sprite(angle, radius).stamp(canvas, *towards(centre, angle, radius * 0.77))


def _group_by_hex(layout: Layout, scene: Scene) -> dict[Hex, list[Token]]:
    """Return the tokens in each hex of the frame. The main one comes first: standing, else hidden, else fallen."""
    tokens_by_hex: dict[Hex, list[Token]] = defaultdict(list)
    for token in sorted(scene.tokens, key=lambda token: (token.down, token.hidden)):
        if layout.frame.shows(token.at):
            tokens_by_hex[token.at].append(token)
    return tokens_by_hex


def _paint_token(canvas: Image.Image, token: Token, code: str, centre: Point, radius: int) -> None:
    """Paint a token's body and code, and its health bar if it has one."""
    x, y = centre
    state = token_state(token)
    body_sprite(token.side, state, radius).stamp(canvas, x, y)
    colours = token_colours(token.side, state)
    text = text_sprite(code, round(radius * 0.6), colours.text, colours.fill, max_width=round(radius * MAX_CODE_WIDTH))
    if token.down or token.health is None:
        text.stamp(canvas, x, y)
    else:
        text.stamp(canvas, x, y - radius * 0.11)
        _paint_health_bar(canvas, token.health, round(x), round(y + radius * 0.22), radius)


def _paint_health_bar(canvas: Image.Image, health: float, centre_x: int, top: int, radius: int) -> None:
    half_width = round(radius * 0.42)
    left = centre_x - half_width
    bottom = top + max(4, round(radius * 0.23))
    canvas.paste(palette_index(INK), (left, top, centre_x + half_width, bottom))
    if health > 0:
        border = max(1, radius // 24)
        full_length = 2 * (half_width - border)
        length = max(2, round(full_length * min(health, 1)))
        filled_part = (left + border, top + border, left + border + length, bottom - border)
        canvas.paste(palette_index(_health_colour(health)), filled_part)


def _health_colour(health: float) -> Colour:
    if health > 0.5:
        return palette.GREEN
    if health > 0.25:
        return palette.GOLD
    return palette.ORANGE
