"""Reading, making, equipping and showing sheets, and the starter library."""

import tomllib
from pathlib import Path

import pytest

from bot.rules.dice import Dice
from bot.rules.drn import DRN
from bot.rules.models import Library, dump_model, parse_model
from bot.rules.refusal import Refusal
from tests.rules.drn.helpers import BRAM, RAIDER, start_raid
from tests.rules.rig import Rig

SHEETS = DRN.sheets
LIBRARY = SHEETS.starter


def parse_sheet(**table):
    """Read a sheet with these keys, against the starter library."""
    return SHEETS.parse({"name": "Ann", **table}, LIBRARY)


def dice_showing(*rolled):
    """Return dice that show these faces, and then 1s."""
    return Dice(lambda sides: 0, rolled)


def test_unstated_values_are_10_but_protection_and_encumbrance_0():
    tens = dict.fromkeys(("hp", "strength", "dexterity", "attack", "defense", "precision"), 10)
    assert parse_sheet().base_values == tens | {"protection": 0, "encumbrance": 0}


def test_keys_and_values_may_have_other_spellings():
    sheet = parse_sheet(Life="12", Defence=9, DEX=13.0, armour="Leather", weapon="sword; dagger")
    assert (sheet.hp, sheet.defense, sheet.dexterity, list(sheet.weapons_by_name)) == (12, 9, 13, ["sword", "dagger"])


def test_armour_adds_to_the_fighters_own_and_a_shield_is_a_number_or_a_name():
    sheet = parse_sheet(protection=2, encumbrance=1, armor={"protection": 9, "encumbrance": 2}, shield=3)
    assert (sheet.base_values["protection"], sheet.base_values["encumbrance"], sheet.shield.protection) == (11, 3, 3)
    assert parse_sheet(shield="kite").shield.name == "kite shield"


def test_a_bare_name_is_the_librarys_monster_but_numbers_make_a_sheet_of_ones_own():
    ogre = LIBRARY.get("monster", "Ogre")
    assert parse_sheet(name="ogre") == ogre
    assert parse_sheet(name="Ogre", hp=50).strength == 10
    assert Rig("drn", {"monster": "ogre", "life": 50})["Ogre"].sheet == ogre.model_copy(update={"hp": 50})
    with pytest.raises(Refusal, match="Did you mean Goblin"):
        parse_sheet(name="Gobiln")


@pytest.mark.parametrize(("name", "kind"), [("elm bow", "bow"), ("Hand Crossbow", "crossbow"), ("javelin", "thrown")])
def test_a_ranged_weapons_name_can_give_its_kind(name, kind):
    assert parse_sheet(weapons=[{"name": name, "damage": 3, "range": 9}]).weapons[0].kind == kind


@pytest.mark.parametrize(
    ("table", "pattern"),
    [
        ({"hp": 0}, "hp"),
        ({"life": 5}, "given twice"),
        ({"strenght": 12}, "Did you mean strength"),
        ({"shield": -1}, "shield: protection"),
        ({"armor": "lether"}, "Did you mean leather"),
        ({"weapons": [{"name": "sling", "damage": 2, "range": 9}]}, "kind"),
        ({"weapons": [{"name": "sling", "damage": 2, "kind": "thrown"}]}, "range is missing"),
        ({"weapons": [{"name": "axe", "damage": "1d6"}]}, "whole number"),
        ({"weapons": ["axe", {"name": "axe", "damage": 1}]}, "two different"),
        ({"wield": ["axe"]}, "wield: There is no weapon"),
        ({"wield": ["sword", "short bow"]}, "both hands"),
        ({"wield": ["sword", "sword"]}, "only one sword"),
        ({"spells": [{"name": "Zap", "cost": 5}]}, "must do something"),
        ({"spells": [{"name": "Zap", "cost": 5, "damage": 3, "healing": "1d6"}]}, "not both"),
        ({"spells": [{"name": "Zap", "cost": 5, "damage": 9, "effect": "healing"}]}, "healing is missing"),
        ({"spells": [{"name": "Zap", "cost": 5, "stat": "attack"}]}, "go together"),
    ],
)
def test_the_refusal_of_a_bad_sheet_names_the_mistake(table, pattern):
    with pytest.raises(Refusal, match=pattern):
        start_raid(bram=table)


@pytest.mark.parametrize("library", [LIBRARY, Library()], ids=["by name", "in full"])
def test_every_sheet_and_entry_reads_back_as_written(library):
    rulebook_sheets = [
        parse_sheet(**{key: value for key, value in table.items() if key not in ("side", "at")})
        for table in (BRAM, RAIDER)
    ]
    for sheet in (*rulebook_sheets, *LIBRARY.shelves["monster"].values(), *LIBRARY.shelves["character"].values()):
        assert SHEETS.parse(dump_model(sheet, library), library) == sheet
    for shelf, entry_type in SHEETS.shelves.items():
        for entry in LIBRARY.shelves[shelf].values():
            assert parse_model(entry_type, dump_model(entry, library), library) == entry


def test_the_starter_gear_keeps_to_the_rulebooks_scale():
    named = {"dagger": 2, "spear": 3, "sword": 6, "great sword": 9, "short bow": 6, "long bow": 9, "crossbow": 8}
    assert {name: LIBRARY.get("weapon", name).damage for name in named} == named
    assert all(2 <= weapon.damage <= 9 for weapon in LIBRARY.shelves["weapon"].values())
    assert all(5 <= armor.protection <= 18 and armor.encumbrance <= 5 for armor in LIBRARY.shelves["armor"].values())
    assert all(2 <= shield.protection <= 5 for shield in LIBRARY.shelves["shield"].values())


@pytest.mark.parametrize("name", LIBRARY.names("character"))
def test_the_ready_made_characters_are_legal_spreads(name):
    numbers = {value: getattr(LIBRARY.get("character", name), value) for value in SHEETS.score_names}
    assert SHEETS.new_character("points", numbers, dice_showing()) == numbers


def test_a_new_or_imported_character_is_held_to_the_rules_of_its_method():
    for numbers, pattern in (({"hp": 20}, "These values add 10"), ({"hp": 20, "attack": 15}, "attack 15")):
        with pytest.raises(Refusal, match=pattern):
            SHEETS.new_character("points", numbers, dice_showing())
        assert SHEETS.new_character("typed", numbers, dice_showing()).items() >= numbers.items()
    assert list(SHEETS.new_character("rolled", {}, dice_showing(6, 5, 1, 2, 3, 4, 6)).values()) == [
        21,
        9,
        10,
        11,
        12,
        14,
    ]
    with pytest.raises(Refusal, match="at least one of hp"):
        SHEETS.validate_import({"name": "Ann"})


def test_taking_off_a_wielded_weapon_frees_the_hand():
    table = dump_model(LIBRARY.get("character", "Duelist"), LIBRARY)
    table = SHEETS.equip(SHEETS.equip(table, "sword", LIBRARY, remove=True), "chain", LIBRARY)
    fighter = Rig("drn", table)["Duelist"]
    assert (fighter.hands, fighter.sheet.armor.name) == (("dagger",), "chain mail")


def test_a_check_is_a_value_plus_a_drn():
    rig = start_raid()
    check = SHEETS.roll_check(rig.fight, rig["Bram"], "str", -2, dice_showing(6, 6, 2))
    assert check.facts["throw"].total == 12 - 2 + 12
    rig = start_raid(drn_dice=2)
    assert SHEETS.roll_check(rig.fight, rig["Bram"], "defence", 0, dice_showing(3, 4)).facts["throw"].total == 17


def test_the_card_shows_where_numbers_come_from_and_no_hit_points():
    rig = start_raid(bram={"hp": 77, "armor": "leather", "shield": "buckler", "spells": ["Ember"]})
    text = "\n".join(line for _, lines in SHEETS.card(rig.fight, rig["Bram"]).sections for line in lines)
    assert "Protection 15: own 8 + leather 7" in text and "Encumbrance 4: own 3 + leather 1" in text
    assert "sword: damage 18 (Strength 12 + sword 6)" in text and "short bow: damage 13" in text
    assert "14 fatigue" in text and "77" not in text


def test_the_manuals_sheet_loads():
    page = (Path(__file__).parents[3] / "docs/rules/drn.md").read_text(encoding="utf-8")
    (table,) = tomllib.loads(page.split("```toml")[1].split("```")[0])["fighter"]
    assert Rig("drn", table)["Bram"].hands == ("sword", "dagger")
