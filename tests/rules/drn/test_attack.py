"""The steps of an attack, with the rulebook's worked examples."""

import pytest

from bot.rules.commands import Damage, Done, SetModifier, Strike
from tests.rules.drn.helpers import MISS_FACES, SWING, assert_refused, fighter_table, set_values, start_raid
from tests.rules.rig import ANA


def test_a_sword_hit_goes_as_in_the_rulebooks_example():
    rig = start_raid()
    message = rig.do(SWING, "3 3 6 2 4")
    assert "Attack 11 + 🎲`3` = **14** beats Defense 10 + 🎲`3` = **13**" in message
    damage_line = "Strength 12 + sword 6 + 💥(`5 + 2 = 7`) = **25** against Protection 7 + shield 3 + 🎲`4` = **14**"
    assert damage_line in message
    assert "**Raider**: Defense 9, fatigue 2" in message
    assert (rig["Raider"].life, rig["Bram"].fatigue) == (3, 3)


def test_a_tie_misses_and_still_wears_the_defender():
    rig = start_raid(minors_after_attack=True)
    assert "only ties" in rig.do(SWING, "2 3")
    assert rig.of("Raider") == {"at": "C3", "life": 14, "conditions": [], "fatigue": 2, "defense": 9}


def test_every_face_of_a_drn_is_shown():
    assert "Attack 11 + 💥💥(`5 + 5 + 2 = 12`) = **23**" in start_raid().do(SWING, "6 6 2 1 1 1")


def test_two_dice_make_each_drn():
    rig = start_raid(drn_dice=2)
    message = rig.do(SWING, "6 1 2 4 4 1 1 3 3")
    assert "(`5 + 1 + 2 = 8`) = **19** beats Defense 10 + 🎲(`4 + 4 = 8`) = **18**" in message
    assert rig["Raider"].life == 14 - ((18 + 2) - (10 + 6))


def test_protection_can_stop_everything_and_never_heals():
    rig = start_raid(raider={"protection": 30})
    assert "harmlessly" in rig.do(SWING, "5 1 1 5")
    assert rig["Raider"].life == 14


def test_at_no_hit_points_a_fighter_is_down():
    rig = start_raid(fighter_table("Ally", "party", "B2"))
    assert "**Raider** falls" in rig.do(SWING, "5 1 6 5 1")
    assert rig["Raider"].life == 0
    assert_refused(rig, SWING, "down already")


def test_lost_defense_stacks_down_to_nothing_and_returns_with_the_turn():
    allies = [fighter_table(name, "party", at, strength=0) for name, at in (("Al", "B2"), ("Bo", "D2"), ("Cy", "C4"))]
    rig = start_raid(*allies, raider={"defense": 2, "hp": 99})
    defenses = []
    for _ in range(3):
        rig.do(SWING)
        defenses.append(rig.of("Raider")["defense"])
    assert defenses == [1, 0, 0]
    assert "Defense back to 2" in rig.do(Done())
    assert rig.of("Raider")["defense"] == 2


def test_the_next_attack_meets_the_lowered_defense():
    rig = start_raid(fighter_table("Ally", "party", "B2"))
    rig.do(SWING, MISS_FACES)
    assert "= **13** beats Defense 10 − harried 1 + 🎲`3` = **12**" in rig.do(SWING, "3 3")


def test_modifiers_show_with_their_source():
    rig = start_raid()
    for stat, amount in (("attack", 2), ("damage", 1), ("strength", -3)):
        rig.do(SetModifier(target="Bram", name="Charm", stat=stat, amount=amount))
    message = rig.do(Strike(target="Raider", modifier=-1), "1 1 1 1")
    assert "Attack 11 + Charm 2 − modifier 1 + 🎲`1` = **13**" in message
    assert "Strength 12 − Charm 3 + sword 6 + Charm 1 + 🎲`1` = **17**" in message


def test_a_swing_reaches_only_a_neighbour_and_the_refusal_says_how_to_shoot():
    assert_refused(start_raid(raider={"at": "C5"}), SWING, "3 hexes away.*/move.*/manage action:swap item:short bow")


def test_players_do_not_attack_their_own_side():
    rig = start_raid(fighter_table("Ally", "party", "B2"), bram={"player": "ana"})
    assert_refused(rig, Strike(target="Ally"), "Choose an opponent", by=ANA)


def test_the_unarmed_use_their_fists():
    assert "Strength 12 + fists 0" in start_raid(bram={"weapons": []}).do(SWING, "5 1 1 1")
    rig = start_raid()
    set_values(rig, "Bram", wield="none")
    assert_refused(rig, SWING, "no weapon in hand.*/manage action:draw item:sword")
    assert "fists 0" in rig.do(Strike(target="Raider", weapon="fists"), "5 1 1 1")


@pytest.mark.parametrize("faces", ["2 3 4", "7", "3 3 6 2 4 1"])
def test_an_impossible_or_spare_face_refuses_the_whole_attack(faces):
    rig = start_raid()
    assert_refused(rig, SWING, "rolled", faces)
    assert rig["Bram"].fatigue == 0


def test_the_public_sees_a_foes_health_only_in_words():
    rig = start_raid(raider={"hp": 77})
    rig.do(Damage(target="Raider", amount="3"))
    message = rig.do(SWING, "3 3 6 2 4")
    assert "scratched" in message and "77" not in message and "63" not in message


def test_names_cannot_break_the_markup():
    rig = start_raid(bram={"weapons": [{"name": "`**x", "damage": 6}]})
    assert "`**x" not in rig.do(SWING, "3 3 6 2 4")
