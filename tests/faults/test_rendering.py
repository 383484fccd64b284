"""A bug in narrating a step, or in drawing the map, never stops the board."""

from unittest.mock import patch

from bot.chat import board
from bot.rules.common import events, wording
from tests.support.game import ARIA, OGRE, Game


async def test_an_event_with_no_message_does_not_hold_up_the_channel(table, monkeypatch):
    await table.fight(ARIA, OGRE, to="melee")
    errors = table.expect_errors()
    monkeypatch.delitem(wording.MESSAGES, events.Damaged)

    # The DN is answered in private, and the channel is then told from what was stored.
    narration = (await table.do("dn", "/dn damage target:Aria amount:30")).public
    assert "cannot put into words" in narration
    assert "**Aria** falls" in narration
    assert "Down: Aria" in table.board().text
    assert errors
    assert all("damaged" in error for error in errors)

    await table.do("dn", "/dn heal target:Aria amount:5")
    assert "5/30" in table.board().text


async def test_a_map_that_cannot_be_drawn_leaves_the_board_in_words(tmp_path):
    async with Game(tmp_path, pictures=True) as table:
        await table.fight(ARIA, OGRE)
        assert table.board().files
        errors = table.expect_errors()
        with patch.object(board, "draw_map", side_effect=KeyError("a bug")):
            await table.do("dn", "/dn damage target:Aria amount:4")
        assert "26/30" in table.board().text
        assert not table.board().files
        assert len(errors) == 1
