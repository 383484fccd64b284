"""Tests Moment's rulings on tasks, gear, timing and talk. The numbers are worked by hand from the rulebook."""

import pytest

from bot.rules import commands
from bot.rules.moment import system
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused
from tests.rules.rig import ANA

LIBRARY = system.MomentSheets.starter


def kinds(game):
    """Return the kind of each event that the last command led to."""
    return [event.kind for event in game.outcome.events]


def walk_into_the_next_moment():
    """Return a game in which Aria has moved in Moment 1, and nothing has stopped the fight before Moment 2."""
    game = Game(aria("A1", weapons=["long sword"]), rat("L10", beats=0), phase="movement")
    game.move("A5")
    assert (game.fight.round, game.now) == (2, ("movement", "party"))
    return game


# A task after the Moment has run on


@pytest.mark.parametrize("action", ["other", "door", "search"])
def test_a_task_that_nobody_waited_for_is_done_at_once(action):
    game = walk_into_the_next_moment()
    assert "snatch the idol" in game.manage(action, note="snatch the idol", by=ANA)
    assert game["Aria"].holding is None
    assert not game["Aria"].managed


def test_only_one_task_is_done_late_and_the_next_is_held():
    game = walk_into_the_next_moment()
    game.manage("search")
    game.manage("search")
    assert game["Aria"].holding is not None


def test_a_task_is_held_once_the_fighter_has_done_something_else():
    game = walk_into_the_next_moment()
    game.move("A6", more=True)
    game.manage("search")
    assert game["Aria"].holding is not None


def test_a_fighter_that_struck_has_no_late_task():
    game = Game(aria("C2"), ogre("C9", beats=0), phase="missile")
    game.strike("20")
    game.next_moment()
    game.manage("search")
    assert game["Aria"].holding is not None


def test_a_fighter_that_was_awaited_in_management_has_no_late_task():
    game = Game(aria("A1", potions=["healing potion"], wounds=5), rat("L10"), phase="movement")
    game.next_moment()
    game.manage("search")
    assert game["Aria"].holding is not None


def test_the_dn_can_stop_in_management_with_nobody_who_has_a_reason():
    game = Game(aria("A1"), rat("L10"))
    game.do(commands.Next(to="management"))
    assert (game.fight.round, game.now, game.waiting) == (1, ("management", "party"), ["Aria"])
    game.manage("search")
    assert game.fight.round == 2


# Gear


def test_a_player_cannot_put_on_armour_that_the_character_lacks():
    game = Game(aria(might=16), ogre())
    with refused("Aria has no .gothic plate. to put on"):
        game.manage("swap", item="gothic plate", by=ANA)


def test_a_player_can_put_back_on_what_the_character_took_off():
    game = Game(aria("A1", might=16), rat("L10"), phase="management")
    game.manage("swap", item="gothic plate")
    assert game.value("dar") == 7
    for item, dar in [("no shield", 6), ("mail", 4), ("shield", 5), ("No Armor", 2), ("gothic plate", 7)]:
        game.skip_to("management")
        game.manage("swap", item=item, by=ANA)
        assert game.value("dar") == dar


@pytest.mark.parametrize("shirt", ["chain shirt", "scale shirt"])
def test_a_shirt_of_mail_is_mail_in_the_basic_table_but_needs_only_might_10(shirt):
    game = Game(bran("A1", might=10, armor=shirt), ogre())
    assert (game.value("dar"), game.value("beats")) == (3, 10)


@pytest.mark.parametrize(
    ("weight", "damage", "melee_might", "agility", "might", "reach"),
    [
        ("very light", "1d6", 0, 0, 0, 4),
        ("Lite", "1d6+2", 0, 8, 0, 14),
        ("medium", "2d6", 10, 10, 0, 16),
        ("Med Heavy", "2d6+3", 12, 12, 10, 18),
        ("HEAVY", "3d6", 14, 14, 12, 20),
        ("very-heavy", "4d6", 18, 16, 14, 24),
    ],
)
@pytest.mark.parametrize("missile", [{"missile": True}, {"bow": "yes"}, {"load": 1}])
def test_a_weight_class_gives_a_weapon_its_numbers(weight, damage, melee_might, agility, might, reach, missile):
    weapons = [{"name": "Blade", "weight": weight}, {"name": "Shooter", "weight": weight, **missile}]
    blade, shooter = system.MomentSheets.parse(aria_table(weapons), LIBRARY).weapons
    assert (blade.damage, blade.might, blade.agility, blade.range) == (damage, melee_might, 0, 0)
    assert (shooter.damage, shooter.might, shooter.agility, shooter.range) == (damage, might, agility, reach)


def aria_table(weapons):
    return {"name": "Aria", "might": 18, "weapons": weapons}


def test_a_stated_number_beats_the_class_and_a_mass_is_no_class():
    weapons = [{"name": "Elf blade", "weight": "heavy", "might": 9}, {"name": "Bar", "damage": "1d4", "weight": "3 lb"}]
    blade, bar = system.MomentSheets.parse(aria_table(weapons), LIBRARY).weapons
    assert (blade.damage, blade.might, bar.damage, bar.might) == ("3d6", 9, "1d4", 0)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"weight": "hevy"}, "heavy"),
        ({"damage": "1d6", "missile": True}, "range"),
        ({"weight": "light", "bow": True, "missile": False}, "is a missile"),
    ],
)
def test_a_weapon_whose_class_is_unclear_is_refused(fields, cause):
    with refused(cause):
        system.MomentSheets.parse(aria_table([{"name": "Thing", **fields}]), LIBRARY)


@pytest.mark.parametrize(
    ("shelf", "printed", "name"),
    [
        ("weapon", "Flange Mace", "flanged mace"),
        ("weapon", "Zwei hander", "zweihander"),
        ("weapon", "Glave", "glaive"),
        ("weapon", "Quarter Staff", "quarterstaff"),
        ("weapon", "Windless Crossbow", "windlass crossbow"),
        ("weapon", "Bottle", "bottle"),
        ("armor", "No Armor", "none"),
        ("armor", "Plate & Mail", "plate and mail"),
        ("armor", "Full Plate (Gothic)", "gothic plate"),
    ],
)
def test_the_games_own_spellings_are_understood(shelf, printed, name):
    assert LIBRARY.get(shelf, printed).name == name


# Values


def test_detect_danger_is_as_printed_when_the_derived_values_are():
    game = Game(bran("A1", perception=15, intellect=10), ogre(), derived="literal")
    assert game.value("detect_danger") == 15 + 10 + 1


@pytest.mark.parametrize(("switches", "melee", "missile"), [({}, 14, 13), ({"weapons_master": 2}, 16, 15)])
def test_weapons_master_adds_what_its_switch_says(switches, melee, missile):
    game = Game(aria(learned=["Weapons Master"]), bran("A1"), ogre(), **switches)
    assert (game.value("melee_strike"), game.value("missile_strike")) == (melee, missile)
    assert (game.value("magic_strike"), game.value("melee_strike", "Bran")) == (10, 9)


def test_being_hidden_behind_the_target_counts_as_having_sneaked_there():
    rogue = aria("C6", hidden=True, learned=["Skullduggery"])
    game = Game(rogue, bran("C4"), ogre(), phase="melee", rear_attack=True)
    game.strike("1 19", option="bushwhack")
    assert game.needs == [13, 14 + 4]


# Timing


@pytest.mark.parametrize(
    ("phase", "bearer", "lasts_into_moment_2"),
    [
        ("movement", "Aria", False),
        ("movement foe", "Aria", True),
        ("movement foe", "Ogre", False),
        ("melee", "Ogre", True),
        ("melee foe", "Aria", True),
    ],
)
def test_a_timed_condition_starts_to_count_in_a_moment_in_which_its_bearer_can_still_move(
    phase, bearer, lasts_into_moment_2
):
    game = Game(aria(), ogre(), phase=phase)
    game.give_condition(bearer, "crippled", rounds=1)
    game.next_moment()
    assert game.has_condition(bearer, "crippled") == lasts_into_moment_2
    game.next_moment()
    assert not game.has_condition(bearer, "crippled")


@pytest.mark.parametrize(("speaker", "next_phase"), [("Aria", "parley"), ("Ogre", "movement")])
def test_only_the_partys_talk_stops_the_next_moment_in_parley(speaker, next_phase):
    game = Game(aria(), ogre(), phase="melee")
    game.act(commands.Parley, who=speaker, say="Yield!")
    game.next_moment()
    assert game.now == (next_phase, "party")


def test_the_dn_cannot_skip_back_to_any_other_phase():
    with refused("Missile is past"):
        Game(aria(), ogre(), phase="melee").do(commands.Next(to="missile"))


def test_the_dn_can_ask_for_the_next_parley():
    game = Game(aria(), ogre(), phase="melee")
    game.do(commands.Next(to="parley"))
    assert (game.fight.round, game.now) == (2, ("parley", "party"))


# Morale by itself


def rats(count, **changes):
    return [rat(f"{'EFGHIJ'[index]}5", f"Rat {index + 1}", **changes) for index in range(count)]


def fell_and_end_the_phase(game, name):
    """Fell a fighter in the Party's Melee, and return who checks morale as that phase ends."""
    game.do(commands.Damage(target=name, amount="99"))
    checked = []
    while game.now[0] == "melee":
        game.do(commands.Next())
        checked += [event.who for event in game.outcome.events if event.kind == "morale"]
    return checked


def test_a_side_checks_at_its_first_fall_and_at_half_strength_and_at_no_other_time():
    game = Game(aria("D5"), *rats(6, morale=20), phase="melee", auto_morale=True)
    checkers = []
    for name in ("Rat 6", "Rat 5", "Rat 4", "Rat 3"):
        checkers.append(len(fell_and_end_the_phase(game, name)))
        game.skip_to("melee")
    assert checkers == [5, 0, 3, 0]


def test_nobody_checks_by_itself_unless_the_switch_is_on():
    game = Game(aria("D5"), *rats(2), phase="melee")
    assert fell_and_end_the_phase(game, "Rat 2") == []


def test_the_hidden_neither_count_nor_check():
    game = Game(aria("D5"), *rats(2, morale=20), rat("A1", "Lurker", hidden=True), phase="melee", auto_morale=True)
    assert fell_and_end_the_phase(game, "Rat 2") == ["Rat 1"]
    assert game.facts("losses") == [{"side": "foe", "half_strength": True}]


@pytest.mark.parametrize(("walls", "words"), [([], "flees"), (["B4-B5", "D4-D5", "C6"], "surrenders")])
def test_a_shaken_automatic_foe_flees_or_if_cornered_surrenders(walls, words):
    game = Game(aria("C4"), ogre("C5"), phase="movement", auto_morale=True, map={"size": "12x10", "walls": walls})
    game.give_condition("Ogre", "shaken")
    game.do(commands.Auto(target="Ogre"))
    assert words in game.act(commands.Done)
    assert "Ogre" not in game.fight.fighters
    assert "decided" in kinds(game)
