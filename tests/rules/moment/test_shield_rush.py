"""The shield rush, which is the one strike made in Movement."""

import pytest

from bot.rules.commands import Defend
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused


def ready_to_rush(*others, rusher=None, **setup):
    """Return a fight in Movement with shield rushes on, by default with the Ogre 4 hexes from Aria."""
    setup = {"shield_rush": True, "armor_table": "advanced", "phase": "movement"} | setup
    return Game(rusher or aria(), *(others or [ogre("C8")]), **setup)


def rush(game, rolled="", **options):
    """Have the first fighter rush, at the Ogre unless `target` names another."""
    return game.strike(rolled, option="shield_rush", **options)


def test_a_rush_makes_its_own_approach_and_takes_the_targets_hex():
    game = ready_to_rush()
    rush(game, "14 4")
    assert (game.at("Aria"), game.at("Ogre"), game.life("Ogre")) == ("C8", "C9", 30 - (4 + 3 - 2))


def test_a_miss_ends_the_move_and_is_the_moments_strike():
    game = ready_to_rush()
    rush(game, "15")
    assert (game.at("Aria"), game.at("Ogre"), game.waiting) == ("C7", "C8", ["Ogre"])
    game.skip_to("melee", "foe")


def test_a_rush_needs_three_hexes_which_earlier_moves_count_towards():
    game = ready_to_rush(ogre("C7"))
    with refused("a run of 3 hexes, and this would be 2"):
        rush(game)
    game.move("C3", more=True)
    assert "hits" in rush(game, "1 1")


def test_one_who_has_closed_with_more_is_awaited_for_the_rush():
    game = ready_to_rush()
    game.move("Ogre", more=True)
    assert game.waiting == ["Aria"]
    assert "hits" in rush(game, "1 1")


def test_a_rush_at_a_target_out_of_reach_is_refused():
    with refused("cannot reach"):
        rush(ready_to_rush(ogre("C14")))


@pytest.mark.parametrize(
    "setup", [{"rusher": aria(shield="buckler")}, {"rusher": aria(shield="")}, {"armor_table": "basic"}]
)
def test_a_rush_takes_a_medium_or_heavy_shield(setup):
    with refused("medium or heavy shield"):
        rush(ready_to_rush(**setup))


@pytest.mark.parametrize(("others", "ground"), [([], {"walls": ["C9"]}), ([rat("C9")], {}), ([], {"size": "9x8"})])
def test_a_blocked_push_moves_nobody(others, ground):
    game = ready_to_rush(ogre("C8"), *others, map=ground)
    rush(game, "1 4")
    assert (game.at("Aria"), game.at("Ogre"), game.life("Ogre")) == ("C7", "C8", 25)


def test_the_felled_are_not_pushed():
    game = ready_to_rush(ogre("C8", life=2))
    rush(game, "1 4")
    assert (game.at("Aria"), game.at("Ogre")) == ("C7", "C8")


def test_a_defender_wards_off_a_rush():
    game = ready_to_rush(bran("C8", side="foe", player=""), defend=True)
    game.act(Defend, who="Bran")
    rush(game, "12", target="Bran")
    assert game.needs == [11]


def test_a_great_rush_knocks_back_a_second_hex():
    game = ready_to_rush(ogre("C8", life=12), knock_back=True)
    rush(game, "1 6 10")
    assert (game.at("Aria"), game.at("Ogre"), game.needs) == ("C8", "C10", [14, 10])


def test_there_is_no_rush_in_melee():
    with refused("part of Movement"):
        rush(ready_to_rush(ogre(), phase="melee"))


def test_a_hidden_foe_cuts_a_rush_short_and_no_spare_face_gives_it_away():
    game = ready_to_rush(ogre("C9"), rat("D6", hidden=True))
    rush(game, "1 4")
    assert (game.at("Aria"), game.life("Ogre"), game["Rat"].hidden, game["Aria"].struck) == ("C6", 30, False, False)
