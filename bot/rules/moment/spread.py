"""The chances of each amount of damage that a hit can do. Like weapons and like targets share them."""

from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from bot.rules.dice import damage


class _Rolls(NamedTuple):
    """What a hit's dice can show, in lists that run from the lowest total up."""

    totals: list[int]
    chances: list[float]
    # The chance of each total or a higher one. It ends with an extra 0, for any total that is beyond the dice.
    tails: list[float]


class Spread:
    """The damage of a hit: its dice plus a flat amount, and never below 0. Get one from `damage_spread`."""

    def __init__(self, rolls: _Rolls, flat: int) -> None:
        self.rolls = rolls
        self._flat = flat
        pairs = zip(rolls.totals, rolls.chances, strict=True)
        self.mean: float = sum([(total + flat) * chance for total, chance in pairs if total > -flat])

    def count_below(self, amount: int) -> int:
        """Return how many of the dice's totals do less damage than this."""
        return bisect_left(self.rolls.totals, amount - self._flat) if amount > 0 else 0

    def chance_of_at_least(self, amount: int) -> float:
        """Return the chance that the hit does this much damage or more."""
        return sum(self.rolls.chances[self.count_below(amount) :])

    def chance_to_total(self, second: "Spread", amount: int, *, first_in: range) -> float:
        """Return the chance that this hit's damage is in `first_in`, and that with `second` it reaches `amount`."""
        totals, chances = self.rolls.totals, self.rolls.chances
        result = 0.0
        for index in range(self.count_below(first_in.start), self.count_below(first_in.stop)):
            still_needed = amount - max(0, totals[index] + self._flat)
            result += chances[index] * second.rolls.tails[second.count_below(still_needed)]
        return result


@lru_cache(maxsize=64)
def damage_spread(dice: str, extra_dice: str, flat: int) -> Spread:
    """Return the damage of a weapon's dice, any extra dice, and a flat amount such as the bonuses less DAR."""
    return Spread(_add_dice(dice, extra_dice), flat)


@lru_cache(maxsize=32)
def _add_dice(dice: str, extra_dice: str) -> _Rolls:
    by_total = damage(dice).chances()
    if extra_dice:
        extra_rolls = damage(extra_dice).chances()
        with_extra: dict[int, float] = defaultdict(float)
        for total, chance in by_total.items():
            for extra_total, extra_chance in extra_rolls.items():
                with_extra[total + extra_total] += chance * extra_chance
        by_total = with_extra
    totals = sorted(by_total)
    chances = [by_total[total] for total in totals]
    tails = list(accumulate(reversed(chances), initial=0.0))
    return _Rolls(totals, chances, tails[::-1])
