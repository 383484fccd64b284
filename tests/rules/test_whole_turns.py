"""Whole turns, and the DN's order that gives a group one target."""

import pytest

from bot.rules import whole_turns
from bot.rules.commands import AttackOrder, Auto, Damage, Done, Next
from bot.rules.refusal import Refusal
from tests.rules.drn.helpers import BOW, fighter_table, start_raid, whose_turn
from tests.rules.rig import ANA, DN, Rig
from tests.support.game import ARIA, LURKER, OGRE

ARCHER = {"name": "Archer", "at": "C9", "strike": 10, "damage": "1d6", "attack": "knife", "life": 7, "missile": "sling"}


def turns_of(rig, name, viewer=DN):
    """Return a fighter's whole turns by their labels."""
    return {offer.label: offer for offer in whole_turns.offers(rig.fight, rig[name], viewer.user, rig.library)}


def foes_to_move(*foes):
    """Begin a Moment fight of Aria and these foes, in which she passes the Moment."""
    rig = Rig("moment", ARIA, *foes)
    rig.do(Done(until="moment"), by=ANA)
    return rig


def attacks(rig):
    """Return who attacked whom in the last step."""
    return [(event.who, event.whom) for event in rig.outcome.events if event.kind in ("strike", "attack")]


def test_a_moment_foe_closes_and_strikes_in_one_pick_with_the_odds_of_that_strike():
    rig = foes_to_move(OGRE | {"at": "C7"})
    first = next(iter(turns_of(rig, "Ogre").values()))
    # The Ogre needs 12 or less on the d20, and has four hexes to go.
    assert (first.label, first.group, first.detail) == ("Close and strike Aria", "turn", "moves 4 hexes")
    assert first.chances.hit == pytest.approx(0.6)
    rig.do(first.command)
    assert (attacks(rig), rig.fight.round) == ([("Ogre", "Aria")], 2)


def test_a_foe_that_cannot_get_there_is_offered_only_the_advance():
    rig = foes_to_move(OGRE | {"at": "C20"})
    assert list(turns_of(rig, "Ogre")) == ["Advance on Aria", "Keep away and wait", "Stand and wait"]


def test_a_shot_is_offered_only_until_the_missile_phase_is_past():
    rig = foes_to_move(ARCHER)
    assert {"Stand and shoot Aria (sling)", "Keep away and shoot Aria (sling)"} <= set(turns_of(rig, "Archer"))
    rig.do(Next(to="movement"))
    assert [label for label in turns_of(rig, "Archer") if "Aria" in label] == ["Close and strike Aria (knife)"]


def test_a_drn_archer_reloads_and_shoots_in_one_pick():
    rig = start_raid(raider={"at": "C9", "weapons": [BOW]}, bram={"hp": 500}, order="dexterity")
    rig.do(turns_of(rig, "Raider")["Stand and shoot Bram"].command)
    rig.do(Done(actor="Bram"))
    rig.do(turns_of(rig, "Raider")["Reload and shoot Bram"].command)
    assert (attacks(rig), whose_turn(rig)) == ([("Raider", "Bram")], "Bram")


def test_an_unloaded_crossbow_is_offered_the_reload_and_no_shot():
    rig = start_raid(raider={"at": "C9", "weapons": ["crossbow"]}, bram={"hp": 500}, order="dexterity")
    rig.do(turns_of(rig, "Raider")["Stand and shoot Bram"].command)
    rig.do(Done(actor="Bram"))
    labels = list(turns_of(rig, "Raider"))
    assert "Stand and reload" in labels and not any("shoot" in label for label in labels)


@pytest.mark.parametrize("rules", ["moment", "drn"])
def test_after_any_whole_turn_of_any_monster_it_is_not_asked_again_in_that_round(rules):
    hero = ARIA if rules == "moment" else fighter_table("Aria", "party", "C2", player="ana", hp=500)
    for monster in Rig(rules, hero, begin=False).library.names("monster"):
        rig = Rig(rules, hero, {"monster": monster, "at": "C5"})
        rig.do(Done(until="round"), by=ANA)
        start = rig.fight
        offers = turns_of(rig, monster).values()
        findable = [offer.command for offer in whole_turns.candidates(start, rig[monster], rig.library)]
        assert any(offer.chances for offer in offers), monster
        for offer in offers:
            assert offer.command in findable
            rig.fight = start
            rig.do(offer.command)
            assert rig.fight.round > 1, f"{monster}: {offer.label}"


def test_the_hidden_and_a_foes_health_make_no_difference_to_a_players_whole_turns():
    alone, watched = (Rig("moment", ARIA, OGRE | {"at": "C7"}, *more) for more in ([], [LURKER | {"at": "C5"}]))
    turns = turns_of(alone, "Aria", ANA)
    assert turns == turns_of(watched, "Aria", ANA)
    assert turns["Close and strike Ogre (long sword)"].chances.fell is None


def test_a_group_attacks_its_one_target_each_in_its_own_way():
    bran = ARIA | {"name": "Bran", "player": "bo", "at": "H2"}
    rig = Rig(
        "moment",
        ARIA,
        bran,
        OGRE | {"at": "F6", "damage": "1"},
        ARCHER | {"at": "H8", "missile": "short bow", "beats": 2},
    )
    rig.do(AttackOrder(target="foes", victim="Bran"))
    assert rig.told() == ""
    rig.do(Next(to="magic"))
    assert attacks(rig) == [("Archer", "Bran"), ("Ogre", "Bran")]


def test_a_drn_group_attacks_past_a_nearer_opponent_and_is_then_automatic_again():
    rig = start_raid(fighter_table("Wren", "party", "C6", hp=500))
    rig.do(Auto(target="foes", tactic="brute"))
    rig.do(AttackOrder(target="foes", victim="Wren"))
    rig.do(Next(to="round"))
    assert (attacks(rig), rig["Raider"].tactic) == ([("Raider", "Wren")], "brute")


def test_a_group_is_not_set_on_the_fallen_or_on_its_own_side():
    rig = Rig("moment", ARIA, OGRE, ARCHER)
    with pytest.raises(Refusal, match="None of those stands against Ogre"):
        rig.do(AttackOrder(target="foes", victim="Ogre"))
    rig.do(Damage(target="Aria", amount="99"))
    with pytest.raises(Refusal, match="down already"):
        rig.do(AttackOrder(target="foes", victim="Aria"))
