"""Plays whole fights by taps alone, and tests stale and double taps."""

import random
from unittest.mock import patch

import pytest

from bot.rules import prompt
from bot.service.starting import built_in_scenarios
from tests.cogs.fighters import BRAN, FAR_OGRE
from tests.support.game import ARIA, LURKER, OGRE, Game

BRAN_IN_MELEE = BRAN | {"at": "D2"}
# Taps that would end the game, swell it, or leave it to play itself.
AVOIDED_LABELS = ("End the fight", "Pause", "Add ", "Run all", "Repeat", "Pass this", "Next", "Keep away", "Hold still")


def usable_controls(outcome, member):
    """Return the controls worth tapping on the last private panel that an outcome showed the member."""
    panels = [message for message in outcome.messages if message.only_for == member and message.controls]
    if not panels:
        return []
    enabled = [control for control in panels[-1].controls if not control.disabled]
    playing = [control for control in enabled if not control.custom_id.startswith("hm:tools:")]
    return [control for control in playing if not control.label.startswith(AVOIDED_LABELS)]


def is_attack(control):
    """Return whether a control strikes a foe or closes with one."""
    return "to hit" in control.description or control.label.startswith("Close with")


def first_awaited_member(board_text):
    """Return a member that the board is waiting for, a player before the DN, or None if it waits for nobody."""
    _, _, after = board_text.partition("Waiting for")
    waiting_line, _, _ = after.partition("\n")
    for member in ("ana", "bo", "dn"):
        if f"@{member}" in waiting_line:
            return member
    return None


async def tap_through(table, member, rng):
    """Tap Act, then anything on offer, until the panel has nothing more. Attacks are favoured, so that fights end."""
    outcome = await table.do(member, "click Act")
    for _ in range(12):
        offered = usable_controls(outcome, member)
        if not offered:
            return
        attacks = [control for control in offered if is_attack(control)]
        control = rng.choice(attacks if attacks and rng.random() < 0.7 else offered)
        outcome = await table.stale_click(member, control)
        if outcome.modal:
            outcome = await table.submit(member, outcome.modal, {"What you say": "Have at you!"})
        assert outcome.ok, f"{control.label}: {outcome.private}"


@pytest.mark.parametrize(
    "scenario", [key for key, (_, table) in built_in_scenarios().items() if "explore" not in table]
)
async def test_a_whole_fight_by_random_taps_is_never_refused(tmp_path, scenario):
    system, document = built_in_scenarios()[scenario]
    rng = random.Random(scenario)
    async with Game(tmp_path) as table:
        await table.do("dn", "/status")
        if system.key != "moment":
            await table.do("dn", "click Other rules")
        await table.do("dn", f"click {document['name']}")
        for member in ("ana", "bo"):
            panel = await table.do(member, "click Join")
            await table.do(member, f"click {panel.messages[0].labels[0]}")
        await table.do("dn", "click Begin")
        for _ in range(600):
            board = table.board().text
            if "🏆" in board:
                break
            if member := first_awaited_member(board):
                await tap_through(table, member, rng)
            else:
                await table.do("dn", "click Act")
                await table.do("dn", "click Resume" if "Paused" in board else "click Next")
        assert "🏆" in table.board().text
        await table.do("dn", "/dn panel")
        ending = await table.do("dn", "click End the fight")
        if "Still standing, hidden" in ending.private:
            ending = await table.do("dn", "click Yes, end it")
        assert "is over" in ending.public


async def test_a_strike_and_closing_each_take_act_and_one_choice(table):
    await table.fight(ARIA, FAR_OGRE, to="movement")
    await table.do("ana", "click Act")
    await table.do("ana", "click Close with Ogre")
    await table.do("dn", "click Done")
    panel = await table.do("ana", "click Act")
    # 14 in 20, for 2d6 + 3 + 3 − 2.
    assert "70% to hit · 7.7 damage" in panel.private
    assert "to fell" not in panel.private
    assert "Aria" in (await table.do("ana", "click Strike Ogre")).public


async def test_suggestions_let_a_player_weigh_reckless_against_a_plain_strike(table):
    await table.fight(ARIA, OGRE | {"life": 16}, to="melee", reckless=True)
    assert list(await table.suggest("ana", "/strike", "target")) == ["Ogre · 70% to hit · 7.7 damage"]
    (reckless,) = await table.suggest("ana", "/strike", "option", target="Ogre")
    assert "50% to hit · 9.0 damage" in reckless
    # Only double sixes do 16: 0.7 / 36.
    assert "2% to fell" in next(iter(await table.suggest("dn", "/strike", "target", as_="Aria")))
    await table.do("ana", '/strike target:"Ogre · 70% to hit · 7.7 damage"')


async def test_a_move_step_by_step_previews_its_path(table):
    await table.fight(ARIA, FAR_OGRE, to="movement")
    await table.do("ana", "click Act")
    for label in ("Step by step", "⬇️ S", "↘️ SE", "↘️ SE", "Back"):
        preview = await table.do("ana", f"click {label}")
    assert "C2 → C3 → D3\n2 Beats spent, 8 left" in preview.private
    await table.do("ana", "click Go")
    assert (await table.of("Aria"))["at"] == "D3"


async def test_the_dn_orders_all_goblins_at_once_and_one_undo_takes_it_back(table):
    goblins = OGRE | {"name": "Goblin", "at": "C8", "count": 3}
    await table.fight(ARIA, goblins, OGRE | {"at": "L10"}, to="movement")
    await table.do("ana", "/done")
    before = await table.state()
    await table.do("dn", "click Act")
    moved = await table.do("dn", "click Each Goblin: close in and attack")
    assert "**Goblin**, **Goblin 2** and **Goblin 3** move." in moved.public
    assert (await table.state())["waiting"] == ["Ogre"]
    await table.do("dn", "click Undo")
    assert await table.state() == before


async def test_the_dn_answers_fast_talk_and_reveals_by_tap(table):
    await table.fight(ARIA | {"persuasion": 14}, FAR_OGRE, LURKER)
    await table.do("dn", "/dn auto")
    await table.do("ana", "click Act")
    # The automatic ogre waits for the answer.
    assert (await table.do("ana", "click Try Fast Talk")).pings == ("dn",)
    await table.do("dn", "/dn panel")
    assert "truce" in (await table.do("dn", "click Accept the Fast Talk")).public
    await table.do("dn", "click Lurker")
    assert "revealed" in (await table.do("dn", "click Reveal")).public


async def test_panels_page_through_a_hundred_fighters(tmp_path):
    horde = OGRE | {"name": "*_" * 14, "at": "M12", "count": 99}
    async with Game(tmp_path, pictures=True) as table:
        await table.fight(ARIA | {"at": "M2"}, horde, size="30x30", to="missile", quick_shot=True)
        assert list(table.board().files) == ["map.png"]
        targets = set()
        panel = await table.do("ana", "click Act")
        for _ in range(8):
            targets |= {label for label in panel.messages[0].labels if label.startswith("Shoot")}
            panel = await table.do("ana", "click More choices")
        assert len(targets) > 50
        assert (await table.do("ana", "/status")).private.count("unhurt ·") == 99
        for member, line in [("ana", "/map"), ("ana", "/plan"), ("ana", "/done until:moment"), ("dn", "click Act")]:
            await table.do(member, line)
        assert len(await table.suggest("dn", "/dn damage", "target")) == 25
        await table.do("dn", "/dn auto")
        await table.do("ana", "/recap")
        await table.do("dn", "/encounter end")


async def test_buttons_survive_a_restart(table):
    await table.fight(ARIA, OGRE, to="melee")
    await table.restart()
    await table.do("ana", "click Act")
    await table.restart()
    await table.do("ana", "click Strike Ogre")
    assert (await table.state())["side"] == "foe"


@pytest.mark.parametrize("label", ["Act", "Done", "Undo", "Shoot Ogre"])
@pytest.mark.parametrize(
    "lines_since",
    [["/encounter next"], ["/encounter next", "/undo"], ["/encounter end"], ["/encounter end", "/encounter start"]],
)
async def test_an_old_button_says_so_and_offers_the_current_choices(table, label, lines_since):
    await table.fight(ARIA, FAR_OGRE, to="missile")
    await table.do("ana", "click Act")
    old_control = table.control("ana", label)
    for line in lines_since:
        await table.do("dn", line)
    before = await table.state()
    late = await table.stale_click("ana", old_control)
    assert (late.ok, late.public, await table.state()) == (False, "", before)
    assert "That moment has passed" in late.private
    assert late.messages[0].controls


@pytest.mark.parametrize(
    ("member", "opening", "label"),
    [
        ("ana", "click Act", "Strike Ogre"),
        ("ana", "/status", "Done"),
        ("dn", "/dn panel", "Add Rat"),
        ("dn", "/status", "Undo"),
    ],
)
async def test_a_double_tap_is_one_action(table, member, opening, label):
    await table.fight(ARIA, BRAN_IN_MELEE, OGRE, to="melee")
    await table.do(member, opening)
    first, second = await table.double_click(member, label)
    assert sorted((first.ok, second.ok)) == [False, True]


async def test_two_players_strike_the_last_foe_at_once(table):
    await table.fight(ARIA, BRAN_IN_MELEE, OGRE | {"life": 1}, to="melee", hand_dice=True)
    line = '/strike target:Ogre rolled:"1 1 1"'
    first, second = await table.together(("ana", line), ("bo", line))
    assert (first.ok, second.ok) == (True, False)
    assert "down already" in second.private


async def test_only_the_dn_opens_the_dns_panel(table):
    await table.fight(ARIA, OGRE, LURKER, begin=False)
    assert "Lurker" not in await table.refused("ana", "click DN")


async def test_a_pick_is_rehearsed_once_while_the_fight_stands_still(table):
    await table.fight(ARIA, OGRE, to="melee")
    await table.do("ana", "click Act")
    with patch.object(prompt, "rehearse", side_effect=prompt.rehearse) as rehearse:
        await table.do("ana", "click Strike Ogre")
    assert [call.args[2].target for call in rehearse.call_args_list] == ["Ogre"]
