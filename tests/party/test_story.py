"""Narration and speech, through the real cogs."""

import io
import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from discord import AppCommandType, ChannelType, InteractionType
from PIL import Image
from simcord.backend.serializers import message_payload

from bot.chat.ids import story as ids
from bot.files import pictures
from bot.practice.interactions import PreparedInteraction
from bot.service import portraits
from bot.store import story as store
from tests.support.game import ARIA, LURKER, OGRE, Game

GREEN = (0, 200, 0)
MAGENTA = (200, 0, 200)
GOBLINS = [OGRE | {"name": "Goblin", "at": "D3"}, OGRE | {"name": "Goblin 2", "at": "E3"}]


def picture(colour=GREEN):
    file = io.BytesIO()
    Image.new("RGB", (300, 400), colour).save(file, "PNG")
    return file.getvalue()


FILES = {"green.png": picture(GREEN), "magenta.png": picture(MAGENTA), "notes.txt": b"hello"}


def count_pixels(content, colour):
    """Count the pixels of a picture that are close to this colour."""
    colours = Image.open(io.BytesIO(content)).convert("RGB").getcolors(10**7)
    return sum(count for count, other in colours if max(abs(a - b) for a, b in zip(colour, other, strict=True)) < 20)


def query(table, sql):
    with closing(sqlite3.connect(table.settings.db)) as database:
        return database.execute(sql).fetchall()


def posts(table, channel=None):
    """Return the channel's messages that show posts, oldest first."""
    return [
        message
        for message in table.messages(channel=channel)
        if re.search(r"(Narrated by|Played by|the DN,) @\w+", message.text)
    ]


async def fill(table, member, line, **values):
    """Open a form with a line, and send it."""
    return await table.submit(member, (await table.do(member, line)).modal, values)


async def use_context_menu(table, member, message):
    command = table.discord.commands[None]["Correct or withdraw", AppCommandType.message.value]
    payload = table.discord.messages[message.channel][message.id]

    data = {"id": command["id"], "name": command["name"], "type": command["type"], "target_id": str(message.id)}
    data["resolved"] = {"messages": {str(message.id): message_payload(table.discord, payload)}}
    prepared = PreparedInteraction(table.member(member), message.channel, InteractionType.application_command, data)
    return await table._try_to_send(lambda: prepared)


# Narration


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_narration_keeps_its_paragraphs_and_is_followed_by_the_board(table, rules):
    await table.make_party("ana", rules=rules)
    text = "# The gate\n\nIt is **shut**, and *cold*.\n> Go back\n- a ||key||"
    outcome = await fill(table, "dn", "/narrate", text=text)
    assert outcome.ok
    post, board = table.messages()[-2:]
    assert post.embeds[0]["description"] == text
    assert post.embeds[0]["footer"]["text"] == "Narrated by @dn"
    assert (post.interaction, post.labels) == (None, [])
    assert "Undo" in board.labels
    assert query(table, "SELECT posts.seq = encounters.seq FROM posts JOIN encounters ON party = encounters.id") == [
        (1,)
    ]


async def test_only_the_dn_narrates_and_with_no_game_that_is_whoever_the_server_trusts(table):
    assert "the DN role or Manage Server" in await table.refused("ana", "/narrate text:Hello")
    await table.do("dn", "/narrate text:Hello")
    await table.make_party("ana")
    assert "Narration is for the DN" in await table.refused("ana", "/narrate")


async def test_a_post_pings_nobody_and_its_mentions_and_links_are_text(table):
    text = f"@everyone <@{table.member('ana').id}> <t:1:R> [bank](https://example.com) </undo:1> /undo"
    outcome = await table.do("dn", f'/narrate text:"{text}"')
    assert outcome.pings == ()
    (post,) = posts(table)
    shown = post.embeds[0]["description"]
    assert shown.replace("\\", "") == text
    assert not re.search(r"(?<!\\)[<\[]|(?<!\\)://| /undo", shown)


@pytest.mark.parametrize("denied", [(), ("embed_links",)])
@pytest.mark.parametrize("char", ["x", "<", "😀"])
async def test_nothing_of_the_longest_text_is_cut_off(table, char, denied):
    table.deny(*denied)
    assert (await fill(table, "dn", "/narrate", text=char * 4000)).ok
    assert sum(post.text.count(char) for post in posts(table)) == 4000


async def test_a_picture_can_come_with_the_command_or_the_form_and_stays_through_a_correction(table):
    await table.make_party()
    await table.do("dn", "/narrate image:green.png", files=FILES)
    assert (await fill(table, "dn", "/narrate", text="A map", image=("a.png", FILES["magenta.png"]))).ok
    assert (await fill(table, "dn", "click Correct", text="A chart")).ok
    first, second = posts(table)
    assert count_pixels(first.files["picture.webp"], GREEN) == 300 * 400
    assert count_pixels(second.files["picture.webp"], MAGENTA) == 300 * 400
    assert second.embeds[0]["image"]
    assert "A chart" in second.text


async def test_without_attach_files_the_words_are_posted_and_the_author_is_told(table):
    await table.make_party()
    table.deny("attach_files")
    outcome = await table.do("dn", "/narrate text:Look image:green.png", files=FILES)
    assert "Look" in outcome.public
    assert "left out" in outcome.private
    assert "Attach Files" in await table.refused("dn", "/narrate image:green.png", files=FILES)
    assert query(table, "SELECT * FROM post_pictures") == []


async def test_a_file_that_is_no_picture_is_refused_with_the_text(table):
    refusal = await table.refused("dn", '/narrate text:"My words" image:notes.txt', files=FILES)
    assert "not a PNG, JPEG, WebP or GIF" in refusal
    assert "My words" in refusal


async def test_a_post_that_discord_blocks_is_given_back_and_not_stored(table):
    table.fail("POST", "/channels/*/messages", status=400, code=200000)
    refusal = await table.refused("dn", '/narrate text:"My words"')
    assert "AutoMod" in refusal
    assert "My words" in refusal
    assert query(table, "SELECT * FROM posts") == []


# Speech


async def test_a_player_speaks_only_as_their_own_character(table):
    await table.make_party("ana", "ben")
    assert "Aria\nHail\nPlayed by @ana" in (await table.do("ana", "/say text:Hail")).public
    assert "Aria\nAgain" in (await table.do("ana", "/say text:Again as:ARIA")).public
    for name in ("Bo", "Innkeeper", "DN"):
        assert "You play Aria" in await table.refused("ana", f"/say text:Hail as:{name}")
    assert "/party join" in await table.refused("cy", "/say text:Hail")
    assert "Ari\nHo\nVoiced by the DN, @dn" in (await table.do("dn", "/say text:Ho as:Ari")).public


async def test_with_no_party_or_fight_a_member_speaks_as_their_character_in_use(table):
    assert "/character create" in await table.refused("ana", "/say text:Hail")
    await table.do("ana", "/character create name:Ash")
    assert "Ash\nHail" in (await table.do("ana", "/say text:Hail")).public
    assert "/party create" in await table.refused("ana", "/say text:Hail portrait:green.png", files=FILES)


async def test_speech_confirms_nothing_about_the_hidden(table):
    await table.fight(ARIA, OGRE, LURKER)
    await table.do("dn", "/portrait as:Dragon image:green.png", files=FILES)
    assert await table.refused("ana", "/say text:Hi as:Lurker") == await table.refused("ana", "/say text:Hi as:Nobody")
    assert list(await table.suggest("ana", "/say", "as")) == ["Aria"]
    assert list(await table.suggest("dn", "/say", "as")) == ["Aria", "Ogre", "Dragon"]
    assert "Dragon" not in (await table.do("ana", "/portrait")).private
    await table.do("dn", "/say text:Boo as:lurker")
    await table.do("dn", "/say text:Boo as:nobody")
    hidden, made_up = (post.embeds[0] for post in posts(table))
    assert hidden["author"]["name"] == "lurker"
    assert hidden | {"author": None} == made_up | {"author": None}


async def test_a_post_is_no_step_and_leaves_a_panel_good(table):
    await table.fight(ARIA, OGRE, to="melee")
    await table.do("ana", "click Act")
    strike = table.control("ana", "Strike Ogre")
    before = await table.state(), query(table, "SELECT count(*) FROM steps")
    await table.do("ana", "/say text:Die")
    assert (await table.state(), query(table, "SELECT count(*) FROM steps")) == before
    assert any(strike.label in message.labels for message in table.messages("ana"))
    assert (await table.stale_click("ana", strike)).public
    await table.do("dn", "/undo")
    assert len(posts(table)) == 1


async def test_a_post_stays_in_the_thread_where_it_was_typed(table):
    await table.make_party("ana")
    thread = table.add_thread("cellar")
    await table.do("ana", "/say text:Psst", thread)
    assert (len(posts(table, thread)), posts(table)) == (1, [])
    assert query(table, "SELECT party IS NOT NULL, is_aside FROM posts") == [(1, 0)]


async def test_the_say_button_opens_a_form_that_asks_only_the_dn_for_a_name(table):
    await table.make_party("ana")
    button = replace(table.control("ana", "Undo"), custom_id=str(ids.Say("0", 0)))
    form = (await table.stale_click("ana", button)).modal
    assert list(form.fields) == ["text", "portrait"]
    assert "Aria\nHail" in (await table.submit("ana", form, {"text": "Hail"})).public
    form = (await table.stale_click("dn", button)).modal
    assert "Innkeeper\nAle?" in (await table.submit("dn", form, {"text": "Ale?", "as": "Innkeeper"})).public


async def test_the_dn_narrates_from_the_panel_of_a_fight(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn panel")
    assert "Thunder\nNarrated by @dn" in (await fill(table, "dn", "pick Narrate", text="Thunder")).public


async def test_a_post_in_a_private_thread_is_marked_as_an_aside(table):
    await table.make_party("ana")
    thread = table.add_thread("whispers")
    table.bot.get_channel(thread)._type = ChannelType.private_thread
    await table.do("dn", "/narrate text:Psst", thread)
    assert query(table, "SELECT is_aside FROM posts") == [(1,)]


# Dice


async def test_inline_dice_show_their_faces_and_take_macros(table):
    await table.do("dn", "/macro save name:zap dice:2d1+3")
    outcome = await table.do("dn", '/narrate text:"It deals [[zap]], not `🎲 9`"')
    assert "It deals `🎲 zap: 2d1 (1, 1) + 3 = 5`, not \\`🎲 9\\`" in outcome.public


@pytest.mark.parametrize(
    ("dice", "cause"),
    [("[[1d6+]]", "cannot roll"), ("[[1d6", "no ]]"), ("[[1d6]]" * 21, "20 inline"), ("[[150d6]][[51d6]]", "200 dice")],
)
async def test_bad_dice_are_refused_and_the_text_comes_back_in_a_form(table, dice, cause):
    refusal = await table.refused("dn", f'/narrate text:"Long prose {dice}"')
    assert cause in refusal
    assert "Long prose" in refusal
    form = (await table.do("dn", "click Edit and send again")).modal
    assert form.fields["text"]["value"] == f"Long prose {dice}"
    assert "Mended" in (await table.submit("dn", form, {"text": "Mended"})).public


# Correcting and withdrawing


async def test_a_correction_days_later_keeps_the_dice_and_is_marked(table):
    await table.make_party("ana")
    await table.do("ana", '/say text:"I rol [[1d1000000]]"')
    (roll,) = re.findall("`.*`", posts(table)[0].text)
    await table.restart(downtime=5 * 86400)
    await table.do("ana", "/posts")
    await table.do("ana", "pick Aria: I rol")
    for cheat in ("I roll", "I roll [[1d1000000+1]]", "[[1d1000000]] [[1d6]]"):
        assert "keeps the dice" in (await fill(table, "ana", "click Correct", text=cheat)).private
    assert (await fill(table, "ana", "click Correct", text="I roll [[ 1D1000000 ]]")).ok
    assert [post.text for post in posts(table)] == [f"Aria\nI roll {roll}\nPlayed by @ana · edited"]


async def test_a_correction_can_take_more_messages_or_fewer(table):
    await table.do("dn", "/narrate text:Short")
    await fill(table, "dn", "click Correct", text="<" * 4000)
    assert sum(post.text.count("<") for post in posts(table)) == 4000
    await fill(table, "dn", "click Correct", text="Brief")
    assert [post.text for post in posts(table)] == ["Brief\nNarrated by @dn · edited"]


async def test_the_dn_withdraws_anyones_post_and_another_player_nobodys(table):
    await table.make_party("ana", "ben")
    await table.do("ana", "/say text:Rude")
    withdraw, correct = table.control("ana", "Withdraw"), table.control("ana", "Correct")
    assert "no posts" in (await table.do("ben", "/posts")).private
    assert "another member's" in (await table.stale_click("ben", withdraw)).private
    assert "Only its author" in (await table.stale_click("dn", correct)).private
    assert "[Withdraw]" in (await use_context_menu(table, "dn", posts(table)[0])).private
    await table.do("dn", "click Withdraw")
    assert (posts(table), query(table, "SELECT * FROM posts")) == ([], [])
    assert "has been withdrawn" in (await table.stale_click("ana", withdraw)).private
    assert "no post" in (await use_context_menu(table, "dn", table.board())).private


async def test_a_post_whose_message_was_deleted_can_be_withdrawn_with_its_picture(table):
    await table.make_party()
    await table.do("dn", "/narrate image:green.png", files=FILES)
    table.delete_message(posts(table)[0])
    await table.do("dn", "click Withdraw")
    assert query(table, "SELECT * FROM post_pictures") == []


async def test_older_posts_are_a_page_away_and_a_party_keeps_its_newest(table, monkeypatch):
    monkeypatch.setattr(store, "MAX_PARTY_POSTS", 26)
    await table.make_party()
    for number in range(27):
        outcome = await table.do("dn", f'/narrate text:"Post {number}."')
    assert "oldest has left" in outcome.private
    await table.do("dn", "/posts")
    assert re.findall(r"Post (\d+)", (await table.do("dn", "pick Older posts")).private) == ["2", "1"]


# Portraits


async def test_a_portrait_is_remembered_replaced_and_removed(table):
    await table.make_party("ana")
    await table.do("dn", "/say text:Ale? as:Innkeeper portrait:green.png", files=FILES)
    await table.restart()
    assert count_pixels((await table.do("dn", "/say text:More? as:innkeeper")).files["portrait.jpg"], GREEN)
    await table.do("dn", "/portrait as:Innkeeper image:magenta.png", files=FILES)
    assert count_pixels((await table.do("dn", "/say text:Well? as:Innkeeper")).files["portrait.jpg"], MAGENTA)
    await table.refused("ana", "/portrait as:Innkeeper remove:true")
    await table.do("dn", "/portrait as:Innkeeper remove:true")
    assert not (await table.do("dn", "/say text:Bye as:Innkeeper")).files
    assert query(table, "SELECT * FROM portraits") == []


async def test_a_character_named_after_an_npc_does_not_get_its_portrait(table):
    await table.make_party()
    await table.do("dn", "/portrait as:Dragon image:green.png", files=FILES)
    await table.do("ana", "/character create name:Dragon")
    await table.do("ana", "/party join")
    outcome = await table.do("ana", "/say text:Roar")
    assert not outcome.files
    assert "Played by @ana" in outcome.public


async def test_a_portrait_is_the_token_of_all_of_that_name_but_not_of_the_hidden(tmp_path):
    async with Game(tmp_path, pictures=True) as table:
        await table.fight(ARIA, *GOBLINS, LURKER | {"at": "D2"})
        await table.do("dn", "/portrait as:Lurker image:magenta.png", files=FILES)
        await table.do("dn", '/portrait as:"Goblin 2" image:green.png', files=FILES)
        one = count_pixels(table.board().files["map.png"], GREEN)
        await table.do("dn", '/portrait as:"Goblin 2" remove:true')
        assert count_pixels(table.board().files["map.png"], GREEN) == 0
        await table.do("dn", "/portrait as:Goblin image:green.png", files=FILES)
        assert count_pixels(table.board().files["map.png"], GREEN) > 1.8 * one > 0
        own_map = (await table.do("ana", "/map")).files["map.png"]
        assert count_pixels(own_map, GREEN)
        assert count_pixels(own_map, MAGENTA) == count_pixels(table.board().files["map.png"], MAGENTA) == 0


async def test_a_full_server_is_told_how_to_make_room_and_that_works(table, monkeypatch):
    await table.make_party("ana")
    await table.do("dn", "/narrate image:green.png", files=FILES)
    ((size,),) = query(table, "SELECT length(content) FROM post_pictures")
    monkeypatch.setattr(pictures, "MAX_SERVER_BYTES", size)
    assert "free_pictures:true" in await table.refused("dn", "/narrate image:green.png", files=FILES)
    await table.refused("ana", "/portrait image:green.png", files=FILES)
    await table.refused("ana", "/posts free_pictures:true")
    assert "1 picture." in (await table.do("dn", "/posts free_pictures:true")).private
    await table.do("dn", "/narrate image:green.png", files=FILES)
    assert len(posts(table)) == 2


async def test_portraits_are_limited_and_those_that_nothing_uses_are_freed(table, monkeypatch):
    monkeypatch.setattr(portraits, "MAX_PORTRAITS", 1)
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/portrait as:Ogre image:green.png", files=FILES)
    await table.do("dn", "/encounter end")
    await table.restart(downtime=2 * 86400)
    await table.make_party("ana")
    await table.do("ana", "/portrait image:green.png", files=FILES)
    assert "at most 1 portraits" in await table.refused("dn", "/portrait as:Cook image:green.png", files=FILES)
    await table.do("ana", "/party leave")
    await table.do("dn", "/portrait as:Cook image:green.png", files=FILES)
    assert query(table, "SELECT name FROM portraits") == [("Cook",)]
