"""Paints the rulers: column letters above and below the grid, and row numbers on both sides of it."""

import math
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from PIL import Image

from bot.chat.map.edge_marks import MARK_RADIUS
from bot.chat.map.ground import SPARSE_LABEL_STEP
from bot.chat.map.layout import Layout, Point, half_hex_height
from bot.chat.map.palette import INK, PALE
from bot.chat.map.sprites import text_sprite
from bot.rules.grid.hexes import column_name


def paint_rulers(canvas: Image.Image, layout: Layout, edge_marks: Sequence[Point]) -> None:
    """Paint the rulers, leaving out any label that would touch one of the edge marks."""
    for text, position in _labels(layout):
        if all(math.dist(position, mark) > MARK_RADIUS * 1.2 for mark in edge_marks):
            text_sprite(text, layout.text_size, PALE, INK).stamp(canvas, *position)


def _labels(layout: Layout) -> Iterator[tuple[str, Point]]:
    """Yield the text and the position of each label."""
    columns, rows = layout.frame
    grid = layout.grid
    gap = layout.text_size * 0.85

    has_two_letter_names = columns.stop > len(ascii_uppercase)
    label_width = layout.text_size * 1.6 if has_two_letter_names else layout.text_size
    column_step = _label_step(label_width, spacing=layout.radius * 1.5)
    for column in columns[::column_step]:
        yield column_name(column), (layout.x(column), grid.top - gap)
        yield column_name(column), (layout.x(column), grid.bottom + gap)

    row_step = _label_step(layout.text_size, spacing=2 * half_hex_height(layout.radius))
    for row in rows[::row_step]:
        # Each number is level with the hex beside it.
        yield str(row + 1), (grid.left - gap, layout.y(row, columns[0]))
        yield str(row + 1), (grid.right + gap, layout.y(row, columns[-1]))


def _label_step(label_length: float, spacing: float) -> int:
    """Return 1 if every column or row has room for a label, or else the step that the hexes use on a large field."""
    return 1 if label_length <= spacing else SPARSE_LABEL_STEP
