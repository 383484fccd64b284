"""Shots and throws: aim, range and reloading."""

from bot.rules.commands import Done, Manage, Move, Strike
from tests.rules.drn.helpers import assert_refused, pass_turns, set_values, start_raid, whose_turn

SHOOT = Strike(target="Raider")
RELOAD = Manage(action="reload")
# The aim is good, and the attack then loses to the defence.
AIMED_MISS_FACES = "5 1 5"


def start_as_archer(weapon="short bow", at="C14", **options):
    """Begin a raid in which Bram holds `weapon`, and the Raider is at `at`: by default, 12 tiles away."""
    return start_raid(bram={"weapons": [weapon, "sword"]}, raider={"at": at}, **options)


def test_a_shot_that_falls_short_leaves_the_target_untouched():
    rig = start_as_archer(minors_after_attack=True)
    assert "accurate to 55 feet, short of 60" in rig.do(SHOOT, "3")
    assert rig.of("Raider") == {"at": "C14", "life": 14, "conditions": [], "fatigue": 0, "defense": 10}
    assert rig["Bram"].fatigue == 3


def test_a_bow_shot_goes_as_in_the_rulebooks_example():
    rig = start_as_archer()
    message = rig.do(SHOOT, "4 5 1 2 2")
    assert "accurate to 60 feet" in message
    assert "**16** beats" in message
    assert "7 + short bow 6 + 🎲`2` = **15**" in message
    assert rig["Raider"].life == 11


def test_a_crossbow_adds_a_third_and_a_thrown_weapon_all_of_strength():
    for weapon, force in (("crossbow", (12 + 11) // 3 + 8), ("javelin", 12 + 3)):
        rig = start_as_archer(weapon, "C6")
        rig.do(SHOOT, "1 5 1 1 1")
        assert rig["Raider"].life == 14 - (force - 10)


def test_a_shot_is_refused_beyond_its_range_or_through_a_wall():
    start_as_archer("javelin", "C10").do(SHOOT, AIMED_MISS_FACES)
    assert_refused(start_as_archer("javelin", "C11"), SHOOT, "Out of range: Raider is 9 hexes away")
    assert_refused(start_as_archer(map={"size": "20x20", "walls": ["A8-F8"]}), SHOOT, "wall blocks")


def test_a_neighbour_can_be_shot_and_aim_is_still_rolled():
    assert "accurate to 65 feet, and needs 5" in start_as_archer(at="C3").do(SHOOT, AIMED_MISS_FACES)


def test_a_bow_reloads_with_a_minor_action():
    rig = start_as_archer()
    assert_refused(rig, RELOAD, "nothing to reload")
    rig.do(SHOOT, AIMED_MISS_FACES)
    rig.do(Done())
    assert_refused(rig, SHOOT, r"not loaded.*/manage action:reload \(1 Minor action\)")
    assert "1 Minor action, 2 left" in rig.do(RELOAD)
    assert "misses" in rig.do(SHOOT, AIMED_MISS_FACES)


def test_a_crossbow_reloads_with_the_main_action_and_keeps_the_minor_ones():
    rig = start_as_archer("crossbow")
    rig.do(SHOOT, AIMED_MISS_FACES)
    rig.do(Done())
    assert_refused(rig, SHOOT, "the Main action")
    rig.do(RELOAD)
    assert_refused(rig, SHOOT, "Bram has used it")
    rig.do(Move(to="C5"))
    assert pass_turns(rig, 1) == ["Raider"]
    assert "misses" in rig.do(SHOOT, AIMED_MISS_FACES)


def test_a_bow_stays_unloaded_when_put_away_and_is_reloaded_only_in_hand():
    rig = start_as_archer(minors_after_attack=True)
    rig.do(SHOOT, AIMED_MISS_FACES)
    rig.do(Manage(action="stow"))
    assert_refused(rig, RELOAD, "not in hand.*action:draw")
    rig.do(Manage(action="draw", item="short bow"))
    rig.do(RELOAD)
    assert whose_turn(rig) == "Raider"


def test_thrown_weapons_need_no_reloading():
    rig = start_as_archer("javelin", "C6")
    rig.do(SHOOT, AIMED_MISS_FACES)
    rig.do(Done())
    assert "misses" in rig.do(SHOOT, AIMED_MISS_FACES)


def test_a_shot_that_fails_from_fatigue_is_not_loosed():
    rig = start_as_archer()
    set_values(rig, "Bram", fatigue=98)
    rig.do(SHOOT)
    assert not rig["Bram"].unloaded
