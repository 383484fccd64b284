"""A plain strike: its reach, its weapon, its damage and its dice."""

import pytest

from bot.rules.commands import Heal, SetModifier
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused
from tests.rules.rig import ANA, BO


def test_armour_comes_off_the_damage_and_not_the_number_needed():
    game = Game(aria(), ogre(dar=9), phase="melee")
    game.strike("14 3 4")
    assert (game.needs, game.life("Ogre")) == ([14], 30 - 4)


def test_damage_never_heals():
    game = Game(aria(wounds=5), ogre(damage="1d4-5"), phase="melee foe")
    game.ogre_strikes("1 1")
    assert game.life("Aria") == 25


def test_life_force_stops_at_nought_and_healing_revives():
    game = Game(aria(), ogre(life=5), phase="melee")
    assert "**Ogre** falls" in game.strike("1 6 6")
    assert game.life("Ogre") == 0
    game.do(Heal(target="Ogre", amount="99"))
    assert game.life("Ogre") == 5


def test_the_fallen_neither_strike_nor_are_struck():
    game = Game(aria(), ogre(wounds=30), rat("C3"), phase="melee")
    with refused("down already"):
        game.strike()
    with refused("Ogre is down"):
        game.ogre_strikes()


def test_melee_reaches_only_the_next_hex():
    with refused("Ogre is 2 hexes away. Rat is in reach"):
        Game(aria(), ogre("C6"), rat("C3"), phase="melee").strike()


@pytest.mark.parametrize(("at", "why"), [("C5", "adjacent"), ("C19", "15 hexes away.*reaches 14")])
def test_a_missile_is_refused_next_door_and_past_its_range(at, why):
    with refused(why):
        Game(aria(), ogre(at), rat("F4"), phase="missile").strike()


@pytest.mark.parametrize("at", ["C6", "C18"])
def test_a_missile_reaches_from_two_hexes_to_its_range(at):
    game = Game(aria(), ogre(at), phase="missile")
    game.strike("13 6")
    assert game.life("Ogre") == 30 - (6 + 2 + 2 - 2)


def test_only_walls_block_a_missile():
    others = (ogre("C10"), bran("C5"), rat("C6"))
    assert "hits" in Game(aria(), *others, map={"low": ["C7"], "high": ["C8"]}, phase="missile").strike("1 1")
    with refused("A wall blocks"):
        Game(aria(), *others, map={"walls": ["C8"]}, phase="missile").strike()


def test_an_archer_with_a_foe_beside_her_may_shoot_another():
    assert "hits" in Game(aria(), ogre("C10"), rat("C3"), phase="missile").strike("1 1")


def test_there_is_one_strike_a_moment_of_any_kind():
    game = Game(aria(), ogre("C6"), phase="missile")
    game.strike("20")
    game.move("Ogre")
    game.skip_to("melee", "foe")
    with refused("one strike a Moment"):
        game.strike()


@pytest.mark.parametrize("phase", ["parley", "movement", "melee foe"])
def test_a_strike_out_of_phase_says_what_is_going_on(phase):
    with refused(f"It is now {phase.split()[0].title()}"):
        Game(aria(), ogre(), phase=phase).strike()


def test_a_weapon_keeps_to_its_phase():
    with refused("missile strike is made in the Party's part of Missile"):
        Game(aria(), ogre(), phase="melee").strike(weapon="short bow")


def test_a_dagger_takes_the_bonus_of_the_way_it_is_used():
    thrown = Game(aria(weapons=["dagger"]), ogre("C8", dar=0), phase="missile")
    held = Game(aria(weapons=["dagger"]), ogre("C5", dar=0), phase="melee")
    thrown.strike("13 1")
    held.strike("14 1")
    assert (thrown.life("Ogre"), held.life("Ogre")) == (30 - 3, 30 - 4)


def test_the_unarmed_use_their_fists():
    assert "fists ·" in Game(aria(weapons=["sling"]), ogre(), phase="melee").strike("20")


def test_a_sword_or_a_sling_is_picked_before_a_dagger():
    armed = aria(weapons=["dagger", "long sword", "sling"])
    assert "long sword ·" in Game(armed, ogre(), phase="melee").strike("20")
    assert "sling ·" in Game(armed, ogre("C7"), phase="missile").strike("20")


def test_a_damage_modifier_is_added():
    game = Game(aria(), ogre(), phase="melee")
    game.do(SetModifier(target="Aria", name="Rune", stat="damage", amount=2))
    assert "+ 2 Rune" in game.strike("1 3 4")
    assert game.life("Ogre") == 30 - 13


def test_only_the_dn_has_a_fighter_strike_its_own_side():
    game = Game(aria(), bran("C3"), ogre(), phase="melee")
    with refused("no opponent"):
        game.strike(target="Bran", by=ANA)
    assert "hits" in game.strike("1", "Bran")


def test_a_special_attack_has_its_own_strike_condition_and_uses():
    bite = {"name": "bite", "damage": "1d6", "strike": 7, "condition": "held", "duration": 1, "uses": 1}
    game = Game(aria(), ogre(special=[bite | {"ignores_dar": True}]), phase="melee foe")
    game.ogre_strikes("7 4", weapon="bite")
    assert (game.needs, game.life("Aria"), game.has_condition("Aria", "held")) == ([7], 26, True)
    game.skip_to("melee", "foe")
    with refused("used up the bite"):
        game.ogre_strikes(weapon="bite")
    game.next_moment()
    assert not game.has_condition("Aria", "held")


def test_a_strike_by_hand_is_marked_for_all_to_see():
    assert "rolled by hand" in Game(aria(), ogre(), phase="melee").strike("20")
    assert "rolled by hand" not in Game(aria(), ogre(), phase="melee").strike()


@pytest.mark.parametrize(("rolled", "why"), [("21", "a d20"), ("1 7", "a d6"), ("15 3", "left over")])
def test_an_impossible_or_spare_face_refuses_the_strike(rolled, why):
    with refused(why):
        Game(aria(), ogre(), phase="melee").strike(rolled)


def test_players_roll_by_hand_only_where_the_dn_allows():
    with refused("hand_dice"):
        Game(aria(), ogre(), phase="melee").strike("1", by=ANA)
    assert "rolled 1 ·" in Game(aria(), ogre(), phase="melee", hand_dice=True).strike("1", by=ANA)


def test_nobody_strikes_for_another_player():
    with refused("Aria is not your fighter. You play Bran"):
        Game(aria(), bran("A1"), ogre(), phase="melee").strike(by=BO)
