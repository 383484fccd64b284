"""How a dungeon's rooms lie from its entrance, and where in them something can be put unseen."""

from dataclasses import dataclass

from bot.rules.api import AnyFight
from bot.rules.dungeon.model import Room
from bot.rules.grid import sight
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import Hex
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter

# A room whose note begins with this is the dungeon's last. Without one, the farthest is.
LAST_ROOM_NOTE = "The last room."
# The Party may come in this many steps from the start, and must see no foe from there.
_ENTRY_STEPS = 3


@dataclass(frozen=True)
class Site:
    """A room that can be stocked."""

    room: Room
    depth: int  # steps from the entrance, with every door open
    free: HexSet  # the hexes on which a monster or loot can go


def all_foes(fight: AnyFight) -> list[Fighter]:
    """Return the foes, whether awake, asleep, hidden or fallen."""
    return [fighter for fighter in (*fight.fighters.values(), *fight.sleepers) if fighter.side == "foe"]


def can_stock(fight: AnyFight) -> bool:
    """Whether the fight has rooms, and has not been stocked."""
    return fight.dungeon is not None and bool(fight.dungeon.rooms) and not fight.dungeon.stocked


def require_can_stock(fight: AnyFight) -> None:
    """Refuse a fight that has no rooms, or that has been stocked."""
    if fight.dungeon is None or not fight.dungeon.rooms:
        raise Refusal("Only a dungeon with rooms can be stocked. Add some, or start from a One Page Dungeon file.")
    if fight.dungeon.stocked:
        raise Refusal("This dungeon is stocked already. To draw again, take that step back under Tools.")


def is_untouched(fight: AnyFight, room: Room) -> bool:
    """Whether the Party has not seen into a room, and it has no foe."""
    return room.name not in fight.progress.rooms_seen and not any(foe.at in room.hexes for foe in all_foes(fight))


def is_marked_last(room: Room) -> bool:
    """Whether the DN's note calls this the last room."""
    return room.note.casefold().startswith(LAST_ROOM_NOTE.casefold().rstrip("."))


def free_hexes(fight: AnyFight) -> HexSet:
    """Return the floor that has nobody and nothing on it."""
    dungeon = fight.dungeon
    assert dungeon is not None
    taken = [fighter.at for fighter in (*fight.fighters.values(), *fight.sleepers)]
    taken += [door.at for door in dungeon.doors]
    taken += [trap.at for trap in dungeon.traps]
    taken += [loot.at for loot in dungeon.loot]
    taken += [at for feature in fight.field.features for at in feature.hexes]
    return fight.field.open_hexes - HexSet(taken) - fight.progress.visible


def _entrance(fight: AnyFight) -> list[Hex]:
    """Return the dungeon's start, or else where the Party stands, or else where a newcomer would be put."""
    assert fight.dungeon is not None
    if fight.dungeon.start is not None:
        return [fight.dungeon.start]
    party = [fighter.at for fighter in fight.fighters.values() if fighter.side == "party"]
    return party[:1] or list(fight.field.open_hexes)[:1]


def depths(fight: AnyFight) -> dict[str, int]:
    """Return the steps from the entrance to each room that can be reached with every door open, nearest first."""
    dungeon = fight.dungeon
    assert dungeon is not None
    floor = fight.field.open_hexes | HexSet([door.at for door in dungeon.doors])
    ring = reached = HexSet(_entrance(fight))
    unreached = list(dungeon.rooms)
    steps_by_room: dict[str, int] = {}
    steps = 0
    while ring and unreached:
        steps_by_room |= {room.name: steps for room in unreached if room.hexes & ring}
        unreached = [room for room in unreached if room.name not in steps_by_room]
        ring = (ring.with_neighbours() & floor) - reached
        reached |= ring
        steps += 1
    return steps_by_room


def sites(fight: AnyFight) -> list[Site]:
    """Return the rooms that can be stocked, from the nearest to the last. The first room is kept safe."""
    assert fight.dungeon is not None
    rooms = {room.name: room for room in fight.dungeon.rooms}
    steps_by_room = depths(fight)
    entry = HexSet(_entrance(fight))
    for _ in range(_ENTRY_STEPS):
        entry |= entry.with_neighbours() & fight.field.open_hexes
    names = list(steps_by_room)
    lookouts = [*entry, *(fighter.at for fighter in fight.fighters.values() if fighter.side == "party")]
    if len(names) > 1:
        lookouts.append(rooms[names.pop(0)].hexes.middle())
    free = free_hexes(fight) - entry
    for at in lookouts:
        free -= sight.visible_from(fight.field, at)
    usable = []
    for name in names:
        room = rooms[name]
        # One hex is for its loot.
        if is_untouched(fight, room) and len(room.hexes & free) > 1:
            usable.append(Site(room, steps_by_room[name], room.hexes & free))
    return sorted(usable, key=lambda site: is_marked_last(site.room))
