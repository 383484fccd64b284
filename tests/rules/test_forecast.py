import random

import pytest

from bot.rules import forecast
from tests.rules.moment.game import Game, rat, refused


def tally_of(game, fights):
    start, tally, below = forecast.automate(game.fight), forecast.Tally(), random.Random(1).randrange
    for _ in range(fights):
        tally.add(forecast.play_out(start, below))
    return tally


def test_a_duel_comes_out_as_the_arithmetic_says():
    """Either fells the other at even odds, and the Party is first: it wins 1/2 + 1/8 + … = 2/3."""
    low, high = tally_of(Game(rat("C4", side="party", life=1), rat("C5", life=1, hidden=True)), 400).interval()
    assert low < 2 / 3 < high


def test_the_length_and_the_fallen():
    sure = {"strike": 20, "damage": "1"}
    tally = tally_of(Game(rat("C4", "Cat", side="party", life=9, **sure), rat("C5", life=5, **sure), begin=False), 2)
    assert (tally.wins, tally.length(0.5), tally.falls) == (2, 5, {"Rat": 2})


def test_a_fight_that_nobody_can_win_is_undecided():
    assert tally_of(Game(rat("C4", side="party", dar=9), rat("C5", dar=9)), 1).undecided == 1


def test_wilsons_interval():
    assert forecast.Tally(fights=100, wins=50).interval() == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_a_forecast_needs_two_sides():
    with refused("each side"):
        forecast.automate(Game(rat("C4")).fight)
