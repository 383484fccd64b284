"""Finding a hex for a fighter. The hidden are never in the way, or a refusal would betray them."""

import re
from collections.abc import Callable
from contextlib import suppress

from bot.rules import names, visibility
from bot.rules.api import AnyFight
from bot.rules.grid import hexes
from bot.rules.grid.hexes import Hex, distance, squared_distance
from bot.rules.grid.paths import distance_to_nearest
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.switches import NAMED_DISTANCES
from bot.rules.text import fold_name

_BESIDE = re.compile(r"(next to|beside|engaged with|near(?: to)?|far(?: from)?)\s+(.+)", re.I)
_NEARBY = 8
NO_HEXES = "The map is off, so places have no names here."


def occupied_hexes(fight: AnyFight, fighter: Fighter) -> dict[Hex, Fighter]:
    return {
        f.at: f
        for f in fight.fighters.values()
        if f is not fighter and (visibility.is_hidden(fight, fighter) or not visibility.is_hidden(fight, f))
    }


def _best(fight: AnyFight, fighter: Fighter, rank: Callable[[Hex], tuple[int, ...]], about: Hex | None = None) -> Hex:
    """With `about`, only its surroundings are searched if they have room, which keeps a large map quick."""
    field, occupied = fight.field, occupied_hexes(fight, fighter)
    free = (
        [h for h in field.box(about, _NEARBY) if h not in occupied and h not in field.walls]
        if about is not None
        else []
    )
    free = free or [h for h in field.all_hexes() if h not in occupied and h not in field.walls]
    if not free:
        raise Refusal(f"There is no room left for {fighter.name}. Remove someone, or clear some terrain.")
    best: Hex = min(free, key=lambda h: (h in field.low or h in field.high, *rank(h)))
    return best


def free_near(fight: AnyFight, at: Hex, fighter: Fighter) -> Hex:
    return _best(fight, fighter, lambda h: (squared_distance(at, h),), at)


def move_hidden_aside(fight: AnyFight) -> None:
    """The hidden block nothing, so whoever ends up on one's hex shifts it, without a word."""
    for fighter in fight.fighters.values():
        if visibility.is_hidden(fight, fighter) and fighter.at in occupied_hexes(fight, fighter):
            with suppress(Refusal):
                fighter.at = free_near(fight, fighter.at, fighter)


def usual_place(fight: AnyFight, fighter: Fighter, apart: int | None = None) -> Hex:
    """With its own side, or else `apart` from the other one."""
    others = [f for f in fight.in_sight() if f is not fighter]
    friends = [f.at for f in others if f.side == fighter.side]
    foes = [f.at for f in others if f.side != fighter.side]
    field, steps = fight.field, apart or int(fight.options["apart"])
    west = max(0, (field.columns - 1 - steps) // 2)
    home = hexes.hex_at(west if fighter.side == "party" else min(field.columns - 1, west + steps), field.rows // 2)
    if friends and apart is None:
        # In a line with them, and no nearer the other side than they are.
        first = friends[0]
        near = sorted(foes, key=lambda h: distance(first, h))[:3]
        safe = min(distance_to_nearest(h, near) for h in friends)
        return _best(
            fight,
            fighter,
            lambda h: (distance_to_nearest(h, near) < safe, squared_distance(first, h) + 3 * _across(first, h)),
            first,
        )
    if foes:
        return _best(fight, fighter, lambda h: (abs(distance_to_nearest(h, foes) - steps), squared_distance(home, h)))
    return free_near(fight, home, fighter)


def _across(a: Hex, b: Hex) -> int:
    return abs(hexes.column_row(a)[0] - hexes.column_row(b)[0])


def parse_place(fight: AnyFight, fighter: Fighter, text: str, *, spread: bool = False) -> Hex:
    """A hex; `engaged`, `near` or `far` from the other side; or `next to`, `near` or `far from` someone."""
    if not text.strip():
        return usual_place(fight, fighter)
    if fold_name(text) in NAMED_DISTANCES:
        return usual_place(fight, fighter, NAMED_DISTANCES[fold_name(text)])
    if match := _BESIDE.fullmatch(text.strip()):
        other = fight.fighters[names.resolve(match[2], [f.name for f in fight.in_sight()], "fighter in sight")]
        steps, now = NAMED_DISTANCES.get(match[1].split()[0].lower(), 1), fighter.at
        return _best(fight, fighter, lambda h: (abs(distance(h, other.at) - steps), squared_distance(now, h)))
    if not fight.options["map"]:
        raise Refusal(f"{NO_HEXES} Say engaged, near or far, or next to someone.")
    return require_free(fight, fighter, fight.field.parse_hex(text), spread=spread)


def require_free(fight: AnyFight, fighter: Fighter, at: Hex, *, spread: bool = False) -> Hex:
    other = occupied_hexes(fight, fighter).get(at)
    if other and spread:
        return free_near(fight, at, fighter)
    if other or at in fight.field.walls:
        what = f"{other.name} is at {hexes.label(at)}" if other else f"{hexes.label(at)} is a wall"
        raise Refusal(f"{what}. The nearest free hex is {hexes.label(free_near(fight, at, fighter))}.")
    return at


def face(fighter: Fighter, other: Fighter) -> None:
    if other.at != fighter.at:
        fighter.facing = hexes.bearing(fighter.at, other.at)


def is_behind(at: Hex, target: Fighter) -> bool:
    """The front is the faced hex and the two beside it; the rear is the other three."""
    return (hexes.bearing(target.at, at) - target.facing) % 6 in (2, 3, 4)
