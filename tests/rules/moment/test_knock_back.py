"""Knock-backs, alone and together with the other advanced options."""

import pytest

from bot.rules.commands import Defend
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused, wren

GREAT_BLOW = "1 6 6"  # a hit by Aria for 16, which is over half the Ogre's Life Force
BEHIND_OGRE = ["B5", "C6", "D5"]


def duel(*others, foe=None, **setup):
    """Return a fight between Aria and the Ogre, in Melee and with knock-backs on."""
    return Game(aria(), foe or ogre(), *others, **{"phase": "melee", "knock_back": True} | setup)


def places(game):
    """Return the hexes of Aria and the Ogre."""
    return game.at("Aria"), game.at("Ogre")


def test_exactly_half_is_not_enough():
    game = duel()
    game.strike("1 6 5")
    assert (game.life("Ogre"), places(game), game.needs) == (15, ("C4", "C5"), [14])


def test_a_knock_back_takes_half_of_the_maximum_not_of_what_is_left():
    game = duel(foe=ogre(wounds=15))
    game.strike("1 4 4")
    assert (game.life("Ogre"), game.at("Ogre")) == (3, "C5")


def test_nothing_happens_without_the_switch():
    game = duel(knock_back=False)
    with refused("knock_back, which is off"):
        game.strike(advance=True)
    game.strike(GREAT_BLOW)
    assert game.at("Ogre") == "C5"


@pytest.mark.parametrize(("push", "to"), [("", "C6"), ("B5", "B5"), ("SE", "D5")])
def test_the_attacker_chooses_the_hex_and_may_step_in(push, to):
    game = duel()
    game.strike(f"{GREAT_BLOW} 10", push=push, advance=True)
    assert (places(game), game.has_condition("Ogre", "shaken")) == (("C5", to), False)


def test_the_hex_must_be_farther_from_the_attacker():
    with refused("Choose C6, D5 or B5"):
        duel().strike(push="D4")


def test_a_wall_straight_behind_turns_the_push_aside():
    game = duel(map={"walls": ["C6", "D5"]})
    game.strike(f"{GREAT_BLOW} 10")
    assert game.at("Ogre") == "B5"


def test_with_no_free_hex_there_is_only_the_morale_check():
    game = duel(rat("B5"), rat("D5", wounds=6), map={"walls": ["C6"]})
    game.strike(f"{GREAT_BLOW} 11", advance=True)
    assert (places(game), game.has_condition("Ogre", "shaken")) == (("C4", "C5"), True)


def test_the_felled_are_not_pushed():
    game = duel(foe=ogre(life=16))
    game.strike(GREAT_BLOW)
    assert (game.at("Ogre"), game.needs) == ("C5", [14])


def test_a_monster_knocks_back_a_character_who_checks_vitality():
    game = duel(phase="melee foe")
    game.ogre_strikes("1 6 6 6 3 13")
    assert (game.at("Aria"), game.needs, game.has_condition("Aria", "shaken")) == ("C3", [12, 12], True)


def test_a_missile_knocks_back_but_the_archer_cannot_step_in():
    game = duel(foe=ogre("C9", life=12), phase="missile")
    with refused("Only a melee attacker"):
        game.strike(advance=True)
    game.strike("1 6 1")
    assert game.at("Ogre") == "C10"


def test_a_spell_knocks_back():
    game = Game(wren(), ogre("C9"), phase="magic", knock_back=True)
    game.cast("Fire Lance", "Ogre", "1 6 6 6 1")
    assert game.at("Ogre") == "C10"


def test_a_knock_back_comes_after_the_riposte():
    game = duel(reckless=True)
    game.strike(f"{GREAT_BLOW} 1 1 15 2 2 2 2 11", option="reckless")
    assert (game.needs, game.life("Aria"), game.at("Ogre")) == ([10, 15, 10], 27, "C6")


def test_a_riposte_never_knocks_back():
    game = duel(reckless=True)
    game.strike("20 1 6 6 6 6", option="reckless")
    assert (game.life("Aria"), game.at("Aria"), game.needs) == (11, "C4", [10, 15])


def test_an_attacker_felled_by_the_riposte_still_pushes_but_does_not_step_in():
    game = duel(reckless=True)
    game.set_value("Aria", "life", 3)
    game.strike(f"{GREAT_BLOW} 1 1 1 2 2 2 2 1", option="reckless", advance=True)
    assert (game.life("Aria"), places(game)) == (0, ("C4", "C6"))


def test_exploit_lapses_on_a_target_knocked_out_of_reach():
    assert "out of reach" in duel(exploit=True).strike(f"{GREAT_BLOW} 1", option="exploit")


@pytest.mark.parametrize(
    ("advance", "walls"), [(True, []), (False, BEHIND_OGRE)], ids=["stepping in", "against a wall"]
)
def test_exploit_goes_on_while_the_target_stays_in_reach(advance, walls):
    game = duel(exploit=True, map={"walls": walls})
    game.strike(f"{GREAT_BLOW} 1 16 1 1", option="exploit", advance=advance)
    assert (game.needs, game.life("Ogre")) == ([14, 10, 16], 8)


def test_two_strikes_do_not_add_up_to_a_knock_back():
    game = duel(exploit=True)
    game.strike("1 4 4 1 4 4", option="exploit")
    assert (game.life("Ogre"), game.at("Ogre")) == (6, "C5")


@pytest.mark.parametrize(("at", "faces", "needs"), [("C11", " 20", [13, 10, 11]), ("C18", "", [11, 10])])
def test_a_quick_shots_target_is_knocked_past_half_range_or_out_of_range(at, faces, needs):
    game = duel(foe=ogre(at, life=12), phase="missile", quick_shot=True, range_bonus=True)
    game.strike(f"1 6 1{faces}", option="quick_shot")
    assert game.needs == needs


def test_a_crippling_shot_takes_the_range_bonus_and_knocks_back():
    game = duel(foe=ogre("C9", life=12), phase="missile", cripple=True, range_bonus=True)
    game.strike("11 6 1", option="cripple")
    assert (game.needs, game.at("Ogre"), game.of("Ogre")["beats"]) == ([11, 10], "C10", 6)


@pytest.mark.parametrize(
    ("option", "rolled", "needs"), [("exploit", "1 1 1 20", [15, 17]), ("reckless", "20 20", [11, 12])]
)
def test_an_options_modifier_adds_to_those_for_the_rear_and_a_defender(option, rolled, needs):
    game = Game(aria(), bran("C5", side="foe", player="", facing="S", vitality=30), phase="movement", preset="advanced")
    game.act(Defend, who="Bran")
    game.give_condition("Bran", "pinned")
    game.skip_to("melee")
    game.strike(rolled, "Bran", option=option)
    assert game.needs == needs
