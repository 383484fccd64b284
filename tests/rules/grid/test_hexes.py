"""Hexes, lines and areas, checked against plane geometry."""

from itertools import pairwise, product
from math import dist, sqrt

import pytest

from bot.rules.grid import hexes
from bot.rules.grid.field import Field, parse_size
from bot.rules.grid.hexes import label, parse
from bot.rules.refusal import Refusal

FIELD = Field(8, 7)
ALL_HEXES = FIELD.all_hexes()


def centre(at):
    """Return the x and y of a hex's centre, on a scale at which neighbours are 1 apart."""
    column, row = hexes.column_row(at)
    return column * sqrt(3) / 2, row + column % 2 / 2


def test_directions_run_clockwise_from_north():
    assert [label(hexes.step(parse("B2"), direction)) for direction in range(6)] == ["B1", "C2", "C3", "B3", "A3", "A2"]
    assert [hexes.parse_direction(word) for word in ("n", "North-East", "SE", "south")] == [0, 1, 2, 3]


def test_labels_name_every_hex_of_the_largest_map_and_no_others():
    assert all(parse(label(at).lower()) == at for at in Field(100, 100).all_hexes())
    assert [label(hexes.hex_at(column, 59)) for column in (25, 26, 59)] == ["Z60", "AA60", "BH60"]
    assert {parse(text) for text in ("CW1", "A101", "A0", "1A", "", "AAA1")} == {None}


def test_neighbours_touch_and_distance_counts_steps():
    touching = {a: {b for b in ALL_HEXES if 0.5 < dist(centre(a), centre(b)) < 1.01} for a in ALL_HEXES}
    for start in ALL_HEXES:
        assert {at for at in hexes.neighbours(start) if at in FIELD} == touching[start]
        assert all(hexes.step(start, hexes.bearing(start, at)) == at for at in touching[start])
        reached = {start}
        steps = 0
        while len(reached) < len(ALL_HEXES):
            assert reached == {at for at in ALL_HEXES if hexes.distance(start, at) <= steps}
            reached = reached.union(*(touching[at] for at in reached))
            steps += 1


def test_a_line_is_a_chain_of_the_hexes_nearest_to_it():
    # A line along the top or the bottom row could leave the map.
    inner = sorted(FIELD.parse_hexes("A2:H6"))
    for start, end, side in product(inner[::2], inner, (1, -1)):
        line = hexes.line(start, end, side)
        assert line == hexes.line(end, start, side)[::-1]
        assert len(line) == hexes.distance(start, end) + 1
        start_x, start_y = centre(start)
        end_x, end_y = centre(end)
        for index, (previous, at) in enumerate(pairwise(line), 1):
            share = index / (len(line) - 1)
            point = (start_x + (end_x - start_x) * share, start_y + (end_y - start_y) * share)
            assert hexes.distance(previous, at) == 1
            nearest_neighbour = min(dist(centre(neighbour), point) for neighbour in hexes.neighbours(at))
            assert dist(centre(at), point) <= nearest_neighbour + 1e-9


@pytest.mark.parametrize(
    ("a", "b", "walls", "clear"),
    [("A3", "C3", "B2", True), ("A3", "C3", "B3", True), ("A3", "C3", "B2 B3", False), ("C2", "C6", "C4", False),
     ("C2", "C6", "B3 D3", True), ("A1", "C1", "B1", False), ("A1", "C1", "B2", True), ("B7", "D7", "C7", False)],
)  # fmt: skip
def test_sight_along_an_edge_needs_one_clear_way_round_on_the_map(a, b, walls, clear):
    field = FIELD.with_terrain("wall", FIELD.parse_hexes(walls))
    assert field.has_line_of_sight(parse(a), parse(b)) == field.has_line_of_sight(parse(b), parse(a)) == clear


@pytest.mark.parametrize(
    ("text", "labels"),
    [("a1, B2;c3", "A1 B2 C3"), ("A1-A3", "A1 A2 A3"), ("A2 to C2", "A2 B2 C2"), ("A1:B2", "A1 A2 B1 B2"),
     ("B2+1", "A2 A3 B1 B2 B3 C2 C3"), ("A1+1", "A1 A2 B1")],
)  # fmt: skip
def test_an_area_can_be_a_list_a_line_a_box_or_a_circle(text, labels):
    assert " ".join(map(label, sorted(FIELD.parse_hexes(text)))) == labels


@pytest.mark.parametrize("text", ["", "A1 ?", "I1", "A1-A8"])
def test_an_area_that_is_malformed_or_off_the_map_is_refused(text):
    with pytest.raises(Refusal):
        FIELD.parse_hexes(text)


def test_a_hex_has_one_terrain():
    field = FIELD.with_terrain("wall", frozenset({0, 1})).with_terrain("low", frozenset({1}))
    assert [field.terrain(at) for at in (0, 1, 2)] == ["wall", "low", "clear"]


def test_a_map_size_is_columns_by_rows_within_the_limits():
    assert parse_size("12 × 10") == (12, 10)
    for text in ("101x1", "0x5", "big"):
        with pytest.raises(Refusal):
            parse_size(text)


def test_a_line_is_within_an_area_that_holds_all_of_it_by_one_side():
    area = {at for at in Field(7, 6).all_hexes() if at % 11}
    mask = hexes.as_mask(area)
    for a, b in product(Field(7, 6).all_hexes(), repeat=2):
        lines = [hexes.line(a, b, side) for side in (1, -1)]
        expected = any(len(line) == hexes.distance(a, b) + 1 and area.issuperset(line) for line in lines)
        assert hexes.is_line_within(a, b, mask) == expected
