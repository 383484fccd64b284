import pytest

from bot.rules.systems import SYSTEMS
from tests.rules.random_play import RandomFight


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("everything", [True, False], ids=["every switch on", "random switches"])
@pytest.mark.parametrize("rules", SYSTEMS)
def test_random_legal_play_breaks_nothing(rules, everything, seed):
    seen = RandomFight(SYSTEMS[rules], seed * 2 + everything, everything).play()
    assert seen["ended"] == 1
