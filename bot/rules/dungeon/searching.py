"""What a search covers, and where one would cover most. All of this depends only on what the Party knows."""

from bot.rules.api import AnyFight
from bot.rules.dungeon import knowledge, looking
from bot.rules.dungeon.model import SEARCH_RADIUS, Room
from bot.rules.grid import sight
from bot.rules.grid.hex_set import EMPTY_SET, HexSet
from bot.rules.grid.hexes import Hex, distance
from bot.rules.state import Fighter

# One who trails this many hexes behind a friend in a room counts as being in it.
_MAX_GAP = 3
# Sight is slow to work out, so it is tried from only this many of the likeliest hexes.
_MAX_SPOTS_TRIED = 3


def _within(at: Hex, radius: int) -> HexSet:
    near = HexSet([at])
    for _ in range(radius):
        near = near.with_neighbours()
    return near


def unsearched_from(fight: AnyFight, fighter: Fighter, at: Hex) -> HexSet:
    """Return the hexes that a search from `at` would be the fighter's first of."""
    field = knowledge.known_field(fight)
    seen = sight.in_rock(field, at).visible
    seen |= (seen & field.open_hexes).with_neighbours()
    searched: HexSet = fight.progress.searched.get(fighter.name, EMPTY_SET)
    known: HexSet = fight.progress.known
    return (_within(at, SEARCH_RADIUS) & seen & known) - searched


def room_of(fight: AnyFight, fighter: Fighter) -> Room | None:
    """Return the known room that the fighter is in, or else that a friend close by is in."""
    rooms = knowledge.known_rooms(fight)
    friends = [each for each in looking.party_in_sight(fight) if distance(each.at, fighter.at) <= _MAX_GAP]
    for member in (fighter, *friends):
        for room in rooms:
            if member.at in room.hexes:
                return room
    return None


def unsearched_in(fight: AnyFight, fighter: Fighter, room: Room) -> HexSet:
    """Return what the fighter has yet to search of a known room's floor and walls."""
    searched: HexSet = fight.progress.searched.get(fighter.name, EMPTY_SET)
    known: HexSet = fight.progress.known
    return (room.hexes.with_neighbours() & known) - searched


def best_spot(fight: AnyFight, fighter: Fighter, left: HexSet, floor: HexSet, nearest: Hex) -> Hex:
    """Return the hex of `floor` from which a search covers most of what is `left`, walls first.

    `nearest` is a hex next to some of that. Only its surroundings are weighed, so a huge room takes no longer.
    """
    walls = left - knowledge.known_field(fight).open_hexes

    def worth(at: Hex) -> tuple[int, int, int]:
        reach = _within(at, SEARCH_RADIUS)
        return len(reach & walls), len(reach & left), -distance(fighter.at, at)

    spots = sorted(floor & _within(nearest, SEARCH_RADIUS + 1), key=worth, reverse=True)
    return next((at for at in spots[:_MAX_SPOTS_TRIED] if unsearched_from(fight, fighter, at) & left), nearest)
