"""When a deadline starts and stops, and what happens when a player acts just as it falls due."""

import re
from contextlib import asynccontextmanager
from unittest.mock import patch

import pytest

from bot.store import timers
from tests.support.game import ARIA, OGRE

BRAN = ARIA | {"name": "Bran", "player": "bo", "at": "A1"}
FAR_OGRE = OGRE | {"at": "C9"}
# A step after which the fight waits for the same members as before.
SCRATCH = "/dn damage target:Ogre amount:1"


def seconds_left(table):
    """Return how long it is until the deadline that the board shows, or None if it shows none."""
    timestamp = re.search(r"<t:(\d+):R>", table.board().text)
    return int(timestamp[1]) - int(table.now.timestamp()) if timestamp else None


@asynccontextmanager
async def slow_poll(table, seconds):
    """Let time pass until the bot's poll finds one fight due, and hold back that answer until the block has run.

    So the block runs between the bot finding the fight and acting on it. Assert that the bot then posts nothing.
    """
    list_due = timers.list_due
    due = []

    def hold_back(*arguments):
        due[:] = list_due(*arguments)
        return []

    with patch.object(timers, "list_due", hold_back):
        await table.advance(seconds)
        assert len(due) == 1
        yield
    with patch.object(timers, "list_due", side_effect=lambda *arguments: [due.pop()] if due else list_due(*arguments)):
        afterwards = await table.advance(4)
    assert not due
    assert not afterwards.messages


async def test_a_player_who_acts_just_before_the_time_out_costs_nobody_their_turn(table):
    await table.fight(ARIA, FAR_OGRE, deadline="60s")
    await table.advance(50)  # The reminder has come.
    async with slow_poll(table, 14):
        await table.do("ana", "/done")
    assert (await table.state())["waiting"] == ["Ogre"]


async def test_a_player_who_acts_just_before_the_reminder_leaves_the_next_one_a_whole_deadline(table):
    await table.fight(ARIA, FAR_OGRE, deadline="60s")
    async with slow_poll(table, 50):
        await table.do("ana", "/done")
    assert not (await table.advance(36)).messages
    assert (await table.advance(10)).pings == ("dn",)


@pytest.mark.parametrize(("member", "line"), [("bo", "/done"), ("dn", SCRATCH)])
async def test_a_step_that_awaits_nobody_new_leaves_the_deadline_running(table, member, line):
    await table.fight(ARIA, BRAN, FAR_OGRE, deadline="60s")
    await table.advance(20)
    await table.do(member, line)
    assert seconds_left(table) == 40
    assert "Time is up for **Aria**" in (await table.advance(44)).public


async def test_a_member_who_is_newly_awaited_gets_a_whole_deadline(table):
    await table.fight(ARIA, FAR_OGRE, deadline="60s")
    await table.advance(20)
    await table.do("dn", "/dn assign target:Aria member:bo")
    assert seconds_left(table) == 60


async def test_a_new_phase_brings_the_same_member_a_whole_deadline(table):
    await table.fight(ARIA, FAR_OGRE, pace="live", deadline="60s", to="missile")
    await table.advance(20)
    await table.do("dn", "/encounter next to:movement")
    assert (await table.state())["waiting"] == ["Aria"]
    assert seconds_left(table) == 60


async def test_a_changed_deadline_counts_from_the_change(table):
    await table.fight(ARIA, FAR_OGRE, deadline="60s")
    await table.advance(20)
    await table.do("dn", "/encounter options name:deadline value:10m")
    assert seconds_left(table) == 600


async def test_a_fight_that_one_side_has_won_has_no_deadline(table):
    await table.fight(ARIA, FAR_OGRE, deadline="60s")
    await table.do("dn", "/dn damage target:Ogre amount:30")
    assert seconds_left(table) is None
    assert not (await table.advance(70)).messages


async def test_a_deadline_runs_while_all_the_foes_are_hidden(table):
    await table.fight(ARIA, FAR_OGRE | {"hidden": True}, deadline="60s")
    assert seconds_left(table) == 60


async def test_a_deadline_does_not_betray_a_hidden_foe_once_the_rest_are_down(table):
    await table.fight(ARIA, FAR_OGRE, FAR_OGRE | {"name": "Lurker", "at": "K2", "hidden": True}, deadline="60s")
    await table.do("dn", "/dn damage target:Ogre amount:30")
    assert seconds_left(table) is None


async def test_the_reminder_comes_with_a_quarter_of_the_time_left(table):
    await table.fight(ARIA, FAR_OGRE, deadline="100s")
    assert (await table.advance(74)).pings == ()
    assert (await table.advance(4)).pings == ("ana",)


async def test_a_step_after_the_reminder_does_not_bring_another(table):
    await table.fight(ARIA, FAR_OGRE, deadline="1h")
    # This goes on for long enough after the reminder that Discord would not take another for a repeated post.
    assert (await table.advance(57 * 60)).pings == ("ana",)
    await table.do("dn", SCRATCH)
    assert (await table.advance(10)).pings == ()


async def test_downtime_of_just_over_a_minute_moves_the_deadline(table):
    await table.fight(ARIA, FAR_OGRE, deadline="10m")
    await table.restart(downtime=65)
    assert seconds_left(table) == 600


async def test_time_without_a_gateway_moves_the_deadline_of_a_fight_in_play(table):
    await table.fight(ARIA, FAR_OGRE, deadline="60s")
    table.bot.dispatch("shard_disconnect", 0)
    assert not (await table.advance(100)).messages
    table.bot.dispatch("shard_resumed", 0)
    await table.advance(4)
    await table.do("dn", SCRATCH)
    assert (await table.advance(30)).pings == ()
    assert "Time is up for **Aria**" in (await table.advance(35)).public
