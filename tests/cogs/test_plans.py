"""Plans through the cogs: a strike that a plan leaves open, parts that do not fit, and what the planner offers."""

import re

import pytest

from bot.rules.state import NEAREST, Plan
from tests.cogs.fighters import BRAN, FAR_OGRE
from tests.support.game import ARIA, OGRE

DRN_ARIA = {"name": "Aria", "player": "ana", "at": "C2", "hp": 90, "weapons": ["sword"]}
DRN_OGRE = {"name": "Ogre", "at": "C5", "hp": 300, "weapons": [{"name": "club", "damage": 1}]}
HARMLESS_OGRE = FAR_OGRE | {"life": 300, "damage": "1"}
FIGHTS = {"moment": (ARIA, HARMLESS_OGRE), "drn": (DRN_ARIA, DRN_OGRE)}


@pytest.mark.parametrize("rules", FIGHTS)
async def test_a_plan_that_only_moves_leaves_the_strike_to_its_player(table, rules):
    await table.fight(*FIGHTS[rules], rules=rules)
    await table.do("ana", "/plan move:Ogre")
    await table.do("dn", "/dn auto")
    state = await table.state()
    assert (state["round"], state["waiting"]) == (1, ["Aria"])
    await table.do("ana", "/strike target:Ogre")
    assert (await table.state())["round"] == 2


@pytest.mark.parametrize("rules", FIGHTS)
@pytest.mark.parametrize("plan", ["move:Ogre otherwise:Hold", "move:A1"])
async def test_a_plan_that_holds_or_ends_far_from_any_foe_is_not_asked_about_the_strike(table, rules, plan):
    await table.fight(*FIGHTS[rules], rules=rules)
    await table.do("dn", "/dn auto tactic:guard")
    await table.do("ana", f"/plan {plan}")
    assert ((await table.state())["round"], (await table.of("Ogre"))["life"]) == (2, 300)


async def test_a_caster_who_only_moves_is_awaited_in_magic(table):
    await table.fight(ARIA | {"magic": 15, "spells": ["Spark"], "armor": "none"}, HARMLESS_OGRE)
    await table.do("dn", "/dn auto tactic:guard")
    await table.do("ana", "/plan move:C5")
    state = await table.state()
    assert (state["phase"], state["waiting"]) == ("magic", ["Aria"])


async def test_a_moment_plan_leaves_out_a_shot_that_is_too_late(table):
    await table.fight(ARIA, FAR_OGRE, to="movement")
    confirmation = (await table.do("ana", "/plan move:away strike:Ogre")).private
    assert "strike Ogre" not in confirmation and "no room for the strike" in confirmation


async def test_a_moment_plan_leaves_out_a_move_that_is_too_late_unless_it_is_standing(table):
    await table.fight(ARIA, BRAN | {"at": "C4"}, OGRE | {"life": 300}, to="melee")
    assert "no room for the move" in (await table.do("ana", "/plan move:away strike:Ogre")).private
    assert "close with and strike Ogre" in (await table.do("bo", "/plan move:Ogre strike:Ogre standing:true")).private


async def test_a_drn_plan_leaves_out_a_move_with_no_minor_action_left(table):
    await table.fight(DRN_ARIA, DRN_OGRE | {"at": "C6"}, rules="drn")
    await table.do("ana", "/move to:Ogre")
    assert "no room for the move" in (await table.do("ana", "/plan move:away strike:Ogre")).private
    assert (await table.state())["waiting"] == ["Ogre"]


async def test_a_drn_plan_to_shoot_an_unloaded_crossbow_only_reloads_it(table):
    await table.fight(DRN_ARIA | {"weapons": ["crossbow"]}, DRN_OGRE | {"at": "C9"}, rules="drn")
    await table.do("ana", "/strike target:Ogre")
    assert "no room for the strike" in (await table.do("ana", "/plan move:A1 strike:Ogre")).private
    await table.do("dn", "/done")
    await table.do("dn", "/done")
    await table.do("ana", "/strike target:Ogre")


@pytest.mark.parametrize("rules", FIGHTS)
async def test_the_planner_offers_only_what_the_fighter_has_the_means_for(table, rules):
    aria, ogre = FIGHTS[rules]
    swordsman = aria | {"weapons": aria["weapons"][:1]}
    archer = aria | {
        "name": "Bran",
        "player": "bo",
        "at": "D2",
        "weapons": ["short bow"],
        "potions": ["healing potion"],
    }
    await table.fight(swordsman, archer, ogre, rules=rules)
    extras = {"Keep away and attack the nearest foe", "Otherwise drink a potion"}
    assert extras <= set((await table.do("bo", "/plan")).messages[0].labels)
    labels = set((await table.do("ana", "/plan")).messages[0].labels)
    assert "Close with Ogre and strike" in labels and not extras & labels


async def test_a_spell_that_cannot_be_cast_is_neither_offered_nor_confirmed(table):
    await table.fight(ARIA | {"spells": ["Spark"]}, FAR_OGRE)
    assert "Cast Spark" not in (await table.do("ana", "/plan")).private
    assert "Casting needs Magic 12" in await table.refused("ana", "/plan cast:Spark")


async def test_the_planner_gives_the_odds_and_tells_the_last_to_plan_that_the_round_will_run(table):
    await table.fight(ARIA, BRAN, FAR_OGRE)
    first = (await table.do("ana", "/plan")).private
    # 14 in 20, for 2d6 + 3 + 3 − 2.
    assert "[Close with Ogre and strike] (70% to hit · 7.7 damage" in first
    assert "runs on as soon as you choose" not in first
    await table.do("ana", "click Hold still")
    assert "runs on as soon as you choose" in (await table.do("bo", "/plan")).private


@pytest.mark.parametrize("rules", FIGHTS)
async def test_a_plan_makes_all_of_a_monsters_attacks(table, rules):
    aria, ogre = FIGHTS[rules]
    await table.fight(aria, ogre | {"at": "C3", "attacks": 3}, rules=rules)
    await table.do("dn", "/plan as:Ogre strike:Aria")
    await table.do("ana", "/done until:round")
    assert (await table.state())["round"] == 2
    log = (await table.do("dn", "/encounter export")).files["log.txt"].decode()
    assert len(re.findall("Ogre (?:hits|misses) Aria", log)) == 3


async def test_a_hex_is_a_target_only_for_an_area(table):
    spell = {"name": "Burst", "effect": "damage", "dice": "1d6", "range": 12, "radius": 1}
    await table.fight(ARIA | {"magic": 15, "spells": [spell], "armor": "none"}, HARMLESS_OGRE)
    await table.refused("ana", "/plan strike:C8")
    confirmation = (await table.do("ana", "/plan cast:Burst target:C8")).private
    assert "on C8" in confirmation and "Ogre" in confirmation


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        (Plan(), "pass"),
        (Plan(move=NEAREST, strike=NEAREST), "close with the nearest foe, and strike it"),
        (Plan(move="Ogre", strike="Ogre", option="shield_rush"), "close with and strike Ogre (shield rush)"),
        (Plan(move="C4", strike="Ogre", weapon="sling"), "move to C4, and strike Ogre with sling"),
        (Plan(move="N NE", cast="Spark", target=NEAREST), "move N NE, and cast Spark on the nearest foe"),
        (Plan(move="away", otherwise="hold"), "keep away, and hold the strike"),
        (Plan(move="behind Ogre"), "get behind Ogre"),
        (Plan(strike="Ogre", otherwise="potion", target="Wren"), "strike Ogre, or else use a potion (Wren)"),
    ],
)
def test_a_plan_reads_as_an_order(plan, words):
    assert plan.describe() == words


async def test_the_planner_says_what_a_plan_is_leads_with_the_plans_and_has_a_way_back(table):
    await table.fight(ARIA | {"potions": ["healing potion"]}, OGRE)
    planner = await table.do("ana", "click Plan")
    assert "A plan plays a whole Moment for you" in planner.private
    assert planner.messages[0].labels[0] == "Close with the nearest foe and strike"
    assert "Aria: your move" in (await table.do("ana", "click Back")).private
