"""Spells: their fatigue, targets, effects and durations."""

import pytest

from bot.rules.commands import Cast, Done
from tests.rules.drn.helpers import (
    assert_refused,
    fighter_table,
    offers_by_label,
    pass_turns,
    set_values,
    start_raid,
    whose_turn,
)

BOLT = {"name": "Bolt", "cost": 20, "range": 12, "damage": 15}
MEND = {"name": "Mend", "cost": 20, "range": 2, "healing": "1d6+2"}
WARD = {"name": "Ward", "cost": 10, "range": 2, "stat": "protection", "amount": 4, "duration": 2}
ROOTS = {"name": "Roots", "cost": 10, "range": 12, "condition": "held", "duration": 1}
SPELLS = [BOLT, MEND, WARD, ROOTS]


def start_as_mage(*others, at="C14", **options):
    """Begin a raid in which both know `SPELLS`, Bram is wounded, and the Raider is at `at`."""
    return start_raid(*others, bram={"spells": SPELLS, "wounds": 9}, raider={"at": at, "spells": SPELLS}, **options)


def test_a_damaging_spell_pays_encumbrance_too_and_goes_through_every_step():
    rig = start_as_mage()
    message = rig.do(Cast(spell="Bolt"), "4 5 1 2 2")
    assert "accurate to 60 feet" in message and "> Bolt 15 + 🎲`2` = **17** against" in message
    assert (rig["Bram"].fatigue, rig["Raider"].life, whose_turn(rig)) == (23, 9, "Raider")


def test_a_damaging_spell_can_fall_short():
    assert "goes wide" in start_as_mage().do(Cast(spell="Bolt"), "3")


@pytest.mark.parametrize(
    ("spell", "fatigue", "after"), [("Bolt", 77, 100), ("Bolt", 78, 101), ("Mend", 80, 100), ("Mend", 81, 101)]
)
def test_a_spell_fails_only_if_its_whole_cost_takes_fatigue_over_100(spell, fatigue, after):
    rig = start_as_mage()
    set_values(rig, "Bram", fatigue=fatigue)
    offer = next(offer for label, offer in offers_by_label(rig).items() if label.startswith(spell))
    assert ("will fail" in offer.chances.warning) == (after > 100)
    assert (f"{spell} fails" in rig.do(offer.command)) == (after > 100) == (not rig.outcome.faces)
    assert (rig["Bram"].fatigue, whose_turn(rig)) == (after, "Raider")


def test_healing_needs_no_roll_to_work_and_revives():
    rig = start_as_mage(fighter_table("Ally", "party", "C4", wounds=10))
    rig.do(Cast(spell="Mend", target="Ally"), "4")
    assert (rig["Ally"].life, whose_turn(rig)) == (6, "Ally")


def test_a_modifier_on_oneself_lasts_its_turns_after_this_one():
    rig = start_as_mage()
    assert "**+4 Protection** for 2 turns" in rig.do(Cast(spell="Ward"))
    pass_turns(rig, 3)
    assert (whose_turn(rig), rig["Bram"].bonus("protection")) == ("Bram", 4)
    rig.do(Done())
    assert not rig["Bram"].modifiers


def test_a_condition_cast_last_in_the_round_still_holds_for_its_targets_turn():
    rig = start_as_mage()
    rig.do(Done())
    rig.do(Cast(spell="Roots"))
    assert (whose_turn(rig), rig.of("Bram")["conditions"]) == ("Bram", ["held"])
    rig.do(Done())
    assert rig.of("Bram")["conditions"] == []


def test_range_walls_and_doubt_refuse_a_spell():
    assert_refused(start_as_mage(at="C15"), Cast(spell="Bolt", target="Raider"), "Out of range")
    assert_refused(
        start_as_mage(map={"size": "20x20", "walls": ["A8-F8"]}), Cast(spell="Bolt", target="Raider"), "wall"
    )
    assert_refused(start_as_mage(fighter_table("Thug", "foe", "D5")), Cast(spell="Bolt"), "Say which")
    assert_refused(start_as_mage(), Cast(spell="Blot"), "Did you mean Bolt")


def test_a_spell_is_the_main_action():
    rig = start_as_mage(minors_after_attack=True)
    rig.do(Cast(spell="Ward"))
    assert rig["Bram"].minors == 3
    assert_refused(rig, Cast(spell="Mend"), "Main action")
