"""Edge marks: tokens in the margin that point to the standing fighters whom a close-up leaves out."""

import math
from collections.abc import Mapping, Sequence

from PIL import Image

from bot.chat.map.layout import Layout, Point, rounded_heading
from bot.chat.map.sprites import text_sprite
from bot.chat.map.token_sprites import TokenState, body_sprite, token_colours
from bot.chat.map.tokens import MAX_CODE_WIDTH, paint_nose
from bot.rules.scene import Token

MARK_RADIUS = 44  # A mark is drawn as a token in a hex of this radius, in pixels.
_SPOT_SPACING = 84  # the least distance between the centres of two marks
# A fighter shares a mark only if it is this much nearer to the ideal place than any free spot is.
_SHARING_PENALTY = 1.5 * _SPOT_SPACING
_NOSE_ANGLE_STEP = 30


class _Ring:
    """The rectangle round the grid on which the marks are centred."""

    def __init__(self, layout: Layout) -> None:
        left, top, right, bottom = layout.grid
        distance_from_grid = layout.margin - MARK_RADIUS
        self.centre = ((left + right) / 2, (top + bottom) / 2)
        self._half_width = (right - left) / 2 + distance_from_grid
        self._half_height = (bottom - top) / 2 + distance_from_grid

    def spots(self) -> list[Point]:
        """Return the places where a mark can go, evenly spaced along the four sides."""
        centre_x, centre_y = self.centre
        xs = _evenly_spaced(centre_x, self._half_width)
        ys = _evenly_spaced(centre_y, self._half_height)
        return [(x, y) for x in xs for y in ys if x in (xs[0], xs[-1]) or y in (ys[0], ys[-1])]

    def crossing(self, target: Point) -> Point:
        """Return where the line from the centre to `target` crosses the ring."""
        centre_x, centre_y = self.centre
        target_x, target_y = target
        dx = target_x - centre_x
        dy = target_y - centre_y
        scale = max(abs(dx) / self._half_width, abs(dy) / self._half_height)
        return centre_x + dx / scale, centre_y + dy / scale


def _evenly_spaced(middle: float, half_length: float) -> list[float]:
    """Return the coordinates of the spots along one side, with both of its ends."""
    gaps = max(1, int(2 * half_length / _SPOT_SPACING))
    return [middle - half_length + 2 * half_length * i / gaps for i in range(gaps + 1)]


def place_edge_marks(layout: Layout, outside: Sequence[Token]) -> dict[Point, list[Token]]:
    """Give each token a spot in the margin, in its direction, and return the tokens at each spot.

    The nearest tokens choose first. Where the margin is crowded, tokens of the same side share a spot.
    """
    ring = _Ring(layout)
    free_spots = ring.spots()
    marks: dict[Point, list[Token]] = {}
    for token in sorted(outside, key=lambda token: math.dist(ring.centre, layout.centre(token.at))):
        ideal = ring.crossing(layout.centre(token.at))
        allied_spots = [spot for spot, group in marks.items() if group[0].side == token.side]
        costs = [(math.dist(ideal, spot) + _SHARING_PENALTY, spot) for spot in allied_spots]
        # The last free spot is kept for the other side.
        if len(free_spots) > 1 or not allied_spots:
            costs += [(math.dist(ideal, spot), spot) for spot in free_spots]
        _, best_spot = min(costs)
        if best_spot not in marks:
            free_spots.remove(best_spot)
            marks[best_spot] = []
        marks[best_spot].append(token)
    return marks


def paint_edge_marks(
    canvas: Image.Image, layout: Layout, marks: Mapping[Point, Sequence[Token]], codes: Mapping[str, str]
) -> None:
    """Paint each mark with its nose towards its nearest fighter. A shared mark shows a count in place of a code."""
    for spot, group in marks.items():
        nearest = group[0]
        state: TokenState = "hidden" if all(token.hidden for token in group) else "standing"
        body_sprite(nearest.side, state, MARK_RADIUS).stamp(canvas, *spot)
        paint_nose(canvas, spot, rounded_heading(spot, layout.centre(nearest.at), _NOSE_ANGLE_STEP), MARK_RADIUS)
        text = codes[nearest.name] if len(group) == 1 else f"×{len(group)}"
        colours = token_colours(nearest.side, state)
        max_width = round(MARK_RADIUS * MAX_CODE_WIDTH)
        text_sprite(text, layout.text_size, colours.text, colours.fill, max_width=max_width).stamp(canvas, *spot)
