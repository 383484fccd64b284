"""What is seen from a hex, checked against the line to each hex in turn."""

import random

import pytest

from bot.rules.grid import hexes
from bot.rules.grid.field import Field
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import parse
from bot.rules.grid.sight import glimpsed_from, visible_from


def random_view(seed):
    """Return a source of chance, a map with scattered walls, and an open hex on it. Every tenth map is the largest."""
    rng = random.Random(seed)
    field = Field(100, 100) if seed % 10 == 0 else Field(rng.randint(1, 25), rng.randint(1, 25))
    at = rng.choice(field.all_hexes())
    share = rng.choice([0, 0.003, 0.02, 0.05, 0.1, 0.2, 0.4])
    walls = frozenset(other for other in field.all_hexes() if other != at and rng.random() < share)
    return rng, field.with_terrain("wall", walls), at


def dungeon(floor, size=(100, 100)):
    """Return a map that is all wall but for these hexes."""
    field = Field(*size)
    return field.with_terrain("wall", frozenset(field.all_hexes()) - field.parse_hexes(floor))


@pytest.mark.parametrize("seed", range(120))
def test_sight_is_the_hexes_in_line_and_the_walls_that_bound_them(seed):
    _, field, at = random_view(seed)
    visible = set(visible_from(field, at))
    in_line = {other for other in field.all_hexes() if field.has_line_of_sight(at, other)}
    assert visible - field.walls == in_line
    assert {near for other in in_line for near in hexes.neighbours(other)} & field.walls <= visible
    for wall in field.walls - visible:
        for side in (1, -1):
            line = hexes.line(at, wall, side)
            is_whole = len(line) == hexes.distance(at, wall) + 1
            assert not (is_whole and all(other in field and other not in field.walls for other in line[:-1]))


@pytest.mark.parametrize("seed", range(120))
def test_nothing_beyond_what_is_glimpsed_changes_the_view(seed):
    rng, field, at = random_view(seed)
    glimpsed = glimpsed_from(field, at)
    visible = visible_from(field, at)
    assert visible <= glimpsed and field.walls.isdisjoint(glimpsed - visible)
    flipped = {other for other in field.extent - glimpsed if rng.random() < 0.5}
    for other in (Field(field.columns, field.rows, field.walls ^ flipped), field.restricted_to(glimpsed)):
        assert (visible_from(other, at), glimpsed_from(other, at)) == (visible, glimpsed)


@pytest.mark.parametrize("seed", range(1, 10))
def test_a_wall_that_changes_the_view_is_itself_seen(seed):
    _, field, at = random_view(seed)
    visible = visible_from(field, at)
    for unseen in frozenset(field.extent - visible) - field.walls:
        with_wall = visible_from(field.with_terrain("wall", frozenset({unseen})), at)
        assert with_wall == visible or unseen in with_wall


def test_a_shut_room_is_seen_with_its_outline_whatever_lies_beyond():
    small = dungeon("C3:H8", (10, 10))
    large = dungeon("C3:H8 J1:CV100")
    floor = small.parse_hexes("C3:H8")
    outline = {near for at in floor for near in hexes.neighbours(at)}
    assert visible_from(small, parse("E5")) == visible_from(large, parse("E5")) == HexSet(floor | outline)


def test_opening_a_door_shows_what_is_behind_it():
    shut = dungeon("CC60-CC69 CC71-CC100")
    opened = shut.with_terrain("clear", frozenset({parse("CC70")}))
    assert parse("CC70") in visible_from(shut, parse("CC60"))
    assert parse("CC71") not in visible_from(shut, parse("CC60"))
    assert parse("CC100") in visible_from(opened, parse("CC60"))


def test_only_the_wall_is_seen_from_within_one_and_nothing_from_off_the_map():
    field = dungeon("B2", (3, 3))
    assert list(visible_from(field, parse("A2"))) == [parse("A2")]
    assert not visible_from(field, parse("D2"))
