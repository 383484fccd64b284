"""Morale checks, being shaken, and rallying."""

import pytest

from bot.rules.commands import Morale
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused

LEADER = {"learned": ["Leadership"], "persuasion": 13}  # (15 + 13) / 2 = 14


def tam(**changes):
    """Return a companion of level 2."""
    return {"name": "Tam", "companion": 2, "at": "A1", **changes}


@pytest.mark.parametrize(
    ("fighters", "needs"),
    [([ogre()], 10), ([ogre(morale=7)], 7), ([aria()], 12), ([tam(hirer="Aria"), aria(**LEADER)], 14),
     ([tam(player="ana"), aria(**LEADER)], 14), ([tam(hirer="Aria"), aria()], 10), ([tam(), aria(**LEADER)], 10)],
)  # fmt: skip
def test_morale_checks_the_value_that_suits_the_fighter(fighters, needs):
    game = Game(*fighters)
    game.do(Morale(target=game.first), str(needs))
    assert (game.needs, game.has_condition(game.first, "shaken")) == ([needs], False)
    game.do(Morale(target=game.first), str(needs + 1))
    assert game.has_condition(game.first, "shaken")


def test_a_call_checks_every_standing_foe():
    game = Game(aria(), ogre(), rat("A1", wounds=6), rat("A2", "Mouse", morale=5))
    game.do(Morale(modifier=-2))
    assert game.needs == [8, 3]


def test_the_shaken_make_no_strikes():
    game = Game(aria(), bran("C6"), ogre(), phase="melee")
    game.give_condition("Aria", "shaken")
    with refused("shaken"):
        game.strike()


def test_the_shaken_take_no_step_nearer_the_nearest_foe():
    game = Game(aria("C8"), ogre("C11"), rat("C1"), phase="movement")
    game.give_condition("Aria", "shaken")
    for to in ("C9", "Ogre"):
        with refused("no step nearer"):
            game.move(to)
    game.move("C6")  # nearer the rat, but no nearer than the ogre was
    assert game.at("Aria") == "C6"


@pytest.mark.parametrize(
    ("rallier", "needs"),
    [(aria(**LEADER), 14), (aria(), 10), (tam(), 10), (ogre(side="party", morale=7), 7)],
)
def test_a_rally_ends_shaken_for_one_ally(rallier, needs):
    for rolled, still_shaken in ((needs, False), (needs + 1, True)):
        game = Game(rallier, bran("K9"), bran("K10", name="Cai"))
        game.give_condition("Bran, Cai", "shaken")
        game.skip_to("management")
        game.manage("rally", str(rolled), target="Bran")
        assert (game.needs, game.has_condition("Bran", "shaken"), game.has_condition("Cai", "shaken")) == (
            [needs],
            still_shaken,
            True,
        )


def test_shaken_lasts_until_one_rallies_oneself():
    game = Game(aria(), ogre("T20"))
    game.give_condition("Aria", "shaken")
    game.next_moment()
    game.skip_to("management")
    game.manage("rally", "10")
    assert not game.has_condition("Aria", "shaken")
