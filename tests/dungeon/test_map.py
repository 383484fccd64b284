"""The picture and the prose of a dungeon, for the players and for the DN."""

import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bot.chat.map import describe_map, draw_map, hex_width_on_screen, palette
from bot.chat.map.edge_marks import place_edge_marks
from bot.chat.map.frame import choose_layout
from bot.chat.map.picture import paint_map
from bot.rules import commands, view
from bot.rules.dungeon.commands import Explore
from bot.rules.grid.field import THEMES
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import parse
from bot.rules.scene import Fog, Landmark, Trace
from tests.chat.map.scenes import ANY_NAME, any_scene
from tests.dungeon.vault import DN, HALL, ORC, VAULT, Delve, vault
from tests.support.game import Game

FRAMINGS = ("board", "personal", "whole")
SECRETS = {
    "door": [{"at": "E4"}, {"at": "G4"}, {"at": "C7", "state": "secret"}],
    "trap": [{"at": "I4", "name": "Pit"}],
    "loot": [{"at": "K3", "name": "Chest", "items": ["5 gold"]}],
}
SECRET_FLOOR = {"size": "13x10", "floor": ["B2:D6", "E4:G4", "H2:L6", "C7:C9"]}


def with_secrets(rules="moment", **map_keys):
    """Return the vault with a secret door out of the Hall, and a trap, loot and two sleepers beyond its doors."""
    lurker = {"name": "Lurker", "monster": "orc", "at": "L2", "hidden": True}
    return vault(rules, foes=[ORC, lurker], map_keys=SECRET_FLOOR | map_keys, **SECRETS)


def other_vault(rules="moment"):
    """Return a far larger dungeon, which is the same as the vault only up to the second door."""
    return vault(
        rules,
        foes=[ORC | {"name": "Troll", "at": "BA70"}],
        map_keys={"size": "100x100", "floor": ["B2:D6", "E4:G4", "H4:H70", "H70:CA80"], "water": ["H6:H9"]},
        room=[{"name": "Lake", "hexes": "H70:CA80"}, HALL],
        door=[{"at": "G4", "state": "locked"}, {"at": "E4"}],
        feature=[{"name": "Well", "at": "H8"}],
    )


def dn_scene(delve):
    return view.view(delve.fight, DN.user).scene


def colour_at(scene, at):
    """Return the mean colour of a patch at the top of a hex, which is clear of its name."""
    layout = choose_layout(scene)
    assert layout.shows(parse(at))
    x, y = layout.centre(parse(at))
    y -= round(layout.radius * 0.55)
    return paint_map(scene).crop((x - 4, y - 4, x + 4, y + 4)).reduce(8).getpixel((0, 0))


@pytest.mark.parametrize("theme", THEMES)
def test_sight_memory_walls_and_the_unknown_all_look_different(theme):
    delve = Delve(with_secrets(theme=theme))
    bright = colour_at(delve.public.scene, "D6")
    delve.manage("door", "E4")
    delve.move("F4")
    scene = delve.public.scene
    assert sum(colour_at(scene, "D6")) < 0.7 * sum(bright)
    assert colour_at(scene, "G6") == colour_at(scene, "H2") == palette.INK  # rock, and a room's floor
    assert colour_at(scene, "A4") != palette.INK
    red, green, blue = colour_at(replace(dn_scene(delve), framing="whole"), "J2")
    assert blue > red > green  # violet


@pytest.mark.parametrize("change", [{"kind": "loot"}, {"state": "open"}, {"state": "locked"}, {"state": "secret"}])
def test_each_kind_of_landmark_is_drawn_differently(change):
    scene = Delve(vault()).public.scene
    door = next(landmark for landmark in scene.landmarks if landmark.kind == "door")
    pictures = [draw_map(replace(scene, landmarks=(each,))) for each in (door, replace(door, **change))]
    assert pictures[0] != pictures[1]


def test_the_dns_map_marks_traps_sleepers_and_rooms():
    scene = replace(dn_scene(Delve(with_secrets())), framing="whole")
    trap = next(landmark for landmark in scene.landmarks if landmark.kind == "trap")
    orc = next(token for token in scene.tokens if token.name == "Orc")
    room = next(landmark for landmark in scene.landmarks if landmark.name == "Vault")
    traps = [trap, replace(trap, state="found", is_known=True), replace(trap, state="sprung", is_known=True)]
    scenes = [replace(scene, landmarks=(each,)) for each in (*traps, room, replace(room, is_known=True))]
    scenes += [
        replace(scene, tokens=(each,)) for each in (orc, replace(orc, peaceful=True), replace(orc, asleep=False))
    ]
    assert len(set(map(draw_map, scenes))) == len(scenes)


def test_a_name_that_the_typeface_lacks_is_left_off():
    scene = Delve(vault()).public.scene

    def with_name(name):
        landmarks = [replace(each, name=name) if each.kind == "room" else each for each in scene.landmarks]
        return draw_map(replace(scene, landmarks=tuple(landmarks)))

    assert with_name("広間") == with_name("") != with_name("Hall") == with_name("🔥 Hall")


@pytest.mark.parametrize("rules", ["moment", "drn"])
def test_dungeons_that_differ_only_where_nobody_has_looked_give_the_same_picture_and_words(rules):
    def shown(table):
        delve = Delve(table, begin=False)
        scenes = [delve.public.scene]
        delve.do(DN, commands.Begin())
        scenes.append(delve.public.scene)
        delve.manage("door", "E4")
        delve.move("F4")
        scenes.append(delve.public.scene)
        framed = [replace(scene, framing=framing) for scene in scenes for framing in FRAMINGS]
        return [(draw_map(scene), describe_map(scene)) for scene in framed]

    assert shown(with_secrets(rules)) == shown(other_vault(rules))


def test_the_edge_of_the_map_looks_like_any_wall():
    def picture(size):
        table = vault(map_keys={"size": size, "floor": ["B2:D6", "E6:L6"], "start": "D6"}, room=[HALL], door=[])
        return draw_map(Delve(table).public.scene)

    assert picture("12x6") == picture("30x30")


def test_a_trace_in_the_unknown_and_a_change_of_the_dns_are_not_shown():
    scene = Delve(vault()).public.scene
    traced = replace(scene, traces=(Trace("hit", (parse("B4"), parse("J4"))), Trace("change", (parse("D6"),))))
    assert (draw_map(traced), describe_map(traced)) == (draw_map(scene), describe_map(scene))


def far_corner():
    """Return a dungeon of 100 by 100 that the Party enters far from A1, by a long passage."""
    floor = ["CA90:CE94", "AA92:BZ92", "B2:D6"]
    return Delve(vault(map_keys={"size": "100x100", "floor": floor, "start": "CC92"}, room=[], door=[]))


def test_far_from_a1_the_board_is_large_enough_to_read_and_shows_the_party_in_its_room():
    scene = far_corner().public.scene
    layout = choose_layout(scene)
    assert hex_width_on_screen(scene) >= 26
    assert all(layout.shows(parse(at)) for at in ("CA90", "CC92", "CE94"))


def test_a_players_whole_field_is_cropped_to_what_is_known_on_every_side():
    table = vault(map_keys={"size": "100x100", "floor": ["BA50:BE54"], "start": "BC52"}, room=[], door=[])
    layout = choose_layout(replace(Delve(table).public.scene, framing="whole"))
    assert layout.bounds.corners() == (parse("AZ49"), parse("BF55"))
    assert layout.width == 810


def test_the_board_follows_a_scout_and_marks_the_rest_at_its_edge():
    delve = far_corner()
    delve.move("BA92", alone=True)
    scene = delve.public.scene
    layout = choose_layout(scene)
    assert layout.shows(parse("BA92"))
    assert [token.name for group in place_edge_marks(layout, scene.tokens).values() for token in group] == ["Bo"]


def test_sleepers_neither_pull_the_dns_map_away_nor_crowd_its_edge():
    scene = replace(dn_scene(Delve(other_vault())), framing="personal")
    layout = choose_layout(scene)
    assert layout.shows(parse("B4"))
    assert not place_edge_marks(layout, scene.tokens)


def test_the_prose_tells_players_what_they_know_and_the_dn_the_secrets_too():
    loot = [*SECRETS["loot"], {"at": "C2", "name": "Belt", "items": ["1 gold"]}]
    delve = Delve(with_secrets() | {"loot": loot})
    words = describe_map(delve.public.scene)
    for line in ("The Party is in Hall.", "Doors: E4 (closed).", "Loot: Belt at C2."):
        assert line in words.split("\n")
    for secret in ("A1", "Walls", "C7", "Pit", "Chest", "Orc", "Lurker", "Vault"):
        assert secret not in words
    dn_lines = describe_map(dn_scene(delve), 2500).split("\n")
    assert "Secret doors: C7." in dn_lines
    assert "Armed traps: Pit at I4." in dn_lines
    assert "Asleep: Orc at J4 and Lurker at L2 (hidden)." in dn_lines
    assert "Not yet seen: the closed door at G4, Vault (J4) and Chest at K3." in dn_lines


def test_the_prose_names_the_ways_on_a_climb_and_each_part_of_a_split_party():
    table = vault(door=[{"at": "E4"}], feature=[{"name": "Rope", "at": "D2", "climb": 20}])
    delve = Delve(table)
    delve.manage("door", "E4")
    words = describe_map(delve.public.scene, 2500)
    assert "Rope (D2, 20 ft to climb)" in words
    assert "Open doors: E4." in words
    assert "\nUnexplored: " in words
    delve.move("I4", alone=True)
    assert "The Party: Aria in Vault; Bo in Hall." in describe_map(delve.public.scene)


@settings(max_examples=40, deadline=None)
@given(any_scene(), ANY_NAME, st.booleans())
def test_any_fogged_scene_can_be_drawn_and_described(scene, room_name, is_lifted):
    visible = HexSet([*scene.reach, *(token.at for token in scene.tokens)]).with_neighbours()
    known = visible | HexSet(scene.in_range).with_neighbours()
    landmarks = [Landmark("door", at, state="closed") for at in scene.path]
    landmarks += [Landmark("room", at, room_name, hexes=known) for at in scene.in_range]
    field = scene.field.restricted_to(known)
    scene = replace(scene, field=field, fog=Fog(known, visible, is_lifted), landmarks=tuple(landmarks))
    assert draw_map(scene).startswith(b"\x89PNG")
    assert 0 < len(describe_map(scene, 500)) <= 500
    assert scene.focus is None or choose_layout(scene).shows(scene.focus)


# Through the bot


async def start(table, scenario, *, verb="start"):
    """Have the DN load a scenario, and unless it is a draft, seat the players and begin."""
    files = {"vault.json": json.dumps(scenario).encode()}
    outcome = await table.do("dn", f"/encounter {verb} file:vault.json", files=files)
    if verb == "start":
        await table.do("ana", "/status")
        await table.do("ben", "/status")
        outcome = await table.do("dn", "/encounter begin")
    return outcome


async def test_nothing_that_a_player_can_ask_to_see_depends_on_the_unseen(tmp_path):
    goblin = {"name": "Goblin", "monster": "goblin", "at": "F4"}

    async def shown(scenario, folder):
        folder.mkdir()
        scenario["fighter"].append(goblin)
        views = []
        async with Game(folder, pictures=True) as table:

            async def look(line):
                outcome = await table.type("ana", line)
                views.append((line, outcome.ok, outcome.private, dict(outcome.files), dict(table.board().files)))

            await start(table, scenario)
            for near in ("Bo", "Hall", "E4", "J4", "CA80", "Well", "Lake", "Vault", "Orc", "Troll"):
                await look(f"/map near:{near}")
            await look("/status")
            await table.do("ana", "/manage action:door at:E4")
            await table.do("dn", "/encounter next to:movement")
            for line in ("/map", "click Act", "click Step by step", "click ⬆️ N"):
                await look(line)
        return views

    views = await shown(with_secrets(), tmp_path / "first")
    assert views == await shown(other_vault(), tmp_path / "second")
    with_pictures = [line for line, _, _, files, _ in views if files]
    assert with_pictures == [
        *("/map near:Bo", "/map near:Hall", "/map near:E4"),
        *("/map", "click Step by step", "click ⬆️ N"),
    ]


async def test_a_player_exploring_is_shown_no_reach_and_cannot_look_into_the_dark(table):
    await start(table, with_secrets())
    words = (await table.do("ana", "/map")).private
    assert "**Aria** is at B4." in words
    assert "reach" not in words
    assert "The Party has not seen “J4”" in await table.refused("ana", "/map near:J4")
    assert "The Party is in Hall" in (await table.do("ana", "/status")).private


async def test_the_dn_sees_a_large_draft_whole_and_taps_to_look_at_a_room(tmp_path):
    async with Game(tmp_path, pictures=True) as table:
        assert (await start(table, other_vault(), verb="prepare name:Lake")).files
        whole = await table.do("dn", "click Look closer")
        close_up = await table.do("dn", "click Lake")
        assert whole.files["map.png"] != close_up.files["map.png"]
        assert "Whole field" in close_up.private


async def test_a_portrait_does_not_stop_a_map_that_has_sleepers_on_it(tmp_path):
    face = io.BytesIO()
    Image.new("RGB", (64, 64), "green").save(face, "PNG")
    async with Game(tmp_path, pictures=True) as table:
        await start(table, with_secrets())
        before = (await table.do("dn", "/map")).files["map.png"]
        await table.do("dn", "/portrait as:Aria image:face.png", files={"face.png": face.getvalue()})
        assert (await table.do("dn", "/map")).files["map.png"] != before


async def test_a_player_sees_the_whole_of_what_is_known_whatever_else_there_is(tmp_path):
    async def whole_field(folder, size, floor):
        folder.mkdir()
        map_keys = {"size": size, "floor": ["B2:Z6", *floor]}
        async with Game(folder, pictures=True) as table:
            await start(table, vault(map_keys=map_keys, room=[HALL, VAULT], door=[]))
            await table.do("ana", "/map")
            outcome = await table.do("ana", "click Whole field")
            return outcome.private, outcome.files["map.png"]

    assert await whole_field(tmp_path / "a", "27x7", []) == await whole_field(tmp_path / "b", "90x90", ["B20:CA80"])


def test_a_foe_at_peace_is_not_called_asleep():
    delve = Delve(vault(foes=[ORC]))
    delve.move("beyond E4")
    delve.do(DN, Explore())
    prose = describe_map(delve.public.scene)
    assert "At peace" in prose and "Asleep" not in prose
