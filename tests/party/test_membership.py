"""Making a party, and who belongs to it."""

import pytest

from tests.support.game import HEROES, OGRE

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])


@both_systems
async def test_a_party_has_members_and_no_fight(table, rules):
    assert await table.party() is None
    await table.make_party("ana", "ben", rules=rules)
    assert list((await table.party())["members"]) == ["Aria", "Bo"]
    assert await table.state() is None
    assert "The Lanterns" in table.board().text


async def test_a_channel_holds_one_party(table):
    await table.make_party()
    assert "has a party already" in await table.refused("ana", "/party create")


async def test_making_a_party_takes_the_dn_role(table):
    table.add_role("Masters")
    await table.do("dn", "/campaign settings dn_role:Masters")
    assert "DN role" in await table.refused("ana", "/party create")


async def test_a_player_joins_by_tapping(table):
    await table.make_party()
    await table.do("ana", "click Join")
    assert "joins **The Lanterns**" in (await table.do("ana", "click New Knight")).public
    assert len((await table.party())["members"]) == 1


async def test_joining_obeys_the_dns_setting(table):
    await table.make_party()
    await table.do("ana", f"/character create {HEROES['moment']['ana']}")
    await table.do("dn", "/encounter options name:joining value:closed")
    assert "closed this party" in await table.refused("ana", "/party join")
    await table.do("dn", "/encounter options name:joining value:approve")
    await table.do("ana", "/party join")
    assert (await table.party())["members"] == {}
    await table.do("dn", "click Admit")
    assert (await table.in_party("Aria"))["life"] == 30


async def test_a_request_is_not_granted_over_a_later_edit(table):
    await table.make_party()
    await table.do("dn", "/encounter options name:joining value:approve")
    await table.do("ana", f"/character create {HEROES['moment']['ana']}")
    await table.do("ana", "/party join")
    await table.do("ana", "/character edit stat:might value:16")
    assert "has changed since" in await table.refused("dn", "/dn admit")


async def test_a_party_follows_the_servers_settings_at_once(table):
    await table.make_party()
    await table.do("dn", "/campaign settings name:joining value:closed")
    assert "closed this party" in await table.refused("ana", "/party join")


async def test_a_character_is_in_one_party_and_no_other_fight(table):
    await table.make_party("ana")
    side = table.add_channel("side")
    await table.do("cy", "/encounter start", side)
    assert "is in a party" in await table.refused("ana", "/join", side)
    other = table.add_channel("other")
    await table.do("cy", "/party create", other)
    assert "is in a party" in await table.refused("ana", "/party join", other)


async def test_a_character_in_a_fight_joins_no_party(table):
    side = table.add_channel("side")
    await table.do("cy", "/encounter start", side)
    await table.do("ana", f"/character create {HEROES['moment']['ana']}")
    await table.do("ana", "/join", side)
    await table.make_party()
    assert f"/{side}" in await table.refused("ana", "/party join")
    await table.do("cy", "/encounter end", side)
    await table.do("ana", "/party join")
    assert "is in a party now" in await table.refused("cy", "/undo", side)


async def test_a_character_leaves_as_it_stands(table):
    await table.make_party("ana")
    await table.do("dn", "/dn damage target:Aria amount:9")
    assert "21/30" in (await table.do("ana", "/character list")).private
    await table.do("ana", "/party leave")
    assert (await table.party())["members"] == {}
    assert "21/30" in (await table.do("ana", "/character list")).private


async def test_leaving_is_undone_only_while_the_character_is_unchanged(table):
    await table.make_party("ana")
    await table.do("dn", "/dn damage target:Aria amount:9")
    await table.do("ana", "/party leave")
    await table.do("dn", "/undo")
    assert (await table.in_party("Aria"))["life"] == 21
    await table.do("ana", "/party leave")
    await table.do("ana", "/character rest")
    assert "has changed since" in await table.refused("dn", "/undo")


async def test_the_dn_removes_a_member_who_is_then_kept_out(table):
    await table.make_party("ana", "ben")
    assert "character of yours" in await table.refused("ben", "/party leave character:Aria")
    await table.do("dn", "/dn remove target:Aria")
    assert "keeping you out of this party" in await table.refused("ana", "/party join")
    await table.do("dn", "/dn admit")
    await table.do("ana", "/party join")


async def test_a_partys_character_cannot_be_deleted_or_replaced(table):
    await table.make_party("ana")
    assert "/party leave" in await table.refused("ana", "/character delete character:Aria")
    files = (await table.do("ana", "/character export")).files
    assert "/party leave" in await table.refused("ana", "/character import file:characters.toml", files=files)


async def test_companions_last(table):
    await table.make_party("ana")
    assert "as a companion" in (await table.do("dn", "/encounter add name:Pike companion:1")).public
    assert "only companions" in await table.refused("dn", "/encounter add name:goblin side:foe")
    await table.fight(OGRE, {"monster": "wolf", "side": "party"}, {"monster": "goblin", "side": "party"})
    await table.do("dn", "/party join character:Wolf")
    await table.do("dn", "/encounter end")
    assert list((await table.party())["members"]) == ["Aria", "Pike", "Wolf"]


async def test_disbanding_frees_the_characters_and_can_be_undone(table):
    await table.make_party("ana")
    assert "Only its DN" in await table.refused("ana", "/party disband")
    await table.do("dn", "/party disband")
    assert await table.party() is None
    await table.do("dn", "/undo")
    assert "/party leave" in await table.refused("ana", "/character delete character:Aria")
    await table.do("dn", "/party disband")
    await table.do("cy", "/party create")
    await table.do("ana", "/party join")


async def test_the_seat_is_passed_on(table):
    await table.make_party("ana")
    table.member("cy")
    await table.do("dn", "/dn transfer member:cy")
    await table.do("cy", "/dn damage target:Aria amount:1")
    assert "Only this encounter's DN" in await table.refused("dn", "/dn damage target:Aria amount:1")


async def test_undoing_a_fight_that_wrote_nothing_back_takes_off_no_other_fights_wounds(table):
    side = table.add_channel("side")
    await table.do("ana", f"/character create {HEROES['moment']['ana']}")
    for wound in (4, 0):
        await table.do("cy", "/encounter start", side)
        await table.do("ana", "/join", side)
        if wound:
            await table.do("cy", f"/dn damage target:Aria amount:{wound}", side)
            await table.do("cy", "/encounter end", side)
    await table.do("ana", "/leave", side)
    await table.make_party()
    await table.do("ana", "/party join")
    await table.do("cy", "/encounter end", side)
    await table.do("ana", "/party leave")
    await table.do("cy", "/undo", side)
    assert "26/30" in (await table.do("ana", "/character list")).private
