"""Tags: on a large field the tokens are too small to read on a phone, so each code is repeated beside its token."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.chat.map.layout import Bounds, Layout, Point
from bot.chat.map.palette import GOLD, INK, palette_index
from bot.chat.map.sprites import text_sprite
from bot.chat.map.token_sprites import SIDE_COLOURS
from bot.rules.scene import Scene, Token

_MAX_FULL_SIZE_TAGS = 30  # More than this would bury the field.


class _Box(NamedTuple):
    """The rectangle that a token or a tag takes up."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Point, half_width: float, half_height: float) -> "_Box":
        x, y = centre
        return cls(x - half_width, y - half_height, x + half_width, y + half_height)

    def nearest_point(self, point: Point) -> Point:
        """Return the point in the box that is nearest to `point`."""
        x, y = point
        return min(max(x, self.left), self.right), min(max(y, self.top), self.bottom)

    def is_within(self, outer: Bounds) -> bool:
        fits_across = outer.left <= self.left and self.right <= outer.right
        return fits_across and outer.top <= self.top and self.bottom <= outer.bottom

    def overlaps_any(self, others: Sequence["_Box"]) -> bool:
        """Return whether the box overlaps any of the others. This is a plain loop because a crowd runs it so often."""
        left, top, right, bottom = self
        for other in others:
            if left < other.right and other.left < right and top < other.bottom and other.top < bottom:
                return True
        return False


def paint_tags(canvas: Image.Image, layout: Layout, scene: Scene, codes: Mapping[str, str]) -> None:
    """Paint a tag beside each standing token that has room for one, unless the tokens are large enough to read.

    Awaited fighters get the first choice of room, and then the Party.
    """
    if layout.radius >= layout.text_size * 1.2:
        return
    pen = ImageDraw.Draw(canvas)
    occupied = [_token_box(layout, token) for token in scene.tokens]
    standing = [token for token in scene.tokens if not token.down and layout.frame.shows(token.at)]
    text_size = layout.text_size if len(standing) <= _MAX_FULL_SIZE_TAGS else layout.text_size * 3 // 4
    half_height = text_size * 0.6
    for token in sorted(standing, key=lambda token: (not token.awaited, token.side != "party")):
        text_colour = SIDE_COLOURS[token.side].light
        text = text_sprite(codes[token.name], text_size, text_colour, INK)
        half_width = text.width / 2 + text_size * 0.25
        centre = _find_room(layout, token, half_width, half_height, occupied)
        if centre is None:
            continue
        box = _Box.around(centre, half_width, half_height)
        occupied.append(box)
        outline = palette_index(GOLD if token.awaited else text_colour)
        pen.line([_token_box(layout, token).nearest_point(centre), centre], outline, width=text_size // 7)
        # A tag is round or square like its token, but dark, so that it is not taken for another token.
        corner_radius = half_height if token.side == "party" else 0
        pen.rounded_rectangle(box, corner_radius, fill=palette_index(INK), outline=outline, width=1)
        text.stamp(canvas, *centre)


def _token_box(layout: Layout, token: Token) -> _Box:
    half_side = layout.radius * 0.75
    return _Box.around(layout.centre(token.at), half_side, half_side)


def _find_room(
    layout: Layout, token: Token, half_width: float, half_height: float, occupied: Sequence[_Box]
) -> Point | None:
    """Return the centre of a free place for a tag above, below, left or right of the token, or None if none is free."""
    x, y = layout.centre(token.at)
    dx = half_width + layout.radius * 1.1
    dy = half_height + layout.radius * 1.1
    min_x = layout.grid.left + half_width + 1
    max_x = layout.grid.right - half_width - 1
    for tag_x, tag_y in ((x, y - dy), (x, y + dy), (x - dx, y), (x + dx, y)):
        centre = (min(max(tag_x, min_x), max_x), tag_y)
        box = _Box.around(centre, half_width, half_height)
        if box.is_within(layout.grid) and not box.overlaps_any(occupied):
            return centre
    return None
