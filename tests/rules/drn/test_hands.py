"""Drawing and stowing weapons, and dual wielding."""

import pytest

from bot.rules.commands import Manage, Move, Strike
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

OFF_HAND_SWING = Strike(target="Raider", option="off_hand")


def start_dual_wielding(*others, second="dagger", raider=None, **options):
    """Begin a raid in which Bram holds a sword, and `second` in his off hand."""
    bram = {"weapons": ["sword", second], "wield": ["sword", second]}
    return start_raid(*others, bram=bram, raider=raider, **options)


def test_only_a_weapon_in_hand_can_be_used():
    assert_refused(start_raid(), Strike(target="Raider", weapon="short bow"), "not in hand.*action:swap item:short bow")


def test_stowing_and_drawing_are_a_minor_action_each():
    rig = start_raid()
    assert "1 Minor action, 2 left" in rig.do(Manage(action="stow"))
    assert_refused(rig, Manage(action="draw"), "Say which.*sword or short bow")
    assert "1 Minor action, 1 left" in rig.do(Manage(action="draw", item="short"))
    assert rig["Bram"].hands == ("short bow",)
    assert_refused(rig, Manage(action="swap", item="sword"), "takes 2 Minor actions, and Bram has 1 left")


@pytest.mark.parametrize("action", ["swap", "draw"])
def test_a_bow_takes_both_hands(action):
    rig = start_raid()
    assert "puts away the sword and draws the short bow.\n-# 2 Minor actions" in rig.do(Manage(action=action))
    assert rig["Bram"].hands == ("short bow",)


def test_drawing_a_second_weapon_dual_wields_and_one_has_no_penalty():
    rig = start_raid(bram={"weapons": ["sword", "dagger"]})
    assert_refused(rig, OFF_HAND_SWING, "no weapon in the off hand")
    assert offers_by_label(rig)["Strike Raider (sword)"].chances.hit == pytest.approx(4 / 7)
    rig.do(Manage(action="draw", item="dagger"))
    assert offers_by_label(rig)["Strike Raider (sword)"].chances.hit == pytest.approx(3 / 7)


def test_each_swing_is_a_whole_attack_with_its_own_penalty_and_fatigue():
    rig = start_dual_wielding()
    assert "Attack 11 − two weapons 1 + 🎲`1` = **11**" in rig.do(SWING, MISS_FACES)
    message = rig.do(OFF_HAND_SWING, "3 2 1 1")
    assert "Attack 11 − off hand 2 + 🎲`3` = **12** beats Defense 10 − harried 1 + 🎲`2` = **11**" in message
    assert "**Raider**: Defense 8, fatigue 4" in message
    assert (rig["Bram"].fatigue, rig["Raider"].life, whose_turn(rig)) == (6, 14 - (12 + 2 - 10), "Raider")


@pytest.mark.parametrize("minors_after_attack", [False, True])
def test_the_other_half_buys_only_the_off_hand_swing(minors_after_attack):
    rig = start_dual_wielding(
        fighter_table("Thug", "foe", "B2"), fighter_table("Far", "foe", "H8"), minors_after_attack=minors_after_attack
    )
    rig.do(SWING, MISS_FACES)
    assert_refused(rig, Move(to="C1"), "none left. Swing the off hand")
    assert_refused(rig, Strike(target="Raider", weapon="sword"), "Only the off-hand swing is left")
    assert_refused(rig, Strike(target="Far"), "only a neighbour")
    assert list(offers_by_label(rig)) == ["Off hand: Raider (dagger)", "Off hand: Thug (dagger)", "End the turn"]
    assert "misses **Thug**.\n-# dagger" in rig.do(Strike(target="Thug"), MISS_FACES)


def test_minor_actions_before_the_first_swing_stand():
    rig = start_dual_wielding(raider={"at": "C6"})
    rig.do(Move(to="Raider"))
    rig.do(SWING, MISS_FACES)
    rig.do(SWING, MISS_FACES)
    assert (rig.of("Bram")["at"], whose_turn(rig)) == ("C5", "Raider")


def test_the_off_hand_does_not_go_first():
    assert_refused(start_dual_wielding(), OFF_HAND_SWING, "follows the primary swing")
    assert_refused(start_dual_wielding(), Strike(target="Raider", weapon="dagger"), "follows the primary swing")


def test_the_turn_ends_when_the_off_hand_has_nobody_to_swing_at():
    rig = start_dual_wielding(fighter_table("Far", "foe", "H8"))
    rig.do(SWING, "5 1 6 5 1")
    assert whose_turn(rig) == "Far"


def test_the_off_hand_can_fail_from_fatigue_by_itself():
    rig = start_dual_wielding()
    set_values(rig, "Bram", fatigue=96)
    rig.do(SWING, MISS_FACES)
    assert "fatigue 99 + 3 = 102" in rig.do(SWING)


def test_the_weapon_in_hand_that_suits_the_distance_is_picked():
    assert "-# sword ·" in start_dual_wielding(second="javelin").do(SWING, MISS_FACES)
    rig = start_dual_wielding(second="javelin", raider={"at": "C6"})
    message = rig.do(SWING, "5 1 5")
    assert "-# javelin ·" in message and "off hand 2" in message
    assert whose_turn(rig) == "Raider"


def test_a_pair_of_the_same_weapon_swings_once_with_each_hand():
    rig = start_raid(bram={"weapons": ["dagger", "dagger"], "wield": ["dagger", "dagger"]})
    assert "two weapons 1" in rig.do(Strike(target="Raider", weapon="dagger"), MISS_FACES)
    assert "off hand 2" in rig.do(Strike(target="Raider", weapon="dagger"), MISS_FACES)


def test_a_weapon_that_the_dn_takes_away_leaves_the_hand():
    rig = start_dual_wielding()
    set_values(rig, "Bram", weapons="axe")
    assert "Strength 12 + axe 7" in rig.do(SWING, "5 1 1 1")


@pytest.mark.parametrize("change", [Manage(action="stow", item="dagger"), Manage(action="swap", item="short bow")])
def test_the_off_hand_swing_goes_with_the_second_weapon(change):
    rig = start_raid(bram={"weapons": ["sword", "dagger", "short bow"], "wield": ["sword", "dagger"]})
    rig.do(SWING, MISS_FACES)
    # A swing gives up the Minor actions, so only the DN can make this happen.
    set_values(rig, "Bram", minor_actions=4)
    rig.do(change)
    assert_refused(rig, Strike(target="Raider", weapon="fists"), "Main action")
