"""Plans: orders that are given in advance, and carried out in their phases."""

import pytest

from bot.rules.commands import Done, Next, Remove, SetPlan
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused, wren
from tests.rules.rig import ANA, BO


def foes_pass(game):
    """Have the first awaited foe pass for the whole Moment, so that the plan runs."""
    return game.act(Done, who=game.waiting[0], until="moment")


def strikes(game):
    """Return the attacker, the target and the kind of each strike that the last command led to."""
    return [(event.who, event.whom, event.facts["way"]) for event in game.outcome.events if event.kind == "strike"]


def test_each_part_runs_in_its_phase_and_the_plan_is_private():
    game = Game(aria(), ogre("C9"))
    assert game.plan(move="ogre", strike="ogre", say="Have at you!") == game.told(BO.user) == ""
    assert "strike Ogre" in game.told(ANA.user)
    assert "Have at you!" in game.act(Done, who="Ogre")
    assert (game.at("Aria"), game.now) == ("C8", ("movement", "foe"))
    game.act(Done, who="Ogre")
    assert strikes(game) == [("Aria", "Ogre", "melee")]


@pytest.mark.parametrize(("move", "way"), [("", "missile"), ("away", "missile"), ("C2", "missile"), ("C8", "melee")])
def test_one_who_stays_off_means_to_shoot(move, way):
    game = Game(aria(), ogre("C9"))
    game.plan(move=move, strike="Ogre")
    foes_pass(game)
    assert strikes(game) == [("Aria", "Ogre", way)]


def test_a_target_out_of_reach_gives_way_to_otherwise():
    game = Game(aria(wounds=20, potions=["healing potion"]), ogre("C20"))
    game.plan(move="Ogre", strike="Ogre", otherwise="potion")
    assert "drinks" in foes_pass(game)


def test_a_part_that_has_become_illegal_is_handed_back_and_never_bent():
    game = Game(aria(), rat("C5"), rat("C3"))
    game.plan(strike="Rat")
    game.do(Remove(target="Rat"))
    assert "handed back" not in foes_pass(game)
    assert "Rat is no longer in sight" in game.told(ANA.user)
    assert (game.now, game.waiting, game.life("Rat 2")) == (("melee", "party"), ["Aria"], 6)


def test_a_move_at_a_fallen_foe_is_handed_back():
    game = Game(aria(), rat("C9"), ogre("T20"))
    game.plan(move="Rat")
    game.set_value("Rat", "life", 0)
    foes_pass(game)
    assert (game.at("Aria"), game.waiting) == ("C4", ["Aria"])
    assert game["Aria"].plan.trouble.startswith("Rat is down")


def test_a_plan_lasts_one_moment_unless_it_is_standing():
    for standing, waiting in ((False, ["Aria"]), (True, ["Ogre"])):
        game = Game(aria(), ogre(life=99))
        game.plan(strike="nearest", standing=standing)
        foes_pass(game)
        assert (game.fight.round, game.waiting) == (2, waiting)


def test_a_plan_made_too_late_is_for_the_next_moment():
    game = Game(aria(), ogre(), phase="melee foe")
    game.plan(strike="Ogre")
    assert "for Moment 2" in game.told(ANA.user)


def test_a_plan_runs_with_no_foe_in_sight_but_a_standing_one_rests():
    for standing, at in ((False, "C9"), (True, "C4")):
        game = Game(aria(), rat("T20", hidden=True))
        game.plan(move="C9", standing=standing)
        assert game.at("Aria") == at


def test_a_spell_can_be_planned():
    game = Game(wren(), ogre("C9"))
    game.plan(cast="fire", strike="Ogre")
    assert "casts Fire Lance" in foes_pass(game)


def test_a_shield_rush_can_be_planned():
    game = Game(aria(), ogre("C9"), preset="advanced")
    game.plan(move="Ogre", strike="Ogre", option="shield_rush")
    assert "shield rush" in foes_pass(game)


def test_a_planned_task_is_reason_to_be_awaited():
    game = Game(aria(), ogre("T20"))
    game.plan(otherwise="search")
    assert "searches" in foes_pass(game)


@pytest.mark.parametrize(
    ("parts", "why"),
    [({"strike": "Bran"}, "same side"), ({"option": "exploit"}, "needs someone"), ({"cast": "Spark"}, "no spell"),
     ({"strike": "Ogre", "option": "exploit"}, "is off"), ({"move": "Z99"}, "not a hex")],
)  # fmt: skip
def test_a_plan_that_could_never_run_is_refused(parts, why):
    with refused(why):
        Game(aria(), bran("A1"), ogre()).plan(**parts)


def test_a_cleared_plan_does_nothing():
    game = Game(aria(), ogre("C9"))
    game.plan(move="Ogre")
    game.act(SetPlan, plan=None, by=ANA)
    game.do(Next(to="movement"))
    assert (game.at("Aria"), game.waiting) == ("C4", ["Aria"])
