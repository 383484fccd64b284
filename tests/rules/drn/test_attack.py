import pytest

from bot.rules.commands import Damage, Done, SetModifier, Strike
from tests.rules.drn.cast import MISS, extra, put, raid, refused
from tests.rules.rig import ANA

SWING = Strike(target="Raider")


def test_the_worked_hit():
    rig = raid()
    told = rig.do(SWING, "3 3 6 2 4")
    assert "Attack 11 + 🎲`3` = **14** beats Defense 10 + 🎲`3` = **13**" in told
    assert "Strength 12 + sword 6 + 💥(`6 → 2 = 7`) = **25** against Protection 7 + shield 3 + 🎲`4` = **14**" in told
    assert "**Raider**: Defense 9, fatigue 2" in told
    assert (rig["Raider"].life, rig["Bram"].fatigue) == (3, 3)


def test_a_tie_misses_and_still_wears_the_defender():
    rig = raid(minors_after_attack=True)
    assert "only ties" in rig.do(SWING, "2 3")
    assert rig.of("Raider") == {"at": "C3", "life": 14, "conditions": [], "fatigue": 2, "defense": 9}


def test_a_chain_is_shown_whole():
    assert "Attack 11 + 💥💥(`6 → 6 → 2 = 12`) = **23**" in raid().do(SWING, "6 6 2 1 1 1")


def test_two_dice_make_each_drn():
    rig = raid(drn_dice=2)
    assert "(`(6 → 1) + 2 = 8`) = **19** beats Defense 10 + 🎲(`4 + 4 = 8`) = **18**" in rig.do(
        SWING, "6 1 2 4 4 1 1 3 3"
    )
    assert rig["Raider"].life == 14 - ((18 + 2) - (10 + 6))


def test_protection_can_stop_everything_and_never_heals():
    rig = raid(raider={"protection": 30})
    assert "glances off" in rig.do(SWING, "5 1 1 5")
    assert rig["Raider"].life == 14


def test_at_no_hit_points_a_fighter_is_down():
    rig = raid(extra("Ally", "party", "B2"))
    assert "**Raider** is down" in rig.do(SWING, "5 1 6 5 1")
    assert rig["Raider"].life == 0
    refused(rig, SWING, "down already")


def test_lost_defense_stacks_down_to_nothing_and_returns_with_the_turn():
    allies = [extra(name, "party", at, strength=0) for name, at in (("Al", "B2"), ("Bo", "D2"), ("Cy", "C4"))]
    rig = raid(*allies, raider={"defense": 2, "hp": 99})
    seen = []
    for _ in range(3):
        rig.do(SWING)
        seen.append(rig.of("Raider")["defense"])
    assert seen == [1, 0, 0]
    assert "Defense back to 2" in rig.do(Done())
    assert rig.of("Raider")["defense"] == 2


def test_the_next_attack_meets_the_lowered_defense():
    rig = raid(extra("Ally", "party", "B2"))
    rig.do(SWING, MISS)
    assert "= **13** beats Defense 10 − harried 1 + 🎲`3` = **12**" in rig.do(SWING, "3 3")


def test_modifiers_show_with_their_source():
    rig = raid()
    for stat, amount in (("attack", 2), ("damage", 1), ("strength", -3)):
        rig.do(SetModifier(target="Bram", name="Charm", stat=stat, amount=amount))
    told = rig.do(Strike(target="Raider", modifier=-1), "1 1 1 1")
    assert "Attack 11 + Charm 2 − modifier 1 + 🎲`1` = **13**" in told
    assert "Strength 12 − Charm 3 + sword 6 + Charm 1 + 🎲`1` = **17**" in told


def test_a_swing_reaches_only_a_neighbour_and_the_refusal_says_how_to_shoot():
    refused(raid(raider={"at": "C5"}), SWING, "3 hexes away.*/move.*/manage action:swap item:short bow")


def test_players_do_not_attack_their_own_side():
    rig = raid(extra("Ally", "party", "B2"), bram={"player": "ana"})
    refused(rig, Strike(target="Ally"), "Choose an opponent", by=ANA)


def test_the_unarmed_use_their_fists():
    assert "Strength 12 + fists 0" in raid(bram={"weapons": []}).do(SWING, "5 1 1 1")
    rig = raid()
    put(rig, "Bram", wield="none")
    refused(rig, SWING, "no weapon in hand.*/manage action:draw item:sword")
    assert "fists 0" in rig.do(Strike(target="Raider", weapon="fists"), "5 1 1 1")


@pytest.mark.parametrize("faces", ["2 3 4", "7", "3 3 6 2 4 1"])
def test_an_impossible_or_spare_face_refuses_it_all(faces):
    rig = raid()
    refused(rig, SWING, "rolled", faces)
    assert rig["Bram"].fatigue == 0


def test_the_public_sees_a_foes_health_only_in_words():
    rig = raid(raider={"hp": 77})
    rig.do(Damage(target="Raider", amount="3"))
    told = rig.do(SWING, "3 3 6 2 4")
    assert "scratched" in told and "77" not in told and "63" not in told


def test_names_cannot_break_the_markup():
    rig = raid(bram={"weapons": [{"name": "`**x", "damage": 6}]})
    assert "`**x" not in rig.do(SWING, "3 3 6 2 4")
