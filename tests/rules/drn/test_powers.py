"""Areas, several attacks, regeneration and conditions that hurt, by the DRN rules."""

from collections import Counter
from itertools import product

import pytest

from bot.rules import prompt, visibility
from bot.rules.commands import Cast, Done, Manage, SetCondition, Strike
from tests.rules.drn.helpers import (
    BOW,
    MISS_FACES,
    SWING,
    SWORD,
    assert_refused,
    fighter_table,
    offers_by_label,
    pass_turns,
    start_raid,
    whose_turn,
)
from tests.rules.rig import ANA, DN

BLAST = {"name": "Blast", "cost": 10, "range": 20, "radius": 1, "damage": 14}
CAST = Cast(actor="Bram", spell="Blast", target="Raider")


def start_blast(*others, **spell):
    """Begin with Bram at C2, the Raider 10 tiles off, and next to the Raider a friend with Defense 12."""
    friend = fighter_table("Pell", "party", "C13", defense=12, dexterity=1)
    return start_raid(friend, *others, bram={"spells": [BLAST | spell]}, raider={"at": "C12"})


def test_each_sets_its_own_defence_and_protection_against_one_attack_and_one_damage():
    rig = start_blast()
    # Aim 8 + 2 reaches 10 tiles. Attack 11 + 3 beats 10 + 3 and 12 + 1. Damage 14 + 4 meets 7 + 3 + 2, and 0 + 5 + 4.
    rig.do(CAST, "2  3  3 1  4  2 6 4")
    assert (rig["Raider"].life, rig["Pell"].life, rig["Bram"].fatigue) == (14 - 6, 10 - 9, 13)


def test_one_may_avoid_it_and_is_still_worn_down():
    rig = start_blast()
    rig.do(CAST, "2  3  3 2  4  2")
    assert (rig["Raider"].life, rig["Pell"].life, rig["Pell"].defense_lost) == (8, 10, 0)
    assert (rig["Raider"].defense_lost, rig["Raider"].fatigue) == (1, 2)


def test_an_aim_that_falls_short_touches_nobody():
    rig = start_blast()
    rig.do(CAST, "1")
    assert (rig.outcome.faces, rig["Raider"].life, rig["Raider"].defense_lost) == ([1], 14, 0)


def test_the_odds_for_each_are_those_of_every_way_that_the_dice_can_fall():
    rig = start_blast()
    # A DRN is 5 for each 6, and then a last face of 1 to 5.
    drn = {5 * sixes + face: 6.0 ** -(sixes + 1) for sixes in range(16) for face in range(1, 6)}
    margins = Counter()
    for (first, first_chance), (second, second_chance) in product(drn.items(), repeat=2):
        margins[first - second] += first_chance * second_chance
    arrives = sum(chance for roll, chance in drn.items() if 8 + roll >= 10)
    expected = {}
    for name, defense, protection, life in (("Raider", 10, 10, 14), ("Pell", 12, 0, 10)):
        hit = arrives * sum(chance for margin, chance in margins.items() if 11 + margin > defense)
        damage = sum(chance * max(0, 14 + margin - protection) for margin, chance in margins.items())
        fell = sum(chance for margin, chance in margins.items() if 14 + margin - protection >= life)
        expected[name] = pytest.approx([hit, hit * damage, hit * fell])
    odds = prompt.chances(rig.fight, rig["Bram"], CAST, DN.user)
    assert {each.name: [each.hit, each.damage, each.fell] for each in odds.caught} == expected
    assert prompt.odds_text(odds).startswith("⚠ friend Pell (")


def test_the_hidden_are_caught_with_average_dice_and_no_player_can_tell():
    def seen_by_ana(*others):
        rig = start_blast(*others)
        offers = prompt.offers(rig.fight, rig["Bram"], ANA.user, rig.library)
        rig.do(CAST, "2  4  5 5  4")
        events = visibility.visible_events(rig.fight, rig.outcome.events, ANA.user)
        return rig, (offers, events, rig.outcome.faces, rig.fight.traces, rig.fight.deeds, rig["Bram"].dealt)

    rig, with_lurker = seen_by_ana(fighter_table("Lurker", "foe", "C11", hp=20, hidden=True))
    assert with_lurker == seen_by_ana()[1]
    # Attack 15 beats 10 + 4, and damage 18 meets 0 + 4.
    assert rig["Lurker"].life == 6


def test_an_area_that_does_no_damage_needs_no_roll():
    rig = start_blast(damage=0, condition="held", duration=2)
    rig.do(Cast(spell="Blast", target="C13"))
    assert (rig.outcome.faces, rig["Raider"].conditions, rig["Pell"].conditions) == ([], {"held": 2}, {"held": 2})


def test_a_tail_sweeps_all_around_without_being_drawn():
    tail = {"name": "tail", "damage": 1, "radius": 1}
    rig = start_raid(fighter_table("Rat", "foe", "C1"), bram={"weapons": [SWORD, tail], "attacks": 2})
    rig.do(offers_by_label(rig)["Tail all around"].command, "5  1 1  1  1 5")
    assert (rig["Raider"].life, rig["Rat"].life, rig["Bram"].life, whose_turn(rig)) == (11, 1, 20, "Raider")


def test_a_spell_may_hurt_and_leave_a_condition_and_a_modifier():
    acid = {"name": "Acid", "cost": 5, "damage": 12, "stat": "protection", "amount": -2, "condition": "held"}
    rig = start_raid(bram={"spells": [acid]})
    rig.do(Cast(spell="Acid", target="Raider"), "1 5 1 1 1")
    raider = rig["Raider"]
    assert (raider.life, raider.bonus("protection"), list(raider.conditions)) == (12, -2, ["held"])


def test_the_off_hand_follows_the_last_of_several_attacks():
    rig = start_raid(bram={"attacks": 2, "weapons": [SWORD, "dagger"], "wield": ["sword", "dagger"]})
    weapons = []
    while whose_turn(rig) == "Bram":
        rig.do(SWING, MISS_FACES)
        weapons.append(rig.outcome.events[0].weapon)
    assert weapons == ["sword", "sword", "dagger"]


def test_a_bow_is_nocked_between_several_attacks():
    rig = start_raid(bram={"attacks": 2, "weapons": [BOW]}, raider={"at": "C6"})
    rig.do(SWING, f"1 {MISS_FACES}")
    rig.do(SWING, f"1 {MISS_FACES}")
    assert (rig["Bram"].unloaded, whose_turn(rig)) == (("short bow",), "Raider")


def test_the_turn_ends_when_nobody_is_left_in_reach_of_a_further_attack():
    rig = start_raid(fighter_table("Rat", "foe", "K9"), bram={"attacks": 3, "spells": ["Ember"]})
    rig.do(SWING, MISS_FACES)
    assert_refused(rig, Cast(spell="Ember", target="Raider"), "Attack again")
    rig.do(Strike(target="Raider"), "5 1 6 6 1 1")
    assert whose_turn(rig) == "Rat"


def test_a_condition_hurts_as_its_bearers_turn_ends_and_otherwise_it_regenerates():
    sting = {"name": "sting", "damage": 0, "condition": "poisoned", "condition_damage": "3", "duration": 2}
    rig = start_raid(bram={"weapons": [sting]}, raider={"regeneration": 2})
    rig.do(SWING, "5 1 1 5")
    lives = []
    for _ in range(3):
        pass_turns(rig, 2)
        lives.append(rig["Raider"].life)
    assert lives == [11, 8, 10]


def test_treating_takes_the_main_action():
    rig = start_raid()
    rig.do(SetCondition(target="Bram", condition="burning"))
    rig.do(Manage(action="treat"))
    assert_refused(rig, SWING, "Main action")
    rig.do(Done())
    assert (rig["Bram"].life, rig["Bram"].conditions) == (20, {})


def test_claws_are_not_offered_to_be_put_away():
    rig = start_raid(bram={"weapons": [{"name": "Claws", "damage": 4}, SWORD], "wield": ["Claws", "sword"]})
    assert [label for label in offers_by_label(rig) if label.startswith("Put away")] == ["Put away the sword"]
