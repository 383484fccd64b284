"""A saved fight that was edited is refused on loading, with the key at fault."""

import json
import random

import pytest

from bot.files import saved
from bot.rules import commands
from bot.rules.engine import apply
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from tests.rules.random_input import build_fight
from tests.rules.rig import DN

WEAPONS = {"moment": {"damage": "1d6"}, "drn": {"damage": 3}}
SHARED_FIGHT_EDITS = [
    ("name", "x" * 81), ("dn", -1), ("paused", "x"), ("awaited_round", 9), ("acted_round", 9), ("window", -1),
    ("deeds", [["a", "b", "c", "d"]] * 301), ("deeds", [["a" * 3000, "b", "c", "d"]]),
    ("traces", [{"kind": "hit", "hexes": []}]), ("field", {"columns": 9, "rows": 9, "low": [5], "high": [5]}),
]  # fmt: skip
SHARED_FIGHTER_EDITS = [
    ("at", 4095), ("life", -1), ("facing", 6), ("player", 2**63), ("owner", -1), ("acts", 10**9), ("dealt", 10**30),
    ("tactic", "berserk"), ("conditions", {"held": -1}), ("conditions", {"a\nb": 0}), ("used", {"item:tea": -1}),
    ("conditions", {f"c{number}": 0 for number in range(41)}), ("plan", {"round": 9}), ("character", "x" * 65),
    ("modifiers", [{"name": "Ring", "stat": "luck", "amount": 1}]), ("reserved", "x" * 33),
]  # fmt: skip
FIGHT_EDITS = {"moment": [("phase", "lunch"), ("truce", -1)], "drn": [("reached", [1]), ("up", "x" * 33)]}
FIGHTER_EDITS = {
    "moment": [
        ("loading", {"arbalest": 1}), ("loading", {"club": 0}), ("spent", -1000), ("holding", {"action": "dance"}),
        ("plan", {"option": "pirouette"}), ("plan", {"otherwise": "dance"}),
    ],
    "drn": [
        ("hands", ["arbalest"]), ("hands", ["club", "club"]), ("unloaded", ["club"]), ("off_hand", True),
        ("minors", 10**6), ("fatigue", -1), ("finished", 9), ("plan", {"otherwise": "dance"}),
    ],
}  # fmt: skip


def saved_fight(rules):
    """Return the file of a fight that has begun, in which Aria has a club, and Bram, who has one too, has departed."""
    system = SYSTEMS[rules]
    club = {"name": "club", **WEAPONS[rules]}
    sheet = {"character": system.sheets.starter.names("character")[0], "weapons": [club]}
    fighters = [{**sheet, "name": "Aria"}, {**sheet, "name": "Bram"}, {**sheet, "name": "Cato", "side": "foe"}]
    fight = build_fight(system, {"fighter": fighters})
    fight.fighters["Bram"].character = "abc"
    for command in (commands.Begin(), commands.Remove(target="Bram")):
        fight = apply(fight, command, DN, random.Random(0).randrange).fight
    document = json.loads(saved.write_fight(fight))
    assert saved.read_fight(document) == fight
    return document


def cases(shared, by_rules):
    """Return the shared edits in one rule system, and each system's own, as parameters."""
    own = [(rules, *edit) for rules, edits in by_rules.items() for edit in edits]
    return [("drn", *edit) for edit in shared] + own


@pytest.mark.parametrize(("rules", "key", "value"), cases(SHARED_FIGHT_EDITS, FIGHT_EDITS))
def test_an_impossible_value_of_the_fight_is_refused(rules, key, value):
    document = saved_fight(rules)
    document["state"][key] = value
    with pytest.raises(Refusal, match=rf"cannot follow.*\({key}"):
        saved.read_fight(document)


@pytest.mark.parametrize("name", ["Aria", "Bram"], ids=["present", "departed"])
@pytest.mark.parametrize(("rules", "key", "value"), cases(SHARED_FIGHTER_EDITS, FIGHTER_EDITS))
def test_an_impossible_value_of_a_fighter_is_refused(rules, key, value, name):
    document = saved_fight(rules)
    state = document["state"]
    fighter = state["fighters"].get(name) or state["departed"][0]
    fighter[key] = value
    with pytest.raises(Refusal, match=f"cannot follow.*{name}: {key}"):
        saved.read_fight(document)


@pytest.mark.parametrize(("key", "value"), [("damage", "1d0"), ("damage", ""), ("range", 1), ("name", "a\nb")])
def test_gear_that_no_file_could_give_is_refused(key, value):
    document = saved_fight("moment")
    document["state"]["fighters"]["Aria"]["sheet"]["weapons"][0][key] = value
    with pytest.raises(Refusal, match=f"Aria: sheet: weapons: {key}"):
        saved.read_fight(document)


@pytest.mark.parametrize("key", ["at", "character"])
def test_two_fighters_cannot_share_a_hex_or_a_character(key):
    document = saved_fight("moment")
    fighters = document["state"]["fighters"]
    fighters["Aria"]["character"] = "xyz"
    fighters["Cato"][key] = fighters["Aria"][key]
    with pytest.raises(Refusal, match=rf"\({key} has"):
        saved.read_fight(document)


async def test_a_fight_whose_hands_name_a_missing_weapon_does_not_start(table):
    document = saved_fight("drn")
    document["state"]["fighters"]["Aria"]["hands"] = ["arbalest"]
    files = {"fight.json": json.dumps(document).encode()}
    assert "Aria: hands" in await table.refused("dn", "/encounter start file:fight.json", files=files)
    assert not table.boards()
