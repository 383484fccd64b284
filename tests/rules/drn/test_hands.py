import pytest

from bot.rules.commands import Manage, Move, Strike
from tests.rules.drn.cast import MISS, extra, offered, put, raid, refused, up

SWING = Strike(target="Raider")
OFF_HAND = Strike(target="Raider", option="off_hand")


def dual(*others, second="dagger", raider=None, **options):
    bram = {"weapons": ["sword", second], "wield": ["sword", second]}
    return raid(*others, bram=bram, raider=raider, **options)


def test_only_a_weapon_in_hand_can_be_used():
    refused(raid(), Strike(target="Raider", weapon="short bow"), "not in hand.*action:swap item:short bow")


def test_stowing_and_drawing_are_a_minor_action_each():
    rig = raid()
    assert "1 Minor action, 2 left" in rig.do(Manage(action="stow"))
    refused(rig, Manage(action="draw"), "Say which.*sword or short bow")
    assert "1 Minor action, 1 left" in rig.do(Manage(action="draw", item="short"))
    assert rig["Bram"].hands == ("short bow",)
    refused(rig, Manage(action="swap", item="sword"), "takes 2 Minor actions, and Bram has 1 left")


@pytest.mark.parametrize("action", ["swap", "draw"])
def test_a_bow_takes_both_hands(action):
    rig = raid()
    assert "puts away the sword and draws the short bow (2 Minor actions" in rig.do(Manage(action=action))
    assert rig["Bram"].hands == ("short bow",)


def test_drawing_a_second_weapon_dual_wields_and_one_has_no_penalty():
    rig = raid(bram={"weapons": ["sword", "dagger"]})
    refused(rig, OFF_HAND, "no weapon in the off hand")
    assert offered(rig)["Strike Raider (sword)"].chances.hit == pytest.approx(4 / 7)
    rig.do(Manage(action="draw", item="dagger"))
    assert offered(rig)["Strike Raider (sword)"].chances.hit == pytest.approx(3 / 7)


def test_each_swing_is_a_whole_attack_with_its_own_penalty_and_fatigue():
    rig = dual()
    assert "Attack 11 − two weapons 1 + 🎲`1` = **11**" in rig.do(SWING, MISS)
    told = rig.do(OFF_HAND, "3 2 1 1")
    assert "Attack 11 − off hand 2 + 🎲`3` = **12** beats Defense 10 − harried 1 + 🎲`2` = **11**" in told
    assert "**Raider**: Defense 8, fatigue 4" in told
    assert (rig["Bram"].fatigue, rig["Raider"].life, up(rig)) == (6, 14 - (12 + 2 - 10), "Raider")


@pytest.mark.parametrize("switch", [False, True])
def test_the_other_half_buys_only_the_off_hand_swing(switch):
    rig = dual(extra("Thug", "foe", "B2"), extra("Far", "foe", "H8"), minors_after_attack=switch)
    rig.do(SWING, MISS)
    refused(rig, Move(to="C1"), "none left. Swing the off hand")
    refused(rig, Strike(target="Raider", weapon="sword"), "Only the off-hand swing is left")
    refused(rig, Strike(target="Far"), "only a neighbour")
    assert list(offered(rig)) == ["Off hand: Raider (dagger)", "Off hand: Thug (dagger)", "End the turn"]
    assert "misses **Thug** (dagger)" in rig.do(Strike(target="Thug"), MISS)


def test_minor_actions_before_the_first_swing_stand():
    rig = dual(raider={"at": "C6"})
    rig.do(Move(to="Raider"))
    rig.do(SWING, MISS)
    rig.do(SWING, MISS)
    assert (rig.of("Bram")["at"], up(rig)) == ("C5", "Raider")


def test_the_off_hand_does_not_go_first():
    refused(dual(), OFF_HAND, "follows the primary swing")
    refused(dual(), Strike(target="Raider", weapon="dagger"), "follows the primary swing")


def test_the_turn_ends_when_the_off_hand_has_nobody_to_swing_at():
    rig = dual(extra("Far", "foe", "H8"))
    rig.do(SWING, "5 1 6 5 1")
    assert up(rig) == "Far"


def test_the_off_hand_can_fail_from_fatigue_by_itself():
    rig = dual()
    put(rig, "Bram", fatigue=96)
    rig.do(SWING, MISS)
    assert "fatigue 99 + 3 = **102**" in rig.do(SWING)


def test_the_weapon_in_hand_that_suits_the_distance_is_picked():
    assert "(sword)" in dual(second="javelin").do(SWING, MISS)
    rig = dual(second="javelin", raider={"at": "C6"})
    told = rig.do(SWING, "5 1 5")
    assert "(javelin)" in told and "off hand 2" in told
    assert up(rig) == "Raider"


def test_a_pair_of_the_same_weapon():
    rig = raid(bram={"weapons": ["dagger", "dagger"], "wield": ["dagger", "dagger"]})
    assert "two weapons 1" in rig.do(Strike(target="Raider", weapon="dagger"), MISS)
    assert "off hand 2" in rig.do(Strike(target="Raider", weapon="dagger"), MISS)


def test_a_weapon_that_the_dn_takes_away_leaves_the_hand():
    rig = dual()
    put(rig, "Bram", weapons="axe")
    assert "Strength 12 + axe 7" in rig.do(SWING, "5 1 1 1")
