"""Which part of the field the picture shows."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.rules.grid.hexes import Hex, column_row
from bot.rules.scene import Scene

# The least and the most that a crop shows. Twelve rows make the picture about square.
_COLUMNS = (12, 14)
_ROWS = (9, 12)
_CLOSE_UP = (13, 11)


class Frame(NamedTuple):
    columns: range
    rows: range

    def shows(self, at: Hex) -> bool:
        return at >> 6 in self.columns and at & 63 in self.rows


def frame(scene: Scene) -> Frame:
    return _crop(scene) or Frame(range(scene.field.columns), range(scene.field.rows))


def is_overview(scene: Scene) -> bool:
    """Whether the fighters are too far apart for a crop, so that a close-up is worth offering."""
    return _crop(scene) is None


def _crop(scene: Scene) -> Frame | None:
    field = scene.field
    if scene.focus is not None:
        column, row = column_row(scene.focus)
        return Frame(
            _window(range(column, column + 1), (_CLOSE_UP[0], _COLUMNS[1]), field.columns),
            _window(range(row, row + 1), (_CLOSE_UP[1], _ROWS[1]), field.rows),
        )
    everyone = [token.at for token in scene.tokens]
    action = [token.at for token in scene.tokens if not token.down] or everyone or [0, field.last]
    if not _fits(action):
        return None
    # The rest is shown where there is room, but is not worth shrinking the picture for.
    for extra in (scene.path, scene.reach, everyone, [at for trace in scene.traces for at in trace.hexes]):
        if _fits(wider := [*action, *extra]):
            action = wider
    box = _box(action)
    return Frame(_window(box.columns, _COLUMNS, field.columns), _window(box.rows, _ROWS, field.rows))


def _box(hexes: Iterable[Hex]) -> Frame:
    columns, rows = zip(*map(column_row, hexes), strict=True)
    return Frame(range(min(columns), max(columns) + 1), range(min(rows), max(rows) + 1))


def _fits(hexes: Iterable[Hex]) -> bool:
    box = _box(hexes)
    return len(box.columns) <= _COLUMNS[1] and len(box.rows) <= _ROWS[1]


def _window(action: range, limits: tuple[int, int], whole: int) -> range:
    """A stretch centred on `action`, with a hex to spare on each side if it can."""
    least, most = limits
    if whole <= most:
        return range(whole)
    length = min(max(len(action) + 2, least), most)
    start = min(max(action.start - (length - len(action)) // 2, 0), whole - length)
    return range(start, start + length)
