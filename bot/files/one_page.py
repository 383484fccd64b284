"""Turns a JSON export of Watabou's One Page Dungeon into a scenario's table. `docs/dungeons.md` says what becomes what.

The export is in squares, with its entrance at (0, 0). Each square becomes the hex in the same column and row.
"""

import zlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import floor
from typing import Any, NamedTuple, TypeVar

from bot.rules.dungeon.model import MAX_DOORS, MAX_ROOMS, MAX_TEXT
from bot.rules.grid import hexes
from bot.rules.grid.hexes import MAX_SIDE
from bot.rules.names import quoted
from bot.rules.parsing import (
    Table,
    error_context,
    normalize_key,
    normalize_keys,
    parse_bool,
    parse_int,
    parse_text,
)
from bot.rules.refusal import Refusal
from bot.rules.scenario import MAX_TITLE
from bot.rules.stocking.layout import LAST_ROOM_NOTE
from bot.rules.text import clean_line, truncate

T = TypeVar("T")
Square = tuple[int, int]  # x to the east, and y to the south

MAX_RECTS = 2000
MAX_NOTES = 500
MAX_WATER = 20_000  # squares
MAX_SPAN = MAX_SIDE - 2  # squares each way, which leaves a border of rock
# Players are told how many rests are left, so this does not depend on the dungeon's size.
RESTS = 3
_MAX_COVERED = 2 * MAX_SIDE**2  # squares of all the rects together, with those that overlap counted again
_ENTRANCE = (0, 0)
# The entrance is in this column and row, counted from 0, whatever the dungeon's shape. If the dungeon would then leave
# the map, it moves in large steps, so that its name says only roughly which way there is more.
_USUAL_COLUMN, _USUAL_ROW = 50, 49
_SHIFT = 16
_DOOR_TYPES = range(10)
_DOOR_STATES = {1: "closed", 4: "closed", 5: "closed", 6: "secret", 7: "closed"}
_STAIRS = {3: "Stairs out", 8: "Stairs down"}
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
_ROOM_NOUNS = ("room", "chamber", "hall", "vault", "cellar")
_ROOM_ADJECTIVES = (
    *("Ashen", "Bare", "Bleak", "Chalky", "Chilly", "Cobwebbed", "Cracked", "Crooked", "Dim", "Draughty"),
    *("Drab", "Dusty", "Echoing", "Faded", "Flagged", "Gloomy", "Granite", "Grey", "Grimy", "Hewn"),
    *("Hollow", "Low", "Mossy", "Mouldy", "Murky", "Musty", "Old", "Pale", "Pitted", "Plain"),
    *("Rough", "Sandy", "Shadowy", "Slate", "Smoky", "Sooty", "Stale", "Stony", "Tiled", "Worn"),
)
_EXPORT_AGAIN = "Export the dungeon again as JSON, and attach that file unchanged."
_MAKE_SMALLER = "Generate a smaller dungeon."


class _Rect(NamedTuple):
    """A rectangle of floor."""

    number: int  # its place in the file's list, from 1
    x: int
    y: int
    width: int
    height: int
    is_last: bool

    @property
    def is_room(self) -> bool:
        """Whether it is a room, and not a passage or the square of a door."""
        return self.is_last or min(self.width, self.height) > 1

    @property
    def far_corner(self) -> Square:
        return self.x + self.width - 1, self.y + self.height - 1

    def squares(self) -> Iterator[Square]:
        return product(range(self.x, self.x + self.width), range(self.y, self.y + self.height))

    def gap_to(self, square: Square) -> int:
        """Return how many squares away something is, which is 0 if it is inside."""
        x, y = square
        last_x, last_y = self.far_corner
        return max(self.x - x, 0, x - last_x) + max(self.y - y, 0, y - last_y)


class _Door(NamedTuple):
    """A door, an opening or stairs."""

    square: Square
    kind: int


class _Note(NamedTuple):
    """A numbered note for the DN."""

    square: Square
    ref: str
    text: str


@dataclass(frozen=True)
class _Placement:
    """Where the export's (0, 0) is on the map."""

    column: int
    row: int

    def label(self, square: Square) -> str:
        x, y = square
        return hexes.label(hexes.hex_at(self.column + x, self.row + y))

    def box(self, rect: _Rect) -> str:
        return f"{self.label((rect.x, rect.y))}:{self.label(rect.far_corner)}"


def is_export(document: object) -> bool:
    """Whether a parsed file is meant as an export, even if it is a broken one."""
    if not isinstance(document, Mapping):
        return False
    keys = set(map(normalize_key, document))
    return "rects" in keys or {"title", "story", "notes"} <= keys


def to_scenario(document: object) -> dict[str, Any]:
    """Return the scenario for an export, which names no rule system. A mistake is refused with its place."""
    with error_context("One Page Dungeon"):
        return _convert(_table(document, "title", "story", "rects", "doors", "notes", "water"))


def _convert(export: Table) -> dict[str, Any]:
    rects = _read_rects(export)
    floor_squares = {square for rect in rects for square in rect.squares()}
    doors = _read_list(export, "doors", 2 * MAX_DOORS, lambda entry, _: _read_door(entry, floor_squares))
    notes = _read_list(export, "notes", MAX_NOTES, lambda entry, _: _read_note(entry))
    water = _read_list(export, "water", MAX_WATER, lambda entry, _: _read_square(_table(entry, "x", "y")))
    states = _door_states(doors)
    came_from = _find_ways(floor_squares, states)
    rooms = _rooms_in_order(rects, came_from)
    last_room = next((room for room in rooms if room.is_last), rooms[-1])
    placement = _place(floor_squares, set(states))
    levers = _levers(placement, states, came_from, last_room)
    with error_context("title"):
        title = truncate(parse_text(export.get("title", "")), MAX_TITLE)
    with error_context("story"):
        story = parse_text(export.get("story", ""))
    return {
        "name": title or "The dungeon",
        "about": story,
        "explore": True,
        "rests": RESTS,
        "map": {
            "size": f"{MAX_SIDE}x{MAX_SIDE}",
            "fog": True,
            "start": placement.label(_ENTRANCE),
            "floor": [placement.box(rect) for rect in rects],
            "water": [placement.label(square) for square in sorted(floor_squares.intersection(water) - set(states))],
        },
        "door": [{"at": placement.label(square), "state": state} for square, state in states.items()],
        "room": _room_tables(placement, rooms, last_room, notes),
        "feature": _stairs(placement, doors, states) + [feature for feature, _ in levers],
        "event": [event for _, event in levers],
    }


# Reading the export


def _table(data: object, *keys: str) -> Table:
    """Return a table with these keys spelt properly. Any others are decoration, or are from a later version."""
    return normalize_keys(data, {key: key for key in keys}, keep_unknown=True)


def _require(table: Table, key: str, parse: Callable[[Any], T]) -> T:
    with error_context(key):
        if key not in table:
            raise Refusal(f"It is missing. {_EXPORT_AGAIN}")
        return parse(table[key])


def _read_list(export: Table, key: str, limit: int, read: Callable[[object, int], T]) -> list[T]:
    """Read each entry of a list, which may be left out. `read` is also given the entry's number."""
    entries = export.get(key, [])
    if not isinstance(entries, list):
        raise Refusal(f"{key}: This should be a list. {_EXPORT_AGAIN}")
    if len(entries) > limit:
        raise Refusal(f"{key}: There can be at most {limit:,}, and this has {len(entries):,}. {_MAKE_SMALLER}")
    parsed = []
    for number, entry in enumerate(entries, 1):
        with error_context(f"{key} {number}"):
            parsed.append(read(entry, number))
    return parsed


def _read_square(table: Table) -> Square:
    return _require(table, "x", parse_int), _require(table, "y", parse_int)


def _parse_length(value: object) -> int:
    length = parse_int(value)
    if length < 1:
        raise Refusal(f"It is at least 1 square, and this is {length}. {_EXPORT_AGAIN}")
    return length


def _parse_point(value: object) -> int:
    """Return the column or the row of the square that a coordinate, which may be fractional, lies in."""
    try:
        return floor(float(str(value)))
    except (ValueError, OverflowError):
        raise Refusal(f"{quoted(str(value))} is not a number. Write one such as 2.5.") from None


def _read_rect(entry: object, number: int) -> _Rect:
    table = _table(entry, "x", "y", "w", "h", "ending")
    with error_context("ending"):
        is_last = parse_bool(table.get("ending", False))
    width, height = _require(table, "w", _parse_length), _require(table, "h", _parse_length)
    return _Rect(number, *_read_square(table), width, height, is_last)


def _read_rects(export: Table) -> list[_Rect]:
    """Read the floor, and refuse one that is too large before any square of it is listed."""
    rects = _read_list(export, "rects", MAX_RECTS, _read_rect)
    if not rects:
        raise Refusal(f"rects: It is missing or empty, so the dungeon has no floor. {_EXPORT_AGAIN}")
    corners = [corner for rect in rects for corner in ((rect.x, rect.y), rect.far_corner)]
    width, height = (max(values) - min(values) + 1 for values in zip(*corners, strict=True))
    if max(width, height) > MAX_SPAN:
        raise Refusal(
            f"rects: The dungeon is {width:,} squares wide and {height:,} tall, and a map holds {MAX_SPAN} each way. "
            f"{_MAKE_SMALLER}"
        )
    if sum(rect.width * rect.height for rect in rects) > _MAX_COVERED:
        raise Refusal(f"rects: They cover the same squares many times over. {_EXPORT_AGAIN}")
    if all(rect.gap_to(_ENTRANCE) for rect in rects):
        raise Refusal(f"rects: There is no floor at (0, 0), which is the entrance. {_EXPORT_AGAIN}")
    return rects


def _read_door(entry: object, floor_squares: set[Square]) -> _Door:
    table = _table(entry, "x", "y", "type")
    door = _Door(_read_square(table), _require(table, "type", parse_int))
    if door.kind not in _DOOR_TYPES:
        raise Refusal(f"type: I know the types 0 to 9, and this is {door.kind}. Write 1 for a door, or 0 for none.")
    if door.square not in floor_squares:
        raise Refusal(f"It is at {door.square}, where there is no floor. {_EXPORT_AGAIN}")
    return door


def _read_note(entry: object) -> _Note:
    table = _table(entry, "text", "ref", "pos")
    point = _require(table, "pos", lambda value: _table(value, "x", "y"))
    with error_context("pos"):
        square = _require(point, "x", _parse_point), _require(point, "y", _parse_point)
    with error_context("ref"):
        ref = parse_text(table.get("ref", ""))
    with error_context("text"):
        return _Note(square, ref, parse_text(table.get("text", "")))


# The lie of the dungeon


def _door_states(doors: list[_Door]) -> dict[Square, str]:
    """Return the state of the door on each square that has one. Where two share a square, a secret one wins."""
    states: dict[Square, str] = {}
    for door in doors:
        if door.kind in _DOOR_STATES and door.square != _ENTRANCE and states.get(door.square) != "secret":
            states[door.square] = _DOOR_STATES[door.kind]
    if len(states) > MAX_DOORS:
        raise Refusal(f"doors: A map has at most {MAX_DOORS}, and this has {len(states)}. {_MAKE_SMALLER}")
    return states


def _find_ways(floor_squares: set[Square], states: Mapping[Square, str]) -> dict[Square, Square]:
    """Return each square that can be reached, with the one before it on the way that has the fewest secret doors.

    They are in the order in which a party would come to them. The entrance comes from itself.
    """
    came_from = {}
    queue = deque([(_ENTRANCE, _ENTRANCE)])
    secret_doors: deque[tuple[Square, Square]] = deque()
    while queue or secret_doors:
        square, previous = queue.popleft() if queue else secret_doors.popleft()
        if square in came_from:
            continue
        came_from[square] = previous
        x, y = square
        for step_x, step_y in _SIDES:
            onward = x + step_x, y + step_y
            if onward in floor_squares and onward not in came_from:
                (secret_doors if states.get(onward) == "secret" else queue).append((onward, square))
    return came_from


def _rooms_in_order(rects: list[_Rect], came_from: Mapping[Square, Square]) -> list[_Rect]:
    """Return the rooms, nearest to the entrance first. Refuse if there is none, or one is cut off."""
    rooms = [rect for rect in rects if rect.is_room]
    if not rooms:
        raise Refusal(f"rects: None is a room, of at least 2 by 2 squares. {_EXPORT_AGAIN}")
    if len(rooms) > MAX_ROOMS:
        raise Refusal(f"rects: A map has at most {MAX_ROOMS} rooms, and this has {len(rooms)}. {_MAKE_SMALLER}")
    for room in rooms:
        if (room.x, room.y) not in came_from:
            raise Refusal(
                f"rects {room.number}: No floor joins this room, at {(room.x, room.y)}, to the entrance at (0, 0). "
                f"{_EXPORT_AGAIN}"
            )
    order = {square: index for index, square in enumerate(came_from)}
    return sorted(rooms, key=lambda room: min(order[square] for square in room.squares()))


def _place(floor_squares: set[Square], door_squares: set[Square]) -> _Placement:
    """Return where the entrance goes. Its column is odd only if that keeps more of the floor apart."""
    xs, ys = zip(*floor_squares, strict=True)
    columns = _fitting_lines(_USUAL_COLUMN, min(xs), max(xs))
    rows = _fitting_lines(_USUAL_ROW, min(ys), max(ys))
    false_joins = [_count_false_joins(floor_squares, door_squares, parity) for parity in (0, 1)]
    return _Placement(min(columns, key=lambda column: false_joins[column % 2]), rows[0])


def _fitting_lines(usual: int, least: int, most: int) -> list[int]:
    """Return the columns, or the rows, in which the entrance leaves all the floor on the map. The best come first."""

    def rank(line: int) -> tuple[int, int]:
        return min(2, (line - usual) % _SHIFT), abs(line - usual)

    return sorted(range(1 - least, MAX_SIDE - 1 - most), key=rank)


def _count_false_joins(floor_squares: set[Square], door_squares: set[Square], parity: int) -> int:
    """Count the squares that meet only at a corner, and would be neighbours as hexes with no door or rock between.

    `parity` is that of the entrance's column. An odd column sits half a hex lower than those beside it.
    """
    open_squares = floor_squares - door_squares
    count = 0
    for x, y in floor_squares:
        corner_y = y + 1 if (x + parity) % 2 else y - 1
        if (x + 1, corner_y) in floor_squares and open_squares.isdisjoint([(x + 1, y), (x, corner_y)]):
            count += 1
    return count


# The scenario's tables


def _room_name(room: _Rect, taken: set[str]) -> str:
    """Return a free name that is drawn by lot, with the room's place as the seed. A number would tell of the others."""
    first = zlib.crc32(f"{room.x} {room.y}".encode()) % len(_ROOM_ADJECTIVES)
    adjectives = _ROOM_ADJECTIVES[first:] + _ROOM_ADJECTIVES[:first]
    names = (f"{adjective} {noun}" for noun in _ROOM_NOUNS for adjective in adjectives)
    return next(name for name in names if name not in taken)


def _room_tables(placement: _Placement, rooms: list[_Rect], last_room: _Rect, notes: list[_Note]) -> list[Table]:
    """Return each room with its notes. A note that is in a passage goes to the nearest room."""
    lines: dict[_Rect, list[str]] = {room: [] for room in rooms}
    lines[last_room].append(LAST_ROOM_NOTE)
    for number, note in enumerate(notes, 1):
        room = min(rooms, key=lambda room: room.gap_to(note.square))
        heading = clean_line(f"Note {note.ref}") + (", nearby" if room.gap_to(note.square) else "")
        lines[room].append(f"{heading}: {note.text}")
        if len("\n".join(lines[room])) > MAX_TEXT:
            raise Refusal(
                f"notes {number}: A room's notes have at most {MAX_TEXT:,} characters together. "
                f"Shorten {quoted(note.text)}."
            )
    taken: set[str] = set()
    tables: list[Table] = []
    for room in rooms:
        name = _room_name(room, taken)
        taken.add(name)
        tables.append({"name": name, "hexes": placement.box(room), "note": "\n".join(lines[room])})
    return tables


def _stairs(placement: _Placement, doors: list[_Door], states: Mapping[Square, str]) -> list[Table]:
    """Return the stairs as features. Any on a secret door's square are left out, since they would give it away."""
    features: list[Table] = []
    for kind, name in _STAIRS.items():
        squares = [door.square for door in doors if door.kind == kind and states.get(door.square) != "secret"]
        if squares:
            features.append({"name": name, "at": list(map(placement.label, squares)), "icon": "🪜"})
    return features


def _levers(
    placement: _Placement, states: Mapping[Square, str], came_from: Mapping[Square, Square], last_room: _Rect
) -> list[tuple[Table, Table]]:
    """Return a feature, and the event by which it opens the door, for each secret door on the only way to the end.

    Each fighter has one search of a hex, so without these a Party could be shut out for good.
    """
    levers: list[tuple[Table, Table]] = []
    square = last_room.x, last_room.y
    while square != _ENTRANCE:
        previous = came_from[square]
        if states.get(square) == "secret":
            name = f"Loose stone at {placement.label(previous)}"
            feature = {"name": name, "at": placement.label(previous), "icon": "🪨"}
            text = "The stone sinks in. A hidden door beside it stands open."
            levers.append((feature, {"when": f"use {name}", "open": placement.label(square), "text": text}))
        square = previous
    return levers
