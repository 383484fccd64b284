"""Moving by exact steps."""

from tests.rules.moment.game import Game, bran, ogre, refused


def test_steps_may_cost_all_of_a_fighters_beats_and_no_more():
    """Bran has 14 Beats, and a hex costs 1."""
    game = Game(bran("A1"), ogre("T20"), phase="movement")
    with refused("cost 15 Beats, and Bran has 14"):
        game.move("S " * 15)
    game.move("S " * 14)
    assert game.at("Bran") == "A15"
