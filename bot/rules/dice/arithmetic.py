"""Sums, products and mixtures of independent distributions."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from math import inf, isinf, log2

from bot.rules.dice.distribution import TAIL, Distribution, Work

_CALL = 60  # the work of any step, however small
_SLOT = 39  # digits: a chance is packed to 19 places, so a sum of products has 38


def uniform_sum(count: int, faces: range, work: Work) -> Distribution:
    """The total of `count` plain dice, counted exactly in whole numbers where that is affordable."""
    sides = len(faces)
    size = count * (sides - 1) + 1
    low, high = count * faces[0], count * faces[-1]
    if count == 1:
        work.spend(sides / 8)
        return Distribution(faces, [1 / sides] * sides, low, high)
    cost = size * (9 + count * log2(sides) / 75)
    if cost > 300_000 and count > 64:
        return repeat(uniform_sum(1, faces, work), count, work)
    work.spend(cost + _CALL)
    # The ways are the coefficients of ((1 − x^s) / (1 − x))^n. Its derivative gives each from three earlier ones.
    ways = [1]
    for k in range(1, (size + 1) // 2):
        way = (count + k - 1) * ways[-1]
        if k >= sides:
            way += (k - sides - count * sides) * ways[k - sides]
            if k > sides:
                way += (size - k + sides) * ways[k - sides - 1]
        ways.append(way // k)
    outcomes = sides**count
    half = [way / outcomes for way in ways]
    return Distribution(range(low, high + 1), half + half[: size // 2][::-1], low, high)


def add(a: Distribution, b: Distribution, work: Work) -> Distribution:
    low, high = a.low + b.low, a.high + b.high
    if len(a.chances) > len(b.chances):
        a, b = b, a
    if len(a.chances) == 1:
        work.spend(_CALL + (0 if b.dense else len(b.chances)))
        return Distribution(b.shifted(a.values[0]).values, b.chances, low, high)
    work.spend(_CALL + len(a.chances) + len(b.chances))
    if not b.dense or (a.dense and _filled(b) * len(a.chances) < _filled(a) * len(b.chances)):
        a, b = b, a
    size = len(a.chances) + len(b.chances)
    packed_cost = size * (10 + 2.6 * log2(size))
    if a.dense and b.dense and _filled(a) * len(b.chances) > max(packed_cost, 20_000):
        work.spend(packed_cost)
        values = range(a.values[0] + b.values[0], a.values[-1] + b.values[-1] + 1)
        return Distribution(values, _convolve(a.chances, b.chances), low, high).trimmed()
    work.spend(10 * _filled(a))
    total = mix([(chance, b, value) for value, chance in a.items()], work)
    total.low, total.high = low, high
    return total.trimmed() if total.open_ended else total


def _filled(distribution: Distribution) -> int:
    return len(distribution.chances) - distribution.chances.count(0.0)


def _convolve(a: list[float], b: list[float]) -> list[float]:
    """Packs each list into the digits of one number, so that a single multiplication does the convolution.

    Decimal multiplies long numbers by a number-theoretic transform, which int does not.
    """
    x = _pack(a)
    packed = str(Context(MAX_PREC, Emax=MAX_EMAX).multiply(x, x if b is a else _pack(b)))
    packed = packed.zfill(_SLOT * (len(a) + len(b) - 1))
    return [int(packed[at : at + _SLOT]) * 1e-38 for at in range(0, len(packed), _SLOT)]


def _pack(chances: list[float]) -> Decimal:
    return Decimal("".join([str(round(chance * 1e19)).zfill(_SLOT) for chance in chances]))


def mix(parts: Sequence[tuple[float, Distribution, int]], work: Work) -> Distribution:
    """The weighted sum of distributions, each shifted by some amount."""
    size = sum([len(part.chances) for _, part, _ in parts])
    work.spend(_CALL + 40 * len(parts) + 1.4 * size)
    low = min([part.low + shift for _, part, shift in parts])
    high = max([part.high + shift for _, part, shift in parts])
    first = min([part.values[0] + shift for _, part, shift in parts])
    span = max([part.values[-1] + shift for _, part, shift in parts]) - first + 1
    if span < 4 * size + 16 and all(part.dense for _, part, _ in parts):
        work.spend(span / 2)
        chances = [0.0] * span
        for weight, part, shift in parts:
            start = part.values[0] + shift - first
            stop = start + len(part.chances)
            chances[start:stop] = [old + weight * new for old, new in zip(chances[start:stop], part.chances)]  # noqa: B905
        return Distribution(range(first, first + span), chances, low, high)
    work.spend(3 * size)
    totals: defaultdict[int, float] = defaultdict(float)
    for weight, part, shift in parts:
        for value, chance in zip(part.values, part.chances, strict=True):
            totals[value + shift] += weight * chance
        if len(totals) * 10 > work.left:
            break
    return collect(totals, low, high, work)


def collect(totals: dict[int, float], low: float, high: float, work: Work) -> Distribution:
    work.spend(_CALL + 12 * len(totals))
    return Distribution.of(totals, low, high)


def repeat(one: Distribution, count: int, work: Work) -> Distribution:
    """The total of `count` independent copies."""
    if count == 0:
        return Distribution.certain(0)
    total = one
    for bit in bin(count)[3:]:
        total = add(total, total, work)
        if bit == "1":
            total = add(total, one, work)
    return total


def streak(one: Distribution, chance: float, work: Work) -> Distribution:
    """The total of copies taken for as long as a chance keeps coming up, which may be none.

    The binary digits of such a count are independent, so each doubling is either in or out.
    """
    nothing = total = Distribution.certain(0)
    low, high = -inf if one.low < 0 else 0, inf if one.high > 0 else 0
    while chance > TAIL:
        total = add(total, mix([(1 / (1 + chance), nothing, 0), (chance / (1 + chance), one, 0)], work), work)
        chance *= chance
        if chance > TAIL:
            one = add(one, one, work)
    return Distribution(total.values, total.chances, low, high).trimmed()


def multiply(a: Distribution, b: Distribution, work: Work) -> Distribution:
    corners = [x * y if x and y else 0 for x in (a.low, a.high) for y in (b.low, b.high)]
    return _pairs(a, b, False, min(corners), max(corners), work)


def divide(a: Distribution, b: Distribution, work: Work) -> Distribution:
    """Rounds down. `b` must have no chance of 0."""
    work.spend(3 * len(b.chances))
    divisors = [value for value, _ in b.items()]
    nearest = [max((v for v in divisors if v < 0), default=0), min((v for v in divisors if v > 0), default=0)]
    corners = [_quotient(x, y) for x in (a.low, a.high) for y in (b.low, b.high, *nearest) if y]
    return _pairs(a, b, True, min(corners), max(corners), work)


def _quotient(x: float, y: float) -> float:
    if isinf(y):
        return -1 if x * y < 0 else 0
    return x * y if isinf(x) else x // y


def _pairs(a: Distribution, b: Distribution, dividing: bool, low: float, high: float, work: Work) -> Distribution:
    work.spend(_CALL + 3 * (len(a.chances) + len(b.chances)))
    work.spend(5 * _filled(a) * _filled(b))
    totals: defaultdict[int, float] = defaultdict(float)
    firsts = a.items()
    for y, weight in b.items():
        for x, chance in firsts:
            totals[x // y if dividing else x * y] += weight * chance
        if len(totals) * 10 > work.left:
            break  # `collect` is bound to refuse
    return collect(totals, low, high, work)
