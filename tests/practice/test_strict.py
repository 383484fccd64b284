"""Each strict check fails a bot that deserves it."""

import asyncio
import io
import logging

import discord
import pytest
from discord.app_commands import Choice

from tests.practice.toy import Toy
from tests.support.limits import tree_faults
from tests.support.strict import StrictTable, Violation


@pytest.fixture
async def table():
    async with StrictTable(Toy) as table:
        yield table


def file(name="a.png", size=1, alt=None):
    return discord.File(io.BytesIO(bytes(size)), name, description=alt)


def pictured(name="a.png"):
    return discord.Embed().set_image(url=f"attachment://{name}")


async def do(table, deed, what="x", channel=None):
    table.bot.deed = deed
    return await table.type("ana", f"/do what:{what}", channel)


async def code_of(table, request, channel=None):
    """The error code that the bot gets for a request, or None."""
    try:
        await request(table.bot.get_partial_messageable(channel or table.channel))
    except discord.HTTPException as error:
        return error.code


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (lambda: {"file": file(size=10 * 2**20 + 1)}, "too large"),
        (lambda: {"files": [file(size=9 * 2**20) for _ in range(3)]}, "too large"),
        (lambda: {"files": [file() for _ in range(11)]}, "over 10 files"),
        (lambda: {"file": file(alt="x" * 1025)}, "alt text"),
        (lambda: {"embed": pictured("b.png"), "file": file()}, "dangling"),
        (lambda: {"embed": discord.Embed(colour=1)}, "embed is empty"),
        (lambda: {"embed": discord.Embed().add_field(name="a", value="")}, "no value"),
        (lambda: {"content": "x" * 2001}, "2000"),
    ],
)
async def test_a_bad_message_fails_even_when_the_bot_recovers(table, reply, fault):
    async def deed(interaction):
        try:
            await interaction.response.send_message(**reply())
        except discord.HTTPException:
            await interaction.response.send_message("Sorry")

    with pytest.raises(Violation, match=fault):
        await do(table, deed)


async def test_an_edit_may_keep_a_picture_but_not_drop_it(table):
    async def deed(interaction):
        await interaction.response.send_message(embed=pictured(), file=file(size=10 * 2**20, alt="x" * 1024))
        await interaction.edit_original_response(content="Kept", **({"attachments": []} if drop else {}))

    drop = False
    assert (await do(table, deed)).public.startswith("Kept")
    drop = True
    with pytest.raises(Violation, match="dangling"):
        await do(table, deed)


async def test_silence_and_endless_thinking_fail(table):
    with pytest.raises(Violation, match="do is unanswered"):
        await do(table, lambda interaction: asyncio.sleep(0))
    with pytest.raises(Violation, match="do is still thinking"):
        await do(table, lambda interaction: interaction.response.defer())


async def test_an_error_log_fails_unless_expected(table):
    async def deed(interaction):
        logging.getLogger("toy").error("Dropped the dice")
        await interaction.response.send_message("Fine")

    with pytest.raises(Violation, match="Dropped the dice"):
        await do(table, deed)
    errors = table.expect_errors()
    await do(table, deed)
    assert errors == ["Dropped the dice"]


async def test_a_crash_in_a_stray_task_fails(table):
    async def crash():
        raise LookupError("Nobody awaits me")

    async def deed(interaction):
        table.bot.stray = asyncio.create_task(crash())
        await interaction.response.send_message("Fine")

    with pytest.raises(Violation, match="Nobody awaits me"):
        await do(table, deed)


@pytest.mark.parametrize(
    ("choices", "fault"),
    [([("a", "a")] * 26, "over 25"), ([("a" * 101, "a")], "name"), ([("a", "a" * 101)], "value"), ([("a", 1)], "type")],
)
async def test_bad_suggestions_fail(table, choices, fault):
    table.bot.suggestions = [Choice(name=name, value=value) for name, value in choices]
    with pytest.raises(Violation, match=f"autocomplete has .*{fault}"):
        await table.suggest("ana", "/do", "what")


async def test_a_bad_tree_fails_at_start():
    class Wordy(Toy):
        async def setup_hook(self):
            @self.tree.command(description="x" * 101)
            async def wordy(interaction):
                pass

            await super().setup_hook()

    with pytest.raises(Violation, match="/wordy needs a description"):
        async with StrictTable(Wordy):
            pass


def node(name="a", kind=3, **more):
    return {"name": name, "description": "d" * 100, "type": kind, **more}


def many(count, **more):
    return [node(f"n{number:02}", **more) for number in range(count)]


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        (many(26), "26 options"),
        ([node("Big")], "lower-case"),
        ([node(), node()], "2 times"),
        ([node(), node("b", required=True)], "required option after"),
        ([node(choices=[{"name": "a", "value": "a"}], autocomplete=True)], "both"),
        ([node(choices=[{"name": "a", "value": "a"}] * 26)], "26 choices"),
        ([node(max_length=6001)], "6000"),
        ([node(kind=1), node("b")], "mixes"),
        ([node(kind=2, options=[node(kind=2)])], "too deeply"),
        (many(3, kind=1, options=many(25)), "8135 characters"),  # 101 + 78 × 103
    ],
)
def test_each_limit_of_the_tree(options, fault):
    (found,) = tree_faults([node(kind=1, options=options)])
    assert fault in found


def test_a_hundred_commands_and_no_more():
    assert [len(list(tree_faults(many(count, kind=1)))) for count in (100, 101)] == [0, 1]


async def test_a_lost_permission_stops_a_post(table):
    message = await table.bot.get_partial_messageable(table.channel).send("Pin me")
    for permission, request in {
        "embed_links": lambda channel: channel.send(embed=discord.Embed(title="a")),
        "attach_files": lambda channel: channel.send(file=file()),
        "pin_messages": lambda channel: message.pin(),
    }.items():
        table.deny(permission)
        assert await code_of(table, request) == 50013
        table.deny()
        assert await code_of(table, request) is None


async def test_a_reply_must_heed_app_permissions(table):
    table.deny("embed_links")
    with pytest.raises(Violation, match="app_permissions"):
        await table.type("ana", "/dn heal")


async def test_archived_and_locked_threads(table):
    thread = table.add_thread("fight")
    board = await table.bot.get_partial_messageable(thread).send("Board")
    edit, delete, send = (lambda _: board.edit(content="New"), lambda _: board.delete(), lambda c: c.send("Hello"))
    table.archive(thread)
    assert [await code_of(table, step, thread) for step in (edit, delete, send, edit)] == [50083, 50083, None, None]
    table.archive(thread, locked=True)
    assert [await code_of(table, step, thread) for step in (send, edit)] == [160005, 50083]


async def test_a_click_that_edits_in_an_archived_thread_fails(table):
    thread = table.add_thread("fight")
    await table.type("ana", "/fight", thread)
    table.archive(thread)
    with pytest.raises(Violation, match="50083"):
        await table.click("ana", "Hit", thread)


async def test_a_nonce_posts_once_for_a_few_minutes(table):
    channel = table.bot.get_partial_messageable(table.channel)
    first, second = [await channel.send("Board", nonce="n" * 25) for _ in range(2)]
    await table.advance(600)
    await channel.send("Board", nonce="n" * 25)
    assert (first.id, len(table.messages())) == (second.id, 2)
    assert await code_of(table, lambda channel: channel.send("Board", nonce="n" * 26)) == 50035
    with pytest.raises(Violation, match="nonce"):
        await table.settle()


async def test_secrets(table):
    table.secrets.add("Lurker")
    assert (await do(table, lambda i: i.response.send_message("Lurker", ephemeral=True), "Lurker")).ok
    with pytest.raises(Violation, match="shows in public"):
        await do(table, lambda i: i.response.send_message(embed=discord.Embed().set_footer(text="a lurker")))
    with pytest.raises(Violation, match="gives away"):
        await do(table, lambda i: i.response.send_message("Done"), "Lurker")


async def test_a_public_defer_cannot_turn_private(table):
    async def deed(interaction):
        await interaction.response.defer()
        await interaction.followup.send("Psst", ephemeral=True)

    with pytest.raises(Violation, match="public defer"):
        await do(table, deed)


async def test_double_stale_and_simultaneous_clicks(table):
    await table.type("ana", "/fight")
    early = table.control("ana", "Hit hard")
    assert [outcome.ok for outcome in await table.double_click("ana", "Hit")] == [True, False]
    first, second, third = await table.together(("ana", "click Hit"), ("bo", "click Hit hard"), ("dn", "/dn heal"))
    assert (first.ok, first.private, second.private, third.ok) == (True, "", "⛔ That moment has passed.", True)
    assert not (await table.stale_click("ana", early)).ok
    assert await table.state() == {"life": 7}


async def test_a_repeat_has_the_same_id(table):
    seen = []

    async def deed(interaction):
        try:
            await interaction.response.send_message("Once")
            seen.append((interaction.id, None))
        except discord.HTTPException as error:
            seen.append((interaction.id, error.code))

    await do(table, deed)
    await table.repeat_last_interaction()
    await table.repeat_last_interaction(answered=False)
    assert seen == [(seen[0][0], code) for code in (None, 40060, None)]


async def test_a_guest_has_only_the_interaction(table):
    seen = []

    async def deed(interaction):
        await interaction.response.send_message(embed=discord.Embed(title="Hello"))
        seen.extend((interaction.is_guild_integration(), interaction.client.get_guild(interaction.guild_id)))
        seen.append(await code_of(table, lambda channel: channel.send("Board"), interaction.channel_id))
        seen.extend([await code_of(table, lambda _: interaction.followup.send("More")) for _ in range(6)])

    table.bot.deed = deed
    assert (await table.type_as_guest("ana", "/do")).ok
    assert seen == [False, None, 50001, None, None, None, None, None, 40094]


async def test_deleted_things_and_closed_dms(table):
    board = (await table.type("ana", "/fight")).messages[-1]
    table.delete_message(board)
    assert await code_of(table, lambda channel: channel.get_partial_message(board.id).edit(content="a")) == 10008
    table.close_dms("ana")
    assert await code_of(table, lambda channel: channel.send("a"), table.dm("ana")) == 50007
    table.delete_channel(other := table.add_channel("other"))
    assert await code_of(table, lambda channel: channel.send("a"), other) == 10003
