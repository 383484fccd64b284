"""Puts the picture together, from the ground up."""

import io

from PIL import Image

from bot.chat.map import margins, palette, tokens, traces
from bot.chat.map.badges import choose_badges
from bot.chat.map.frame import frame
from bot.chat.map.ground import paint_ground
from bot.chat.map.layout import lay_out
from bot.chat.map.legend import Legend
from bot.chat.map.naming import scene_codes
from bot.chat.map.tags import paint_tags
from bot.rules.scene import Scene


def draw(scene: Scene) -> bytes:
    """The scene as a PNG. It is opaque, so it looks the same in every theme."""
    shown = frame(scene)
    outside = [token for token in scene.tokens if not token.down and not shown.shows(token.at)]
    layout = lay_out(shown, edge_marks=bool(outside))
    codes, badges = scene_codes(scene), choose_badges(scene)
    legend = Legend(layout, scene, badges)
    marks = margins.place_marks(layout, outside)

    canvas = Image.new("L", (layout.width, layout.height + legend.height), palette.index(palette.INK))
    paint_ground(canvas, layout, scene)
    traces.paint_lines(canvas, layout, scene)
    tokens.paint_halos(canvas, layout, scene)
    tokens.paint_tokens(canvas, layout, scene, codes)
    traces.paint_arrows(canvas, layout, scene)
    tokens.paint_signs(canvas, layout, scene, badges)
    paint_tags(canvas, layout, scene, codes)
    margins.paint_rulers(canvas, layout, list(marks))
    margins.paint_marks(canvas, layout, marks, codes)
    legend.paint(canvas)

    png = io.BytesIO()
    palette.coloured(canvas).save(png, "PNG", compress_level=3)
    return png.getvalue()
