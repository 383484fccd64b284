"""The grid against plane geometry."""

from itertools import product
from math import dist, sqrt

import pytest

from bot.rules.grid import hexes
from bot.rules.grid.field import Field, parse_size
from bot.rules.grid.hexes import label, parse
from bot.rules.refusal import Refusal

FIELD = Field(8, 7)
ALL = FIELD.all_hexes()


def centre(at):
    """Neighbours are 1 apart."""
    column, row = hexes.column_row(at)
    return column * sqrt(3) / 2, row + column % 2 / 2


def test_the_directions_from_b2():
    assert [label(hexes.step(parse("B2"), d)) for d in range(6)] == ["B1", "C2", "C3", "B3", "A3", "A2"]
    assert [hexes.parse_direction(word) for word in ("n", "North-East", "SE", "south")] == [0, 1, 2, 3]


def test_labels():
    assert all(parse(label(at).lower()) == at for at in Field(60, 60).all_hexes())
    assert [label(hexes.hex_at(column, 59)) for column in (25, 26, 59)] == ["Z60", "AA60", "BH60"]
    assert {parse(text) for text in ("BI1", "A61", "A0", "1A", "", "AAA1")} == {None}


def test_neighbours_touch_and_distance_counts_steps():
    touching = {a: {b for b in ALL if 0.5 < dist(centre(a), centre(b)) < 1.01} for a in ALL}
    for start in ALL:
        assert {h for h in hexes.neighbours(start) if h in FIELD} == touching[start]
        assert all(hexes.step(start, hexes.bearing(start, h)) == h for h in touching[start])
        reached, steps = {start}, 0
        while len(reached) < len(ALL):
            assert reached == {h for h in ALL if hexes.distance(start, h) <= steps}
            reached, steps = reached.union(*(touching[h] for h in reached)), steps + 1


def test_a_line_is_a_chain_of_the_hexes_nearest_to_it():
    inner = [at for at in ALL if 0 < hexes.column_row(at)[1] < 6]
    for a, b, side in product(inner[::2], inner, (1, -1)):
        line, (ax, ay), (bx, by) = hexes.line(a, b, side), centre(a), centre(b)
        assert line == hexes.line(b, a, side)[::-1] and len(line) == hexes.distance(a, b) + 1
        for i, at in enumerate(line[1:], 1):
            point = (ax + (bx - ax) * i / (len(line) - 1), ay + (by - ay) * i / (len(line) - 1))
            assert hexes.distance(line[i - 1], at) == 1
            assert dist(centre(at), point) <= min(dist(centre(h), point) for h in hexes.neighbours(at)) + 1e-9


@pytest.mark.parametrize(
    ("a", "b", "walls", "clear"),
    [("A3", "C3", "B2", True), ("A3", "C3", "B3", True), ("A3", "C3", "B2 B3", False), ("C2", "C6", "C4", False),
     ("C2", "C6", "B3 D3", True), ("A1", "C1", "B1", False), ("A1", "C1", "B2", True), ("B7", "D7", "C7", False)],
)  # fmt: skip
def test_either_way_round_an_edge_will_do_if_it_is_on_the_map(a, b, walls, clear):
    field = FIELD.with_terrain("wall", FIELD.parse_hexes(walls))
    assert field.clear_line(parse(a), parse(b)) == field.clear_line(parse(b), parse(a)) == clear


@pytest.mark.parametrize(
    ("text", "named"),
    [("a1, B2;c3", "A1 B2 C3"), ("A1-A3", "A1 A2 A3"), ("A2 to C2", "A2 B2 C2"), ("A1:B2", "A1 A2 B1 B2"),
     ("B2+1", "A2 A3 B1 B2 B3 C2 C3"), ("A1+1", "A1 A2 B1")],
)  # fmt: skip
def test_shapes(text, named):
    assert " ".join(map(label, sorted(FIELD.parse_hexes(text)))) == named


@pytest.mark.parametrize("text", ["", "A1 ?", "I1", "A1-A8"])
def test_shapes_that_will_not_do(text):
    with pytest.raises(Refusal):
        FIELD.parse_hexes(text)


def test_a_hex_has_one_terrain():
    field = FIELD.with_terrain("wall", frozenset({0, 1})).with_terrain("low", frozenset({1}))
    assert [field.terrain(at) for at in (0, 1, 2)] == ["wall", "low", "clear"]


def test_sizes():
    assert parse_size("12 × 10") == (12, 10)
    for text in ("61x1", "0x5", "big"):
        with pytest.raises(Refusal):
            parse_size(text)
