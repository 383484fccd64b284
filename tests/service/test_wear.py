"""What a fight writes back to a character, and what a rest clears."""

import json

import pytest

from tests.service.stored import run_sql
from tests.support.game import OGRE

# The rulebook's worked example, with a Life Force of 30.
CREATE_ARIA = '/character create name:Aria values:"15 14 9 13 11 10 12 14"'


async def sheet(table):
    """Return the sheet of the character that `ana` has stored, and not of its copy in a fight."""
    return (await table.do("ana", "/character show", table.add_channel("quiet"))).private


async def wound_in_a_new_fight(table, amount):
    """Start a fight, have `ana` join it as Aria, and wound her. The fight is left going on."""
    await table.fight(OGRE)
    await table.do("ana", "/join")
    await table.do("dn", f"/dn damage target:Aria amount:{amount}")


async def test_undoing_the_end_takes_the_wounds_back_off_the_character(table):
    await table.do("ana", CREATE_ARIA)
    await wound_in_a_new_fight(table, 4)
    await table.do("dn", "/encounter end")
    await table.do("dn", "/undo")
    assert "Life Force 30/30" in await sheet(table)


async def test_a_rest_ends_a_timed_modifier_that_has_begun_to_run_and_keeps_a_lasting_one(table):
    await table.do("ana", CREATE_ARIA)
    await table.do("ana", "/character modifier name:Blessed amount:2 stat:strike rounds:3")
    await table.do("ana", "/character modifier name:Ring amount:1 stat:DAR")
    await wound_in_a_new_fight(table, 1)
    while (await table.state())["round"] == 1:
        await table.do("dn", "/encounter next")
    await table.do("dn", "/encounter end")
    assert "Blessed" in (await table.do("ana", "/character show")).private
    await table.do("ana", "/character rest")
    rested = await sheet(table)
    assert "Blessed" not in rested
    assert "Ring" in rested


async def test_a_character_that_is_imported_again_during_a_fight_still_gets_its_wounds(table):
    await table.do("ana", CREATE_ARIA)
    files = (await table.do("ana", "/character export format:toml")).files
    await wound_in_a_new_fight(table, 4)
    await table.do("ana", "/character import file:characters.toml", files=files)
    await table.do("dn", "/encounter end")
    assert "Life Force 26/30" in await sheet(table)


async def test_a_saved_fight_wounds_no_character_of_another_owner(table):
    await table.do("ana", CREATE_ARIA)
    await wound_in_a_new_fight(table, 4)
    saved = (await table.do("dn", "/encounter export")).files["fight.json"]
    as_bos = saved.replace(str(table.member("ana").id).encode(), str(table.member("bo").id).encode())
    other = table.add_channel("other")
    await table.do("dn", "/encounter start file:fight.json", other, {"fight.json": as_bos})
    await table.do("dn", "/encounter end", other)
    assert "Life Force 30/30" in await sheet(table)


async def resume_elsewhere(table, files, member="dn", name="other"):
    """Resume a saved fight in a new channel, and return that channel."""
    channel = table.add_channel(name)
    await table.do(member, "/encounter start file:fight.json", channel, files)
    return channel


async def join_a_fight_in(table, name):
    """Start a fight in a new channel, have `ana` join it, and return the channel."""
    channel = table.add_channel(name)
    await table.fight(OGRE, channel=channel)
    await table.do("ana", "/join", channel)
    return channel


async def fight_and_end(table, name, line):
    """Have `ana` play a whole fight in a new channel, in which the DN types one line, and return the channel."""
    channel = await join_a_fight_in(table, name)
    await table.do("dn", line, channel)
    await table.do("dn", "/encounter end", channel)
    return channel


def as_the_first_release_saved_it(files):
    """Return exported files with a `fight.json` that does not say which fight it came from."""
    document = json.loads(files["fight.json"])
    del document["state"]["origin"]
    for fighter in document["state"]["fighters"].values():
        del fighter["inherited"]
    return {"fight.json": json.dumps(document).encode()}


@pytest.mark.parametrize("convert", [dict, as_the_first_release_saved_it])
@pytest.mark.parametrize(("copy_ends_first", "life_between"), [(True, 15), (False, 20)])
async def test_what_a_fight_and_its_copy_share_counts_once(table, convert, copy_ends_first, life_between):
    await table.do("ana", CREATE_ARIA)
    await wound_in_a_new_fight(table, 10)
    other = await resume_elsewhere(table, convert((await table.do("dn", "/encounter export")).files))
    await table.do("dn", "/dn damage target:Aria amount:5", other)
    first, second = (other, None) if copy_ends_first else (None, other)
    await table.do("dn", "/encounter end", first)
    assert f"Life Force {life_between}/30" in await sheet(table)
    await table.do("dn", "/encounter end", second)
    assert "Life Force 15/30" in await sheet(table)
    await table.do("dn", "/undo", other)
    assert "Life Force 20/30" in await sheet(table)


async def test_a_copy_of_a_copy_counts_each_wound_once(table):
    await table.do("ana", CREATE_ARIA)
    await wound_in_a_new_fight(table, 10)
    second = await resume_elsewhere(table, (await table.do("dn", "/encounter export")).files)
    await table.do("dn", "/dn damage target:Aria amount:5", second)
    third = await resume_elsewhere(table, (await table.do("dn", "/encounter export", second)).files, name="third")
    await table.do("dn", "/dn heal target:Aria amount:2", third)
    for channel in (third, second, None):
        await table.do("dn", "/encounter end", channel)
        assert "Life Force 17/30" in await sheet(table)


async def test_wounds_that_were_rested_away_do_not_come_back_with_a_copy(table):
    await table.do("ana", CREATE_ARIA)
    await wound_in_a_new_fight(table, 10)
    files = (await table.do("dn", "/encounter export")).files
    await table.do("dn", "/encounter end")
    await table.do("ana", "/character rest")
    await table.do("dn", "/encounter end", await resume_elsewhere(table, files))
    assert "Life Force 30/30" in await sheet(table)


async def test_an_earlier_save_of_an_ended_fight_takes_the_place_of_its_ending(table):
    await table.do("ana", CREATE_ARIA)
    await wound_in_a_new_fight(table, 10)
    files = (await table.do("dn", "/encounter export")).files
    await table.do("dn", "/dn damage target:Aria amount:20")
    await table.do("dn", "/encounter end")
    await table.do("dn", "/encounter end", await resume_elsewhere(table, files))
    assert "Life Force 20/30" in await sheet(table)


async def test_two_fights_add_up_to_the_maximum_and_healing_starts_from_there(table):
    await table.do("ana", CREATE_ARIA)
    channels = [await join_a_fight_in(table, name) for name in ("first", "second")]
    for channel in channels:
        await table.do("dn", "/dn damage target:Aria amount:20", channel)
        await table.do("dn", "/encounter end", channel)
    assert "Life Force 0/30" in await sheet(table)
    await fight_and_end(table, "third", "/dn heal target:Aria amount:8")
    assert "Life Force 8/30" in await sheet(table)


async def test_healing_starts_from_the_maximum_where_the_first_release_stored_more(table):
    await table.do("ana", CREATE_ARIA)
    run_sql(table, "UPDATE characters SET wear = json_object('life', 40)")
    await fight_and_end(table, "first", "/dn heal target:Aria amount:8")
    assert "Life Force 8/30" in await sheet(table)


async def test_quanta_that_are_spent_in_two_fights_stop_at_the_pool(table):
    await table.do("ana", CREATE_ARIA)
    channels = [await join_a_fight_in(table, name) for name in ("first", "second")]
    stored = []
    for channel in channels:
        await table.do("dn", "/dn set target:Aria stat:quanta value:0", channel)
        await table.do("dn", "/encounter end", channel)
        stored.append(run_sql(table, "SELECT json_extract(wear, '$.quanta') FROM characters")[0][0])
    assert stored[0] > 0
    assert stored[1] == stored[0]


async def test_one_potion_that_is_drunk_in_two_fights_is_used_up_once(table):
    await table.do("ana", CREATE_ARIA)
    await table.do("ana", '/character equip item:"healing potion"')
    channels = [await join_a_fight_in(table, name) for name in ("first", "second")]
    for channel in channels:
        await table.do("dn", "/dn damage target:Aria amount:1", channel)
        await table.do("ana", "/manage action:potion", channel)
        await table.do("dn", "/encounter next to:management", channel)
        await table.do("dn", "/encounter end", channel)
    ((wear,),) = run_sql(table, "SELECT wear FROM characters")
    assert list(json.loads(wear).values()) == [1]


@pytest.mark.parametrize("by_rest", [True, False])
async def test_undoing_an_end_leaves_later_wounds_once_its_own_have_healed(table, by_rest):
    await table.do("ana", CREATE_ARIA)
    first = await fight_and_end(table, "first", "/dn damage target:Aria amount:10")
    if by_rest:
        await table.do("ana", "/character rest")
    else:
        await fight_and_end(table, "second", "/dn heal target:Aria amount:10")
    await fight_and_end(table, "third", "/dn damage target:Aria amount:7")
    await table.do("dn", "/undo", first)
    assert "Life Force 23/30" in await sheet(table)


@pytest.mark.parametrize("has_rested", [True, False])
async def test_undoing_an_end_from_the_first_release_takes_off_only_its_own_wounds(table, has_rested):
    await table.do("ana", CREATE_ARIA)
    first = await fight_and_end(table, "first", "/dn damage target:Aria amount:10")
    run_sql(table, "UPDATE encounters SET carried = (SELECT json_object(id, json(wear)) FROM characters)")
    run_sql(table, "UPDATE characters SET wear_log = '[]'")
    await table.restart()
    if has_rested:
        await table.do("ana", "/character rest")
    await fight_and_end(table, "second", "/dn damage target:Aria amount:7")
    await table.do("dn", "/undo", first)
    assert "Life Force 23/30" in await sheet(table)


@pytest.mark.parametrize("line", ["/dn damage target:Aria amount:9", "/dn heal target:Aria amount:4"])
async def test_a_stranger_who_resumes_a_file_cannot_wound_or_heal_its_characters(table, line):
    await table.do("ana", CREATE_ARIA)
    await wound_in_a_new_fight(table, 4)
    files = (await table.do("dn", "/encounter export")).files
    await table.do("dn", "/encounter end")
    other = await resume_elsewhere(table, files, member="bo")
    await table.do("bo", line, other)
    await table.do("bo", "/encounter end", other)
    assert "Life Force 26/30" in await sheet(table)


async def test_a_fight_and_its_copy_still_count_once_after_the_campaign_is_exported_and_imported(table):
    await table.do("ana", CREATE_ARIA)
    await wound_in_a_new_fight(table, 10)
    other = await resume_elsewhere(table, (await table.do("dn", "/encounter export")).files)
    await table.do("dn", "/encounter end", other)
    files = (await table.do("admin", "/campaign export")).files
    await table.do("admin", f"/campaign import file:{next(iter(files))} replace:true", files=files)
    await table.do("dn", "/encounter end")
    assert "Life Force 20/30" in await sheet(table)
