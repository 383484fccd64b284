"""The picture that players have of a dungeon before they have seen any of it: the Party, waiting at a door."""

from PIL import Image

from bot.chat.map.landmarks import door_sprite
from bot.chat.map.layout import CENTRE
from bot.chat.map.palette import INK, PALE, faded
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite, emoji_sprite, text_sprite
from bot.chat.map.tokens import paint_body
from bot.rules.scene import Scene

_WIDTH = 810
_HEIGHT = 400
_DOOR_Y = 136
_DOOR_SCALE = 110
_CANDLE_OFFSET = 112  # to each side of the door
_PARTY_Y = 290
_CAPTION_Y = 366
_TOKEN_SIZE = 38
_TOKEN_SPACING = 92
_MAX_TOKENS = 8
_CANDLELIGHT = (255, 190, 110)


def paint_threshold(scene: Scene) -> Image.Image:
    """Return the picture. It shows who is in the Party, and nothing of the map."""
    canvas = Image.new("RGB", (_WIDTH, _HEIGHT), INK)
    middle = _WIDTH / 2
    _glow_sprite().stamp(canvas, (middle, _DOOR_Y))
    door_sprite("closed", _DOOR_SCALE).stamp(canvas, (middle, _DOOR_Y))
    for x in (middle - _CANDLE_OFFSET, middle + _CANDLE_OFFSET):
        emoji_sprite("🕯️", 64).stamp(canvas, (x, _DOOR_Y))
    party = [token for token in scene.tokens if token.side == "party"][:_MAX_TOKENS]
    for index, token in enumerate(party):
        x = middle + (index - (len(party) - 1) / 2) * _TOKEN_SPACING
        paint_body(canvas, token, (x, _PARTY_Y), _TOKEN_SIZE)
    caption = text_sprite("The map is drawn as you explore", 34, PALE)
    caption.stamp(canvas, (middle, _CAPTION_Y if party else _PARTY_Y))
    return canvas


@cached_sprite
def _glow_sprite() -> Sprite:
    sketch = Sketch(100, extent=2.2)
    for size, opacity in ((1, 12), (0.88, 24), (0.76, 38)):
        sketch.oval(CENTRE, 2.2 * size, 1.3 * size, faded(_CANDLELIGHT, opacity))
    return sketch.to_sprite()
