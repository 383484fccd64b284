"""A turn's Main and Minor actions, and what they can be spent on."""

import pytest

from bot.rules import view
from bot.rules.commands import Cast, Damage, Defend, Done, Manage, Morale, Move, Parley, SetCondition, Strike
from bot.rules.refusal import Refusal
from bot.rules.text import pluralize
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

FAR_AWAY = {"at": "C12"}


def board_notes(rig, name):
    """Return the notes that the board shows beside a fighter."""
    return next(line.tags for line in view.view(rig.fight).lines if line.name == name)


def test_a_step_is_a_minor_action_and_a_turn_has_three():
    rig = start_raid(raider=FAR_AWAY)
    assert_refused(rig, Move(to="C6"), "4 Minor actions away.*as far as C5")
    rig.do(Move(to="C3"))
    assert board_notes(rig, "Bram") == ("Main + 2 Minor left",)
    rig.do(Move(to="Raider"))
    assert (rig.of("Bram")["at"], whose_turn(rig)) == ("C5", "Bram")
    assert_refused(rig, Move(to="C6"), "none left")
    assert list(offers_by_label(rig)) == ["End the turn"]


@pytest.mark.parametrize(("kind", "left"), [("low", 1), ("high", 0)])
def test_obstacles_cost_two_minor_actions_if_low_and_three_if_high(kind, left):
    assert f"({pluralize(left, 'Minor action')} left)" in start_raid(
        raider=FAR_AWAY, map={"size": "20x20", kind: ["C3"]}
    ).do(Move(to="C3"))


def test_moving_next_to_a_foe_does_not_stop_a_move():
    rig = start_raid(raider={"at": "D3"})
    rig.do(Move(to="s s s"))
    assert rig.of("Bram")["at"] == "C5"


def test_closing_goes_round_a_body_that_one_turn_cannot_get_past():
    ground = {"size": "8x8", "walls": ["A3-B3", "D3-F3"], "low": ["C3", "C4", "B4", "D4"]}
    rig = start_raid(fighter_table("Body", "foe", "C3", wounds=10), raider={"at": "C7"}, map=ground)
    for _ in range(4):
        if "Close with Raider" in offers_by_label(rig):
            rig.do(Move(to="Raider"))
        if "Strike Raider (sword)" in offers_by_label(rig):
            break
        rig.do(Done())
        rig.do(Done())
    assert "Strike Raider (sword)" in offers_by_label(rig)


def test_an_attack_forfeits_the_minor_actions():
    rig = start_raid()
    rig.do(SWING, MISS_FACES)
    assert whose_turn(rig) == "Raider"


def test_minors_after_attack_keeps_them_until_they_are_spent():
    rig = start_raid(minors_after_attack=True)
    rig.do(SWING, MISS_FACES)
    assert board_notes(rig, "Bram") == ("3 Minor left", "fatigue 3")
    assert board_notes(rig, "Raider") == ("fatigue 2", "Defense 9 (−1)")
    assert_refused(rig, SWING, "Main action, and Bram has used it")
    rig.do(Move(to="C1"))
    assert "works a door" in rig.do(Manage(action="door"))
    assert "a rude gesture" in rig.do(Manage(action="other", note="a rude gesture"))
    assert whose_turn(rig) == "Raider"


def test_nobody_acts_out_of_turn():
    assert_refused(start_raid(), Strike(actor="Raider", target="Bram"), "It is Bram's turn, not Raider's")


def test_a_potion_is_a_minor_action_and_is_used_up():
    rig = start_raid(bram={"potions": [{"name": "tonic", "healing": "1d6+4"}]})
    assert_refused(rig, Manage(action="potion"), "no wound")
    rig.do(Damage(target="Bram", amount="10"))
    assert "2 left" in rig.do(Manage(action="potion"), "3")
    assert rig["Bram"].life == 17
    assert_refused(rig, Manage(action="potion"), "no potion left")


def test_a_potion_revives_a_neighbour_but_reaches_no_farther():
    fallen = fighter_table("Near", "party", "B2", wounds=10), fighter_table("Far", "party", "H8", wounds=10)
    rig = start_raid(*fallen, bram={"potions": ["healing potion"]})
    assert_refused(rig, Manage(action="potion", target="Far"), "Move first")
    rig.do(offers_by_label(rig)["Give Near the healing potion"].command, "1")
    assert rig["Near"].life == 5


def test_speech_is_free_and_needs_no_turn():
    rig = start_raid()
    assert rig.do(Parley(actor="Raider", say="Yield!")) == "💬 **Raider**: “Yield!”"
    assert board_notes(rig, "Bram") == ("Main + 3 Minor left",)


def test_the_held_cannot_move_and_the_stunned_lose_their_turn():
    rig = start_raid()
    rig.do(SetCondition(target="Bram", condition="held"))
    rig.do(SetCondition(target="Raider", condition="stunned", rounds=1))
    assert_refused(rig, Move(to="C1"), "held")
    assert "stunned, and loses the turn" in rig.do(SWING, MISS_FACES)
    assert (whose_turn(rig), rig.fight.round, rig.of("Raider")["conditions"]) == ("Bram", 2, [])


def test_the_dn_can_give_actions_back():
    rig = start_raid(minors_after_attack=True)
    rig.do(SWING, MISS_FACES)
    set_values(rig, "Bram", main_action="true", minor_actions=0)
    assert board_notes(rig, "Bram")[0] == "Main left"
    with pytest.raises(Refusal, match="during that turn"):
        set_values(rig, "Raider", minor_actions=1)


@pytest.mark.parametrize(
    "command",
    [
        Defend(),
        Morale(),
        Move(to="C1", pace="sneak"),
        Move(stance="prone"),
        Manage(action="bind"),
        Parley(say="Wait", fast_talk=True),
        Strike(target="Raider", option="reckless"),
        Strike(target="Raider", second_target="Raider"),
        Cast(spell="Ember"),
    ],
)
def test_what_belongs_to_other_rules_is_refused_without_their_words(command):
    without_their_words = r"(?i)^(?!.*(moment|beat|phase|parley|management|reckless|fast.talk|exploit))"
    assert_refused(start_raid(), command, without_their_words)
