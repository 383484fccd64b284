"""Automatic monsters use their special attacks, areas and several attacks, in both rule systems."""

import pytest

from bot.rules.commands import Auto, Begin, Next
from tests.rules.rig import Rig

ATTACKS = ("strike", "attack", "burst")
# With a sling a hero is awaited in Missile, so the second Moment stops before the monster can act in it.
STURDY = {"moment": {"strike": 10, "damage": "1d6", "life": 60, "missile": "sling"}, "drn": {"hp": 60}}


def first_round(rules, tactic, monster, at, party, others=(), **changes):
    """Play one round in which only the monster acts, against a Party on these hexes. Return the monster's events."""
    heroes = [{"name": f"Hero {place}", "side": "party", "at": place, **STURDY[rules]} for place in party]
    friends = [{"name": f"Friend {place}", "side": "foe", "at": place, **STURDY[rules]} for place in others]
    rig = Rig(rules, *heroes, *friends, {"monster": monster, "name": "It", "at": at, **changes}, begin=False)
    rig.do(Auto(target="It", tactic=tactic))
    rig.do(Begin())
    events = list(rig.outcome.events)
    while rig.fight.round == 1:
        rig.do(Next())
        events += rig.outcome.events
    return [event for event in events if event.who == "It"]


def weapons_used(events):
    """Return the name of each weapon that struck, and of each area that went off."""
    return [event.source if event.kind == "burst" else event.weapon for event in events if event.kind in ATTACKS]


DRAGONS = [("moment", "young dragon", "fire breath"), ("drn", "drake", "Fire Breath")]


@pytest.mark.parametrize("tactic", ["cunning", "brute", "archer", "guard"])
@pytest.mark.parametrize(("rules", "dragon", "breath"), DRAGONS)
def test_a_dragon_breathes_on_a_huddle(rules, dragon, breath, tactic):
    assert weapons_used(first_round(rules, tactic, dragon, "C9", ["C4", "C5", "D4"])) == [breath]


@pytest.mark.parametrize("tactic", ["cunning", "brute"])
@pytest.mark.parametrize(("rules", "dragon", "breath"), DRAGONS)
def test_a_dragon_does_not_breathe_on_its_friends(rules, dragon, breath, tactic):
    ring = ["C3", "D3", "D4", "C5", "B4", "B3"]
    assert breath not in weapons_used(first_round(rules, tactic, dragon, "C9", ["C4"], others=ring))


@pytest.mark.parametrize("tactic", ["cunning", "brute"])
@pytest.mark.parametrize(("rules", "monster", "weapon"), [("moment", "bear", "claws"), ("drn", "drake", "jaws")])
def test_a_monster_makes_all_its_attacks(rules, monster, weapon, tactic):
    assert weapons_used(first_round(rules, tactic, monster, "C5", ["C4"], spells=[])) == [weapon, weapon]


def test_a_spider_webs_before_it_closes():
    assert weapons_used(first_round("moment", "brute", "giant spider", "C8", ["C4"])) == ["web"]


@pytest.mark.parametrize("tactic", ["cunning", "brute"])
def test_a_giant_throws_from_afar_and_sweeps_a_crowd(tactic):
    assert weapons_used(first_round("moment", tactic, "hill giant", "C19", ["C4"])) == ["boulder"]
    assert weapons_used(first_round("moment", tactic, "hill giant", "C5", ["C4", "D4", "B4"])) == ["sweep"]


@pytest.mark.parametrize("tactic", ["cunning", "brute"])
@pytest.mark.parametrize("rules", ["moment", "drn"])
def test_the_nearest_is_the_one_with_the_shortest_walk(rules, tactic):
    near, far = ({"name": name, "side": "party", "at": at, **STURDY[rules]} for name, at in (("A", "C3"), ("B", "E7")))
    rig = Rig(rules, near, far, {"monster": "wolf", "at": "E3"}, map={"size": "12x24", "walls": ["D1-D22"]})
    rig.do(Auto(tactic=tactic))
    while rig.fight.round == 1:
        rig.do(Next())
    assert rig.of("Wolf")["at"] == "E6"
