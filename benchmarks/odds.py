"""Times exact odds beside the icepool package, and then the slowest of inputs that grow until they are refused."""

import subprocess
import sys
import time

from benchmarks.report import Report
from bot.chat.chart import draw_chart
from bot.rules.dice import odds
from bot.rules.refusal import Refusal

ROUNDS = 3
ICEPOOL_EQUIVALENTS = {
    "100d6": "100 @ icepool.d(6)",
    "20d100": "20 @ icepool.d(100)",
    "20d10kh5": "icepool.d(10).highest(20, 5)",
}

# In each form, {n} is a size that is raised until the odds are refused as too costly.
_FORMS = """
    {n}d6 {n}d20 {n}d100 {n}d1000 d{n} 2d{n} 9d{n} 60d{n} d{n}>5 d{n}>d2 d{n}-d{n} d{n}*d{n} d{n}*3 d{n}/d9
    d{n}*1000+d{n} d{n}*d9+d{n}*d9 d99/(d{n}-1) {n}drn {n}d6! {n}d100! d{n}! d{n}!>1 d{n}ro1 d{n}mi2 d{n}cs>1
    2d{n}kh1 9d{n}kh5 {n}d6dl1 {n}d20dl1dh1 {n}d99kh3 {n}d6!kh9 {n}d6!dl1 {n}d6!pdl1dh1 3d{n}!kh2 d6!kh{n}
    d{n}e1e2e3e4e5e6e7e8 {n}d11!>5kl1 {n}d780!p37dh2 {n}drndh15
    {n}d6dl1! {n}d6dl1ro1 {n}d10dl1cs>7 {n}drnkh2 {n}d6dl1ro1dl1 3d{n}kh2ro1kh1 d2mi{n}ro>1+d2mi{n}ro>1
"""
GROWING_FORMS = [*_FORMS.split(), "+".join(["d{n}"] * 50), ";".join(["9d{n}k3"] * 40)]


def time_in_new_interpreter(module: str, statement: str) -> float:
    """Return the processor seconds that a statement takes, not counting the import of `module`.

    It runs in a new interpreter, because icepool remembers its answers.
    """
    script = f"import time, {module}; t = time.process_time(); {statement}; print(time.process_time() - t)"
    return float(subprocess.check_output([sys.executable, "-c", script]))


def time_reply(text: str) -> tuple[float, bool]:
    """Return the processor seconds that the odds, their words and their chart take, and whether they were answered."""
    start = time.process_time()
    try:
        result = odds(text)
    except Refusal:
        return time.process_time() - start, False
    result.markdown()
    draw_chart(result)
    return time.process_time() - start, True


def time_sizes_near_limit(form: str) -> list[tuple[float, str]]:
    """Bisect for the largest size of a form that is answered, to within 3%. Return each try's seconds and text."""
    timings = []
    low, high = 2, 1_500_000
    while high > max(low * 1.03, low + 1):
        size = max(round((low * high) ** 0.5), low + 1)
        text = form.format(n=size)
        seconds, was_answered = time_reply(text)
        timings.append((seconds, text))
        if was_answered:
            low = size
        else:
            high = size
    return timings


def compare_with_icepool(report: Report) -> None:
    """Report our speed beside icepool's, for each expression and for all together. Each keeps its best round."""
    our_total = 0.0
    icepool_total = 0.0
    for text, equivalent in ICEPOOL_EQUIVALENTS.items():
        our_times = []
        icepool_times = []
        for _ in range(ROUNDS):
            our_times.append(time_in_new_interpreter("bot.rules.dice", f"bot.rules.dice.odds({text!r})"))
            icepool_times.append(time_in_new_interpreter("icepool", f"({equivalent}).mean()"))
        our_best = min(our_times)
        icepool_best = min(icepool_times)
        our_total += our_best
        icepool_total += icepool_best
        figure = f"{icepool_best / our_best:.1f}× ({our_best * 1e3:.1f} ms against {icepool_best * 1e3:.1f} ms)"
        report.check(text, figure, "no slower than icepool", our_best <= icepool_best)
    report.check("the set", f"{icepool_total / our_total:.0f}×", "10× icepool", icepool_total >= 10 * our_total)


def check_slowest_input(report: Report) -> None:
    """Report the slowest reply to any of the growing forms, whether it is an answer or a refusal."""
    timings = []
    for form in GROWING_FORMS:
        timings += time_sizes_near_limit(form)
    # The cores may be shared, so the slowest get a second try.
    best_of_two = []
    for first_seconds, text in sorted(timings, reverse=True)[:40]:
        second_seconds, _ = time_reply(text)
        best_of_two.append((min(first_seconds, second_seconds), text))
    seconds, text = max(best_of_two)
    figure = f"{seconds * 1e3:.0f} ms for {text[:30]}"
    report.check(f"slowest of {len(timings)} heavy inputs, with the chart", figure, "250 ms", seconds <= 0.25)


def main() -> None:
    report = Report("Odds: the whole distribution and its mean")
    compare_with_icepool(report)
    check_slowest_input(report)
    report.exit()


if __name__ == "__main__":
    main()
