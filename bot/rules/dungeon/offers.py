"""What Act offers in a dungeon: places while exploring, and in a fight whatever is in reach.

These are given the fight as the Party knows it, and each is rehearsed before it is shown. So a feature is offered
whether or not an event waits for it, since that is the DN's secret.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.rules import visibility
from bot.rules.api import AnyFight, Offer
from bot.rules.commands import Command, Manage, Move
from bot.rules.dungeon import doors, exploring, knowledge, leads, looking, searching, working
from bot.rules.dungeon.model import SEARCH_RADIUS, door_state
from bot.rules.grid.field import PROPS
from bot.rules.grid.hex_set import EMPTY_SET, HexSet
from bot.rules.grid.hexes import Hex, distance, label
from bot.rules.state import Fighter
from bot.rules.text import pluralize

# Only the nearest of each kind are offered, since a menu holds 25 and each costs a path search.
_MAX_LOOT = 3
_MAX_WAYS = 8
_MAX_LOCKED_DOORS = 3
_MAX_FEATURES = 4
_MAX_NAMED_ROOMS = 4
_MAX_NUMBERED_ROOMS = 2  # A name such as Room 7 tells a player little.
# A fighter who is more steps than this from all the others is offered the way back to them.
_MAX_STEPS_IN_COMPANY = 2


@dataclass(frozen=True)
class Gait:
    """How a fighter goes to the places that it is offered."""

    sneaks: bool = False
    alone: bool = False


LEADING = Gait()


class _Surroundings:
    """The places that one fighter could walk to, found by spreading out from it over the known floor."""

    def __init__(self, fight: AnyFight, fighter: Fighter, gait: Gait) -> None:
        self._fight = fight
        self._fighter = fighter
        self._gait = gait
        self._rooms = knowledge.known_rooms(fight)
        self._unlockable = _unlockable(fight, fighter)
        floor = fight.field.open_hexes
        self._reachable = HexSet([fighter.at])
        self._within = [self._reachable]  # all that is within each number of steps
        while (grown := (self._reachable.with_neighbours() & floor) | self._reachable) != self._reachable:
            self._within.append(grown)
            self._reachable = grown

    def _nearest(self, area: HexSet) -> tuple[int, Hex] | None:
        """Return the steps to the nearest hex of an area, and that hex, or None if there is no way there."""
        if not area & self._reachable:
            return None
        steps = self._steps_to(area)
        return steps, next(iter(self._within[steps] & area))

    def _steps_to(self, area: HexSet) -> int:
        """Return the steps to the nearest hex of an area that can be reached."""
        return bisect_left(self._within, True, key=lambda within: bool(within & area))

    def _steps_beside(self, at: Hex) -> int | None:
        """Return the steps that it takes to come next to a hex, or None if there is no way there."""
        around = HexSet([at]).with_neighbours()
        return self._steps_to(around) if around & self._reachable else None

    def _move(self, to: str) -> Move:
        is_alone = self._gait.alone or not exploring.may_lead(self._fight, self._fighter)
        return Move(actor=self._fighter.name, to=to, pace="sneak" if self._gait.sneaks else "", alone=is_alone)

    def _describe(self, at: Hex, steps: int, *, with_bearing: bool) -> str:
        """Say how far off a hex is, and by which other room, such as `6 hexes north · by Porch`."""
        if not steps:
            return "in reach"
        text = pluralize(steps, "hex", "hexes")
        if with_bearing:
            text += f" {leads.compass_word(self._fighter.at, at)}"
        around = HexSet([at]).with_neighbours()
        beside = [room for room in self._rooms if room.hexes & around]
        if not beside or any(self._fighter.at in room.hexes for room in beside):
            return text
        return f"{text} · {'in' if at in beside[0].hexes else 'by'} {beside[0].name}"

    def _work_on(self, action: str, at: Hex, name: str, steps: int) -> Offer:
        """Return the offer to take or use something. One who sneaks or scouts first has to go there."""
        emoji = "💰" if action == "take" else "⚙️"
        detail = f"{label(at)} · {self._describe(at, steps, with_bearing=True)}"
        if steps and self._gait != LEADING:
            return Offer("move", f"Go to {name}", self._move(name), detail, emoji=emoji)
        command = Manage(actor=self._fighter.name, action=action, at=label(at))
        return Offer("move", f"{action.capitalize()} {name}", command, detail, emoji=emoji)

    def _things(self, action: str) -> list[tuple[int, Hex, str]]:
        """Return the steps to each thing that the action works on, with its hex and name, nearest first."""
        things = []
        for at, name in working.places(self._fight, self._fighter, action).items():
            if (steps := self._steps_beside(at)) is not None:
                things.append((steps, at, name))
        return sorted(things)

    def loot(self) -> list[Offer]:
        """Return the nearest loot."""
        return [self._work_on("take", at, name, steps) for steps, at, name in self._things("take")[:_MAX_LOOT]]

    def features(self) -> list[Offer]:
        """Return the nearest features that have not been used. Mere props, such as a barrel, come after the others."""
        nearest: dict[str, tuple[int, Hex]] = {}
        for steps, at, name in self._things("use"):
            if name not in self._fight.progress.features_used:
                nearest.setdefault(name, (steps, at))
        chosen = list(nearest)[:_MAX_FEATURES]
        chosen.sort(key=lambda name: name in PROPS)
        return [self._work_on("use", nearest[name][1], name, nearest[name][0]) for name in chosen]

    def _way(self, kind: str, emoji: str, at: Hex, steps: int) -> Offer:
        title = f"{kind}, {leads.compass_word(self._fighter.at, at)} ({label(at)})"
        detail = self._describe(at, steps, with_bearing=False)
        return Offer("move", title, self._move(f"beyond {label(at)}"), detail, emoji=emoji)

    def _doors(self, state: str) -> list[tuple[int, Hex]]:
        """Return the steps to each door that is believed to stand so, with its hex, nearest first."""
        reached = []
        for door in knowledge.known_doors(self._fight):
            if door.state == state and (steps := self._steps_beside(door.at)) is not None:
                reached.append((steps, door.at))
        return sorted(reached)

    def ways_on(self) -> list[Offer]:
        """Return the unentered rooms, the closed or unlockable doors and the unexplored passages, nearest first."""
        ways = [(steps, self._way("Door", "🚪", at, steps)) for steps, at in self._doors("closed")[:_MAX_WAYS]]
        for steps, at in self._doors("locked"):
            if at in self._unlockable:
                ways.append((steps, replace(self._way("Door", "🗝️", at, steps), label=f"Unlock {label(at)}")))
        # The corners of a room that has been seen into are reached by going into that room.
        unvisited = EMPTY_SET
        for room in self._rooms:
            if room.name in self._fight.progress.rooms_entered:
                continue
            unvisited |= room.hexes
            if nearest := self._nearest(room.hexes):
                detail = self._describe_room(*nearest)
                ways.append(
                    (nearest[0], Offer("move", f"Go into {room.name}", self._move(room.name), detail, emoji="👣"))
                )
        for stretch in leads.stretches((leads.frontier(self._fight) & self._reachable) - unvisited):
            nearest = self._nearest(stretch)
            if nearest and nearest[0]:
                steps, at = nearest
                ways.append((steps, self._way("Unexplored", "🧭", at, steps)))
        ways.sort(key=lambda way: way[0])
        return [offer for _steps, offer in ways[:_MAX_WAYS]]

    def locked_doors(self) -> list[Offer]:
        """Return the nearest doors that have been found to be locked, and whose keys are not at hand."""
        locked = [(steps, at) for steps, at in self._doors("locked") if at not in self._unlockable]
        return [self._way("Locked door", "🔒", at, steps) for steps, at in locked[:_MAX_LOCKED_DOORS]]

    def further_search(self) -> list[Offer]:
        """Return the best place for a search of the Party's room, while the fighter has any of that left to search."""
        room = searching.room_of(self._fight, self._fighter)
        if room is None:
            return []
        left = searching.unsearched_in(self._fight, self._fighter, room)
        floor = (room.hexes & self._reachable) - HexSet([foe.at for foe in knowledge.peaceful_in_view(self._fight)])
        nearest = self._nearest(floor & left.with_neighbours())
        if nearest is None:
            return []
        at = searching.best_spot(self._fight, self._fighter, left, floor, nearest[1])
        detail = f"{room.name} · within {SEARCH_RADIUS} hexes of {label(at)}"
        if at != self._fighter.at and self._gait != LEADING:
            return [Offer("move", "Go to an unsearched spot", self._move(label(at)), detail, emoji="🔍")]
        command = replace(search(self._fighter), at=label(at))
        return [Offer("move", "Search further along the walls", command, detail, emoji="🔍")]

    def _describe_room(self, steps: int, at: Hex) -> str:
        return f"{pluralize(steps, 'hex', 'hexes')} {leads.compass_word(self._fighter.at, at)}"

    def way_back(self) -> list[Offer]:
        """Return the way to the nearest of the others, for a fighter who is apart from them all."""
        friends = []
        for friend in looking.party_in_sight(self._fight):
            if friend.name != self._fighter.name and (steps := self._steps_beside(friend.at)) is not None:
                friends.append((steps, friend.at, friend.name))
        if not friends or min(friends)[0] < _MAX_STEPS_IN_COMPANY:
            return []
        steps, at, name = min(friends)
        detail = self._describe(at, steps, with_bearing=True)
        return [Offer("move", f"Rejoin {name}", replace(self._move(name), alone=True), detail, emoji="👥")]

    def old_rooms(self) -> list[Offer]:
        """Return the nearest rooms that have been entered, and fewer of those that have only a number for a name."""
        named: list[tuple[int, Hex, str]] = []
        numbered: list[tuple[int, Hex, str]] = []
        for room in self._rooms:
            nearest = self._nearest(room.hexes)
            if room.name in self._fight.progress.rooms_entered and nearest and nearest[0]:
                same_kind = numbered if room.name[-1].isdigit() else named
                same_kind.append((*nearest, room.name))
        chosen = sorted([*sorted(named)[:_MAX_NAMED_ROOMS], *sorted(numbered)[:_MAX_NUMBERED_ROOMS]])
        return [
            Offer("move", f"Back to {name}", self._move(name), self._describe_room(steps, at), emoji="↩️")
            for steps, at, name in chosen
        ]


def offers(fight: AnyFight, fighter: Fighter, gait: Gait = LEADING, cost: str = "") -> Iterator[Offer]:
    """Yield what the dungeon gives the fighter to do. `cost` says what a door or the like takes in a fight."""
    if fight.has_turns:
        yield from _things_in_reach(fight, fighter, cost)
    else:
        yield from places(fight, fighter, gait)
    yield from _doors_in_reach(fight, fighter, cost)
    detail = _join(f"for secret doors and traps within {SEARCH_RADIUS} hexes", cost)
    yield Offer("other", "Search here", search(fighter), detail, emoji="🔍")


def places(fight: AnyFight, fighter: Fighter, gait: Gait = LEADING) -> list[Offer]:
    """Return where the fighter could go while exploring, the likeliest first."""
    around = _Surroundings(fight, fighter, gait)
    by_command: dict[Command, Offer] = {}
    for kind in (
        around.loot,
        around.ways_on,
        around.way_back,
        around.locked_doors,
        around.features,
        around.further_search,
        around.old_rooms,
    ):
        for offer in kind():
            # Two piles of loot may have one name.
            by_command.setdefault(offer.command, offer)
    return list(by_command.values())


def has_way_on(fight: AnyFight, fighter: Fighter) -> bool:
    """Whether the fighter knows of a way to somewhere new that is not locked, or whose key is at hand."""
    return bool(_Surroundings(fight, fighter, LEADING).ways_on())


def search(fighter: Fighter) -> Manage:
    """Return the command with which a fighter searches where it stands."""
    return Manage(actor=fighter.name, action="search")


def replaces(fight: AnyFight, offer: Offer) -> bool:
    """Whether one of the rule system's offers gives way to these: its search, and while exploring its moves."""
    command = offer.command
    if isinstance(command, Manage):
        return command.action == "search"
    return isinstance(command, Move) and not fight.has_turns


def _unlockable(fight: AnyFight, fighter: Fighter) -> set[Hex]:
    """Return the doors that the Party has tried and found locked, and that a key at hand would open."""
    locked = [door for door in knowledge.known_doors(fight) if door.state == "locked"]
    return {door.at for door in locked if door.key and doors.has_key(fight, fighter, door.key)}


def _join(*details: str) -> str:
    return " · ".join(filter(None, details))


def _things_in_reach(fight: AnyFight, fighter: Fighter, cost: str) -> Iterator[Offer]:
    """Yield the loot that is next to the fighter, and the features there that have not been used."""
    for action, emoji in (("take", "💰"), ("use", "⚙️")):
        things = working.places(fight, fighter, action)
        in_reach = {name: at for at, name in things.items() if distance(fighter.at, at) <= 1}
        for name, at in in_reach.items():
            if action == "take" or name not in fight.progress.features_used:
                command = Manage(actor=fighter.name, action=action, at=label(at))
                yield Offer("other", f"{action.capitalize()} {name}", command, _join(label(at), cost), emoji=emoji)


def _doors_in_reach(fight: AnyFight, fighter: Fighter, cost: str) -> Iterator[Offer]:
    """Yield the doors that are next to the fighter. While exploring, the shut ones are among the places instead."""
    if fight.dungeon and visibility.knows_whole_map(fighter):
        states = {door.at: door_state(fight.progress, door) for door in fight.dungeon.doors}
    else:
        states = {door.at: door.state for door in knowledge.known_doors(fight)}
    purposes = {"open": "it stops sight, shots and paths", "locked": "it is locked"}
    for at, state in states.items():
        if distance(fighter.at, at) == 1 and (fight.has_turns or state == "open"):
            intent = "close" if state == "open" else "open"
            command = Manage(actor=fighter.name, action="door", at=label(at), item=intent)
            detail = _join(purposes.get(state, ""), cost)
            title = f"{intent.capitalize()} the door at {label(at)}"
            if state == "locked" and fighter.side == "party" and at in _unlockable(fight, fighter):
                title = f"Unlock {label(at)}"
            yield Offer("other", title, command, detail, emoji="🚪")
