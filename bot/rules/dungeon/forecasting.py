"""Cuts one fight out of a dungeon, as a plain fight on a small map, so that it can be forecast."""

from collections import Counter
from dataclasses import replace
from typing import Any

from bot.rules import names
from bot.rules.api import AnyFight
from bot.rules.common import placing
from bot.rules.context import ActionContext, trial_dice
from bot.rules.dungeon import modes
from bot.rules.dungeon.model import DOOR_STATES, NO_PROGRESS, DoorState, Room, door_state
from bot.rules.grid import hexes
from bot.rules.grid.field import Field
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import Hex
from bot.rules.grid.walking import shortest_path
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_FIGHTERS, Fighter, Seat, clone
from bot.rules.systems import system_of
from bot.rules.text import join_words

# The map keeps the floor within this many steps of the fighters, their room, and the ways between them.
_MARGIN = 8
_MAX_ROOMS_LISTED = 20


def foes_by_room(fight: AnyFight) -> dict[str, list[Fighter]]:
    """Return the standing foes of each room that has any, whether they are awake, asleep or hidden."""
    if fight.dungeon is None:
        return {}
    foes = [each for each in (*fight.fighters.values(), *fight.sleepers) if each.side == "foe" and each.life]
    places = HexSet([foe.at for foe in foes])
    by_room = {}
    for room in fight.dungeon.rooms:
        if inside := set(room.hexes & places):
            by_room[room.name] = [foe for foe in foes if foe.at in inside]
    return by_room


def describe_foes(foes: list[Fighter]) -> str:
    """Count foes by kind, as in `Goblin ×3 and Ogre`."""
    counts = Counter(foe.sheet.name for foe in foes)
    return join_words((f"{name} ×{count}" if count > 1 else name for name, count in counts.items()), most=4)


def needs_room(fight: AnyFight) -> bool:
    """Whether this is a dungeon in which no standing foe is awake, so that only a room can be forecast."""
    is_anyone_awake = any(fighter.side == "foe" and fighter.life for fighter in fight.fighters.values())
    return fight.dungeon is not None and fight.dungeon.has_sleepers and not is_anyone_awake


def find_room(fight: AnyFight, text: str) -> Room:
    """Return the room that the text names, or refuse."""
    rooms = {room.name: room for room in fight.dungeon.rooms} if fight.dungeon else {}
    if not rooms:
        raise Refusal("This fight has no rooms. Leave out the option room.")
    return rooms[names.resolve(text, rooms, "room")]


def fight_to_forecast(fight: AnyFight, room_name: str = "") -> AnyFight:
    """Return the fight to give to `forecast.automate`. One that is no dungeon is returned as it is.

    With no room, that is the fight with the woken foes, as it stands. With one, it is a new fight with all the foes
    of that room, and with the Party at its way in. The map is cropped, so its hexes have other names.
    """
    if room_name:
        cut_out, area = _in_room(fight, find_room(fight, room_name))
    elif fight.dungeon is None:
        return fight
    elif needs_room(fight):
        raise Refusal(f"No foe is awake. {_advice_on_rooms(fight)}")
    else:
        cut_out, area = _with_the_woken(fight)
    cut_out.dungeon = None
    cut_out.progress = NO_PROGRESS
    cut_out.sleepers = cut_out.departed = cut_out.traces = ()
    cut_out.mode = "fight"
    for fighter in cut_out.fighters.values():
        fighter.unseen = False
    _crop(cut_out, area)
    return cut_out


def _advice_on_rooms(fight: AnyFight) -> str:
    if rooms := foes_by_room(fight):
        return f"Name a room that has foes with the option room: {join_words(rooms, 'or', most=_MAX_ROOMS_LISTED)}."
    return "No room has a foe in it. Add foes, or a room around them, with Build on the DN's panel."


def _with_the_woken(fight: AnyFight) -> tuple[AnyFight, HexSet]:
    """Return a copy in which the closed doors between the fighters are open, and the ways between them."""
    cut_out = fight.draft()
    places = [fighter.at for fighter in fight.fighters.values()]
    passable = _passable(fight, ("open", "closed"))
    ways = HexSet(places[:1])
    for at in places[1:]:
        ways |= HexSet([at, *(shortest_path(passable, at, ways) or ())])
    _open_doors(cut_out, ways)
    return cut_out, ways


def _in_room(fight: AnyFight, room: Room) -> tuple[AnyFight, HexSet]:
    """Return a new fight between the Party and a room's foes, and the hexes that it needs."""
    if room.name not in foes_by_room(fight):
        raise Refusal(f"No foe stands in {room.name}. {_advice_on_rooms(fight)}")
    system = system_of(fight)
    cut_out = fight.draft()
    if fight.round:
        # This forgets who has acted, and leaves everyone as they would be after the present fight.
        modes.start_exploring(ActionContext(system, cut_out, Seat(fight.dn), trial_dice(), system.sheets.starter), "dn")
    foes = [clone(foe) for foe in foes_by_room(cut_out)[room.name]]
    party = [fighter for fighter in cut_out.fighters.values() if fighter.side == "party"]
    if not any(fighter.life for fighter in party):
        raise Refusal(f"None of the Party is standing to face {room.name}. Heal them, or let the players join.")
    if len(party) + len(foes) > MAX_FIGHTERS:
        raise Refusal(f"A fight holds at most {MAX_FIGHTERS} fighters, and {room.name} has too many. Remove some.")

    way = _way_in(fight, room, party[0].at, foes[0].at)
    _open_doors(cut_out, HexSet(way))
    threshold = way[max(0, len(way) - 2)]
    cut_out.sleepers = ()
    cut_out.paused = ""
    cut_out.fighters = {}
    for fighter in (*foes, *party):
        fighter.hidden = fighter.unseen = False
        start = threshold if fighter.side == "party" else fighter.at
        fighter.at = placing.nearest_free(cut_out, fighter, start)
        cut_out.fighters = {**cut_out.fighters, fighter.name: fighter}
    cut_out.fighters = {fighter.name: fighter for fighter in (*party, *foes)}
    for fighter in cut_out.fighters.values():
        placing.face_nearest(cut_out, fighter)
        system.sheets.refresh(cut_out, fighter)
    return cut_out, room.hexes | HexSet([threshold])


def _way_in(fight: AnyFight, room: Room, start: Hex, fallback: Hex) -> list[Hex]:
    """Return the hexes from `start` to the first of a room, both included. A secret door is the last resort.

    A room that cannot be reached is entered at `fallback`.
    """
    for states in (("open", "closed", "locked"), DOOR_STATES):
        path = shortest_path(_passable(fight, states), start, room.hexes & fight.field.open_hexes)
        if path is not None:
            return [start, *path]
    return [fallback]


def _passable(fight: AnyFight, states: tuple[DoorState, ...]) -> HexSet:
    """Return the floor, with the doors that are in one of these states."""
    assert fight.dungeon is not None
    doors = [door.at for door in fight.dungeon.doors if door_state(fight.progress, door) in states]
    return fight.field.open_hexes | HexSet(doors)


def _open_doors(fight: AnyFight, way: HexSet) -> None:
    if shut := frozenset(way - fight.field.open_hexes):
        fight.field = fight.field.with_terrain("clear", shut)


def _crop(fight: AnyFight, needed: HexSet) -> None:
    """Cut the map down to what is near these hexes and the fighters, and move it all to the top left corner."""
    field = fight.field
    area = needed | HexSet([fighter.at for fighter in fight.fighters.values()])
    floor = field.open_hexes
    for _ in range(_MARGIN):
        area |= area.with_neighbours() & floor
    columns, rows = zip(*map(hexes.column_row, area), strict=True)
    # Odd columns sit lower, so only a shift by an even number keeps the shape.
    left = min(columns) // 2 * 2
    top = min(rows)
    cropped = Field(max(columns) - left + 1, max(rows) - top + 1, theme=field.theme)
    moved = {hexes.hex_at(hexes.COLUMNS[at] + left, hexes.ROWS[at] + top): at for at in cropped.all_hexes()}
    terrain: dict[str, Any] = {
        name: frozenset(moved[at] for at in getattr(field, name) & moved.keys())
        for name in ("walls", "low", "high", "water", "road")
    }
    features = [replace(each, hexes=tuple(moved[at] for at in each.hexes if at in moved)) for each in field.features]
    fight.field = replace(cropped, features=tuple(each for each in features if each.hexes), **terrain)
    for fighter in fight.fighters.values():
        fighter.at = moved[fighter.at]
