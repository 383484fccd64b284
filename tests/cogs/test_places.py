"""Themes, water and props: in scenarios, in the DN's commands, as places to go to, and in an export."""

import json
from unittest.mock import patch

import pytest

from bot.chat import board
from bot.chat.map import describe_map, draw_map
from bot.rules import codec, commands, integrity, scenario
from bot.rules.grid.field import Feature, Field
from bot.rules.grid.hexes import parse
from bot.rules.refusal import Refusal
from bot.rules.scene import Scene
from bot.rules.systems import SYSTEMS
from tests.rules.moment.game import Game, aria, ogre
from tests.support.game import ARIA, OGRE
from tests.support.game import Game as Table

WELL = {"name": "Old Well", "at": "C6", "icon": ":fountain:"}


def build(**table):
    """Build a Moment fight from a scenario with these keys."""
    system = SYSTEMS["moment"]
    return scenario.build(system, table, 7, system.sheets.starter, {}, {})


async def start(table, *features, options=None):
    """Start a fight with these features, in which Aria at C2 is to move and the Ogre is far off."""
    fighters = [ARIA, OGRE | {"at": "AN2"}]
    data = {"map": {"size": "40x10"}, "options": options or {}, "feature": features, "fighter": fighters}
    await table.do("dn", "/encounter start file:a.json", files={"a.json": json.dumps(data).encode()})
    await table.do("ana", "/status")
    await table.do("dn", "/encounter begin")
    await table.do("dn", "/encounter next to:movement")


def test_a_scenario_lays_a_river_over_a_road_and_a_bridge_over_the_river():
    fight = build(
        map={"Theme": "Wild", "road": "A2-C2", "water": "B1-B4", "rapids": "B4", "bridge": "B2"}, feature=[WELL]
    )
    kinds = [fight.field.terrain(parse(at)) for at in ("A2", "B1", "B2", "B4", "A1")]
    assert kinds == ["road", "water", "bridge", "rapids", "clear"]
    assert fight.field.theme == "wild"
    assert fight.field.features == (Feature("Old Well", (parse("C6"),), "⛲"),)
    integrity.validate_state(SYSTEMS["moment"], fight)
    assert codec.load("moment", codec.FORMAT, codec.dump(fight)).field == fight.field


def test_a_map_with_no_size_grows_to_hold_its_features():
    assert parse("T14") in build(feature=[{"name": "Tent", "at": "T14"}]).field


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"map": {"theme": "space"}}, "map: theme: .*dungeon, wild or town"),
        ({"feature": [{"name": "Well"}]}, r"feature 1 \(Well\): at: Say where"),
        ({"feature": [{"at": "A1"}]}, "feature 1: name: "),
        ({"feature": [WELL | {"icon": "well"}]}, "icon: .*Give one standard emoji"),
        ({"map": {"size": "2x2"}, "feature": [WELL]}, "at: .*not a hex on this map"),
        ({"feature": [WELL] * 101}, "100"),
        ({"feature": [WELL | {"at": "A1:BH60"}]}, "1,000 hexes"),
    ],
)
def test_a_mistake_in_the_look_of_a_map_is_refused_with_its_place(table, words):
    with pytest.raises(Refusal, match=words):
        build(**table)


@pytest.mark.parametrize(
    "changes",
    [
        {"theme": "space"},
        {"water": frozenset({0})},
        {"road": frozenset({4000})},
        {"features": (Feature("Well", ()),)},
        {"features": (Feature("Well", (-1,)),)},
        {"features": (Feature("Well", (0,), "x"),)},
        {"features": (Feature("a\nb", (0,)),)},
    ],
)
def test_an_edited_export_cannot_hold_a_map_that_play_could_not_make(changes):
    fight = build()
    fight.field = Field(**changes)
    with pytest.raises(Refusal):
        integrity.validate_state(SYSTEMS["moment"], fight)


def test_a_smaller_map_drops_what_it_has_no_room_for():
    field = build(map={"water": "A1 C6"}, feature=[WELL]).field.resized(2, 2)
    assert field == Field(2, 2, low=frozenset({0}), water=frozenset({0}))


@pytest.mark.parametrize(("kind", "like"), [("water", "low"), ("bridge", "clear"), ("road", "clear")])
def test_terrain_costs_what_its_like_does(kind, like):
    def cost_of_entering(terrain):
        game = Game(aria(), ogre("T20"), phase="movement")
        game.do(commands.Terrain(kind=terrain, hexes="C5"))
        return game.move("S", more=True)

    assert cost_of_entering(kind) == cost_of_entering(like) != cost_of_entering("high")


async def test_rapids_bar_the_way_and_cannot_go_on_a_fighter(table):
    await start(table)
    assert "Rapids cannot go on a fighter" in await table.refused("dn", "/dn terrain kind:rapids hexes:C2")
    await table.do("dn", "/dn terrain kind:rapids hexes:C3")
    assert "C3 is in the rapids" in await table.refused("ana", "/move to:C3")


@pytest.mark.parametrize("typed", ["Old Well", "the old well", "well"])
async def test_a_fighter_can_walk_to_a_feature_by_its_name(table, typed):
    await start(table, WELL)
    await table.do("ana", f'/move to:"{typed}"')
    assert (await table.of("Aria"))["at"] == "C6"


async def test_a_walk_to_a_far_feature_goes_part_of_the_way(table):
    await start(table, WELL | {"at": "AH9"})
    await table.do("ana", "/move to:well")
    assert parse("F1") < parse((await table.of("Aria"))["at"]) < parse("AH1")


async def test_a_walk_to_a_feature_on_a_wall_ends_beside_it(table):
    await start(table, WELL)
    await table.do("dn", "/dn terrain kind:w hexes:C6")
    await table.do("ana", "/move to:well")
    assert (await table.of("Aria"))["at"] == "C5"


async def test_a_feature_is_no_place_while_the_map_is_off(table):
    await start(table, WELL, options={"map": False})
    assert "no fighter in sight called" in await table.refused("ana", "/move to:well")


async def test_the_dn_lays_a_prop_puts_someone_there_and_clears_it(table):
    await start(table)
    await table.do("dn", "/dn terrain kind:campfire hexes:E5")
    await table.do("dn", "/dn place target:Ogre at:campfire")
    assert (await table.of("Ogre"))["at"] == "E5"
    await table.do("dn", "/dn terrain kind:clear hexes:E5")
    await table.refused("ana", "/move to:campfire")


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_the_dn_can_set_an_emoji_and_a_servers_own_is_refused(table, rules):
    await table.fight({"monster": "ogre"}, {"monster": "wolf", "side": "party"}, rules=rules)
    await table.do("dn", "/dn set target:Ogre stat:icon value::pig:")
    assert "Give one standard emoji" in await table.refused("dn", "/dn set target:Ogre stat:emoji value:<:orc:123>")


def test_the_map_keeps_only_the_marks_of_the_latest_step_that_was_told():
    game = Game(aria(), ogre("T20"), ogre("T2", name="Lurker", hidden=True), phase="movement")
    game.move("C5", more=True)
    game.move("C6", more=True)
    marks = game.fight.traces
    assert [trace.hexes for trace in marks] == [(parse("C5"), parse("C6"))]
    game.move("T3", who="Lurker")
    assert game.fight.traces == marks
    game.do(commands.Damage(target="Ogre", amount="1"))
    assert game.fight.traces == ()


def test_the_map_in_words_has_the_theme_the_water_and_the_places():
    words = describe_map(Scene(build(**SYSTEMS["moment"].scenarios["bridge"]).field, ()))
    for fact in ("in the wild", "Water: G6.", "Rapids, which block as walls do: G1 to G3", "Campfire (K7)"):
        assert fact in words
    assert "Walls" not in words


@pytest.fixture
async def drawn(tmp_path):
    """A table that draws pictures, and the list of the scenes that were drawn for private views."""
    scenes = []

    def record(scene):
        if scene.framing != "board":
            scenes.append(scene)
        return draw_map(scene)

    with patch.object(board, "draw_map", record):
        async with Table(tmp_path, pictures=True) as table:
            yield table, scenes


async def test_a_players_map_looks_at_their_fighter_and_offers_the_rest_of_a_wide_field(drawn):
    table, scenes = drawn
    await start(table, WELL)
    assert "Old Well" in (await table.do("ana", "/map")).private
    await table.do("ana", "click Whole field")
    await table.do("ana", "click Ogre")
    await table.do("ana", "/map near:well")
    assert [(scene.framing, scene.focus) for scene in scenes] == [
        ("personal", parse("C2")),
        ("whole", None),
        ("personal", parse("AN2")),
        ("personal", parse("C6")),
    ]
    assert all(scene.reach for scene in scenes)


async def test_someone_with_no_fighter_sees_the_whole_field_if_the_fighters_are_far_apart(drawn):
    table, scenes = drawn
    await start(table)
    await table.do("bo", "/map")
    assert [scene.framing for scene in scenes] == ["whole"]


async def test_the_map_button_on_a_panel_follows_the_fighter_that_was_picked(table):
    await table.fight(ARIA, ARIA | {"name": "Bran", "at": "H8"}, OGRE, to="movement")
    await table.do("ana", "click Act")
    await table.do("ana", "click Bran")
    assert "**Bran** is at H8" in (await table.do("ana", "click Map")).private


async def test_a_code_such_as_2go_names_a_fighter(table):
    await table.fight(ARIA, {"monster": "goblin", "count": 2})
    await table.do("dn", "/dn place target:2Go at:H8")
    assert (await table.of("Goblin 2"))["at"] == "H8"
