"""What the channel is told of a step: each thing once, outcome first, and a term explained when it first matters."""

import json
import re

import pytest

from bot.rules.common.events import Moved
from bot.rules.common.wording import moves_text
from bot.rules.richtext import to_plain
from tests.cogs.fighters import FAR_OGRE
from tests.support.game import ARIA, LURKER, OGRE

RATS = [OGRE | {"name": f"Rat {number}", "at": f"K{number}", "life": 3} for number in (1, 3, 5, 7, 9)]
BRAM = {"name": "Bram", "side": "party", "player": "ana", "at": "C2", "hp": 200, "attack": 11, "weapons": ["sword"]}
RAIDER = {"name": "Raider", "at": "C3", "hp": 200, "weapons": ["axe"]}
HIT = '/strike as:Aria target:Ogre rolled:"9 3 4"'
each_system = pytest.mark.parametrize(("rules", "fighters"), [("moment", (ARIA, OGRE)), ("drn", (BRAM, RAIDER))])


def step_messages(outcome):
    """Return the text of each public message that tells of a step. The board and the panels have controls."""
    public = [message for message in outcome.messages if not message.only_for and not message.edited]
    return [message.text for message in public if message.embeds and not message.controls]


def step_message(outcome):
    """Return the text of a step's message, which must be its only one."""
    (text,) = step_messages(outcome)
    return text


async def test_a_whole_moment_is_one_message_with_a_title_for_each_phase(table):
    await table.fight(ARIA, FAR_OGRE, *RATS, to="missile")
    await table.do("dn", "/dn auto")
    text = step_message(await table.do("ana", '/plan strike:Ogre weapon:"short bow" move:Ogre'))
    lines = text.split("\n")
    assert [line for line in lines if line.startswith("Moment")] == [
        "Moment 1 · Missile",
        "Moment 1 · Movement",
        "Moment 1 · Melee",
    ]
    assert text.count("short bow") == 1
    assert len([line for line in lines if " move" in line and not line.startswith("-#")]) == 1


async def test_what_follows_a_members_own_attack_goes_under_its_round(table):
    await table.fight(BRAM, RAIDER, rules="drn")
    await table.do("dn", "/dn auto")
    own, _, following = step_message(await table.do("ana", "/strike target:Raider")).partition("\nRound 1\n")
    assert "-# sword ·" in own and "**Raider**" in following.split("\n")[0]
    assert "is up" not in own + following


@each_system
@pytest.mark.parametrize("pace", ["chat", "live"])
async def test_done_is_no_message_but_the_log_has_it(table, rules, fighters, pace):
    await table.fight(*fighters, rules=rules, pace=pace)
    assert step_messages(await table.do("ana", "/done")) == []
    assert f"{fighters[0]['name']} is done." in (await table.do("ana", "/encounter export")).files["log.txt"].decode()


async def test_a_term_is_explained_once_and_again_if_that_was_undone(table):
    await table.fight(ARIA, OGRE, to="melee")
    assert "DAR is armour" in (await table.do("dn", HIT)).public
    await table.do("dn", "/undo")
    assert "DAR is armour" in (await table.do("dn", HIT)).public
    answer = step_message(await table.do("dn", '/strike as:Ogre target:Aria rolled:"1 3 3 3 3"'))
    assert "− 5 DAR" in answer and "DAR is armour" not in answer


async def test_a_secret_does_not_use_up_an_explanation(table):
    await table.fight(ARIA, OGRE, LURKER)
    await table.do("dn", "/dn condition target:Lurker condition:held")
    assert "The held cannot" in (await table.do("dn", "/dn condition target:Ogre condition:held")).public


async def test_the_opposed_roll_is_explained_once(table):
    await table.fight(BRAM, RAIDER, rules="drn")
    assert "the higher total wins" in (await table.do("ana", "/strike target:Raider")).public
    assert "the higher total wins" not in (await table.do("dn", "/strike target:Bram")).public


@pytest.mark.parametrize("words", ["-# small", "x\n-# small"])
async def test_a_members_words_never_become_small_print(table, words):
    scenario = json.dumps({"about": words, "name": "-# small"}).encode()
    started = await table.do("dn", "/encounter start file:s.json", files={"s.json": scenario})
    assert not any(line.startswith("-#") for line in step_message(started).split("\n"))


async def test_an_undo_strikes_out_all_that_it_takes_back(table):
    await table.fight(ARIA, OGRE, RATS[0], LURKER)
    await table.do("dn", '/dn damage target:"Ogre, Rat 1, Lurker" amount:3')
    _, heading, *lines = step_message(await table.do("dn", "/undo")).split("\n")
    assert heading == "Taken back:"
    assert all(line.startswith("~~") and line.endswith("~~") for line in lines)
    ogre_hurt, rat_hurt, rat_down = lines
    assert "Ogre** takes" in ogre_hurt and "Rat 1** takes" in rat_hurt and "Rat 1** falls" in rat_down


async def test_an_undo_names_a_done_that_it_takes_back(table):
    await table.fight(ARIA, OGRE)
    await table.do("ana", "/done")
    assert "**Aria** is done.~~" in (await table.do("ana", "/undo")).public


@each_system
async def test_a_recap_has_the_round_that_ones_own_plan_set_going(table, rules, fighters):
    await table.fight(*fighters, rules=rules)
    await table.do("dn", "/dn auto")
    await table.do("ana", "/plan strike:nearest standing:true")
    recap = (await table.do("ana", "/recap")).private
    unit = "Moment" if rules == "moment" else "Round"
    _, _, rest = recap.partition(f"__**{unit} 1**__")
    first, _, second = rest.partition(f"__**{unit} 2**__")
    attack = re.compile(rf"{fighters[0]['name']}\*\* (hits|misses)")
    assert attack.search(first) and attack.search(second)


async def test_coming_back_does_not_empty_the_recap(table):
    await table.fight(ARIA, OGRE)
    await table.do("ana", "/away")
    await table.do("dn", "/dn damage target:Aria amount:9")
    await table.do("ana", "/away back:true")
    assert "takes **9** damage" in (await table.do("ana", "/recap")).private


async def test_a_recap_leaves_out_ones_own_action(table):
    await table.fight(ARIA, OGRE, to="melee")
    await table.do("ana", "/strike target:Ogre")
    assert "Nothing has happened" in (await table.do("ana", "/recap")).private


async def test_a_fight_that_ends_in_a_truce_says_so(table):
    await table.fight(ARIA | {"persuasion": 14}, OGRE)
    await table.do("ana", "click Act")
    await table.do("ana", "click Try Fast Talk")
    await table.do("dn", "/dn panel")
    await table.do("dn", "click Accept the Fast Talk")
    assert "ends in a truce" in (await table.do("dn", "/encounter end")).public


@each_system
async def test_a_fight_that_is_broken_off_has_no_winner(table, rules, fighters):
    await table.fight(*fighters, rules=rules)
    assert "with both sides still standing" in (await table.do("dn", "/encounter end")).public


async def test_a_scenario_is_introduced_by_its_description(table):
    assert "an ogre who wants paying" in (await table.do("dn", "/encounter start scenario:bridge")).public


async def test_a_resumed_fight_says_so(table):
    await table.fight(ARIA, OGRE)
    files = (await table.do("dn", "/encounter export")).files
    (name,) = [name for name in files if name.endswith(".json")]
    await table.do("dn", "/encounter end")
    assert "is resumed in Moment 1" in (await table.do("dn", f"/encounter start file:{name}", files=files)).public


@pytest.mark.parametrize(
    ("target", "wound", "told"),
    [
        ("Aria", 0, "**Aria** has no wound to heal."),
        ("Aria", 4, "**Aria** is healed by **4**, to 30/30."),
        ("Aria", 20, "**Aria** is healed by **9**, to 19/30."),
        ("Ogre", 0, "**Ogre** has no wound to heal."),
        ("Ogre", 4, "**Ogre** is healed. It is unhurt."),
        ("Ogre", 20, "**Ogre** is healed by **9**. It is wounded."),
    ],
)
async def test_healing_tells_what_was_really_healed(table, target, wound, told):
    await table.fight(ARIA, OGRE)
    if wound:
        await table.do("dn", f"/dn damage target:{target} amount:{wound}")
    assert told in (await table.do("dn", f"/dn heal target:{target} amount:9")).public


@pytest.mark.parametrize(
    ("target", "verdict"),
    [("Ogre", "The Party wins!"), ("Aria", "The Foes win."), ("Aria, Ogre", "Nobody in sight is left standing.")],
)
async def test_the_last_fall_says_who_has_won(table, target, verdict):
    await table.fight(ARIA, OGRE)
    text = step_message(await table.do("dn", f'/dn damage target:"{target}" amount:99'))
    assert verdict in text.split("\n")[-1]
    assert text.count("left standing") == 1


async def test_a_companions_unnamed_weapon_is_not_named(table):
    await table.fight({"name": "Squire", "side": "party", "companion": 1, "at": "C2"}, OGRE, to="melee")
    assert "-# roll " in (await table.do("dn", "/strike as:Squire target:Ogre")).public


async def test_a_planned_blow_is_told_briefly_and_the_log_has_the_rest(table):
    await table.fight(ARIA | {"might": 20}, OGRE | {"life": 99}, to="movement")
    await table.do("dn", "/dn modifier target:Aria name:Blessed amount:9 stat:strike")
    await table.do("ana", "/plan strike:Ogre")
    told = step_message(await table.do("dn", "/encounter next to:melee"))
    assert re.search(r"^-# roll \d+ or less: rolled \d+ · damage \d+ − 2 DAR$", told, re.MULTILINE)
    log = (await table.do("ana", "/encounter export")).files["log.txt"].decode()
    assert re.search(r"long sword · .*Blessed \+9.*\(2d6\+3: \d, \d\) \+ \d+ Might\) − 2 DAR", log)


@pytest.mark.parametrize(
    ("beside", "note"),
    [
        ({"Rat": ["Wren"], "Wolf": ["Wren"]}, "Rat and Wolf reach Wren"),
        ({"Ogre": ["Aria"], "Rat": ["Wren"], "Wolf": ["Wren"]}, "two fighters reach Wren; Ogre reaches Aria"),
        ({"Ogre": ["Aria", "Wren", "Bran", "Cy"], "Rat": []}, "Ogre reaches Aria, Wren and Bran"),
    ],
)
def test_a_line_of_moves_names_up_to_three_who_were_reached(beside, note):
    moves = [
        Moved(who=name, steps=1, at=0, cost=1, unit="Beat", left=0, beside=opponents, stopped=False)
        for name, opponents in beside.items()
    ]
    assert to_plain(moves_text(moves)).endswith(note)
