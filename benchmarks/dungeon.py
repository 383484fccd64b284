"""Measures dungeons: the adventures with no DN, the taps between rooms, a step in the largest one, and an import.

`scripts/bench dungeon --help` lists the options.
"""

import argparse
import asyncio
from collections import Counter
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory

from benchmarks import dungeon_large, dungeon_taps, one_page
from benchmarks.dungeon_players import Players, adventures, failing_checks
from benchmarks.report import Report
from bot.rules.systems import SYSTEMS

RUNS = 200
RUNS_PER_LUCKLESS_RUN = 10  # For each this many runs, one more is played in which every check fails.
TARGET_ARRIVALS = 0.6
TARGET_TAPS = 2
TARGET_STEP_MS = 20
TARGET_PICTURE_MS = 40
TARGET_PICTURE_KB = 200
TARGET_STORED_KB = 10
PARTS = ("runs", "taps", "steps", "disk", "import")


def report_runs(report: Report, count: int, seed: str) -> None:
    """Have scripted players play each adventure, and then play some more in which every check fails."""
    for system, table in adventures().values():
        name = table["name"]
        runs = [Players(system, table, f"{seed} {number}").play() for number in range(count)]
        endings = Counter(run.ending for run in runs)
        dn_inputs = sum(run.dn_inputs.total() for run in runs)
        report.check(f"{name}, {count} runs: the DN's inputs", str(dn_inputs), "none", not dn_inputs)
        work = f"{name}: runs that end neither in the last room nor with the Party fallen"
        report.check(work, str(endings["stuck"]), "none", not endings["stuck"])
        share = endings["arrived"] / count
        report.check(f"{name}: win the last room", f"{share:.1%}", f"{TARGET_ARRIVALS:.0%}", share >= TARGET_ARRIVALS)
        fights = median(len(run.fight_rounds) for run in runs)
        rounds = median(sum(run.fight_rounds) for run in runs)
        steps = median(run.steps for run in runs)
        report.note("The median run", f"{fights:.0f} fights, {rounds:.0f} rounds in all, {steps:.0f} players' commands")

        luckless_count = max(1, count // RUNS_PER_LUCKLESS_RUN)
        with failing_checks(system):
            runs = [Players(system, table, f"{seed} luckless {number}").play() for number in range(luckless_count)]
        barred = sum(run.ending == "stuck" or bool(run.dn_inputs) for run in runs)
        arrived = sum(run.ending == "arrived" for run in runs)
        work = f"{name}, {luckless_count} runs with every check failed: the way is barred"
        report.check(work, f"in {barred}, and {arrived} win", "in none", not barred and arrived > 0)


def report_taps(report: Report) -> None:
    """Count the taps between each pair of rooms on the way through each adventure."""
    for key in adventures():
        with TemporaryDirectory() as folder:
            crossings = asyncio.run(dungeon_taps.count_taps(key, Path(folder)))
        for crossing in crossings:
            figure = f"{crossing.taps} taps"
            if crossing.met_foes:
                figure += ", and a fight begins at its door"
            report.check(crossing.rooms, figure, str(TARGET_TAPS), crossing.taps <= TARGET_TAPS)


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]


def _describe(times: list[float]) -> str:
    return f"median {median(times):.1f} ms, p95 {_p95(times):.1f} ms, slowest {max(times):.1f} ms"


def report_steps(report: Report) -> None:
    """Time the steps, the offers and the pictures of exploring the largest dungeon."""
    for system in SYSTEMS.values():
        timings = dungeon_large.time_exploring(system)
        work = f"{system.title}, 100 x 100: {len(timings.steps)} offered steps through {timings.rooms_seen} rooms, cold"
        report.check(
            work, _describe(timings.steps), f"{TARGET_STEP_MS} ms at p95", _p95(timings.steps) <= TARGET_STEP_MS
        )
        report.note(f"The walk back, of {timings.walk_back_hexes} hexes", f"{timings.walk_back:.0f} ms")
        report.note("Act's offers, cold", _describe(timings.offers))
        is_quick = median(timings.pictures) <= TARGET_PICTURE_MS
        report.check("A step's picture", _describe(timings.pictures), f"a median of {TARGET_PICTURE_MS} ms", is_quick)
        size = max(timings.picture_bytes) / 1000
        report.check("The largest picture", f"{size:.0f} KB", f"{TARGET_PICTURE_KB} KB", size <= TARGET_PICTURE_KB)


def report_disk(report: Report) -> None:
    """Measure how the database grows with each kind of step. It grows by whole pages, so each figure is a mean."""
    for system in SYSTEMS.values():
        with TemporaryDirectory() as folder:
            growth = asyncio.run(dungeon_large.measure_growth(system, Path(folder)))
        for kind, sizes in sorted(growth.items()):
            size = mean(sizes) / 1000
            work = f"{system.title}, a stored step: {kind} ({len(sizes)} of them)"
            report.check(work, f"{size:.1f} KB", f"{TARGET_STORED_KB} KB", size <= TARGET_STORED_KB)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench dungeon")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to measure")
    parser.add_argument("--runs", type=int, default=RUNS, help="how often each adventure is played")
    parser.add_argument("--seed", default="bench", help="any word, from which the runs' dice come")
    parser.add_argument("--exports", type=Path, help="a folder of One Page Dungeon exports, to import in place of ours")
    arguments = parser.parse_args()
    report = Report("Dungeons")
    if "runs" in arguments.only:
        report_runs(report, arguments.runs, arguments.seed)
    if "taps" in arguments.only:
        report_taps(report)
    if "steps" in arguments.only:
        report_steps(report)
    if "disk" in arguments.only:
        report_disk(report)
    if "import" in arguments.only:
        one_page.measure(report, arguments.exports)
    report.exit()


if __name__ == "__main__":
    main()
