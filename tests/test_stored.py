"""What each release stored must open, whole, in this one. The values are the rulebooks' worked examples."""

import hashlib
import shutil
from pathlib import Path

import pytest

from bot.store.opening import migrations
from tests.support.game import Game

KEPT = sorted((Path(__file__).parent / "fixtures").glob("format-*"))
released = pytest.mark.parametrize("kept", KEPT, ids=lambda path: path.name)


async def check_moment(table, channel=None):
    assert await table.of("Ogre", channel) == {
        "at": "C3",
        "life": 19,
        "conditions": ["wet", "pinned"],
        "beats": 8,
        "quanta": 0,
    }
    assert "hidden" in (await table.of("Lurker", channel))["conditions"]
    assert "Standing plan" in (await table.do("ana", "/plan", channel)).private
    await table.do("dn", '/strike target:Aria rolled:"12 3 3 3 3"', channel)
    assert (await table.of("Aria", channel))["life"] == 23


async def check_drn(table, channel=None):
    raider = await table.of("Raider", channel)
    assert (raider["life"], raider["defense"], raider["fatigue"]) == (3, 9, 2)
    await table.do("dn", "/done", channel)
    assert (await table.of("Raider", channel))["defense"] == 10


async def check_characters(table):
    wren = (await table.do("ana", "/character show character:Wren")).private
    assert ("Life Force 17/22" in wren, "Ring +1 DAR" in wren, "healing potion" in wren) == (True, True, True)
    assert "flail" in (await table.do("ana", "/character show character:Bram")).private


async def check_library(table):
    assert "Mire" in (await table.do("dn", '/library show name:"Bog Hag" rules:moment')).private
    assert "**damage**: 7" in (await table.do("dn", "/library show name:flail rules:drn")).private


async def check_campaign(table, raid):
    assert "needs 14, rolled 9" in (await table.do("ana", "/encounter export")).files["log.txt"].decode()
    assert "`naturals` **true**" in (await table.do("dn", "/campaign settings rules:moment")).private
    await check_moment(table)
    await check_drn(table, raid)
    await check_characters(table)
    await check_library(table)
    for _ in range(3):
        await table.do("dn", "/undo")
    assert (await table.of("Ogre"))["life"] == 30


@released
async def test_the_database(kept, tmp_path):
    shutil.copy(kept / "hexmarshal.sqlite", tmp_path / "test.db")
    table = Game(tmp_path)
    raid = table.add_channel("raid")
    async with table:
        await check_campaign(table, raid)
        assert "**7**" in (await table.do("ana", "/roll dice:zap")).public


@released
async def test_the_campaign_file(kept, table):
    raid = table.add_channel("raid")
    await table.do("dn", "/campaign import file:campaign.json.gz", files=kept)
    await check_campaign(table, raid)


@released
@pytest.mark.parametrize(("rules", "check"), [("moment", check_moment), ("drn", check_drn)])
async def test_a_saved_fight(kept, table, rules, check):
    await table.do("dn", f"/encounter start file:{rules}-fight.json", files=kept)
    await check(table)


@released
@pytest.mark.parametrize("form", ["toml", "json", "csv"])
async def test_characters_and_a_library(kept, table, form):
    await table.do("ana", f"/character import file:characters.{form}", files=kept)
    await check_characters(table)
    await table.do("dn", f"/library import file:library.{form}", files=kept)
    await check_library(table)


@released
def test_no_released_migration_has_been_edited(kept):
    digests = (kept / "migrations.sha256").read_text().split()
    assert digests
    assert [hashlib.sha256(script.encode()).hexdigest() for script in migrations()[: len(digests)]] == digests
