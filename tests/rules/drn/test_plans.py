"""Plans: orders that are given ahead of a turn."""

from bot.rules.commands import Damage, Done, Place, SetPlan, Strike
from bot.rules.state import Plan
from tests.rules.drn.helpers import assert_refused, fighter_table, start_raid, whose_turn
from tests.rules.rig import ANA


def start_on_raiders_turn(*others, at="C6", **bram):
    """Begin a raid in which the Raider, at `at`, is up. Bram is next, and Ana plays him."""
    return start_raid(*others, bram={"player": "ana", **bram}, raider={"at": at, "hp": 500}, order="dexterity")


def set_plan(rig, **parts):
    """Have Ana give Bram a plan."""
    rig.do(SetPlan(plan=Plan(**parts)), by=ANA)


def action_kinds(rig):
    """Return the kinds of the last step's events, keeping only actions and the handing back of a plan."""
    kinds = ("moved", "attack", "reloaded", "drew", "cast", "potion", "handed_back")
    return [event.kind for event in rig.outcome.events if event.kind in kinds]


def play_next_turn(rig):
    """End the Raider's turn, and return what Bram's plan then does."""
    rig.do(Done(actor="Raider"))
    return action_kinds(rig)


def test_a_plan_waits_for_its_turn_then_moves_and_attacks():
    rig = start_on_raiders_turn()
    set_plan(rig, move="Raider", strike="Raider")
    assert (rig.told(), rig.of("Bram")["at"]) == ("", "C2")
    assert (play_next_turn(rig), whose_turn(rig)) == (["moved", "attack"], "Raider")
    assert (play_next_turn(rig), whose_turn(rig)) == ([], "Bram")


def test_a_plan_made_on_ones_turn_runs_at_once_and_after_it_waits_a_round():
    rig = start_raid(bram={"player": "ana"}, raider={"hp": 500})
    set_plan(rig, strike="nearest")
    assert action_kinds(rig) == ["attack"]
    set_plan(rig, strike="nearest")
    assert (action_kinds(rig), rig["Bram"].plan.round) == ([], 2)


def test_a_standing_plan_keeps_closing_until_it_can_attack():
    rig = start_on_raiders_turn(at="C8")
    set_plan(rig, move="nearest", strike="nearest", standing=True)
    assert [play_next_turn(rig) for _ in range(3)] == [["moved"], ["moved", "attack"], ["attack"]]


def test_a_named_bow_is_drawn_and_reloaded_before_the_move():
    rig = start_on_raiders_turn()
    set_plan(rig, move="away", strike="Raider", weapon="short bow", standing=True)
    rig.do(Place(target="Bram", at="K6"))
    assert [play_next_turn(rig) for _ in range(2)] == [["drew", "moved", "attack"], ["reloaded", "moved", "attack"]]


def test_a_crossbow_shoots_every_other_turn():
    rig = start_on_raiders_turn(weapons=["crossbow"])
    set_plan(rig, strike="Raider", otherwise="reload", standing=True)
    assert [play_next_turn(rig) for _ in range(3)] == [["attack"], ["reloaded"], ["attack"]]


def test_two_weapons_both_swing():
    rig = start_on_raiders_turn(at="C3", weapons=["sword", "dagger"], wield=["sword", "dagger"])
    assert_refused(rig, SetPlan(plan=Plan(strike="Raider", option="off_hand")), "both swings", by=ANA)
    set_plan(rig, strike="Raider")
    assert play_next_turn(rig) == ["attack", "attack"]


def test_a_fallen_target_is_handed_back_and_never_swapped_for_its_twin():
    rig = start_on_raiders_turn(
        fighter_table("Rat", "foe", "C3", dexterity=1), fighter_table("Rat", "foe", "B2", dexterity=1)
    )
    set_plan(rig, strike="Rat")
    rig.do(Damage(target="Rat", amount="99"))
    assert (play_next_turn(rig), whose_turn(rig)) == (["handed_back"], "Bram")
    assert "Rat is down" in rig.told(ANA.user) and "handed back" not in rig.told()
    assert "Rat 2" in rig.do(Strike(target="Rat 2"), by=ANA)


def test_a_target_out_of_reach_is_handed_back_unless_there_is_an_otherwise():
    rig = start_on_raiders_turn()
    set_plan(rig, strike="Raider")
    assert (play_next_turn(rig), rig.of("Bram")["at"]) == (["handed_back"], "C2")
    rig = start_on_raiders_turn(potions=["healing potion"], wounds=5)
    set_plan(rig, strike="Raider", otherwise="potion")
    assert play_next_turn(rig) == ["potion"]


def test_a_place_that_was_taken_is_handed_back():
    rig = start_on_raiders_turn()
    set_plan(rig, move="C4")
    rig.do(Place(target="Raider", at="C4"))
    assert play_next_turn(rig) == ["handed_back"]


def test_a_spell_can_be_planned_but_not_beside_a_weapon():
    rig = start_on_raiders_turn(spells=["Ember", "Bark Skin"])
    assert_refused(rig, SetPlan(plan=Plan(cast="Ember", strike="Raider", weapon="sword")), "one Main action", by=ANA)
    set_plan(rig, cast="bark")
    assert play_next_turn(rig) == ["cast"]
    set_plan(rig, cast="Ember")
    assert play_next_turn(rig) == ["attack"]
