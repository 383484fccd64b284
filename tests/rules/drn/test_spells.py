import pytest

from bot.rules.commands import Cast, Done
from tests.rules.drn.cast import extra, offered, put, raid, refused, turns, up

BOLT = {"name": "Bolt", "cost": 20, "range": 12, "damage": 15}
MEND = {"name": "Mend", "cost": 20, "range": 2, "healing": "1d6+2"}
WARD = {"name": "Ward", "cost": 10, "range": 2, "stat": "protection", "amount": 4, "duration": 2}
ROOTS = {"name": "Roots", "cost": 10, "range": 12, "condition": "held", "duration": 1}
SPELLS = [BOLT, MEND, WARD, ROOTS]


def mage(*others, at="C14", **options):
    return raid(*others, bram={"spells": SPELLS, "wounds": 9}, raider={"at": at, "spells": SPELLS}, **options)


def test_a_damaging_spell_pays_encumbrance_too_and_goes_through_every_step():
    rig = mage()
    told = rig.do(Cast(spell="Bolt"), "4 5 1 2 2")
    assert "accurate to 60 feet" in told and "> Bolt 15 + 🎲`2` = **17** against" in told
    assert (rig["Bram"].fatigue, rig["Raider"].life, up(rig)) == (23, 9, "Raider")


def test_a_damaging_spell_can_fall_short():
    assert "goes wide" in mage().do(Cast(spell="Bolt"), "3")


@pytest.mark.parametrize(
    ("spell", "fatigue", "after"), [("Bolt", 77, 100), ("Bolt", 78, 101), ("Mend", 80, 100), ("Mend", 81, 101)]
)
def test_there_is_one_test_against_100(spell, fatigue, after):
    rig = mage()
    put(rig, "Bram", fatigue=fatigue)
    offer = next(offer for label, offer in offered(rig).items() if label.startswith(spell))
    assert ("will fail" in offer.chances.warning) == (after > 100)
    assert (f"{spell} fails" in rig.do(offer.command)) == (after > 100) == (not rig.outcome.faces)
    assert (rig["Bram"].fatigue, up(rig)) == (after, "Raider")


def test_healing_needs_no_roll_to_work_and_revives():
    rig = mage(extra("Ally", "party", "C4", wounds=10))
    rig.do(Cast(spell="Mend", target="Ally"), "4")
    assert (rig["Ally"].life, up(rig)) == (6, "Ally")


def test_a_modifier_on_oneself_lasts_its_turns_after_this_one():
    rig = mage()
    assert "**+4 Protection** for 2 turns" in rig.do(Cast(spell="Ward"))
    turns(rig, 3)
    assert (up(rig), rig["Bram"].bonus("protection")) == ("Bram", 4)
    rig.do(Done())
    assert not rig["Bram"].modifiers


def test_a_condition_cast_last_in_the_round_still_holds_for_its_targets_turn():
    rig = mage()
    rig.do(Done())
    rig.do(Cast(spell="Roots"))
    assert (up(rig), rig.of("Bram")["conditions"]) == ("Bram", ["held"])
    rig.do(Done())
    assert rig.of("Bram")["conditions"] == []


def test_range_walls_and_doubt_refuse_a_spell():
    refused(mage(at="C15"), Cast(spell="Bolt", target="Raider"), "Out of range")
    refused(mage(map={"size": "20x20", "walls": ["A8-F8"]}), Cast(spell="Bolt", target="Raider"), "wall")
    refused(mage(extra("Thug", "foe", "D5")), Cast(spell="Bolt"), "Say which")
    refused(mage(), Cast(spell="Blot"), "Did you mean Bolt")


def test_a_spell_is_the_main_action():
    rig = mage(minors_after_attack=True)
    rig.do(Cast(spell="Ward"))
    assert rig["Bram"].minors == 3
    refused(rig, Cast(spell="Mend"), "Main action")
