"""What an undo does to secrets, buttons, seats and the log."""

import json
from dataclasses import replace

import pytest

from bot.rules.commands import SetPlan
from bot.rules.state import Plan, Seat
from bot.service.caller import Caller
from bot.service.errors import DuplicateAction
from tests.service.stored import run_sql
from tests.support.game import ARIA, LURKER, OGRE

FAR_OGRE = OGRE | {"at": "C9"}


async def test_undoing_a_reveal_does_not_name_the_fighter_that_is_hidden_again(table):
    await table.fight(ARIA, OGRE, LURKER)
    await table.do("dn", "/dn reveal target:Lurker")
    undone = await table.do("dn", "/undo")
    assert "undoes the last step" in undone.public
    assert "Lurker" not in undone.public


async def test_a_button_from_an_undone_phase_does_nothing_in_the_phase_that_takes_its_place(table):
    await table.fight(ARIA, FAR_OGRE)
    await table.do("dn", "/encounter next to:missile")
    await table.do("dn", "/encounter next to:movement")
    done = table.control("ana", "Done")
    await table.do("dn", "/undo")
    before = await table.state()
    assert before["waiting"] == ["Aria"]
    await table.stale_click("ana", done)
    assert await table.state() == before


async def test_undoing_a_secret_step_leaves_the_players_buttons_working(table):
    await table.fight(ARIA, OGRE, LURKER)
    await table.do("dn", "/dn place target:Lurker at:A9")
    done = table.control("ana", "Done")
    await table.do("dn", "/undo")
    await table.stale_click("ana", done)
    assert "Aria" not in (await table.state())["waiting"]


async def test_the_log_leaves_out_what_was_undone(table):
    await table.fight(ARIA, OGRE)
    await table.do("ana", "/parley say:Greetings")
    await table.do("ana", "/parley say:Blunder")
    await table.do("ana", "/undo")
    log = (await table.do("dn", "/encounter export")).files["log.txt"].decode()
    assert "Greetings" in log
    assert "Blunder" not in log


async def test_undoing_a_plan_that_ran_strikes_out_what_the_channel_saw_of_it(table):
    await table.fight(ARIA, FAR_OGRE, to="movement")
    await table.do("ana", "/plan move:C5")
    assert "**Aria** moves 3 hexes to C5.~~" in (await table.do("dn", "/undo")).public


async def test_undoing_a_step_from_before_a_member_claimed_their_fighter_leaves_it_theirs(table):
    files = {"test.json": json.dumps({"fighter": [ARIA, FAR_OGRE]}).encode()}
    await table.do("dn", "/encounter start file:test.json", files=files)
    await table.do("dn", "/encounter begin")
    await table.do("ana", "/status")
    await table.do("dn", "/undo")
    assert (await table.do("dn", "/encounter begin")).pings == ("ana",)


async def test_an_ended_fight_keeps_its_history_until_the_channels_next_fight(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn damage target:Ogre amount:5")
    for line in ("/encounter end", "/undo", "/undo"):
        await table.do("dn", line)
    assert (await table.of("Ogre"))["life"] == 30
    await table.do("dn", "/encounter end")
    await table.fight(ARIA, OGRE, begin=False)
    assert run_sql(table, "SELECT count(*) FROM snapshots GROUP BY encounter") == [(1,), (1,)]


async def test_a_tap_that_was_undone_can_be_made_again_but_a_double_tap_acts_once(table):
    await table.fight(ARIA, FAR_OGRE, begin=False)
    encounters = table.bot.service.encounters
    ana = Caller(table.guild, run_sql(table, "SELECT channel FROM encounters")[0][0], Seat(table.member("ana").id))

    async def tap(interaction):
        await encounters.act(replace(ana, interaction=interaction, token="1:button"), SetPlan(plan=Plan(move="C5")))

    await tap(101)
    with pytest.raises(DuplicateAction):
        await tap(102)
    await table.do("ana", "/undo")
    with pytest.raises(DuplicateAction):
        await tap(101)
    await tap(103)
    await table.do("ana", "/undo")
    with pytest.raises(DuplicateAction):
        await tap(101)


async def test_a_plan_can_be_tapped_after_another_was_tapped_and_undone(table):
    await table.fight(ARIA, FAR_OGRE, begin=False)
    for _ in range(3):
        await table.do("ana", "/plan")
        await table.do("ana", "click Stand and attack Ogre")
        await table.do("ana", "/undo")
    assert run_sql(table, "SELECT count(*) FROM steps WHERE undone AND command LIKE 'SetPlan%'") == [(3,)]
