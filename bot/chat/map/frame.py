"""Chooses which part of the field the picture shows.

There are three kinds of picture. A *crop* shows the hexes round the standing fighters. An *overview* shows the whole
field, because they are too far apart for a crop. A *close-up* is centred on the scene's focus, and may leave some out.
"""

from collections.abc import Iterable
from typing import NamedTuple

from bot.rules.grid.hexes import Hex, column_row, hex_at
from bot.rules.scene import Scene

# The size of a crop, in hexes. Twelve rows make the picture about square.
_MIN_COLUMNS = 12
_MAX_COLUMNS = 14
_MIN_ROWS = 9
_MAX_ROWS = 12
# The size of a close-up. Both are odd, so that the focus can be in the very middle.
_CLOSE_UP_COLUMNS = 13
_CLOSE_UP_ROWS = 11


class Frame(NamedTuple):
    """A rectangle of hexes. Columns and rows count from 0."""

    columns: range
    rows: range

    def shows(self, at: Hex) -> bool:
        """Return whether the hex is inside the frame."""
        column, row = column_row(at)
        return column in self.columns and row in self.rows


def choose_frame(scene: Scene) -> Frame:
    """Return the hexes that the scene's picture shows."""
    if scene.focus is not None:
        return _close_up(scene, scene.focus)
    if is_overview(scene):
        return Frame(range(scene.field.columns), range(scene.field.rows))
    return _crop(scene)


def is_overview(scene: Scene) -> bool:
    """Return whether the fighters are too far apart for a crop, so that a close-up is worth offering."""
    return scene.focus is None and not _fits_in_crop(_essential_hexes(scene))


def _close_up(scene: Scene, focus: Hex) -> Frame:
    bounds = _bounding_frame([focus])
    return Frame(
        _centred_range(bounds.columns, _CLOSE_UP_COLUMNS, _MAX_COLUMNS, scene.field.columns),
        _centred_range(bounds.rows, _CLOSE_UP_ROWS, _MAX_ROWS, scene.field.rows),
    )


def _crop(scene: Scene) -> Frame:
    hexes = _essential_hexes(scene)
    token_hexes = [token.at for token in scene.tokens]
    trace_hexes = [at for trace in scene.traces for at in trace.hexes]
    # Each of these is shown where there is room, but is not worth shrinking the picture for.
    for optional_hexes in (scene.path, scene.reach, token_hexes, trace_hexes):
        widened = [*hexes, *optional_hexes]
        if _fits_in_crop(widened):
            hexes = widened
    bounds = _bounding_frame(hexes)
    return Frame(
        _centred_range(bounds.columns, _MIN_COLUMNS, _MAX_COLUMNS, scene.field.columns),
        _centred_range(bounds.rows, _MIN_ROWS, _MAX_ROWS, scene.field.rows),
    )


def _essential_hexes(scene: Scene) -> list[Hex]:
    """Return the hexes that a crop must show: those of the standing, else of the fallen, else the field's corners."""
    standing = [token.at for token in scene.tokens if not token.down]
    if standing:
        return standing
    if scene.tokens:
        return [token.at for token in scene.tokens]
    return [hex_at(0, 0), scene.field.last]


def _bounding_frame(hexes: Iterable[Hex]) -> Frame:
    """Return the smallest frame that holds all the hexes."""
    positions = [column_row(at) for at in hexes]
    columns = [column for column, _ in positions]
    rows = [row for _, row in positions]
    return Frame(range(min(columns), max(columns) + 1), range(min(rows), max(rows) + 1))


def _fits_in_crop(hexes: Iterable[Hex]) -> bool:
    bounds = _bounding_frame(hexes)
    return len(bounds.columns) <= _MAX_COLUMNS and len(bounds.rows) <= _MAX_ROWS


def _centred_range(wanted: range, min_length: int, max_length: int, field_length: int) -> range:
    """Return the columns or rows to show: centred on `wanted`, with a hex to spare on each side if there is room."""
    if field_length <= max_length:
        return range(field_length)
    length = min(max(len(wanted) + 2, min_length), max_length)
    centred_start = wanted.start - (length - len(wanted)) // 2
    start = min(max(centred_start, 0), field_length - length)
    return range(start, start + length)
