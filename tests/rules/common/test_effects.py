"""How conditions, modifiers and changes of health add up."""

import pytest

from bot.rules import commands as c
from tests.rules.moment.game import Game, aria, ogre, refused, wren


@pytest.mark.parametrize(
    ("held_for", "left_next_moment"), [(5, 4), (0, 0), (1, 1)], ids=["a longer one", "a lasting one", "a shorter one"]
)
def test_a_condition_does_not_stack_and_the_longer_duration_stands(held_for, left_next_moment):
    """Grasping Roots holds its target for the rest of this Moment and one more. A duration of 0 lasts."""
    game = Game(wren(), ogre("C9"))
    game.give_condition("Ogre", "held", rounds=held_for)
    game.skip_to("magic")
    game.cast("Grasping Roots", "Ogre", rolled="1")
    assert game.fight.round == 2
    assert game["Ogre"].conditions == {"held": left_next_moment}


def test_a_fighter_has_at_most_twenty_modifiers():
    game = Game(aria(), ogre())
    for number in range(20):
        game.do(c.SetModifier(target="Aria", name=f"Ring {number}", stat="dar", amount=1))
    with refused("20 modifiers, which is the limit"):
        game.do(c.SetModifier(target="Aria", name="Amulet", stat="dar", amount=1))


def test_a_higher_maximum_does_not_revive_the_fallen():
    game = Game(aria(), ogre(wounds=30))
    game.set_value("Ogre", "max_life", 40)
    assert (game.life("Ogre"), game["Ogre"].max_life) == (0, 40)


def test_the_dn_can_shorten_a_condition():
    game = Game(aria(), ogre())
    game.give_condition("Ogre", "held", rounds=5)
    game.give_condition("Ogre", "held", rounds=2)
    assert game["Ogre"].conditions == {"held": 2}
