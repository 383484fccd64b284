"""Throws a pool of dice and applies its modifiers, left to right."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import TypeAlias

from bot.rules.dice import limits
from bot.rules.dice.source import Dice
from bot.rules.dice.tree import Clamp, Explode, Keep, Pool, Reroll
from bot.rules.refusal import Refusal

_VALUE = attrgetter("value")


class Die:
    # Class defaults keep the usual die cheap to make.
    dropped = False
    rerolled = False
    exploded = False
    counted = False
    chain: list[int] | None = None  # every face of a die that went on

    def __init__(self, face: int) -> None:
        self.face = face
        self.value = face


# A pool's total and its dice; dice with no modifiers are only their faces.
Thrown: TypeAlias = tuple[int, list[int] | list[Die]]


def throw(pool: Pool, dice: Dice, last: int) -> Thrown:
    """`last` is how long `dice.faces` may grow before the limit on dice is passed."""
    count, sides = pool.count, pool.sides
    if len(dice.faces) + count > last:
        raise Refusal(limits.TOO_MANY_DICE)
    if pool.kind == "rn":
        return _modify(pool, _open_ended(pool, dice, last), dice, last)
    faces = []
    for _ in range(count):
        faces.append(dice.fudge() if pool.kind else dice.roll(sides))
    if pool.modifiers:
        return _modify(pool, list(map(Die, faces)), dice, last)
    return sum(faces), faces


def _modify(pool: Pool, thrown: list[Die], dice: Dice, last: int) -> Thrown:
    live = thrown[:]
    for modifier in pool.modifiers:
        if isinstance(modifier, Keep):
            live = _keep(modifier, live)
        elif isinstance(modifier, Explode):
            _explode(modifier, live, thrown, partial(_extra, pool, dice, last))
        elif isinstance(modifier, Reroll):
            live = _reroll(modifier, live, thrown, partial(_extra, pool, dice, last))
        elif isinstance(modifier, Clamp):
            _clamp(modifier, live)
        else:
            for die in live:
                die.counted = die.value in modifier.on
            return sum([die.counted for die in live]), thrown
    total = 0
    for die in live:
        total += die.value
    return total, thrown


def _extra(pool: Pool, dice: Dice, last: int) -> int:
    if len(dice.faces) >= last:
        raise Refusal(limits.TOO_MANY_DICE)
    return dice.fudge() if pool.kind == "F" else dice.roll(pool.sides)


def _open_ended(pool: Pool, dice: Dice, last: int) -> list[Die]:
    thrown = []
    for _ in range(pool.count):
        thrown.append(die := Die(_extra(pool, dice, last)))
        if die.face == 6:
            die.exploded, die.chain = True, [6]
            while die.chain[-1] == 6:
                die.chain.append(_extra(pool, dice, last))
                die.value += die.chain[-1] - 1
    return thrown


def _keep(keep: Keep, live: list[Die]) -> list[Die]:
    start, stop = keep.window(len(live))
    if stop - start == len(live):
        return live
    ranked = sorted(live, key=_VALUE)
    for die in ranked[:start] + ranked[stop:]:
        die.dropped = True
    # Order matters only among several.
    return ranked[start:stop] if stop - start < 2 else [die for die in live if not die.dropped]


def _clamp(clamp: Clamp, live: list[Die]) -> None:
    bound = clamp.bound
    for die in live:
        if die.value < bound if clamp.at_least else die.value > bound:
            die.value = bound


def _explode(explode: Explode, live: list[Die], thrown: list[Die], extra: Callable[[], int]) -> None:
    earners = [die for die in live if explode.matches(die.value)]
    for earner in earners:  # grows as it goes, so extra dice come in the order that they were earned
        earner.exploded = True
        face = extra()
        if explode.compound:
            die = earner
            die.chain = die.chain or [die.face]
            die.chain.append(face)
            die.value += face - explode.penalty
        else:
            die = Die(face)
            die.value -= explode.penalty
            live.append(die)
            thrown.append(die)
        if explode.matches(face):
            earners.append(die)


def _reroll(reroll: Reroll, live: list[Die], thrown: list[Die], extra: Callable[[], int]) -> list[Die]:
    on = reroll.on
    matched = [die for die in live if die.value in on]
    if not matched:
        return live
    for old in matched:  # grows as it goes
        old.rerolled = True
        die = Die(extra())
        live.append(die)
        thrown.append(die)
        if not reroll.once and die.value in on:
            matched.append(die)
    return [die for die in live if not die.rerolled]
