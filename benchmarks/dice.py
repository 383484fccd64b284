"""Times parsing, rolling and formatting beside the d20 package, and then the slowest inputs within the limits."""

import random
import time
from collections.abc import Callable
from contextlib import suppress

import d20

from benchmarks.report import Report
from bot.entropy import below
from bot.rules.dice import Dice, damage, roll
from bot.rules.dice.fast_parser import parse
from bot.rules.refusal import Refusal

ROUNDS = 15

# These are forms that both packages read alike.
EVERYDAY_FORMS = [
    "1d20+{bonus}",
    "1d20+{bonus}+1d4",
    "2d20kh1+{bonus}",
    "{count}d{sides}+{bonus}",
    "8d{sides}+{bonus}",
    "4d6kh3+{bonus}",
    "1d{sides}+{bonus} [slashing] + {count}d6 [fire]",
    "{count}d{sides}ro<3+{bonus}",
    "{count}d{sides}e{sides}+{bonus}",
    "({count}d{sides}+{bonus})*2",
    "1d100-{bonus}",
    "1d20+{bonus}>=15",
]

# m0 is a chain of long macros that nests as deep as the limit allows.
HEAVY_MACROS = {f"m{n}": f"m{n + 1}" + " " * 480 for n in range(9)} | {"m9": "d6", "a": "1"}
HEAVY_INPUTS = [
    "10000d1000000",
    "20x 500d100",
    "50x 200d6",
    "10000dF",
    "8000drn",
    "8000d6!p",
    "1d1000000!!>1",
    "1d1000000rr>1",
    "10000d1000000" + "dl1" * 10,
    "10000d1000000" + "mi9ma999999" * 5,
    "5000d1000000" + "".join(f"e{n}" for n in range(1, 11)) + "dl1dh1" * 4 + "cs>5",
    "50x " + "+".join(["d9"] * 165),
    "50x " + "+".join(["d9k"] * 124),
    "50x " + "+".join(["2d9k"] * 99),
    "50x " + "+".join(["drn"] * 124),
    "50x d6" + "*1" * 247,
    "(" * 50 + "d6" + "+1" * 199 + ")" * 50,
    "+".join(["m0"] * 80),
    "+".join(["a"] * 120),
    "9999999d999999999",
]


def roll_with_ours(text: str, macros: dict[str, str] | None = None) -> str:
    return roll(text, Dice(below), macros or {}).markdown()


def roll_with_d20(text: str) -> str:
    return str(d20.roll(text))


def roll_uncached(text: str) -> None:
    """Parse a heavy input afresh and roll it. Some of them are refused, which has to be quick as well."""
    parse.cache_clear()
    with suppress(Refusal):
        roll_with_ours(text, HEAVY_MACROS)


def mean_seconds(function: Callable[[str], object], texts: list[str]) -> float:
    """Call a function on each text, and return the mean processor time of a call."""
    start = time.process_time()
    for text in texts:
        function(text)
    return (time.process_time() - start) / len(texts)


def compare_with_d20(report: Report, title: str, batches: list[list[str]], target_speedup: int) -> None:
    """Report how many times faster than d20 we are. The two take turns on each batch, and each keeps its best time."""
    our_times = []
    d20_times = []
    for texts in batches:
        our_times.append(mean_seconds(roll_with_ours, texts))
        d20_times.append(mean_seconds(roll_with_d20, texts))
    our_best = min(our_times)
    d20_best = min(d20_times)
    speedup = d20_best / our_best
    figure = f"{speedup:.1f}× ({our_best * 1e6:.1f} µs against {d20_best * 1e6:.1f} µs)"
    report.check(title, figure, f"{target_speedup}× d20", speedup >= target_speedup)


def uncached_batches() -> list[list[str]]:
    """Return a batch of everyday expressions for each round. No two have the same bonus, so no cache can help."""
    rng = random.Random(1)
    forms = EVERYDAY_FORMS * 40
    bonuses = iter(rng.sample(range(10, 100_000), ROUNDS * len(forms)))

    def fill_in(form: str) -> str:
        return form.format(count=rng.randint(1, 4), sides=rng.choice([4, 6, 8, 10, 12]), bonus=next(bonuses))

    return [[fill_in(form) for form in forms] for _ in range(ROUNDS)]


def slowest_heavy_input() -> tuple[float, str]:
    """Return the seconds that the slowest heavy input takes, at the best of three tries, and that input."""
    timings = []
    for text in HEAVY_INPUTS:
        seconds = min(mean_seconds(roll_uncached, [text]) for _ in range(3))
        timings.append((seconds, text))
    return max(timings)


def main() -> None:
    report = Report("Dice: parse, roll and format as Markdown")
    cached_batch = [form.format(count=2, sides=6, bonus=5) for form in EVERYDAY_FORMS] * 100
    compare_with_d20(report, "everyday expressions, caches warm", [cached_batch] * ROUNDS, target_speedup=3)
    compare_with_d20(report, "expressions never seen before", uncached_batches(), target_speedup=5)

    seconds, text = slowest_heavy_input()
    figure = f"{seconds * 1e3:.0f} ms for {text[:30]}"
    report.check(f"slowest of {len(HEAVY_INPUTS)} heavy inputs", figure, "50 ms", seconds <= 0.05)

    sword = damage("2d6+3")
    dice = Dice(below)
    seconds = mean_seconds(lambda _: sword.roll(dice), [sword.text] * 50_000)
    report.note("a weapon's 2d6+3", f"{seconds * 1e6:.1f} µs")
    report.exit()


if __name__ == "__main__":
    main()
