"""Chooses which part of the field the picture shows, and how large.

The board's picture and a member's own look as closely at the action as they can. They never draw a hex too small to
read on a phone, so they leave out whoever is too far off. Only the picture of the whole field has to be zoomed into.
Under fog, the field is only as much as its viewer is shown, so its true size changes nothing.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.chat.map.chart import Chart, make_chart
from bot.chat.map.layout import RULER, Bounds, Layout, Point, half_hex_height
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import Hex, column_row, distance, hex_at, line
from bot.rules.scene import Landmark, Scene

# A phone that is 390 px wide shows an embed's picture this wide. The picture has three pixels for each of those.
PHONE_WIDTH = 270
_WIDTH = 3 * PHONE_WIDTH


class _Format(NamedTuple):
    """The limits of one kind of picture."""

    height: int
    radii: tuple[int, ...]  # that a hex may have, the largest first; they are few, so that sprites are used again


_BOARD = _Format(height=3 * 208, radii=(60, 54, 48, 44, 40, 36))
_PERSONAL = _Format(height=3 * 280, radii=(60, 54, 48, 44, 40, 38))
# The whole field is drawn with the first of these radii that keeps it within this many pixels each way, or the last.
_WHOLE_FIELD_RADII = (60, 48, 36, 30, 24, 20, 16)
_WHOLE_FIELD_SIDE = 1200
# The ground that is shown round the action where there is room, in radii.
_SURROUNDINGS = 0.7
# No picture but that of the whole field shows two hexes that are more steps apart than this, along a row or a column.
_MAX_STEPS_SHOWN = 14
# While exploring, a room or a friend within this many steps of the mover is at hand.
_STEPS_AT_HAND = 4


class _Span(NamedTuple):
    """How far some hexes spread. Depth counts half hexes from the top, as every other column sits half a hex lower."""

    first_column: int
    last_column: int
    least_depth: int
    most_depth: int

    @classmethod
    def of(cls, at: Hex) -> "_Span":
        """Return the span of one hex."""
        column, row = column_row(at)
        depth = 2 * row + column % 2
        return cls(column, column, depth, depth)

    def joined(self, other: "_Span") -> "_Span":
        """Return the least span that holds both."""
        return _Span(
            min(self.first_column, other.first_column),
            max(self.last_column, other.last_column),
            min(self.least_depth, other.least_depth),
            max(self.most_depth, other.most_depth),
        )

    def fits(self, picture: _Format, radius: int, margin: float = 0) -> bool:
        """Return whether the picture has room for the hexes whole, with `margin` radii to spare on each side."""
        spare = 2 * margin * radius
        width = (1.5 * (self.last_column - self.first_column) + 2) * radius + spare
        height = (self.most_depth - self.least_depth + 2) * half_hex_height(radius) + spare
        return width <= _WIDTH - RULER and height <= picture.height - RULER

    def middle(self, radius: int) -> Point:
        """Return how far the span's middle is from the field's top left corner."""
        column = (self.first_column + self.last_column) / 2
        depth = (self.least_depth + self.most_depth) / 2
        return (1.5 * column + 1) * radius, (depth + 1) * half_hex_height(radius)


def choose_layout(scene: Scene) -> Layout:
    """Return the size of the scene's picture, and what it looks at."""
    chart = make_chart(scene, scene.fog) if scene.fog else None
    bounds = _find_bounds(scene, chart)
    if scene.framing == "whole":
        return _whole_field(bounds)
    picture = _BOARD if scene.framing == "board" else _PERSONAL
    if scene.is_setup and scene.framing == "board" and (layout := _whole_field_on_board(bounds)):
        return layout
    subject = _choose_subject(scene, picture, bounds, chart)
    fitting = (radius for radius in picture.radii if subject.fits(picture, radius, _SURROUNDINGS))
    radius = next(fitting, picture.radii[-1])
    field_width, field_height = bounds.size(radius)
    origin_x, origin_y = bounds.origin(radius)
    # The board keeps its height, so that its buttons do not move from one step to the next.
    height = picture.height if scene.framing == "board" else min(picture.height, field_height + RULER)
    middle_x, middle_y = subject.middle(radius)
    left = _offset(middle_x - origin_x, field_width, _WIDTH - RULER)
    top = _offset(middle_y - origin_y, field_height, height - RULER)
    if chart is None:  # Under fog each hex has its name, so the rows need not line up with the ruler.
        top = _snap_to_row(top, subject, radius, field_height, height - RULER)
    return _place(bounds, (_WIDTH, height), radius, RULER + left, RULER + top)


def _find_bounds(scene: Scene, chart: Chart | None) -> Bounds:
    if chart is None:
        return Bounds(range(scene.field.columns), range(scene.field.rows))
    places = [token.at for token in scene.tokens]
    if scene.focus is not None:
        places.append(scene.focus)
    return Bounds.around((chart.floor | chart.walls | chart.beyond | HexSet(places)) or [hex_at(0, 0)])


def _place(bounds: Bounds, size: tuple[int, int], radius: int, left: int, top: int) -> Layout:
    """Return the layout of a picture of this size, in which the top left corner of the bounds is at `left`, `top`."""
    origin_x, origin_y = bounds.origin(radius)
    return Layout(*size, radius, left - origin_x, top - origin_y, bounds)


def hex_width_on_screen(scene: Scene, picture_width: float = PHONE_WIDTH) -> float:
    """Return a hex's width from corner to corner, when the scene's picture is shown `picture_width` wide."""
    layout = choose_layout(scene)
    return 2 * layout.radius * picture_width / layout.width


def shows_whole_field(scene: Scene) -> bool:
    """Return whether the scene's picture leaves no part of the field out."""
    layout = choose_layout(scene)
    return scene.is_dark or all(map(layout.shows, layout.bounds.corners()))


def shows_everyone(scene: Scene) -> bool:
    """Return whether every standing fighter is in the scene's picture, and not only marked at its edge."""
    layout = choose_layout(scene)
    return all(layout.shows(token.at) for token in scene.tokens if not (token.down or token.asleep))


def _whole_field(bounds: Bounds) -> Layout:
    fitting = (radius for radius in _WHOLE_FIELD_RADII if max(bounds.size(radius)) <= _WHOLE_FIELD_SIDE)
    radius = next(fitting, _WHOLE_FIELD_RADII[-1])
    field_width, field_height = bounds.size(radius)
    width = max(_WIDTH, field_width + RULER)
    return _place(bounds, (width, field_height + RULER), radius, (RULER + width - field_width) // 2, RULER)


def _whole_field_on_board(bounds: Bounds) -> Layout | None:
    """Return the board's picture of all of the field, or None if its hexes would be too small to read.

    Before the fight the board has little text, so the picture may be as tall as a member's own.
    """
    for radius in _BOARD.radii:
        field_width, field_height = bounds.size(radius)
        max_height = _PERSONAL.height if radius == _BOARD.radii[-1] else _BOARD.height
        if field_width + RULER <= _WIDTH and field_height + RULER <= max_height:
            height = max(_BOARD.height, field_height + RULER)
            return _place(
                bounds,
                (_WIDTH, height),
                radius,
                (RULER + _WIDTH - field_width) // 2,
                (RULER + height - field_height) // 2,
            )
    return None


def _snap_to_row(top: int, subject: _Span, radius: int, field_height: int, room: int) -> int:
    """Return the offset nearest to `top` that begins the picture with a whole row, if any keeps the subject whole."""
    if field_height <= room:
        return top
    half_row = half_hex_height(radius)
    subject_top = subject.least_depth * half_row
    subject_bottom = (subject.most_depth + 2) * half_row
    row_tops = range(0, min(subject_top, field_height - room + half_row) + 1, 2 * half_row)
    offsets = [-row_top for row_top in row_tops if subject_bottom - row_top <= room]
    return min(offsets, key=lambda offset: abs(offset - top), default=top)


def _choose_subject(scene: Scene, picture: _Format, bounds: Bounds, chart: Chart | None) -> _Span:
    """Return what to frame: as many of `_by_importance` as fit together at the smallest size.

    Under fog the floor that is in sight comes next, and then the rest, but neither makes the hexes quite that small.
    """
    anchor, *others = _by_importance(scene, bounds)
    if scene.is_exploring and scene.framing == "board" and (room := _room_at_hand(scene, anchor)):
        return _frame_room(scene, picture, anchor, room)
    subject = _widen(_Span.of(anchor), others, picture, picture.radii[-1])
    if chart is None or scene.path:
        return subject
    nearby = chart.floor & HexSet(scene.field.box(anchor, _MAX_STEPS_SHOWN))
    for area in (nearby & chart.lit, nearby - chart.lit):
        floor = sorted(area, key=lambda at: distance(anchor, at))
        subject = _widen(subject, floor, picture, picture.radii[-2], _SURROUNDINGS)
    return subject


def _room_at_hand(scene: Scene, anchor: Hex) -> Landmark | None:
    """Return the room that the mover has just seen into, or else the nearest in sight, if any is at hand."""
    around = HexSet(scene.field.box(anchor, _STEPS_AT_HAND))
    if scene.fog:
        around &= scene.fog.visible
    rooms = [mark for mark in scene.landmarks if mark.kind == "room" and mark.is_known and mark.hexes & around]

    def preference(room: Landmark) -> tuple[bool, int]:
        return room.state != "new", min(distance(anchor, at) for at in room.hexes & around)

    return min(rooms, key=preference, default=None)


def _frame_room(scene: Scene, picture: _Format, anchor: Hex, room: Landmark) -> _Span:
    """Return the span of the mover, the friends who are with it, and a room's known loot, doors and floor."""

    def nearest_first(hexes: Iterable[Hex]) -> list[Hex]:
        return sorted(hexes, key=lambda at: (distance(anchor, at), at))

    floor = room.hexes & HexSet(scene.field.box(anchor, _MAX_STEPS_SHOWN))
    floor_and_walls = floor.with_neighbours()
    loot = [mark.at for mark in scene.landmarks if mark.kind == "loot" and mark.at in floor]
    doors = [mark.at for mark in scene.landmarks if mark.kind == "door" and mark.at in floor_and_walls]
    party = [token.at for token in scene.tokens if token.side == "party"]
    friends = [at for at in party if at in floor or distance(anchor, at) <= _STEPS_AT_HAND]
    chief_places = [*nearest_first(loot), *nearest_first(friends), *nearest_first(doors)]
    subject = _widen(_Span.of(anchor), chief_places, picture, picture.radii[-1])
    return _widen(subject, nearest_first(floor), picture, picture.radii[-2])


def _widen(subject: _Span, places: Iterable[Hex], picture: _Format, radius: int, margin: float = 0) -> _Span:
    """Return the span with each of these hexes, in turn, that still lets it fit in the picture."""
    for at in places:
        widened = subject.joined(_Span.of(at))
        if widened != subject and widened.fits(picture, radius, margin):
            subject = widened
    return subject


def _by_importance(scene: Scene, bounds: Bounds) -> Iterator[Hex]:
    """Yield the hexes that are worth showing, the most important first. There is always one."""
    field = scene.field
    traces = scene.known_traces
    awake = [token for token in scene.tokens if not token.asleep]
    standing = [token for token in awake if not token.down] or awake
    awaited = [token.at for token in standing if token.awaited]
    party = [token.at for token in standing if token.side == "party"]
    if scene.is_exploring:
        # If nobody has just moved, the picture stays with the larger part of the Party.
        party = sorted(party, key=lambda at: -sum(distance(at, other) <= _STEPS_AT_HAND for other in party))
    everyone = [token.at for token in standing]
    struck = [trace.hexes[-1] for trace in reversed(traces) if trace.hexes and trace.kind != "move"]
    middle = hex_at(bounds.columns[len(bounds.columns) // 2], bounds.rows[len(bounds.rows) // 2])
    focus = [] if scene.focus is None else [scene.focus]
    # In a dungeon the Party may be far apart, and the picture follows whichever part of it has just moved.
    arrivals = [trace.hexes[-1] for trace in reversed(traces) if trace.hexes and scene.fog]
    movers = [at for at in arrivals if at in (awaited or party)]
    anchor = [*focus, *struck, *movers, *awaited, *party, *everyone, middle][0]

    def nearest_first(hexes: Iterable[Hex]) -> list[Hex]:
        return sorted(hexes, key=lambda at: (distance(anchor, at), at))

    yield anchor
    if scene.focus is not None:
        # The focus keeps some ground on every side of it.
        yield from nearest_first(filter(bounds.holds, field.box(anchor, 2)))
    if scene.path:
        # A path is chosen by the names of the hexes round its end, so it is shown close up.
        yield from reversed(scene.path)
        yield from nearest_first(filter(bounds.holds, field.box(anchor, 3)))
        return
    if scene.focus is None:
        yield from nearest_first(struck)
        yield from nearest_first(awaited)
    yield from nearest_first(everyone)
    if scene.fog:
        yield from nearest_first(filter(bounds.holds, field.box(anchor, 1)))
    yield from nearest_first(scene.reach)
    # If the other side is too far off to be shown, the ground on the way to it is.
    for side in ("party", "foe"):
        for at in nearest_first(token.at for token in standing if token.side == side)[:1]:
            yield from (between for between in line(anchor, at) if between in field)
    if scene.fog:
        return  # What lies ahead matters more than the way that was taken.
    yield from nearest_first({at for trace in traces for at in trace.hexes})
    if scene.framing == "personal" or not scene.tokens:
        # Any room that is left goes to the ground in every direction.
        column, row = column_row(anchor)
        yield from nearest_first(hex_at(other_column, row) for other_column in range(field.columns))
        yield from nearest_first(hex_at(column, other_row) for other_row in range(field.rows))
        yield from (hex_at(0, 0), hex_at(min(1, field.columns - 1), field.rows - 1))


def _offset(middle: float, field_length: int, room: int) -> int:
    """Return where the field starts along one axis, so that `middle` is as central as the field's edges allow."""
    if field_length <= room:
        return (room - field_length) // 2
    return max(room - field_length, min(0, round(room / 2 - middle)))
