"""A DN changes only the characters that their owners brought into that DN's game, and the owner is told."""

import json

import pytest

UNEQUIP = '/character equip item:"long sword" remove:true member:ana'
CHANGES = [
    UNEQUIP,
    "/character equip item:dagger allow:true member:ana",
    "/character rest member:ana",
    "/character rest everyone:true",
]


@pytest.fixture
async def spare(table):
    """A spare channel, on a server where Ana's Wren took 5 wounds in a fight that Bo ran in the main channel."""
    await table.do("ana", "/character create name:Wren")
    await table.do("bo", "/encounter start")
    await table.do("ana", "/join")
    await table.do("bo", "/dn damage target:Wren amount:5")
    await table.do("bo", "/encounter end")
    return table.add_channel("spare")


async def export_characters(table):
    """Return Ana's characters as a file, with their wear."""
    return (await table.do("ana", "/character export")).files


@pytest.mark.parametrize("line", CHANGES)
async def test_a_stranger_gains_nothing_by_starting_a_fight_and_seating_the_owner(table, spare, line):
    before = await export_characters(table)
    scenario = {"fighter": [{"name": "Wren", "character": "Knight", "player": "ana"}, {"monster": "Rat"}]}
    await table.do("eve", "/encounter start file:a.json", spare, {"a.json": json.dumps(scenario).encode()})
    await table.do("ana", "/status", spare)
    await table.do("eve", "/dn assign target:Rat member:ana", spare)
    assert "joined their game" in await table.refused("eve", line, spare)
    await table.do("eve", "/encounter end", spare)
    assert "joined their game" in await table.refused("eve", line, spare)
    assert await export_characters(table) == before


@pytest.mark.parametrize("line", CHANGES)
async def test_the_dn_changes_a_character_that_joined_and_its_owner_is_pinged(table, spare, line):
    before = await export_characters(table)
    changed = await table.do("bo", line)
    assert changed.pings == ("ana",)
    assert "Wren" in changed.public
    assert await export_characters(table) != before


async def test_the_dn_cannot_change_the_owners_other_characters(table, spare):
    await table.do("ana", "/character create name:Lark")
    await table.refused("bo", f"{UNEQUIP} character:Lark")
    assert "Lark" not in (await table.do("bo", "/character rest everyone:true")).public


async def test_the_dn_can_rest_the_party_after_starting_the_next_fight(table, spare):
    await table.do("bo", "/encounter start")
    assert "Wren" in (await table.do("bo", "/character rest everyone:true")).public


async def test_manage_server_rests_everyone_between_fights_but_not_as_a_fights_dn(table, spare):
    assert (await table.do("admin", "/character rest everyone:true", spare)).pings == ("ana",)
    await table.do("admin", "/encounter start", spare)
    await table.refused("admin", "/character rest everyone:true", spare)


@pytest.mark.parametrize(("member", "is_linked"), [("eve", False), ("bo", True)])
async def test_a_saved_fight_reaches_a_character_only_for_its_own_dn(table, spare, member, is_linked):
    before = await export_characters(table)
    files = (await table.do("bo", "/encounter export")).files
    await table.do(member, "/encounter start file:fight.json", spare, files)
    assert (await table.type(member, UNEQUIP, spare)).ok is is_linked
    await table.do(member, "/dn damage target:Wren amount:9", spare)
    await table.do(member, "/encounter end", spare)
    assert (await export_characters(table) != before) is is_linked


async def test_a_request_to_join_in_a_saved_fight_cannot_be_admitted(table, spare):
    await table.do("bo", "/encounter start")
    await table.do("bo", "/encounter options name:joining value:approve")
    await table.do("ana", "/join")
    files = (await table.do("bo", "/encounter export")).files
    await table.do("eve", "/encounter start file:fight.json", spare, files)
    assert "Nobody is waiting" in await table.refused("eve", "/dn admit", spare)
