"""Exact odds beside icepool; then the slowest answer among inputs that grow until they are refused."""

import subprocess
import sys
import time

from benchmarks.report import Report
from bot.chat.chart import draw_chart
from bot.rules.dice import odds
from bot.rules.refusal import Refusal

ROUNDS = 3
PEER = {"100d6": "100 @ icepool.d(6)", "20d100": "20 @ icepool.d(100)", "20d10kh5": "icepool.d(10).highest(20, 5)"}

_FORMS = """
    {n}d6 {n}d20 {n}d100 {n}d1000 d{n} 2d{n} 9d{n} 60d{n} d{n}>5 d{n}>d2 d{n}-d{n} d{n}*d{n} d{n}*3 d{n}/d9
    d{n}*1000+d{n} d{n}*d9+d{n}*d9 d99/(d{n}-1) {n}drn {n}d6! {n}d100! d{n}! d{n}!>1 d{n}ro1 d{n}mi2 d{n}cs>1
    2d{n}kh1 9d{n}kh5 {n}d6dl1 {n}d20dl1dh1 {n}d99kh3 {n}d6!kh9 {n}d6!dl1 {n}d6!pdl1dh1 3d{n}!kh2 d6!kh{n}
    d{n}e1e2e3e4e5e6e7e8 {n}d11!>5kl1 {n}d780!p37dh2 {n}drndh15
    {n}d6dl1! {n}d6dl1ro1 {n}d10dl1cs>7 {n}drnkh2 {n}d6dl1ro1dl1 3d{n}kh2ro1kh1 d2mi{n}ro>1+d2mi{n}ro>1
"""
GROWING = [*_FORMS.split(), "+".join(["d{n}"] * 50), ";".join(["9d{n}k3"] * 40)]


def cold(module: str, statement: str) -> float:
    """Processor seconds in a new interpreter, after imports, because icepool remembers its answers."""
    script = f"import time, {module}; t = time.process_time(); {statement}; print(time.process_time() - t)"
    return float(subprocess.check_output([sys.executable, "-c", script]))


def answer(text: str) -> tuple[float, bool]:
    """The seconds taken for the words and the chart, and whether the odds were given."""
    start = time.process_time()
    try:
        found = odds(text)
    except Refusal:
        return time.process_time() - start, False
    found.markdown()
    draw_chart(found)
    return time.process_time() - start, True


def around_the_limit(form: str) -> list[tuple[float, str]]:
    """Bisects for the largest size that is answered, timing every try."""
    tries = []
    low, high = 2, 1_500_000
    while high > max(low * 1.03, low + 1):
        size = max(round((low * high) ** 0.5), low + 1)
        seconds, given = answer(text := form.format(n=size))
        tries.append((seconds, text))
        low, high = (size, high) if given else (low, size)
    return tries


def main() -> None:
    report = Report("Odds: the whole distribution and its mean")
    all_ours = all_theirs = 0.0
    for text, peer in PEER.items():
        times = [
            (cold("bot.rules.dice", f"bot.rules.dice.odds({text!r})"), cold("icepool", f"({peer}).mean()"))
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(min, zip(*times, strict=True))
        all_ours, all_theirs = all_ours + ours, all_theirs + theirs
        figure = f"{theirs / ours:.1f}× ({ours * 1e3:.1f} ms against {theirs * 1e3:.1f} ms)"
        report.check(text, figure, "no slower than icepool", ours <= theirs)
    report.check("the set", f"{all_theirs / all_ours:.0f}×", "10× icepool", all_theirs >= 10 * all_ours)
    tries = sorted((one for form in GROWING for one in around_the_limit(form)), reverse=True)
    # The cores may be shared, so the slowest get a second try.
    seconds, text = max((min(seconds, answer(text)[0]), text) for seconds, text in tries[:40])
    figure = f"{seconds * 1e3:.0f} ms for {text[:30]}"
    report.check(f"slowest of {len(tries)} heavy inputs, with the chart", figure, "250 ms", seconds <= 0.25)
    report.exit()


if __name__ == "__main__":
    main()
