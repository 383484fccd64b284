"""Parse, roll and format, beside the d20 package; then the slowest inputs within the limits."""

import random
import time
from collections.abc import Callable
from contextlib import suppress

import d20

from benchmarks.report import Report
from bot.entropy import below
from bot.rules.dice import Dice, damage, roll
from bot.rules.dice.everyday import parse
from bot.rules.refusal import Refusal

ROUNDS = 15

# Forms that both read alike.
EVERYDAY = [
    "1d20+{a}",
    "1d20+{a}+1d4",
    "2d20kh1+{a}",
    "{n}d{s}+{a}",
    "8d{s}+{a}",
    "4d6kh3+{a}",
    "1d{s}+{a} [slashing] + {n}d6 [fire]",
    "{n}d{s}ro<3+{a}",
    "{n}d{s}e{s}+{a}",
    "({n}d{s}+{a})*2",
    "1d100-{a}",
    "1d20+{a}>=15",
]

_MACROS = {f"m{n}": f"m{n + 1}" + " " * 480 for n in range(9)} | {"m9": "d6", "a": "1"}
HEAVY = [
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


def ours(text: str, macros: dict[str, str] | None = None) -> str:
    return roll(text, Dice(below), macros or {}).markdown()


def theirs(text: str) -> str:
    return str(d20.roll(text))


def each(call: Callable[[str], object], texts: list[str]) -> float:
    """Seconds of processor time for one text."""
    start = time.process_time()
    for text in texts:
        call(text)
    return (time.process_time() - start) / len(texts)


def race(report: Report, work: str, batches: list[list[str]], target: int) -> None:
    """The two take turns on each batch, and each keeps its best."""
    times = [(each(ours, texts), each(theirs, texts)) for texts in batches]
    mine, peer = map(min, zip(*times, strict=True))
    figure = f"{peer / mine:.1f}× ({mine * 1e6:.1f} µs against {peer * 1e6:.1f} µs)"
    report.check(work, figure, f"{target}× d20", peer / mine >= target)


def heavy(text: str) -> None:
    parse.cache_clear()
    with suppress(Refusal):
        ours(text, _MACROS)


def main() -> None:
    report = Report("Dice: parse, roll and format as Markdown")
    warm = [form.format(n=2, s=6, a=5) for form in EVERYDAY] * 100
    race(report, "everyday expressions, caches warm", [warm] * ROUNDS, 3)
    rng = random.Random(1)
    unseen = iter(rng.sample(range(10, 100_000), ROUNDS * len(EVERYDAY) * 40))
    batches = [
        [form.format(n=rng.randint(1, 4), s=rng.choice([4, 6, 8, 10, 12]), a=next(unseen)) for form in EVERYDAY * 40]
        for _ in range(ROUNDS)
    ]
    race(report, "expressions never seen before", batches, 5)
    seconds, text = max((min(each(heavy, [text]) for _ in range(3)), text) for text in HEAVY)
    report.check(
        f"slowest of {len(HEAVY)} heavy inputs", f"{seconds * 1e3:.0f} ms for {text[:30]}", "50 ms", seconds <= 0.05
    )
    sword, dice = damage("2d6+3"), Dice(below)
    report.note("a weapon's 2d6+3", f"{each(lambda _: sword.roll(dice), [''] * 50_000) * 1e6:.1f} µs")
    report.exit()


if __name__ == "__main__":
    main()
