"""The limits on what one command may hold."""

import pytest

from bot.rules import commands as c
from tests.rules.moment.game import Game, aria, ogre, refused


def test_a_line_of_speech_has_at_most_500_characters():
    game = Game(aria(), ogre())
    with refused("at most 500"):
        game.act(c.Parley, say="a" * 501)
    assert "a" * 500 in game.act(c.Parley, say="a" * 500)


@pytest.mark.parametrize("modifier", [-100, 100])
def test_a_modifier_runs_from_minus_99_to_99(modifier):
    with refused("A modifier runs from"):
        Game(aria(), ogre(), phase="melee").strike(modifier=modifier)
