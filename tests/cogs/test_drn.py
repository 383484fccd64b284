"""Plays DRN fights through the slash commands."""

import re

import pytest

from tests.rules.drn.helpers import BRAM, RAIDER
from tests.rules.drn.test_words import MOMENT_WORDS

ARCHER = BRAM | {"wield": ["short bow"]}
FAR_RAIDER = RAIDER | {"at": "C14"}
RAID_SCENARIO = b"""
name = "The raid"
rules = "drn"

[options]
minors_after_attack = true

[[fighter]]
name = "Bram"
side = "party"
at = "C2"
hp = 20
strength = 12
dexterity = 11
attack = 11
defense = 10
precision = 8
protection = 8
encumbrance = 3
fatigue = 0
weapons = [{ name = "sword", damage = 6 }, { name = "short bow", damage = 6, range = 30, kind = "bow" }]
wield = ["sword"]

[[fighter]]
name = "Raider"
side = "foe"
at = "C3"
hp = 14
dexterity = 15
protection = 7
shield = 3
encumbrance = 2
weapons = [{ name = "spear", damage = 3 }]
"""
# The options whose suggestions are checked for Moment's words, by command.
PLAYER_OPTIONS = {
    "strike": ("target", "weapon", "option", "as"),
    "move": ("to", "pace", "stance"),
    "cast": ("spell", "target"),
    "manage": ("action", "item"),
    "done": ("until",),
    "plan": ("move", "strike", "option", "otherwise"),
    "check": ("capability",),
    "rules": ("topic",),
}
DN_OPTIONS = {
    "encounter add": ("name",),
    "encounter next": ("to",),
    "encounter options": ("name", "preset"),
    "dn set": ("stat",),
    "dn condition": ("condition",),
}


async def life_defense_fatigue(table, name):
    fighter = await table.of(name)
    return fighter["life"], fighter["defense"], fighter["fatigue"]


async def test_a_strike_from_a_scenario_file_wounds_tires_and_ends_the_turn(table):
    await table.do("dn", "/encounter start file:raid.toml", files={"raid.toml": RAID_SCENARIO})
    await table.do("dn", "/encounter begin")
    hit = await table.do("dn", '/strike as:Bram target:Raider rolled:"3 3 6 2 4"')
    assert "5 + 2 = 7" in hit.public
    assert "Defense 9 (−1)" in table.board().text
    assert await life_defense_fatigue(table, "Raider") == (3, 9, 2)
    await table.do("dn", "/done as:Bram")
    assert await life_defense_fatigue(table, "Raider") == (3, 10, 0)
    state = await table.state()
    assert (state["round"], state["phase"], state["side"], state["waiting"]) == (1, "turn", "foe", ["Raider"])


@pytest.mark.parametrize(
    ("fighters", "fatigue", "faces", "totals", "raider_after", "fatigue_after"),
    [
        ((BRAM, RAIDER), 0, "3; 3; 6 2; 4", (14, 13, 25, 14), (3, 9, 2), 3),
        ((BRAM, RAIDER), 0, "2; 3", (13, 13), (14, 9, 2), 3),
        ((ARCHER, FAR_RAIDER), 0, "3", (11,), (14, 10, 0), 3),
        ((ARCHER, FAR_RAIDER), 0, "4; 5; 1; 2; 2", (12, 16, 11, 15, 12), (11, 9, 2), 3),
        ((BRAM, RAIDER), 97, "2; 3", (13, 13), (14, 9, 2), 100),
    ],
)
async def test_a_strike_matches_the_rulebooks_worked_examples(
    table, fighters, fatigue, faces, totals, raider_after, fatigue_after
):
    await table.fight(*fighters, rules="drn", size="8x16", minors_after_attack=True)
    await table.do("dn", f"/dn set target:Bram stat:fatigue value:{fatigue}")
    await table.do("dn", f'/strike as:Bram target:Raider rolled:"{faces}"')
    log = (await table.do("dn", "/encounter export")).files["log.txt"].decode()
    sums = "\n".join(line for line in log.split("\n") if line.startswith("> "))
    assert tuple(int(total) for total in re.findall(r"= (\d+)(?![\d)])", sums)) == totals
    assert (await life_defense_fatigue(table, "Raider"), (await table.of("Bram"))["fatigue"]) == (
        raider_after,
        fatigue_after,
    )


async def test_the_sword_at_fatigue_98_is_flagged_and_fails(table):
    await table.fight(BRAM | {"player": "ana"}, RAIDER, rules="drn")
    await table.do("dn", "/dn set target:Bram stat:fatigue value:98")
    assert "will fail" in "".join(await table.suggest("ana", "/strike", "target"))
    assert "will fail" in (await table.do("ana", "click Act")).private
    assert "the attack fails" in (await table.do("ana", "/strike target:Raider")).public
    assert ((await table.of("Bram"))["fatigue"], await life_defense_fatigue(table, "Raider")) == (101, (14, 10, 0))
    assert "Round 2" in (await table.do("dn", "/done")).public
    assert (await table.of("Bram"))["fatigue"] == 97


async def test_undo_and_a_restart_keep_the_turn(table):
    await table.fight(BRAM, RAIDER, rules="drn")
    await table.do("dn", "/manage action:swap")
    before = await table.state()
    await table.do("dn", "/strike target:Raider")
    await table.restart()
    await table.do("dn", "/undo")
    assert await table.state() == before
    assert "Main + 1 Minor left" in table.board().text
    assert "short bow ·" in (await table.do("dn", "/strike target:Raider")).public


async def test_a_character_is_made_checked_and_brought_into_a_fight(table):
    created = await table.do(
        "ana", '/character create name:Cy rules:drn values:"20 12 11 12 10 10" gear:"axe, leather"'
    )
    assert "axe: damage 19" in created.private
    assert "Strength 12 + axe 7" in (await table.do("ana", "click Formulas")).private
    assert "= **24**" in (await table.do("ana", '/check capability:strength rolled:"6 6 2"')).public
    await table.fight(RAIDER, rules="drn", begin=False)
    await table.do("ana", "/join at:C2")
    await table.do("dn", "/encounter begin")
    assert "axe ·" in (await table.do("ana", "/strike target:Raider")).public


async def test_a_whole_fight_never_shows_a_word_of_the_other_rules(table):
    texts = []

    async def type_and_record(member, line):
        outcome = await table.type(member, line)
        texts.extend((outcome.public, outcome.private))
        return outcome

    await type_and_record("dn", "/encounter start rules:drn scenario:ford")
    players = {"Bram": "ana", "Isolde": "bo"}
    for name, member in players.items():
        await type_and_record(member, f"/join character:{name}")
    await type_and_record("dn", "/encounter begin")
    for member, options in (("bo", PLAYER_OPTIONS), ("dn", DN_OPTIONS)):
        for command, option_names in options.items():
            for option in option_names:
                texts.extend(await table.suggest(member, f"/{command}", option))
    for line in ("/help", "/rules", "/status", "/map", "/plan", "/character show", "click Act", "/parley say:Halt"):
        assert (await type_and_record("bo", line)).ok, line
    for line in ("/defend", "/move to:C4 pace:x", "/manage action:x", "/strike target:Wolf option:x", "/cast spell:x"):
        assert not (await type_and_record("bo", line)).ok, line
    for line in ("/encounter options", "/dn morale", "/dn ambush", "/dn auto"):
        await type_and_record("dn", line)
    for _ in range(40):
        state = await table.state()
        # This holds True while the Party has someone standing, and False while the Foes do.
        sides_standing = {name in players for name, fighter in state["fighters"].items() if fighter["life"]}
        if len(sides_standing) == 1:
            break
        member = players[state["waiting"][0]]
        for line in ("/manage action:reload", "/move to:nearest" if member == "ana" else "click Act"):
            await type_and_record(member, line)
        if not (await type_and_record(member, "/strike target:nearest")).ok:
            await type_and_record(member, "/done")
    await type_and_record("ana", "/recap")
    assert "**The Foes win**" in (await type_and_record("dn", "/encounter end")).public
    assert [text for text in texts if MOMENT_WORDS.search(text)] == []
