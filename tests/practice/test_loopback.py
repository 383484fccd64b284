"""Tests of the loopback server, with the toy bot as a real process on real sockets."""

import asyncio
import json
import signal

from tests.practice.toy import picture
from tests.support import loopback
from tests.support.loopback import Loopback

TOY = "tests.practice.toy:main"
CONNECT = "tests.practice.toy:connect_to_port"
POSTS = "/channels/*/messages"


async def test_a_fight_survives_a_dropped_gateway_and_a_kill(tmp_path):
    async with Loopback(shards=2) as server:
        shard_of = server.gateway.shard_of
        channels = (server.add_guild(f"Server {number}") for number in range(20))
        on_other_shard = next(
            channel for channel in channels if shard_of(server.guild_of(channel)) != shard_of(server.guild)
        )
        bot = await server.launch(TOY, env={"TOY_DB": tmp_path / "toy.db"})

        reply = await server.type("ana", "/echo say:hi file:a b.txt", on_other_shard, {"a b.txt": b"inside"})
        assert json.loads(reply.text) == {"say": "hi", "file": "inside"}
        assert (await server.wait_for_message(await server.type("ana", "/fight"))).text == "Begun"
        (board,) = server.messages()
        assert board.files == {"map.png": picture()}
        assert "A ford" in board.text

        server.gateway.drop()
        assert (await server.click("ana", "Hit")).text.startswith("Life 8")
        await server.wait_until(lambda: server.gateway.connected)
        assert (server.gateway.identifies, server.gateway.resumes) == (2, 2)

        assert await bot.kill() == -signal.SIGKILL
        await server.launch(TOY, env={"TOY_DB": tmp_path / "toy.db"})
        assert (await server.click("ana", "Hit hard")).text.startswith("Life 6")
        assert not (await server.type("ana", "/dn heal")).ok


async def test_the_server_honours_nonces_the_rate_limit_and_the_deadline():
    async with Loopback() as server:
        await server.launch(TOY)

        # The post goes through, its answer is lost, and discord.py's retry carries the same nonce.
        server.fail("POST", POSTS, status=502, applied=True)
        await server.wait_for_message(await server.type("ana", "/fight"))
        assert server.rest.statuses[502] == 1
        assert len(server.messages()) == 1

        # Ninety posts at once are more than the rate limit allows, yet all arrive in the end.
        channels = [server.add_channel(f"flood-{number}") for number in range(30)]
        await asyncio.gather(*(server.type("ana", "/flood count:3", channel) for channel in channels))
        await server.wait_until(lambda: all(len(server.messages(channel=channel)) == 4 for channel in channels))
        assert server.rest.statuses[429] > 0

        # An answer that takes over three seconds finds its interaction gone.
        server.fail("POST", "/interactions/*", delay=3.05)
        assert (await server.type("dn", "/dn heal")).latency is None
        await server.wait_until(lambda: server.rest.statuses[404])


async def test_a_wrong_token_is_refused():
    async with Loopback() as server:
        bot = await server.launch("benchmarks.bare_bot:main", env={"DISCORD_TOKEN": "wrong"}, wait=False)
        assert await bot.wait() == 1
        assert "LoginFailure" in bot.output
        assert list(server.rest.log) == [("GET", "/users/@me", 401)]


async def test_a_lean_server_forgets_old_messages_but_keeps_the_board(monkeypatch):
    monkeypatch.setattr(loopback, "_MAX_LEAN_INTERACTIONS", 3)
    async with Loopback(lean=True) as server:
        await server.launch(TOY)
        await server.wait_for_message(await server.type("ana", "/fight"))
        await server.type("ana", "/flood count:10")
        await server.wait_until(lambda: server.messages()[-1].text == "Post 9")
        for _ in range(10):
            await server.type("dn", "/dn heal")
        first_words = [message.text.split()[0] for message in server.messages("ana")]
        assert first_words == ["Life"] + ["Post"] * 4 + ["Healed"] * 3
        assert (await server.click("ana", "Hit")).ok


async def test_the_child_can_reach_its_own_server():
    async with Loopback() as server:
        child = await server.launch(CONNECT, server.port, wait=False)
        assert await child.wait() == 0
        assert "Only the loopback server" not in child.output


async def test_the_child_cannot_reach_another_server():
    async with Loopback() as server, Loopback() as other_server:
        child = await server.launch(CONNECT, other_server.port, wait=False)
        assert await child.wait() == 1
        assert "Only the loopback server" in child.output
