"""A part of a plan, or a tactic's command, is done whole or not at all."""

from bot.rules import commands as c
from bot.rules.common import events
from bot.rules.context import ActionContext, trial_dice
from bot.rules.refusal import Refusal
from tests.rules.moment.game import Game, aria, ogre
from tests.rules.rig import DN


def test_a_refused_attempt_puts_back_the_fight_its_fighters_and_the_events():
    game = Game(aria(), ogre())
    ctx = ActionContext(game.system, game.fight.draft(), DN, trial_dice(), game.library)
    ctx.emit(events.Finished(who="Aria"))
    target = ctx.fight.fighters["Ogre"]
    refusal = Refusal("That cannot be done.")

    def fail_halfway():
        target.life = 0
        ctx.fight.round += 1
        ctx.emit(events.Fell(who="Ogre"))
        raise refusal

    assert ctx.attempt(fail_halfway) is refusal
    assert ctx.fight == game.fight
    assert ctx.fight.fighters["Ogre"] is target
    assert ctx.events == [events.Finished(who="Aria")]


def test_a_planned_line_is_not_spoken_with_a_part_that_is_handed_back():
    game = Game(aria(), ogre())
    game.plan(move="T20", say="Follow me!")
    assert "Follow me!" not in game.act(c.Done, who="Ogre", until="moment")
    assert (game.waiting, game.at("Aria")) == (["Aria"], "C4")
