"""Importing a One Page Dungeon. The entrance, at (0, 0), is AY50, so (1, 0) is AZ50 and (2, -1) is BA49.

    0 1 2 3 4 5 6 7 8 9
-1    . . .       . . .
 0  < . . . + . + . . . >       < and > are stairs, + is a door, and S a secret one.
 1    . . .       . . .
 2      S
 3    . . .
 4    . . .
"""

import json

import pytest

from benchmarks.one_page import large_export
from bot.files import one_page
from bot.rules import prompt
from bot.rules.grid import hexes
from bot.rules.refusal import Refusal
from tests.dungeon.vault import ANA, HEROES, Delve

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])


def rect(x, y, w=1, h=1, **keys):
    return {"x": x, "y": y, "w": w, "h": h, **keys}


def door(x, y, kind):
    return {"x": x, "y": y, "dir": {"x": 1, "y": 0}, "type": kind}


def export(*, first_door=1, **keys):
    """Return the export in the picture above, with any keys replaced."""
    doors = [door(0, 0, 3), door(4, 0, first_door), door(6, 0, 5), door(2, 2, 6), door(10, 0, 8)]
    rooms = [rect(1, -1, 3, 3), rect(7, -1, 3, 3, ending=True), rect(1, 3, 3, 2, rotunda=True)]
    return {
        "version": "1.2.4b",
        "title": "The Salt Tomb",
        "story": "Nobody has come back.",
        "rects": [*rooms, rect(5, 0), *(rect(each["x"], each["y"]) for each in doors)],
        "doors": doors,
        "notes": [
            {"text": "A *cursed* ring.", "ref": "1", "pos": {"x": 2.5, "y": 0.5}},
            {"text": "A throne.", "ref": "2", "pos": {"x": "8.5", "y": -0.5}},
        ],
        "columns": [{"x": 2.5, "y": 1}],
        "water": [{"x": 1, "y": 1}, {"x": 0, "y": 1}, {"x": 4, "y": 0}],
        **keys,
    }


def as_file(document):
    return {"a.json": json.dumps(document).encode()}


def delve(document, rules="moment", *, begin=True, size=1):
    """Return the export in play, with Ana's Aria and any others in the Party."""
    heroes = [{"character": HEROES[rules][0], "name": "Aria", "player": "ana"}]
    heroes += [{"character": HEROES[rules][1]}] * (size - 1)
    return Delve({**one_page.to_scenario(document), "rules": rules, "fighter": heroes}, begin=begin)


def test_squares_become_floor_doors_water_and_stairs():
    fight = delve(export(), begin=False).fight
    doors = {hexes.label(door.at): door.state for door in fight.dungeon.doors}
    assert doors == {"BC50": "closed", "BE50": "closed", "BA52": "secret"}
    assert len(fight.field.open_hexes) == 9 + 9 + 6 + 3
    assert set(map(hexes.label, fight.field.water)) == {"AZ51"}
    features = {feature.name: list(map(hexes.label, feature.hexes)) for feature in fight.field.features}
    assert features == {"Stairs out": ["AY50"], "Stairs down": ["BI50"]}
    assert [room.note for room in fight.dungeon.rooms] == [
        "Note 1: A *cursed* ring.",
        "The last room.\nNote 2: A throne.",
        "",
    ]
    assert not any(room.text for room in fight.dungeon.rooms)


@pytest.mark.parametrize(
    ("kinds", "state"),
    [
        *(((kind,), None) for kind in (0, 2, 3, 8, 9)),
        *(((kind,), "closed") for kind in (1, 4, 5, 7)),
        ((8, 4), "closed"),
        ((6, 1), "secret"),
        ((8, 6), "secret"),
    ],
)
def test_each_type_of_door(kinds, state):
    table = one_page.to_scenario(export(doors=[door(4, 0, kind) for kind in kinds]))
    assert table["door"] == ([{"at": "BC50", "state": state}] if state else [])
    assert state != "secret" or "Stairs down" not in str(table["feature"])


def test_what_lies_beyond_the_first_door_changes_no_name_that_players_see():
    small = export()
    large = export(rects=[*small["rects"], rect(10, -40, 30, 40), rect(-45, 5, 48, 2)])
    first, second = delve(small), delve(large)
    assert first.at("Aria") == second.at("Aria") == "AY50"
    assert first.fight.progress.rooms_seen == second.fight.progress.rooms_seen
    assert first.public == second.public


@pytest.mark.parametrize(("length", "start"), [(48, "AY50"), (49, "AI50"), (64, "AI50"), (65, "S50"), (97, "B50")])
def test_the_entrance_moves_only_in_large_steps_to_make_room(length, start):
    assert one_page.to_scenario({"rects": [rect(0, 0), rect(1, 0, length, 2)]})["map"]["start"] == start


@pytest.mark.parametrize("mirror", [1, -1])
def test_rooms_that_meet_at_a_corner_stay_apart(mirror):
    """The first room's corner (2, ±1) touches the second's, and the proper way between them is through a door."""

    def mirrored(x, y, w=1, h=1):
        return rect(x, y if mirror == 1 else 1 - y - h, w, h)

    rects = [mirrored(0, 0, 3, 2), mirrored(3, 2, 2, 2), mirrored(0, 2), mirrored(0, 3, 3, 1)]
    game = delve({"rects": rects, "doors": [door(0, 2 * mirror, 1)]}, begin=False)
    first, second = game.fight.dungeon.rooms
    assert not first.hexes.with_neighbours() & second.hexes


def test_a_party_too_large_for_the_entrance_overflows_behind_its_door_and_not_through_a_wall():
    rects = [rect(0, 0, 4, 1), rect(4, -1, 2, 5), rect(0, 2, 4, 2)]
    game = delve({"rects": rects, "doors": [door(3, 0, 1)]}, size=4, begin=False)
    assert hexes.label(list(game.fight.fighters.values())[-1].at).startswith("BC")


def take_offer(game, start):
    """Take the first of Aria's offers whose label starts so."""
    offers = prompt.offers(game.fight, game.fight.fighters["Aria"], ANA.user, game.system.sheets.starter)
    return game.do(ANA, next(offer.command for offer in offers if offer.label.startswith(start)))


@both_systems
def test_a_secret_door_on_the_only_way_opens_to_a_stone_with_no_dice(rules):
    game = delve(export(first_door=6), rules)
    game.move("BA50")
    assert game.map["doors"]["BC50"] == "secret"
    assert "hidden door" in take_offer(game, "Use Loose stone")
    assert not game.outcome.faces
    assert (game.map["doors"]["BC50"], game.map["doors"]["BA52"]) == ("open", "secret")
    take_offer(game, "Door")
    assert "BG50" in game.map["known"]


def test_the_largest_that_a_map_holds_has_a_name_for_every_room():
    assert len(delve(large_export(across=10, down=11), begin=False).fight.dungeon.rooms) == 110


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rects": []}, "rects: It is missing or empty"),
        ({"rects": "many"}, "rects: This should be a list"),
        ({"rects": [rect(0, 0), {"x": 1, "y": 0, "w": 2}]}, "rects 2: h: It is missing"),
        ({"rects": [rect(0, 0, 0, 2)]}, "rects 1: w: It is at least 1"),
        ({"rects": [rect(0.5, 0, 2, 2)]}, "rects 1: x: “0.5” is not a whole number"),
        ({"rects": [rect(0, 0, 99, 2)]}, "99 squares wide and 2 tall, and a map holds 98"),
        ({"rects": [rect(0, 0, 10**8, 10**8)]}, "Generate a smaller dungeon"),
        ({"rects": [rect(0, 0, 98, 98)] * 3}, "many times over"),
        ({"rects": [rect(0, 0)] * 2001}, "at most 2,000"),
        ({"rects": [rect(1, 1, 2, 2)]}, r"no floor at \(0, 0\)"),
        ({"rects": [rect(0, 0, 5, 1)], "doors": []}, "None is a room"),
        ({"rects": [rect(0, 0), rect(5, 5, 2, 2)], "doors": []}, "rects 2: No floor joins this room"),
        ({"doors": [door(4, 0, 10)]}, "doors 1: type: I know the types 0 to 9"),
        ({"doors": [door(4, 1, 1)]}, r"doors 1: It is at \(4, 1\), where there is no floor"),
        ({"notes": [{"text": "x", "pos": {"x": float("nan"), "y": 0}}]}, "notes 1: pos: x"),
        ({"notes": [{"text": "x" * 1500, "pos": {"x": 1, "y": 0}}]}, "notes 1: A room's notes have at most"),
        ({"water": [7]}, "water 1: This should be a table"),
    ],
)
def test_a_broken_export_is_refused_with_its_place(keys, message):
    with pytest.raises(Refusal, match=f"^One Page Dungeon: .*{message}"):
        one_page.to_scenario(export(**keys))


@both_systems
async def test_a_party_enters_an_export_and_only_the_dn_reads_its_notes(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", "/encounter start file:a.json", files=as_file(export()))
    assert "cursed" in (await table.do("dn", "/encounter begin")).private
    assert (await table.state())["phase"] == "explore"
    public = "\n".join(message.text for message in table.messages() if message.only_for is None)
    assert "The Salt Tomb" in public
    assert "Nobody has come back." in public
    assert "cursed" not in public


async def test_an_export_becomes_a_draft_by_the_rules_asked_for(table):
    await table.do("dn", "/encounter prepare name:Tomb rules:drn file:a.json", files=as_file(export()))
    await table.do("dn", "click Start here")
    assert "DRN" in "".join(message.text for message in table.messages() if message.only_for is None)


async def test_another_programs_map_and_a_broken_export_are_refused(table):
    foreign = as_file({"format": 0.3, "resolution": {}, "portals": []})
    assert "only the JSON export of One Page" in await table.refused(
        "dn", "/encounter start file:a.json", files=foreign
    )
    broken = as_file({key: value for key, value in export().items() if key != "rects"})
    assert "rects: It is missing" in await table.refused("dn", "/encounter start file:a.json", files=broken)
