"""Tests that each of the strict table's checks fails a bot that breaks its rule."""

import asyncio
import io
import logging

import discord
import pytest
from discord import AppCommandOptionType
from discord.app_commands import Choice

from tests.practice.toy import Toy
from tests.support.limits import tree_violations
from tests.support.strict import StrictTable, Violation

SUBCOMMAND = AppCommandOptionType.subcommand.value
GROUP = AppCommandOptionType.subcommand_group.value
STRING = AppCommandOptionType.string.value
SLASH_COMMAND = discord.AppCommandType.chat_input.value

# These are Discord's error codes.
UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
ALREADY_ANSWERED = 40060
TOO_MANY_FOLLOWUPS = 40094
MISSING_ACCESS = 50001
DMS_CLOSED = 50007
MISSING_PERMISSIONS = 50013
INVALID_FORM_BODY = 50035
THREAD_ARCHIVED = 50083
THREAD_LOCKED = 160005


@pytest.fixture
async def table():
    """Yield the toy bot at a strict table, in place of the real bot."""
    async with StrictTable(Toy) as table:
        yield table


def make_file(name="a.png", size=1, alt=None):
    """Return an upload of `size` bytes."""
    return discord.File(io.BytesIO(bytes(size)), name, description=alt)


def picture_embed(name="a.png"):
    """Return an embed that shows the attachment of this name."""
    return discord.Embed().set_image(url=f"attachment://{name}")


async def do(table, handler, what="x", channel=None):
    """Type `/do`, have the bot handle it with `handler(interaction)`, and return the outcome."""
    table.bot.handler = handler
    return await table.type("ana", f"/do what:{what}", channel)


def channel_of(table, channel=None):
    """Return the bot's own object for a channel, through which a test can make requests as the bot."""
    return table.bot.get_partial_messageable(channel or table.channel)


async def error_code(request):
    """Await one of the bot's requests, and return the error code that it gets, or None if it succeeds."""
    try:
        await request
    except discord.HTTPException as error:
        return error.code
    return None


@pytest.mark.parametrize(
    ("make_reply", "violation"),
    [
        (lambda: {"file": make_file(size=10 * 2**20 + 1)}, "too large"),
        (lambda: {"files": [make_file(size=9 * 2**20) for _ in range(3)]}, "too large"),
        (lambda: {"files": [make_file() for _ in range(11)]}, "over 10 files"),
        (lambda: {"file": make_file(alt="x" * 1025)}, "alt text"),
        (lambda: {"embed": picture_embed("b.png"), "file": make_file()}, "dangling"),
        (lambda: {"embed": discord.Embed(colour=1)}, "embed is empty"),
        (lambda: {"embed": discord.Embed().add_field(name="a", value="")}, "no value"),
        (lambda: {"content": "x" * 2001}, "2000"),
    ],
)
async def test_a_bad_message_fails_even_when_the_bot_recovers(table, make_reply, violation):
    async def handler(interaction):
        try:
            await interaction.response.send_message(**make_reply())
        except discord.HTTPException:
            await interaction.response.send_message("Sorry")

    with pytest.raises(Violation, match=violation):
        await do(table, handler)


async def test_an_edit_may_keep_a_picture_but_not_drop_it(table):
    async def send_then_edit(interaction, **changes):
        await interaction.response.defer()
        await interaction.followup.send(embed=picture_embed(), file=make_file(size=10 * 2**20, alt="x" * 1024))
        await interaction.edit_original_response(content="Kept", **changes)

    assert (await do(table, send_then_edit)).public.startswith("Kept")
    with pytest.raises(Violation, match="dangling"):
        await do(table, lambda interaction: send_then_edit(interaction, attachments=[]))


async def test_silence_and_endless_thinking_fail(table):
    with pytest.raises(Violation, match="do is unanswered"):
        await do(table, lambda interaction: asyncio.sleep(0))
    with pytest.raises(Violation, match="do is still thinking"):
        await do(table, lambda interaction: interaction.response.defer())


async def test_an_error_log_fails_unless_expected(table):
    async def handler(interaction):
        logging.getLogger("toy").error("Dropped the dice")
        await interaction.response.send_message("Fine")

    with pytest.raises(Violation, match="Dropped the dice"):
        await do(table, handler)
    errors = table.expect_errors()
    await do(table, handler)
    assert errors == ["Dropped the dice"]


async def test_a_crash_in_a_stray_task_fails(table):
    async def crash():
        raise LookupError("Nobody awaits me")

    async def handler(interaction):
        table.bot.stray = asyncio.create_task(crash())
        await interaction.response.send_message("Fine")

    with pytest.raises(Violation, match="Nobody awaits me"):
        await do(table, handler)


@pytest.mark.parametrize(
    ("choices", "violation"),
    [([("a", "a")] * 26, "over 25"), ([("a" * 101, "a")], "name"), ([("a", "a" * 101)], "value"), ([("a", 1)], "type")],
)
async def test_bad_suggestions_fail(table, choices, violation):
    table.bot.suggestions = [Choice(name=name, value=value) for name, value in choices]
    with pytest.raises(Violation, match=f"autocomplete has .*{violation}"):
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


def node(name="a", kind=STRING, **fields):
    """Return the JSON of a command or an option, with the longest description that is allowed."""
    return {"name": name, "description": "d" * 100, "type": kind, **fields}


def nodes(count, **fields):
    """Return this many nodes, each with its own name of three characters."""
    return [node(f"n{number:02}", **fields) for number in range(count)]


@pytest.mark.parametrize(
    ("options", "violation"),
    [
        (nodes(26), "26 options"),
        ([node("Big")], "lower-case"),
        ([node(), node()], "2 times"),
        ([node(), node("b", required=True)], "required option after"),
        ([node(choices=[{"name": "a", "value": "a"}], autocomplete=True)], "both"),
        ([node(choices=[{"name": "a", "value": "a"}] * 26)], "26 choices"),
        ([node(max_length=6001)], "6000"),
        ([node(kind=SUBCOMMAND), node("b")], "mixes"),
        ([node(kind=GROUP, options=[node(kind=GROUP)])], "too deeply"),
        # The command has 101 characters, and each of its 78 subcommands and options has 103.
        (nodes(3, kind=SUBCOMMAND, options=nodes(25)), "8135 characters"),
    ],
)
def test_each_limit_of_a_command_is_enforced(options, violation):
    (sentence,) = tree_violations([node(kind=SLASH_COMMAND, options=options)])
    assert violation in sentence


def test_a_tree_may_have_a_hundred_commands_and_no_more():
    assert list(tree_violations(nodes(100, kind=SLASH_COMMAND))) == []
    assert len(list(tree_violations(nodes(101, kind=SLASH_COMMAND)))) == 1


async def test_a_lost_permission_stops_a_post(table):
    channel = channel_of(table)
    requests_by_permission = {
        "embed_links": lambda: channel.send(embed=discord.Embed(title="a")),
        "attach_files": lambda: channel.send(file=make_file()),
    }
    for permission, request in requests_by_permission.items():
        table.deny(permission)
        assert await error_code(request()) == MISSING_PERMISSIONS
        table.deny()
        assert await error_code(request()) is None


async def test_a_reply_must_heed_app_permissions(table):
    table.deny("embed_links")
    with pytest.raises(Violation, match="app_permissions"):
        await table.type("ana", "/dn heal")


async def test_an_archived_thread_takes_no_changes_until_a_post_opens_it_unless_it_is_locked(table):
    thread = table.add_thread("fight")
    channel = channel_of(table, thread)
    board = await channel.send("Board")

    table.archive(thread)
    assert await error_code(board.edit(content="New")) == THREAD_ARCHIVED
    assert await error_code(board.delete()) == THREAD_ARCHIVED
    assert await error_code(channel.send("Hello")) is None
    assert await error_code(board.edit(content="New")) is None

    table.archive(thread, locked=True)
    assert await error_code(channel.send("Hello")) == THREAD_LOCKED
    assert await error_code(board.edit(content="New")) == THREAD_ARCHIVED


async def test_a_click_that_edits_in_an_archived_thread_fails(table):
    thread = table.add_thread("fight")
    await table.type("ana", "/fight", thread)
    table.archive(thread)
    with pytest.raises(Violation, match=str(THREAD_ARCHIVED)):
        await table.click("ana", "Hit", thread)


async def test_a_nonce_posts_once_for_a_few_minutes(table):
    channel = channel_of(table)
    first = await channel.send("Board", nonce="n" * 25)
    second = await channel.send("Board", nonce="n" * 25)
    await table.advance(600)
    await channel.send("Board", nonce="n" * 25)
    assert first.id == second.id
    assert len(table.messages()) == 2
    assert await error_code(channel.send("Board", nonce="n" * 26)) == INVALID_FORM_BODY
    with pytest.raises(Violation, match="nonce"):
        await table.settle()


async def test_a_secret_may_show_only_in_private(table):
    def reply_with(*arguments, **options):
        return lambda interaction: interaction.response.send_message(*arguments, **options)

    table.secrets.add("Lurker")
    assert (await do(table, reply_with("Lurker", ephemeral=True), what="Lurker")).ok
    with pytest.raises(Violation, match="shows in public"):
        await do(table, reply_with(embed=discord.Embed().set_footer(text="a lurker")))
    with pytest.raises(Violation, match="gives away"):
        await do(table, reply_with("Done"), what="Lurker")


async def test_a_public_defer_cannot_turn_private(table):
    async def handler(interaction):
        await interaction.response.defer()
        await interaction.followup.send("Psst", ephemeral=True)

    with pytest.raises(Violation, match="public defer"):
        await do(table, handler)


async def test_clicks_can_be_doubled_simultaneous_or_stale(table):
    await table.type("ana", "/fight")
    early_control = table.control("ana", "Hit hard")
    assert [outcome.ok for outcome in await table.double_click("ana", "Hit")] == [True, False]
    first, second, third = await table.together(("ana", "click Hit"), ("bo", "click Hit hard"), ("dn", "/dn heal"))
    assert first.ok
    assert first.private == ""
    assert second.private == "⛔ That moment has passed."
    assert third.ok
    assert not (await table.stale_click("ana", early_control)).ok
    assert await table.state() == {"life": 7}


async def test_a_repeat_has_the_same_id(table):
    ids = []
    codes = []

    async def handler(interaction):
        ids.append(interaction.id)
        codes.append(await error_code(interaction.response.send_message("Once")))

    await do(table, handler)
    await table.repeat_last_interaction()
    await table.repeat_last_interaction(answered=False)
    assert len(set(ids)) == 1
    assert codes == [None, ALREADY_ANSWERED, None]


async def test_a_guest_has_only_the_interaction(table):
    observed = {}

    async def handler(interaction):
        await interaction.response.send_message(embed=discord.Embed(title="Hello"))
        observed["is_guild_integration"] = interaction.is_guild_integration()
        observed["guild"] = interaction.client.get_guild(interaction.guild_id)
        observed["post"] = await error_code(channel_of(table, interaction.channel_id).send("Board"))
        observed["followups"] = [await error_code(interaction.followup.send("More")) for _ in range(6)]

    table.bot.handler = handler
    assert (await table.type_as_guest("ana", "/do")).ok
    assert observed == {
        "is_guild_integration": False,
        "guild": None,
        "post": MISSING_ACCESS,
        "followups": [None, None, None, None, None, TOO_MANY_FOLLOWUPS],
    }


async def test_deleted_things_and_closed_dms_give_discords_error_codes(table):
    board = (await table.type("ana", "/fight")).messages[-1]
    table.delete_message(board)
    assert await error_code(channel_of(table).get_partial_message(board.id).edit(content="a")) == UNKNOWN_MESSAGE
    table.close_dms("ana")
    assert await error_code(channel_of(table, table.dm("ana")).send("a")) == DMS_CLOSED
    other_channel = table.add_channel("other")
    table.delete_channel(other_channel)
    assert await error_code(channel_of(table, other_channel).send("a")) == UNKNOWN_CHANNEL
