"""Digging floor out of a map, which grows to hold it."""

from bot.rules.api import AnyFight
from bot.rules.common import placing
from bot.rules.dungeon import doors
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import label
from bot.rules.refusal import Refusal
from bot.rules.state import clone


def make_room_for(fight: AnyFight, area: HexSet) -> None:
    """Enlarge the map, if it must be, to hold an area. What is added is rock, unless the map has no wall at all."""
    field = fight.field
    if area <= field.extent:
        return
    grown = field.resized(*(area | field.extent).map_size())
    fight.field = grown.with_terrain("wall", frozenset(grown.extent - field.extent)) if field.walls else grown


def dig(fight: AnyFight, area: HexSet) -> None:
    """Clear the walls from an area. Its doors, its water and its obstacles stay."""
    door_hexes = {door.at for door in fight.dungeon.doors} if fight.dungeon else set()
    if rock := fight.field.walls.intersection(area) - fight.field.water - door_hexes:
        fight.field = fight.field.with_terrain("clear", rock)


def fill_all_but(fight: AnyFight, area: HexSet) -> None:
    """Make a wall of every hex outside an area. Until play has begun, anyone who stood there moves onto the floor."""
    fight.field = fight.field.with_terrain("wall", frozenset(fight.field.extent - area))
    if fight.dungeon:
        doors.sync_walls(fight)
    fight.sleepers = tuple(map(clone, fight.sleepers))
    for fighter in (*fight.fighters.values(), *fight.sleepers):
        if fighter.at not in fight.field.walls:
            continue
        if fight.is_under_way:
            raise Refusal(f"A wall cannot go on {fighter.name}, at {label(fighter.at)}. Leave the other hexes alone.")
        fighter.at = placing.free_near(fight, fighter.at, fighter)
