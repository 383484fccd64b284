import tomllib
from pathlib import Path

import pytest

from bot.rules.dice import Dice
from bot.rules.drn import DRN
from bot.rules.parsing import Library, dump_model, parse_model
from bot.rules.refusal import Refusal
from tests.rules.drn.cast import BRAM, RAIDER, raid
from tests.rules.rig import Rig

SHEETS = DRN.sheets
LIBRARY = SHEETS.starter


def read(**table):
    return SHEETS.parse({"name": "Ann", **table}, LIBRARY)


def faces(*rolled):
    return Dice(lambda sides: 0, rolled)


def test_unstated_values_are_10_but_protection_and_encumbrance_0():
    tens = dict.fromkeys(("hp", "strength", "dexterity", "attack", "defense", "precision"), 10)
    assert read().base == tens | {"protection": 0, "encumbrance": 0}


def test_other_spellings():
    sheet = read(Life="12", Defence=9, DEX=13.0, armour="Leather", weapon="sword; dagger")
    assert (sheet.hp, sheet.defense, sheet.dexterity, list(sheet.arms)) == (12, 9, 13, ["sword", "dagger"])


def test_armour_adds_to_the_fighters_own_and_a_shield_is_a_number_or_a_name():
    sheet = read(protection=2, encumbrance=1, armor={"protection": 9, "encumbrance": 2}, shield=3)
    assert (sheet.base["protection"], sheet.base["encumbrance"], sheet.shield.protection) == (11, 3, 3)
    assert read(shield="kite").shield.name == "kite shield"


def test_a_bare_name_is_the_librarys_monster_but_numbers_make_a_sheet_of_ones_own():
    ogre = LIBRARY.get("monster", "Ogre")
    assert read(name="ogre") == ogre
    assert read(name="Ogre", hp=50).strength == 10
    assert Rig("drn", {"monster": "ogre", "life": 50})["Ogre"].sheet == ogre.model_copy(update={"hp": 50})
    with pytest.raises(Refusal, match="Did you mean Goblin"):
        read(name="Gobiln")


@pytest.mark.parametrize(("name", "kind"), [("elm bow", "bow"), ("Hand Crossbow", "crossbow"), ("javelin", "thrown")])
def test_a_ranged_weapons_name_can_give_its_kind(name, kind):
    assert read(weapons=[{"name": name, "damage": 3, "range": 9}]).weapons[0].kind == kind


@pytest.mark.parametrize(
    ("table", "words"),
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
        ({"spells": [{"name": "Zap", "cost": 5}]}, "exactly one"),
        ({"spells": [{"name": "Zap", "cost": 5, "damage": 9, "effect": "healing"}]}, "healing is missing"),
        ({"spells": [{"name": "Zap", "cost": 5, "stat": "attack"}]}, "go together"),
    ],
)
def test_a_mistake_is_named(table, words):
    with pytest.raises(Refusal, match=words):
        raid(bram=table)


@pytest.mark.parametrize("library", [LIBRARY, Library()], ids=["by name", "in full"])
def test_every_sheet_and_entry_reads_back_as_written(library):
    own = [read(**{k: v for k, v in table.items() if k not in ("side", "at")}) for table in (BRAM, RAIDER)]
    for sheet in (*own, *LIBRARY.shelves["monster"].values(), *LIBRARY.shelves["character"].values()):
        assert SHEETS.parse(dump_model(sheet, library), library) == sheet
    for shelf, form in SHEETS.shelves.items():
        for entry in LIBRARY.shelves[shelf].values():
            assert parse_model(form, dump_model(entry, library), library) == entry


def test_the_starter_gear_keeps_to_the_rulebooks_scale():
    named = {"dagger": 2, "spear": 3, "sword": 6, "great sword": 9, "short bow": 6, "long bow": 9, "crossbow": 8}
    assert {name: LIBRARY.get("weapon", name).damage for name in named} == named
    assert all(2 <= weapon.damage <= 9 for weapon in LIBRARY.shelves["weapon"].values())
    assert all(5 <= a.protection <= 18 and a.encumbrance <= 5 for a in LIBRARY.shelves["armor"].values())
    assert all(2 <= shield.protection <= 5 for shield in LIBRARY.shelves["shield"].values())


@pytest.mark.parametrize("name", LIBRARY.names("character"))
def test_the_ready_made_are_legal_spreads(name):
    numbers = {value: getattr(LIBRARY.get("character", name), value) for value in SHEETS.score_names}
    assert SHEETS.new_character("points", numbers, faces()) == numbers


def test_making_a_character():
    for numbers, words in (({"hp": 20}, "These values add 10"), ({"hp": 20, "attack": 15}, "attack 15")):
        with pytest.raises(Refusal, match=words):
            SHEETS.new_character("points", numbers, faces())
        assert SHEETS.new_character("typed", numbers, faces()).items() >= numbers.items()
    assert list(SHEETS.new_character("rolled", {}, faces(6, 5, 1, 2, 3, 4, 6)).values()) == [21, 9, 10, 11, 12, 14]
    with pytest.raises(Refusal, match="at least one of hp"):
        SHEETS.validate_import({"name": "Ann"})


def test_taking_off_a_wielded_weapon_frees_the_hand():
    table = dump_model(LIBRARY.get("character", "Duelist"), LIBRARY)
    table = SHEETS.equip(SHEETS.equip(table, "sword", LIBRARY, remove=True), "chain", LIBRARY)
    fighter = Rig("drn", table)["Duelist"]
    assert (fighter.hands, fighter.sheet.armor.name) == (("dagger",), "chain mail")


def test_a_check_is_a_value_plus_a_drn():
    rig = raid()
    assert SHEETS.roll_check(rig.fight, rig["Bram"], "str", -2, faces(6, 6, 2)).facts["throw"].total == 12 - 2 + 12
    rig = raid(drn_dice=2)
    assert SHEETS.roll_check(rig.fight, rig["Bram"], "defence", 0, faces(3, 4)).facts["throw"].total == 17


def test_the_card_shows_where_numbers_come_from_and_no_hit_points():
    rig = raid(bram={"hp": 77, "armor": "leather", "shield": "buckler", "spells": ["Ember"]})
    text = "\n".join(line for _, lines in SHEETS.card(rig.fight, rig["Bram"]).sections for line in lines)
    assert "Protection 15: own 8 + leather 7" in text and "Encumbrance 4: own 3 + leather 1" in text
    assert "sword: damage 18 (Strength 12 + sword 6)" in text and "short bow: damage 13" in text
    assert "14 fatigue" in text and "77" not in text


def test_the_manuals_sheet_loads():
    page = (Path(__file__).parents[3] / "docs/rules/drn.md").read_text(encoding="utf-8")
    (table,) = tomllib.loads(page.split("```toml")[1].split("```")[0])["fighter"]
    assert Rig("drn", table)["Bram"].hands == ("sword", "dagger")
