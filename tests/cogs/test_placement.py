"""Where messages go: the board is the last public one, and beneath it is a member's one panel."""

import pytest

from tests.support.game import ARIA, LURKER, OGRE

BRAN = ARIA | {"name": "Bran", "player": "bo", "at": "E2"}
TOUGH_OGRE = OGRE | {"life": 500}
PACES = ["chat", "live"]


def private_messages(table, member):
    """Return the private messages that a member has in the channel, oldest first."""
    return [message for message in table.messages(member) if message.ephemeral]


def is_board_last(table):
    return table.messages()[-1].id == table.board().id


def limited_requests(table, since):
    """Return the method of each request after the first `since` that counts towards Discord's rate limit."""
    return [request.split()[0] for request in table.requests[since:] if " /channels/" in request]


async def open_panel(table, member="ana"):
    """Tap Act on the board, and return the panel that opens."""
    act = next(control for control in table.board().controls if control.label == "Act")
    assert (await table.stale_click(member, act)).ok
    return table.messages(member)[-1]


# The board


@pytest.mark.parametrize("pace", PACES)
@pytest.mark.parametrize(
    ("member", "line"),
    [
        ("ana", "/strike target:Ogre"),
        ("dn", "/dn damage target:Ogre amount:1"),
        ("cy", "/roll dice:1d20"),
        ("cy", "/roll dice:1d20 secret:me"),
        ("dn", "/encounter end"),
    ],
)
async def test_the_board_moves_beneath_whatever_the_bot_posts_and_pings_nobody_again(table, pace, member, line):
    await table.fight(ARIA, BRAN | {"at": "C4", "facing": "N"}, TOUGH_OGRE, to="melee", pace=pace)
    old_board = table.board()
    assert (await table.do(member, line)).pings == ()
    assert is_board_last(table)
    assert table.board().id != old_board.id


async def test_a_roll_leaves_the_board_of_a_fight_that_is_over(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/encounter end")
    board = table.board()
    await table.do("ana", "/roll dice:1d20")
    assert table.board().id == board.id


async def test_a_narrated_step_costs_a_new_board_and_the_deletion_of_the_old_one(table):
    await table.fight(ARIA, BRAN, TOUGH_OGRE, to="melee", pace="live")
    await open_panel(table)
    since = len(table.requests)
    await table.do("ana", "click Strike Ogre")
    assert limited_requests(table, since) == ["POST", "DELETE"]


@pytest.mark.parametrize(("pace", "pings"), [("chat", ("ana",)), ("live", ())])
async def test_a_reminder_comes_at_either_pace_and_the_board_follows_it(table, pace, pings):
    await table.fight(ARIA, OGRE, pace=pace, deadline="60s")
    assert (await table.advance(48)).pings == pings
    assert "The deadline is" in table.messages()[-2].text
    assert is_board_last(table)


@pytest.mark.parametrize("line", ["/roll dice:1d20", "/parley say:Hello"])
async def test_a_move_of_the_board_that_a_stop_cut_short_is_finished_by_the_next_run(table, line):
    await table.fight(ARIA, OGRE, pace="live")
    table.fail("POST", "/channels/*/messages", status=500, times=1)
    await table.do("ana", line)
    assert not is_board_last(table)
    await table.restart()
    await table.advance(4)
    assert is_board_last(table)


async def test_downtime_alone_does_not_move_the_board(table):
    await table.fight(ARIA, OGRE, deadline="1d")
    board = table.board()
    await table.advance(30)
    await table.restart(downtime=3600)
    await table.advance(4)
    assert table.board().id == board.id
    assert table.board().text != board.text


# Panels


@pytest.mark.parametrize("pace", PACES)
async def test_after_a_step_the_next_panel_is_beneath_the_narration_and_the_board(table, pace):
    await table.fight(ARIA, TOUGH_OGRE, to="melee", pace=pace)
    await table.do("dn", "/dn auto")
    await open_panel(table)
    await table.do("ana", "click Strike Ogre")
    *_, narration, board, panel = table.messages("ana")
    assert "Ogre" in narration.text
    assert board.id == table.board().id
    assert "Done" in panel.labels
    assert private_messages(table, "ana") == [panel]


@pytest.mark.parametrize("pace", PACES)
async def test_a_panel_with_nothing_more_to_choose_is_deleted(table, pace):
    await table.fight(ARIA, BRAN, OGRE, pace=pace)
    before = await open_panel(table)
    assert "Done" in before.labels
    assert (await table.do("ana", "click Done")).private == ""
    assert private_messages(table, "ana") == []


@pytest.mark.parametrize(("others", "has_panel"), [([], False), ([BRAN | {"player": "ana"}], True)])
async def test_a_plan_leaves_a_panel_only_if_the_round_has_not_run(table, others, has_panel):
    await table.fight(ARIA, *others, TOUGH_OGRE | {"damage": "1"})
    await table.do("dn", "/dn auto")
    await table.do("ana", "click Plan")
    plan = next(control for control in table.messages("ana")[-1].controls if ":setplan:" in control.custom_id)
    assert (await table.stale_click("ana", plan)).ok
    assert ((await table.state())["round"] == 1) == has_panel
    assert any(message.labels for message in private_messages(table, "ana")) == has_panel


async def test_a_panel_that_cannot_be_deleted_keeps_a_button_that_leads_on(table):
    await table.fight(ARIA, BRAN, OGRE)
    await open_panel(table)
    table.fail("DELETE", "/webhooks/*", status=403, code=50013, times=None)
    await table.do("ana", "click Done")
    assert (await table.state())["waiting"] == ["Bran"]
    (leftover,) = private_messages(table, "ana")
    assert leftover.labels == ["Act"]
    assert "Aria" in (await table.stale_click("ana", leftover.controls[0])).private


async def test_the_dns_panel_comes_back_beneath_the_board(table):
    await table.fight(ARIA, OGRE, begin=False)
    for label in ("Begin", "Next"):
        *_, board, panel = table.messages("dn")
        assert (board.id, [panel]) == (table.board().id, private_messages(table, "dn"))
        assert any(offered.startswith(label) for offered in panel.labels)
        await table.do("dn", f"click {label}")


async def test_the_next_panel_still_comes_if_the_board_cannot_be_sent(table):
    await table.fight(ARIA, OGRE, begin=False)
    table.fail("POST", "/channels/*/messages", status=500, times=None)
    await table.do("dn", "click Begin")
    (panel,) = private_messages(table, "dn")
    assert "Pause" in panel.labels


@pytest.mark.parametrize("line", ["click Act", "click Plan", "click Map", "/status", "/map", "/recap"])
async def test_opening_a_panel_deletes_the_members_earlier_one_and_nobody_elses(table, line):
    await table.fight(ARIA, BRAN, OGRE)
    others = await open_panel(table, "bo")
    earlier = await open_panel(table)
    await table.do("bo", "/roll dice:1d6")
    await table.do("ana", line)
    (panel,) = private_messages(table, "ana")
    assert panel.id != earlier.id
    assert private_messages(table, "bo") == [others]


async def test_sheets_do_not_pile_up(table):
    await table.fight(ARIA, OGRE)
    await table.do("ana", "click Sheet")
    await table.do("ana", "click Sheet")
    assert sum("Life Force" in message.text for message in private_messages(table, "ana")) == 1


async def test_a_panel_whose_token_has_expired_is_left_alone(table):
    await table.fight(ARIA, OGRE)
    await open_panel(table)
    await table.advance(16 * 60)
    since = len(table.requests)
    await open_panel(table)
    assert len(private_messages(table, "ana")) == 2
    assert not [request for request in table.requests[since:] if request.startswith("DELETE")]


async def test_a_stale_tap_replaces_its_panel_even_after_a_restart(table):
    await table.fight(ARIA, TOUGH_OGRE, to="melee")
    await open_panel(table)
    await table.do("dn", "/encounter next")
    await table.restart()
    assert "has passed" in await table.refused("ana", "click Strike Ogre")
    assert private_messages(table, "ana") == table.messages("ana")[-1:]


async def test_a_refusal_leaves_the_panel_and_replaces_the_last_refusal(table):
    await table.fight(ARIA, OGRE, to="melee")
    panel = await open_panel(table)
    await table.refused("ana", "/strike target:Nobody")
    await table.refused("ana", "/strike target:Somebody")
    still_open, refusal = private_messages(table, "ana")
    assert still_open == panel
    assert "Somebody" in refusal.text


async def test_a_script_can_click_a_panel_that_another_has_replaced(table):
    await table.fight(ARIA, TOUGH_OGRE, to="melee")
    await table.do("ana", "click Act")
    await table.do("ana", "/map")
    assert "Aria" in (await table.do("ana", "pick Strike Ogre")).public
    assert len(private_messages(table, "ana")) <= 1


# What the member is told in private


async def test_the_dns_orders_are_told_once_and_their_acknowledgements_do_not_pile_up(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn damage target:Aria amount:1")
    outcome = await table.do("dn", "/dn damage target:Aria amount:2")
    assert "27/30" in outcome.public
    assert not outcome.private
    assert [message.text for message in private_messages(table, "dn") if not message.labels] == []


async def test_the_dn_is_told_the_exact_health_that_the_channel_hears_as_a_word(table):
    await table.fight(ARIA, OGRE)
    outcome = await table.do("dn", "/dn damage target:Ogre amount:11")
    assert "19/30" not in outcome.public
    assert outcome.private == "❤️ Health left: **Ogre** 19/30"


async def test_a_secret_order_is_told_in_private_and_leaves_the_board_where_it_is(table):
    await table.fight(ARIA, OGRE, LURKER)
    board = table.board()
    outcome = await table.do("dn", "/dn damage target:Lurker amount:1")
    assert "Lurker" in outcome.private
    assert (outcome.public, table.board().id) == ("", board.id)


@pytest.mark.parametrize("pace", PACES)
@pytest.mark.parametrize("line", ["click Done", "/done"])
async def test_done_is_no_message_and_the_board_is_edited_in_place(table, pace, line):
    await table.fight(ARIA, BRAN, OGRE, pace=pace)
    message_ids = [message.id for message in table.messages()]
    since = len(table.requests)
    assert (await table.do("ana", line)).private == ""
    assert [message.id for message in table.messages()] == message_ids
    assert limited_requests(table, since) == ["PATCH"]


async def test_a_panel_with_nothing_posted_beneath_it_is_edited_in_place(table):
    await table.fight(ARIA, BRAN | {"player": "ana"}, OGRE, pace="live")
    before = await open_panel(table)
    await table.do("ana", "click Done")
    (after,) = private_messages(table, "ana")
    assert after.id == before.id
    assert "Bran" in after.text


async def test_a_panel_that_the_board_had_moved_beneath_is_sent_anew(table):
    await table.fight(ARIA, BRAN | {"player": "ana"}, OGRE, pace="live")
    done = next(control for control in (await open_panel(table)).controls if control.label == "Done")
    await table.do("cy", "/roll dice:1d6")
    await table.stale_click("ana", done)
    assert private_messages(table, "ana") == table.messages("ana")[-1:]


@pytest.mark.parametrize("line", ["/undo", "/done", "/strike target:Ogre"])
async def test_a_members_own_step_deletes_the_panel_that_it_outdates_and_nobody_elses(table, line):
    await table.fight(ARIA, BRAN | {"at": "D3"}, TOUGH_OGRE, to="melee")
    await table.do("ana", "/parley say:Yield!")
    panel = await open_panel(table)
    other_panel = await open_panel(table, "bo")
    await table.do("ana", line)
    assert panel.id not in [message.id for message in private_messages(table, "ana")]
    assert other_panel.id in [message.id for message in private_messages(table, "bo")]


async def test_lookups_replace_each_other_and_leave_the_panel(table):
    await table.fight(ARIA, OGRE)
    panel = await open_panel(table)
    for line in ("/rules", "/character show", "/rules topic:DAR", "/rules topic:Beats"):
        await table.do("ana", line)
    first, last = private_messages(table, "ana")
    assert first.id == panel.id
    assert "Moving costs" in last.text
