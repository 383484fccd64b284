"""Tests of `Table`, on the toy bot: what members can send, and what they get back."""

import json
from datetime import UTC, datetime, timedelta

import discord
import pytest

from bot.practice import Table
from tests.practice.toy import Toy, picture
from tests.support.strict import StrictTable


@pytest.fixture
async def table(tmp_path):
    """Yield the toy bot at a strict table, in place of the real bot."""
    async with StrictTable(lambda: Toy(tmp_path / "toy.db")) as table:
        yield table


async def test_an_outcome_holds_all_that_was_shown(table):
    outcome = await table.type("Ana", "/fight")
    assert outcome.public.splitlines() == [
        "Life 9 @ana",
        "Moment 1",
        "Ford",
        "**An ogre** waits",
        "Party",
        "Aria",
        "Your move",
        "(file map.png: A ford)",
        "[Hit] [Hit hard]",
        "Weapon: [Long sword] [Long bow] [Axe]",
    ]
    assert outcome.ok
    assert outcome.private == "Begun"
    assert outcome.pings == ("ana",)
    assert outcome.files == {"map.png": picture()}
    assert [len(table.messages(member)) for member in ("ANA", "bo", None)] == [2, 1, 1]


async def test_an_edit_is_public_and_pings_nobody(table):
    await table.type("ana", "/fight")
    outcome = await table.click("bo", "hit")
    assert outcome.public.startswith("Life 8\n")
    assert outcome.pings == ()
    assert outcome.messages[0].edited


async def test_a_click_takes_part_of_a_label_but_never_guesses(table):
    await table.type("ana", "/fight")
    assert (await table.click("ana", "hard")).public.startswith("Life 7")
    assert (await table.click("ana", "long b")).private == "Drew bow"
    for label, advice in (("long", "Long sword or Long bow"), ("Axw", "Did you mean Axe?"), ("", "Choose from")):
        outcome = await table.click("ana", label)
        assert not outcome.ok
        assert advice in outcome.private


async def test_a_click_goes_to_the_newest_message(table):
    await table.type("ana", "/fight")
    newest = (await table.type("ana", "/fight")).messages[-1]
    assert (await table.click("ana", "Hit")).messages[0].id == newest.id


async def test_only_dn_and_admin_manage_the_server(table):
    assert (await table.type("DN", "/dn heal")).ok
    assert (await table.type("admin", "/dn heal")).ok
    outcome = await table.type("ana", "/dn heal")
    assert not outcome.ok
    assert (outcome.public, outcome.private) == ("", "⛔ Only the DN heals.")


async def test_the_bot_has_the_invites_permissions_and_its_name(table):
    observed = {}

    async def handler(interaction):
        observed["permissions"] = interaction.app_permissions.value
        observed["name"] = interaction.guild.me.name
        observed["upload_limit"] = interaction.filesize_limit
        await interaction.response.send_message("Seen")

    table.bot.handler = handler
    assert (await table.type("ana", "/do")).ok
    # These are the bits of View Channel, Send Messages, Embed Links, Attach Files and Send Messages in Threads.
    permissions = sum(1 << bit for bit in (10, 11, 14, 15, 38))
    assert observed == {"permissions": permissions, "name": "Hexmarshal", "upload_limit": 10 * 1024 * 1024}


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ('/ECHO Say:"two words" COUNT:+2', {"say": "two words", "count": 2}),
        ("/echo say: Bram's axe  count: −3 loud:YES", {"say": "Bram's axe", "count": -3, "loud": True}),
        ("/echo say:“Let’s go as: one” as:‘Bram’s dog’", {"say": "Let’s go as: one", "as": "Bram’s dog"}),
        ("/echo say:Listen here: go at 10:30 loud:no", {"say": "Listen here: go at 10:30", "loud": False}),
        (r'/echo say:"a \"b\" c"', {"say": 'a "b" c'}),
        ("/echo say:'Tis done", {"say": "'Tis done"}),
        ("/echo say:x style:QUICK_SHOT who:@Bo", {"say": "x", "style": "quick_shot", "who": "bo"}),
        ('/echo say:x style:"quick shot (-2)" role:@heroes', {"say": "x", "style": "quick_shot", "role": "Heroes"}),
        ("/echo hello there file:a.txt", {"say": "hello there", "file": "inside"}),
    ],
)
async def test_options_reach_the_bot_as_their_types(table, typed, options):
    table.add_role("Heroes")
    outcome = await table.type("ana", typed, files={"a.txt": b"inside"})
    assert json.loads(outcome.public) == options


async def test_lines_that_the_client_would_not_send_never_reach_the_bot(table):
    requests_before = len(table.requests)
    advice_by_line = {
        "/ecko say:x": "Did you mean /echo?",
        "/open door": "Did you mean /manage action:door?",
        "/Take pack": "Did you mean /manage action:take?",
        "/search": "Did you mean /manage action:search?",
        "/rest": "Did you mean /party rest?",
        "/go x": "Did you mean /move?",
        "/dn": "needs a subcommand: heal",
        "/dn hael": "Did you mean /dn heal?",
        "/echo": "needs say",
        "/echo say:x cuont:2": "Did you mean count?",
        '/echo say:"x" colour: red': "no option colour",
        "/echo say:x say:y": "twice",
        "/echo say:": "empty",
        '/echo say:"open': "never closed",
        "/echo say:x count:6": "from -5 to 5",
        f"/echo say:x count:{'9' * 5000}": "out of range",
        "/echo say:x count:1.5": "whole number",
        "/echo say:x loud:maybe": "true or false",
        "/echo say:x style:quik_shot": "Did you mean quick_shot?",
        "/echo say:x role:Member": "Did you mean Members?",
        "/echo say:x file:b.txt": "Did you mean a.txt?",
        "/echo say:x file:big": "10 MiB",
        f"/echo say:{'x' * 6001}": "6000",
        "/fight now": "no options",
        "hello": "slash command",
        "": "slash command",
    }
    for typed, advice in advice_by_line.items():
        outcome = await table.type("ana", typed, files={"a.txt": b"", "big": bytes(10 * 2**20 + 1)})
        assert (outcome.ok, outcome.public) == (False, ""), typed
        assert advice in outcome.private
    assert len(table.requests) == requests_before


async def test_suggestions_see_the_other_options(table):
    assert await table.suggest("ana", "/echo", "as", "B", say="hi") == {"Bram says hi": "Bram"}


async def test_a_modal_is_filled_by_label(table):
    modal = (await table.type("ana", "/create")).modal
    assert not (await table.submit("ana", modal, {"Name": "Far too long"})).ok
    assert (await table.submit("ana", modal, {"Name": "Aria"})).public == "Aria the ranger"


@pytest.mark.parametrize("seconds", [5, 3 * 86400])
async def test_time_passes_only_when_it_is_advanced(table, seconds):
    await table.type("ana", f"/alarm seconds:{seconds}")
    start = table.now
    assert (await table.advance(seconds - 1)).public == ""
    assert (await table.advance(2)).public == "Time is up"
    assert abs(table.now - start - timedelta(seconds=seconds + 1)) < timedelta(seconds=0.01)


async def test_a_button_outlives_a_restart(table):
    await table.type("ana", "/fight")
    old_bot = table.bot
    await table.restart(downtime=3600)
    await table.click("ana", "Hit")
    assert old_bot.db is None
    assert await table.state() == {"life": 8}


async def test_a_command_works_in_every_kind_of_channel(table):
    kinds = []

    async def handler(interaction):
        is_in_first_server = interaction.guild_id == table.guild
        kinds.append((interaction.channel.type.name, is_in_first_server))
        await interaction.response.send_message("Here")

    table.bot.handler = handler
    channels = [
        table.add_channel("b"),
        table.add_thread("c"),
        table.add_forum_post("d"),
        table.add_guild("e"),
        table.add_voice("f", ["ana"]),
        table.dm("ana"),
    ]
    for channel in channels:
        assert (await table.type("ana", "/do", channel)).public == "Here"
    assert kinds == [
        ("text", True),
        ("public_thread", True),
        ("public_thread", True),
        ("text", False),
        ("voice", True),
        ("private", False),
    ]
    assert table.messages() == []


async def test_a_dm_is_private(table):
    async def handler(interaction):
        await interaction.user.send("Psst")
        await interaction.response.send_message("Sent")

    table.bot.handler = handler
    outcome = await table.type("ana", "/do")
    assert (outcome.public, outcome.private) == ("Sent", "Psst")
    assert [message.text for message in table.dms("ana")] == ["Psst"]
    assert table.dms("bo") == []


async def test_two_runs_share_their_member_and_channel_ids_but_no_interaction_id(tmp_path):
    interaction_ids = set()
    origins = []

    async def handler(interaction):
        interaction_ids.add(interaction.id)
        origins.append((interaction.user.id, interaction.channel_id, interaction.guild_id))
        assert abs(discord.utils.utcnow() - datetime.now(UTC)) < timedelta(minutes=1)
        await interaction.response.send_message("Noted")

    for members in (["bo", "ana"], ["Ana"]):
        async with Table(lambda: Toy(tmp_path / "toy.db", handler)) as table:
            for member in members:
                assert (await table.type(member, "/do")).ok
                await table.advance(0.01)
    assert len(interaction_ids) == 3
    bo, ana_in_first_run, ana_in_second_run = origins
    assert bo != ana_in_first_run
    assert ana_in_first_run == ana_in_second_run


async def test_an_unanswered_command_is_not_ok():
    async def handler(interaction):
        pass

    async with Table(lambda: Toy(handler=handler)) as table:
        outcome = await table.type("ana", "/do")
    assert (outcome.ok, outcome.private) == (False, "The application did not respond.")


async def test_a_bot_that_fails_to_start_still_closes_its_database():
    class Broken(Toy):
        async def setup_hook(self):
            await super().setup_hook()
            raise OSError("no room")

    bot = Broken()
    with pytest.raises(OSError, match="no room"):
        async with Table(lambda: bot):
            pass
    assert bot.db is None
