import pytest

from bot.rules import view
from bot.rules.commands import Done, Next, Strike
from tests.rules.drn.cast import MISS, extra, offered, put, raid, refused, up

SWING = Strike(target="Raider")


def test_exactly_100_goes_on():
    rig = raid()
    put(rig, "Bram", fatigue=97)
    rig.do(SWING, "3 3 6 2 4")
    assert (rig["Bram"].fatigue, rig["Raider"].life) == (100, 3)


def test_over_100_fails_with_nothing_rolled_and_the_action_spent():
    rig = raid()
    put(rig, "Bram", fatigue=98)
    assert "fatigue 98 + 3 = **101**, over 100" in rig.do(SWING)
    assert (rig.outcome.faces, up(rig), rig["Raider"].fatigue) == ([], "Raider", 0)
    rig.do(Done())
    assert rig["Bram"].fatigue == 97


@pytest.mark.parametrize(("hp", "before", "after"), [(20, 50, 46), (14, 50, 48), (4, 50, 49), (20, 3, 0)])
def test_a_turn_takes_off_a_fifth_of_the_maximum_hit_points(hp, before, after):
    assert raid(bram={"hp": hp, "fatigue": before, "wounds": 2})["Bram"].fatigue == after


def test_an_attack_that_would_fail_is_flagged_beforehand():
    rig = raid()
    put(rig, "Bram", fatigue=97)
    assert not offered(rig)["Strike Raider (sword)"].chances.warning
    put(rig, "Bram", fatigue=98)
    odds = offered(rig)["Strike Raider (sword)"].chances
    assert (odds.hit, odds.damage, odds.warning) == (0, 0, "will fail: fatigue would be 101")


def test_without_pass_out_the_weary_still_move_and_defend():
    rig = raid(bram={"fatigue": 150})
    assert (up(rig), rig.of("Bram")["defense"]) == ("Bram", 10)
    assert "Keep away" in offered(rig)


def test_pass_out_takes_turns_and_defense_until_below_100():
    rig = raid(bram={"fatigue": 104}, pass_out=True)
    assert "**Bram** is passed out, and loses the turn" in rig.told()
    assert (up(rig), rig.of("Bram")["defense"]) == ("Raider", 0)
    assert "passed out" in view.view(rig.fight).lines[0].tags
    put(rig, "Bram", encumbrance=0)
    assert "Defense 10 − passed out 10 + 🎲`1` = **1**" in rig.do(Strike(target="Bram"), "1 1 1 5")
    assert (up(rig), rig.of("Bram")["defense"], rig["Bram"].fatigue) == ("Bram", 10, 96)


def test_the_attack_that_reaches_100_lands_before_the_attacker_passes_out():
    rig = raid(pass_out=True, minors_after_attack=True)
    put(rig, "Bram", fatigue=97)
    assert "passes out" in offered(rig)["Strike Raider (sword)"].chances.warning
    assert "**Bram** passes out" in rig.do(SWING, "3 3 6 2 4")
    assert (rig["Raider"].life, up(rig)) == (3, "Raider")


def test_defending_can_make_one_pass_out():
    rig = raid(extra("Ally", "party", "B2"), raider={"fatigue": 98}, pass_out=True)
    assert "**Raider** passes out" in rig.do(SWING, MISS)
    assert rig.of("Raider")["defense"] == 0


def test_the_hidden_cannot_act_while_passed_out():
    rig = raid(extra("Lurker", "foe", "B2", hidden=True, fatigue=200), pass_out=True)
    refused(rig, Strike(actor="Lurker", target="Bram"), "passed out")


def test_a_fight_in_which_everyone_has_passed_out_goes_on_when_one_wakes():
    rig = raid(bram={"fatigue": 115}, raider={"fatigue": 500}, pass_out=True)
    while not up(rig):
        rig.do(Next())
    assert (up(rig), rig.fight.round, rig["Bram"].fatigue) == ("Bram", 4, 99)
