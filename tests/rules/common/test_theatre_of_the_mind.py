"""Playing with the map off."""

import pytest

from bot.rules import commands as c
from bot.rules import view
from bot.rules.grid.hexes import distance
from tests.rules.moment.game import Game, aria, ogre, refused


def game_without_map(*fighters, **switches):
    """Return a game that was begun after the DN turned the map off, and set these other switches."""
    game = Game(*fighters, begin=False)
    game.do(c.SetOptions(values={"map": False, **switches}))
    game.do(c.Begin())
    return game


@pytest.mark.parametrize(
    ("apart", "steps", "place"), [("engaged", 1, "engaged with Ogre"), ("near", 4, "near"), (15, 15, "far")]
)
def test_the_dn_says_how_far_apart_the_sides_start(apart, steps, place):
    game = game_without_map(aria(), ogre(), apart=apart)
    assert (distance(game["Aria"].at, game["Ogre"].at), view.view(game.fight).lines[0].place) == (steps, place)


def test_fighters_move_by_name_and_in_feet():
    game = game_without_map(aria(), ogre("C9"))
    game.skip_to("movement")
    for to in ("C5", "S S"):
        with refused("The map is off"):
            game.move(to)
    assert "moves 20 feet, and stops next to Ogre" in game.move("Ogre")


def test_turning_the_map_off_leaves_no_hex_in_results_or_plans():
    game = Game(aria(), ogre("C9"), phase="movement")
    game.move("C6")
    game.plan(move="C2")
    game.do(c.SetOptions(values={"map": False}))
    assert game["Aria"].plan is None
    assert game.do(c.Next()).endswith("**Aria** moved")


@pytest.mark.parametrize(("feet", "place"), [(30, "near"), (35, "far")])
def test_near_is_within_30_feet(feet, place):
    game = game_without_map(aria(), ogre(), apart=feet // 5)
    assert view.view(game.fight).lines[0].place == place
