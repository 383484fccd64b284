"""A database that is full, locked or damaged, and interactions that come twice."""

import asyncio
import sqlite3
from contextlib import closing
from functools import partial
from unittest.mock import patch

import pytest

from bot.chat.panels import directing
from bot.rules.refusal import Refusal
from bot.store import database, timers
from bot.store.database import Database, StorageError
from tests.support.game import ARIA, OGRE, Game

HURT = "/dn damage target:Aria amount:7"


def sql_of(table):
    return closing(sqlite3.connect(table.settings.db, isolation_level=None))


def dump(table):
    """All but the bot's own notes on what it has posted."""
    with sql_of(table) as sql:
        tables = ("encounters", "snapshots", "characters", "seats")
        found = [list(sql.execute(f"SELECT * FROM {name}")) for name in tables]
        return [*found, list(sql.execute("SELECT encounter, seq, events, undone FROM steps"))]


async def room(table, pages):
    """SQLite keeps the limit at the present size at least."""
    await table.bot.service.db.read(lambda sql: sql.execute(f"PRAGMA max_page_count = {pages}").fetchall())


async def test_a_full_disk_refuses_whole_steps_and_play_goes_on_once_there_is_room(table):
    await table.fight(ARIA, OGRE | {"life": 999})
    await room(table, 1)
    done = 0
    for _ in range(50):
        before, hurt = dump(table), await table.type("dn", "/dn damage target:Ogre amount:1")
        if not hurt.ok:
            break
        done += 1
    assert ("disk" in hurt.private, "nothing was changed" in hurt.private, hurt.public) == (True, True, "")
    assert (dump(table), (await table.of("Ogre"))["life"]) == (before, 999 - done)
    await table.do("ana", "/status")
    await room(table, 10**6)
    await table.do("dn", "/dn damage target:Ogre amount:1")
    await table.restart()
    assert (await table.of("Ogre"))["life"] == 998 - done


async def test_a_locked_database_refuses_steps_holds_deadlines_and_still_answers_looks(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.002)
    async with Game(tmp_path) as table:
        await table.fight(ARIA, OGRE, pace="live", deadline="60s")
        before = await table.state()
        with sql_of(table) as other:
            other.execute("BEGIN IMMEDIATE")
            assert "busy, so nothing was changed" in await table.refused("dn", HURT)
            assert "busy" in await table.refused("ana", "/macro save name:x dice:1d6")
            await table.do("ana", "/status")
            assert (not (await table.advance(30)).messages, await table.state()) == (True, before)
        assert (await table.advance(35)).public
        await table.do("dn", HURT)


async def test_writes_that_share_a_commit_fail_alone_unless_the_disk_fails(tmp_path):
    def note(sql, key, then=""):
        timers.note(sql, key, "x" * 10**6 if then == "overflow" else "x")
        if then == "refuse":
            raise Refusal("No.")

    db = Database(tmp_path / "test.db")
    await db.open()
    try:
        await db.read(lambda sql: sql.execute("PRAGMA max_page_count = 1").fetchall())
        for trouble, kind in (("refuse", Refusal), ("overflow", StorageError)):
            keys = [f"{trouble}{n}" for n in range(40)]
            writes = (db.write_batched(partial(note, key=key, then=trouble * (n == 20))) for n, key in enumerate(keys))
            results = await asyncio.gather(*writes, return_exceptions=True)
            assert isinstance(results[20], kind)
            assert [bool(await db.read(timers.recall, key)) for key in keys] == [r is None for r in results]
            assert results.count(None) == 39 or trouble == "overflow"
    finally:
        await db.close()


@pytest.mark.parametrize("damage", ["state = x'00ff'", "format = 99"])
async def test_one_unreadable_fight_harms_no_other_and_its_dn_can_go_back(table, damage):
    other = table.add_channel("other")
    for channel in (None, other):
        await table.fight(ARIA, OGRE, channel=channel, pace="live", deadline="60s")
        await table.do("dn", HURT, channel)
    with sql_of(table) as sql:
        newest = "SELECT id, depth FROM encounters WHERE channel = ?"
        sql.execute(f"UPDATE snapshots SET {damage} WHERE (encounter, depth) IN ({newest})", (table.channel,))
    await table.restart()
    assert "cannot be read" in await table.refused("ana", "/status")
    assert "cannot be read" in await table.refused("ana", "/undo")
    await table.do("ana", "/roll 1d6")
    before = await table.state(other)
    await table.advance(70)
    assert await table.state(other) != before
    await table.do("dn", "/undo")
    assert ((await table.of("Aria"))["life"], "30/30" in table.board().text) == (30, True)


async def test_a_fight_with_nothing_readable_can_be_closed(table):
    await table.fight(ARIA, OGRE)
    with sql_of(table) as sql:
        sql.execute("UPDATE snapshots SET state = 'junk'")
    await table.restart()
    assert "cannot be read" in await table.refused("dn", "/undo")
    assert "closed" in (await table.do("ana", "/encounter end")).public
    await table.do("ana", "/encounter start")


async def test_damaged_events_hold_up_neither_the_board_nor_the_log(table):
    await table.fight(ARIA, OGRE, pace="live")
    await table.do("dn", HURT)
    with sql_of(table) as sql:
        sql.execute("UPDATE steps SET events = '[{', posted = 0 WHERE seq = 1")
    await table.restart()
    await table.do("dn", HURT)
    assert "16/30" in table.board().text
    assert b"Aria" in (await table.do("dn", "/encounter export")).files["log.txt"]


@pytest.mark.parametrize("answered", [True, False])
@pytest.mark.parametrize("restart", [True, False])
@pytest.mark.parametrize("line", [HURT, "/undo"])
async def test_a_repeated_interaction_is_applied_once(table, line, answered, restart):
    await table.fight(ARIA, OGRE, to="melee")
    await table.do("dn", line)
    if restart:
        await table.restart()
    before = dump(table)
    again = await table.repeat_last_interaction(answered=answered)
    assert ("done already" in again.private, again.public, dump(table)) == (True, "", before)


async def test_a_repeated_roll_is_not_rolled_again(table):
    await table.do("ana", "/roll 1d20")
    again = await table.repeat_last_interaction()
    assert ("done already" in again.private, len(table.messages())) == (True, 1)


async def test_a_bug_after_the_commit_does_not_call_the_step_undone_or_leave_it_untold(table):
    errors = table.expect_errors()
    with patch.object(directing, "panel", side_effect=KeyError("a bug")):
        started = await table.do("dn", "/encounter start name:Ambush")
    assert ("done and stored" in started.private, "Ambush" in table.board().text) == (True, True)
    assert ["/encounter start in" in error for error in errors] == [True]


async def test_downtime_does_not_count_against_a_deadline(table):
    await table.fight(ARIA, OGRE, pace="live", deadline="100s")
    before = await table.state()
    await table.restart(downtime=86400)
    await table.advance(70)
    assert await table.state() == before
    await table.advance(40)
    assert await table.state() != before
