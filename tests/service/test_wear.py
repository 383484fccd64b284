"""What a fight writes back to a character, and what a rest clears."""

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
