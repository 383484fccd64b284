"""What automatic fighters do, and how the starter monsters and scenarios play out."""

import random

import pytest

from bot.rules import forecast, scenario
from bot.rules.commands import Auto, Done
from bot.rules.drn import DRN
from tests.rules.drn.helpers import start_raid

LIBRARY = DRN.sheets.starter


def automatic_turn(tactic, at, terrain=None, bram_facing="S", **raider):
    """Return what the Raider does with one turn from `at`, and where it ends. Bram stands at J10."""
    rig = start_raid(
        bram={"at": "J10", "hp": 500, "facing": bram_facing},
        raider={"at": at, **raider},
        map={"size": "20x20", **(terrain or {})},
    )
    rig.do(Auto(target="Raider", tactic=tactic))
    rig.do(Done())
    kinds = ("moved", "attack", "drew", "potion", "exhausted")
    actions = [event.kind for event in rig.outcome.events if event.kind in kinds]
    return actions, rig.of("Raider")["at"]


def test_a_brute_closes_and_attacks():
    assert automatic_turn("brute", "J14") == (["moved", "attack"], "J11")
    assert automatic_turn("brute", "J15") == (["moved"], "J12")
    assert automatic_turn("brute", "J11", weapons=["short bow", "axe"]) == (["drew", "attack"], "J11")


def test_an_archer_shoots_and_backs_away_only_from_one_who_has_not_come_for_it():
    assert automatic_turn("archer", "J16", weapons=["short bow"]) == (["attack"], "J16")
    assert automatic_turn("archer", "J16", weapons=["axe", "short bow"]) == (["drew", "attack"], "J16")
    assert automatic_turn("archer", "J11", weapons=["short bow"]) == (["attack"], "J11")
    assert automatic_turn("archer", "J12", weapons=["short bow"], bram_facing="S") == (["attack"], "J12")
    assert automatic_turn("archer", "J12", weapons=["short bow"], bram_facing="N")[0] == ["moved", "attack"]


def test_a_coward_keeps_away_and_fights_only_when_cornered():
    assert automatic_turn("coward", "J11")[0] == ["moved"]
    assert automatic_turn("coward", "J11", {"walls": ["I11-I12", "K11-K12", "J12"]}) == (["attack"], "J11")


def test_a_guard_holds_its_ground():
    assert automatic_turn("guard", "J12") == ([], "J12")
    assert automatic_turn("guard", "J11") == (["attack"], "J11")
    assert automatic_turn("guard", "J15", weapons=["crossbow"]) == (["attack"], "J15")


def test_the_weary_rest_and_the_dying_drink():
    assert automatic_turn("brute", "J11", fatigue=101) == ([], "J11")
    assert automatic_turn("brute", "J11", wounds=12, potions=["healing potion"])[0] == ["potion", "attack"]


def play_automatically(scenario_table, fights):
    """Play a scenario out `fights` times with seeded dice, and return the tally."""
    start = forecast.automate(scenario.build(DRN, scenario_table, 1, LIBRARY, {}, {}))
    tally = forecast.Tally()
    random_below = random.Random(1).randrange
    for _ in range(fights):
        tally.add(forecast.play_out(start, random_below))
    return tally


@pytest.mark.parametrize("monster", LIBRARY.names("monster"))
def test_an_even_fight_ends_in_a_few_rounds(monster):
    pairs = [{"monster": monster, "side": side, "count": 2} for side in ("party", "foe")]
    tally = play_automatically({"fighter": pairs, "options": {"apart": 2}}, 20)
    assert not tally.undecided and tally.length(0.5) <= 8


@pytest.mark.parametrize("name", [key for key, table in DRN.scenarios.items() if "explore" not in table])
def test_the_built_in_scenarios_can_be_won_and_lost(name):
    tally = play_automatically(DRN.scenarios[name], 80)
    assert 0.4 < tally.wins / tally.fights < 0.9 and tally.length(0.5) <= 8
