"""What could hold a Party up while its DN is asleep: its own members, routed and shy foes, and helpless players."""

import pytest

from bot.rules import commands
from bot.rules.common import actors
from bot.rules.dungeon.commands import Explore, SetDoor
from tests.dungeon.vault import ANA, BEN, DN, HALL, ORC, VAULT, Delve, vault

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
OPEN_DOORS = [{"at": "E4", "state": "open"}, {"at": "G4", "state": "open"}]
COMPANION = {"name": "Grom", "monster": "troll", "side": "party"}


def place(delve, **places):
    for name, at in places.items():
        delve.do(DN, commands.Place(target=name, at=at))


def in_fight(rules="moment", foes=(ORC,), **keys):
    """Return a dungeon with automatic foes, in which the Party has just opened the Vault's door."""
    delve = Delve(vault(rules, foes=foes, auto=True, **keys))
    delve.move("beyond E4")
    return delve


def awaited(delve):
    return [fighter.name for fighter in actors.awaited(delve.system, delve.fight)]


def pass_until_round(delve, number):
    """Have the players do nothing until a round has begun, or the fight is over. Nobody else may be awaited."""
    while 0 < delve.fight.round < number:
        name = awaited(delve)[0]
        delve.do({"Aria": ANA, "Bo": BEN}[name], commands.Done(actor=name))


def test_a_leader_who_is_away_holds_nobody_up():
    delve = Delve(vault())
    delve.do(DN, Explore(leader="Bo"))
    delve.do(BEN, commands.Away(away=True))
    assert "leads the Party" in delve.move("D2")


def test_a_door_that_is_seen_to_have_opened_does_not_stop_a_walk():
    delve = Delve(vault(door=[{"at": "E4", "state": "open"}, {"at": "G4"}]))
    delve.move("E4")
    place(delve, Aria="D2", Bo="D6")
    delve.do(DN, SetDoor(at="G4", state="open"))
    assert "The door at G4 opens" in delve.move("beyond G4")
    assert delve.at("Aria") == "J4"


def test_one_who_may_not_lead_gets_past_the_others_to_a_door():
    delve = Delve(vault(door=[{"at": "E4", "state": "open"}, {"at": "G4"}]))
    place(delve, Bo="F4", Aria="E4")
    delve.do(DN, Explore(leader="Bo"))
    assert "opens the door" in delve.do(ANA, commands.Manage(action="door", at="G4"))
    assert (delve.at("Aria"), delve.at("Bo")) == ("F4", "E4")


def test_a_short_walk_does_not_shuffle_a_scattered_party():
    delve = Delve(vault(foes=[COMPANION, COMPANION | {"name": "Hob"}], door=OPEN_DOORS))
    place(delve, Aria="J4", Bo="K4", Grom="L2", Hob="H6")
    delve.move("J3")
    assert delve.at("Bo") == "J4"
    assert delve.at("Hob") == "H6"


def test_a_short_walk_keeps_a_file_closed_up():
    delve = Delve(vault(foes=[COMPANION, COMPANION | {"name": "Hob"}], door=OPEN_DOORS))
    place(delve, Aria="G4", Bo="F4", Grom="E4", Hob="D4")
    delve.move("H4")
    assert [delve.at(name) for name in ("Bo", "Grom", "Hob")] == ["G4", "F4", "E4"]


def test_a_door_with_foes_behind_it_is_opened_and_not_walked_through():
    delve = in_fight(room=[HALL, VAULT | {"text": "Dust."}])
    assert (delve.fight.round, delve.at("Aria")) == (1, "F4")


@pytest.mark.parametrize("how", ["flee", "surrender"])
def test_a_routed_foe_leaves_its_key_and_counts_as_fallen(how):
    delve = in_fight(foes=[ORC | {"items": ["Iron key"]}], event=[{"when": "Orc falls", "text": "It is over."}])
    assert "It is over." in delve.do(DN, commands.Leave(actor="Orc", how=how))
    assert "Iron key" in delve.manage("take")


def test_a_shaken_foe_opens_no_door():
    delve = in_fight()
    place(delve, Orc="H4")
    delve.do(DN, commands.SetCondition(target="Orc", condition="shaken"))
    delve.do(DN, SetDoor(at="G4", state="closed"))
    pass_until_round(delve, 3)
    assert delve.map["doors"]["G4"] == "closed"


def test_a_wary_foe_does_not_wait_out_of_sight():
    delve = in_fight("drn")
    place(delve, Orc="K6")
    assert delve.fight.fighters["Orc"].unseen
    pass_until_round(delve, 2)
    assert not delve.fight.fighters["Orc"].unseen


@both_systems
def test_a_fighter_that_nobody_plays_does_not_wait_for_the_dn(rules):
    delve = in_fight(rules, [ORC | {"life" if rules == "moment" else "hp": 500}, COMPANION])
    pass_until_round(delve, 4)
    assert delve.fight.fighters["Grom"].tactic
    assert delve.fight.round == 4


@both_systems
def test_a_companion_fights_on_while_the_players_are_down_and_the_dn_is_called_if_they_stay_so(rules):
    harmless = {"life": 80, "damage": "1"} if rules == "moment" else {"hp": 60, "attack": 1}
    delve = in_fight(rules, [ORC | harmless, COMPANION])
    told = delve.do(DN, commands.Damage(target="Aria, Bo", amount="500"))
    assert "Orc falls" in told
    assert delve.fight.paused == "dn"


def test_rounds_in_which_nobody_can_act_pass_by_themselves():
    delve = in_fight("drn")
    delve.do(DN, commands.SetCondition(target="all", condition="stunned", rounds=4))
    assert delve.fight.round >= 4
    assert set(awaited(delve)) & {"Aria", "Bo"}
