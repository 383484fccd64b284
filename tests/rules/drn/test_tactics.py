import random

import pytest

from bot.rules import forecast, scenario
from bot.rules.commands import Auto, Done
from bot.rules.drn import DRN
from tests.rules.drn.cast import raid

LIBRARY = DRN.sheets.starter


def turn(tactic, at, ground=None, **raider):
    """What Raider does with its turn, and where it ends."""
    rig = raid(bram={"at": "J10", "hp": 500}, raider={"at": at, **raider}, map={"size": "20x20", **(ground or {})})
    rig.do(Auto(target="Raider", tactic=tactic))
    rig.do(Done())
    did = [e.kind for e in rig.outcome.events if e.kind in ("moved", "attack", "drew", "potion", "exhausted")]
    return did, rig.of("Raider")["at"]


def test_a_brute_closes_and_attacks():
    assert turn("brute", "J14") == (["moved", "attack"], "J11")
    assert turn("brute", "J15") == (["moved"], "J12")
    assert turn("brute", "J11", weapons=["short bow", "axe"]) == (["drew", "attack"], "J11")


def test_an_archer_shoots_and_keeps_its_distance():
    assert turn("archer", "J16", weapons=["short bow"]) == (["attack"], "J16")
    assert turn("archer", "J16", weapons=["axe", "short bow"]) == (["drew", "attack"], "J16")
    assert turn("archer", "J11", weapons=["short bow"])[0] == ["moved", "attack"]


def test_a_coward_keeps_away_and_fights_only_when_cornered():
    assert turn("coward", "J11")[0] == ["moved"]
    assert turn("coward", "J11", {"walls": ["I11-I12", "K11-K12", "J12"]}) == (["attack"], "J11")


def test_a_guard_holds_its_ground():
    assert turn("guard", "J12") == ([], "J12")
    assert turn("guard", "J11") == (["attack"], "J11")
    assert turn("guard", "J15", weapons=["crossbow"]) == (["attack"], "J15")


def test_the_weary_rest_and_the_dying_drink():
    assert turn("brute", "J11", fatigue=101) == ([], "J11")
    assert turn("brute", "J11", wounds=12, potions=["healing potion"])[0] == ["potion", "attack"]


def played(data, fights):
    start = forecast.automate(scenario.build(DRN, data, 1, LIBRARY, {}, {}))
    tally, below = forecast.Tally(), random.Random(1).randrange
    for _ in range(fights):
        tally.add(forecast.play_out(start, below))
    return tally


@pytest.mark.parametrize("monster", LIBRARY.names("monster"))
def test_an_even_fight_ends_in_a_few_rounds(monster):
    pairs = [{"monster": monster, "side": side, "count": 2} for side in ("party", "foe")]
    tally = played({"fighter": pairs, "options": {"apart": 2}}, 20)
    assert not tally.undecided and tally.length(0.5) <= 8


@pytest.mark.parametrize("name", DRN.scenarios)
def test_the_built_in_scenarios_can_be_won_and_lost(name):
    tally = played(DRN.scenarios[name], 80)
    assert 0.4 < tally.wins / tally.fights < 0.9 and tally.length(0.5) <= 8
