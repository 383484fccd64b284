"""What the map shows of a dungeon, to the players and to the DN."""

from bot.rules.api import AnyFight
from bot.rules.dungeon import knowledge
from bot.rules.dungeon.model import Room, door_state
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import in_order, label
from bot.rules.scene import Fog, Landmark


def landmarks(fight: AnyFight, *, for_dn: bool) -> tuple[Landmark, ...]:
    """Return the doors, traps, loot and rooms that the Party knows of, or for the DN all of them."""
    dungeon, progress = fight.dungeon, fight.progress
    if dungeon is None:
        return ()
    doors, traps = knowledge.known_doors(fight), knowledge.known_traps(fight)
    loot, rooms = knowledge.known_loot(fight), knowledge.known_rooms(fight)
    if not for_dn:
        return (
            *(Landmark("door", door.at, state=door.state) for door in doors),
            *(Landmark("trap", trap.at, trap.name, progress.traps[trap.at]) for trap in traps),
            *(Landmark("loot", pile.at, pile.name) for pile in loot),
            *(_room_landmark(fight, room, is_known=True) for room in rooms if room.hexes),
        )
    known_doors, known_loot = {door.at for door in doors}, {pile.at for pile in loot}
    untaken = [pile for pile in dungeon.loot if pile.at not in progress.loot_taken]
    return (
        *(Landmark("door", door.at, "", door_state(progress, door), door.at in known_doors) for door in dungeon.doors),
        *(
            Landmark("trap", trap.at, trap.name, progress.traps.get(trap.at, "armed"), trap.at in progress.traps)
            for trap in dungeon.traps
        ),
        *(Landmark("loot", pile.at, pile.name, is_known=pile.at in known_loot) for pile in untaken),
        *(
            _room_landmark(fight, room, is_known=room.name in progress.rooms_seen)
            for room in dungeon.rooms
            if room.hexes
        ),
    )


def _room_landmark(fight: AnyFight, room: Room, *, is_known: bool) -> Landmark:
    state = "" if room.name in fight.progress.rooms_entered else "new"
    return Landmark("room", next(iter(room.hexes)), room.name, state, is_known=is_known, hexes=room.hexes)


def fog(fight: AnyFight, *, for_dn: bool) -> Fog | None:
    """Return what the Party has seen, or None if there is no fog."""
    if fight.dungeon is None or not fight.dungeon.fog:
        return None
    return Fog(fight.progress.known, fight.progress.visible, is_lifted=for_dn)


def map_as_json(fight: AnyFight) -> dict[str, object]:
    """Return the floor, the part of it that the players know, and how each door truly stands."""
    doors = fight.dungeon.doors if fight.dungeon else ()
    floor = fight.field.open_hexes | HexSet([door.at for door in doors])
    known = knowledge.known_field(fight).open_hexes | HexSet([door.at for door in knowledge.known_doors(fight)])
    return {
        "floor": [label(at) for at in in_order(floor)],
        "known": [label(at) for at in in_order(known & floor)],
        "doors": {label(door.at): door_state(fight.progress, door) for door in doors},
    }
