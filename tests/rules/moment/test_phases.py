"""The order of the phases, and who is awaited in each."""

import pytest

from bot.rules.commands import Done, Next
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused, wren


def test_there_are_six_phases_with_the_party_first_in_each():
    gear = {"weapons": ["sling"], "potions": ["healing potion"], "wounds": 1}
    caster = ogre(missile="sling", spells=["Spark"], potions=["healing potion"], wounds=1)
    game = Game(wren(**gear), bran("C1"), caster, rat("C9"))
    parts = []
    while game.fight.round == 1:
        parts.append(game.now)
        game.do(Next())
    phases = ("parley", "missile", "movement", "melee", "magic", "management")
    assert parts == [(phase, side) for phase in phases for side in ("party", "foe")]


def test_a_part_with_nobody_to_await_is_skipped():
    game = Game(bran("C4"), ogre("C9"))
    parts = []
    while game.fight.round < 3:
        parts.append(game.now[0])
        game.do(Next())
    assert parts == ["parley"] * 2 + ["movement"] * 4


def test_a_side_acts_in_any_order():
    game = Game(aria(), bran("C6"), ogre(), phase="melee")
    game.strike("20", who="Bran")
    assert game.waiting == ["Aria"]
    game.strike("20")
    assert game.waiting == ["Ogre"]


@pytest.mark.parametrize("condition", ["held", "surprised"])
def test_the_held_and_the_surprised_neither_move_turn_nor_strike(condition):
    game = Game(aria(), bran("C6"), ogre(), phase="movement")
    game.give_condition("Aria", condition)
    assert game.waiting == ["Bran"]
    for options in ({"to": "C3"}, {"face": "N"}):
        with refused(condition):
            game.move(**options)
    game.skip_to("melee")
    assert game.waiting == ["Bran"]
    with refused(condition):
        game.strike()


def test_skipping_to_this_phase_does_nothing_and_to_a_past_one_is_refused():
    game = Game(aria(), ogre(), phase="melee foe")
    game.do(Next(to="melee"))
    assert (game.outcome.events, game.now) == ([], ("melee", "foe"))
    with refused("Movement is past"):
        game.do(Next(to="movement"))


def test_a_phase_in_which_something_happened_ends_with_its_results():
    game = Game(aria(), ogre(), phase="melee")
    game.strike("14 3 4")
    assert not game.facts("results")
    assert "**Aria** hit Ogre for 11\n**Ogre** missed Aria" in game.ogre_strikes("20")
    assert [facts["title"] for facts in game.facts("results")] == ["Moment 1 · Melee"]


def test_done_ends_one_phase_or_the_whole_moment():
    game = Game(aria(), ogre(), phase="movement")
    game.act(Done)
    with refused("Nothing waits for Aria"):
        game.act(Done)
    game.act(Done, until="moment")
    game.act(Done, who="Ogre")
    assert game.now == ("melee", "foe")
    game.act(Done, who="Ogre")
    assert (game.fight.round, game.waiting) == (2, ["Aria"])
