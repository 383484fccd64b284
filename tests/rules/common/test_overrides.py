"""The `/dn` commands, with which the DN overrules the game."""

import pytest

from bot.rules import commands as c
from tests.rules.moment.game import Game, aria, ogre, rat, refused
from tests.rules.rig import ANA


@pytest.fixture
def game():
    """Aria against the Ogre, Rat, Rat 2 and a hidden Lurker."""
    return Game(aria(), ogre(), rat("A1"), rat("A2"), rat("A3", "Lurker", hidden=True))


def lives(game):
    """Return every fighter's health, in their order of joining."""
    return [game.life(name) for name in game.fight.fighters]


@pytest.mark.parametrize(
    ("target", "left"),
    [
        ("rat", [30, 30, 5, 6, 6]),
        ("all rats", [30, 30, 5, 5, 6]),
        ("foes", [30, 29, 5, 5, 6]),
        ("party", [29, 30, 6, 6, 6]),
        ("everyone", [29, 29, 5, 5, 6]),
        ("aria, hidden", [29, 30, 6, 6, 5]),
    ],
)
def test_damage_goes_to_the_group_that_the_dn_names_and_ignores_armour(game, target, left):
    game.do(c.Damage(target=target, amount="1"))
    assert lives(game) == left


def test_amounts_are_dice_and_never_work_backwards(game):
    game.do(c.Damage(target="Aria", amount="2d6"), "6 5")
    game.do(c.Damage(target="Aria", amount="1d4-5"), "1")
    game.do(c.Heal(target="Aria", amount="1-6"), "4")
    assert game.life("Aria") == 23
    with refused("negative"):
        game.do(c.Heal(target="Aria", amount="-3"))


def test_a_player_cannot_overrule(game):
    with refused("Only this encounter's DN"):
        game.do(c.Heal(target="Aria", amount="1"), by=ANA)


@pytest.mark.parametrize(
    ("stat", "value", "derived", "expected"),
    [
        ("might", 19, "melee_strike", 16),
        ("melee strike", 3, "melee_strike", 3),
        ("DAR", 0, "dar", 0),
        ("armour", "none", "beats", 14),
        ("durability", 12, "life_force", 24),
    ],
)
def test_setting_a_value_changes_what_follows_from_it(game, stat, value, derived, expected):
    game.set_value("Aria", stat, value)
    assert game.value(derived) == expected


def test_setting_a_value_does_not_pick_up_the_librarys_changes(game):
    sword = game.library.get("weapon", "long sword").model_copy(update={"damage": "9d6"})
    game.library = game.library.plus("weapon", [sword])
    game.set_value("Aria", "level", 2)
    assert game["Aria"].sheet.weapons[0].damage == "2d6+3"


def test_setting_a_foes_health_tells_only_the_word(game):
    assert game.set_value("Ogre", "life force", 17) == "The DN changes the health of **Ogre**. **Ogre** is wounded."
    assert "41" not in game.set_value("Ogre", "max_life", 41)
    assert (game.life("Ogre"), game["Ogre"].max_life) == (28, 41)


@pytest.mark.parametrize(
    ("stat", "value"), [("life", 31), ("might", 31), ("might", " "), ("luck", 1), ("side", "both")]
)
def test_an_impossible_value_is_refused(game, stat, value):
    with refused(None):
        game.set_value("Aria", stat, value)


def test_a_timed_condition_counts_this_moment(game):
    game.give_condition("Ogre", "Held", rounds=2)
    assert "wears off" not in game.next_moment()
    assert game.has_condition("Ogre", "held")
    assert "held wears off" in game.next_moment()


def test_a_condition_comes_off_those_of_a_group_who_have_it(game):
    game.give_condition("Rat", "on fire")
    assert game.do(c.SetCondition(target="foes", condition="on fire", remove=True)) == "**Rat**: **on fire** is lifted."


@pytest.mark.parametrize(
    ("name", "rounds", "reason"), [("down", 0, "damage"), ("hidden", 0, "hide"), ("held", -1, "1 to")]
)
def test_an_impossible_condition_is_refused(game, name, rounds, reason):
    with refused(reason):
        game.give_condition("Ogre", name, rounds)


def test_a_misspelt_condition_is_a_label_with_a_hint_for_the_dn(game):
    assert "If you meant" not in game.give_condition("Ogre", "shakn")
    assert "If you meant shaken" in game.told(game.fight.dn)


def test_a_fighter_is_placed_and_turned_but_never_on_another(game):
    game.do(c.Place(target="Rat", at="next to Aria", face="SW"))
    assert game.at("Rat") in ("C3", "B3", "D3", "B4", "D4") and game["Rat"].facing == 4
    with refused("Ogre is at C5. The nearest free hex"):
        game.do(c.Place(target="Aria", at="C5"))


def test_a_wall_and_a_fighter_cannot_share_a_hex(game):
    game.do(c.Terrain(kind="walls", hexes="F1-F3"))
    with refused("F2 is a wall"):
        game.do(c.Place(target="Aria", at="F2"))
    with refused("cannot go on a fighter: Aria at C4"):
        game.do(c.Terrain(kind="wall", hexes="C1-C4"))
