"""Forecasts in a dungeon: of the woken foes, or of one room."""

import random

import pytest

from bot.rules import forecast, integrity
from bot.rules.dungeon.forecasting import fight_to_forecast
from bot.rules.grid import hexes
from bot.rules.refusal import Refusal
from tests.dungeon.vault import ORC, Delve, vault

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
LURKER = {"name": "Lurker", "monster": "goblin", "at": "L2", "hidden": True}
GUARD = {"name": "Guard", "monster": "goblin", "at": "F4"}


def play(fight):
    """Play a fight out once, and return the tally."""
    automatic = forecast.automate(fight)
    forecast.require_contact(automatic)
    return forecast.play_out(automatic, random.Random(1).randrange)


@both_systems
@pytest.mark.parametrize("begin", [False, True])
def test_a_room_is_forecast_with_all_its_foes_and_the_party_at_its_door(rules, begin):
    delve = Delve(vault(rules, foes=[ORC, LURKER, GUARD]), begin=begin)
    before = delve.fight.draft()
    fight = fight_to_forecast(delve.fight, "vault")
    integrity.validate_state(delve.system, fight)
    assert list(fight.fighters) == ["Aria", "Bo", "Orc", "Lurker"]
    # The door is at G4, three columns from the Orc.
    assert hexes.distance(fight.fighters["Aria"].at, fight.fighters["Orc"].at) == 3
    assert play(fight).undecided == 0
    assert delve.fight == before


@both_systems
def test_in_a_fight_only_the_woken_count_unless_a_room_is_named(rules):
    delve = Delve(vault(rules, foes=[ORC, GUARD]))
    delve.manage("door", "E4")
    assert set(fight_to_forecast(delve.fight).fighters) == {"Aria", "Bo", "Guard"}
    assert play(fight_to_forecast(delve.fight)).undecided == 0
    fight = fight_to_forecast(delve.fight, "Vault")
    assert (set(fight.fighters), fight.round) == ({"Aria", "Bo", "Orc"}, 0)
    assert play(fight).undecided == 0


@pytest.mark.parametrize("room", ["", "Hall"])
def test_the_refusal_lists_the_rooms_that_have_foes(room):
    with pytest.raises(Refusal, match=r"with the option room: Vault\."):
        fight_to_forecast(Delve(vault(foes=[ORC])).fight, room)


def test_a_large_map_is_cropped_and_keeps_its_shape():
    foes = [ORC | {"at": "CS97"}, LURKER | {"at": "CP94"}]
    map_keys = {"size": "100x100", "floor": ["B2:B95", "B95:CN95", "CO92:CT98"], "low": ["CR96"]}
    table = vault(foes=foes, map_keys=map_keys, room=[{"name": "Far", "hexes": "CO92:CT98"}], door=[])
    fight = fight_to_forecast(Delve(table).fight, "Far")
    assert fight.field.columns <= 18
    assert fight.field.rows == 7
    orc, lurker = fight.fighters["Orc"].at, fight.fighters["Lurker"].at
    assert hexes.distance(orc, lurker) == hexes.distance(hexes.parse("CS97"), hexes.parse("CP94"))
    assert fight.field.low == {hexes.step(orc, hexes.parse_direction("NW"))}
