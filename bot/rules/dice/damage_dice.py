"""A weapon's or a spell's dice: one roll, quick to throw, with known chances."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.rules.dice import limits
from bot.rules.dice.calculator import Calculator
from bot.rules.dice.distribution import Distribution, TooCostly, Work
from bot.rules.dice.everyday import parse
from bot.rules.dice.source import Dice
from bot.rules.dice.throwing import throw
from bot.rules.dice.tree import Node, Number, Pool, Roll, Sum, Wrapped
from bot.rules.dice.writing import Spelling, write
from bot.rules.refusal import Refusal

_WORK = 600_000
_MOST_TOTALS = 10_000
_UNLABELLED = Spelling(label=lambda _: "")


class DamageRoll(NamedTuple):
    total: int  # may be negative
    faces: tuple[int, ...]
    terms: tuple[int, ...]  # the signed addends of the total


class Damage:
    __slots__ = ("_bonus", "_chances", "_pools", "_sides", "_terms", "mean", "text")

    def __init__(self, roll: Roll, totals: Distribution) -> None:
        spaced = write(roll.left, _UNLABELLED)
        tight = spaced.replace(" ", "")
        # Without its spaces, 1 - 6 would be a range.
        self.text: str = spaced if re.search(r"(?<![\w<>=!])\d+-\d+(?![\dd])", tight) else tight
        self.mean: float = round(totals.mean(), 12)
        self._chances = dict(totals.items())
        self._pools = roll.pools
        terms = roll.left.terms if isinstance(roll.left, Sum) else [(1, roll.left)]
        self._terms = [(sign, _bare(term)) for sign, term in terms]
        # NdS+K skips the general machinery.
        (sign, first), *rest = self._terms
        self._bonus = tuple(sign * term.value for sign, term in rest if isinstance(term, Number))
        self._sides: tuple[int, ...] = ()
        if (
            sign > 0
            and isinstance(first, Pool)
            and not (first.kind or first.modifiers)
            and len(self._bonus) == len(rest)
        ):
            self._sides = (first.sides,) * first.count

    def __repr__(self) -> str:
        return f"damage({self.text!r})"

    def roll(self, dice: Dice) -> DamageRoll:
        if self._sides:
            faces = tuple(map(dice.roll, self._sides))
            terms = (sum(faces), *self._bonus)
            return DamageRoll(sum(terms), faces, terms)
        before = len(dice.faces)
        totals = iter([throw(pool, dice, before + limits.DICE)[0] for pool in self._pools])
        terms = tuple([sign * term.total(totals) for sign, term in self._terms])
        return DamageRoll(sum(terms), tuple(dice.faces[before:]), terms)

    def chances(self) -> dict[int, float]:
        """The chance of each total, lowest first. The dict is shared: do not change it."""
        return self._chances


def _bare(node: Node) -> Node:
    return _bare(node.inner) if isinstance(node, Wrapped) else node


@lru_cache(maxsize=512)
def damage(text: str) -> Damage:
    roll, *others = parse(text).rolls
    if others or roll.repeats > 1 or roll.test:
        raise Refusal(
            "Damage is one roll, with no repeats, comparison or vs. Write it like 2d6+3.",
            (others[0] if others else roll).spot,
        )
    if roll.not_a_range:
        typed, spot = roll.not_a_range
        raise Refusal(
            f"The range {typed} fits no dice here. Write dice, such as 1d6+1, or start with a range like 1-6 or 2-12 "
            "and add only numbers.",
            spot,
        )
    if sum(pool.count for pool in roll.pools) > limits.DAMAGE_DICE:
        raise Refusal(f"Damage takes at most {limits.DAMAGE_DICE} dice. Use fewer, and add a number.", roll.spot)
    calculator = Calculator(Work(_WORK), roll.spot)
    try:
        totals = calculator.total(roll.left)
        if len(totals.chances) > _MOST_TOTALS:
            raise TooCostly
    except TooCostly:
        raise Refusal(
            "The chances of that damage take too long to work out in a fight. Use fewer or smaller dice.", roll.spot
        ) from None
    if calculator.zero:
        raise Refusal("That damage may divide by zero. Divide by something that cannot be 0.", calculator.zero)
    return Damage(roll, totals)
