"""Describes a dungeon: where the Party is, and the doors, ways on, loot, traps and sleepers, the nearest first."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from bot.chat.map.chart import make_chart
from bot.chat.map.prose.detail import Detail
from bot.chat.map.prose.terrain import describe_runs
from bot.rules.dungeon import leads
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import Hex, distance, label
from bot.rules.scene import Landmark, Scene
from bot.rules.text import join_words

_MAX_LISTED = {Detail.FULL: 20, Detail.BRIEF: 8, Detail.TERSE: 4, Detail.BARE: 2}
# The lists, in the order in which they are written. Only the DN's scene has anything for the last four.
_TITLES = (
    *("Doors", "Unexplored", "Loot", "Traps", "At peace", "Open doors", "Rooms"),
    *("Secret doors", "Armed traps", "Asleep", "Not yet seen"),
)
_MAX_STEPS_TO_NEAR_ROOM = 3


class _Entry(NamedTuple):
    """One thing in one of the lists."""

    title: str
    at: Hex
    words: str


class DungeonWriter:
    """Writes what a scene has of a dungeon, at any level of detail. For any other scene it writes nothing."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._rooms = [landmark for landmark in scene.landmarks if landmark.kind == "room"]
        self._party = [token for token in scene.tokens if token.side == "party"]
        self._room_floor = reduce(or_, (room.hexes for room in self._rooms), HexSet())
        self._origin = self._party[0].at if self._party else 0
        self._chart = make_chart(scene, scene.fog) if scene.fog else None
        entries = [*map(self._landmark_entry, scene.landmarks), *self._unexplored(), *self._sleepers()]
        self._lists: dict[str, list[str]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: distance(self._origin, entry.at)):
            self._lists[entry.title].append(entry.words)

    def lines(self, detail: Detail) -> Iterator[str]:
        """Yield a line that says where the Party is, and one for each kind of thing that there is."""
        most = _MAX_LISTED[detail]
        if whereabouts := self._whereabouts(most):
            yield whereabouts
        for title in _TITLES:
            if self._lists[title] and (title != "Rooms" or detail <= Detail.BRIEF):
                yield f"{title}: {join_words(self._lists[title], most=most)}."
        if self._chart and detail == Detail.FULL and (in_sight := self._chart.lit & self._scene.field.open_hexes):
            yield f"Floor in sight: {join_words(describe_runs(frozenset(in_sight)), most=most)}."

    def _whereabouts(self, most: int) -> str:
        if not self._rooms:
            return ""
        names_by_place = defaultdict(list)
        for token in self._party:
            names_by_place[self._describe_place(token.at)].append(token.name)
        if len(names_by_place) == 1:
            return f"The Party is {next(iter(names_by_place))}."
        groups = [f"{join_words(names, most=most)} {place}" for place, names in names_by_place.items()]
        return f"The Party: {'; '.join(groups[:most])}." if groups else ""

    def _describe_place(self, at: Hex) -> str:
        around = HexSet([at])
        for steps in range(_MAX_STEPS_TO_NEAR_ROOM + 1):
            if self._room_floor & around:
                room = next(room for room in self._rooms if room.hexes & around)
                return f"near {room.name}" if steps else f"in {room.name}"
            around = around.with_neighbours()
        return "between rooms"

    def _landmark_entry(self, landmark: Landmark) -> _Entry:
        at = landmark.at
        place = label(at)
        if landmark.kind == "door":
            if landmark.state == "secret":
                return _Entry("Secret doors", at, place)
            if not landmark.is_known:
                return _Entry("Not yet seen", at, f"the {landmark.state} door at {place}")
            if landmark.state == "open":
                return _Entry("Open doors", at, place)
            return _Entry("Doors", at, f"{place} ({landmark.state})")
        if landmark.kind == "trap":
            if landmark.is_known:
                return _Entry("Traps", at, f"{landmark.name} at {place} ({landmark.state})")
            return _Entry("Armed traps", at, f"{landmark.name} at {place}")
        if landmark.kind == "loot":
            title = "Loot" if landmark.is_known else "Not yet seen"
            return _Entry(title, at, place if landmark.name == title else f"{landmark.name} at {place}")
        middle = landmark.hexes.middle()
        return _Entry("Rooms" if landmark.is_known else "Not yet seen", middle, f"{landmark.name} ({label(middle)})")

    def _unexplored(self) -> Iterator[_Entry]:
        if self._chart is None:
            return
        for stretch in leads.stretches(self._chart.frontier):
            at = min(stretch, key=lambda each: distance(self._origin, each))
            direction = leads.compass_word(self._origin, at) if self._party else ""
            yield _Entry("Unexplored", at, f"{label(at)} ({direction})" if direction else label(at))

    def _sleepers(self) -> Iterator[_Entry]:
        for token in self._scene.tokens:
            if token.asleep:
                words = f"{token.name} at {label(token.at)}"
                if token.hidden:
                    words += " (hidden)"
                yield _Entry("At peace" if token.peaceful else "Asleep", token.at, words)
