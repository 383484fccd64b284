"""Facing, strikes from the rear, and bushwhacking."""

import pytest

from bot.rules.grid.hexes import DIRECTIONS
from tests.rules.moment.game import Game, aria, bran, ogre, refused


def facing(game, name):
    """Return the compass direction that the fighter faces."""
    return DIRECTIONS[game[name].facing]


def aria_behind_ogre(*others, **setup):
    """Return a fight in Melee, with rear attacks on and the Ogre's back to Aria."""
    return Game(aria(), ogre(facing="S"), *others, phase="melee", **{"rear_attack": True} | setup)


@pytest.mark.parametrize(("faces", "needs"), {"N": 14, "NE": 14, "NW": 14, "SE": 18, "S": 18, "SW": 18}.items())
def test_three_hexes_are_front_and_three_are_rear(faces, needs):
    game = Game(aria(), ogre(facing=faces), phase="melee", rear_attack=True)
    game.give_condition("Ogre", "held")
    game.strike("20")
    assert (game.needs, facing(game, "Ogre")) == ([needs], faces)


def test_a_free_target_turns_and_denies_the_bonus():
    game = aria_behind_ogre()
    game.strike("20")
    assert (game.needs, facing(game, "Ogre")) == ([14], "N")


@pytest.mark.parametrize("condition", ["pinned", "held", "surprised"])
def test_the_pinned_held_and_surprised_cannot_turn(condition):
    for switch, needs in ((True, 18), (False, 14)):
        game = aria_behind_ogre(rear_attack=switch)
        game.give_condition("Ogre", condition)
        game.strike("20")
        assert game.needs == [needs]


@pytest.mark.parametrize(("first", "needs"), [("1 1", 18), ("20", 14)])
def test_a_hit_pins_even_if_dar_stops_it_all(first, needs):
    game = aria_behind_ogre(bran("C6"))
    game.strike(first, who="Bran")
    assert game.life("Ogre") == 30
    game.strike("20")
    assert game.needs == [needs]


def test_a_pin_ends_with_the_moment():
    game = aria_behind_ogre()
    game.strike("1 1 1")
    game.next_moment()
    assert not game.has_condition("Ogre", "pinned")


def test_monsters_strike_from_the_rear_too():
    game = Game(aria(facing="N"), ogre(), phase="melee foe", rear_attack=True)
    game.give_condition("Aria", "held")
    game.ogre_strikes("20")
    assert game.needs == [16]


def test_a_missile_gets_no_bonus_and_turns_nobody_but_pins():
    game = Game(aria(), ogre("C9", facing="S"), phase="missile", rear_attack=True)
    game.strike("1 1")
    assert (game.needs, facing(game, "Ogre"), game.has_condition("Ogre", "pinned")) == ([13], "S", True)


@pytest.mark.parametrize(("face", "faces"), [("", "N"), ("sw", "SW"), ("Ogre", "S")])
def test_a_mover_faces_its_last_step_or_its_choice(face, faces):
    game = Game(aria(), ogre("C9"), phase="movement")
    game.move("C2", face=face)
    assert facing(game, "Aria") == faces


def test_a_striker_faces_its_target():
    game = Game(aria(facing="N"), ogre(), phase="melee")
    game.strike("20")
    assert facing(game, "Aria") == "S"


def creep_up(pace="sneak", faces="S", learned=("Skullduggery",)):
    """Return a fight in Melee, in which Aria has just come up to the Ogre from the north."""
    game = Game(aria("C2", learned=list(learned)), ogre(facing=faces), phase="movement", rear_attack=True)
    game.move("C4", pace=pace)
    game.skip_to("melee")
    return game


@pytest.mark.parametrize(("check", "needs", "faces"), [(13, 18, "S"), (14, 14, "N")])
def test_a_bushwhack_hangs_on_skullduggery(check, needs, faces):
    game = creep_up()
    game.strike(f"{check} 20", option="bushwhack")
    assert (game.needs, facing(game, "Ogre")) == ([13, needs], faces)


@pytest.mark.parametrize("flaw", [{"pace": "walk"}, {"faces": "N"}, {"learned": ()}])
def test_a_bushwhack_needs_a_sneak_the_rear_and_the_skill(flaw):
    with refused("[Bb]ushwhack"):
        creep_up(**flaw).strike(option="bushwhack")


def test_last_moments_sneak_does_not_count():
    game = creep_up()
    game.next_moment()
    game.skip_to("melee")
    with refused("this Moment"):
        game.strike(option="bushwhack")


def test_getting_behind_goes_round_the_front():
    game = Game(aria("C2"), ogre(), phase="movement", rear_attack=True)
    game.move("behind Ogre")
    assert game.at("Aria") in ("B5", "D5")
