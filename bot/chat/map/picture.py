"""Puts the picture together, one layer after another from the ground up."""

import io

from PIL import Image

from bot.chat.map.chart import make_chart
from bot.chat.map.edge_marks import paint_edge_marks
from bot.chat.map.frame import choose_layout
from bot.chat.map.ground import paint_ground
from bot.chat.map.landmarks import paint_landmark_badges
from bot.chat.map.palette import INK
from bot.chat.map.room_names import paint_room_names
from bot.chat.map.rulers import paint_rulers
from bot.chat.map.tags import choose_tags
from bot.chat.map.threshold import paint_threshold
from bot.chat.map.tokens import paint_token_marks, paint_tokens
from bot.chat.map.traces import paint_impacts, paint_lines
from bot.rules.scene import Scene


def draw_map(scene: Scene) -> bytes:
    """Return the scene as a PNG. It is opaque, so it looks the same in every Discord theme."""
    png = io.BytesIO()
    # With 256 colours, the file takes a third of the time and of the bytes.
    paint_map(scene).quantize(method=Image.Quantize.FASTOCTREE).save(png, "PNG", compress_level=3)
    return png.getvalue()


def paint_map(scene: Scene) -> Image.Image:
    """Return the scene's picture in full colour."""
    if scene.is_dark:
        return paint_threshold(scene)
    layout = choose_layout(scene)
    chart = make_chart(scene, scene.fog) if scene.fog else None
    tags = choose_tags(scene.tokens)
    canvas = Image.new("RGB", (layout.width, layout.height), INK)
    paint_ground(canvas, layout, scene, chart)
    paint_lines(canvas, layout, scene)
    paint_room_names(canvas, layout, scene, chart)
    paint_tokens(canvas, layout, scene)
    paint_landmark_badges(canvas, layout, scene)
    paint_impacts(canvas, layout, scene)
    paint_token_marks(canvas, layout, scene, tags)
    paint_rulers(canvas, layout)
    paint_edge_marks(canvas, layout, scene.tokens, tags)
    return canvas
