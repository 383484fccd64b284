"""The key under the map. It explains only what is in the picture."""

from collections.abc import Iterator, Mapping

from PIL import Image

from bot.chat.map.badges import Badge, badge_sprite
from bot.chat.map.ground import tile
from bot.chat.map.layout import Layout
from bot.chat.map.naming import spelling
from bot.chat.map.palette import INK, PALE
from bot.chat.map.sprites import Sprite, lettering
from bot.chat.map.tokens import body, halo, state_of
from bot.chat.map.traces import arrowhead, dot
from bot.rules.scene import Scene
from bot.rules.text import truncate

_MOST_LINES = 3


class Legend:
    def __init__(self, layout: Layout, scene: Scene, badges: Mapping[str, Badge]) -> None:
        self._layout = layout
        self._pitch = round(layout.text * 1.6)
        self._lines: list[list[tuple[Sprite, Sprite]]] = []
        room = 0
        for icon, words in _entries(layout, scene, badges):
            text = lettering(words, layout.text, PALE, INK)
            if self._width(text) > room:
                if len(self._lines) == _MOST_LINES:
                    break
                self._lines.append([])
                room = layout.width - layout.text
            self._lines[-1].append((icon, text))
            room -= self._width(text)
        self.height = len(self._lines) * self._pitch + (layout.text // 2 if self._lines else 0)

    def _width(self, text: Sprite) -> int:
        return self._pitch + text.width + self._layout.text * 2 // 3

    def paint(self, canvas: Image.Image) -> None:
        for number, line in enumerate(self._lines):
            x = (self._layout.width - sum(self._width(text) for _, text in line) + self._layout.text / 2) / 2
            y = self._layout.height + (number + 0.5) * self._pitch
            for icon, text in line:
                icon.stamp(canvas, x + self._pitch * 0.45, y)
                text.stamp(canvas, x + self._pitch + text.width / 2, y)
                x += self._width(text)


def _entries(layout: Layout, scene: Scene, badges: Mapping[str, Badge]) -> Iterator[tuple[Sprite, str]]:
    shows, size, field = layout.frame.shows, round(layout.text * 0.68), scene.field
    tokens = [token for token in scene.tokens if shows(token.at)]
    for terrain, hexes in (("wall", field.walls), ("low", field.low), ("high", field.high)):
        if any(map(shows, hexes)):
            yield tile(terrain, False, size), terrain
    if scene.reach:
        yield tile("clear", True, size), "can reach"
    if scene.in_range:
        yield halo("in range", size - 2), "in range"
    if any(token.awaited for token in tokens):
        yield halo("awaited", size - 2), "to act"
    for name in sorted({name for token in tokens if not token.down for name in token.conditions}):
        yield badge_sprite(badges[name], size - 2), truncate(spelling(name), 16)
    for state, words in (("hidden", "hidden"), ("down", "fallen")):
        if token := next((token for token in tokens if state_of(token) == state), None):
            yield body(token.side, state_of(token), size * 5 // 4), words
    kinds = {trace.kind for trace in scene.traces if any(map(shows, trace.hexes))}
    for kind in ("hit", "miss"):
        if kind in kinds:
            yield arrowhead(kind, 90, size * 2), kind
    if "move" in kinds:
        yield dot(PALE, size // 3), "moved"
