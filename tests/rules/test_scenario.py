"""Building a fight from a scenario."""

import random

import pytest

from bot.rules import forecast, scenario
from bot.rules.dungeon.forecasting import fight_to_forecast, foes_by_room
from bot.rules.grid.hexes import distance
from bot.rules.moment import MOMENT
from bot.rules.systems import SYSTEMS
from tests.rules.moment.game import aria, ogre, rat, refused
from tests.rules.random_play import check_state
from tests.rules.rig import DN


def build(data, system=MOMENT, under=None, over=None):
    """Build a scenario with the library that ships with the rule system."""
    return scenario.build(system, data, DN.user, system.sheets.starter, under or {}, over or {})


def test_only_a_fighters_numbers_are_needed():
    fight = build(
        {"fighter": [{"name": "Aria", "might": 15}, {"name": "Imp", "strike": 9, "damage": "1-6", "life": 4}]}
    )
    character, monster = fight.fighters.values()
    assert (character.side, monster.side, monster.sheet.damage) == ("party", "foe", "1d6")
    assert distance(character.at, monster.at) == 8


def test_a_library_monster_can_be_changed_renamed_and_counted():
    fight = build({"fighter": [{"monster": "Ogres", "name": "Grub", "life": 40, "ac": 4, "count": 2, "at": "P12"}]})
    assert [(grub.name, grub.life, grub.sheet.dar, grub.sheet.damage) for grub in fight.fighters.values()] == [
        ("Grub", 40, 6, "4d6"),
        ("Grub 2", 40, 6, "4d6"),
    ]


def test_a_scenarios_switches_override_the_servers_and_the_dns_override_both():
    data = {"preset": "advanced", "options": {"exploit": False, "pace": "live"}}
    options = build(data, under={"naturals": True, "defend": False}, over={"pace": "chat"}).options
    assert [options[name] for name in ("naturals", "defend", "exploit", "pace")] == [True, True, False, "chat"]


@pytest.mark.parametrize(
    ("data", "place"),
    [
        ({"fighter": [aria(), ogre(life="lots")]}, r"fighter 2 \(Ogre\): life: “lots” is not a whole"),
        ({"fighter": [aria(weapons=["long swrod"])]}, r"fighter 1 \(Aria\): weapons: .*Did you mean long sword"),
        ({"fighter": [aria(), ogre("C4")]}, r"fighter 2 \(Ogre\): at: Aria is at C4"),
        ({"fighter": [ogre("F9")], "map": {"size": "5x5"}}, r"fighter 1 \(Ogre\): at: .*A1 to E5"),
        ({"fighter": [ogre()], "map": {"walls": ["C5"]}}, "at: C5 is a wall"),
        ({"fighter": [rat("A1", strke=3)]}, "no field called “strke”. Did you mean strike"),
        ({"fighter": [{"name": "Imp", "strike": 9, "life": 4}]}, r"fighter 1 \(Imp\): damage is missing"),
        ({"fighter": [rat("A1", attack="\u200b")]}, "attack: A name needs"),
        ({"fighter": [{"companion": 7}]}, "fighter 1: companion: It runs from 1 to 6"),
        ({"fighter": ["Ogre"]}, "fighter 1: This should be a table"),
        ({"map": {"size": "101x10"}}, "map: size: "),
        ({"map": {"low": ["A1-"]}}, "map: low: "),
        ({"options": {"reckless": "maybe"}}, "options: reckless: "),
        ({"preset": "expert"}, "preset: .*basic or advanced"),
        ({"figher": []}, "Did you mean fighter"),
    ],
)
def test_a_mistake_is_reported_with_its_place(data, place):
    with refused(place):
        build(data)


@pytest.mark.parametrize(
    ("rules", "name"), [(key, name) for key, system in SYSTEMS.items() for name in system.scenarios]
)
def test_a_built_in_scenario_is_forecast_to_an_end(rules, name):
    fight = build(SYSTEMS[rules].scenarios[name], SYSTEMS[rules])
    check_state(SYSTEMS[rules], fight)
    # An adventure is forecast one room at a time.
    for room in foes_by_room(fight) or [""]:
        tally = forecast.play_out(forecast.automate(fight_to_forecast(fight, room)), random.Random(0).randrange)
        assert (tally.fights, tally.undecided) == (1, 0) and tally.falls
