"""What an undo does to secrets, buttons, seats and the log."""

import json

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
    assert "~~👣 **Aria** moves 3 hexes to C5" in (await table.do("dn", "/undo")).public


async def test_undoing_a_step_from_before_a_member_claimed_their_fighter_leaves_it_theirs(table):
    files = {"test.json": json.dumps({"fighter": [ARIA, FAR_OGRE]}).encode()}
    await table.do("dn", "/encounter start file:test.json", files=files)
    await table.do("dn", "/encounter begin")
    await table.do("ana", "/status")
    await table.do("dn", "/undo")
    assert (await table.do("dn", "/encounter begin")).pings == ("ana",)
