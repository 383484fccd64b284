"""Things that come late: an interaction after a gateway resume, a file, and a panel's picture."""

import asyncio
from unittest.mock import patch

import pytest

from bot.chat import board, discord_clock
from bot.practice import interactions
from tests.support.game import ARIA, OGRE, Game

HURT = "/dn damage target:Ogre amount:7"


def set_host_clock(monkeypatch, table, lead):
    """Put the host's clock so many seconds ahead of Discord's."""
    monkeypatch.setattr(discord_clock, "_host_time", lambda: table.now.timestamp() + lead)


@pytest.mark.parametrize("lead", [0, 600, -600])
@pytest.mark.parametrize(("age", "life"), [(2, 23), (4, 30), (40, 30)])
async def test_only_an_interaction_that_arrives_alive_is_applied(table, monkeypatch, lead, age, life):
    set_host_clock(monkeypatch, table, lead)
    await table.fight(ARIA, OGRE)
    await table.type_late("dn", HURT, age)
    assert (await table.of("Ogre"))["life"] == life


async def test_a_dead_tap_and_a_dead_roll_post_nothing(table):
    await table.fight(ARIA, OGRE)
    state = await table.state()
    assert not (await table.type_late("ana", "click Done", 40)).public
    assert not (await table.type_late("ana", "/roll 1d6", 40)).public
    assert await table.state() == state


async def test_with_nothing_known_of_its_clock_discord_is_asked(table, monkeypatch):
    await table.fight(ARIA, OGRE)
    await table.restart()
    await table.type_late("dn", HURT, 40)
    assert (await table.of("Ogre"))["life"] == 30
    set_host_clock(monkeypatch, table, 600)
    await table.do("dn", HURT)
    assert (await table.of("Ogre"))["life"] == 23


async def test_an_interaction_is_applied_if_discord_cannot_be_asked(table, monkeypatch):
    await table.fight(ARIA, OGRE)
    await table.restart()
    set_host_clock(monkeypatch, table, 600)
    table.fail("POST", "/interactions/*", status=503)
    await table.do("dn", HURT)
    assert (await table.of("Ogre"))["life"] == 23


async def test_a_wrong_estimate_turns_away_one_interaction_and_says_so(table):
    await table.fight(ARIA, OGRE)
    an_hour_in_ids = 3_600_000 << 22
    with table.runner.time_context():
        table.bot.discord_clock.observe_new_id(table.discord.snowflake() + an_hour_in_ids)
    assert "too late, so nothing was changed" in await table.refused("dn", HURT)
    await table.do("dn", HURT)


@pytest.mark.parametrize("lead", [600, -600])
async def test_the_real_process_judges_its_first_interactions_by_the_date_header(server, lead):
    server.set_clock_lead(lead)
    bot = await server.start_bot()
    server.set_clock_lead(lead - 40)
    _, dead = interactions.parse_line(server, "ana", "/roll 1d6 # dead", server.channel, {}).register(server)
    server.set_clock_lead(lead)
    server.discord.emit("INTERACTION_CREATE", dead)
    await server.wait_until(lambda: "too late" in bot.output)
    alive = await server.type("ana", "/roll 1d6 # alive")
    assert "alive" in alive.text
    assert server.count_messages("dead") == 0


async def test_files_follow_a_deferral_with_the_same_audience(table):
    await table.fight(ARIA, OGRE)
    odds = await table.do("ana", "/odds 2d6")
    chart, board = odds.messages
    assert (chart.ephemeral, list(chart.files), board.id) == (False, ["odds.png"], table.board().id)
    export = await table.do("ana", "/encounter export")
    assert [(message.ephemeral, list(message.files)) for message in export.messages] == [(True, ["log.txt"])]


async def test_a_failure_after_a_public_deferral_is_still_explained_in_private(table):
    table.fail("PATCH", "/webhooks/*", status=400, code=200000)
    outcome = await table.type("ana", "/odds 2d6")
    assert "AutoMod" in outcome.private
    assert outcome.public == "That did not get through."


async def test_a_picture_that_is_drawn_late_does_not_restore_its_panel(tmp_path):
    async with Game(tmp_path, pictures=True) as table:
        await table.fight(ARIA, OGRE | {"at": "X15"}, size="24x16")
        await table.do("ana", "click Map")
        taps = [("ana", table.control("ana", name)) for name in ("Aria", "Ogre")]
        second_is_drawn = asyncio.Event()
        scenes = []

        async def render_first_one_last(scene):
            scenes.append(scene)
            number = len(scenes)
            if number == 1:
                await second_is_drawn.wait()
                for _ in range(50):
                    await asyncio.sleep(0)
            second_is_drawn.set()
            return board.Upload("map.png", f"picture {number}".encode())

        with patch.object(board, "render_map", render_first_one_last):
            await table.together(*taps)
        assert table.messages("ana")[-1].files == {"map.png": b"picture 2"}


async def test_a_picture_that_is_being_uploaded_does_not_land_on_a_newer_panel(server):
    await server.start_bot(HEXMARSHAL_PICTURES="true")
    await server.do("dn", "/encounter start size:24x16")
    for name, at in (("Rat", "B2"), ("Bat", "X15")):
        await server.do("dn", f"/encounter add name:{name} life:1 strike:1 damage:1 at:{at}")
    upload = server.hold("PATCH", "/webhooks/*")
    await server.do("dn", "/map")
    await server.wait_until(lambda: not upload.times)
    requests_before = len(server.rest.log)
    tap = asyncio.create_task(server.click("dn", "Rat"))
    await asyncio.sleep(0.3)
    upload.gate.set()
    await tap
    replies = [method for method, path, _ in list(server.rest.log)[requests_before:] if "/channels/" not in path]
    assert replies[:2] == ["PATCH", "POST"]


async def test_the_bot_keeps_to_the_limit_that_a_routes_headers_tell(server):
    await server.start_bot(HEXMARSHAL_RATE_LIMITS="false")
    server.rest.route_limits.limit = 2
    server.rest.route_limits.seconds = 0.5
    await server.fight(pace="live")
    for _ in range(8):
        await server.do("dn", "/dn damage target:Aria amount:1")
    await server.wait_until_published()
    assert "22/30" in server.boards()[0].text
    assert server.rest.statuses[429] == 0
