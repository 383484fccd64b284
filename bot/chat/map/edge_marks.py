"""Edge marks: small tokens on the picture's border, which point to the standing fighters whom it leaves out."""

import math
from collections.abc import Mapping, Sequence

from PIL import Image

from bot.chat.map import palette, token_sprites
from bot.chat.map.layout import CENTRE, RULER, Layout, Point, rounded_heading, towards
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite
from bot.chat.map.tokens import paint_body
from bot.rules.scene import Token

_SIZE = 25  # the radius of a mark's token, in pixels
_TAG_SIZE = 22
_INSET = 46  # from the picture's edge to a mark's centre, which leaves room for its point
_SPOT_SPACING = 72  # the least distance between the centres of two marks
# A fighter shares a mark only if it is this much nearer to the ideal place than any free spot is.
_SHARING_PENALTY = 1.5 * _SPOT_SPACING
# A mark covers a token only if every other spot is this much further from the ideal place.
_COVERING_PENALTY = 5 * _SPOT_SPACING
_POINT_ANGLE_STEP = 15


class _Ring:
    """The rectangle, just inside the picture, on which the marks are centred."""

    def __init__(self, layout: Layout) -> None:
        self.centre = ((layout.width + RULER) / 2, (layout.height + RULER) / 2)
        self._half_width = max(1, (layout.width - RULER) / 2 - _INSET)
        self._half_height = max(1, (layout.height - RULER) / 2 - _INSET)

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


def place_edge_marks(layout: Layout, tokens: Sequence[Token]) -> dict[Point, list[Token]]:
    """Give each standing token that is outside the picture a spot in its direction, and return the tokens at each spot.

    The nearest tokens choose first. Where the border is crowded, tokens of the same side share a spot. A dungeon's
    sleepers get none.
    """
    standing = [token for token in tokens if not token.down]
    outside = [token for token in standing if not layout.shows(token.at) and not token.asleep]
    if not outside:
        return {}
    ring = _Ring(layout)
    inside = [layout.centre(token.at) for token in standing if layout.shows(token.at)]
    free_spots = {}  # each with its penalty
    for spot in ring.spots():
        covers_a_token = any(math.dist(spot, centre) < layout.radius + _SIZE for centre in inside)
        free_spots[spot] = _COVERING_PENALTY if covers_a_token else 0
    marks: dict[Point, list[Token]] = {}
    for token in sorted(outside, key=lambda token: math.dist(ring.centre, layout.centre(token.at))):
        ideal = ring.crossing(layout.centre(token.at))
        allied_spots = [spot for spot, group in marks.items() if group[0].side == token.side]
        costs = [(math.dist(ideal, spot) + _SHARING_PENALTY, spot) for spot in allied_spots]
        # The last free spot is kept for the other side.
        if len(free_spots) > 1 or not allied_spots:
            costs += [(math.dist(ideal, spot) + penalty, spot) for spot, penalty in free_spots.items()]
        _, best_spot = min(costs)
        free_spots.pop(best_spot, None)
        marks.setdefault(best_spot, []).append(token)
    return marks


def paint_edge_marks(canvas: Image.Image, layout: Layout, tokens: Sequence[Token], tags: Mapping[str, str]) -> None:
    """Paint each mark with its point towards its nearest fighter. A shared mark shows a count in place of a tag."""
    marks = place_edge_marks(layout, tokens)
    for spot, group in marks.items():
        angle = rounded_heading(spot, layout.centre(group[0].at), _POINT_ANGLE_STEP)
        _pin_sprite(angle, awaited=any(token.awaited for token in group)).stamp(canvas, spot)
        paint_body(canvas, group[0], spot, _SIZE)
    for spot, group in marks.items():
        if text := tags[group[0].name] if len(group) == 1 else f"×{len(group)}":
            token_sprites.tag_sprite(text, _TAG_SIZE).stamp(canvas, towards(spot, 215, _SIZE))


@cached_sprite
def _pin_sprite(angle: int, *, awaited: bool) -> Sprite:
    """Return the teardrop that a mark sits in. It is gold if anyone whom the mark stands for is awaited."""
    sketch = Sketch(_SIZE, extent=2.1)
    for colour, radius in ((palette.INK, 1.32), (palette.GOLD if awaited else palette.WHITE, 1.2)):
        sketch.disc(CENTRE, radius, colour)
        tip = towards(CENTRE, angle, radius * 1.52)
        sketch.polygon([tip, towards(CENTRE, angle + 48, radius), towards(CENTRE, angle - 48, radius)], colour)
    return sketch.to_sprite()
