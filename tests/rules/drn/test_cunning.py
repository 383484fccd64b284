"""How cunning fighters choose in DRN."""

from bot.rules.commands import Auto, Done
from tests.rules.drn.helpers import fighter_table, start_raid

ACTIONS = ("moved", "attack", "drew", "potion", "reloaded", "cast")


def raider_turn(at, *others, terrain=None, bram=None, **raider):
    """Give a cunning Raider one turn from `at`. Bram stands at J10. Return the rig, and the Raider's events."""
    rig = start_raid(
        *others,
        bram={"at": "J10", "hp": 500, **(bram or {})},
        raider={"at": at, **raider},
        map={"size": "20x20", **(terrain or {})},
    )
    rig.do(Auto(target="Raider", tactic="cunning"))
    return rig, next_turn(rig)


def next_turn(rig):
    """Pass for everyone else until the Raider has had a turn, and return its events."""
    events = []
    start = rig.fight.round
    while rig.fight.round == start:
        rig.do(Done(actor=rig.state["waiting"][0]))
        events += [event for event in rig.outcome.events if event.who == "Raider" and event.kind in ACTIONS]
    return events


def kinds(events):
    return [event.kind for event in events]


def test_it_charges_when_it_can_strike_in_the_same_turn():
    rig, events = raider_turn("J14")
    assert (kinds(events), rig.of("Raider")["at"]) == (["moved", "attack"], "J11")


def test_it_stops_beyond_a_charge_but_does_not_wait_for_ever():
    rig, _ = raider_turn("J17")
    assert rig.of("Raider")["at"] == "J15"
    assert next_turn(rig) == []
    assert kinds(next_turn(rig)) == ["moved"]
    assert kinds(next_turn(rig)) == ["moved", "attack"]


def test_it_finishes_off_the_wounded():
    _, events = raider_turn("J11", fighter_table("Cole", "party", "J13", wounds=8))
    assert events[-1].whom == "Cole"


def test_it_goes_by_path_and_not_by_distance():
    _, events = raider_turn("L10", fighter_table("Cole", "party", "L14", hp=500), terrain={"walls": ["K1-K19"]})
    assert events[-1].whom == "Cole"


def test_it_draws_the_weapon_that_suits_the_distance():
    _, events = raider_turn("J18", weapons=["dagger", "long bow"])
    assert (kinds(events), events[-1].weapon) == (["drew", "attack"], "long bow")
    _, events = raider_turn("J11", weapons=["short bow", "great sword"])
    assert (kinds(events), events[-1].weapon) == (["drew", "attack"], "great sword")


def test_it_swings_both_weapons():
    _, events = raider_turn("J11", weapons=["sword", "dagger"], wield=["sword", "dagger"])
    assert [event.weapon for event in events] == ["sword", "dagger"]


def test_it_reloads_a_crossbow_and_shoots_again():
    rig, events = raider_turn("J18", weapons=["crossbow"])
    assert [kinds(events), kinds(next_turn(rig)), kinds(next_turn(rig))] == [["attack"], ["reloaded"], ["attack"]]


def test_it_drinks_before_it_strikes_but_not_for_a_scratch():
    assert kinds(raider_turn("J11", wounds=10, potions=["healing potion"])[1]) == ["potion", "attack"]
    assert kinds(raider_turn("J11", wounds=1, potions=["healing potion"])[1]) == ["attack"]


def test_it_walks_over_to_revive_a_friend():
    friend = fighter_table("Cole", "foe", "J16", wounds=10, weapons=["sword"])
    rig, _ = raider_turn("J12", friend, spells=["Knit Flesh"])
    assert rig.of("Cole")["life"] > 0


def test_it_casts_no_spell_that_would_fail_from_fatigue():
    _, events = raider_turn("J15", spells=["Ember", "Thunderbolt"], fatigue=70)
    assert events[-1].weapon == "Ember"
