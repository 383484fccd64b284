"""Tests what the board and a fighter's panel say, and what they leave to the map."""

import pytest

from tests.cogs.fighters import BRAN, FAR_OGRE
from tests.support.game import ARIA, OGRE, Game


@pytest.fixture
async def picture_table(tmp_path):
    """Yield a `Game` that draws map pictures."""
    async with Game(tmp_path, pictures=True) as game:
        yield game


def words_on(message):
    """Return the text of a message's embed, with ordinary spaces."""
    (embed,) = message.embeds
    return embed["description"].replace("\u00a0", " ")


async def test_the_board_has_the_outcome_the_partys_health_the_awaited_and_a_hint(picture_table):
    bystander = OGRE | {"name": "Bystander", "at": "K9"}
    await picture_table.fight(ARIA, BRAN, OGRE, bystander, to="melee")
    assert "Tap **Act** to strike" in words_on(picture_table.board())
    await picture_table.do("dn", '/strike as:Aria target:Ogre rolled:"14 3 4"')
    await picture_table.do("dn", "/dn condition target:Aria condition:prone")
    await picture_table.do("dn", "/dn damage target:Aria amount:4")
    text = words_on(picture_table.board())
    assert "took 4" in text
    assert "Aria **26/30** (prone)" in text
    assert "Waiting for" in text
    assert "The DN taps **Act**" in text
    assert "Bystander" not in text
    assert "Bystander" in (await picture_table.do("ana", "/status")).private


@pytest.mark.parametrize("without", ["permission", "switch"])
async def test_a_board_with_no_picture_lists_the_foes(picture_table, without):
    if without == "permission":
        picture_table.deny("attach_files")
    await picture_table.fight(ARIA, FAR_OGRE, pictures=without != "switch")
    assert "**Ogre** unhurt" in words_on(picture_table.board())


async def test_a_board_with_no_picture_gives_a_horde_one_line(table):
    await table.fight(ARIA, OGRE | {"at": "M12", "count": 99}, size="30x30")
    assert "×99 unhurt" in table.board().text


@pytest.mark.parametrize("rear_attack", [False, True])
async def test_being_pinned_is_shown_only_where_it_has_an_effect(table, rear_attack):
    await table.fight(ARIA, OGRE, to="melee", rear_attack=rear_attack)
    await table.do("dn", '/strike as:Aria target:Ogre rolled:"14 3 4"')
    assert "pinned" in (await table.of("Ogre"))["conditions"]
    assert ("pinned" in table.board().text) == rear_attack


@pytest.mark.parametrize("pace", ["chat", "live"])
@pytest.mark.parametrize("joining", ["open", "approve", "closed"])
async def test_join_shows_whenever_one_can_join(table, pace, joining):
    await table.fight(ARIA, OGRE, pace=pace, joining=joining)
    assert ("Join" in table.board().labels) == (joining != "closed")


async def test_a_won_board_says_who_won_calls_on_nobody_and_offers_end(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn damage target:Ogre amount:30")
    board = table.board()
    assert "The Party wins" in board.text
    assert not any(words in board.text for words in ("Waiting for", "⏳", "Moment 1"))
    await table.refused("ana", "click End")
    await table.do("ana", "/parley say:Well.")
    await table.do("dn", "/encounter add name:goblin")
    assert "Waiting for" in table.board().text
    assert "End" not in table.board().labels
    await table.do("dn", "/dn damage target:Goblin amount:99")
    await table.do("dn", "click End")
    assert "This fight is over" in table.board().text


async def test_a_board_with_a_picture_names_a_crowd_briefly(picture_table):
    party = [ARIA | {"name": f"{name} the Bold", "player": name, "at": f"{column}1"} for name, column in
             zip(("ana", "bo", "cy", "di"), "ABCD", strict=True)]  # fmt: skip
    await picture_table.fight(*party, FAR_OGRE)
    assert "Waiting for all of the Party." in words_on(picture_table.board())
    await picture_table.do("bo", "/done")
    assert "Waiting for ana, cy and di." in words_on(picture_table.board())
    assert "bo **30/30**" in words_on(picture_table.board())


async def test_a_panel_says_what_happened_how_one_stands_and_whose_move_it_is(table):
    await table.fight(ARIA, OGRE, to="melee")
    await table.do("dn", "/dn damage target:Aria amount:4")
    panel = (await table.do("ana", "click Act")).private
    assert all(words in panel for words in ("Aria: your move", "took 4", "26/30", "Melee"))


async def test_the_panel_warns_whoever_acts_last_that_the_step_may_be_final(table):
    await table.fight(ARIA, BRAN, FAR_OGRE, to="movement")
    await table.do("dn", "/dn auto")
    assert "final" not in (await table.do("bo", "click Act")).private
    await table.do("bo", "/done")
    assert "This step may be final" in (await table.do("ana", "click Act")).private
    await table.do("ana", "click Keep away")
    await table.refused("ana", "/undo")


async def test_a_drn_player_who_cannot_attack_yet_is_offered_whole_turns(table):
    hero = {"name": "Hero", "monster": "goblin", "side": "party", "player": "ana", "at": "C2"}
    await table.fight(hero, {"monster": "goblin", "at": "C5"}, rules="drn")
    while "Hero" not in (await table.state())["waiting"]:
        await table.do("dn", "/done")
    await table.do("ana", "click Act")
    assert "Goblin" in (await table.do("ana", "click Close and strike")).public


async def test_no_panel_is_left_after_the_winning_blow(table):
    await table.fight(ARIA | {"might": 30, "agility": 30}, OGRE | {"life": 1}, to="melee")
    await table.do("ana", "click Act")
    await table.do("ana", "click Strike Ogre")
    assert table.messages("ana")[-1].id == table.board().id


async def test_a_move_that_falls_short_says_so(table):
    goblin = OGRE | {"name": "Goblin", "at": "A5"}
    await table.fight(ARIA | {"at": "A1"}, goblin, OGRE | {"at": "A9"}, size="1x10", to="movement")
    panel = (await table.do("ana", "click Act")).private
    assert "[Close with Goblin] (3 hexes, ends next to Goblin)" in panel
    assert "ends next to Goblin" not in panel.replace("[Close with Goblin] (3 hexes, ends next to Goblin)", "")
