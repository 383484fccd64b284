from bot.rules.commands import Damage, Done, Place, SetPlan, Strike
from bot.rules.state import Plan
from tests.rules.drn.cast import extra, raid, refused, up
from tests.rules.rig import ANA


def waiting(*others, at="C6", **bram):
    """Raider is up, and Bram is next."""
    return raid(*others, bram={"player": "ana", **bram}, raider={"at": at, "hp": 500}, order="dexterity")


def plan(rig, **parts):
    rig.do(SetPlan(plan=Plan(**parts)), by=ANA)


def kinds(rig):
    told = ("moved", "attack", "reloaded", "drew", "cast", "potion", "handed_back")
    return [event.kind for event in rig.outcome.events if event.kind in told]


def next_turn(rig):
    rig.do(Done(actor="Raider"))
    return kinds(rig)


def test_a_plan_waits_for_its_turn_then_moves_and_attacks():
    rig = waiting()
    plan(rig, move="Raider", strike="Raider")
    assert (rig.told(), rig.of("Bram")["at"]) == ("", "C2")
    assert (next_turn(rig), up(rig)) == (["moved", "attack"], "Raider")
    assert (next_turn(rig), up(rig)) == ([], "Bram")


def test_a_plan_made_on_ones_turn_runs_at_once_and_after_it_waits_a_round():
    rig = raid(bram={"player": "ana"}, raider={"hp": 500})
    plan(rig, strike="nearest")
    assert kinds(rig) == ["attack"]
    plan(rig, strike="nearest")
    assert (kinds(rig), rig["Bram"].plan.round) == ([], 2)


def test_a_standing_plan_keeps_closing_until_it_can_attack():
    rig = waiting(at="C8")
    plan(rig, move="nearest", strike="nearest", standing=True)
    assert [next_turn(rig) for _ in range(3)] == [["moved"], ["moved", "attack"], ["attack"]]


def test_a_named_bow_is_drawn_and_reloaded_before_the_move():
    rig = waiting()
    plan(rig, move="away", strike="Raider", weapon="short bow", standing=True)
    rig.do(Place(target="Bram", at="K6"))
    assert [next_turn(rig) for _ in range(2)] == [["drew", "moved", "attack"], ["reloaded", "moved", "attack"]]


def test_a_crossbow_shoots_every_other_turn():
    rig = waiting(weapons=["crossbow"])
    plan(rig, strike="Raider", otherwise="reload", standing=True)
    assert [next_turn(rig) for _ in range(3)] == [["attack"], ["reloaded"], ["attack"]]


def test_two_weapons_both_swing():
    rig = waiting(at="C3", weapons=["sword", "dagger"], wield=["sword", "dagger"])
    refused(rig, SetPlan(plan=Plan(strike="Raider", option="off_hand")), "both swings", by=ANA)
    plan(rig, strike="Raider")
    assert next_turn(rig) == ["attack", "attack"]


def test_a_fallen_target_is_handed_back_and_never_swapped_for_its_twin():
    rig = waiting(extra("Rat", "foe", "C3", dexterity=1), extra("Rat", "foe", "B2", dexterity=1))
    plan(rig, strike="Rat")
    rig.do(Damage(target="Rat", amount="99"))
    assert (next_turn(rig), up(rig)) == (["handed_back"], "Bram")
    assert "Rat is down" in rig.told(ANA.user) and "handed back" not in rig.told()
    assert "Rat 2" in rig.do(Strike(target="Rat 2"), by=ANA)


def test_a_target_out_of_reach_is_handed_back_unless_there_is_an_otherwise():
    rig = waiting()
    plan(rig, strike="Raider")
    assert (next_turn(rig), rig.of("Bram")["at"]) == (["handed_back"], "C2")
    rig = waiting(potions=["healing potion"], wounds=5)
    plan(rig, strike="Raider", otherwise="potion")
    assert next_turn(rig) == ["potion"]


def test_a_place_that_was_taken_is_handed_back():
    rig = waiting()
    plan(rig, move="C4")
    rig.do(Place(target="Raider", at="C4"))
    assert next_turn(rig) == ["handed_back"]


def test_a_spell_can_be_planned_but_not_beside_a_weapon():
    rig = waiting(spells=["Ember", "Bark Skin"])
    refused(rig, SetPlan(plan=Plan(cast="Ember", strike="Raider", weapon="sword")), "one Main action", by=ANA)
    plan(rig, cast="bark")
    assert next_turn(rig) == ["cast"]
    plan(rig, cast="Ember")
    assert next_turn(rig) == ["attack"]
