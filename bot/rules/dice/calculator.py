"""The distribution of a whole expression."""

from math import isinf

from bot.rules.dice import limits
from bot.rules.dice.arithmetic import add, divide, multiply
from bot.rules.dice.distribution import Distribution, Work
from bot.rules.dice.pool_odds import pool_distribution
from bot.rules.dice.tree import Node, Number, Pool, Product, Spot, Sum
from bot.rules.refusal import Refusal


class Calculator:
    """A roll that divides by zero is refused, so the odds are those of the rolls that do not."""

    def __init__(self, work: Work, spot: Spot) -> None:
        self.work = work
        self.spot = spot  # where the roll starts
        self.defined = 1.0  # the chance that nothing is divided by zero
        self.zero: Spot | None = None  # a divisor that may be 0

    def total(self, node: Node) -> Distribution:
        return _within_limits(self._of(node), self.spot)

    def _of(self, node: Node) -> Distribution:
        if isinstance(node, Number):
            return Distribution.certain(node.value)
        if isinstance(node, Pool):
            return pool_distribution(node, self.work, self.spot)
        if isinstance(node, Sum):
            parts = [self._of(term) if sign > 0 else self._negated(term) for sign, term in node.terms]
            # Adding the narrowest two each time keeps the convolutions small.
            while len(parts) > 1:
                self.work.spend(2 * len(parts))
                parts.sort(key=lambda part: -len(part.chances))
                parts.append(add(parts.pop(), parts.pop(), self.work))
            return parts[0]
        if isinstance(node, Product):
            total = self._of(node.first)
            for sign, factor, spot in node.rest:
                if sign == "*":
                    total = multiply(total, self._of(factor), self.work)
                else:
                    total = divide(total, self._without_zero(self._of(factor), spot), self.work)
                _within_limits(total, spot)
            return total
        return self._of(node.inner)

    def _negated(self, node: Node) -> Distribution:
        total = self._of(node)
        self.work.spend(len(total.chances) / (4 if total.dense else 1))
        return total.negated()

    def _without_zero(self, divisor: Distribution, spot: Spot) -> Distribution:
        if not divisor.between(0, 0):
            return divisor
        self.work.spend(4 * len(divisor.chances))
        rest = divisor.between(divisor.low, -1) + divisor.between(1, divisor.high)
        if rest < 1e-6:
            raise Refusal(limits.DIVIDES_BY_ZERO, spot)
        self.defined *= rest
        self.zero = spot
        pairs = zip(divisor.values, divisor.chances, strict=True)
        chances = [chance / rest if value else 0.0 for value, chance in pairs]
        return Distribution(divisor.values, chances, divisor.low, divisor.high)


def _within_limits(total: Distribution, spot: Spot) -> Distribution:
    ends = total.low, total.high, total.values[0], total.values[-1]
    if any(abs(end) > limits.NUMBER and not isinf(end) for end in ends):
        raise Refusal(limits.TOO_LARGE, spot)
    return total
