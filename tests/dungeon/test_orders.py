"""What becomes of plans, conditions and the gait as a dungeon's fights start and end."""

import pytest

from bot.rules import commands
from bot.rules.refusal import Refusal
from bot.rules.state import NEAREST, Plan
from tests.dungeon.at_table import OPEN_DOORS, act, both_systems, enter
from tests.dungeon.vault import ANA, BEN, DN, ORC, Delve, vault

CASTERS = {"moment": ("mage", "Spark"), "drn": ("sorcerer", "Ember")}
HOLD_STILL = Plan(standing=True)
SLAY_FOES = commands.Damage(target="foes", amount="999")


def fighting(scenario):
    """Return the dungeon with its Party in a fight at the Vault's door."""
    delve = Delve(scenario)
    delve.move("beyond E4")
    return delve


def with_caster(rules, **keys):
    """Return a vault in which Aria is a caster, and an Orc is in the Vault."""
    scenario = vault(rules, foes=[ORC], **keys)
    scenario["fighter"][0]["character"] = CASTERS[rules][0]
    return scenario


@both_systems
def test_a_players_plan_ends_with_its_fight_and_a_tactic_stays(rules):
    delve = fighting(vault(rules, foes=[ORC]))
    delve.do(ANA, commands.SetPlan(plan=Plan(move=NEAREST, strike=NEAREST, standing=True)))
    delve.do(DN, commands.Auto(target="Bo"))
    delve.do(DN, SLAY_FOES)
    assert delve.fight.mode == "explore"
    assert delve.fight.fighters["Aria"].plan is None
    assert delve.fight.fighters["Bo"].tactic


def test_a_hold_from_an_attack_ends_with_the_fight_and_other_conditions_stay():
    delve = fighting(vault("drn", foes=[{"name": "Witch", "character": "sorcerer", "side": "foe", "at": "J4"}]))
    delve.do(DN, commands.SetCondition(target="Aria", condition="held", rounds=9))
    delve.do(DN, commands.SetCondition(target="Bo", condition="poisoned", rounds=9))
    delve.do(DN, commands.Place(target="Bo", at="H4"))
    while delve.fight.up != "Witch":
        delve.do(DN, commands.Next())
    delve.do(DN, commands.Cast(actor="Witch", spell="Tangle", target="Bo"))
    assert "held" in delve.fight.fighters["Bo"].conditions
    delve.do(DN, SLAY_FOES)
    assert [list(fighter.conditions) for fighter in delve.fight.fighters.values()] == [["held"], ["poisoned"]]


def test_what_is_left_of_a_traps_hold_outlasts_a_short_fight():
    delve = Delve(vault(foes=[ORC], trap=[{"at": "C4", "condition": "held"}]))
    delve.move("C4")
    delve.move("beyond E4")
    delve.do(DN, SLAY_FOES)
    assert delve.fight.fighters["Aria"].conditions == {"held": 2}


async def test_a_partys_fight_takes_its_plans_and_holds_with_it(table):
    await table.make_party("ana", rules="drn")
    witch = {"name": "Witch", "character": "sorcerer", "side": "foe", "at": "C4"}
    await table.fight(witch, rules="drn", begin=False)
    await table.do("dn", "/dn place target:Aria at:C6")
    await table.do("dn", "/encounter begin")
    await table.do("ana", "/plan otherwise:hold standing:true")
    await table.do("dn", "/cast spell:Tangle target:Aria as:Witch")
    assert (await table.of("Aria"))["conditions"] == ["held"]
    await table.do("dn", "/encounter end")
    await table.fight({"monster": "orc"}, rules="drn", begin=False)
    assert (await table.of("Aria"))["conditions"] == []
    assert "Standing plan" not in (await table.do("ana", "/status")).private


@both_systems
def test_standing_plans_stop_after_the_round_in_which_a_character_falls(rules):
    delve = fighting(vault(rules, foes=[ORC | {"tactic": "guard"}]))
    delve.do(DN, commands.Pause())
    delve.do(DN, commands.Place(target="Orc", at="L4"))
    delve.do(DN, commands.Damage(target="Bo", amount=str(delve.fight.fighters["Bo"].life - 1)))
    delve.do(DN, commands.SetCondition(target="Bo", condition="burning", rounds=3))
    for seat in (ANA, BEN):
        delve.do(seat, commands.SetPlan(plan=HOLD_STILL))
    assert "A character has fallen" in delve.do(DN, commands.Resume())
    assert (delve.fight.round, delve.fight.paused, delve.fight.fighters["Bo"].life) == (2, "idle", 0)
    assert "Plans have run by themselves for 2" in delve.do(ANA, commands.SetPlan(plan=HOLD_STILL))


@both_systems
def test_a_caster_with_no_foe_in_line_is_told_to_move_and_a_plan_does(rules):
    delve = fighting(with_caster(rules))
    spell = CASTERS[rules][1]
    delve.do(DN, commands.Place(target="Bo", at="J5"))
    delve.do(DN, commands.Place(target="Orc", at="H6"))
    start = delve.fight
    if rules == "moment":
        delve.do(DN, commands.Next(to="magic"))
    while rules == "drn" and delve.fight.up != "Aria":
        delve.do(DN, commands.Next())
    with pytest.raises(Refusal, match=r"no other foe is in line\. Get into line with /move"):
        delve.do(ANA, commands.Cast(spell=spell, target="Orc"))

    delve.fight = start
    told = delve.do(ANA, commands.SetPlan(plan=Plan(cast=spell, standing=True)))
    while delve.fight.round == 1:
        told += delve.do(DN, commands.Next())
    assert delve.at("Aria") != "F4"
    assert spell in told


async def test_a_casters_planner_leads_with_its_spell(table):
    await table.fight({"character": "mage", "name": "Aria", "player": "ana", "at": "C4"}, ORC | {"at": "E4"})
    await table.do("ana", "/status")
    assert (await table.do("ana", "/plan")).messages[0].labels[0].startswith("Cast ")


async def test_sneak_lasts_until_it_is_turned_off_or_a_fight_starts(table):
    await enter(table, foes=[ORC])
    await act(table, "ana")
    await table.do("ana", "click Sneak")
    await table.do("ben", "/move to:C3")
    assert "Sneak ✓" not in (await act(table, "ben")).labels
    assert "Sneak ✓" in (await act(table, "ana")).labels
    await table.do("ana", "click Sneak ✓")
    assert "Sneak ✓" not in (await act(table, "ana")).labels

    await table.do("ana", "click Sneak")
    door = next(label for label in (await act(table, "ana")).labels if "(E4)" in label)
    assert "crept up" in (await table.do("ana", f"click {door}")).public
    await table.do("dn", "/dn damage target:foes amount:99")
    assert "Sneak" in (await act(table, "ana")).labels


async def test_status_says_whose_each_plan_is(table):
    await enter(table, foes=[ORC])
    await table.do("ana", "/move to:beyond E4")
    await table.do("ana", "/plan strike:nearest standing:true")
    assert "Aria · Standing plan" in (await table.do("ana", "/status")).private.replace("**", "")


def test_a_drn_ambush_tells_what_was_needed_and_that_the_turn_is_lost():
    delve = Delve(vault("drn", foes=[ORC | {"at": "L2", "hidden": True}], door=OPEN_DOORS))
    delve.do(DN, commands.Remove(target="Bo"))
    delve.do(DN, commands.Place(target="Aria", at="J4"))
    told = delve.move("L2", rolled=[1])
    assert "against 14, and fails" in told
    assert told.index("loses this turn") < told.index("wears off")
