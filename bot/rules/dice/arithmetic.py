"""Sums, products and mixtures of independent distributions. Every function charges its work to a `WorkBudget`."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from math import inf, isinf, log2
from typing import TypeAlias

from bot.rules.dice.budget import WorkBudget
from bot.rules.dice.distribution import NEGLIGIBLE_CHANCE, Distribution

# One case in a mixture: its chance, the distribution in that case, and a number to add to that distribution's totals.
Case: TypeAlias = tuple[float, Distribution, int]

_CALL_COST = 60  # the work of any step, however small
_SLOT_DIGITS = 39  # a chance is packed to 19 decimal places, so a sum of products has 38 and a digit before the point


def uniform_sum(count: int, faces: range, budget: WorkBudget) -> Distribution:
    """Return the distribution of the total of `count` plain dice.

    Where it is affordable, the ways to make each total are counted exactly, in whole numbers.
    """
    sides = len(faces)
    low = count * faces[0]
    high = count * faces[-1]
    if count == 1:
        budget.spend(sides / 8)
        return Distribution(faces, [1 / sides] * sides, low, high)
    size = count * (sides - 1) + 1  # how many totals there are
    cost = size * (9 + count * log2(sides) / 75)
    if cost > 300_000 and count > 64:
        return repeat(uniform_sum(1, faces, budget), count, budget)
    budget.spend(cost + _CALL_COST)

    # ways[k] is the number of ways to roll k above the lowest total. For n dice of s sides, these are the coefficients
    # of ((1 − x^s) / (1 − x))^n, and its derivative gives each from three earlier ones. They are symmetrical, so only
    # the lower half is worked out.
    ways = [1]
    for k in range(1, (size + 1) // 2):
        numerator = (count + k - 1) * ways[-1]
        if k >= sides:
            numerator += (k - sides - count * sides) * ways[k - sides]
            if k > sides:
                numerator += (size - k + sides) * ways[k - sides - 1]
        ways.append(numerator // k)
    all_ways = sides**count
    lower_half = [way_count / all_ways for way_count in ways]
    upper_half = lower_half[: size // 2][::-1]
    return Distribution(range(low, high + 1), lower_half + upper_half, low, high)


def add(a: Distribution, b: Distribution, budget: WorkBudget) -> Distribution:
    """Return the distribution of the sum of two totals, by whichever of three methods costs least.

    Adding a constant only shifts the other distribution. Two long, dense distributions go to `_convolve`. Otherwise the
    sum is a mixture of shifted copies of one distribution, with a copy for each total of the other.
    """
    low = a.low + b.low
    high = a.high + b.high
    if len(a.chances) > len(b.chances):
        a, b = b, a
    if len(a.chances) == 1:
        budget.spend(_CALL_COST + (0 if b.dense else len(b.chances)))
        return Distribution(b.shifted(a.values[0]).values, b.chances, low, high)

    budget.spend(_CALL_COST + len(a.chances) + len(b.chances))
    # `b` is the one to be copied. It should be dense, and if both are, the one whose copies cost less.
    if not b.dense or (a.dense and _count_possible(b) * len(a.chances) < _count_possible(a) * len(b.chances)):
        a, b = b, a
    size = len(a.chances) + len(b.chances)
    convolution_cost = size * (10 + 2.6 * log2(size))
    copy_count = _count_possible(a)
    if a.dense and b.dense and copy_count * len(b.chances) > max(convolution_cost, 20_000):
        budget.spend(convolution_cost)
        values = range(a.values[0] + b.values[0], a.values[-1] + b.values[-1] + 1)
        return Distribution(values, _convolve(a.chances, b.chances), low, high).trimmed()

    budget.spend(10 * copy_count)
    total = mix([(chance, b, value) for value, chance in a.items()], budget)
    total.low = low
    total.high = high
    return total.trimmed() if total.open_ended else total


def _count_possible(distribution: Distribution) -> int:
    """Return how many of a distribution's values have a chance above 0."""
    return len(distribution.chances) - distribution.chances.count(0.0)


def _convolve(a: list[float], b: list[float]) -> list[float]:
    """Return the chances of the sum of two dense distributions, given their chances.

    Each list is packed into the digits of one huge number, with a fixed-width slot for each chance. Long multiplication
    is a convolution of digits, so the slots of the product hold the answer (this is Kronecker substitution). `Decimal`
    multiplies long numbers by a number-theoretic transform, which `int` does not.
    """
    packed_a = _pack(a)
    packed_b = packed_a if b is a else _pack(b)
    product = Context(MAX_PREC, Emax=MAX_EMAX).multiply(packed_a, packed_b)
    digits = str(product).zfill(_SLOT_DIGITS * (len(a) + len(b) - 1))
    return [int(digits[start : start + _SLOT_DIGITS]) * 1e-38 for start in range(0, len(digits), _SLOT_DIGITS)]


def _pack(chances: list[float]) -> Decimal:
    return Decimal("".join([str(round(chance * 1e19)).zfill(_SLOT_DIGITS) for chance in chances]))


def mix(cases: Sequence[Case], budget: WorkBudget) -> Distribution:
    """Return the distribution of a total that comes from exactly one of the cases: their sum, weighted by chance."""
    size = sum([len(part.chances) for _, part, _ in cases])
    budget.spend(_CALL_COST + 40 * len(cases) + 1.4 * size)
    low = min([part.low + shift for _, part, shift in cases])
    high = max([part.high + shift for _, part, shift in cases])
    first_value = min([part.values[0] + shift for _, part, shift in cases])
    last_value = max([part.values[-1] + shift for _, part, shift in cases])
    span = last_value - first_value + 1

    # Dense parts that lie close together can be added slice by slice, which is much quicker than using a dict.
    if span < 4 * size + 16 and all(part.dense for _, part, _ in cases):
        budget.spend(span / 2)
        chances = [0.0] * span
        for weight, part, shift in cases:
            start = part.values[0] + shift - first_value
            stop = start + len(part.chances)
            # The lengths are equal by construction, and passing `strict` would slow this hot loop.
            chances[start:stop] = [old + weight * new for old, new in zip(chances[start:stop], part.chances)]  # noqa: B905
        return Distribution(range(first_value, last_value + 1), chances, low, high)

    budget.spend(3 * size)
    chance_by_total: defaultdict[int, float] = defaultdict(float)
    for weight, part, shift in cases:
        for value, chance in zip(part.values, part.chances, strict=True):
            chance_by_total[value + shift] += weight * chance
        if len(chance_by_total) * 10 > budget.remaining:
            break  # `build_distribution` is bound to exceed the budget
    return build_distribution(chance_by_total, low, high, budget)


def build_distribution(chance_by_total: dict[int, float], low: float, high: float, budget: WorkBudget) -> Distribution:
    """Call `Distribution.of`, and charge for it."""
    budget.spend(_CALL_COST + 12 * len(chance_by_total))
    return Distribution.of(chance_by_total, low, high)


def repeat(single: Distribution, count: int, budget: WorkBudget) -> Distribution:
    """Return the distribution of the sum of `count` independent copies of `single`.

    It works like exponentiation by squaring. Each binary digit of `count` after the first doubles the number of copies,
    and a 1 then adds another.
    """
    if count == 0:
        return Distribution.certain(0)
    total = single
    for bit in f"{count:b}"[1:]:
        total = add(total, total, budget)
        if bit == "1":
            total = add(total, single, budget)
    return total


def geometric_sum(single: Distribution, chance: float, budget: WorkBudget) -> Distribution:
    """Return the distribution of a sum that takes another copy of `single` for as long as `chance` keeps coming up.

    The number of copies, which may be 0, has a geometric distribution, and the binary digits of such a number are
    independent. So each batch of 1, 2, 4, … copies is either in the sum or out of it, whatever the others are. A batch
    of n copies is in with odds of `chance ** n` to 1.
    """
    zero = Distribution.certain(0)
    total = zero
    batch = single
    batch_odds = chance
    while batch_odds > NEGLIGIBLE_CHANCE:
        batch_is_out = 1 / (1 + batch_odds), zero, 0
        batch_is_in = batch_odds / (1 + batch_odds), batch, 0
        total = add(total, mix([batch_is_out, batch_is_in], budget), budget)
        batch_odds *= batch_odds
        if batch_odds > NEGLIGIBLE_CHANCE:
            batch = add(batch, batch, budget)
    low = -inf if single.low < 0 else 0
    high = inf if single.high > 0 else 0
    return Distribution(total.values, total.chances, low, high).trimmed()


def multiply(a: Distribution, b: Distribution, budget: WorkBudget) -> Distribution:
    """Return the distribution of the product of two totals."""
    extremes = [_multiply_bounds(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return _combine_every_pair(a, b, "*", min(extremes), max(extremes), budget)


def _multiply_bounds(x: float, y: float) -> float:
    """Multiply two bounds, either of which may be infinite. Zero times any total is 0."""
    return 0 if x == 0 or y == 0 else x * y


def divide(a: Distribution, b: Distribution, budget: WorkBudget) -> Distribution:
    """Return the distribution of `a` divided by `b`, rounded down. `b` must have no chance of being 0."""
    budget.spend(3 * len(b.chances))
    divisors = [value for value, _ in b.items()]
    # The extreme quotients come from the divisor's bounds, or from the divisors nearest to 0 on either side.
    nearest_negative = max((value for value in divisors if value < 0), default=0)
    nearest_positive = min((value for value in divisors if value > 0), default=0)
    extreme_divisors = [value for value in (b.low, b.high, nearest_negative, nearest_positive) if value != 0]
    extremes = [_divide_bounds(x, y) for x in (a.low, a.high) for y in extreme_divisors]
    return _combine_every_pair(a, b, "/", min(extremes), max(extremes), budget)


def _divide_bounds(dividend: float, divisor: float) -> float:
    """Divide two bounds, either of which may be infinite, and round down."""
    if isinf(divisor):
        return -1 if dividend * divisor < 0 else 0
    if isinf(dividend):
        return dividend if divisor > 0 else -dividend
    return dividend // divisor


def _combine_every_pair(
    a: Distribution, b: Distribution, symbol: str, low: float, high: float, budget: WorkBudget
) -> Distribution:
    """Multiply (`*`) or divide (`/`) every total of `a` by every total of `b`. The caller supplies the bounds."""
    budget.spend(_CALL_COST + 3 * (len(a.chances) + len(b.chances)))
    budget.spend(5 * _count_possible(a) * _count_possible(b))
    # Taking the operator as a function would add a call to this hot loop.
    is_division = symbol == "/"
    chance_by_total: defaultdict[int, float] = defaultdict(float)
    a_items = a.items()
    for b_value, b_chance in b.items():
        for a_value, a_chance in a_items:
            chance_by_total[a_value // b_value if is_division else a_value * b_value] += b_chance * a_chance
        if len(chance_by_total) * 10 > budget.remaining:
            break  # `build_distribution` is bound to exceed the budget
    return build_distribution(chance_by_total, low, high, budget)
