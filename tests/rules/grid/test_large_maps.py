"""Maps of more than 60 columns or rows, whose hexes need higher bits and whose labels may also be names."""

import random
from itertools import pairwise

import pytest

from bot.chat.map import describe_map
from bot.rules import codec, commands, integrity
from bot.rules.grid import hexes, paths, walking
from bot.rules.grid.field import Field
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import hex_at, label, parse
from bot.rules.refusal import Refusal
from bot.rules.scene import Scene
from tests.rules.moment.game import aria, ogre
from tests.rules.rig import Rig
from tests.rules.test_scenario import build

LARGEST = Field(100, 100)


def cube(at):
    """Return a hex's three cube coordinates."""
    column, row = hexes.column_row(at)
    r = row - column // 2
    return column, r, -column - r


def test_a_stored_number_keeps_its_meaning():
    assert all(hex_at(column, row) == column << 6 | row for column in range(64) for row in range(64))
    assert [parse(text) for text in ("BM1", "A65", "CV100")] == [4096, 8192, 8192 + 99 * 64 + 35]


@pytest.mark.parametrize("size", [(1, 1), (60, 60), (64, 64), (65, 63), (3, 65), (100, 100)])
def test_a_map_holds_its_own_hexes_and_no_other_number(size):
    field = Field(*size)
    expected = [hex_at(column, row) for column in range(field.columns) for row in range(field.rows)]
    assert field.all_hexes() == hexes.in_order(at for at in [*range(40_000), 10**30] if at in field) == expected
    assert max(near for at in expected for near in hexes.neighbours(at)) < field.table_size


def test_distances_and_lines_hold_across_the_largest_map():
    rng = random.Random(1)
    everywhere = LARGEST.all_hexes()
    for a in [*map(parse, ("A1", "B1", "A100", "B100", "CU1", "CV1", "CU100", "CV100", "BL64"))]:
        for b in everywhere:
            assert hexes.distance(a, b) == max(abs(x - y) for x, y in zip(cube(a), cube(b), strict=True))
        assert set(hexes.neighbours(a)) == {b for b in everywhere if hexes.distance(a, b) == 1}
        for b in rng.sample(LARGEST.box(parse("AX50"), 45), 30):
            assert [hexes.distance(a, at) for at in hexes.line(a, b)] == list(range(hexes.distance(a, b) + 1))


def test_shapes_and_prose_run_on_past_row_64():
    centre = parse("BL64")
    assert LARGEST.parse_hexes("BL64+40") == {at for at in LARGEST.all_hexes() if hexes.distance(centre, at) <= 40}
    field = LARGEST.with_terrain("wall", LARGEST.parse_hexes("A60:A70 C1 BK100-CV100"))
    assert "Walls: A60 to A70, C1 and BK100 to CV100." in describe_map(Scene(field, ()))


def test_a_path_goes_round_a_wall_across_the_largest_map():
    field = LARGEST.with_terrain("wall", LARGEST.parse_hexes("CC1-CC99"))
    start, gap, goal = map(parse, ("A1", "CC100", "CV1"))
    path = paths.cheapest_path(paths.Ground(field, 1, 2, 3), start, goal)
    assert gap in path
    assert len(path) == hexes.distance(start, gap) + hexes.distance(gap, goal)
    assert walking.costs_to_meet(field, start)[goal] == len(path) - 1


@pytest.mark.parametrize(
    ("data", "size"),
    [
        ({"map": {"low": "BH60+3"}}, (60, 60)),
        ({"options": {"apart": 40, "map": False}}, (60, 60)),
        ({"feature": [{"name": "R70", "at": "B2"}], "fighter": [ogre("R70")]}, (14, 10)),
        ({"map": {"low": "A61"}}, (100, 100)),
        ({"feature": [{"name": "Well", "at": "BI1"}]}, (100, 100)),
        ({"fighter": [ogre("R70")]}, (100, 100)),
    ],
)
def test_a_map_with_no_size_is_the_largest_only_if_it_names_a_hex_that_needs_it(data, size):
    field = build(data).field
    assert (field.columns, field.rows) == size
    assert all(at in field for at in field.low)


@pytest.mark.parametrize("seed", range(20))
def test_the_shortest_path_is_as_long_as_the_cheapest_to_the_nearest_goal(seed):
    rng = random.Random(seed)
    start, *goals = rng.sample(LARGEST.all_hexes(), 3)
    walls = frozenset(at for at in LARGEST.all_hexes() if at != start and rng.random() < 0.4)
    field = LARGEST.with_terrain("wall", walls)
    cheapest = [paths.cheapest_path(paths.Ground(field, 1, 1, 1), start, goal) for goal in goals]
    lengths = [len(path) for path in cheapest if path is not None]
    path = walking.shortest_path(field.open_hexes, start, HexSet(goals))
    if lengths:
        assert len(path) == min(lengths) and path[-1] in goals and walls.isdisjoint(path)
        assert all(hexes.distance(a, b) == 1 for a, b in pairwise([start, *path]))
    else:
        assert path is None
    assert walking.shortest_path(field.open_hexes, start, HexSet([start, *goals])) == []


def test_a_hex_beyond_the_largest_map_is_refused():
    with pytest.raises(Refusal, match=r"map: low: .*A1 to CV100"):
        build({"map": {"low": "A101"}})


@pytest.mark.parametrize("size", ["20x20", "100x100"])
@pytest.mark.parametrize("name", ["CC7", "R70"])
def test_a_fighter_may_be_named_like_a_hex_of_a_large_map(name, size):
    rig = Rig("moment", aria("C2"), ogre("C6") | {"name": name}, map={"size": size})
    rig.fight = codec.load("moment", codec.FORMAT, codec.dump(rig.fight))
    integrity.validate_state(rig.system, rig.fight)
    rig.do(commands.Place(target="Aria", at=f"far from {name}"))
    rig.do(commands.Place(target=name, at="next to Aria"))
    assert hexes.distance(rig["Aria"].at, rig[name].at) == 1


def test_a_fight_in_the_far_corner_is_stored_and_passes_the_checks():
    rig = Rig("moment", aria("CV100"), ogre("CU60"), map={"size": "100x100", "walls": "A1:CT100"})
    stored = codec.dump(rig.fight)
    assert not rig.fight.field.has_line_of_sight(parse("CV100"), parse("A1"))
    assert codec.dump(rig.fight) == stored
    fight = codec.load("moment", codec.FORMAT, stored)
    integrity.validate_state(rig.system, fight)
    assert label(fight.fighters["Aria"].at) == "CV100"
