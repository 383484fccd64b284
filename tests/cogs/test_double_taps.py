"""A second tap within a second passes and undoes nothing, and an old Join panel seats no second fighter."""

import pytest

from tests.support.game import ARIA, OGRE, Game

BRAN = ARIA | {"name": "Bran", "player": "bo", "at": "E2"}
FAR_OGRE = OGRE | {"at": "K9"}


@pytest.fixture
async def guarded_table(tmp_path):
    """A fight in which the foes act by themselves, at a table that guards against double taps."""
    async with Game(tmp_path, double_tap_guard=True) as table:
        await table.fight(ARIA, FAR_OGRE, pace="live")
        await table.do("dn", "/dn auto")
        yield table


@pytest.mark.parametrize(
    ("member", "opening", "first", "second"),
    [
        ("ana", "/status", "Done", "Done"),
        ("ana", "click Act", "Done", "Done"),
        ("ana", "click Act", "Done", "Pass this Moment"),
        ("ana", "click Act", "Pass this Moment", "Done"),
        ("dn", "/dn panel", "Next", "Next"),
        ("dn", "/dn panel", "Pause", "Resume"),
    ],
)
async def test_a_second_tap_counts_only_after_a_second(guarded_table, member, opening, first, second):
    table = guarded_table
    await table.do(member, opening)
    await table.do(member, f"click {first}")
    await table.advance(0.9)
    assert "double tap" in await table.refused(member, f"click {second}")
    await table.advance(0.2)
    await table.do(member, f"click {second}")


async def test_a_double_tap_on_undo_takes_back_one_step(guarded_table):
    table = guarded_table
    for _ in range(2):
        await table.do("dn", "/dn damage target:Ogre amount:1")
    await table.do("dn", "click Undo")
    await table.advance(0.25)
    assert "double tap" in await table.refused("dn", "click Undo")
    assert (await table.of("Ogre"))["life"] == 29


async def test_a_tap_that_was_stale_does_not_make_the_next_a_double_tap(guarded_table):
    table = guarded_table
    old_done = table.control("ana", "Done")
    await table.do("dn", "/encounter next")
    assert not (await table.stale_click("ana", old_done)).ok
    await table.do("ana", "click Done")


async def test_rate_limits_turn_the_guard_on_for_each_member_separately(tmp_path):
    async with Game(tmp_path, rate_limits=True) as table:
        await table.fight(ARIA, BRAN, FAR_OGRE)
        outcomes = await table.together(("ana", "click Done"), ("bo", "click Done"), ("bo", "click Done"))
        assert [outcome.ok for outcome in outcomes] == [True, True, False]
        assert "double tap" in outcomes[-1].private


async def test_the_guard_is_off_where_rate_limits_are(table):
    await table.fight(ARIA, FAR_OGRE)
    await table.do("dn", "/dn auto")
    await table.do("ana", "click Done")
    await table.do("ana", "click Done")
    assert (await table.state())["phase"] == "movement"


async def test_an_old_join_panel_seats_no_second_fighter_but_a_fresh_one_does(table):
    await table.fight(OGRE, begin=False)
    await table.do("bo", "click Join")
    old_choice = next(control for control in table.messages("bo")[-1].controls if control.label != "New Knight")
    await table.do("bo", "click New Knight")
    assert not (await table.stale_click("bo", old_choice)).ok
    assert len((await table.state())["fighters"]) == 2
    await table.do("bo", "click Join")
    await table.do("bo", f"click {old_choice.label}")
    assert len((await table.state())["fighters"]) == 3
