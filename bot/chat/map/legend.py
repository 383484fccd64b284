"""The legend under the map. It explains only what is in the picture."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from PIL import Image

from bot.chat.map.badges import Badge, badge_sprite
from bot.chat.map.ground import tile_sprite
from bot.chat.map.layout import Layout
from bot.chat.map.naming import to_drawable
from bot.chat.map.palette import INK, PALE
from bot.chat.map.sprites import Sprite, text_sprite
from bot.chat.map.token_sprites import awaited_halo_sprite, body_sprite, in_range_halo_sprite, token_state
from bot.chat.map.traces import arrowhead_sprite, dot_sprite
from bot.rules.scene import Scene
from bot.rules.text import truncate

_MAX_LINES = 3
_MAX_CONDITION_LENGTH = 16  # in characters
_EAST = 90  # in degrees


class _Entry(NamedTuple):
    """One thing that the legend explains."""

    icon: Sprite
    caption: Sprite
    width: int  # of the icon, the caption and the gap after them


class Legend:
    """A scene's legend, broken into lines. Entries that do not fit on the last line are left out.

    It is laid out before anything is painted, because the canvas has to be `height` pixels taller to hold it.
    """

    def __init__(self, layout: Layout, scene: Scene, badges: Mapping[str, Badge]) -> None:
        self._layout = layout
        self._line_height = round(layout.text_size * 1.6)  # which is also the width that an icon gets
        self._lines: list[list[_Entry]] = []
        space_left = 0
        for icon, words in _icons_and_words(layout, scene, badges):
            entry = self._make_entry(icon, words)
            if entry.width > space_left:
                if len(self._lines) == _MAX_LINES:
                    break
                self._lines.append([])
                space_left = layout.width - layout.text_size
            self._lines[-1].append(entry)
            space_left -= entry.width
        bottom_padding = layout.text_size // 2 if self._lines else 0
        self.height = len(self._lines) * self._line_height + bottom_padding

    def _make_entry(self, icon: Sprite, words: str) -> _Entry:
        caption = text_sprite(words, self._layout.text_size, PALE, INK)
        gap = self._layout.text_size * 2 // 3
        return _Entry(icon, caption, self._line_height + caption.width + gap)

    def paint(self, canvas: Image.Image) -> None:
        """Paint the lines below the map, each one centred."""
        for line_number, line in enumerate(self._lines):
            line_width = sum(entry.width for entry in line)
            x = (self._layout.width - line_width + self._layout.text_size / 2) / 2
            y = self._layout.height + (line_number + 0.5) * self._line_height
            for entry in line:
                entry.icon.stamp(canvas, x + self._line_height * 0.45, y)
                entry.caption.stamp(canvas, x + self._line_height + entry.caption.width / 2, y)
                x += entry.width


def _icons_and_words(layout: Layout, scene: Scene, badges: Mapping[str, Badge]) -> Iterator[tuple[Sprite, str]]:
    """Yield an icon and its meaning for each kind of thing in the picture, in the legend's order."""
    frame = layout.frame
    field = scene.field
    radius = round(layout.text_size * 0.68)
    tokens = [token for token in scene.tokens if frame.shows(token.at)]

    for terrain, hexes in (("wall", field.walls), ("low", field.low), ("high", field.high)):
        if any(frame.shows(at) for at in hexes):
            yield tile_sprite(terrain, radius), terrain
    if scene.reach:
        yield tile_sprite("clear", radius, reachable=True), "can reach"
    if scene.in_range:
        yield in_range_halo_sprite(radius - 2), "in range"
    if any(token.awaited for token in tokens):
        yield awaited_halo_sprite(radius - 2), "to act"

    conditions = {condition for token in tokens if not token.down for condition in token.conditions}
    for condition in sorted(conditions):
        yield badge_sprite(badges[condition], radius - 2), truncate(to_drawable(condition), _MAX_CONDITION_LENGTH)
    for state, words in (("hidden", "hidden"), ("down", "fallen")):
        example = next((token for token in tokens if token_state(token) == state), None)
        if example is not None:
            yield body_sprite(example.side, token_state(example), radius * 5 // 4), words

    trace_kinds = {trace.kind for trace in scene.traces if any(frame.shows(at) for at in trace.hexes)}
    for kind in ("hit", "miss"):
        if kind in trace_kinds:
            yield arrowhead_sprite(kind, _EAST, radius * 2), kind
    if "move" in trace_kinds:
        yield dot_sprite(PALE, radius // 3), "moved"
