"""The built-in weapons, armour and shields, against the rulebook's tables."""

import pytest

from bot.rules.moment import MOMENT
from tests.rules.moment.game import Game, aria, bran, ogre, refused

STARTER = MOMENT.sheets.starter
# Damage, least Might, and the weapons of that class.
MELEE = [
    ("1d6", 0, "fists, claws, dagger, cane, wooden club, rock"),
    ("1d6+2", 0, "shillelagh, short staff, long knife, seax, hatchet, hunting spear"),
    ("2d6", 10, "short sword, war spear, war axe, iron mace, quarterstaff"),
    ("2d6+3", 12, "long sword, falchion, flanged mace, great axe, bill, halberd"),
    ("3d6", 14, "zweihander, great maul, glaive, military flail, pole axe"),
    ("4d6", 18, "ogre club, giant's axe"),
]
# Damage, least Agility, least Might, range, and the weapons of that class.
MISSILE = [
    ("1d6", 0, 0, 4, "dagger, dart, rock, flask, grenade"),
    ("1d6+2", 8, 0, 14, "sling, short bow, hunting crossbow"),
    ("2d6", 10, 0, 16, "long bow, crossbow, staff sling"),
    ("2d6+3", 12, 10, 18, "war bow, stirrup crossbow"),
    ("3d6", 14, 12, 20, "composite bow, windlass crossbow"),
    ("4d6", 16, 14, 24, "siege crossbow"),
]
# The rows of the basic table: DAR, Beats, least Might and weight.
NONE = (0, 14, 0, "very light")
GAMBESON = (1, 12, 0, "light")
LEATHER = (2, 12, 10, "light")
MAIL = (3, 10, 12, "medium")
# The names of some armour, its row in the basic table, and its row in the advanced one.
ARMOR = [
    ("none, normal clothing", NONE, (0, 14, 0, "very light")),
    ("reinforced cloak, arming doublet", NONE, (1, 14, 0, "very light")),
    ("gambeson", GAMBESON, (2, 14, 0, "light")),
    ("reinforced gambeson", GAMBESON, (3, 12, 0, "light")),
    ("leather, boiled leather", LEATHER, (4, 12, 8, "medium")),
    ("reinforced leather", LEATHER, (5, 10, 9, "medium")),
    ("chain shirt, scale shirt", (3, 10, 10, "medium"), (6, 10, 10, "medium")),
    ("mail, chain hauberk, scale hauberk", MAIL, (7, 9, 11, "medium")),
    ("brigandine", MAIL, (8, 9, 12, "medium")),
    ("plate and mail, partial plate, laminar", (4, 8, 14, "heavy"), (9, 8, 14, "heavy")),
    ("gothic plate, full plate", (5, 6, 16, "very heavy"), (10, 6, 16, "very heavy")),
]


@pytest.mark.parametrize(("damage", "might", "names"), MELEE)
def test_melee_weapons_match_their_class(damage, might, names):
    for weapon in (STARTER.get("weapon", name) for name in names.split(", ")):
        assert (weapon.damage, weapon.might, weapon.agility, weapon.melee) == (damage, might, 0, True)


@pytest.mark.parametrize(("damage", "agility", "might", "reach", "names"), MISSILE)
def test_missile_weapons_match_their_class(damage, agility, might, reach, names):
    for weapon in (STARTER.get("weapon", name) for name in names.split(", ")):
        assert (weapon.damage, weapon.agility, weapon.might, weapon.range) == (damage, agility, might, reach)
        assert weapon.bow == weapon.name.endswith(" bow")
        assert weapon.melee == (weapon.name in ("dagger", "rock"))


@pytest.mark.parametrize(("names", "basic", "advanced"), ARMOR)
def test_armor_matches_both_tables(names, basic, advanced):
    for table, (dar, beats, might, weight) in (("basic", basic), ("advanced", advanced)):
        for name in names.split(", "):
            game = Game(bran("A1", armor=name, might=might or 1), armor_table=table)
            assert (game.value("dar"), game.value("beats")) == (dar, beats)
            assert STARTER.get("armor", name).row(table).weight == weight
            if might:
                with refused(f"needs Might {might}"):
                    Game(bran("A1", armor=name, might=might - 1), armor_table=table)


@pytest.mark.parametrize(
    ("name", "dar", "beats"),
    [("buckler", 1, 14), ("targe", 1, 14), ("round", 2, 13), ("heater", 2, 13), ("shield", 2, 13), ("kite", 3, 12),
     ("pavise", 3, 12)],
)  # fmt: skip
def test_shields_match_both_tables(name, dar, beats):
    basic = Game(bran("A1", shield=name))
    advanced = Game(bran("A1", shield=name, might=14), armor_table="advanced")
    assert (basic.value("dar"), basic.value("beats")) == (1, 14)
    assert (advanced.value("dar"), advanced.value("beats")) == (dar, beats)


@pytest.mark.parametrize(
    ("gear", "minimum"),
    [
        ({"shield": "kite"}, "Might 14"),
        ({"weapons": ["war axe"]}, "Might 10"),
        ({"weapons": ["long bow"]}, "Agility 10"),
    ],
)
def test_gear_beyond_a_fighter_is_refused_unless_the_dn_allows_it(gear, minimum):
    with refused(f"needs {minimum}"):
        Game(bran("A1", **gear), armor_table="advanced")
    assert Game(bran("A1", **gear, allow_gear=True), armor_table="advanced").waiting == ["Bran"]


def test_dar_adds_armour_shield_defense_bonus_and_natural():
    assert Game(aria(natural_dar=2)).value("dar") == 3 + 1 + 1 + 2


@pytest.mark.parametrize(("weapon", "moments"), [("windlass crossbow", 1), ("siege crossbow", 2)])
def test_a_heavy_crossbow_starts_loaded_and_then_needs_loading(weapon, moments):
    game = Game(aria(weapons=[weapon], agility=16), ogre("C12"), phase="missile")
    game.strike("20")
    game.next_moment()
    for _ in range(moments):
        assert game.now == ("movement", "party")
        game.skip_to("management")
        game.manage("reload")
    assert (game.fight.round, game.now) == (2 + moments, ("missile", "party"))


def test_an_unloaded_crossbow_is_refused_beside_a_sling():
    game = Game(aria(weapons=["windlass crossbow", "sling"]), ogre("C12"), phase="missile")
    assert "windlass" in game.strike("20")
    game.next_moment()
    with refused("not loaded"):
        game.strike(weapon="windlass")
    assert "sling" in game.strike("20")


def test_a_weapon_that_is_taken_away_needs_no_loading():
    game = Game(aria(weapons=["windlass crossbow"]), ogre("C12"), phase="missile")
    game.strike("20")
    game.set_value("Aria", "weapons", "long sword")
    assert not game["Aria"].loading
