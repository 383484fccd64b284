"""Called checks."""

from dataclasses import replace

import pytest

from bot.practice.waiting import wait
from bot.rules import integrity
from bot.rules.refusal import Refusal
from tests.support.game import ARIA, LURKER, OGRE

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
CALL = {"moment": "/dn call capability:might", "drn": "/dn call capability:strength"}
HOUR = 3600


def call_messages(table, channel=None):
    """Return the public messages of the calls, oldest first."""
    return [message for message in table.messages(channel=channel) if "heck: " in message.text]


def call_text(table):
    """Return the text of the one call's message."""
    (message,) = call_messages(table)
    return message.text


def load_dice(table, *faces):
    """Have the next dice show these faces."""
    remaining = list(faces)
    table.bot.service.encounters._random_source = lambda sides: remaining.pop(0) - 1


@both_systems
async def test_one_message_fills_in_as_people_roll(table, rules):
    await table.make_party("ana", "ben", rules=rules)
    assert set((await table.do("dn", CALL[rules])).pings) == {"ana", "ben"}
    assert "2 yet to roll" in call_text(table)
    message_ids = [message.id for message in table.messages()]
    assert not (await table.do("ana", "click Roll")).pings
    assert "of 1 passed · 1 yet to roll" in call_text(table)
    await table.do("ben", "click Roll")
    assert "of 2 passed" in call_text(table)
    assert call_messages(table)[0].labels == []
    assert [message.id for message in table.messages()] == message_ids
    recap = (await table.do("ben", "/recap")).private
    assert recap.count("a check of") == 3


# Aria has Might 15, and in DRN Strength 12.
@pytest.mark.parametrize(
    ("rules", "options", "faces", "line"),
    [
        ("moment", "", [15], "passed: 15, needs 15 or less"),
        ("moment", "modifier:-2", [14], "failed: 14, needs 13 or less"),
        ("drn", "", [2], "passed: 14, needs 14 or more"),
        ("drn", "", [1], "failed: 13, needs 14 or more"),
        ("drn", "against:21 modifier:2", [6, 2], "passed: 21, needs 21 or more"),
    ],
)
async def test_a_check_is_judged_by_its_rules(table, rules, options, faces, line):
    await table.make_party("ana", rules=rules)
    await table.do("dn", f"{CALL[rules]} {options}")
    load_dice(table, *faces)
    await table.do("ana", "click Roll")
    assert line in call_text(table)


async def test_nobody_is_pinged_at_the_live_pace(table):
    await table.fight(ARIA, OGRE, pace="live")
    assert not (await table.do("dn", CALL["moment"])).pings


async def test_nobody_rolls_twice_or_for_another(table):
    await table.make_party("ana", "ben")
    await table.do("dn", CALL["moment"])
    assert "not asked of any fighter of yours" in await table.refused("cy", "click Roll")
    assert "Only the DN" in await table.refused("ana", "click Roll for the rest")
    assert "Roll for the rest" in await table.refused("dn", "click Roll")
    assert sorted(outcome.ok for outcome in await table.double_click("ana", "Roll")) == [False, True]
    text = call_text(table)
    await table.restart()
    assert "rolled for that check already" in await table.refused("ana", "click Roll")
    assert "only the DN can undo" in await table.refused("ana", "/undo")
    assert call_text(table) == text
    await table.do("dn", "click Roll for the rest")
    assert "of 2 passed" in call_text(table)


async def test_a_new_name_neither_dodges_a_roll_nor_earns_another(table):
    await table.make_party("ana", "ben")
    await table.do("dn", CALL["moment"])
    await table.do("ana", "/character edit stat:name value:Arya")
    await table.do("ana", "click Roll")
    await table.do("ana", "/character edit stat:name value:Aria")
    assert "already" in await table.refused("ana", "click Roll")


async def test_a_member_rolls_for_each_of_their_fighters_and_the_dn_for_their_own(table):
    await table.fight(ARIA, ARIA | {"name": "Cora", "at": "D2"}, OGRE)
    await table.do("dn", "/dn call capability:morale target:everyone")
    await table.do("dn", "click Roll")
    assert "of 1 passed · 2 yet to roll" in call_text(table)
    await table.do("ana", "click Roll")
    assert "of 3 passed" in call_text(table)


async def test_the_unlearned_are_unable_and_the_fallen_are_down(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/dn damage target:Bo amount:99")
    assert not (await table.do("dn", "/dn call capability:skullduggery")).pings
    assert "**Aria** is unable" in call_text(table)
    assert "**Bo** is down" in call_text(table)
    assert call_messages(table)[0].labels == []


@pytest.mark.parametrize("secret", ["true", "dn", "Blind"])
async def test_a_secret_call_tells_a_player_only_that_they_rolled(table, secret):
    await table.make_party("ana", "ben", rules="drn")
    await table.fight({"name": "Wolf"}, rules="drn")
    table.secrets.update(["777", "failed", "fails"])
    await table.do("dn", f"/dn call capability:strength against:777 modifier:47 secret:{secret}")
    readings = [(await table.do("ana", "click Roll")).private, await table.refused("ana", "click Results")]
    assert "**Aria** has rolled" in call_text(table)
    assert "needs 777" in (await table.do("dn", "click Roll for the rest")).private
    assert "0 of 2 passed" in (await table.do("dn", "click Results")).private
    readings.append((await table.do("ana", "/recap")).private)
    assert "in secret" in readings[-1]
    readings += [content.decode() for content in (await table.do("ana", "/encounter export")).files.values()]
    readings.append((await table.do("dn", "/undo")).public)
    for text in (*readings, call_text(table)):
        assert not any(word in text for word in ("777", "+47", "fail", "needs"))


async def test_the_hidden_roll_at_once_and_are_never_named(table):
    await table.fight(ARIA, OGRE, LURKER)
    table.secrets.add("Lurker")
    assert "Lurker" in (await table.do("dn", '/dn call capability:morale target:"Aria, Lurker"')).private
    assert "**1 yet to roll**" in call_text(table)
    await table.do("ana", "click Roll")
    assert "of 1 passed" in call_text(table)
    assert "Lurker" not in (await table.do("ana", "/recap")).private
    assert not (await table.do("dn", "/dn call capability:morale target:Lurker")).public


async def test_a_hidden_player_is_not_told_a_secret_result(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn hide target:Aria")
    assert "needs 15" in (await table.do("dn", "/dn call capability:might secret:true")).private
    recap = (await table.do("ana", "/recap")).private
    assert "in secret" in recap
    assert "needs" not in recap


async def test_the_deadline_rolls_for_the_absent_and_downtime_does_not_count(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/encounter options name:deadline value:1h")
    await table.do("dn", CALL["moment"])
    await wait(table, HOUR / 2)
    await table.do("ana", "click Roll")
    await table.restart(downtime=5 * HOUR)
    await wait(table, HOUR / 4)
    assert "1 yet to roll" in call_text(table)
    await wait(table, HOUR / 3)
    assert "of 2 passed" in call_text(table)
    assert "rolled at the deadline" in (await table.do("ben", "/recap")).private


async def test_a_call_waits_for_ever_once_the_deadline_is_off(table):
    await table.make_party("ana")
    await table.do("dn", "/encounter options name:deadline value:1h")
    await table.do("dn", CALL["moment"])
    await table.do("dn", "/encounter options name:deadline value:off")
    await wait(table, 2 * HOUR)
    assert "1 yet to roll" in call_text(table)


async def test_an_undone_call_has_no_button_and_its_old_one_rolls_no_later_call(table):
    await table.make_party("ana")
    await table.do("dn", CALL["moment"])
    old_button = table.control("ana", "Roll")
    await table.do("dn", "/undo")
    assert not any("Roll" in message.labels for message in table.messages())
    await table.do("dn", CALL["moment"])
    assert "taken back" in (await table.stale_click("ana", old_button)).private
    assert "1 yet to roll" in call_text(table)


async def test_the_dns_undo_of_a_roll_opens_the_call_again(table):
    await table.make_party("ana")
    await table.do("dn", CALL["moment"])
    await table.do("ana", "click Roll")
    await table.do("dn", "/undo")
    assert "1 yet to roll" in call_text(table)
    await table.do("ana", "click Roll")


async def test_five_calls_can_be_open_and_old_messages_keep_their_results(table):
    await table.make_party("ana")
    for _ in range(5):
        await table.do("dn", CALL["moment"])
    assert "At most 5" in await table.refused("dn", CALL["moment"])
    for _ in range(8):
        await table.do("ana", "click Roll")
        await table.do("dn", CALL["moment"])
    assert sum("of 1 passed" in message.text for message in call_messages(table)) == 8
    assert sum("Roll" in message.labels for message in call_messages(table)) == 5


async def test_a_call_holds_up_no_fight_and_outlasts_a_partys(table):
    await table.make_party("ana")
    await table.do("dn", CALL["moment"])
    await table.fight(OGRE)
    phase = (await table.state())["phase"]
    await table.do("ana", "/done")
    await table.do("dn", "/done")
    assert (await table.state())["phase"] != phase
    await table.do("dn", "/encounter end")
    await table.do("ana", "click Roll")
    assert "of 1 passed" in call_text(table)


async def test_a_call_closes_with_a_fight_that_has_no_party(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", CALL["moment"])
    await table.do("dn", "/encounter end")
    assert call_messages(table)[0].labels == []


async def test_a_failed_edit_is_tried_again(table):
    await table.make_party("ana")
    await table.do("dn", CALL["moment"])
    table.fail("PATCH", f"/channels/*/messages/{call_messages(table)[0].id}", times=5)
    await table.do("ana", "click Roll")
    await table.advance(120)
    assert "of 1 passed" in call_text(table)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("capability:juggling", "no capability called"),
        ("capability:might against:12", "Leave out against"),
        ("capability:might secret:maybe", "Write true"),
        ("capability:might target:Zed", "Zed"),
    ],
)
async def test_a_bad_call_is_refused(table, options, cause):
    await table.make_party("ana")
    assert cause in await table.refused("dn", f"/dn call {options}")


async def test_only_the_dn_calls(table):
    await table.make_party("ana")
    assert "Only this encounter's DN" in await table.refused("ana", CALL["moment"])


async def test_the_dn_calls_from_the_panel(table):
    await table.make_party("ana", rules="drn")
    await table.do("dn", "/dn panel")
    form = (await table.do("dn", "click Call for a check")).modal
    await table.submit("dn", form, {"What to check": "Dexterity", "Against": "16"})
    assert "Reach 16." in call_text(table)


async def test_the_form_for_a_call_takes_a_modifier_where_there_is_no_total(table):
    await table.make_party("ana")
    await table.do("dn", "/dn panel")
    form = (await table.do("dn", "click Call for a check")).modal
    await table.submit("dn", form, {"What to check": "Might", "Modifier": "−1"})
    assert "Modifier −1." in call_text(table)


async def test_a_call_in_a_thread_is_posted_and_filled_in_there(table):
    await table.make_party("ana")
    thread = table.add_thread("cellar")
    await table.do("dn", CALL["moment"], thread)
    await table.do("ana", "click Roll", thread)
    assert "of 1 passed" in call_messages(table, thread)[0].text
    assert not call_messages(table)


async def test_a_call_that_discord_refuses_is_posted_plainly_and_can_be_rolled(table):
    await table.make_party("ana")
    table.blocked_words["Might"] = 200000
    await table.do("dn", CALL["moment"])
    await table.do("ana", "click Roll")
    table.blocked_words.clear()
    assert "needs 15 or less" in (await table.do("ana", "/recap")).private


async def test_an_open_call_outlasts_the_export_and_import_of_its_campaign(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", CALL["moment"])
    files = (await table.do("admin", "/campaign export")).files
    await table.do("admin", f"/campaign import file:{next(iter(files))} replace:true", files=files)
    await table.do("ana", "click Roll")
    assert "of 1 passed" in call_messages(table)[-1].text


@pytest.mark.parametrize("edit", [{"modifier": 100}, {"window": 10**6}, {"capability": "a\nb"}, {"number": 0}])
async def test_a_state_with_an_impossible_call_is_refused(table, edit):
    await table.fight(ARIA, OGRE)
    await table.do("dn", CALL["moment"])
    encounter_id = int(table.control("ana", "Roll").custom_id.split(":")[2], 16)
    encounter = await table.bot.service.encounters.get_by_id(encounter_id)
    integrity.validate_state(encounter.system, encounter.fight)
    fight = encounter.fight.draft()
    fight.calls = (replace(fight.calls[0], **edit),)
    with pytest.raises(Refusal, match="calls"):
        integrity.validate_state(encounter.system, fight)
