"""A command that a message names is sent as a mention, which Discord shows as a tappable command."""

import json

import discord
import pytest

from bot.chat.command_mentions import escape_prose
from bot.chat.markup import escape
from bot.chat.post import Post, embed_post
from tests.support.game import ARIA, OGRE

IDS = {"undo": 1111111111111111111, "encounter end": 2222222222222222222}
UNDO = "</undo:1111111111111111111>"
END = "</encounter end:2222222222222222222>"


def sent(post, *, embed_links=True):
    """Return the keyword arguments with which a post is sent, by a bot that knows `IDS`."""
    post.command_ids = IDS
    return post.to_kwargs(discord.Permissions(embed_links=embed_links))


def registered_id(table, name, guild=None):
    """Return the id that the simulated Discord has given to a command."""
    return table.discord.commands[guild][name, 1]["id"]


async def refusal_as_sent(table):
    """Return the text that is sent, and the text that is read, for a refusal that names /encounter start."""
    (message,) = (await table.type("ana", "/undo")).messages
    return message.embeds[0]["description"], message.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use /undo, or /encounter end now.", f"Use {UNDO}, or {END} now."),
        ("/undo or (/undo) or **/undo**", f"{UNDO} or ({UNDO}) or **{UNDO}**"),
        ("/undo it all", f"{UNDO} it all"),
        (escape_prose("No “a /undo” in *here*. Use /undo."), rf"No “a \/undo” in \*here\*. Use {UNDO}."),
    ],
)
def test_a_command_becomes_a_mention(text, expected):
    assert sent(embed_post(text))["embeds"][0].description == expected
    assert sent(Post(content=text))["content"] == expected


@pytest.mark.parametrize(
    "text",
    [
        "`/undo` and ```\n/undo\n```",
        "/undone, /encounter, /encounter ending and /unknown",
        "do/undo at https://example.com/undo",
        UNDO,
        *(escape(typed) for typed in ("/undo", "a */undo*", "(/undo)", "\\ /undo", "“/undo”", "`/undo")),
    ],
)
def test_anything_else_is_left_alone(text):
    assert sent(embed_post(text))["embeds"][0].description == text


def test_only_a_description_and_a_fields_value_get_mentions():
    embed = discord.Embed(title="/undo", description="/undo").set_footer(text="/undo")
    embed.add_field(name="/undo", value="/undo")
    (copy,) = sent(Post([embed]))["embeds"]
    assert (copy.description, copy.fields[0].value) == (UNDO, UNDO)
    assert (copy.title, copy.footer.text, copy.fields[0].name) == ("/undo", "/undo", "/undo")
    assert embed.description == "/undo"


def test_mentions_stop_short_of_each_limit():
    # Each mention adds 22 characters, and each emoji may count as two.
    assert sent(Post(content="👺" * 980 + " /undo /undo"))["content"].endswith(f" {UNDO} /undo")
    (embed,) = sent(Post([discord.Embed(description="x" * 4060 + " /undo /undo")]))["embeds"]
    assert embed.description.endswith(f" {UNDO} /undo")
    (embed,) = sent(Post([discord.Embed().add_field(name="x", value="x" * 990 + " /undo /undo")]))["embeds"]
    assert embed.fields[0].value.endswith(f" {UNDO} /undo")
    first, second = sent(Post([discord.Embed(description="x" * 2980 + " /undo")] * 2))["embeds"]
    assert first.description.endswith(UNDO)
    assert second.description.endswith(" /undo")


def test_without_embeds_a_mention_takes_no_other_texts_room():
    content = sent(embed_post("/undo " * 310 + "The end."), embed_links=False)["content"]
    assert len(content) <= 2000
    assert content.startswith(UNDO)
    assert content.endswith("/undo The end.")


async def test_a_refusal_mentions_its_way_out_and_reads_as_plain_text(table):
    as_sent, as_read = await refusal_as_sent(table)
    assert f"</encounter start:{registered_id(table, 'encounter')}>" in as_sent
    assert " /encounter start" in as_read


async def test_a_start_that_skips_the_sync_still_knows_the_ids(table):
    await table.restart()
    as_sent, _ = await refusal_as_sent(table)
    assert f"</encounter start:{registered_id(table, 'encounter')}>" in as_sent


async def test_commands_stay_plain_when_their_ids_cannot_be_fetched(table, monkeypatch):
    async def fail(_tree):
        raise OSError

    monkeypatch.setattr(discord.app_commands.CommandTree, "fetch_commands", fail)
    await table.restart()
    as_sent, _ = await refusal_as_sent(table)
    assert " /encounter start" in as_sent


async def test_commands_that_are_synced_to_one_server_have_its_ids(table):
    server = discord.Object(table.guild)
    table.bot.tree.copy_global_to(guild=server)
    await table.bot.tree.sync(guild=server)
    as_sent, _ = await refusal_as_sent(table)
    assert f"</encounter start:{registered_id(table, 'encounter', table.guild)}>" in as_sent


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_a_members_own_words_are_never_a_mention(table, rules):
    fighters = (ARIA, OGRE) if rules == "moment" else ({"monster": "bandit", "side": "party", "name": "Aria"},)
    await table.fight(*fighters, rules=rules)
    for line in (
        "/done as:Aria say:Try /privacy now",
        "/roll dice:1d20 /privacy",
        "/encounter add name:/privacy monster:wolf",
    ):
        outcome = await table.type("dn", line)
        assert "/privacy" in outcome.public + outcome.private
        assert "</privacy" not in json.dumps([message.embeds for message in outcome.messages])
