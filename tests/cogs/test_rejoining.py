"""Tests what a character brings when it joins again, what a joiner is told, and withdrawing a request to join."""

import pytest

from tests.cogs.test_characters import CREATE_ARIA
from tests.support.game import OGRE

# With each of these, the character has 30 health, and the edit gives it 38.
CREATE = {"moment": CREATE_ARIA, "drn": "/character create name:Aria rules:drn values:hp=30"}
EDIT = {"moment": "/character edit stat:vitality value:20", "drn": "/character edit stat:hp value:38"}
BOTH_SYSTEMS = pytest.mark.parametrize("rules", CREATE)


async def wound_in_an_earlier_fight(table, rules, amount):
    """Give ana a character with these wounds, and start a second fight that has not begun."""
    await table.do("ana", CREATE[rules])
    await table.fight({"monster": "Ogre"}, rules=rules)
    await table.do("ana", "/join")
    await table.do("dn", f"/dn damage target:Aria amount:{amount}")
    await table.do("dn", "/encounter end")
    await table.fight({"monster": "Ogre"}, rules=rules, begin=False)


async def life_after_rejoining(table):
    """Have ana leave and join again, and return her fighter's health."""
    await table.do("ana", "/leave")
    await table.do("ana", "/join")
    return (await table.of("Aria"))["life"]


@BOTH_SYSTEMS
async def test_before_the_fight_begins_joining_again_brings_the_current_sheet(table, rules):
    await wound_in_an_earlier_fight(table, rules, 30)
    assert "/character rest" in (await table.do("ana", "/join")).public
    assert "/leave and /join" in (await table.do("ana", "/character rest")).public
    assert await life_after_rejoining(table) == 30
    assert "/leave and /join" in (await table.do("ana", EDIT[rules])).private
    assert await life_after_rejoining(table) == 38
    await table.do("dn", "/encounter end")
    assert "38/38" in (await table.do("ana", "/character show")).private


@BOTH_SYSTEMS
async def test_joining_again_sheds_nothing_that_the_dn_did_before_the_fight_began(table, rules):
    await wound_in_an_earlier_fight(table, rules, 10)
    assert "/character rest" not in (await table.do("ana", "/join")).public
    await table.do("dn", "/dn damage target:Aria amount:4")
    await table.do("dn", "/dn condition target:Aria condition:held")
    await table.do("dn", "/dn modifier target:Aria name:Curse amount:-2 stat:damage")
    assert await life_after_rejoining(table) == 16
    await table.do("ana", "/character rest")
    assert await life_after_rejoining(table) == 26
    sheet = (await table.do("ana", "/character show")).private
    assert "held" in sheet
    assert "Curse" in sheet
    await table.do("dn", "/encounter end")
    assert "26/30" in (await table.do("ana", "/character show")).private


@BOTH_SYSTEMS
@pytest.mark.parametrize(("damage", "life"), [(0, 20), (5, 15), (20, 0)])
async def test_once_the_fight_has_begun_leaving_buys_no_healing_and_no_new_sheet(table, rules, damage, life):
    await wound_in_an_earlier_fight(table, rules, 10)
    await table.do("ana", "/join")
    await table.do("dn", "/encounter begin")
    if damage:
        await table.do("dn", f"/dn damage target:Aria amount:{damage}")
    assert "keeps its own copy" in (await table.do("ana", "/character rest")).public
    await table.do("ana", EDIT[rules])
    assert await life_after_rejoining(table) == life


@BOTH_SYSTEMS
@pytest.mark.parametrize(("has_stood", "life"), [(False, 30), (True, 0)])
async def test_one_who_came_in_down_may_rest_and_join_again_unless_it_has_stood_since(table, rules, has_stood, life):
    await wound_in_an_earlier_fight(table, rules, 30)
    await table.do("dn", "/encounter begin")
    assert "/character rest" in (await table.do("ana", "/join")).public
    if has_stood:
        await table.do("dn", "/dn heal target:Aria amount:5")
        await table.do("dn", "/dn damage target:Aria amount:5")
    await table.do("ana", "/character rest")
    assert await life_after_rejoining(table) == life


@pytest.mark.parametrize("joining", ["open", "approve"])
async def test_armour_that_changes_value_in_this_fight_is_said(table, joining):
    await table.do("ana", CREATE_ARIA)
    await table.fight(OGRE, armor_table="advanced", exploit=True, joining=joining)
    text = (await table.do("ana", "/join")).public
    # In the advanced table mail is a chain hauberk, 7 and 9 Beats, and a shield is round, +2 and −1 Beat.
    assert "DAR 10 (usually 5) and Beats 8 (usually 10)" in text
    assert "armor_table" in text
    assert "exploit" not in text


async def test_armour_that_has_the_servers_usual_value_is_not_remarked_on(table):
    await table.do("admin", "/campaign settings preset:advanced")
    await table.do("ana", CREATE_ARIA)
    await table.fight(OGRE)
    assert "usually" not in (await table.do("ana", "/join")).public


async def test_a_request_to_join_is_withdrawn_with_leave(table):
    await table.do("ana", CREATE_ARIA)
    await table.fight(OGRE, joining="approve")
    await table.do("ana", "/join")
    assert "/leave to withdraw" in await table.refused("ana", "/join")
    assert "takes back" in (await table.do("ana", "/leave")).public
    assert "withdrawn" in await table.refused("dn", "click Admit")
    await table.do("ana", "/join")
    await table.do("dn", "click Admit")
    assert (await table.of("Aria"))["life"] == 30
