"""Sorts a fogged map's hexes by how they are shown. The picture, its framing and the prose all work from this.

A player's chart is made only of what the Party knows, so nothing that is built on it can depend on anything else.
"""

from typing import NamedTuple

from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import MAX_SIDE
from bot.rules.scene import Fog, Scene

_EVERYWHERE = HexSet.whole_map(MAX_SIDE, MAX_SIDE)


class Chart(NamedTuple):
    """The hexes of a fogged map that its viewer is shown. All others are darkness, be they rock or unknown."""

    floor: HexSet  # all that is not a plain wall, and so the doors too
    walls: HexSet  # those that are next to that floor
    lit: HexSet  # the floor that the Party sees, and the walls round it
    unseen: HexSet  # what the Party has never seen; only the DN's chart has any
    frontier: HexSet  # the open floor that the Party knows, and that is next to something which it does not
    beyond: HexSet  # the unknown hexes next to that


def make_chart(scene: Scene, fog: Fog) -> Chart:
    """Return the chart of a scene, which has this fog."""
    field = scene.field
    open_hexes = field.open_hexes
    doors = [landmark for landmark in scene.landmarks if landmark.kind == "door"]
    floor = open_hexes | HexSet(field.water) | HexSet([door.at for door in doors])
    walls = floor.with_neighbours() - floor
    if not fog.is_lifted:
        walls &= fog.known
    known_floor = (floor & fog.known) - HexSet([door.at for door in doors if not door.is_known])
    # A wall is lit with the floor beside it, and so is an unfound secret door for a player, to whom it is a wall.
    lit = (known_floor & fog.visible) | ((open_hexes & fog.visible).with_neighbours() & walls)
    unknown = _EVERYWHERE - fog.known
    frontier = known_floor & open_hexes & unknown.with_neighbours()
    unseen = (floor - known_floor) | (walls - fog.known)
    return Chart(floor, walls, lit, unseen, frontier, frontier.with_neighbours() & unknown)
