"""Beginning and ending, pauses, time-outs, and the stall."""

import pytest

from bot.rules import commands as c
from bot.rules import view
from tests.rules.moment.game import Game, aria, bran, ogre, refused
from tests.rules.rig import ANA, BO, DN


def status(game):
    """Return the status on the board, such as `running` or `paused`."""
    return view.view(game.fight).status


def test_nobody_acts_before_the_beginning_or_after_the_end():
    game = Game(aria(), ogre(), begin=False)
    with refused("has not begun"):
        game.move("C3")
    game.do(c.Begin())
    game.do(c.End())
    with refused("is over"):
        game.move("C3")


def test_a_fight_that_is_won_stays_open_and_ends_with_a_summary():
    game = Game(aria(), ogre(life=11), phase="melee")
    assert "**The Party wins!** No foe in sight is left standing" in game.strike("14 3 4")
    assert (status(game), view.view(game.fight).winner) == ("running", "party")
    assert "**Aria**: dealt 11, took 0, felled 1" in game.do(c.End())


def test_a_pause_holds_actions_and_plans_until_the_dn_resumes():
    game = Game(aria(), ogre("C9"), phase="movement")
    game.do(c.Pause())
    with refused("paused"):
        game.move("C3")
    game.plan(move="C3")
    assert (game.waiting, game.at("Aria")) == ([], "C4")
    game.do(c.Resume())
    assert game.at("Aria") == "C3"


@pytest.mark.parametrize(("pace", "side_in_melee"), [("chat", "foe"), ("live", "party")])
def test_a_time_out_passes_the_moment_in_chat_and_the_phase_live(pace, side_in_melee):
    game = Game(aria(), ogre(), phase="movement", pace=pace)
    assert "Time is up for **Aria**" in game.time_out()
    game.do(c.Next())
    assert game.now == ("melee", side_in_melee)


def test_a_time_out_on_a_hand_back_keeps_the_rest_of_the_plan():
    game = Game(aria(), ogre())
    game.plan(move="T20", strike="Ogre", weapon="long sword")
    game.act(c.Done, who="Ogre", until="moment")
    assert game.waiting == ["Aria"]
    assert "long sword ·" in game.time_out()


def test_the_fight_does_not_wait_for_one_who_is_away():
    game = Game(aria(), bran("A1"))
    game.do(c.Away(away=True), by=ANA)
    game.skip_to("movement")
    assert game.waiting == ["Bran"]


@pytest.fixture
def idle():
    """A fight that has paused itself, because every deadline passed."""
    game = Game(aria(), bran("A1"), ogre("T20"))
    while not game.fight.paused:
        game.time_out()
    return game


def test_two_moments_with_no_person_acting_pause_the_fight(idle):
    assert (idle.fight.round, status(idle), idle.waiting) == (4, "paused", [])


@pytest.mark.parametrize("command", [c.Move(to="C5"), c.Done(), c.Parley(say="Hello?")])
def test_acting_starts_an_idle_fight_again(idle, command):
    assert "The fight goes on" in idle.do(command, by=ANA)
    assert "Bran" in idle.waiting


def test_automatic_fighters_alone_cannot_run_for_ever():
    game = Game(aria(), ogre("T20"))
    game.do(c.Auto(target="everyone", tactic="guard"))
    assert (game.fight.round, status(game)) == (4, "paused")


@pytest.fixture
def stalled():
    """A fight that waits for the DN, because everyone is held and a whole Moment had nobody to await."""
    game = Game(aria(), ogre())
    game.give_condition("everyone", "held")
    game.next_moment()
    return game


def test_after_a_moment_with_nobody_to_await_the_fight_waits_for_the_dn(stalled):
    assert (stalled.fight.round, status(stalled), view.view(stalled.fight).people) == (3, "stalled", [DN.user])
    stalled.do(c.Next())
    assert (stalled.fight.round, status(stalled)) == (4, "stalled")


def test_a_stall_ends_when_someone_can_act(stalled):
    stalled.do(c.SetCondition(target="Aria", condition="held", remove=True))
    assert (stalled.fight.round, stalled.now, stalled.waiting) == (3, ("movement", "party"), ["Aria"])


def test_a_player_may_take_back_a_step_with_no_dice_after_which_nobody_acted():
    game = Game(aria(), bran("C6"), ogre(), phase="movement")
    game.move("B4", by=ANA)
    assert game.outcome.takes_back
    game.do(c.Auto(tactic="coward"))
    game.do(c.Done(), by=BO)
    assert not game.outcome.takes_back


def test_switches_are_read_leniently_and_refused_plainly():
    game = Game(aria(), ogre())
    game.do(c.SetOptions(values={"Armour table": "Advanced", "deadline": "90 minutes", "Knock-back": "on"}))
    assert (game.value("dar"), game.fight.options["deadline"], game.fight.options["knock_back"]) == (10, "1h 30m", True)
    for values, reason in (
        ({"exploit_die": 3}, "-2 or 2"),
        ({"deadline": "5"}, "with its unit"),
        ({"explot": 1}, "exploit"),
    ):
        with refused(reason):
            game.do(c.SetOptions(values=values))


def test_a_fight_cannot_be_begun_twice():
    with refused("has begun already"):
        Game(aria(), ogre()).do(c.Begin())


def test_one_who_is_back_is_waited_for_again():
    game = Game(aria(), bran("A1"))
    game.do(c.Away(away=True), by=ANA)
    game.do(c.Away(away=False), by=ANA)
    game.skip_to("movement")
    assert game.waiting == ["Aria", "Bran"]


def test_an_idle_fight_still_offers_actions(idle):
    assert "Close with Ogre" in idle.offers("Aria")


def test_a_player_cannot_take_back_a_step_that_threw_dice():
    game = Game(aria(), ogre(), phase="melee")
    game.strike(by=ANA)
    assert not game.outcome.takes_back


def test_each_command_is_counted_so_that_a_button_from_before_it_is_stale():
    game = Game(aria(), ogre("T20"), phase="movement")
    before = (game.fight.window, game["Aria"].acts)
    game.move("C5", more=True)
    assert game.now == ("movement", "party")
    assert (game.fight.window, game["Aria"].acts) != before
