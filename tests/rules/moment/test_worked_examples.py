"""The rulebook's worked examples."""

from bot.rules.commands import Defend
from tests.rules.moment.game import Game, aria, ogre, refused


def test_arias_derived_values():
    game = Game(aria())
    expected = {
        "life_force": 30,
        "quanta": 21,
        "detect_danger": 12,
        "missile_strike": 13,
        "melee_strike": 14,
        "magic_strike": 10,
        "melee_damage": 3,
        "missile_damage": 2,
        "dar": 5,
        "beats": 10,
    }
    assert {stat: game.value(stat) for stat in expected} == expected


def test_aria_may_learn_what_she_has_twelve_in():
    game = Game(aria(learned=["Skullduggery", "Healer"]))
    card = dict(game.system.sheets.card(game.fight, game["Aria"]).sections)
    assert [line.split(":")[0] for line in card["Learned"]] == ["Skullduggery 13", "Healer 12"]
    with refused("Healer needs a value of 12.*= 11"):
        Game(aria(learned=["Healer"], intellect=9))


def test_aria_read_literally():
    assert Game(aria(), derived="literal").value("melee_strike") == 22


def test_aria_in_the_advanced_table():
    game = Game(aria(), armor_table="advanced")
    assert (game.value("dar"), game.value("beats")) == (10, 8)


def test_a_long_sword_hits():
    game = Game(aria(), ogre(), phase="melee")
    message = game.strike("14 3 4")
    assert "for **11**" in message
    assert "roll 14 or less (Melee Strike 14): rolled 14 · damage 10 (2d6+3: 3, 4) + 3 Might − 2 DAR" in message
    assert game.life("Ogre") == 19


def test_a_miss_leaves_no_management_action():
    game = Game(aria(), ogre(), phase="melee")
    assert "misses" in game.strike("15")
    with refused("no Management action"):
        game.manage("search")


def test_a_short_bow_at_seven_hexes_has_the_range_bonus():
    game = Game(aria(), ogre("C11"), phase="missile", range_bonus=True)
    message = game.strike("15 1")
    assert "for **3**" in message and "roll 15 or less" in message
    assert "rolled 15 · damage 3 (1d6+2: 1) + 2 Agility − 2 DAR" in message


def test_a_short_bow_at_eight_hexes_has_no_range_bonus():
    game = Game(aria(), ogre("C12"), phase="missile", range_bonus=True)
    game.strike("14")
    assert (game.needs, game.life("Ogre")) == ([13], 30)


def test_a_reckless_hit_draws_a_riposte():
    game = Game(aria(), ogre(), phase="melee", reckless=True)
    message = game.strike("10 2 2 1 1 15 1 1 1 1", option="reckless")
    assert "for **10**" in message and "damage 7 (2d6+3: 2, 2) + 3 Might + 2 Reckless (2d6: 1, 1) − 2 DAR" in message
    assert "harmlessly" in message and "damage 4 (4d6: 1, 1, 1, 1) − 5 DAR" in message
    assert (game.needs, game.life("Ogre"), game.life("Aria")) == ([10, 15], 20, 30)


def test_exploit_strikes_twice():
    game = Game(aria(), ogre(), phase="melee", exploit=True)
    game.strike("5 1 1 16 2 2", option="exploit")
    assert [(f["needs"], f["damage"]) for f in game.facts("strike")] == [(14, 6), (16, 8)]
    assert game.life("Ogre") == 16


def test_aria_defends():
    game = Game(aria(), ogre(), phase="melee", defend=True)
    game.act(Defend)
    assert "misses" in game.ogre_strikes("10")
    assert game.needs == [9]


def test_a_great_blow_knocks_the_ogre_back():
    game = Game(aria(), ogre(), phase="melee", knock_back=True)
    game.strike("2 6 6 11")
    assert (game.life("Ogre"), game.at("Ogre"), game.has_condition("Ogre", "shaken")) == (14, "C6", True)
