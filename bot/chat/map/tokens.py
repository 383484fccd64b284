"""Paints the fighters on their hexes, from the parts in `token_sprites.py`."""

from collections import defaultdict
from collections.abc import Mapping

from PIL import Image

from bot.chat.map import token_sprites
from bot.chat.map.layout import DEGREES_PER_FACING, Layout, Point, towards
from bot.rules.grid.hexes import Hex
from bot.rules.scene import Scene, Token
from bot.rules.text import fold_name

# The radius of a token's disc, in hex radii. A big one fills its hex, and no two neighbours overlap.
_SIZE = 0.75
_BIG_SIZE = 0.85
_SHARING_SIZE = 0.5  # for one that shares a hex with another
_HIDDEN_PORTRAIT_OPACITY = 0.55  # The violet of the hidden shows through it.
_TAG_SIZE = 0.56  # of the type of its number
_CONDITION_EMOJI = {
    "pinned": "📌",
    "prone": "⬇️",
    "held": "🕸️",
    "shaken": "😨",
    "surprised": "❗",
    "crippled": "🩼",
    "defending": "🛡️",
    "burning": "🔥",
    "bleeding": "🩸",
    "poisoned": "🤢",
}
_OTHER_CONDITION = "✨"
_ASLEEP = "💤"
_AT_PEACE = "🤝"
# The places round a token's rim, as angles in order of preference. Each mark takes the first that is clear of the nose.
_TAG_ANGLES = (150, 210, 90)
_CONDITION_ANGLES = (315, 40, 260)
_SHARED_HEX_ANGLES = (225, 315, 45)
_NOSE_CLEARANCE = 35  # in degrees
_MAX_CONDITIONS = 2


def paint_tokens(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint the tokens. In a shared hex the main one has the middle, and as many as fit are drawn small at its edge."""
    tokens_by_hex = _group_by_hex(layout, scene)
    main_tokens = [tokens[0] for tokens in tokens_by_hex.values()]
    # The glows go first, so that they cover nobody.
    awaited = [token for token in main_tokens if token.awaited]
    for token in awaited:
        token_sprites.awaited_sprite(_size(token, layout)).stamp(canvas, layout.centre(token.at))
    for token in main_tokens:
        paint_body(canvas, token, layout.centre(token.at), _size(token, layout))
    for at, (main_token, *others) in tokens_by_hex.items():
        for token, angle in zip(others, _clear_of_nose(main_token, _SHARED_HEX_ANGLES), strict=False):
            centre = towards(layout.centre(at), angle, layout.radius * 0.85)
            paint_body(canvas, token, centre, round(layout.radius * _SHARING_SIZE))
    for at in sorted(scene.in_range):
        if layout.shows(at):
            token_sprites.in_range_sprite(round(layout.radius * _SIZE)).stamp(canvas, layout.centre(at))


def paint_body(canvas: Image.Image, token: Token, centre: Point, size: int) -> None:
    """Paint a token's disc, ring, and portrait or emoji. `size` is the disc's radius."""
    if token.down and token.portrait:
        token_sprites.fallen_portrait_sprite(token.portrait, token.side, size).stamp(canvas, centre)
        return
    if token.down:
        token_sprites.fallen_sprite(token.emoji, token.side, size).stamp(canvas, centre)
        return
    filled_steps = token_sprites.health_step(token.health)
    token_sprites.body_sprite(token.side, filled_steps, size, hidden=token.hidden).stamp(canvas, centre)
    if not token.portrait:
        face = token_sprites.face_sprite(token.emoji, size)
    elif token.hidden:
        face = token_sprites.portrait_sprite(token.portrait, size).faded(_HIDDEN_PORTRAIT_OPACITY)
    else:
        face = token_sprites.portrait_sprite(token.portrait, size)
    face.stamp(canvas, centre)


def paint_token_marks(canvas: Image.Image, layout: Layout, scene: Scene, tags: Mapping[str, str]) -> None:
    """Paint the facing, conditions and tag of each hex's main token. They come late, because nothing may cover them."""
    usual_size = round(layout.radius * _SIZE)
    main_tokens = [tokens[0] for tokens in _group_by_hex(layout, scene).values()]
    for token in main_tokens:
        if token.down:
            continue
        centre = layout.centre(token.at)
        size = _size(token, layout)
        nose_angle = token.facing * DEGREES_PER_FACING
        token_sprites.nose_sprite(nose_angle, usual_size).stamp(canvas, towards(centre, nose_angle, size * 0.9))
        for emoji, angle in zip(_condition_emoji(token), _clear_of_nose(token, _CONDITION_ANGLES), strict=False):
            token_sprites.condition_sprite(emoji, usual_size).stamp(canvas, towards(centre, angle, size * 0.85))
    for token in main_tokens:
        if tags[token.name]:
            place = towards(layout.centre(token.at), _clear_of_nose(token, _TAG_ANGLES)[0], _size(token, layout) * 0.75)
            token_sprites.tag_sprite(tags[token.name], round(layout.radius * _TAG_SIZE)).stamp(canvas, place)


def _size(token: Token, layout: Layout) -> int:
    return round(layout.radius * (_BIG_SIZE if token.big and not token.down else _SIZE))


def _condition_emoji(token: Token) -> list[str]:
    """Return the emoji for a token's first conditions. Any that has none of its own shares one, and comes last."""
    emoji = dict.fromkeys(_CONDITION_EMOJI.get(fold_name(name), _OTHER_CONDITION) for name in token.conditions)
    symbols = sorted(emoji, key=lambda symbol: symbol == _OTHER_CONDITION)
    if token.asleep:
        symbols.insert(0, _AT_PEACE if token.peaceful else _ASLEEP)
    return symbols[:_MAX_CONDITIONS]


def _clear_of_nose(token: Token, angles: tuple[int, ...]) -> list[int]:
    nose_angle = token.facing * DEGREES_PER_FACING
    return [angle for angle in angles if _NOSE_CLEARANCE <= abs(angle - nose_angle) <= 360 - _NOSE_CLEARANCE]


def _group_by_hex(layout: Layout, scene: Scene) -> dict[Hex, list[Token]]:
    """Return the tokens in each hex of the picture. The main one comes first: standing, else hidden, else fallen."""
    tokens_by_hex: dict[Hex, list[Token]] = defaultdict(list)
    for token in sorted(scene.tokens, key=lambda token: (token.down, token.hidden)):
        if layout.shows(token.at):
            tokens_by_hex[token.at].append(token)
    return tokens_by_hex
