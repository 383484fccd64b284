"""The odds are checked against the icepool package, and the roller is checked against the odds."""

import operator
import random
import re
from collections import Counter, defaultdict

import icepool
import pytest

from bot.rules.dice import Dice, odds, roll
from tests.rules.dice.support import seeded_dice


def generate_pool(rng, *, open_ended):
    """Return the notation of a random pool, and the same dice in icepool."""
    count = rng.randint(1, 5)
    sides = rng.choice([4, 6, 8, 10])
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
        amount = rng.randint(1, 3)
        suffix, kept_slice = rng.choice(
            [("kh", slice(-amount, None)), ("kl", slice(amount)), ("dl", slice(amount, None)), ("dh", slice(-amount))]
        )
        text, pool = f"{text}{suffix}{amount}", pool[kept_slice]
    if rng.random() < 0.25:
        return f"{text}cs>=4", pool.keep_outcomes(lambda face: face >= 4).size()
    return text, pool.sum()


def generate_expression(rng, depth):
    """Return the notation of a random expression whose operators nest `depth` deep, and the same die in icepool."""
    if depth == 0:
        number = rng.randint(1, 9)
        if rng.random() < 0.3:
            return str(number), icepool.Die([number])
        return generate_pool(rng, open_ended=False)
    left_text, left_die = generate_expression(rng, depth - 1)
    right_text, right_die = generate_expression(rng, rng.randrange(depth))
    symbol = rng.choice("+-" if 0 in right_die else "++--*/")
    combine = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}[symbol]
    return f"({left_text}) {symbol} ({right_text})", combine(left_die, right_die)


def assert_agrees(text, die, *, bounded=True):
    """Check our odds against an icepool die. Icepool cuts open-ended dice short, so their bounds are not compared."""
    (our_odds,) = odds(text).rolls
    chances = dict(our_odds.totals.items())
    for total in {*chances, *die.outcomes()}:
        assert chances.get(total, 0) == pytest.approx(die.quantity(total) / die.denominator(), abs=1e-11), (text, total)
    assert our_odds.mean == pytest.approx(float(die.mean()), abs=1e-9, rel=0), text
    if bounded:
        assert (our_odds.low, our_odds.high, our_odds.median) == (
            die.min_outcome(),
            die.max_outcome(),
            die.median_low(),
        ), text


@pytest.mark.parametrize("seed", range(15))
def test_generated_expressions_agree_with_icepool(seed):
    rng = random.Random(seed)
    for _ in range(10):
        text, die = generate_expression(rng, rng.randint(0, 2))
        assert_agrees(text, die)
        symbol, compare = rng.choice(
            [("<", operator.lt), ("<=", operator.le), ("vs", operator.gt), (">=", operator.ge)]
        )
        other_text, other_die = generate_expression(rng, 0)
        expected = float(compare(die, other_die).probability(True))
        assert odds(f"{text} {symbol} {other_text}").as_json()["chance"] == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("seed", range(12))
def test_generated_open_ended_dice_agree_with_icepool(seed):
    assert_agrees(*generate_pool(random.Random(seed), open_ended=True), bounded=False)


@pytest.mark.parametrize(
    ("text", "make_die"),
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
def test_larger_and_exploding_pools_agree_with_icepool(text, make_die):
    assert_agrees(text, make_die(), bounded="!" not in text)


class OutOfFaces(Exception):
    """The roller asked for one more die than the sequence being tried has. The argument is that die's sides."""


def walk_every_roll(text, min_chance):
    """Put every sequence of faces through the roller. Return the chance of each total, and the chance not walked.

    A sequence is extended by each possible face whenever the roller asks for more, until it is less likely than
    `min_chance`.
    """
    chances = defaultdict(float)
    unwalked_chance = 0.0
    paths = [((), 1.0)]
    while paths:
        path, chance = paths.pop()
        unused_faces = list(path)

        def below(sides, unused_faces=unused_faces):
            if not unused_faces:
                raise OutOfFaces(sides)
            return unused_faces.pop(0)

        try:
            chances[roll(text, Dice(below)).totals[0]] += chance
        except OutOfFaces as error:
            (sides,) = error.args
            if chance < min_chance:
                unwalked_chance += chance
            else:
                paths += [((*path, face), chance / sides) for face in range(sides)]
    return chances, unwalked_chance


def generate_modified_pool(rng):
    """Return the notation of a small pool with several modifiers in a random order."""
    modifiers = ["kh1", "kh2", "kl1", "kl2", "dl1", "dh1", "ro1", "ro>2", "rr2", "mi2", "ma2", "ma3"]
    chosen = rng.sample(modifiers, rng.randint(1, 3))
    # Dice that both explode and are thrown between two keeps have no odds.
    if rng.random() < 0.7 and not re.search("[kd].*r.*[kd]", "".join(chosen)):
        keep_indexes = [index for index, modifier in enumerate(chosen) if modifier[0] in "kd"]
        between_keeps = range(keep_indexes[0] + 1, keep_indexes[-1] + 1) if keep_indexes else ()
        allowed_indexes = [index for index in range(len(chosen) + 1) if index not in between_keeps]
        chosen.insert(rng.choice(allowed_indexes), rng.choice(["!", "!p", "!1", "!p2", "!!", "!!p"]))
    count = rng.randint(1, 3)
    sides = rng.choice("34")
    counting = rng.choice(["", "", "cs>1", "cs2"])
    return f"{count}d{sides}{''.join(chosen)}{counting}"


@pytest.mark.parametrize("seed", range(80))
def test_every_way_to_roll_adds_up_to_the_odds(seed):
    text = generate_modified_pool(random.Random(seed))
    (our_odds,) = odds(text).rolls
    walked, unwalked_chance = walk_every_roll(text, 1e-4)
    chances = dict(our_odds.totals.items())
    for total in {*walked, *chances}:
        assert walked[total] - 1e-12 <= chances.get(total, 0) <= walked[total] + unwalked_chance + 1e-12, (text, total)
    possible = [total for total, chance in walked.items() if chance]
    assert our_odds.totals.low <= min(possible) <= max(possible) <= our_odds.totals.high, text
    if not unwalked_chance:
        assert (our_odds.low, our_odds.high) == (min(possible), max(possible)), text


@pytest.mark.parametrize(
    "text", ["4d6kh3", "12+2drn vs 10+2drn", "10d10!kh5", "5d6ro1!pdl2", "4dF*d4", "d100/d6", "8d10!cs>=8", "d20+5 adv"]
)
def test_seeded_rolls_follow_the_odds(text):
    dice = seeded_dice(text)
    counts = Counter(total for _ in range(100) for total in roll(f"50x {text}", dice).totals)
    totals = odds(text).rolls[0].totals
    running_count = 0
    for total in sorted(counts):
        running_count += counts[total]
        # The Kolmogorov–Smirnov bound for 5,000 rolls, at one in a thousand.
        assert abs(running_count / 5000 - totals.between(totals.low, total)) < 0.0276
