"""Which hexes the picture shows, how large they are, and the marks for those whom it leaves out."""

import math
from dataclasses import replace

import pytest
from hypothesis import given, settings

from bot.chat.map import hex_width_on_screen, shows_everyone, shows_whole_field
from bot.chat.map.edge_marks import place_edge_marks
from bot.chat.map.frame import choose_layout
from bot.chat.map.layout import RULER, half_hex_height
from bot.rules import commands, engine, scenario, view
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import parse
from bot.rules.scene import Scene, Trace
from bot.rules.state import Seat
from bot.rules.systems import SYSTEMS
from tests.chat.map.scenes import any_scene, foe, hero, parse_hexes, two_armies


def duel(hero_at, foe_at, *other_tokens, **scene_fields):
    """Return a scene of a hero and a foe, on a field that is too large for a close look to show whole."""
    return Scene(Field(24, 16), (hero("Aria", hero_at), foe("Ogre", foe_at), *other_tokens), **scene_fields)


def shows(scene, at):
    return choose_layout(scene).shows(parse(at))


def test_the_picture_is_centred_on_the_fighters():
    layout = choose_layout(duel("K8", "M8"))
    x, y = layout.centre(parse("L8"))
    assert abs(x - layout.width / 2) < layout.radius > abs(y - layout.height / 2) - layout.radius / 2


def test_fighters_who_are_close_are_drawn_larger():
    assert hex_width_on_screen(duel("L8", "M8")) == 40
    assert hex_width_on_screen(duel("A1", "N1")) == 24


@pytest.mark.parametrize(("corner", "fits"), [("N9", True), ("O9", False), ("N10", False)])
def test_the_board_has_room_for_14_columns_and_9_rows(corner, fits):
    assert shows_everyone(duel("A1", corner)) == fits


def test_the_fallen_never_shrink_the_picture():
    scene = duel("A1", "B1", foe("Rat", "N1", down=True))
    assert choose_layout(scene) == choose_layout(duel("A1", "B1"))
    assert shows_everyone(scene)


def test_when_not_all_fit_the_latest_blow_goes_before_the_awaited_and_they_before_the_party():
    scene = duel("A1", "X16", foe("Rat", "X1"))
    assert shows(scene, "A1")
    scene = replace(scene, tokens=(*scene.tokens[:2], foe("Rat", "X1", awaited=True)))
    assert shows(scene, "X1")
    assert shows(replace(scene, traces=(Trace("hit", parse_hexes("W16 X16")),)), "X16")


def test_the_ground_towards_a_far_opponent_is_shown():
    assert shows(duel("E8", "X8"), "Q8")


def test_a_close_up_keeps_ground_all_round_its_focus():
    scene = duel("A1", "X16", focus=parse("L8"), framing="personal")
    assert all(shows(scene, at) for at in ("J6", "N10"))


def test_a_small_field_is_whole_on_a_members_own_map():
    assert shows_whole_field(Scene(Field(13, 11), (hero("Aria", "A1"),), framing="personal", focus=0))
    assert not shows_whole_field(duel("A1", "B1", framing="personal"))


@pytest.mark.parametrize(
    ("rules", "key"), [("moment", "bridge"), ("moment", "barrow"), ("drn", "ford"), ("drn", "watchtower")]
)
def test_a_built_in_scenario_opens_with_everyone_on_the_board(rules, key):
    system = SYSTEMS[rules]
    assert shows_everyone(
        view.view(scenario.build(system, system.scenarios[key], 7, system.sheets.starter, {}, {})).scene
    )


@settings(derandomize=True, max_examples=150, deadline=None)
@given(any_scene())
def test_any_scene_is_legible_on_a_phone_and_loses_nobody(scene):
    layout = choose_layout(scene)
    if scene.framing == "whole":
        assert all(map(layout.shows, scene.field.all_hexes()))
    else:
        assert hex_width_on_screen(scene, 270) >= 24
        assert layout.height * 270 / layout.width <= (215 if scene.framing == "board" else 280)
    assert scene.focus is None or layout.shows(scene.focus)
    marked = [token for group in place_edge_marks(layout, scene.tokens).values() for token in group]
    assert all(layout.shows(token.at) != (token in marked) for token in scene.tokens if not token.down)


def test_everyone_outside_a_close_up_is_counted_in_a_mark_of_their_own_side():
    layout = choose_layout(Scene(Field(60, 60), (), focus=parse("AD30")))
    marks = place_edge_marks(layout, two_armies(100).tokens)
    assert sum(len(group) for group in marks.values()) == 100
    for (x, y), group in marks.items():
        is_in_upper_left = x / layout.width + y / layout.height < 1
        assert {token.side for token in group} == {"party" if is_in_upper_left else "foe"}


def test_a_mark_keeps_off_a_token_at_the_edge():
    scene = duel("A5", "N5", foe("Rat", "X5"))
    layout = choose_layout(scene)
    [spot] = place_edge_marks(layout, scene.tokens)
    assert math.dist(spot, layout.centre(parse("N5"))) > 1.5 * layout.radius


def test_a_path_is_shown_close_up_however_far_the_foe_is():
    path = parse_hexes("E5 F5 G5")
    scene = duel("E5", "Q12", framing="personal", path=path, focus=path[-1])
    assert all(map(choose_layout(scene).shows, path))
    assert hex_width_on_screen(scene) >= 32


def test_before_the_fight_the_board_shows_all_of_a_field_that_can_be_read():
    scene = Scene(Field(14, 10), (foe("Ogre", "K6"),), is_setup=True)
    assert shows_whole_field(scene) and hex_width_on_screen(scene) == 24
    assert not shows_whole_field(replace(scene, is_setup=False))


def test_before_the_fight_the_board_looks_at_the_last_change_to_a_large_field():
    system = SYSTEMS["moment"]
    table = {"map": {"size": "40x30"}, "fighter": [{"monster": "Ogre", "at": "A1"}]}
    fight = scenario.build(system, table, 7, system.sheets.starter, {}, {})
    fight = engine.apply(fight, commands.Terrain(kind="wall", hexes="Z25"), Seat(7, "dn"), lambda sides: 0).fight
    assert shows(view.view(fight).scene, "Z25")


@pytest.mark.parametrize("row", range(1, 11))
def test_the_picture_begins_with_a_whole_row(row):
    layout = choose_layout(duel(f"K{row}", f"M{row + 1}"))
    assert (layout.top - RULER) % (2 * half_hex_height(layout.radius)) == 0
