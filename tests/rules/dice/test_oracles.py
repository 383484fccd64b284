"""The odds against icepool, and the roller against the odds."""

import operator
import random
import re
from collections import Counter, defaultdict

import icepool
import pytest

from bot.rules.dice import Dice, odds, roll
from tests.rules.dice.support import seeded


def generated_pool(rng, open_ended):
    """Notation, and the same dice in icepool."""
    count, sides = rng.randint(1, 5), rng.choice([4, 6, 8, 10])
    text, die = f"{count}d{sides}", icepool.d(sides)
    if open_ended and rng.random() < 0.2:
        text, die = f"{count}drn", icepool.d6.explode(depth=18).map(lambda total: total - total // 6)
    elif open_ended:
        text, die = text + "!!", die.explode(depth=24)
    else:
        for _ in range(rng.randint(0, 2)):
            face = rng.randint(2, sides - 1)
            fresh = icepool.d(sides)
            suffix, die = rng.choice(
                [
                    (f"mi{face}", die.clip(face, None)),
                    (f"ma{face}", die.clip(None, face)),
                    (f"ro<{face}", die.map(dict.fromkeys(range(face), fresh))),
                    (f"rr{face}", die.map({face: fresh.reroll([face], depth="inf")})),
                ]
            )
            text += suffix
    pool = die.pool(count)
    for _ in range(rng.randint(0, 2)):
        n = rng.randint(1, 3)
        suffix, part = rng.choice(
            [("kh", slice(-n, None)), ("kl", slice(n)), ("dl", slice(n, None)), ("dh", slice(-n))]
        )
        text, pool = f"{text}{suffix}{n}", pool[part]
    if rng.random() < 0.25:
        return f"{text}cs>=4", pool.keep_outcomes(lambda face: face >= 4).size()
    return text, pool.sum()


def generated(rng, depth):
    if depth == 0:
        number = rng.randint(1, 9)
        return (str(number), icepool.Die([number])) if rng.random() < 0.3 else generated_pool(rng, False)
    (a, first), (b, second) = generated(rng, depth - 1), generated(rng, rng.randrange(depth))
    sign = rng.choice("++--*/" if 0 not in second else "+-")
    combine = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}[sign]
    return f"({a}) {sign} ({b})", combine(first, second)


def assert_agrees(text, die, bounded=True):
    (ours,) = odds(text).rolls
    chances = dict(ours.totals.items())
    for total in {*chances, *die.outcomes()}:
        assert chances.get(total, 0) == pytest.approx(die.quantity(total) / die.denominator(), abs=1e-11), (text, total)
    assert ours.mean == pytest.approx(float(die.mean()), abs=1e-9, rel=0), text
    if bounded:
        assert (ours.low, ours.high, ours.median) == (die.min_outcome(), die.max_outcome(), die.median_low()), text


@pytest.mark.parametrize("seed", range(15))
def test_generated_expressions_agree_with_icepool(seed):
    rng = random.Random(seed)
    for _ in range(10):
        text, die = generated(rng, rng.randint(0, 2))
        assert_agrees(text, die)
        sign, test = rng.choice([("<", operator.lt), ("<=", operator.le), ("vs", operator.gt), (">=", operator.ge)])
        other, rival = generated(rng, 0)
        expected = float(test(die, rival).probability(True))
        assert odds(f"{text} {sign} {other}").as_json()["chance"] == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("seed", range(12))
def test_generated_open_ended_dice_agree_with_icepool(seed):
    assert_agrees(*generated_pool(random.Random(seed), True), bounded=False)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("100d6", lambda: 100 @ icepool.d6),
        ("20d10kh5", lambda: icepool.d10.highest(20, 5)),
        ("3d6!", lambda: 3 @ icepool.d6.explode(depth=16)),
        ("2d10!>=9", lambda: 2 @ icepool.d10.explode([9, 10], depth=18)),
        ("3d6!kh2", lambda: icepool.d6.explode_to_pool(3, depth=3).highest(2).sum()),
        ("2d10!dl1", lambda: icepool.d10.explode_to_pool(2, depth=13).lowest(drop=1).sum()),
        ("d300+d299", lambda: icepool.d(300) + icepool.d(299)),
    ],
)
def test_larger_and_exploding_pools_agree_with_icepool(text, die):
    assert_agrees(text, die(), bounded="!" not in text)


class OutOfFaces(Exception):
    pass


def every_roll(text, least):
    """Walks each sequence of faces through the roller. Gives the totals' chances, and the chance not walked."""
    chances, lost, paths = defaultdict(float), 0.0, [((), 1.0)]
    while paths:
        path, chance = paths.pop()
        waiting = list(path)

        def below(sides, waiting=waiting):
            if not waiting:
                raise OutOfFaces(sides)
            return waiting.pop(0)

        try:
            chances[roll(text, Dice(below)).totals[0]] += chance
        except OutOfFaces as out:
            (sides,) = out.args
            if chance < least:
                lost += chance
            else:
                paths += [((*path, face), chance / sides) for face in range(sides)]
    return chances, lost


def modified_pool(rng):
    modifiers = ["kh1", "kh2", "kl1", "kl2", "dl1", "dh1", "ro1", "ro>2", "rr2", "mi2", "ma2", "ma3"]
    chosen = rng.sample(modifiers, rng.randint(1, 3))
    # Dice that both explode and are thrown between two keeps have no odds.
    if rng.random() < 0.7 and not re.search("[kd].*r.*[kd]", "".join(chosen)):
        keeps = [place for place, modifier in enumerate(chosen) if modifier[0] in "kd"]
        places = [place for place in range(len(chosen) + 1) if not keeps or not keeps[0] < place <= keeps[-1]]
        chosen.insert(rng.choice(places), rng.choice(["!", "!p", "!1", "!p2", "!!", "!!p"]))
    return f"{rng.randint(1, 3)}d{rng.choice('34')}{''.join(chosen)}{rng.choice(['', '', 'cs>1', 'cs2'])}"


@pytest.mark.parametrize("seed", range(80))
def test_every_way_to_roll_adds_up_to_the_odds(seed):
    text = modified_pool(random.Random(seed))
    (ours,) = odds(text).rolls
    walked, lost = every_roll(text, 1e-4)
    chances = dict(ours.totals.items())
    for total in {*walked, *chances}:
        assert walked[total] - 1e-12 <= chances.get(total, 0) <= walked[total] + lost + 1e-12, (text, total)
    seen = [total for total, chance in walked.items() if chance]
    assert ours.totals.low <= min(seen) <= max(seen) <= ours.totals.high, text
    if not lost:
        assert (ours.low, ours.high) == (min(seen), max(seen)), text


@pytest.mark.parametrize(
    "text", ["4d6kh3", "12+2drn vs 10+2drn", "10d10!kh5", "5d6ro1!pdl2", "4dF*d4", "d100/d6", "8d10!cs>=8", "d20+5 adv"]
)
def test_seeded_rolls_follow_the_odds(text):
    dice = seeded(text)
    counts = Counter(total for _ in range(100) for total in roll(f"50x {text}", dice).totals)
    totals = odds(text).rolls[0].totals
    seen = 0
    for total in sorted(counts):
        seen += counts[total]
        # The Kolmogorov–Smirnov bound for 5,000 rolls, at one in a thousand.
        assert abs(seen / 5000 - totals.between(totals.low, total)) < 0.0276
