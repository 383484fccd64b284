"""The built-in adventures, played through with no DN."""

import pytest

from benchmarks import dungeon_taps
from benchmarks.dungeon_players import Players, adventures, failing_checks, seat_players
from bot.rules.dungeon import events
from bot.rules.systems import SYSTEMS

each_adventure = pytest.mark.parametrize("key", list(adventures()))


def has_event(run, kind):
    return any(isinstance(event, kind) for event in run.events)


def test_each_rule_system_has_an_adventure():
    assert [system.key for system, _ in adventures().values()] == list(SYSTEMS)


@each_adventure
def test_an_adventure_shows_all_that_a_dungeon_can_have(key):
    fight = seat_players(*adventures()[key])
    dungeon = fight.dungeon
    assert len(fight.fighters) == 4
    assert dungeon.auto and dungeon.fog and dungeon.rests and dungeon.traps and fight.field.water
    assert all(room.note and 0 < len(room.text) <= 160 for room in dungeon.rooms)
    assert any(door.key and door.check for door in dungeon.doors)
    assert len(dungeon_taps.rooms_on_the_way(fight)) == len(dungeon.rooms) - 1
    assert any(feature.climb for feature in fight.field.features)
    assert {trigger.occasion for trigger in dungeon.triggers} == {"round", "use", "below_half", "falls"}


@each_adventure
def test_players_get_to_the_end_with_no_dn(key):
    runs = [Players(*adventures()[key], seed).play() for seed in range(4)]
    assert not any(run.dn_inputs or run.ending == "stuck" for run in runs)
    assert any(run.ending == "arrived" for run in runs)
    assert all(has_event(run, events.AdventureWon) == (run.ending == "arrived") for run in runs)
    assert any(has_event(run, events.AmbushSprung) for run in runs)


@each_adventure
def test_no_failed_check_bars_the_way(key):
    system, table = adventures()[key]
    with failing_checks(system):
        tables = [Players(system, table, seed) for seed in range(3)]
        runs = [players.play() for players in tables]
    assert not any(has_event(run, events.TrapFound | events.DoorFound) or run.dn_inputs for run in runs)
    assert any(has_event(run, events.TrapSprung) for run in runs)
    assert all(players.fight.dungeon.rooms[-1].name in players.fight.progress.rooms_seen for players in tables)
    assert any(run.ending == "arrived" for run in runs)


@each_adventure
async def test_two_taps_lead_from_each_cleared_room_into_the_next(key, tmp_path):
    crossings = await dungeon_taps.count_taps(key, tmp_path)
    assert len(crossings) >= 4
    assert [crossing for crossing in crossings if crossing.taps != 2] == []


@each_adventure
async def test_the_lobby_starts_an_adventure_in_a_partys_place(table, key):
    system, scenario = adventures()[key]
    await table.make_party("ana", "ben", rules=system.key)
    await table.do("dn", "click Start a fight")
    await table.do("dn", f"click {scenario['name']}")
    assert scenario["room"][0]["text"] in (await table.do("dn", "/encounter begin")).public
    assert set((await dungeon_taps.stored_fight(table)).fighters) == {"Aria", "Bo"}
