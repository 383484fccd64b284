"""Range bonus, Exploit, Reckless, Quick Shot, Cripple and Defend, each alone."""

import pytest

from bot.rules.commands import Defend, SetOptions
from tests.rules.moment.game import Game, aria, ogre, rat, refused

ADVANCED_SWITCHES = (
    "range_bonus",
    "exploit",
    "reckless",
    "quick_shot",
    "cripple",
    "defend",
    "shield_rush",
    "rear_attack",
    "knock_back",
)
PHASE_OF_OPTION = {
    "exploit": "melee",
    "reckless": "melee",
    "quick_shot": "missile",
    "cripple": "missile",
    "shield_rush": "movement",
}


def test_the_presets_turn_every_advanced_option_on_or_off():
    game = Game(aria(), preset="advanced")
    assert (
        all(game.fight.options[name] for name in ADVANCED_SWITCHES) and game.fight.options["armor_table"] == "advanced"
    )
    game.do(SetOptions(preset="basic"))
    assert (
        not any(game.fight.options[name] for name in ADVANCED_SWITCHES)
        and game.fight.options == Game(aria()).fight.options
    )


@pytest.mark.parametrize(("option", "phase"), PHASE_OF_OPTION.items())
def test_an_option_needs_its_switch_and_is_closed_to_monsters(option, phase):
    fighters = (aria(), ogre("C5" if phase == "melee" else "C9", missile="long bow"))
    with refused("is off"):
        Game(*fighters, phase=phase).strike(option=option)
    with refused("closed to monsters"):
        Game(*fighters, phase=f"{phase} foe", preset="advanced").ogre_strikes(option=option)


def test_monsters_neither_defend_nor_get_the_range_bonus():
    game = Game(aria(), ogre("C7", missile="sling"), phase="missile foe", preset="advanced")
    game.ogre_strikes("20")
    assert game.needs == [12]
    with refused("closed to monsters"):
        game.act(Defend, who="Ogre")


def test_a_companion_may_use_an_option():
    game = Game({"name": "Tam", "companion": 1, "at": "C4"}, ogre(), phase="melee", exploit=True)
    game.strike("10 1 13", option="exploit")
    assert game.needs == [10, 12]


def test_no_range_bonus_without_its_switch():
    game = Game(aria(), ogre("C7"), phase="missile")
    game.strike("20")
    assert game.needs == [13]


@pytest.mark.parametrize(("rolled", "die", "needs"), [("15", -2, [14]), ("1 1 1 20", 2, [14, 12])])
def test_exploit_follows_only_a_hit_and_only_once(rolled, die, needs):
    game = Game(aria(), ogre(), phase="melee", exploit=True, exploit_die=die)
    game.strike(rolled, option="exploit")
    assert game.needs == needs


def test_exploit_lapses_on_a_target_just_felled():
    game = Game(aria(), ogre(life=6), phase="melee", exploit=True)
    assert "no second strike: **Ogre** is down" in game.strike("1 1 1", option="exploit")


def test_a_reckless_miss_draws_a_riposte_and_the_target_keeps_its_strike():
    game = Game(aria(), ogre(), phase="melee", reckless=True)
    game.strike("11 15 2 2 2 2", option="reckless")
    assert (game.life("Aria"), game.waiting) == (27, ["Ogre"])


@pytest.mark.parametrize("condition", ["surprised", "held", "shaken"])
def test_the_surprised_held_and_shaken_do_not_riposte(condition):
    game = Game(aria(), ogre(), phase="melee", reckless=True)
    game.give_condition("Ogre", condition)
    game.strike("11", option="reckless")
    assert game.needs == [10]


def test_the_felled_do_not_riposte():
    game = Game(aria(), ogre(life=8), phase="melee", reckless=True)
    game.strike("1 1 1 1 1", option="reckless")
    assert (game.needs, game.life("Ogre")) == ([10], 0)


def test_a_riposte_does_not_bar_management():
    game = Game(aria(), ogre(), phase="melee", reckless=True)
    game.strike("11 20", option="reckless")
    game.manage("search", who="Ogre")
    assert "searches" in game.next_moment()


def test_quick_shot_is_two_shots_whose_targets_may_differ():
    game = Game(aria(), ogre("C9"), rat("F4"), phase="missile", quick_shot=True)
    game.strike("12 11 1", option="quick_shot", second_target="Rat")
    assert (game.needs, game.life("Ogre"), game.life("Rat")) == ([11, 11], 30, 1)


def test_the_second_shot_lapses_if_the_first_fells():
    game = Game(aria(), ogre("C9", life=3), phase="missile", quick_shot=True)
    assert "no second strike" in game.strike("1 1", option="quick_shot")


@pytest.mark.parametrize("weapon", ["sling", "crossbow", "dagger"])
def test_quick_shot_takes_a_bow(weapon):
    with refused("takes a bow"):
        Game(aria(weapons=[weapon]), ogre("C7"), phase="missile", quick_shot=True).strike(option="quick_shot")


def test_cripple_hurts_halves_beats_lasts_and_does_not_stack():
    game = Game(aria(), ogre("C12", beats=9), phase="missile", cripple=True)
    for life in (27, 24):
        game.strike("9 1", option="cripple")
        assert (game.needs, game.life("Ogre"), game.of("Ogre")["beats"]) == ([9], life, 4)
        game.next_moment()


def test_a_cripple_that_misses_does_nothing():
    game = Game(aria(), ogre("C12"), phase="missile", cripple=True)
    game.strike("10", option="cripple")
    assert game.of("Ogre")["beats"] == 12


def needs_of_three_rats(against):
    """Have Aria defend, and return the number that each of three rats then needs to hit her."""
    game = Game(aria(), rat("C3", "One"), rat("C5", "Two"), rat("D4", "Three"), phase="movement", defend=True)
    game.act(Defend, against=against)
    game.skip_to("melee", "foe")
    needs = []
    for name in ("One", "Two", "Three"):
        assert game.strike("20", "Aria", who=name)
        needs += game.needs
    return needs


@pytest.mark.parametrize(
    ("against", "needs"),
    [("", [7, 7, 10]), ("Three, Two", [10, 7, 7]), ("two and one", [7, 7, 10]), ("Two", [10, 7, 10])],
)
def test_defending_wards_off_those_named_or_the_first_two(against, needs):
    assert needs_of_three_rats(against) == needs


def test_defending_wards_off_no_more_than_two():
    with refused("up to two"):
        needs_of_three_rats("One, Two, Three")


def test_defending_is_the_moments_strike_and_ends_with_it():
    game = Game(aria(), ogre(), phase="melee", defend=True)
    game.act(Defend)
    with refused("no Management action"):
        game.manage("search")
    game.next_moment()
    game.skip_to("melee", "foe")
    game.ogre_strikes("20")
    assert game.needs == [12]


def test_defending_can_wait_for_the_foes_part_of_movement():
    game = Game(aria(), ogre(), phase="movement foe", defend=True)
    game.act(Defend)
    assert game.has_condition("Aria", "defending")


@pytest.mark.parametrize("phase", ["parley", "melee foe"])
def test_defending_is_refused_outside_movement_and_ones_own_melee(phase):
    with refused("declared in Movement"):
        Game(aria(), ogre(), phase=phase, defend=True).act(Defend)


def test_defending_is_no_help_against_a_spell():
    game = Game(aria(), ogre(spells=["Spark"]), phase="melee", defend=True)
    game.act(Defend)
    game.skip_to("magic", "foe")
    game.cast("Spark", "Aria", "20", who="Ogre")
    assert game.needs == [12]
