"""Fatigue: failing over 100, recovering, and the switch `pass_out`."""

import pytest

from bot.rules import view
from bot.rules.commands import Done, Next, Strike
from tests.rules.drn.helpers import (
    MISS_FACES,
    SWING,
    assert_refused,
    fighter_table,
    offers_by_label,
    set_values,
    start_raid,
    whose_turn,
)


def test_an_attack_that_takes_fatigue_to_exactly_100_goes_on():
    rig = start_raid()
    set_values(rig, "Bram", fatigue=97)
    rig.do(SWING, "3 3 6 2 4")
    assert (rig["Bram"].fatigue, rig["Raider"].life) == (100, 3)


def test_over_100_fails_with_nothing_rolled_and_the_action_spent():
    rig = start_raid()
    set_values(rig, "Bram", fatigue=98)
    assert "fatigue 98 + 3 = 101, over 100" in rig.do(SWING)
    assert (rig.outcome.faces, whose_turn(rig), rig["Raider"].fatigue) == ([], "Raider", 0)
    rig.do(Done())
    assert rig["Bram"].fatigue == 97


@pytest.mark.parametrize(("hp", "before", "after"), [(20, 50, 46), (14, 50, 48), (4, 50, 49), (20, 3, 0)])
def test_a_turn_takes_off_a_fifth_of_the_maximum_hit_points(hp, before, after):
    assert start_raid(bram={"hp": hp, "fatigue": before, "wounds": 2})["Bram"].fatigue == after


def test_an_attack_that_would_fail_is_flagged_beforehand():
    rig = start_raid()
    set_values(rig, "Bram", fatigue=97)
    assert not offers_by_label(rig)["Strike Raider (sword)"].chances.warning
    set_values(rig, "Bram", fatigue=98)
    chances = offers_by_label(rig)["Strike Raider (sword)"].chances
    assert (chances.hit, chances.damage, chances.warning) == (0, 0, "will fail: fatigue would be 101")


def test_without_pass_out_the_weary_still_move_and_defend():
    rig = start_raid(bram={"fatigue": 150})
    assert (whose_turn(rig), rig.of("Bram")["defense"]) == ("Bram", 10)
    assert "Keep away" in offers_by_label(rig)


def test_pass_out_takes_turns_and_defense_until_below_100():
    rig = start_raid(bram={"fatigue": 104}, pass_out=True)
    assert "**Bram** has passed out, and loses the turn" in rig.told()
    assert (whose_turn(rig), rig.of("Bram")["defense"]) == ("Raider", 0)
    assert "passed out" in view.view(rig.fight).lines[0].tags
    set_values(rig, "Bram", encumbrance=0)
    assert "Defense 10 − passed out 10 + 🎲`1` = **1**" in rig.do(Strike(target="Bram"), "1 1 1 5")
    assert (whose_turn(rig), rig.of("Bram")["defense"], rig["Bram"].fatigue) == ("Bram", 10, 96)


def test_the_attack_that_reaches_100_lands_before_the_attacker_passes_out():
    rig = start_raid(pass_out=True, minors_after_attack=True)
    set_values(rig, "Bram", fatigue=97)
    assert "passes out" in offers_by_label(rig)["Strike Raider (sword)"].chances.warning
    assert "**Bram** passes out" in rig.do(SWING, "3 3 6 2 4")
    assert (rig["Raider"].life, whose_turn(rig)) == (3, "Raider")


def test_defending_can_make_one_pass_out():
    rig = start_raid(fighter_table("Ally", "party", "B2"), raider={"fatigue": 98}, pass_out=True)
    assert "**Raider** passes out" in rig.do(SWING, MISS_FACES)
    assert rig.of("Raider")["defense"] == 0


def test_the_hidden_cannot_act_while_passed_out():
    rig = start_raid(fighter_table("Lurker", "foe", "B2", hidden=True, fatigue=200), pass_out=True)
    assert_refused(rig, Strike(actor="Lurker", target="Bram"), "passed out")


def test_a_fight_in_which_everyone_has_passed_out_goes_on_when_one_wakes():
    rig = start_raid(bram={"fatigue": 115}, raider={"fatigue": 500}, pass_out=True)
    while not whose_turn(rig):
        rig.do(Next())
    assert (whose_turn(rig), rig.fight.round, rig["Bram"].fatigue) == ("Bram", 4, 99)
