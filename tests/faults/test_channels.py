"""Boards, channels, threads and permissions that go missing."""

import pytest

from bot.store import boards
from bot.store import encounters as store
from tests.support.game import ARIA, OGRE, Game

POSTS = "/channels/*/messages"
HURT = "/dn damage target:Aria amount:7"


async def outdated_fights(table):
    """Give the publisher time to catch up, and return the ids of the fights that it still has something to post for."""
    await table.advance(2)
    return await table.bot.service.db.read(boards.list_outdated)


def count_channel_requests(table):
    """Return how many requests the bot has made to a channel, as opposed to an interaction."""
    return sum(" /channels/" in request for request in table.requests)


@pytest.mark.parametrize("pace", ["chat", "live"])
async def test_a_deleted_board_comes_back_with_the_next_action(table, pace):
    await table.fight(ARIA, OGRE, pace=pace)
    for life in (23, 16):
        table.delete_message(table.board())
        await table.do("dn", f"/dn set target:Aria stat:life value:{life}")
        assert f"{life}/30" in table.board().text


@pytest.mark.parametrize("kind", ["add_channel", "add_thread"])
async def test_a_deleted_channel_ends_its_fight_and_no_other(table, kind):
    doomed = getattr(table, kind)("doomed")
    for channel in (None, doomed):
        await table.fight(ARIA, OGRE, channel=channel)
    requests_before = count_channel_requests(table)
    table.delete_channel(doomed)
    await table.settle()
    assert (await table.bot.service.db.read(store.get_latest, table.guild, doomed)).ended_at
    assert await outdated_fights(table) == []
    assert count_channel_requests(table) == requests_before
    await table.do("dn", HURT)


async def test_a_channel_whose_deletion_went_unnoticed_is_tried_only_once(table):
    await table.fight(ARIA, OGRE, pace="live", deadline="60s")
    table.fail("*", "/channels/*", status=404, code=10003, times=None)
    requests_before = count_channel_requests(table)
    await table.advance(240)
    await table.restart()
    assert await table.state() is None
    assert await outdated_fights(table) == []
    assert count_channel_requests(table) == requests_before + 1


@pytest.mark.parametrize(
    ("permission", "name", "thread"),
    [
        ("view_channel", "View Channel", False),
        ("send_messages", "Send Messages", False),
        ("send_messages_in_threads", "Send Messages in Threads", True),
    ],
)
async def test_without_permission_to_post_play_goes_on_and_the_board_catches_up_later(table, permission, name, thread):
    channel = table.add_thread("aside") if thread else None
    await table.fight(ARIA, OGRE, channel=channel)
    table.deny(permission, channel=channel)
    await table.settle()
    requests_before = count_channel_requests(table)
    hurt = await table.do("dn", HURT, channel)
    assert name in hurt.private
    assert hurt.private.count("cannot keep the board") == 1
    await table.do("dn", "/encounter add name:Rat", channel)
    await table.advance(60)
    assert (await table.of("Aria", channel))["life"] == 23
    assert count_channel_requests(table) == requests_before

    table.deny(channel=channel)
    await table.settle()
    assert "23/30" in table.board(channel).text
    assert "Rat" in table.board(channel).text
    assert await outdated_fights(table) == []


async def test_a_fight_does_not_start_where_it_could_have_no_board(table):
    table.deny("send_messages")
    assert "I need Send Messages" in await table.refused("dn", "/encounter start")


@pytest.mark.parametrize("permission", ["embed_links", "attach_files", "read_message_history", "pin_messages"])
async def test_a_fight_with_maps_does_without_the_lesser_permissions(tmp_path, permission):
    async with Game(tmp_path, pictures=True) as table:
        await table.fight(ARIA, OGRE, to="melee")
        assert list(table.board().files) == ["map.png"]
        table.deny(permission)
        await table.settle()
        assert "for **11**" in (await table.do("dn", '/strike as:Aria target:Ogre rolled:"9 3 4"')).public
        board = table.board()
        assert "**Ogre** for 11" in board.text
        assert bool(board.files) == (permission not in ("embed_links", "attach_files"))
        assert bool(board.embeds) == (permission != "embed_links")
        await table.do("ana", "/map")
        await table.do("ana", "/odds 2d6")
        export = await table.type("dn", "/encounter export")
        if permission == "attach_files":
            assert "Attach Files" in export.private
        else:
            assert export.files


async def test_without_embeds_a_long_narration_takes_more_messages_and_loses_nothing(table):
    rats = [{"name": f"Long-tailed sewer rat number {n:02}", "life": 9, "strike": 1, "damage": "1"} for n in range(60)]
    await table.fight(ARIA, *rats)
    table.deny("embed_links")
    await table.settle()
    hurt = await table.do("dn", "/dn damage target:foes amount:1")
    narration = "".join(message.text for message in hurt.messages if not message.controls).replace("\\", "")
    assert len(narration) > 2000
    assert [rat["name"] for rat in rats if rat["name"] not in narration] == []


@pytest.mark.parametrize(("code", "words"), [(50001, "private thread"), (50013, "Send Messages"), (200000, "AutoMod")])
async def test_a_board_that_discord_refuses_is_explained_and_not_tried_again(table, code, words):
    await table.fight(ARIA, OGRE, pace="live")
    table.fail("POST", POSTS, status=403, code=code)
    assert words in (await table.do("ana", "/parley say:Hello")).private
    requests_before = count_channel_requests(table)
    await table.advance(120)
    assert count_channel_requests(table) == requests_before
    await table.do("dn", HURT)
    assert "23/30" in table.board().text


async def test_a_step_that_automod_blocks_holds_up_nothing(table):
    await table.fight(ARIA, OGRE, pace="live")
    table.fail("POST", "/interactions/*", status=400, code=200000)
    table.fail("POST", POSTS, status=400, code=200000)
    parley = await table.do("ana", "/parley say:rude")
    assert "AutoMod" in parley.private
    assert "rude" not in parley.public
    assert "/recap has it" in parley.public
    assert await outdated_fights(table) == []


@pytest.mark.parametrize("pace", ["chat", "live"])
async def test_a_deadline_in_an_archived_thread_reopens_it(table, pace):
    thread = table.add_thread("slow")
    await table.fight(ARIA, OGRE, channel=thread, pace=pace, deadline="60s")
    before = await table.state(thread)
    await table.advance(50)
    table.archive(thread)
    await table.advance(15)
    assert await table.state(thread) != before
    assert not table.discord.channels[thread].thread_metadata.archived
    assert len(table.boards(thread)) == 1
    assert await outdated_fights(table) == []


async def test_a_board_in_an_archived_thread_is_posted_anew_since_it_cannot_be_edited(table):
    thread = table.add_thread("slow")
    await table.fight(ARIA, OGRE, channel=thread, pace="live", deadline="12h")
    old = table.board(thread)
    table.archive(thread)
    await table.restart(downtime=3600)
    assert table.board(thread).id != old.id
    assert await outdated_fights(table) == []


async def test_a_locked_thread_loses_nothing_and_catches_up_when_it_is_unlocked(table):
    thread = table.add_thread("locked")
    await table.fight(ARIA, OGRE, channel=thread, pace="live")
    table.archive(thread, locked=True)
    await table.settle()
    hurt = await table.do("dn", HURT, thread)
    assert "That is done" in hurt.private
    assert "Manage Threads" in hurt.private
    assert hurt.public == ""
    parley = await table.do("ana", "/parley say:unheard", thread)
    assert "done and stored" in parley.private
    assert "Unlock it" in parley.private
    assert parley.public == ""
    table.reopen(thread)
    await table.settle()
    assert "23/30" in table.board(thread).text
    texts = [message.text for message in table.messages(None, thread)]
    assert [sum(words in text for text in texts) for words in ("takes **7**", "unheard")] == [1, 1]


async def test_an_outage_is_tried_less_and_less_often_and_made_good_afterwards(table):
    await table.fight(ARIA, OGRE, pace="live")
    table.fail("POST", POSTS, status=503, times=7)
    await table.do("dn", HURT)
    await table.advance(100)
    assert "30/30" in table.board().text
    await table.advance(60)
    assert "23/30" in table.board().text


async def test_a_reminder_outlasts_a_failed_post(table):
    await table.fight(ARIA, OGRE, pace="chat", deadline="100s")
    table.fail("POST", POSTS, status=503)
    assert (await table.advance(90)).public.count("The deadline is") == 1


async def test_closed_dms_are_tried_once(table):
    await table.do("ana", "/notify dm:true")
    table.close_dms("ana")
    await table.fight(ARIA, OGRE, pace="chat")
    for _ in range(4):
        await table.do("dn", "/encounter next")
    assert sum(f"/channels/{table.dm('ana')}/" in request for request in table.requests) == 1
