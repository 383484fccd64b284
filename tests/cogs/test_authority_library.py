"""A library entry is its author's, and a change that reaches everyone is announced."""

import json

import pytest

ADD_HAG = '/library add kind:monster name:"Bog Hag" details:"life=777, strike=11, damage=1d6"'
FILES = {
    "hag.csv": b"name,life,strike,damage\nToad,3,8,1d4\nBog Hag,1,1,1",
    "copy.csv": b"name,dar\nBog Hags,1",
    "scenario.json": json.dumps({"fighter": [{"monster": "Bog Hag"}]}).encode(),
    "by_name.json": json.dumps({"fighter": [{"name": "Bog Hag"}]}).encode(),
}
CHANGES = [
    '/library edit name:"Bog Hag" details:life=1',
    '/library remove name:"Bog Hag"',
    "/library import file:hag.csv",
    "/library edit name:flail details:damage=1",
    "/library remove name:flail",
]


@pytest.fixture(autouse=True)
async def homebrew(table):
    """A monster and a weapon by Bo, who has neither the DN role nor Manage Server."""
    assert not (await table.do("bo", ADD_HAG)).public
    await table.do("bo", "/library add kind:weapon name:flail details:damage=2d6")


async def export_library(table):
    return (await table.do("admin", "/library export")).files


async def forget_authors(table):
    """Leave every entry without an author, as the first release stored them."""
    await table.bot.service.db.write(lambda sql: sql.execute("UPDATE library SET author = NULL").rowcount)


@pytest.mark.parametrize("line", CHANGES)
@pytest.mark.parametrize("permitted", ["bo", "admin"])
async def test_an_entry_is_changed_only_by_its_author_or_manage_server(table, line, permitted):
    before = await export_library(table)
    assert "777" not in await table.refused("eve", line, files=FILES)
    assert await export_library(table) == before
    assert not (await table.do(permitted, line, files=FILES)).public
    assert await export_library(table) != before


async def test_the_dn_role_may_change_an_entry_and_its_author_stays(table):
    table.add_role("Masters", ["cy"])
    await table.do("admin", "/campaign settings dn_role:Masters")
    await table.do("cy", CHANGES[0])
    authors = await table.bot.service.db.read(
        lambda sql: {author for (author,) in sql.execute("SELECT author FROM library")}
    )
    assert authors == {table.member("bo").id}


async def test_a_stranger_reads_gear_but_learns_nothing_of_a_monster(table):
    assert "2d6" in (await table.do("eve", "/library show name:flail")).private
    assert "Hag" not in (await table.do("eve", "/library list")).private
    assert "777" not in await table.refused("eve", '/library show name:"Bog Hag"')
    assert "another member's" in await table.refused("eve", ADD_HAG)
    await table.refused("eve", '/library add kind:monster name:"Bog Hags" details:dar=1')
    await table.refused("eve", "/library import file:copy.csv", files=FILES)
    for command in ("/library show", "/library edit", "/library remove", "/encounter add"):
        assert "Bog Hag" not in (await table.suggest("eve", command, "name", "Bog")).values()
        assert "Bog Hag" in (await table.suggest("bo", command, "name", "Bog")).values()


async def test_an_export_leaves_out_the_entries_of_others_and_says_so(table):
    assert "other members'" in await table.refused("eve", "/library export")
    await table.do("eve", "/library add kind:potion name:tea details:dice=1")
    exported = await table.do("eve", "/library export format:json")
    assert "leaves out 2 entries" in exported.private
    assert list(json.loads(exported.files["library.json"])) == ["potion"]


@pytest.mark.parametrize(("member", "may_use"), [("eve", False), ("bo", True)])
@pytest.mark.parametrize("file", ["scenario.json", "by_name.json"])
async def test_only_its_author_names_a_monster_in_a_scenario(table, member, may_use, file):
    assert (await table.type(member, f"/encounter start file:{file}", files=FILES)).ok is may_use


@pytest.mark.parametrize(("member", "may_use"), [("eve", False), ("bo", True)])
@pytest.mark.parametrize(
    "line", ['/encounter add name:"Bog Hag"', '/encounter add name:X details:"monster=Bog Hag"', "click Add Bog Hag"]
)
async def test_only_its_author_adds_a_monster_to_a_fight(table, member, may_use, line):
    await table.do(member, "/encounter start")
    await table.do(member, "/dn panel")
    assert (await table.type(member, line)).ok is may_use


async def test_a_character_is_not_filled_in_from_a_monster_of_its_name(table):
    await table.do("bo", '/library add kind:monster name:"Bog Hag" details:hp=777 rules:drn')
    assert "777" not in (await table.do("eve", '/character create name:"Bog Hag" rules:drn')).private
    await table.refused("eve", "/character import file:a.csv rules:drn", files={"a.csv": b"name,notes\nBog Hag,x"})


@pytest.mark.parametrize("line", CHANGES)
async def test_a_change_to_an_entry_with_no_author_is_announced_without_its_values(table, line):
    await forget_authors(table)
    announcement = (await table.do("eve", line, files=FILES)).public
    assert "eve" in announcement
    assert ("flail" if "flail" in line else "Bog Hag") in announcement
    assert "777" not in announcement


async def test_an_announcement_during_a_fight_names_no_monster(table):
    await forget_authors(table)
    await table.do("bo", "/encounter start")
    announcement = (await table.do("bo", CHANGES[0])).public
    assert "a monster" in announcement
    assert "Hag" not in announcement


async def test_replacing_a_built_in_entry_is_announced(table):
    assert "dagger" in (await table.do("eve", "/library edit name:dagger details:damage=99")).public
    assert "dagger" in (await table.do("eve", "/library remove name:dagger")).public


async def test_an_entry_outlives_its_authors_erasure_with_no_author(table):
    await table.do("bo", "/privacy")
    await table.do("bo", "click Erase my data")
    assert "no author" in (await table.do("eve", "/library remove name:flail")).public


async def test_authors_survive_a_campaign_export(table):
    files = (await table.do("admin", "/campaign export")).files
    await table.do("admin", f"/campaign import file:{next(iter(files))} replace:true", files=files)
    await table.refused("eve", "/library remove name:flail")
    assert not (await table.do("bo", "/library remove name:flail")).public
