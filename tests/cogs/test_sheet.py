"""Tests how a sheet is shown, and how a character is changed by tapping."""

import json
from dataclasses import replace

import pytest

from bot.chat.component_ids import short_key
from bot.chat.screen import count_lines
from bot.rules.systems import SYSTEMS
from tests.cogs.test_characters import CREATE_ARIA
from tests.support.game import ARIA, LURKER, OGRE

BOTH_SYSTEMS = pytest.mark.parametrize("rules", ["moment", "drn"])


async def exported(table):
    """Return ana's only character, as its export has it."""
    files = (await table.do("ana", "/character export format:json")).files
    (character,) = json.loads(files["characters.json"])["character"]
    return character


def options_of(outcome):
    """Return the descriptions of the options in the menus of an outcome's first message, by their labels."""
    return {
        option["label"]: option.get("description")
        for row in outcome.messages[0].controls[0].source["components"]
        for component in row["components"]
        for option in component.get("options", [])
    }


async def test_a_sheet_leads_with_health_and_strikes_and_keeps_the_formulas_behind_a_button(table):
    await table.do("ana", CREATE_ARIA)
    await table.do("ana", "/character edit stat:emoji value:🦊")
    sheet = (await table.do("ana", "/character show")).private.replace("**", "")
    # A long sword does 2d6+3, and Might 15 adds 3. A short bow does 1d6+2, and Agility 14 adds 2.
    assert sheet.split("\n")[:7] == [
        "🦊 Aria",
        "Life Force 30/30 · quanta 21/21 · level 1",
        "DAR 5 · Beats 10 · Detect Danger 12",
        "Strikes",
        "long sword: hits on 14 or less, 2d6+6",
        "short bow: hits on 13 or less, 1d6+4, range 14 hexes",
        "Gear: mail · shield",
    ]
    assert "÷" not in sheet
    formulas = (await table.do("ana", "click Formulas")).private.replace("**", "")
    assert "Melee damage +3: Might 15 − 12" in formulas
    assert "Fast Talk dice 0: Persuasion 10 is not over 12" in formulas
    assert (await table.do("ana", "click Hide formulas")).private.replace("**", "") == sheet


async def test_a_drn_sheet_counts_the_shield_in_its_protection(table):
    sheet = (await table.do("ana", "/character create name:Bram rules:drn method:soldier")).private
    # Ring mail protects 9 and a round shield 3. A sword does 6, and the Soldier has Strength 13.
    assert "Attack 13 · Defense 11 · Protection 12" in sheet
    assert "sword: damage 19, in hand" in sheet


async def test_the_editor_drops_a_weapons_range_before_its_damage(table):
    sheet = (await table.do("ana", "/character create name:Ash method:ranger gear:dagger")).private
    # A war bow does 2d6+3, and Agility 15 adds 3.
    assert "war bow: hits on 15 or less, 2d6+6\n" in sheet


@BOTH_SYSTEMS
async def test_a_sheet_shows_several_attacks_regeneration_and_all_that_a_spell_does(table, rules):
    own_keys = {"moment": {"dice": "2d6"}, "drn": {"damage": 9, "cost": 5}}[rules]
    spell = {"name": "Flare", "range": 6, "radius": 2, "condition": "dazzled", **own_keys}
    await table.fight({"monster": "Ogre", "attacks": 2, "regeneration": 3, "spells": [spell]}, rules=rules, begin=False)
    for line in ("/character show character:Ogre", "click Formulas"):
        sheet = (await table.do("dn", line)).private
        for words in ("2 attacks a", "Regenerates 3", "damage", " and dazzled", "radius 2 hexes"):
            assert words in sheet


@BOTH_SYSTEMS
async def test_a_sheet_with_everything_on_it_still_fits_a_screen(table, rules):
    starter = SYSTEMS[rules].sheets.starter
    gear = [*starter.names("weapon")[:9], *starter.names("spell")[:20], *starter.names("potion")]
    await table.do("ana", f'/character create name:Ash rules:{rules} gear:"{", ".join(gear)}"')
    await table.do("ana", f'/character edit stat:notes value:"{"a long story " * 7}"')
    sheet = (await table.do("ana", "/character show")).private
    # That is the title, eighteen lines and the row of buttons.
    assert count_lines(sheet) <= 20
    formulas = (await table.do("ana", "click Formulas")).private
    assert [name for name in gear if name not in formulas] == []


@BOTH_SYSTEMS
@pytest.mark.parametrize("label", ["Values", "Values: typed"])
async def test_changing_one_value_by_tapping_keeps_everything_else(table, rules, label):
    await table.do("ana", f"/character create name:Ash rules:{rules}")
    await table.do("ana", "/character modifier name:Ring amount:1 stat:damage")
    before = await exported(table)
    form = (await table.do("ana", f"click {label}")).modal
    score = SYSTEMS[rules].sheets.score_names[1]
    await table.submit("ana", form, {"Values": f"{score} 17"})
    assert await exported(table) == before | {score: 17}


async def test_values_that_break_the_spread_or_a_minimum_change_nothing(table):
    await table.do("ana", "/character create name:Ash")
    before = await exported(table)
    for label, values, words in [("Values: points", "might 16", "add 21"), ("Values", "might 9", "needs Might 12")]:
        form = (await table.do("ana", f"click {label}")).modal
        assert words in (await table.submit("ana", form, {"Values": values})).private
    assert await exported(table) == before


@BOTH_SYSTEMS
@pytest.mark.parametrize("is_rolled", [True, False])
async def test_starting_over_asks_first_only_when_something_would_be_lost(table, rules, is_rolled):
    _first, second, third, *_ = SYSTEMS[rules].sheets.starter.names("character")
    choice = "click Values: rolled" if is_rolled else f"click Remake as {third}"
    await table.do("ana", f"/character create name:Ash rules:{rules}")
    assert "Remade" in (await table.do("ana", f"click Remake as {second}")).private
    await table.do("ana", "click Emoji")
    await table.do("ana", "click Owl")
    await table.do("ana", "click dagger")
    before = await exported(table)

    assert "dagger" in (await table.do("ana", choice)).private
    await table.do("ana", "click Keep it as it is")
    assert await exported(table) == before

    await table.do("ana", choice)
    confirm = table.control("ana", "Start over")
    await table.do("ana", "click Start over")
    after = await exported(table)
    assert after != before
    assert (after["name"], after["emoji"]) == ("Ash", "🦉")
    assert "nothing more was replaced" in (await table.stale_click("ana", confirm)).private
    assert await exported(table) == after


async def test_the_gear_menu_shows_damage_and_minimums_and_pages_both_ways(table):
    first_page = options_of(await table.do("ana", "/character create name:Ash method:mage"))
    assert first_page["short sword"] == "2d6 damage, needs Might 10 (you have 9)"
    assert first_page["short bow"] == "1d6+2 damage, range 14 hexes, needs Agility 8"
    assert "short sword" not in options_of(await table.do("ana", "click More gear"))
    assert options_of(await table.do("ana", "click Prev")) == first_page
    assert "Showmanship" in options_of(await table.do("ana", "click Prev"))


@BOTH_SYSTEMS
async def test_gear_is_removed_by_tapping_and_a_second_tap_removes_nothing_more(table, rules):
    await table.do("ana", f"/character create name:Ash rules:{rules}")
    before = await exported(table)
    await table.do("ana", "click Remove gear")
    option = table.control("ana", "healing potion")
    assert "Removed healing potion" in (await table.do("ana", "click healing potion")).private
    assert "already" in (await table.stale_click("ana", option)).private
    del before["potions"]
    assert await exported(table) == before


async def test_any_emoji_can_be_typed_and_other_text_is_refused(table):
    await table.do("ana", "/character create name:Ash")
    await table.do("ana", "click Emoji")
    form = (await table.do("ana", "click Type any other")).modal
    assert "not an emoji" in (await table.submit("ana", form, {"Emoji": "wolfish"})).private
    assert "🐙 Ash" in (await table.submit("ana", form, {"Emoji": ":octopus:"})).private


async def test_a_member_turns_between_the_sheets_that_they_may_read(table):
    await table.fight(ARIA, ARIA | {"name": "Bryn", "at": "D2"}, OGRE, LURKER)
    assert list(options_of(await table.do("ana", "click Sheet"))) == ["Sheet of Bryn"]
    assert "Bryn" in (await table.do("ana", "click Sheet of Bryn")).private
    assert list(options_of(await table.do("dn", "click Sheet"))) == [
        "Sheet of Lurker",
        "Sheet of Aria",
        "Sheet of Bryn",
    ]
    assert "hits on 10 or less, 1d6" in (await table.do("dn", "click Sheet of Lurker")).private


@pytest.mark.parametrize(("name", "is_shown"), [("Bryn", True), ("Ogre", False), ("Lurker", False)])
async def test_a_sheet_button_shows_its_own_fighter_only_to_those_who_may_read_it(table, name, is_shown):
    await table.fight(ARIA, ARIA | {"name": "Bryn", "at": "D2"}, OGRE, LURKER)
    control = table.control("ana", "Sheet")
    outcome = await table.stale_click("ana", replace(control, custom_id=f"{control.custom_id}:{short_key(name)}"))
    assert (f" {name}\n**Life Force" in outcome.private) == is_shown


@pytest.mark.parametrize("line", ["click Sheet", "/rules topic:DAR", "/character create name:Ash"])
async def test_looking_something_up_leaves_the_fighters_panel_open(table, line):
    await table.fight(ARIA, OGRE, to="melee")
    await table.do("ana", "click Act")
    await table.do("ana", line)
    assert "Ogre" in (await table.do("ana", "click Strike Ogre")).public


@pytest.mark.parametrize(("rules", "budget", "values"), [("moment", 20, "might 30"), ("drn", 15, "strength 30")])
async def test_values_past_the_spread_are_warned_of_in_private_and_once(table, rules, budget, values):
    assert "the DN is told" not in (await table.do("ana", f"/character create name:Ash rules:{rules}")).private
    form = (await table.do("ana", "click Values")).modal
    assert f"{budget} points to spread. The DN is told of more." in str(form)
    saved = await table.submit("ana", form, {"Values": values})
    assert "the DN is told in the channel that it has values past the point spread" in saved.private
    assert not saved.public
    assert "the DN is told" not in (await table.do("ana", "/character equip item:dagger")).private


async def test_the_editor_offers_join_only_while_its_character_could_join(table):
    async def editor_labels():
        return (await table.do("bo", "/character edit")).messages[0].labels

    await table.do("bo", "/character create name:Ash")
    assert "Join" not in await editor_labels()
    await table.fight(ARIA, OGRE)
    assert "Join" in await editor_labels()
    await table.do("bo", "click Join")
    await table.do("bo", "pick Ash")
    assert "Join" not in await editor_labels()
