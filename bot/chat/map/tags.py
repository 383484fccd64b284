"""On a large field the tokens are too small for a phone, so each gets its code on a tag where there is room."""

from collections.abc import Mapping

from PIL import Image, ImageDraw

from bot.chat.map.layout import Layout
from bot.chat.map.palette import GOLD, INK, index
from bot.chat.map.sprites import lettering
from bot.chat.map.tokens import SIDE_COLOURS
from bot.rules.scene import Scene

Box = tuple[float, float, float, float]
_CROWD = 30  # more full-sized tags than this would bury the field


def paint_tags(canvas: Image.Image, layout: Layout, scene: Scene, codes: Mapping[str, str]) -> None:
    if layout.radius >= layout.text * 1.2:
        return
    pen, room = ImageDraw.Draw(canvas), layout.radius * 0.75
    taken = [_box(*layout.centre(token.at), room, room) for token in scene.tokens]
    standing = [token for token in scene.tokens if not token.down and layout.frame.shows(token.at)]
    size = layout.text if len(standing) <= _CROWD else layout.text * 3 // 4
    for token in sorted(standing, key=lambda token: (not token.awaited, token.side != "party")):
        # Dark, so that a tag is not taken for another token.
        light = SIDE_COLOURS[token.side][1]
        text = lettering(codes[token.name], size, light, INK)
        x, y = layout.centre(token.at)
        half_width, half_tall = text.width / 2 + size * 0.25, size * 0.6
        aside, above = half_width + layout.radius * 1.1, half_tall + layout.radius * 1.1
        for tag_x, tag_y in ((x, y - above), (x, y + above), (x - aside, y), (x + aside, y)):
            tag_x = min(max(tag_x, layout.grid[0] + half_width + 1), layout.grid[2] - half_width - 1)
            box = _box(tag_x, tag_y, half_width, half_tall)
            if _within(box, layout.grid) and not any(_overlap(box, other) for other in taken):
                taken.append(box)
                rim = index(GOLD if token.awaited else light)
                pen.line([_nearest((tag_x, tag_y), _box(x, y, room, room)), (tag_x, tag_y)], rim, size // 7)
                pen.rounded_rectangle(box, half_tall if token.side == "party" else 0, index(INK), rim, 1)
                text.stamp(canvas, tag_x, tag_y)
                break


def _box(x: float, y: float, half_width: float, half_tall: float) -> Box:
    return x - half_width, y - half_tall, x + half_width, y + half_tall


def _nearest(point: tuple[float, float], box: Box) -> tuple[float, float]:
    return min(max(point[0], box[0]), box[2]), min(max(point[1], box[1]), box[3])


def _within(box: Box, outer: Box) -> bool:
    return outer[0] <= box[0] and outer[1] <= box[1] and box[2] <= outer[2] and box[3] <= outer[3]


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
