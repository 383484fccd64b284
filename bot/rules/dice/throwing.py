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


class Thrower:
    """Throws pools from one source, and holds them to the limit on dice."""

    __slots__ = ("dice", "last")

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.last = len(dice.faces) + limits.DICE

    def throw(self, pool: Pool) -> Thrown:
        dice, sides = self.dice, pool.sides
        if len(dice.faces) + pool.count > self.last:
            raise Refusal(limits.TOO_MANY_DICE, pool.spot)
        if pool.kind == "rn":
            thrown = [self._open_ended(pool) for _ in range(pool.count)]
        else:
            if pool.kind:
                faces = [dice.fudge() for _ in range(pool.count)]
            elif pool.count == 1:
                faces = [dice.roll(sides)]
            else:
                faces = list(map(dice.roll, [sides] * pool.count))
            if not pool.modifiers:
                return sum(faces), faces
            thrown = list(map(Die, faces))
        live = thrown[:]
        for modifier in pool.modifiers:
            if isinstance(modifier, Keep):
                live = _keep(modifier, live)
            elif isinstance(modifier, Explode):
                _explode(modifier, live, thrown, partial(self._extra, pool))
            elif isinstance(modifier, Reroll):
                live = _reroll(modifier, live, thrown, partial(self._extra, pool))
            elif isinstance(modifier, Clamp):
                _clamp(modifier, live)
            else:
                for die in live:
                    die.counted = die.value in modifier.on
                return sum([die.counted for die in live]), thrown
        return sum(map(_VALUE, live)), thrown

    def _extra(self, pool: Pool) -> int:
        if len(self.dice.faces) >= self.last:
            raise Refusal(limits.TOO_MANY_DICE, pool.spot)
        return self.dice.fudge() if pool.kind == "F" else self.dice.roll(pool.sides)

    def _open_ended(self, pool: Pool) -> Die:
        die = Die(self._extra(pool))
        if die.face == 6:
            die.exploded, die.chain = True, [6]
            while die.chain[-1] == 6:
                die.chain.append(self._extra(pool))
                die.value += die.chain[-1] - 1
        return die


def _keep(keep: Keep, live: list[Die]) -> list[Die]:
    ranked = sorted(live, key=_VALUE)
    start, stop = keep.window(len(ranked))
    for die in ranked[:start] + ranked[stop:]:
        die.dropped = True
    return [die for die in live if not die.dropped]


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
