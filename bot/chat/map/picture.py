"""Puts the picture together, one layer after another from the ground up."""

import io

from PIL import Image

from bot.chat.map.badges import choose_badges
from bot.chat.map.edge_marks import paint_edge_marks, place_edge_marks
from bot.chat.map.frame import choose_frame
from bot.chat.map.ground import paint_ground
from bot.chat.map.layout import lay_out
from bot.chat.map.legend import Legend
from bot.chat.map.naming import scene_codes
from bot.chat.map.palette import INK, attach_palette, palette_index
from bot.chat.map.rulers import paint_rulers
from bot.chat.map.tags import paint_tags
from bot.chat.map.tokens import paint_badges_and_noses, paint_halos, paint_tokens
from bot.chat.map.traces import paint_arrowheads, paint_lines
from bot.rules.scene import Scene


def draw_map(scene: Scene) -> bytes:
    """Return the scene as a PNG. It is opaque, so it looks the same in every Discord theme."""
    frame = choose_frame(scene)
    outside = [token for token in scene.tokens if not token.down and not frame.shows(token.at)]
    layout = lay_out(frame, edge_marks=bool(outside))
    codes = scene_codes(scene)
    badges = choose_badges(scene)
    legend = Legend(layout, scene, badges)
    edge_marks = place_edge_marks(layout, outside)

    canvas = Image.new("L", (layout.width, layout.height + legend.height), palette_index(INK))
    paint_ground(canvas, layout, scene)
    paint_lines(canvas, layout, scene)
    paint_halos(canvas, layout, scene)
    paint_tokens(canvas, layout, scene, codes)
    paint_arrowheads(canvas, layout, scene)
    paint_badges_and_noses(canvas, layout, scene, badges)
    paint_tags(canvas, layout, scene, codes)
    paint_rulers(canvas, layout, list(edge_marks))
    paint_edge_marks(canvas, layout, edge_marks, codes)
    legend.paint(canvas)

    attach_palette(canvas)
    png = io.BytesIO()
    canvas.save(png, "PNG", compress_level=3)
    return png.getvalue()
