"""What each viewer sees of a fight."""

import pytest

from bot.rules import view
from tests.rules.moment.game import Game, aria, ogre
from tests.rules.rig import ANA, DN


def healths(game, viewer):
    """Return the health on each line of the viewer's board."""
    return [line.health for line in view.view(game.fight, viewer).lines]


@pytest.mark.parametrize(
    ("life", "word"),
    [(40, "unhurt"), (31, "scratched"), (30, "wounded"), (20, "badly wounded"), (10, "near collapse"), (0, "down")],
)
def test_players_see_a_foes_health_as_a_word(life, word):
    game = Game(aria(wounds=1), ogre(life=40, wounds=40 - life))
    assert healths(game, ANA.user) == healths(game, view.PUBLIC) == ["29/30", word]
    assert healths(game, DN.user) == ["29/30", f"{life}/40"]


@pytest.mark.parametrize(
    ("setting", "ending"), [("words", ". It is wounded."), ("numbers", ", leaving 19/30."), ("nothing", ".")]
)
def test_a_blow_tells_health_as_the_table_has_it(setting, ending):
    message = Game(aria(), ogre(), phase="melee", foe_health=setting).strike("14 3 4")
    assert message.split("\n")[0].endswith(f"for **11**{ending}")


def test_a_side_whose_opponents_are_all_hidden_has_not_won():
    assert view.view(Game(aria(), ogre("T20", hidden=True)).fight).winner is None
