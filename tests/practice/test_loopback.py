"""The toy bot as a real process, over real sockets."""

import asyncio
import json

import pytest

from tests.practice.toy import picture
from tests.support import loopback
from tests.support.loopback import Loopback

TOY = "tests.practice.toy:main"
POSTS = "/channels/*/messages"


async def test_a_fight_survives_a_dropped_gateway_and_a_kill(tmp_path):
    async with Loopback(shards=2) as server:
        shard = server.gateway.shard_of
        channels = (server.add_guild(f"Server {number}") for number in range(20))
        other = next(c for c in channels if shard(server.guild_of(c)) != shard(server.guild))
        bot = await server.launch(TOY, env={"TOY_DB": tmp_path / "toy.db"})

        reply = await server.type("ana", "/echo say:hi file:a b.txt", other, {"a b.txt": b"inside"})
        assert json.loads(reply.text) == {"say": "hi", "file": "inside"}
        assert (await server.finished(await server.type("ana", "/fight"))).text == "Begun"
        (board,) = server.messages()
        assert (board.files, "A ford" in board.text) == ({"map.png": picture()}, True)

        server.gateway.drop()
        assert (await server.click("ana", "Hit")).text.startswith("Life 8")
        await server.until(lambda: server.gateway.connected)
        assert (server.gateway.identifies, server.gateway.resumes) == (2, 2)

        assert await bot.kill() == -9
        await server.launch(TOY, env={"TOY_DB": tmp_path / "toy.db"})
        assert (await server.click("ana", "Hit hard")).text.startswith("Life 6")
        assert not (await server.type("ana", "/dn heal")).ok


async def test_limits_and_faults():
    async with Loopback() as server:
        await server.launch(TOY)

        # The post goes through, its answer is lost, and discord.py's retry carries the same nonce.
        server.fail("POST", POSTS, status=502, applied=True)
        await server.finished(await server.type("ana", "/fight"))
        assert (server.rest.statuses[502], len(server.messages())) == (1, 1)

        channels = [server.add_channel(f"flood-{number}") for number in range(30)]
        await asyncio.gather(*(server.type("ana", "/flood count:3", channel) for channel in channels))
        await server.until(lambda: all(len(server.messages(None, channel)) == 4 for channel in channels))
        assert server.rest.statuses[429] > 0

        server.fail("POST", "/interactions/*", delay=3.05)
        assert (await server.type("dn", "/dn heal")).latency is None
        await server.until(lambda: server.rest.statuses[404])


async def test_a_wrong_token_is_refused():
    async with Loopback() as server:
        bot = await server.launch("benchmarks.bare_bot:main", env={"DISCORD_TOKEN": "wrong"}, wait=False)
        assert await bot.wait() == 1
        assert ("LoginFailure" in bot.output, list(server.rest.log)) == (True, [("GET", "/users/@me", 401)])


async def test_a_lean_server_forgets(monkeypatch):
    monkeypatch.setattr(loopback, "_LEAN_INTERACTIONS", 3)
    async with Loopback(lean=True) as server:
        await server.launch(TOY)
        await server.finished(await server.type("ana", "/fight"))
        await server.type("ana", "/flood count:10")
        await server.until(lambda: server.messages()[-1].text == "Post 9")
        for _ in range(10):
            await server.type("dn", "/dn heal")
        texts = [message.text.split()[0] for message in server.messages("ana")]
        assert texts == ["Life"] + ["Post"] * 4 + ["Healed"] * 3
        assert (await server.click("ana", "Hit")).ok


@pytest.mark.parametrize("own", [True, False])
async def test_the_child_reaches_only_its_own_server(own):
    async with Loopback() as server, Loopback() as second:
        child = await server.launch("tests.practice.toy:knock", (server if own else second).port, wait=False)
        assert (await child.wait(), "Only the loopback server" in child.output) == ((0, False) if own else (1, True))
