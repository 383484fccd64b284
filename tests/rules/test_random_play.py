"""A few random fights in each rule system. `benchmarks/soak.py` plays thousands."""

import pytest

from bot.rules.systems import SYSTEMS
from tests.rules.random_party import RandomParty
from tests.rules.random_play import RandomFight


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("everything", [True, False], ids=["every switch on", "random switches"])
@pytest.mark.parametrize("rules", SYSTEMS)
def test_random_legal_play_breaks_nothing(rules, everything, seed):
    # As in the soak, odd seeds have every switch on.
    fight = RandomFight(SYSTEMS[rules], 2 * seed + int(everything), everything=everything)
    assert fight.play()["ended"] == 1


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_partys_random_life_breaks_nothing(rules, seed):
    counts = RandomParty(SYSTEMS[rules], seed, everything=seed % 2 == 1).play()
    assert counts["party.disbanded"] == 1
    assert counts["started"] == counts["ended"] > 0
