"""What Act offers in a dungeon: places while exploring, and in a fight whatever is in reach.

These are given the fight as the Party knows it, and each is rehearsed before it is shown.
"""

from collections.abc import Iterator

from bot.rules.api import AnyFight, Offer
from bot.rules.commands import Manage, Move
from bot.rules.dungeon import exploring, knowledge, leads, working
from bot.rules.dungeon.model import Door, Room
from bot.rules.grid.hex_set import EMPTY_SET, HexSet
from bot.rules.grid.hexes import Hex, distance, label
from bot.rules.state import Fighter
from bot.rules.text import pluralize

# Only the nearest of each kind are offered, since a menu holds 25 and each costs a path search.
_MAX_WAYS = 8
_MAX_THINGS = 4
_MAX_ROOMS = 8


class _Distances:
    """How far a fighter would have to walk to places, found by spreading out from it over the known floor."""

    def __init__(self, fight: AnyFight, fighter: Fighter) -> None:
        self.start = fighter.at
        floor = fight.field.open_hexes
        self._rings = [HexSet([fighter.at])]
        self.reachable = self._rings[0]
        while ring := (self._rings[-1].with_neighbours() & floor) - self.reachable:
            self._rings.append(ring)
            self.reachable |= ring

    def nearest(self, area: HexSet) -> tuple[int, Hex] | None:
        """Return the steps to the nearest hex of an area, and that hex, or None if there is no way there."""
        if not area & self.reachable:
            return None
        return next((steps, next(iter(ring & area))) for steps, ring in enumerate(self._rings) if ring & area)

    def beside(self, at: Hex) -> int | None:
        """Return the steps that it takes to come next to a hex, or None if there is no way there."""
        nearest = self.nearest(HexSet([at]).with_neighbours())
        return nearest[0] if nearest else None


def offers(fight: AnyFight, fighter: Fighter) -> Iterator[Offer]:
    """Yield what the dungeon gives the fighter to do."""
    if fight.has_turns:
        yield from _offers_in_reach(fight, fighter)
        return
    distances = _Distances(fight, fighter)
    rooms = knowledge.known_rooms(fight)
    yield from _things(fight, fighter, distances, rooms)
    yield from _ways_on(fight, fighter, distances, rooms)
    yield from _rooms(fight, fighter, distances, rooms)
    search = Manage(actor=fighter.name, action="search")
    yield Offer("other", "Search here", search, "for secret doors and traps within 3 hexes; one try each")
    for door in knowledge.known_doors(fight):
        if door.state == "open" and distance(fighter.at, door.at) == 1:
            yield _door_offer(fighter, door)


def replaces(offer: Offer) -> bool:
    """Whether one of the rule system's offers gives way to these while exploring."""
    command = offer.command
    return isinstance(command, Move) or (isinstance(command, Manage) and command.action == "search")


def _offers_in_reach(fight: AnyFight, fighter: Fighter) -> Iterator[Offer]:
    for door in knowledge.known_doors(fight):
        if distance(fighter.at, door.at) == 1:
            yield _door_offer(fighter, door)
    for action, verb in (("take", "Take"), ("use", "Use")):
        in_reach = {
            name: at for at, name in working.places(fight, fighter, action).items() if distance(fighter.at, at) <= 1
        }
        for name, at in in_reach.items():
            yield Offer("other", f"{verb} {name}", Manage(actor=fighter.name, action=action, at=label(at)), label(at))


def _door_offer(fighter: Fighter, door: Door) -> Offer:
    intent = "close" if door.state == "open" else "open"
    command = Manage(actor=fighter.name, action="door", at=label(door.at), item=intent)
    detail = "it is locked" if door.state == "locked" else "a shut door stops sight, shots and paths"
    return Offer("other", f"{intent.capitalize()} the door at {label(door.at)}", command, detail)


def _whereabouts(at: Hex, steps: int, rooms: list[Room]) -> str:
    """Say where a place is, such as `E4 · 6 hexes · by Porch`."""
    around = HexSet([at]).with_neighbours()
    room = next((room.name for room in rooms if room.hexes & around), "")
    return " · ".join(filter(None, (label(at), pluralize(steps, "hex", "hexes") if steps else "in reach", room)))


def _things(fight: AnyFight, fighter: Fighter, distances: _Distances, rooms: list[Room]) -> Iterator[Offer]:
    """Yield the nearest loot, and the nearest features that have not been used."""
    for action, verb in (("take", "Take"), ("use", "Use")):
        nearest: dict[object, tuple[int, Hex, str]] = {}
        for at, name in working.places(fight, fighter, action).items():
            steps = distances.beside(at)
            key = at if action == "take" else name
            if steps is None or (action == "use" and name in fight.progress.features_used):
                continue
            nearest[key] = min(nearest.get(key, (steps, at, name)), (steps, at, name))
        for steps, at, name in sorted(nearest.values())[:_MAX_THINGS]:
            command = Manage(actor=fighter.name, action=action, at=label(at))
            yield Offer("move", f"{verb} {name}", command, _whereabouts(at, steps, rooms))


def _ways_on(fight: AnyFight, fighter: Fighter, distances: _Distances, rooms: list[Room]) -> Iterator[Offer]:
    """Yield the shut doors and the unexplored passages, nearest first."""
    ways = []
    for door in knowledge.known_doors(fight):
        if door.state != "open" and (steps := distances.beside(door.at)) is not None:
            ways.append((steps, door.at, "Locked door" if door.state == "locked" else "Door"))
    # The corners of a room that has been seen into are reached by going into that room.
    unvisited = EMPTY_SET
    for room in rooms:
        if room.name not in fight.progress.rooms_entered:
            unvisited |= room.hexes
    for stretch in leads.stretches((leads.frontier(fight) & distances.reachable) - unvisited):
        nearest = distances.nearest(stretch)
        if nearest and nearest[0]:
            ways.append((*nearest, "Unexplored"))
    for steps, at, kind in sorted(ways)[:_MAX_WAYS]:
        command = Move(actor=fighter.name, to=f"beyond {label(at)}", alone=not exploring.may_lead(fight, fighter))
        title = f"{kind}, {leads.compass_word(fighter.at, at)} ({label(at)})"
        yield Offer("move", title, command, _whereabouts(at, steps, rooms).partition(" · ")[2])


def _rooms(fight: AnyFight, fighter: Fighter, distances: _Distances, rooms: list[Room]) -> Iterator[Offer]:
    """Yield the rooms that have been seen into: first those that nobody has entered, and then the nearest."""
    choices = []
    for room in rooms:
        nearest = distances.nearest(room.hexes)
        if nearest and nearest[0]:
            choices.append((room.name in fight.progress.rooms_entered, nearest[0], room.name))
    for was_entered, steps, name in sorted(choices)[:_MAX_ROOMS]:
        command = Move(actor=fighter.name, to=name, alone=not exploring.may_lead(fight, fighter))
        title = f"Back to {name}" if was_entered else f"Go into {name}"
        yield Offer("move", title, command, pluralize(steps, "hex", "hexes"))
