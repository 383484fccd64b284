"""What plans, passes and tactics do in any rule system."""

from bot.rules import commands as c
from tests.rules.moment.game import Game, aria, bran, ogre
from tests.rules.rig import ANA, BO, Rig


def test_a_planned_line_is_spoken_once():
    game = Game(aria(), ogre("C9"))
    game.plan(move="Ogre", strike="Ogre", say="Have at you!")
    messages = game.act(c.Done, who="Ogre", until="moment")
    assert game.facts("strike")
    assert messages.count("Have at you!") == 1


def test_a_player_may_take_back_a_step_in_which_only_their_own_plan_acted():
    game = Game(aria(), bran("A1"), ogre("T20"), phase="movement")
    game.plan(move="C6")
    assert game.at("Aria") == "C6"
    assert game.outcome.takes_back


def test_clearing_a_plan_takes_back_a_pass():
    game = Game(aria(), ogre("T20"))
    game.act(c.Done, until="moment", by=ANA)
    game.act(c.SetPlan, plan=None, by=ANA)
    game.do(c.Next(to="movement"))
    assert game.waiting == ["Aria"]


def test_a_tactic_for_one_phase_hands_the_fighter_back_after_it():
    game = Game(aria(), ogre("C9"), phase="movement foe")
    game.do(c.Auto(target="Ogre", tactic="brute", once=True))
    assert game.at("Ogre") == "C5"
    game.act(c.Done, by=ANA)
    assert (game.now, game.waiting) == (("melee", "foe"), ["Ogre"])


def test_a_tactic_for_one_turn_hands_the_fighter_back_after_it():
    bram = {"name": "Bram", "side": "party", "at": "A1", "hp": 10}
    raider = {"name": "Raider", "side": "foe", "at": "T20", "hp": 10}
    rig = Rig("drn", bram, raider)
    rig.do(c.Auto(target="Raider", tactic="brute", once=True))
    rig.do(c.Done(actor="Bram"))
    assert (rig.fight.round, rig.state["waiting"]) == (2, ["Bram"])
    rig.do(c.Done(actor="Bram"))
    assert (rig.fight.round, rig.state["waiting"]) == (2, ["Raider"])


def test_a_fighter_that_is_given_to_a_player_stops_being_automatic():
    game = Game(aria(), ogre("C9"), phase="movement")
    game.do(c.Auto(target="Ogre", tactic="brute"))
    game.do(c.Assign(target="Ogre", to=BO.user))
    game.act(c.Done, by=ANA)
    assert (game.at("Ogre"), game.waiting) == ("C9", ["Ogre"])
