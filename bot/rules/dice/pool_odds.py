"""The distribution of one pool of dice under its modifiers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from math import exp, fsum, inf, lgamma, log

from bot.rules.dice.arithmetic import add, collect, mix, repeat, streak, uniform_sum
from bot.rules.dice.distribution import TAIL, Distribution, Work
from bot.rules.dice.keep_odds import Handful, binomial, kept_total, window
from bot.rules.dice.tree import Clamp, Count, Explode, Keep, Modifier, Pool, Reroll, Spot
from bot.rules.refusal import Refusal

_OPEN_ENDED = Explode("!!p", (range(6, 7),), penalty=1, compound=True)


def pool_distribution(pool: Pool, work: Work, spot: Spot) -> Distribution:
    if pool.count == 0:
        return Distribution.certain(0)
    if not pool.modifiers and pool.kind != "rn":
        return uniform_sum(pool.count, pool.faces, work)
    modifiers = (_OPEN_ENDED, *pool.modifiers) if pool.kind == "rn" else pool.modifiers
    dice = _Dice(uniform_sum(1, pool.faces, work), work)
    places = [place for place, modifier in enumerate(modifiers) if isinstance(modifier, Keep)]
    if not places:
        return repeat(dice.score(dice.fresh, modifiers), pool.count, work)
    before, between, after = modifiers[: places[0]], modifiers[places[0] : places[-1] + 1], modifiers[places[-1] + 1 :]
    if any(isinstance(modifier, Reroll | Explode) for modifier in between):
        if any(isinstance(modifier, Explode) for modifier in before + between):
            raise Refusal(
                "There are no exact odds for exploding dice that are also thrown between two keeps or drops. "
                "Put the keeps and drops side by side.",
                spot,
            )
        return dice.hand_by_hand(pool.count, modifiers)
    # mi and ma keep the dice in order, so it makes no odds whether they come before a keep or after it.
    after = (*(modifier for modifier in between if isinstance(modifier, Clamp)), *after)
    return dice.kept(pool.count, before, [modifier for modifier in between if isinstance(modifier, Keep)], after)


class _Dice:
    """Dice of one kind; `fresh` is one of them as it is thrown."""

    def __init__(self, fresh: Distribution, work: Work) -> None:
        self.fresh, self.work = fresh, work

    def split(self, die: Distribution, *on: range) -> list[tuple[float, Distribution | None]]:
        """The chance of a miss and the die given one; then the same for a match."""
        self.work.spend(100 + (12 + 2 * len(on)) * len(die.chances))
        missed = dict(die.items())
        matched: dict[int, float] = {}
        for faces in on:
            matched |= {value: missed.pop(value) for value in [value for value in missed if value in faces]}
        parts: list[tuple[float, Distribution | None]] = []
        for half in missed, matched:
            weight = fsum(half.values())
            if not half:
                parts.append((0.0, None))
                continue
            low = -inf if die.low == -inf and die.values[0] in half else min(half)
            high = inf if die.high == inf and die.values[-1] in half else max(half)
            parts.append((weight, collect({v: chance / weight for v, chance in half.items()}, low, high, self.work)))
        return parts

    def blend(self, *parts: tuple[float, Distribution | None]) -> Distribution:
        return mix([(weight, part, 0) for weight, part in parts if part], self.work)

    def change(self, die: Distribution, modifier: Modifier) -> Distribution:
        """One die after a modifier that leaves it one die."""
        if isinstance(modifier, Clamp):
            self.work.spend(100 + 10 * len(die.chances))
            totals: defaultdict[int, float] = defaultdict(float)
            for value, chance in die.items():
                totals[modifier.apply(value)] += chance
            bound = max if modifier.at_least else min
            return collect(totals, bound(die.low, modifier.bound), bound(die.high, modifier.bound), self.work)
        if isinstance(modifier, Explode):
            return self.explode(die, modifier, ())
        assert isinstance(modifier, Count | Reroll)
        (stays, missed), (goes, matched) = self.split(die, modifier.on)
        if isinstance(modifier, Count):
            return self.blend((stays, missed and Distribution.certain(0)), (goes, matched and Distribution.certain(1)))
        if matched is None:
            return die
        new = self.fresh if modifier.once else self.split(self.fresh, modifier.on)[0][1]
        return self.blend((stays, missed), (goes, new))

    def score(self, die: Distribution, modifiers: Sequence[Modifier]) -> Distribution:
        """What one die adds to the total, with every extra die that it earns."""
        for place, modifier in enumerate(modifiers):
            if isinstance(modifier, Explode) and not modifier.compound:
                return self.explode(die, modifier, modifiers[place + 1 :])
            die = self.change(die, modifier)
        return die

    def explode(self, die: Distribution, explode: Explode, then: Sequence[Modifier]) -> Distribution:
        (stays, missed), (goes, matched) = self.split(die, *explode.on)
        if matched is None:
            return self.score(die, then)
        (_, last), (again, middle) = self.split(self.fresh, *explode.on)
        assert last  # the parser refuses dice that could never end
        extra = self.score(last.shifted(-explode.penalty), then)
        if middle:
            extra = add(extra, streak(self.score(middle.shifted(-explode.penalty), then), again, self.work), self.work)
        exploded = add(self.score(matched, then), extra, self.work)
        return self.blend((stays, missed and self.score(missed, then)), (goes, exploded))

    def kept(
        self, count: int, before: Sequence[Modifier], keeps: list[Keep], after: Sequence[Modifier]
    ) -> Distribution:
        @cache
        def worth(value: int) -> Distribution:
            return self.score(Distribution.certain(value), after)

        die = self.fresh
        for place, modifier in enumerate(before):
            if isinstance(modifier, Explode) and not modifier.compound:
                if self.split(die, *modifier.on)[1][1]:
                    return self.kept_exploded(count, die, modifier, before[place + 1 :], keeps, worth)
            else:
                die = self.change(die, modifier)
        total = kept_total([die], [((count,), 1.0)], keeps, worth, self.work, TAIL / 1000)
        # Every die may show the same face, so the bounds are those of one die, times the dice kept.
        start, stop = window(keeps, count)
        one = self.score(die, after)
        low, high = ((stop - start) * bound if stop > start else 0 for bound in (one.low, one.high))
        return Distribution(total.values, total.chances, low, high)

    def kept_exploded(
        self,
        count: int,
        die: Distribution,
        explode: Explode,
        then: Sequence[Modifier],
        keeps: list[Keep],
        worth: Callable[[int], Distribution],
    ) -> Distribution:
        """Once it is known how many dice exploded, the pool is a few groups of like dice."""
        (_, missed), (goes, matched) = self.split(die, *explode.on)
        (_, last), (again, middle) = self.split(self.fresh, *explode.on)
        enough = sum(keep.count for keep in keeps)  # so many explosions reach the bounds, however unlikely they are
        handfuls: list[Handful] = []
        if die is self.fresh and not explode.penalty:
            groups = [last, middle]
            handfuls = [((count, more), chance) for more, chance in self.streaks(count, again, enough)]
        else:
            groups = [missed, matched, *(part and part.shifted(-explode.penalty) for part in (last, middle))]
            for earners, weight in enumerate(binomial(count, goes if missed else 1.0, self.work)):
                if missed or earners == count:
                    for more, chance in self.streaks(earners, again, enough, weight):
                        handfuls.append(((count - earners, earners, earners, more), chance))
        dice = [self.score(group or self.fresh, then) for group in groups]  # a missing group has no dice in it
        total = kept_total(dice, handfuls, keeps, worth, self.work, 0.0)
        if middle and all(keep.drop for keep in keeps):
            worths = [worth(value) for value, _ in dice[-1].items()]
            total.low = -inf if any(one.low < 0 for one in worths) else total.low
            total.high = inf if any(one.high > 0 for one in worths) else total.high
        return total

    def streaks(self, chains: int, again: float, enough: int, weight: float = 1.0) -> list[tuple[int, float]]:
        """The chance of each number of further explosions before so many chains have all ended."""
        if not chains or not again:
            return [(0, weight)]
        found: list[tuple[int, float]] = []
        while True:
            self.work.spend(150)
            more = len(found)
            ways = lgamma(chains + more) - lgamma(chains) - lgamma(more + 1)
            chance = weight * exp(ways + more * log(again) + chains * log(1 - again))
            found.append((more, chance))
            if more >= enough and more > chains * again / (1 - again) and chance < TAIL * (1 - again):
                return found

    def hand_by_hand(self, count: int, modifiers: Sequence[Modifier]) -> Distribution:
        """Follows every sorted hand. It is slow, and only for dice thrown between one keep and another."""
        last = max(place for place, modifier in enumerate(modifiers) if isinstance(modifier, Keep))
        hands = self.deal([self.fresh] * count)
        for modifier in modifiers[: last + 1]:
            self.work.spend(len(hands) * (20 + 2 * count))
            changed: defaultdict[tuple[int, ...], float] = defaultdict(float)
            if isinstance(modifier, Keep):
                for hand, chance in hands.items():
                    changed[hand[slice(*modifier.window(len(hand)))]] += chance
            else:
                becomes = {v: self.change(Distribution.certain(v), modifier) for v in set().union(*hands)}
                for hand, chance in hands.items():
                    for new, share in self.deal([becomes[value] for value in hand]).items():
                        changed[new] += chance * share
            hands = changed
        worth = {v: self.score(Distribution.certain(v), modifiers[last + 1 :]) for v in set().union(*hands)}
        parts = []
        for hand, chance in hands.items():
            total = Distribution.certain(0)
            for value in hand:
                total = add(total, worth[value], self.work)
            parts.append((chance, total, 0))
        return mix(parts, self.work)

    def deal(self, dice: list[Distribution]) -> dict[tuple[int, ...], float]:
        hands: dict[tuple[int, ...], float] = {(): 1.0}
        for size, die in enumerate(dice):
            self.work.spend(40 + len(hands) * len(die.chances) * (20 + size))
            longer: defaultdict[tuple[int, ...], float] = defaultdict(float)
            for value, share in die.items():
                for hand, chance in hands.items():
                    longer[tuple(sorted((*hand, value)))] += chance * share
            hands = longer
        return hands
