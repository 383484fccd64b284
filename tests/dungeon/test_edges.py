"""The edges of a dungeon's rules: the hidden in doorways, sleepers that the DN changes, and foes in the fog."""

import pytest

from bot.rules import commands, integrity, view
from bot.rules.dungeon.commands import SetDoor
from bot.rules.grid import hexes
from bot.rules.party.commands import Rest
from bot.rules.refusal import Refusal
from bot.rules.state import Plan
from tests.dungeon.test_exploring import OPEN_DOORS, offered
from tests.dungeon.test_fights import at_the_vault, both_systems, roster
from tests.dungeon.vault import ANA, BEN, DN, HALL, ORC, VAULT, Delve, vault

# A cellar that is joined to nothing, and so is never seen.
WITH_CELLAR = {"size": "13x10", "floor": ["B2:D6", "E4:G4", "H2:L6", "B9:D9"]}
STRAY = {"name": "Stray", "monster": "orc", "at": "H2"}


def loot_on_map(delve):
    return [landmark.name for landmark in delve.public.scene.landmarks if landmark.kind == "loot"]


def with_a_stray(rules="moment", **keys):
    """Return a fight at the Vault's door with the Orc in sight, and Stray awake round the corner."""
    delve = Delve(vault(rules, foes=[ORC, STRAY], door=OPEN_DOORS, **keys))
    delve.do(DN, commands.Place(target="Aria", at="F4"))
    delve.do(DN, commands.Reveal(target="Stray"))
    assert [foe.name for foe in delve.fight.in_sight() if foe.unseen] == ["Stray"]
    return delve


def wait_for(delve, name, phase=""):
    """Have the DN move on until a fighter is awaited, in Moment in this phase."""
    while not any(line.name == name and line.awaited for line in delve.public.lines) or (
        phase and delve.public.stage.phase != phase
    ):
        delve.do(DN, commands.Next())


# Doors


def test_the_dn_cannot_shut_a_door_on_the_fallen():
    delve = Delve(vault(door=OPEN_DOORS))
    delve.do(DN, commands.Place(target="Bo", at="E4"))
    delve.do(DN, commands.Damage(target="Bo", amount="99"))
    with pytest.raises(Refusal, match="Someone is at E4"):
        delve.do(DN, SetDoor(at="E4", state="closed"))


def test_a_door_shuts_as_if_the_hidden_were_not_in_it():
    delve = Delve(vault(door=OPEN_DOORS))
    delve.move("D4")
    delve.do(DN, commands.Hide(target="Bo"))
    delve.do(DN, commands.Place(target="Bo", at="E4"))
    assert "closes the door" in delve.manage("door", "E4")
    assert delve.at("Bo") != "E4"


def test_a_secret_door_that_opens_in_sight_is_told():
    keys = {"feature": [{"name": "Lever", "at": "B6"}], "event": [{"when": "use Lever", "open": "E4"}]}
    delve = Delve(vault(door=[{"at": "E4", "state": "secret"}], **keys))
    assert "The door at E4 opens" in delve.manage("use")


def test_an_event_that_opens_a_door_out_of_sight_stops_no_move_and_bars_no_undo():
    corner = {"name": "Corner", "hexes": "B6"}
    delve = Delve(vault(room=[HALL, VAULT, corner], event=[{"when": "enter Corner", "open": "G4"}]))
    delve.move("S S N")
    assert (delve.at("Aria"), delve.map["doors"]["G4"], delve.outcome.takes_back) == ("B5", "open", True)


def test_a_player_cannot_undo_a_held_action_that_took_loot():
    delve = at_the_vault(door=[{"at": "G4"}], loot=[{"at": "F4", "items": ["gem"]}])
    delve.do(ANA, commands.Manage(action="take"))
    while not delve.fight.progress.loot_taken:
        delve.do(DN, commands.Next())
    assert not delve.outcome.takes_back


# Sleepers


def test_a_sleeper_makes_way_for_a_wall():
    delve = Delve(vault(foes=[ORC]))
    delve.do(DN, commands.Terrain(kind="wall", hexes="J4"))
    assert hexes.distance(delve.fight.sleepers[0].at, hexes.parse("J4")) == 1


def test_a_sleeper_that_changes_sides_stays_hidden_until_it_is_revealed():
    delve = Delve(vault(foes=[ORC]))
    before = delve.public
    assert not delve.do(DN, commands.SetValue(target="Orc", stat="side", value="party"))
    assert delve.public == before
    assert "Orc" in delve.do(DN, commands.Reveal(target="Orc"))


def test_a_list_may_name_sleepers_and_fighters_together():
    delve = Delve(vault(foes=[ORC]))
    delve.do(DN, commands.Hide(target="Orc, Bo"))
    assert [line.name for line in delve.public.lines] == ["Aria"]
    assert delve.fight.sleepers[0].hidden


def test_a_foe_that_is_hidden_in_one_fight_starts_the_next_afresh():
    delve = at_the_vault("drn")
    delve.pass_rounds(2)
    delve.do(DN, commands.Hide(target="Orc"))
    delve.do(DN, commands.Reveal(target="Orc"))
    wait_for(delve, "Orc")
    assert delve.fight.round == 1


def test_an_added_foe_is_not_mistaken_for_a_woken_one():
    goblins = [{"monster": "goblin", "at": at} for at in ("B9", "J4")]
    delve = at_the_vault(foes=goblins, map_keys=WITH_CELLAR)
    delve.do(DN, commands.Add(entry={"monster": "goblin", "at": "C9"}))
    delve.do(DN, commands.Damage(target="foes", amount="99"))
    assert len({sleeper.billing for sleeper in delve.fight.sleepers}) == 3


def test_the_party_faces_as_the_scenario_says_and_never_towards_a_sleeper():
    table = vault(foes=[ORC | {"at": "H2"}])
    table["fighter"][0]["facing"] = "S"
    facings = [hexes.DIRECTIONS[token.facing] for token in Delve(table).public.scene.tokens]
    assert facings == ["S", "SE"]


# What foes carry


def test_a_foe_that_flees_leaves_its_key():
    delve = at_the_vault(foes=[ORC | {"items": ["Iron key"]}])
    delve.do(DN, commands.Leave(actor="Orc", how="flee"))
    assert "Iron key" in delve.manage("take")


def test_a_foe_leaves_its_things_where_there_is_no_exploring():
    delve = Delve(vault(foes=[ORC | {"at": "D4", "items": ["Iron key"]}], explore=False))
    delve.do(DN, commands.Damage(target="Orc", amount="99"))
    assert loot_on_map(delve) == ["Orc's things"]


def test_the_things_of_a_foe_that_fell_unseen_show_only_with_its_body():
    delve = Delve(vault(foes=[ORC | {"items": ["gem"]}]))
    delve.do(DN, commands.Damage(target="Orc", amount="99"))
    assert not delve.fight.dungeon.loot
    delve.move("beyond E4")
    assert loot_on_map(delve) == ["Orc's things"]


# Foes in the fog


def test_a_foes_command_is_answered_in_private_under_fog():
    delve = with_a_stray("drn")
    wait_for(delve, "Stray")
    delve.do(DN, commands.Place(target="Stray", at="H6"))
    assert not delve.do(DN, commands.Move(actor="Stray", to="I6"))
    assert delve.outcome.discreet


def test_an_unseen_foe_can_be_heard():
    assert "Who goes there?" in with_a_stray().do(DN, commands.Parley(actor="Stray", say="Who goes there?"))


def test_an_area_catches_an_unseen_foe_in_secret():
    table = vault("drn", foes=[ORC | {"hp": 200}, STRAY | {"hp": 200}], door=OPEN_DOORS)
    table["fighter"][0]["spells"] = [{"name": "Surge", "range": 8, "radius": 2, "cost": 1, "damage": 30}]
    delve = Delve(table)
    delve.do(DN, commands.Place(target="Aria", at="E4"))
    delve.do(DN, commands.Reveal(target="Stray"))
    wait_for(delve, "Aria")
    stray_line = next(line for line in delve.public.lines if line.name == "Stray")
    assert "Stray" not in delve.do(ANA, commands.Cast(spell="Surge", target="H4"))
    assert delve.fight.fighters["Stray"].taken
    assert delve.fight.fighters["Aria"].dealt == delve.fight.fighters["Orc"].taken
    assert stray_line.health == ""


def test_a_plan_knows_only_the_known_map():
    delve = at_the_vault(map_keys=WITH_CELLAR, feature=[{"name": "Well", "at": "C9"}])
    for place in ("C9", "Well"):
        with pytest.raises(Refusal) as refusal:
            delve.do(ANA, commands.SetPlan(plan=Plan(move=place)))
        assert "M10" not in refusal.value.message


def test_a_foe_that_a_player_plays_shares_the_partys_sight():
    delve = with_a_stray()
    delve.do(DN, commands.Assign(target="Stray", to=BEN.user))
    assert "Stray" in [token.name for token in view.view(delve.fight, BEN.user).scene.tokens]
    assert "H2" in delve.map["known"]
    assert set(roster(delve)) == {"Orc", "Stray"}


@both_systems
def test_a_hidden_member_beyond_the_known_map_is_on_its_own_players_map(rules):
    delve = Delve(vault(rules))
    delve.do(DN, commands.Hide(target="Aria"))
    delve.do(DN, commands.Place(target="Aria", at="L6"))
    assert hexes.parse("L6") in view.view(delve.fight, ANA.user).scene.field.open_hexes
    assert hexes.parse("L6") not in delve.public.scene.field


def test_a_foe_is_refused_loot_before_it_walks_there():
    delve = Delve(vault(foes=[ORC], loot=[{"at": "D6", "items": ["gem"]}]))
    delve.do(DN, commands.Place(target="Bo", at="B2"))
    delve.do(DN, commands.Hide(target="Bo"))
    delve.do(DN, commands.SetValue(target="Bo", stat="side", value="foe"))
    assert "Take Loot" in offered(delve)
    assert "Take Loot" not in offered(delve, "Bo")


def test_each_rest_opens_a_new_window_so_that_its_button_can_be_used_again():
    delve = Delve(vault(rests=2))
    window = delve.fight.window
    delve.do(ANA, Rest())
    assert delve.fight.window == window + 1


def test_a_foe_that_a_player_plays_learns_of_a_lock_by_trying_it():
    delve = Delve(vault(door=[{"at": "E4", "state": "locked"}]))
    delve.do(DN, commands.Hide(target="Bo"))
    delve.do(DN, commands.SetValue(target="Bo", stat="side", value="foe"))
    delve.do(BEN, offered(delve, "Bo")["Door, east (E4)"])
    assert delve.outcome.events[-1].result == "locked"


def test_a_rope_in_the_fog_changes_no_refusal():
    delve = at_the_vault("drn", map_keys=WITH_CELLAR, feature=[{"name": "Rope", "at": "C9", "climb": 10}])
    wait_for(delve, "Orc")
    with pytest.raises(Refusal, match="It is Orc's turn"):
        delve.do(ANA, commands.Manage(action="use"))


# Edited states


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"name": "aria"}, "name"),
        ({"billing": "Aria"}, "billing"),
        ({"player": 7}, "sleepers"),
        ({"unseen": True}, "sleepers"),
        ({"peaceful": True, "hidden": True}, "peaceful"),
    ],
)
def test_an_impossible_sleeper_is_refused(changes, key):
    delve = Delve(vault(foes=[ORC]))
    vars(delve.fight.sleepers[0]).update(changes)
    with pytest.raises(Refusal, match=f"^{key} has"):
        integrity.validate_state(delve.system, delve.fight)


def test_impossible_loot_is_refused():
    delve = Delve(vault(loot=[{"at": "C2", "items": ["gem"]}]))
    vars(delve.fight.dungeon.loot[0].items[0]).update(count=-1)
    with pytest.raises(Refusal, match="loot: gem: count"):
        integrity.validate_state(delve.system, delve.fight)
