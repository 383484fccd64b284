"""Stocking a dungeon: the plan against the rules alone, and then the button through the cogs."""

import random
import re

import pytest

from benchmarks.one_page import large_export
from bot.rules import commands, visibility
from bot.rules.grid import hexes
from bot.rules.refusal import Refusal
from bot.rules.stocking import layout
from bot.rules.stocking.planning import Planner
from bot.service import stocking
from tests.dungeon.test_one_page import as_file, both_systems, delve, export
from tests.dungeon.vault import ANA, DN, ORC, Delve, vault

START = "/encounter start file:a.json"
PREPARE = "/encounter prepare name:Tomb file:a.json"


def plan(game, seed=0, weight=0.85):
    library = game.system.sheets.starter
    return Planner(game.system, game.fight, library, random.Random(seed).randrange).plan(weight)


def halls(rules="moment", **options):
    """Return twelve rooms in play, with a Party of four."""
    return delve(large_export(across=3, down=4), rules, **{"size": 4, **options})


def health(game, room):
    """Return the health of all of a room's monsters, which is a measure of danger that the planner does not use."""
    fight = game.fight
    area = next(each.hexes for each in fight.dungeon.rooms if each.name == room.room)
    return sum(foe.life for foe in fight.sleepers if foe.at in area)


@both_systems
@pytest.mark.parametrize("seed", range(4))
def test_the_entrance_is_safe_some_rooms_are_empty_and_the_last_is_the_richest(rules, seed):
    game = halls(rules, begin=False)
    stock = plan(game, seed)
    assert game.do(DN, stock) == ""
    game.do(DN, commands.Begin())
    assert game.fight.mode == "explore"
    first, *rooms = game.fight.dungeon.rooms
    last, *others = stock.rooms
    assert last.room == next(room.name for room in rooms if room.note.startswith("The last room."))
    assert first.name not in [room.room for room in stock.rooms]
    assert 4 <= sum(bool(room.monsters) for room in stock.rooms) <= 6
    assert all(room.loot.items[0].count < last.loot.items[0].count for room in others if room.loot)
    assert {item.shelf for item in last.loot.items} > {"", "potion"}
    assert all(len({name for name, _ in room.monsters}) <= 2 for room in stock.rooms)


@both_systems
def test_danger_grows_with_depth_and_with_the_party(rules):
    totals = dict.fromkeys(("near", "far", "last", "last for two"), 0)
    for seed in range(6):
        game, pair = halls(rules), halls(rules, size=2)
        stock, pair_stock = plan(game, seed), plan(pair, seed)
        game.do(DN, stock)
        pair.do(DN, pair_stock)
        last, near, *_, far = (room for room in stock.rooms if room.monsters)
        for key, room in (("near", near), ("far", far), ("last", last)):
            totals[key] += health(game, room)
        totals["last for two"] += health(pair, pair_stock.rooms[0])
    assert totals["near"] < totals["far"] < totals["last"] > totals["last for two"]


def test_the_undead_keep_to_themselves():
    undead = {"Skeleton", "Zombie", "Ghoul", "Wight"}
    game = halls()
    groups = [{name for name, _ in room.monsters} for seed in range(8) for room in plan(game, seed).rooms]
    haunted = [group for group in groups if group & undead]
    assert any(len(group) > 1 for group in haunted)
    assert all(group <= undead for group in haunted)


def test_players_see_no_difference_and_a_second_stocking_is_refused():
    game = halls()
    stock = plan(game)
    before = game.public
    with pytest.raises(Refusal, match="Only this encounter's DN"):
        game.do(ANA, stock)
    game.do(DN, stock)
    assert game.public == before
    with pytest.raises(Refusal, match="stocked already"):
        game.do(DN, stock)


def test_a_room_that_has_been_seen_or_has_foes_is_left_alone():
    game = delve(export())
    game.move("beyond BC50")
    assert len(game.fight.progress.rooms_seen) == 2
    game.move("AY50")
    assert [hexes.label(room.loot.at)[-2:] in ("53", "54") for room in plan(game).rooms] == [True]
    with pytest.raises(Refusal, match="No room is left to stock"):
        plan(Delve(vault(foes=[ORC])))


def test_a_room_that_changes_while_the_plan_is_made_is_left_alone():
    game = halls()
    stock = plan(game)
    last, changed, *_ = stock.rooms
    game.do(DN, commands.Add(entry={"monster": "rat", "at": changed.room}))
    before = game.fight
    game.do(DN, stock)
    assert changed.room not in game.outcome.events[0].rooms
    game.fight = before
    game.do(DN, commands.Add(entry={"monster": "rat", "at": last.room}))
    with pytest.raises(Refusal, match="changed while"):
        game.do(DN, stock)


def test_where_foes_do_not_sleep_they_are_hidden():
    game = Delve(vault(explore=False, map_keys={"fog": False}), begin=False)
    game.do(DN, plan(game))
    assert layout.all_foes(game.fight) == visibility.hidden_fighters(game.fight) != []


# Through the cogs


@pytest.fixture(autouse=True)
def short_forecasts(monkeypatch):
    monkeypatch.setattr("bot.service.forecasts.FIGHTS", 12)


def public_messages(table):
    return [(message.id, message.text) for message in table.messages() if message.only_for is None]


@both_systems
async def test_one_tap_stocks_for_the_party_in_secret_and_undo_takes_it_back(table, rules):
    await table.make_party("ana", "ben", rules=rules)
    await table.do("dn", START, files=as_file(export()))
    before = public_messages(table)
    report = (await table.do("dn", "click Stock it")).private
    assert "for **The Lanterns** as they stand now" in report
    assert re.search(r"The Party won \*\*\d+%\*\* of \d+ fights", report)
    assert "gold" in report
    assert "automatic" in (await table.do("dn", "click Make all foes automatic")).private
    assert not {"Stock it", "Stock the dungeon"} & set((await table.do("dn", "/dn panel")).messages[0].labels)
    await table.do("dn", "/undo")
    await table.do("dn", "/undo")
    assert public_messages(table) == before
    assert "Stock it" in (await table.do("dn", "/dn panel")).messages[0].labels


async def test_a_draft_is_stocked_for_ready_mades_who_are_not_left_in_it(table):
    await table.do("dn", PREPARE, files=as_file(export()))
    assert "for four ready-made characters" in (await table.do("dn", "click Stock it")).private
    await table.do("dn", "click Make all foes automatic")
    assert not public_messages(table)
    await table.do("dn", "click Start here")
    assert {fighter.get("asleep") for fighter in (await table.state())["fighters"].values()} == {True}
    assert "Stock it" not in (await table.do("dn", "/dn panel")).messages[0].labels


async def test_a_draft_is_stocked_for_the_party_of_its_channel(table):
    await table.make_party("ana")
    await table.do("dn", PREPARE, files=as_file(export()))
    assert "for **The Lanterns**" in (await table.do("dn", "click Stock the dungeon")).private


async def test_a_room_that_the_party_would_lose_is_eased(table, monkeypatch):
    """The first weight is that of several dragons, and the second that of a few rats."""
    monkeypatch.setattr(stocking, "HARDEST_WEIGHTS", (8, 0.15))
    await table.do("dn", START, files=as_file(vault()))
    report = (await table.do("dn", "click Stock it")).private
    assert "for the Party side" in report
    assert "I eased it" in report
    assert not re.search("Dragon|Giant |Troll|Ogre", report)


async def test_a_party_that_is_down_is_refused_with_a_way_back(table):
    await table.do("dn", START, files=as_file(vault()))
    await table.do("dn", "/dn damage target:party amount:99")
    await table.do("dn", "/dn panel")
    assert "Heal them" in (await table.type("dn", "click Stock it")).private
    assert "Stock it" in (await table.do("dn", "click DN panel")).messages[0].labels


@pytest.mark.parametrize(("member", "is_drawn"), [("dn", True), ("ana", False)])
async def test_only_monsters_that_the_dn_may_use_are_drawn(table, monkeypatch, member, is_drawn):
    """No monster is as light as this weight, so the weakest is taken, which is the Gnat for those who have it."""
    monkeypatch.setattr(stocking, "HARDEST_WEIGHTS", (0,))
    await table.do("dn", '/library add kind:monster name:Gnat details:"life=1, strike=1, damage=1"')
    await table.do(member, START, files=as_file(export()))
    assert ("Gnat" in (await table.do(member, "click Stock it")).private) == is_drawn
