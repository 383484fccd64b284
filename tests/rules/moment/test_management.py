"""Management actions, and holding one that is given early."""

import pytest

from bot.rules.commands import Damage, Next
from tests.rules.moment.game import Game, aria, bran, ogre, refused

POTION = {"potions": ["healing potion"]}
HEALER = {"learned": ["Healer"]}


@pytest.mark.parametrize(
    ("changes", "other", "awaited"),
    [({"wounds": 3}, {}, False), (POTION, {}, False), (HEALER, {}, False), ({"wounds": 3, **POTION}, {}, True),
     ({"wounds": 3, **HEALER}, {}, True), (HEALER, {"wounds": 3}, True), (POTION, {"wounds": 18}, True),
     (HEALER, {"wounds": 3, "at": "C2"}, False)],
)  # fmt: skip
def test_management_awaits_only_those_with_a_reason(changes, other, awaited):
    game = Game(aria(**changes), bran("C3") | other, ogre("T20"))
    while game.fight.round == 1 and game.now != ("management", "party"):
        game.do(Next())
    assert (game.now == ("management", "party")) == awaited


def test_a_potion_has_its_own_dice_and_is_used_up():
    game = Game(aria(wounds=20, **POTION), ogre("T20"), phase="management")
    game.manage("potion", "3 4")
    assert game.life("Aria") == 17
    with refused("no potion left"):
        game.manage("potion")


@pytest.mark.parametrize(("rolled", "life", "crippled"), [("12 4", 12, False), ("13", 8, True)])
def test_a_successful_binding_heals_a_neighbour_and_ends_crippled(rolled, life, crippled):
    game = Game(aria(**HEALER), bran("C3", wounds=10), ogre("T20"), phase="management")
    game.give_condition("Bran", "crippled")
    game.manage("bind", rolled, target="Bran")
    assert (game.needs, game.life("Bran"), game.has_condition("Bran", "crippled")) == ([12], life, crippled)


def test_binding_needs_healer_a_neighbour_and_a_wound():
    game = Game(aria(**HEALER), bran("C3", wounds=1), bran("C9", name="Far", wounds=1), phase="management")
    for options, why in (({"who": "Bran"}, "not learned"), ({"target": "Far"}, "not next to"), ({}, "Name Bran")):
        with refused(why):
            game.manage("bind", **options)


def test_there_is_one_management_action_a_moment():
    game = Game(aria(wounds=9, **POTION), bran("C3", **POTION), phase="management")
    game.manage("search")
    with refused("one Management action a Moment"):
        game.manage("potion")


def test_an_early_action_is_held_with_its_dice():
    game = Game(aria(wounds=20, **POTION), ogre("T20"), phase="movement")
    game.manage("potion", "6 5")
    assert game.life("Aria") == 10
    assert game.do(Next(to="management")).count("rolled by hand") == 1
    assert game.life("Aria") == 21


def test_a_potion_may_be_held_against_a_wound_to_come():
    game = Game(aria(**POTION), ogre("T20"), phase="movement")
    game.manage("potion")
    assert "no wound" in game.next_moment()
    game.manage("potion", "1 1")
    game.do(Damage(target="Aria", amount="5"))
    game.next_moment()
    assert game.life("Aria") == 27


def test_striking_gives_up_a_held_action():
    game = Game(aria(wounds=20, **POTION), ogre(), phase="melee")
    game.manage("potion")
    assert "gives up" in game.strike("20")
    game.next_moment()
    assert game.life("Aria") == 10


@pytest.mark.parametrize("mishap", ["felled", "surprised"])
def test_a_held_action_lapses_for_one_who_cannot_act(mishap):
    game = Game(aria(wounds=20, **POTION), ogre(), phase="melee")
    game.manage("potion")
    if mishap == "felled":
        game.set_value("Aria", "life", 0)
    else:
        game.give_condition("Aria", "surprised")
    assert "drinks" not in game.next_moment()
    assert not game["Aria"].used


@pytest.mark.parametrize(
    ("action", "item", "dar", "beats"),
    [("swap", "no shield", 4, 10), ("stow", "shield", 4, 10), ("swap", "leather", 4, 12), ("swap", "none", 2, 14)],
)
def test_swapping_a_shield_or_armour_is_an_action(action, item, dar, beats):
    game = Game(aria(), ogre("T20"), phase="movement")
    game.manage(action, item=item)
    assert game.value("dar") == 5
    game.next_moment()
    assert (game.value("dar"), game.value("beats")) == (dar, beats)


def test_a_stowed_shield_can_be_drawn_again():
    game = Game(aria(shield="none"), ogre("T20"))
    game.manage("draw", item="shield")
    game.next_moment()
    assert game.value("dar") == 5


def test_a_swap_keeps_to_the_least_might():
    with refused("needs Might 16"):
        Game(aria(), ogre()).manage("swap", item="gothic plate")


@pytest.mark.parametrize("action", ["draw", "swap"])
def test_drawing_a_carried_weapon_is_free(action):
    game = Game(aria(), ogre(), phase="melee")
    assert "at no cost" in game.manage(action, item="long sword")
    assert "misses" in game.strike("20")


def test_any_other_task_is_free_text_with_a_check_if_wanted():
    game = Game(aria(), ogre("T20"))
    game.manage("other", "15", note="raise the drawbridge", check="might")
    message = game.next_moment()
    assert "raise the drawbridge" in message and "**succeeds**.\n-# roll 15 or less (Might 15): rolled 15" in message
