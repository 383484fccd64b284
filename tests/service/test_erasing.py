"""What goes and what stays when a member, or a server, erases its data."""

import sqlite3
import zlib
from contextlib import closing

import pytest

from bot.rules.common.events import Format1Planned
from tests.support.game import ARIA, OGRE

BRAN = ARIA | {"name": "Bran", "player": "bo", "at": "A1"}
FAR_OGRE = OGRE | {"at": "C9"}


async def erase(table, member):
    """Erase a member's data through `/privacy`."""
    await table.do(member, "/privacy")
    await table.do(member, "click Erase my data")


def database_text(table):
    """Return all that the database holds as text, with its snapshots unpacked."""
    with closing(sqlite3.connect(table.settings.db)) as sql:
        states = [zlib.decompress(state).decode() for (state,) in sql.execute("SELECT state FROM snapshots")]
        return "\n".join([*sql.iterdump(), *states])


async def assert_erased_with(table, member, text):
    """Assert that the database holds `text` until the member erases their data, and not afterwards."""
    assert str(text) in database_text(table)
    await erase(table, member)
    assert str(text) not in database_text(table)


async def test_the_words_of_a_plan_that_has_not_run_are_erased(table):
    await table.fight(ARIA, FAR_OGRE, begin=False)
    await table.do("ana", "/plan move:Ogre strike:Ogre say:Xyzzy")
    await assert_erased_with(table, "ana", "Xyzzy")


async def test_the_note_of_a_drn_task_is_erased(table):
    hero = {"name": "Aria", "player": "ana", "at": "C2", "hp": 20}
    await table.fight(hero, {"name": "Ogre", "at": "C9", "hp": 20}, rules="drn")
    assert "Xyzzy" in (await table.do("ana", "/manage action:other note:Xyzzy")).public
    await assert_erased_with(table, "ana", "Xyzzy")


@pytest.mark.parametrize("speaker", ["Ogre", "Lurker"])
async def test_what_the_dn_said_as_a_foe_is_erased(table, speaker):
    await table.fight(ARIA, OGRE, OGRE | {"name": "Lurker", "at": "K9", "hidden": True})
    await table.do("ana", "/done")
    await table.do("dn", f"/parley say:Xyzzy as:{speaker}")
    await assert_erased_with(table, "dn", "Xyzzy")


async def test_the_id_of_a_dn_is_erased(table):
    await table.fight(ARIA, OGRE)
    await assert_erased_with(table, "dn", table.member("dn").id)


async def test_a_members_id_is_erased_from_the_steps_of_others(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn assign target:Aria member:bo")
    await assert_erased_with(table, "bo", table.member("bo").id)


async def test_a_character_that_has_left_the_fight_is_erased(table):
    await table.fight(ARIA, OGRE)
    await table.do("bo", "/character create name:Ash")
    await table.do("bo", "/join")
    await table.do("bo", "/leave")
    await assert_erased_with(table, "bo", table.member("bo").id)


async def test_the_log_keeps_the_words_of_others_and_what_the_members_fighter_did(table):
    await table.fight(ARIA, BRAN, FAR_OGRE)
    await table.do("bo", "/parley say:Greetings")
    await table.do("dn", "/encounter next to:movement")
    await table.do("ana", "/move to:C5")
    await erase(table, "ana")
    log = (await table.do("dn", "/encounter export")).files["log.txt"].decode()
    assert "Greetings" in log
    assert "Aria moves 3 hexes to C5" in log


async def test_an_erased_servers_library_is_gone_at_once(table):
    await table.do("dn", '/library add kind:monster name:Gribble details:"strike=9, damage=1-6, life=4"')
    assert "Gribble" in (await table.do("dn", "/library list")).private
    await table.do("admin", "/campaign delete")
    await table.do("admin", "click Erase everything")
    assert "Gribble" not in (await table.do("dn", "/library list")).private


def test_a_plan_that_format_1_stored_counts_as_a_members_own_words():
    assert Format1Planned(plan="say Xyzzy", when="for Moment 1").has_own_words
