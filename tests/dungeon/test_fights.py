"""Fights that start and end where the Party stands."""

import pytest

from bot.rules import codec, commands
from bot.rules.dungeon.commands import Explore, SetDoor
from bot.rules.refusal import Refusal
from tests.dungeon.vault import ANA, DN, ORC, Delve, vault

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])


def roster(delve):
    return [line.name for line in delve.public.lines if line.side == "foe"]


def at_the_vault(rules="moment", foes=(ORC,), **keys):
    """Return a dungeon in which the Party has just opened the Vault's door."""
    delve = Delve(vault(rules, foes=foes, **keys))
    delve.move("beyond E4")
    return delve


@both_systems
def test_a_foe_sleeps_until_it_is_seen(rules):
    delve = Delve(vault(rules, foes=[ORC]))
    assert roster(delve) == []
    with pytest.raises(Refusal, match="nobody in sight"):
        delve.do(DN, commands.Damage(target="foes", amount="1"))
    assert not delve.do(DN, commands.Damage(target="Orc", amount="1"))
    assert "Orc is here" in delve.move("beyond E4")
    assert (roster(delve), delve.fight.round, delve.at("Aria")) == (["Orc"], 1, "F4")
    assert delve.fight.fighters["Orc"].taken == 1


@both_systems
def test_exploring_goes_on_when_no_woken_foe_stands(rules):
    delve = at_the_vault(rules, [ORC | {"items": ["3 gold"]}])
    delve.pass_rounds(1)
    assert "explores on" in delve.do(DN, commands.Damage(target="foes", amount="99"))
    assert (delve.public.status, roster(delve)) == ("exploring", [])
    assert "3 gold" in delve.manage("take")
    assert codec.load(rules, codec.FORMAT, codec.dump(delve.fight)) == delve.fight


def test_foes_are_numbered_as_they_wake():
    goblins = [{"monster": "goblin", "at": at} for at in ("B8", "C8", "J4")]
    delve = at_the_vault(foes=goblins, map_keys={"size": "13x9", "floor": ["B2:D6", "E4:G4", "H2:L6", "B8:C8"]})
    assert roster(delve) == ["Goblin"]


@both_systems
def test_a_foe_out_of_sight_keeps_its_name_and_is_lost_after_two_rounds(rules):
    delve = at_the_vault(rules)
    assert "Orc is out of sight" in delve.do(DN, SetDoor(at="G4", state="locked"))
    (line,) = (line for line in delve.public.lines if line.name == "Orc")
    assert (line.place, {token.name for token in delve.public.scene.tokens}) == ("", {"Aria", "Bo"})
    assert not delve.do(DN, commands.Place(target="Orc", at="L2"))
    delve.pass_rounds(2)
    assert delve.fight.round == 3
    delve.pass_rounds(1)
    assert (delve.public.status, [sleeper.name for sleeper in delve.fight.sleepers]) == ("exploring", ["Orc"])


def test_a_foe_out_of_sight_cannot_be_aimed_at():
    delve = at_the_vault("drn")
    delve.do(DN, SetDoor(at="G4", state="closed"))
    with pytest.raises(Refusal, match="Orc is out of sight"):
        delve.do(DN, commands.Move(actor=delve.fight.up, to="Orc"))


@both_systems
def test_an_automatic_foe_gives_chase_and_opens_doors(rules):
    delve = Delve(vault(rules, foes=[ORC]))
    delve.do(DN, commands.Auto())
    delve.move("beyond E4")
    delve.do(DN, SetDoor(at="G4", state="closed"))
    delve.pass_rounds(2)
    assert delve.map["doors"]["G4"] == "open"
    assert not delve.fight.fighters["Orc"].unseen


@pytest.mark.parametrize(("rules", "faces", "condition"), [("moment", [20], "surprised"), ("drn", [1], "stunned")])
def test_a_hidden_foe_ambushes_whoever_comes_next_to_it(rules, faces, condition):
    delve = at_the_vault(rules, [ORC | {"at": "L2", "hidden": True}])
    assert (delve.public.status, delve.at("Aria")) == ("exploring", "J4")
    told = delve.move("L2", rolled=faces)
    assert "Ambush!" in told
    assert f"is {condition}" in told
    assert roster(delve) == ["Orc"]


def test_a_sneaking_party_ambushes():
    delve = Delve(vault(foes=[ORC]))
    delve.move("beyond E4", pace="sneak", rolled=[20])
    assert "surprised" in delve.fight.fighters["Orc"].conditions


@both_systems
def test_events_bring_reinforcements_and_speech(rules):
    lurker = {"name": "Lurker", "monster": "orc", "at": "L2", "hidden": True}
    events = [{"when": "round 3", "reveal": "Lurker"}, {"when": "Orc below half", "text": "Help!"}]
    delve = at_the_vault(rules, [ORC, lurker], event=events)
    life = delve.fight.fighters["Orc"].life
    assert "Help!" not in delve.do(DN, commands.Damage(target="Orc", amount=str(life // 2)))
    assert "Help!" in delve.do(DN, commands.Damage(target="Orc", amount="1"))
    delve.pass_rounds(1)
    assert roster(delve) == ["Orc"]
    delve.pass_rounds(1)
    assert set(roster(delve)) == {"Orc", "Lurker"}


def test_events_work_in_a_fight_that_is_no_dungeon():
    table = vault(foes=[ORC | {"hidden": True}], event=[{"when": "round 1", "reveal": "Orc"}], explore=False)
    table["map"]["fog"] = False
    delve = Delve(table)
    assert (roster(delve), delve.fight.sleepers) == (["Orc"], ())


def test_after_a_parley_the_foes_stay_at_peace():
    delve = at_the_vault()
    delve.do(DN, Explore())
    delve.move("H4")
    assert (delve.public.status, roster(delve)) == ("exploring", [])
    assert "Orc" in [token.name for token in delve.public.scene.tokens]
    delve.do(DN, commands.Begin())
    assert roster(delve) == ["Orc"]


def test_play_pauses_if_the_whole_party_falls_or_before_each_fight_if_the_dn_wants():
    delve = at_the_vault(options={"pause_fights": True})
    assert delve.public.status == "paused"
    delve.do(DN, commands.Resume())
    assert "pauses for the DN" in delve.do(DN, commands.Damage(target="party", amount="99"))
    assert delve.public.status == "paused"


def test_a_door_is_a_minor_action_in_drn():
    delve = at_the_vault("drn")
    while delve.fight.up != "Aria":
        delve.do(DN, commands.Next())
    delve.do(ANA, commands.Manage(action="door", at="G4"))
    assert (delve.map["doors"]["G4"], delve.fight.fighters["Aria"].minors) == ("closed", 2)


def test_a_door_is_the_management_action_in_moment():
    delve = at_the_vault()
    delve.do(ANA, commands.Manage(action="door", at="G4"))
    assert delve.map["doors"]["G4"] == "open"
    delve.pass_rounds(1)
    assert delve.map["doors"]["G4"] == "closed"


def test_a_trap_stops_a_move_in_a_fight():
    delve = at_the_vault("drn", trap=[{"at": "G4", "damage": "2"}])
    while delve.fight.up != "Aria":
        delve.do(DN, commands.Next())
    delve.do(ANA, commands.Move(to="H4"))
    assert (delve.at("Aria"), delve.fight.fighters["Aria"].taken) == ("G4", 2)
