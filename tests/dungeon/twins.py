"""Makes a dungeon's twin, which is the same wherever the Party has looked and different everywhere else."""

from dataclasses import replace

from bot.rules import integrity, scenario
from bot.rules.belongings import Item
from bot.rules.common import roster
from bot.rules.dungeon import doors
from bot.rules.dungeon.model import Trigger
from bot.rules.grid.field import Field
from bot.rules.grid.hex_set import EMPTY_SET, HexSet
from bot.rules.state import clone
from bot.rules.systems import system_of
from tests.dungeon.random_dungeons import random_dungeon


class Looked:
    """All that the Party has seen or met in the course of a game, whatever has been undone since."""

    def __init__(self):
        self.hexes = EMPTY_SET  # these include any on which a woken foe has stood
        self.woken = set()  # by their billings
        self.doors = set()  # that were found, tried or worked
        self.traps = set()
        self.loot = set()  # that was taken
        self.rooms = set()
        self.triggers = set()

    def note(self, fight):
        """Add what one state of the game shows."""
        progress = fight.progress
        woken = [each for each in (*fight.fighters.values(), *fight.sleepers) if each.met]
        self.hexes |= progress.known | HexSet([each.at for each in (*fight.fighters.values(), *woken)])
        self.woken |= {each.billing for each in woken}
        self.doors |= {*progress.doors, *(at for at, state in progress.doors_known.items() if state == "locked")}
        self.traps |= set(progress.traps)
        self.loot |= set(progress.loot_taken)
        self.rooms |= set(progress.rooms_seen)
        self.triggers |= set(progress.triggered)


def make_twin(fight, looked, rng):
    """Return the twin of a dungeon that has not begun. The rest of it is that of another random dungeon."""
    system = system_of(fight)
    data = random_dungeon(system, rng, fog=True, word="New")
    other = scenario.build(system, data, fight.dn, system.sheets.starter, under={}, over={})
    woken = [sleeper for sleeper in fight.sleepers if sleeper.billing in looked.woken]
    same = looked.hexes | HexSet([sleeper.at for sleeper in woken])
    twin = fight.draft()
    twin.field = _twin_field(fight, other, same)
    new = twin.field.extent - same
    twin.dungeon = replace(
        fight.dungeon,
        doors=(*_elsewhere(other.dungeon.doors, new), *_twin_doors(fight, looked, same)),
        traps=(*_elsewhere(other.dungeon.traps, new), *(t for t in fight.dungeon.traps if t.at in looked.traps)),
        loot=(*_elsewhere(other.dungeon.loot, new), *_twin_loot(fight, looked, same)),
        rooms=_twin_rooms(fight, other, looked, new),
    )
    twin.dungeon = replace(twin.dungeon, triggers=_twin_triggers(twin.dungeon, looked, new))
    doors.sync_walls(twin)
    twin.sleepers = (*_strangers(fight, _elsewhere(other.sleepers, new & twin.field.open_hexes)), *woken)
    integrity.validate_state(system, twin)
    return twin


def _elsewhere(things, new):
    return [thing for thing in things if thing.at in new]


def _twin_field(fight, other, same):
    """Return a map that is no larger than it must be, so that known walls are often beyond its edge."""
    own, foreign = fight.field, other.field
    floor = (own.open_hexes & same) | (foreign.open_hexes - same)
    needed = floor | HexSet([door.at for door in fight.dungeon.doors if door.at in same])
    field = Field(*needed.map_size(), theme=own.theme)
    terrain = {
        kind: frozenset(((HexSet(getattr(own, kind)) & same) | (HexSet(getattr(foreign, kind)) - same)) & floor)
        for kind in ("low", "high", "water")
    }
    features = [feature for feature in foreign.features if feature.hexes[0] in floor - same]
    features += [feature for feature in own.features if feature.hexes[0] in same]
    return replace(field, walls=frozenset(field.extent - floor), features=tuple(features), **terrain)


def _twin_doors(fight, looked, same):
    """Yield the known doors. Of the untouched, a secret one becomes wall, and locked and closed change places."""
    for door in fight.dungeon.doors:
        if door.at not in same:
            continue
        if door.at in looked.doors or door.state == "open":
            yield door
        elif door.state != "secret":
            yield replace(door, state="closed" if door.state == "locked" else "locked", key="Glass key", check="")


def _twin_loot(fight, looked, same):
    for loot in fight.dungeon.loot:
        if loot.at in same:
            yield loot if loot.at in looked.loot else replace(loot, items=(Item(name="Ruby", count=1),))


def _twin_rooms(fight, other, looked, new):
    """Return the other dungeon's rooms, and the seen ones with other bounds in the fog, and a note where none was."""
    rooms = [replace(room, hexes=room.hexes & new) for room in other.dungeon.rooms if room.hexes & new]
    for room in fight.dungeon.rooms:
        if room.name in looked.rooms:
            area = (room.hexes & looked.hexes) | (room.hexes.with_neighbours() & new)
            rooms.append(replace(room, hexes=area, note="" if room.note else "Another note."))
    return tuple(rooms)


def _twin_triggers(dungeon, looked, new):
    """Return the events that happened, loud ones that never will, and silent ones that open doors in the fog."""
    far_doors = tuple(door.at for door in _elsewhere(dungeon.doors, new))
    triggers = [trigger for trigger in dungeon.triggers if trigger.number in looked.triggers]
    triggers.append(Trigger(50, "round", "2", open=far_doors))
    for number, room in enumerate(dungeon.rooms, 51):
        text = "" if room.name in looked.rooms else "A gong."
        triggers.append(Trigger(number, "enter", room.name, text, open=far_doors))
    return tuple(triggers)


def _strangers(fight, sleepers):
    """Return copies of the other dungeon's sleepers, under names and billings that this one does not use."""
    strangers = []
    for sleeper in map(clone, sleepers):
        sleeper.name = roster.unused_name(sleeper.name, [*fight.sleepers, *fight.fighters.values(), *strangers])
        sleeper.billing = f"Stranger {len(strangers)}"
        strangers.append(sleeper)
    return strangers


def have_parted(first, second, looked):
    """Whether a woken foe, which knows the whole map, has gone another way in the two, or opened another door."""
    for name, foe in first.fighters.items():
        twin = second.fighters.get(name)
        if foe.side == "foe" and twin and (twin.at, twin.facing, twin.acts) != (foe.at, foe.facing, foe.acts):
            return True
    doors_open = [fight.field.open_hexes & looked.hexes for fight in (first, second)]
    return first.has_turns and doors_open[0] != doors_open[1]
