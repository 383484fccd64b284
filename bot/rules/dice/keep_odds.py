"""The total of the dice that are kept, found face by face instead of hand by hand."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeAlias

from bot.rules.dice.arithmetic import add, mix, repeat
from bot.rules.dice.distribution import Distribution, Work
from bot.rules.dice.tree import Keep

# How many dice there are in each group, and the chance of that.
Handful: TypeAlias = tuple[tuple[int, ...], float]
# The dice of each group that have no face yet; how many of the next dice are dropped; how many after those are kept.
_State: TypeAlias = tuple[tuple[int, ...], int, int]
_Parts: TypeAlias = list[tuple[float, Distribution, int]]


def window(keeps: Sequence[Keep], size: int) -> tuple[int, int]:
    """The slice that is left after every keep, of `size` dice sorted from the lowest up."""
    start, stop = 0, size
    for keep in keeps:
        first, last = keep.window(stop - start)
        start, stop = start + first, start + last
    return start, stop


def binomial(count: int, chance: float, work: Work) -> list[float]:
    """The chance of each number of successes. It works outwards from the likeliest, so nothing overflows."""
    row = [0.0] * (count + 1)
    work.spend(40 + count + 6 * min(count, 30 * (count * chance * max(1 - chance, 0)) ** 0.5 + 40))
    if chance >= 1:
        row[count] = 1.0
        return row
    odds = chance / (1 - chance)
    mode = min(int((count + 1) * chance), count)
    row[mode] = 1.0
    for k in range(mode, count):
        row[k + 1] = row[k] * odds * (count - k) / (k + 1)
        if row[k + 1] < 1e-40:
            break
    for k in range(mode, 0, -1):
        row[k - 1] = row[k] / odds * k / (count - k + 1)
        if row[k - 1] < 1e-40:
            break
    total = sum(row)
    return [share / total for share in row]


def kept_total(
    groups: Sequence[Distribution],
    handfuls: Sequence[Handful],
    keeps: Sequence[Keep],
    worth: Callable[[int], Distribution],
    work: Work,
    negligible: float,
) -> Distribution:
    """Goes through the faces in order, deciding for each how many of the remaining dice show it.

    Each group is a kind of die; `worth` is what a kept die of some value adds. Paths less likely than
    `negligible` are left out; with 0 none is, and the bounds come out true as well.
    """
    downwards = _from_the_top(groups, handfuls, keeps)
    nothing = Distribution.certain(0)
    done: _Parts = []
    states: dict[_State, _Parts] = defaultdict(list)
    work.spend(len(handfuls) * (40 + 10 * len(keeps)))
    for counts, chance in handfuls:
        start, stop = window(keeps, size := sum(counts))
        state = counts, size - stop if downwards else start, stop - start
        (states[state] if stop > start else done).append((chance, nothing, 0))
    for value, group, chance in _steps(groups, downwards, work):
        if not states:
            break
        one = worth(value)
        copies: dict[int, Distribution] = {}
        rows: dict[int, list[float]] = {}
        following: dict[_State, _Parts] = defaultdict(list)
        for (counts, skip, take), parts in states.items():
            left = counts[group]
            work.spend(30)
            if not left:
                following[counts, skip, take] += parts
                continue
            weight, so_far = _merge(parts, negligible, work)
            row = rows.get(left) or rows.setdefault(left, binomial(left, chance, work))
            enough = min(left, skip + take)
            work.spend(4 * enough + left / 4)
            for showing in range(enough if chance >= 1 else 0, enough + 1):
                share = weight * (row[showing] if showing < enough else sum(row[enough:]))
                if share < negligible:
                    continue
                work.spend(35)
                taken = max(showing - skip, 0)
                if one.low == one.high:
                    part = share, so_far, taken * one.values[0]
                else:
                    more = copies.get(taken) or copies.setdefault(taken, repeat(one, taken, work))
                    part = share, add(so_far, more, work), 0
                if taken == take:
                    done.append(part)
                else:
                    rest = (*counts[:group], left - showing, *counts[group + 1 :])
                    following[rest, max(skip - showing, 0), take - taken].append(part)
        states = following
    return mix(done, work)


def _merge(parts: _Parts, negligible: float, work: Work) -> tuple[float, Distribution]:
    """The chance of a state, and the total so far given that state."""
    weight = sum([share for share, _, _ in parts])
    if len(parts) == 1:
        work.spend(60 if parts[0][1].dense else 60 + len(parts[0][1].chances))
        return weight, parts[0][1].shifted(parts[0][2])
    merged = mix([(share / weight if weight else 1 / len(parts), part, shift) for share, part, shift in parts], work)
    return weight, merged.trimmed(min(negligible / weight, 1e-3)) if negligible else merged


def _from_the_top(groups: Sequence[Distribution], handfuls: Sequence[Handful], keeps: Sequence[Keep]) -> bool:
    """Start where the work ends soonest: at the exploding faces, whose number is open, or else at the kept dice."""
    if len(groups) > 1:
        return groups[-1].values[-1] >= groups[-2].values[-1]
    size = handfuls[0][0][0]
    start, stop = window(keeps, size)
    return size - start <= stop


def _steps(groups: Sequence[Distribution], downwards: bool, work: Work) -> list[tuple[int, int, float]]:
    """Each group's values in order, with the chance that a die shows it, given that it showed none before it."""
    steps = []
    for group, die in enumerate(groups):
        work.spend(50 * len(die.chances))
        items = die.items() if downwards else die.items()[::-1]
        remaining = accumulate(chance for _, chance in items)
        # Only the last value is certain; rounding must not make another so.
        steps += [
            (value, group, min(chance / rest, 1 - 1e-16) if place else 1.0)
            for place, ((value, chance), rest) in enumerate(zip(items, remaining, strict=True))
        ]
    return sorted(steps, reverse=downwards)
