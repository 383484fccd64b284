"""A request to join, its answer and a removal are each told once, by a message that has the ping and the buttons."""

import pytest

from tests.support.game import OGRE


@pytest.fixture
async def lobby(table):
    """A fight whose DN approves each join, and in which eve and bo each have a character but no fighter."""
    await table.do("eve", "/character create name:Crow")
    await table.do("bo", "/character create name:Rook")
    await table.fight(OGRE, begin=False, joining="approve")
    return table


def notices(outcome):
    """Return the messages of an outcome, other than the board."""
    return [message for message in outcome.messages if "Undo" not in message.labels and not message.edited]


@pytest.mark.parametrize("lines", [["/join"], ["click Join", "click Bring Crow"]])
async def test_a_request_is_one_message_with_the_ping_and_the_answers(lobby, lines):
    for line in lines:
        outcome = await lobby.do("eve", line)
    (notice,) = notices(outcome)
    assert "asks to join" in notice.text
    assert notice.pings == ("dn",)
    assert list(notice.labels) == ["Admit", "Decline", "Keep out", "Their sheet", "Withdraw"]


@pytest.mark.parametrize("answer", ["click Admit", "/dn admit", "click Decline", "/dn decline"])
async def test_an_answer_is_one_message_that_pings_the_member(lobby, answer):
    await lobby.do("eve", "/join")
    (notice,) = notices(await lobby.do("dn", answer))
    assert notice.pings == ("eve",)


async def test_only_the_member_who_asked_withdraws_the_request(lobby):
    await lobby.do("bo", "/join")
    await lobby.do("eve", "/join")
    assert "Only the member who asked" in await lobby.refused("bo", "click Withdraw")
    assert "takes back" in (await lobby.do("eve", "click Withdraw")).public
    await lobby.do("dn", "/dn admit")
    assert set((await lobby.state())["fighters"]) == {"Ogre", "Rook"}


async def test_a_removal_is_told_once_with_a_button_for_each_member_that_only_the_dn_can_use(lobby):
    for member in ("eve", "bo"):
        await lobby.do(member, "/join")
        await lobby.do("dn", "click Admit")
    removal = await lobby.do("dn", "/dn remove target:party")
    (notice,) = [message for message in notices(removal) if "Crow" in message.text]
    assert list(notice.labels) == ["Let them back: Crow", "Let them back: Rook"]
    assert "DN" in await lobby.refused("eve", "click Let them back: Crow")
    assert (await lobby.do("dn", "click Let them back: Crow")).pings == ("eve",)
    assert (await lobby.do("dn", "click Let them back: Rook")).pings == ("bo",)
