"""Exporting and importing a campaign or a fight."""

import gzip
import json

from tests.support.game import ARIA, OGRE, Game

IMPORT = "/campaign import file:campaign.json.gz"
REPLACE = f"{IMPORT} replace:true"


async def export(table):
    """Export the server's campaign, and return the attachments."""
    return (await table.do("dn", "/campaign export")).files


async def test_the_time_between_export_and_import_does_not_count_against_a_deadline(table):
    await table.fight(ARIA, OGRE, deadline="60s")
    files = await export(table)
    await table.do("dn", "/encounter end")
    await table.advance(100)
    await table.do("dn", REPLACE, files=files)
    assert "Time is up" not in (await table.advance(56)).public
    assert "Time is up for **Aria**" in (await table.advance(8)).public


async def test_the_dn_role_is_kept_on_its_own_server_and_dropped_on_another(table):
    table.add_role("Masters", ["bo"])
    await table.do("admin", "/campaign settings dn_role:Masters")
    files = await export(table)
    await table.do("dn", REPLACE, files=files)
    assert "DN role" in await table.refused("ana", "/encounter start")
    elsewhere = table.add_guild("Elsewhere")
    await table.do("dn", IMPORT, elsewhere, files)
    await table.do("ana", "/encounter start", elsewhere)


async def test_a_campaign_of_a_later_format_is_refused(table):
    campaign = json.loads(gzip.decompress((await export(table))["campaign.json.gz"]))
    campaign["format"] += 1
    files = {"campaign.json.gz": gzip.compress(json.dumps(campaign).encode())}
    assert "newer release" in await table.refused("dn", REPLACE, files=files)


async def test_replacing_erases_what_the_file_does_not_hold(table):
    await table.do("ana", "/character create name:Ash")
    files = await export(table)
    await table.do("ana", "/character create name:Birch")
    await table.do("dn", REPLACE, files=files)
    characters = (await table.do("ana", "/character list")).private
    assert "Ash" in characters
    assert "Birch" not in characters


async def test_the_character_in_use_is_still_in_use_after_an_import(table):
    await table.do("ana", "/character create name:Ash")
    await table.do("ana", "/character create name:Birch")
    await table.do("dn", REPLACE, files=await export(table))
    assert "Birch" in (await table.do("ana", "/character show")).private


async def test_privacy_knows_of_a_members_part_in_an_imported_fight(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", REPLACE, files=await export(table))
    assert "1 fight" in (await table.do("ana", "/privacy")).private


async def test_an_export_counts_as_ten_more_commands(tmp_path):
    async with Game(tmp_path, rate_limits=True) as table:
        await export(table)
        burst = await table.together(*[("dn", "/roll 1d6")] * 20)
        assert sum(outcome.ok for outcome in burst) == 30 - 1 - 10


async def test_a_fight_that_was_saved_after_its_end_goes_on_when_it_is_resumed(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/encounter end")
    files = (await table.do("dn", "/encounter export")).files
    await table.do("dn", "/encounter start file:fight.json", files=files)
    await table.do("dn", "/dn damage target:Ogre amount:5")
    assert (await table.of("Ogre"))["life"] == 25
