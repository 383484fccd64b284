"""The d20 check, and what modifies it."""

from collections import namedtuple

import pytest

from bot.rules.commands import SetModifier
from bot.rules.dice import Dice
from tests.rules.moment.game import ARIA_SCORES, Game, aria, ogre, refused

Result = namedtuple("Result", "needs passed")


def roll_check(game, capability, face, modifier=0):
    """Have the first fighter check a capability, with a d20 that shows `face`."""
    facts = game.system.sheets.roll_check(game.fight, game[game.first], capability, modifier, Dice(None, [face])).facts
    return Result(facts["needs"], facts["passed"])


@pytest.mark.parametrize(("capability", "score"), ARIA_SCORES.items())
def test_a_check_succeeds_up_to_the_value(capability, score):
    game = Game(aria())
    assert roll_check(game, capability, score) == (score, True)
    assert roll_check(game, capability, score + 1) == (score, False)


def test_one_and_twenty_are_not_special():
    game = Game(aria())
    assert roll_check(game, "might", 20, +5) == (20, True)
    assert roll_check(game, "might", 1, -15) == (0, False)


def test_with_naturals_one_always_succeeds_and_twenty_always_fails():
    game = Game(aria(), naturals=True)
    assert [roll_check(game, "might", face, +9).passed for face in (19, 20)] == [True, False]
    assert [roll_check(game, "might", face, -20).passed for face in (1, 2)] == [True, False]


def test_only_those_who_took_a_learned_capability_check_it():
    assert roll_check(Game(aria(learned=["Skullduggery"])), "skull", 13) == (13, True)
    with refused("only for those who took it"):
        roll_check(Game(aria()), "Skullduggery", 1)


def test_a_modifier_on_a_strike_is_shown():
    game = Game(aria(), ogre(), phase="melee")
    assert "Melee Strike 14, modifier −3" in game.strike("12", modifier=-3)
    assert game.needs == [11]


def test_a_modifier_has_a_limit():
    with refused("from −99 to"):
        Game(aria(), ogre(), phase="melee").strike(modifier=100)


def test_named_modifiers_count_in_a_check():
    game = Game(aria())
    game.do(SetModifier(target="Aria", name="Owl", stat="detect danger", amount=2))
    assert roll_check(game, "detect danger", 14) == (14, True)
