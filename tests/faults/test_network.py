"""A Discord that is slow, refuses or hangs up: the real process, with discord.py's own retries."""

import asyncio
import sqlite3
from contextlib import closing

from tests.faults.hosted import ANSWERS, POSTS, Hosted


def add_guild_on_other_shard(server):
    """Add servers until one is not on the first server's shard, and return its channel."""
    shard_of = server.gateway.shard_of
    channels = (server.add_guild(f"Server {number}") for number in range(20))
    return next(channel for channel in channels if shard_of(server.guild_of(channel)) != shard_of(server.guild))


async def test_refused_and_lost_requests_neither_lose_nor_double_a_post(server):
    bot = await server.start_bot(HEXMARSHAL_RATE_LIMITS="false")
    await server.fight(pace="chat")

    server.fail("POST", ANSWERS, status=429, times=2)
    await server.do("ana", "/parley say:first")
    # Discord posts the reply, and says that it failed. The retry is told that there is an answer already.
    server.fail("POST", ANSWERS, status=502, applied=True)
    await server.do("ana", "/parley say:second")
    await server.wait_until(lambda: server.rest.statuses[400])
    await server.wait_until_published()

    # discord.py retries a 429 and a 502 itself, and leaves a 503 to the publisher.
    for method, path, fault in (
        ("POST", POSTS, {"status": 429, "times": 2}),
        ("POST", POSTS, {"status": 502, "applied": True}),
        ("POST", POSTS, {"status": 503, "applied": True}),
        ("DELETE", "/channels/*", {"status": 503}),
    ):
        failing = server.fail(method, path, **fault)
        await server.do("dn", "/encounter next")
        await server.wait_until(lambda failing=failing: not failing.times)
        await server.wait_until_published()
        assert len(server.boards()) == 1
    assert server.count_messages("first") == 1
    assert server.count_messages("second") == 1
    assert " ERROR " not in bot.output


async def test_a_board_that_may_not_be_edited_for_a_long_while_is_posted_anew(server):
    await server.start_bot(HEXMARSHAL_RATE_LIMITS="false")
    await server.fight(pace="live")
    await server.wait_until_published()
    (old,) = server.boards()
    server.fail("PATCH", "/channels/*", status=429, delay=1800, times=None)
    # This step is no message, so its board would be an edit.
    await server.do("ana", "/done")
    await server.wait_until_published()
    (board,) = server.boards()
    assert ("PATCH", 429) in [(method, status) for method, _, status in server.rest.log]
    assert board.id != old.id
    assert "Ogre" in next(line for line in board.text.splitlines() if "dn" in line)


async def test_an_answer_that_comes_too_late_goes_to_the_channel_and_is_not_tried_again(server):
    await server.start_bot()
    await server.fight()
    holds = [server.hold("POST", ANSWERS) for _ in range(2)]
    late = await asyncio.gather(server.type("ana", "/parley say:belated"), server.type("bo", "/roll 1d6 # tardy"))
    assert [reply.latency for reply in late] == [None, None]
    await server.wait_until(lambda: all(server.has_expired(reply) for reply in late))
    for held in holds:
        held.gate.set()
    await server.wait_until(lambda: server.count_messages("belated") and server.count_messages("tardy"))
    await server.wait_until_published()
    assert server.count_messages("belated") == 1
    assert server.count_messages("tardy") == 1
    assert server.count_messages("For @bo") == 1
    assert server.rest.statuses[404] == 2
    assert server.query("SELECT count(*) FROM steps WHERE events LIKE '%belated%'") == [(1,)]


async def test_a_slow_action_says_that_it_is_thinking_and_is_still_posted_in_public(server):
    await server.start_bot()
    await server.fight()
    await server.wait_until_published()
    with closing(sqlite3.connect(server.db, isolation_level=None, timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        # They wait in line for one fight, each as long as the database lets it.
        queued = [asyncio.create_task(server.type("dn", f"/parley say:word{n}")) for n in range(3)]
        first, *_, last = await asyncio.gather(*queued)
    first = await server.wait_for_message(first)
    assert first.refusal
    assert "busy, so nothing was changed" in first.text
    assert last.deferred
    assert not (await server.wait_for_message(last)).refusal
    await server.wait_until(lambda: server.count_messages("word2"))
    await server.wait_until_published()
    assert server.count_messages("word0") == 0
    assert server.count_messages("word2") == 1


async def test_two_shards_play_on_through_dropped_connections(tmp_path):
    async with Hosted(tmp_path, shards=2) as server:
        first_shard = server.gateway.shard_of(server.guild)
        other_channel = add_guild_on_other_shard(server)
        both = (server.channel, other_channel)
        await server.start_bot(HEXMARSHAL_RATE_LIMITS="false")
        for channel in both:
            await server.fight(channel, pace="live")

        # What is typed while the line is down arrives with the resume.
        server.gateway.drop()
        await asyncio.gather(*(server.do("dn", "/dn damage target:Ogre amount:1", channel) for channel in both))
        assert server.gateway.identifies == 2
        assert server.gateway.resumes == 2

        # One shard loses its session, and has to start afresh. The other plays on meanwhile.
        server.gateway.drop(first_shard, resumable=False)
        await server.do("dn", "/dn damage target:Ogre amount:10", other_channel)
        await server.wait_until(lambda: server.gateway.identifies == 3 and server.gateway.connected, 60)
        await server.do("dn", "/dn damage target:Ogre amount:100", server.channel)
        await server.wait_until_published()
        assert [(server.ogre_wounds(channel), len(server.boards(channel))) for channel in both] == [(101, 1), (11, 1)]
