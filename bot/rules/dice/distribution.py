"""The chance of each total, and the meter that bounds the work of finding it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import fsum, inf
from operator import mul

# Open-ended dice lose a tail this light.
TAIL = 1e-18


class TooCostly(Exception):
    """The odds cannot be worked out in the time allowed."""


class Work:
    """A budget, charged before each step so that no clock is needed. A unit is about one multiply-and-add."""

    __slots__ = ("left",)

    def __init__(self, units: float) -> None:
        self.left = units

    def spend(self, units: float) -> None:
        self.left -= units
        if self.left < 0:
            raise TooCostly


@dataclass(slots=True)
class Distribution:
    """`values` ascend, and are a range when they have no gaps.

    `low` and `high` are the true bounds, infinite for open-ended dice; `values` may stop short of them where the
    chances are too small to matter.
    """

    values: Sequence[int]
    chances: list[float]
    low: float
    high: float

    @classmethod
    def certain(cls, value: int) -> "Distribution":
        return cls(range(value, value + 1), [1.0], value, value)

    @classmethod
    def of(cls, chances: Mapping[int, float], low: float, high: float) -> "Distribution":
        values = sorted(chances)
        if values[-1] - values[0] < 4 * len(values) + 16:
            span = range(values[0], values[-1] + 1)
            return cls(span, [chances.get(value, 0.0) for value in span], low, high)
        return cls(values, [chances[value] for value in values], low, high)

    @property
    def dense(self) -> bool:
        return isinstance(self.values, range)

    @property
    def open_ended(self) -> bool:
        return self.high == inf or self.low == -inf

    def items(self) -> list[tuple[int, float]]:
        return [(value, chance) for value, chance in zip(self.values, self.chances, strict=True) if chance]

    def shifted(self, by: int) -> "Distribution":
        old = self.values
        values = range(old.start + by, old.stop + by) if isinstance(old, range) else [value + by for value in old]
        return Distribution(values, self.chances, self.low + by, self.high + by)

    def negated(self) -> "Distribution":
        old = self.values
        values = range(1 - old.stop, 1 - old.start) if isinstance(old, range) else [-value for value in old[::-1]]
        return Distribution(values, self.chances[::-1], -self.high, -self.low)

    def trimmed(self, tail: float = TAIL / 100) -> "Distribution":
        """Without the ends that weigh next to nothing."""
        chances, start, stop = self.chances, 0, len(self.chances)
        lost = 0.0
        while (lost := lost + chances[start]) < tail:
            start += 1
        lost = 0.0
        while (lost := lost + chances[stop - 1]) < tail:
            stop -= 1
        return Distribution(self.values[start:stop], chances[start:stop], self.low, self.high)

    def between(self, low: float, high: float) -> float:
        """The chance of a total from low to high."""
        return fsum(self.chances[bisect_left(self.values, low) : bisect_right(self.values, high)])

    def mean(self) -> float:
        if self.chances == self.chances[::-1] and self.dense:
            return (self.values[0] + self.values[-1]) / 2
        # Measuring from the middle keeps rounding errors small beside the spread, not beside the total.
        middle = self.quantiles(0.5)[0]
        return middle + fsum(map(mul, self.shifted(-middle).values, self.chances)) / fsum(self.chances)

    def quantiles(self, *shares: float) -> list[int]:
        """For each share, the lowest total that at least that share of rolls do not exceed."""
        chances, step = self.chances, 256
        blocks = [0.0, *accumulate(sum(chances[at : at + step]) for at in range(0, len(chances), step))]
        found = []
        for share in shares:
            block = min(max(bisect_left(blocks, share - 1e-11), 1), len(blocks) - 1) - 1
            running = list(accumulate(chances[block * step : (block + 1) * step], initial=blocks[block]))[1:]
            found.append(self.values[block * step + min(bisect_left(running, share - 1e-11), len(running) - 1)])
        return found
