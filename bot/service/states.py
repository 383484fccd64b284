"""Converting a fight's state to and from JSON, and to and from a snapshot, without holding the event loop.

Nearly every fight takes under a millisecond, which is less than a thread would cost. A fight of a hundred full sheets
takes a tenth of a second, so a large one is converted in a thread.

Any large field with an immutable value becomes a part of its snapshot (see `bot.store.snapshots`). A step leaves the
very same object in a field that it does not change, so parts are remembered by their objects, and converted only once.
"""

import asyncio
from collections.abc import Collection, Hashable, Mapping
from typing import NamedTuple

from cachetools import LRUCache

from bot.rules import codec
from bot.rules.api import AnyFight
from bot.rules.state import Fighter
from bot.store import snapshots
from bot.store.snapshots import Part, Snapshot

MIN_SPLIT_BYTES = 16_000  # A state with less JSON is stored whole, so that a small fight pays nothing for parts.
MIN_PART_BYTES = 2000  # Of a field's JSON.
_MIN_RESPLIT_BYTES = 6000  # What is left of a state that has parts already is searched for more if it is this long.
_MAX_FIGHTERS_ON_LOOP = 20
_MAX_BYTES_ON_LOOP = 200_000
_MAX_REMEMBERED_BYTES = 2 * 2**20  # Of packed parts. Their objects take up about a hundred times as much.


class _Remembered(NamedTuple):
    """A field's value with its part. Holding the value keeps any other object from getting its `id`."""

    value: object
    part: Part


# By the field's name and the `id` of its value. Only the event loop uses this.
_remembered: LRUCache[tuple[str, int], _Remembered] = LRUCache(
    _MAX_REMEMBERED_BYTES, getsizeof=lambda remembered: len(remembered.part.packed)
)
# The fields that have ever had a part. Looking up every other field too would slow each step of a small fight.
_names_of_parts: set[str] = set()


async def dump(fight: AnyFight) -> bytes:
    """Return what `codec.dump` does. Nothing may change the fight meanwhile."""
    if _count_fighters(fight) <= _MAX_FIGHTERS_ON_LOOP:
        return codec.dump(fight)
    return await asyncio.to_thread(codec.dump, fight)


async def load(rules: str, version: int, state: bytes) -> AnyFight:
    """Return what `codec.load` does, or raise its `Refusal`."""
    if len(state) <= _MAX_BYTES_ON_LOOP:
        return codec.load(rules, version, state)
    return await asyncio.to_thread(codec.load, rules, version, state)


async def to_snapshot(fight: AnyFight) -> Snapshot:
    """Return a fight's state in the form in which it is stored. Nothing may change the fight meanwhile."""
    known = _recall_parts(fight)
    if _count_fighters(fight, without=known) <= _MAX_FIGHTERS_ON_LOOP:
        snapshot = _build_snapshot(fight, known)
    else:
        snapshot = await asyncio.to_thread(_build_snapshot, fight, known)
    _remember_parts(fight, snapshot)
    return snapshot


async def from_snapshot(rules: str, snapshot: Snapshot) -> AnyFight:
    """Return the state in a snapshot, or raise the `Refusal` of `codec.load`."""
    fight = await load(rules, snapshot.format, snapshot.state)
    if snapshot.format == codec.FORMAT:
        _remember_parts(fight, snapshot)
    return fight


def snapshot_from_json(fight: AnyFight, version: int, state: bytes) -> Snapshot:
    """Return the snapshot for a fight that has just been read from `state`. This blocks, so it is for a worker."""
    parts = _find_parts(fight, known={}) if len(state) >= MIN_SPLIT_BYTES else {}
    if not parts:
        return Snapshot(version, snapshots.pack(state))
    return _to_snapshot(codec.dump(fight, without=set(parts)), parts)


def _build_snapshot(fight: AnyFight, known: Mapping[str, Part]) -> Snapshot:
    """Convert all of a fight but the fields whose parts are `known`."""
    parts = known
    body = codec.dump(fight, without=set(known))
    if len(body) >= (_MIN_RESPLIT_BYTES if known else MIN_SPLIT_BYTES):
        parts = _find_parts(fight, known)
        if len(parts) > len(known):
            body = codec.dump(fight, without=set(parts))
    return _to_snapshot(body, parts)


def _to_snapshot(body: bytes, parts: Mapping[str, Part]) -> Snapshot:
    return Snapshot(codec.FORMAT, snapshots.pack(body), tuple(parts.values()))


def _find_parts(fight: AnyFight, known: Mapping[str, Part]) -> dict[str, Part]:
    """Return the part of each field that is to have one, by the field's name."""
    parts = {}
    for name, value in vars(fight).items():
        if name in known:
            parts[name] = known[name]
        # What is not hashable, as the mapping of the fighters is not, may be copied or changed by any step.
        elif value and isinstance(value, Hashable) and not isinstance(value, int):
            text = codec.dump_field(fight, name)
            if len(text) >= MIN_PART_BYTES:
                parts[name] = Part.of(name, text)
    return parts


def _recall_parts(fight: AnyFight) -> dict[str, Part]:
    """Return the parts that have been made already of the fight's very objects, by the field's name."""
    keys = [(name, id(value)) for name, value in vars(fight).items() if name in _names_of_parts]
    return {key[0]: _remembered[key].part for key in keys if key in _remembered}


def _remember_parts(fight: AnyFight, snapshot: Snapshot) -> None:
    for part in snapshot.parts:
        value = getattr(fight, part.name, None)
        if value and len(part.packed) <= _MAX_REMEMBERED_BYTES:
            _remembered[part.name, id(value)] = _Remembered(value, part)
            _names_of_parts.add(part.name)


def _count_fighters(fight: AnyFight, without: Collection[str] = ()) -> int:
    """Count the fighters in a fight's roster, and in every tuple of them but the fields that `without` names."""
    count = len(fight.fighters)
    for name, value in vars(fight).items():
        if type(value) is tuple and value and isinstance(value[0], Fighter) and name not in without:
            count += len(value)
    return count
