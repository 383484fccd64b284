"""Playing a fight out many times, with every fighter automatic."""

import random

import pytest

from bot.rules import forecast, scenario
from bot.rules.systems import SYSTEMS
from tests.rules.moment.game import Game, rat, refused


def tally_of(game, fights):
    """Play the game out this many times with seeded dice, and return the results."""
    return play_fights(game.fight, fights)


def scenario_tally(rules, name, fights):
    system = SYSTEMS[rules]
    return play_fights(scenario.build(system, system.scenarios[name], 1, system.sheets.starter, {}, {}), fights)


def play_fights(fight, fights):
    start = forecast.automate(fight)
    tally = forecast.Tally()
    below = random.Random(1).randrange
    for _ in range(fights):
        tally.add(forecast.play_out(start, below))
    return tally


def test_a_duel_comes_out_as_the_arithmetic_says():
    """Each fells the other at even odds, and the Party strikes first, so it wins 1/2 + 1/8 + … = 2/3."""
    duel = Game(rat("C4", side="party", life=1), rat("C5", life=1, hidden=True))
    low, high = tally_of(duel, fights=400).interval()
    assert low < 2 / 3 < high


def test_a_tally_gives_the_length_of_the_fights_and_who_fell():
    always_deals_1 = {"strike": 20, "damage": "1"}
    game = Game(
        rat("C4", "Cat", side="party", life=9, **always_deals_1), rat("C5", life=5, **always_deals_1), begin=False
    )
    tally = tally_of(game, fights=2)
    assert (tally.wins, tally.length(0.5), tally.falls) == (2, 5, {"Rat": 2})


def test_a_fight_that_nobody_can_win_is_undecided():
    assert tally_of(Game(rat("C4", side="party", dar=9), rat("C5", dar=9)), fights=1).undecided == 1


def test_the_chance_to_win_has_wilsons_interval():
    assert forecast.Tally(fights=100, wins=50).interval() == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_a_forecast_needs_two_sides():
    with refused("each side"):
        forecast.automate(Game(rat("C4")).fight)


def test_a_lone_mage_is_no_match_for_an_ogre():
    assert 0 < tally_of(Game({"character": "mage"}, {"monster": "ogre"}, begin=False), fights=60).wins < 30


def test_the_toll_bridge_is_usually_won_but_someone_often_falls():
    tally = scenario_tally("moment", "bridge", fights=60)
    assert tally.wins >= 48
    assert tally.falls["Aria"] + tally.falls["Wren"] >= 12


def test_nobody_in_the_watchtowers_party_is_sure_to_fall():
    tally = scenario_tally("drn", "watchtower", fights=100)
    assert tally.falls["Odo"] < 60
    assert max(tally.falls[name] for name in ("Sigrun", "Vesper", "Maelis")) < 95
