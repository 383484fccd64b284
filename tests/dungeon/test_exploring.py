"""Walking a dungeon: fog, doors, traps, loot and searching."""

import pytest

from bot.rules import commands, prompt
from bot.rules.dungeon.commands import Explore, SetDoor
from bot.rules.grid import hexes
from bot.rules.party.commands import Rest
from bot.rules.refusal import Refusal
from tests.dungeon.vault import ANA, BEN, DN, HALL, VAULT, Delve, vault

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
HALL_HEXES = {f"{column}{row}" for column in "BCD" for row in range(2, 7)}
OPEN_DOORS = [{"at": "E4", "state": "open"}, {"at": "G4", "state": "open"}]


def offered(delve, name="Aria"):
    fight = delve.fight
    offers = prompt.offers(fight, fight.fighters[name], ANA.user, delve.system.sheets.starter)
    return {offer.label: offer.command for offer in offers}


@both_systems
def test_the_party_knows_only_what_it_has_seen(rules):
    delve = Delve(vault(rules), begin=False)
    assert set(delve.map["known"]) == {delve.at("Aria"), delve.at("Bo")}
    delve.do(DN, commands.Begin())
    assert set(delve.map["known"]) == HALL_HEXES | {"E4"}
    assert delve.public.status == "exploring"
    with pytest.raises(Refusal, match="knows no place"):
        delve.move("F4")
    with pytest.raises(Refusal, match="is shut"):
        delve.move("E4")


@both_systems
def test_the_others_follow_in_the_movers_path(rules):
    delve = Delve(vault(rules, door=OPEN_DOORS))
    delve.move("E4")
    delve.move("G4")
    assert (delve.at("Aria"), delve.at("Bo")) == ("G4", "F4")
    delve.move("Vault", alone=True)
    assert (delve.at("Aria"), delve.at("Bo")) == ("J4", "F4")


def test_a_named_leader_alone_moves_the_party():
    delve = Delve(vault())
    delve.do(DN, Explore(leader="bo"))
    with pytest.raises(Refusal, match="Bo leads"):
        delve.move("D2")
    delve.move("D2", alone=True)
    delve.do(BEN, commands.Move(to="D6"))
    assert hexes.distance(delve.fight.fighters["Aria"].at, delve.fight.fighters["Bo"].at) == 1


def test_a_rooms_text_stops_the_move_and_is_posted_once():
    delve = Delve(vault(room=[HALL, VAULT | {"text": "Dust.", "note": "The floor is false."}]))
    told = delve.move("beyond E4")
    assert "Dust." in told
    assert "false" not in told
    assert delve.at("Aria") in ("H3", "H4")  # the first hexes beyond the door
    assert "Dust." not in delve.move("Vault")


@both_systems
def test_one_offer_leads_from_a_room_into_the_next(rules):
    delve = Delve(vault(rules))
    delve.do(ANA, offered(delve)["Door, east (E4)"])
    assert delve.at("Aria") == "J4"
    assert "Back to Hall" in offered(delve)


def test_a_player_may_undo_only_a_move_that_showed_nothing():
    delve = Delve(vault())
    delve.move("C3")
    assert delve.outcome.takes_back
    delve.do(ANA, commands.Manage(action="door"))
    assert not delve.outcome.takes_back


@both_systems
def test_a_key_opens_its_lock_and_loot_goes_to_whoever_takes_it(rules):
    loot = {"name": "Belt", "at": "C2", "items": ["Brass key", "40 gold"]}
    delve = Delve(vault(rules, loot=[loot], door=[{"at": "E4", "state": "locked", "key": "brass key"}]))
    assert delve.public.scene.landmarks[0].state == "closed"
    assert "It is locked" in delve.manage("door", "E4")
    with pytest.raises(Refusal, match="has nothing that opens it"):
        delve.manage("door")
    delve.manage("take")
    assert [(item.name, item.count) for item in delve.fight.fighters["Aria"].belongings.items] == [
        ("Brass key", 1),
        ("gold", 40),
    ]
    with pytest.raises(Refusal, match="knows of no loot"):
        delve.manage("take", "C2")
    delve.manage("door", "E4")
    assert delve.map["doors"] == {"E4": "open"}


def test_each_gets_one_try_at_a_lock():
    delve = Delve(vault(door=[{"at": "E4", "state": "locked", "check": "might"}]))
    assert "too much for Aria" in delve.manage("door", rolled=[19])
    with pytest.raises(Refusal, match="one try"):
        delve.manage("door")
    delve.manage("door", actor="Bo", rolled=[2])
    assert delve.map["doors"] == {"E4": "open"}


@pytest.mark.parametrize(("face", "stop", "lost"), [(2, "E4", 0), (19, "F4", 3)])
def test_a_trap_is_found_or_sprung_once_and_armour_does_not_count(face, stop, lost):
    delve = Delve(vault(door=OPEN_DOORS, trap=[{"at": "F4", "check": "perception", "damage": "3"}]))
    delve.move("E4")
    delve.move("G4", rolled=[face])
    aria = delve.fight.fighters["Aria"]
    assert (delve.at("Aria"), aria.max_life - aria.life) == (stop, lost)
    delve.move("G4")
    delve.move("D4")
    assert delve.fight.fighters["Aria"].life == aria.life


def test_a_search_finds_what_is_near_and_each_has_one_try():
    delve = Delve(vault(door=[{"at": "E4", "state": "secret"}], trap=[{"at": "D5", "name": "Pit"}]))
    assert "E4" not in delve.map["known"]
    delve.move("D4")
    assert "finds nothing" in delve.manage("search", rolled=[19])
    with pytest.raises(Refusal, match="searched here already"):
        delve.manage("search")
    told = delve.manage("search", actor="Bo", rolled=[2])
    assert "secret door at E4" in told
    assert "Pit" in told
    assert delve.map["doors"] == {"E4": "closed"}


def test_a_lever_opens_a_gate():
    keys = {"feature": [{"name": "Lever", "at": "B6"}], "event": [{"when": "use the lever", "open": "E4"}]}
    delve = Delve(vault(door=[{"at": "E4", "state": "locked"}], **keys))
    assert "The door at E4 opens" in delve.do(ANA, offered(delve)["Use Lever"])


def test_an_event_stops_the_move_and_can_wait_for_the_dn():
    delve = Delve(vault(door=OPEN_DOORS, event=[{"when": "enter Vault", "text": "A bell.", "pause": True}]))
    delve.move("F4")
    assert "A bell." in delve.move("Vault")
    assert delve.at("Aria")[0] == "H"
    with pytest.raises(Refusal, match="paused"):
        delve.move("Vault")
    delve.do(DN, commands.Resume())
    assert "A bell." not in delve.move("Vault")


def test_a_door_that_the_dn_changes_out_of_sight_stays_as_it_is_remembered():
    delve = Delve(vault(door=OPEN_DOORS))
    delve.move("F4")
    delve.move("Vault")
    delve.move("H6")
    assert hexes.parse("E4") not in delve.fight.progress.visible
    before = delve.public
    assert not delve.do(DN, SetDoor(at="E4", state="locked"))
    assert delve.public == before
    assert "The door at E4 closes" in delve.move("Hall")
    assert delve.at("Aria") == "F4"


@pytest.mark.parametrize("rests", [0, 2])
def test_players_rest_as_often_as_the_scenario_says(rests):
    delve = Delve(vault(**({"rests": rests} if rests else {})))
    for _ in range(rests):
        delve.do(ANA, Rest())
    delve.do(DN, commands.Damage(target="Bo", amount="3"))
    with pytest.raises(Refusal, match="This dungeon allows"):
        delve.do(ANA, Rest())
    delve.do(DN, Rest())
    assert delve.fight.fighters["Bo"].life == delve.fight.fighters["Bo"].max_life


@pytest.mark.parametrize(
    ("keys", "report"),
    [
        ({"room": [{"name": "Cell", "hexes": "A1"}]}, "room 1 (Cell): It cannot be reached"),
        ({"event": [{"when": "Nobody falls", "text": "x"}]}, "event 1 (Nobody falls): when:"),
        ({"event": [{"when": "round 2", "open": "F4"}]}, "There is no door at F4"),
        ({"door": [{"at": "E4", "key": "Iron key"}]}, "door 1 (E4): key: Nothing holds the Iron key"),
        ({"room": [{"name": "Cell", "hexes": "H2 to L6"}]}, "For a box with those corners, write H2:L6."),
        ({"room": [{"name": "Cell", "hexes": ["h2–l6"]}]}, "For a box with those corners, write H2:L6."),
        ({"trap": [{"at": "A1"}]}, "A1 is a wall"),
        ({"loot": [{"at": "C2"}]}, "items: It is missing"),
    ],
)
def test_a_mistake_is_reported_with_its_place(keys, report):
    with pytest.raises(Refusal) as refusal:
        Delve(vault(**keys))
    assert report in refusal.value.message


def test_rooms_must_be_joined_even_with_no_start_and_nobody_there():
    table = vault(door=[], fighter=[], map={"floor": ["B2:D6", "H2:L6"], "fog": True})
    with pytest.raises(Refusal, match=r"room 2 \(Vault\): It cannot be reached from B2"):
        Delve(table, begin=False)


def test_using_a_key_opens_the_door_and_keeps_the_key():
    delve = Delve(vault(loot=[{"at": "C2", "items": "Iron key"}], door=[{"at": "E4", "key": "Iron key"}]))
    delve.manage("take")
    delve.manage("use", item="iron key")
    assert delve.map["doors"] == {"E4": "open"}
    assert delve.fight.fighters["Aria"].belongings.items[0].name == "Iron key"
