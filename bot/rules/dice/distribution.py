"""A probability distribution over whole numbers: the chance of each total that a roll can have."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import fsum, inf
from operator import mul

# Open-ended dice have endlessly many totals. A tail whose chance is below this is left out.
NEGLIGIBLE_CHANCE = 1e-18

_QUANTILE_BLOCK_SIZE = 256
# A running sum that falls short of a share by no more than this rounding error has reached it.
_QUANTILE_TOLERANCE = 1e-11


@dataclass(slots=True)
class Distribution:
    """The chance of each total. Distributions share their lists, so never change `values` or `chances` in place.

    Attributes:
        values: The totals, in ascending order. A *dense* distribution holds them as a `range`, with a chance of 0 for
            any that cannot come up. A *sparse* one, whose totals lie far apart, holds a list.
        chances: The chance of each of the values.
        low: The true lowest total, or minus infinity if there is none.
        high: The true highest total, or infinity if there is none. `values` may stop short of `low` and `high` where
            the chances are too small to matter.
    """

    values: Sequence[int]
    chances: list[float]
    low: float
    high: float

    @classmethod
    def certain(cls, value: int) -> "Distribution":
        """Return the distribution of a total that is always `value`."""
        return cls(range(value, value + 1), [1.0], value, value)

    @classmethod
    def of(cls, chances: Mapping[int, float], low: float, high: float) -> "Distribution":
        """Build a distribution from the chance of each total. It is dense unless most of it would be zeros."""
        values = sorted(chances)
        if values[-1] - values[0] < 4 * len(values) + 16:
            span = range(values[0], values[-1] + 1)
            return cls(span, [chances.get(value, 0.0) for value in span], low, high)
        return cls(values, [chances[value] for value in values], low, high)

    @property
    def dense(self) -> bool:
        """Whether `values` is a range."""
        return isinstance(self.values, range)

    @property
    def open_ended(self) -> bool:
        """Whether the total has no upper limit or no lower limit."""
        return self.high == inf or self.low == -inf

    def items(self) -> list[tuple[int, float]]:
        """Return each total whose chance is not 0, with that chance, from the lowest total up."""
        return [(value, chance) for value, chance in zip(self.values, self.chances, strict=True) if chance]

    def shifted(self, by: int) -> "Distribution":
        """Return the distribution of the total plus `by`."""
        values: Sequence[int]
        if isinstance(self.values, range):
            values = range(self.values.start + by, self.values.stop + by)
        else:
            values = [value + by for value in self.values]
        return Distribution(values, self.chances, self.low + by, self.high + by)

    def negated(self) -> "Distribution":
        """Return the distribution of minus the total."""
        values: Sequence[int]
        if isinstance(self.values, range):
            values = range(1 - self.values.stop, 1 - self.values.start)
        else:
            values = [-value for value in reversed(self.values)]
        return Distribution(values, self.chances[::-1], -self.high, -self.low)

    def trimmed(self, tail: float = NEGLIGIBLE_CHANCE / 100) -> "Distribution":
        """Return the distribution without the totals at each end whose chances add up to less than `tail`."""
        chances = self.chances
        start = 0
        tail_chance = chances[start]
        while tail_chance < tail:
            start += 1
            tail_chance += chances[start]
        stop = len(chances)
        tail_chance = chances[stop - 1]
        while tail_chance < tail:
            stop -= 1
            tail_chance += chances[stop - 1]
        return Distribution(self.values[start:stop], chances[start:stop], self.low, self.high)

    def between(self, low: float, high: float) -> float:
        """Return the chance of a total from `low` to `high`, both included."""
        return fsum(self.chances[bisect_left(self.values, low) : bisect_right(self.values, high)])

    def mean(self) -> float:
        """Return the average total. It is exact for a dense, symmetrical distribution."""
        if self.dense and self.chances == self.chances[::-1]:
            return (self.values[0] + self.values[-1]) / 2
        # Measuring from the median keeps rounding errors small beside the spread, not beside the total.
        (median,) = self.quantiles(0.5)
        offsets = self.shifted(-median).values
        return median + fsum(map(mul, offsets, self.chances)) / fsum(self.chances)

    def quantiles(self, *shares: float) -> list[int]:
        """Return, for each share from 0 to 1, the lowest total that at least that share of rolls do not exceed.

        A running sum over a million chances would be slow. So this sums them in blocks, finds the block in which each
        share is reached, and keeps a running sum only within that block.
        """
        size = _QUANTILE_BLOCK_SIZE
        block_sums = [sum(self.chances[start : start + size]) for start in range(0, len(self.chances), size)]
        sums_to_block_end = list(accumulate(block_sums))
        totals = []
        for share in shares:
            block = _index_reaching(sums_to_block_end, share)
            start = block * size
            sum_before = sums_to_block_end[block - 1] if block > 0 else 0.0
            running_sums = list(accumulate(self.chances[start : start + size], initial=sum_before))[1:]
            totals.append(self.values[start + _index_reaching(running_sums, share)])
        return totals


def _index_reaching(running_sums: list[float], share: float) -> int:
    """Return the index of the first running sum that reaches `share`, or the last index if none does."""
    return min(bisect_left(running_sums, share - _QUANTILE_TOLERANCE), len(running_sums) - 1)
