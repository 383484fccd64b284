"""Discord refuses a message for what it holds. That never freezes the board."""

import pytest

from tests.faults.test_channels import HURT, POSTS, outdated_fights
from tests.support.game import ARIA, OGRE, Game

# A harmful link, AutoMod, a request that is too large, and two codes that the bot does not know.
CODES = [240000, 200000, 40005, 987654, 0]
LINK = "bad.example"


@pytest.mark.parametrize("code", CODES)
async def test_a_refused_step_is_replaced_and_the_board_goes_on(table, code):
    table.expect_errors()
    await table.fight(ARIA, OGRE, pace="live")
    table.blocked_words[LINK] = code
    assert "/recap has it" in (await table.do("ana", f"/parley say:{LINK}")).public
    await table.do("dn", HURT)
    assert "23/30" in table.board().text
    assert await outdated_fights(table) == []


@pytest.mark.parametrize("pace", ["chat", "live"])
@pytest.mark.parametrize("code", CODES)
async def test_a_board_with_a_refused_name_goes_on_without_names_until_that_is_gone(table, code, pace):
    table.expect_errors()
    await table.fight(ARIA, OGRE, OGRE | {"name": LINK, "at": "H8"}, pace=pace)
    table.blocked_words[LINK] = code
    assert "only part of the board" in (await table.do("dn", HURT)).private
    assert "**Fighter 1** 23/30" in table.board().text
    await table.do("dn", "/encounter next to:melee")
    assert "Act" in table.board().labels
    assert await outdated_fights(table) == []
    await table.type("dn", f"/dn remove target:{LINK}")
    assert "**Aria**" in table.board().text


async def test_a_fight_with_a_refused_title_gets_a_board_with_another(table):
    table.blocked_words[LINK] = 240000
    assert "harmful link" in (await table.type("dn", f"/encounter start scenario:bridge name:{LINK}")).private
    assert "The fight" in table.board().text
    assert "Fighter 1" not in table.board().text


async def test_a_refused_nickname_does_not_cost_the_ping(table):
    table.set_nickname("ana", LINK)
    table.blocked_words[LINK] = 240000
    assert "ana" in (await table.fight(ARIA, OGRE, pace="chat")).pings


async def test_a_board_that_is_too_large_goes_without_its_picture(tmp_path):
    async with Game(tmp_path, pictures=True) as table:
        await table.fight(ARIA, OGRE, pace="live")
        old_board = table.board()
        table.fail("POST", POSTS, status=413, code=40005)
        await table.do("ana", "/parley say:Hello")
        assert table.board().id != old_board.id
        assert not table.board().files


async def test_the_board_goes_on_when_even_the_stand_in_for_a_step_is_refused(table):
    await table.fight(ARIA, OGRE, pace="live")
    table.fail("POST", POSTS, status=400, code=240000, times=None)
    await table.do("dn", HURT)
    assert "23/30" in table.board().text


async def test_a_board_that_takes_no_edit_for_an_unknown_reason_is_posted_anew(table):
    await table.fight(ARIA, OGRE, pace="live")
    old_board = table.board()
    table.fail("PATCH", "/channels/*", status=400, code=987654, times=None)
    # This step is no message, so its board would be an edit.
    assert (await table.do("ana", "/done")).messages[-1].id == table.board().id != old_board.id
    assert any(request.startswith("PATCH /channels/") for request in table.requests)
