"""Measures how long Act takes to work out a player's offers, four against six, in the slowest phase of each system."""

import statistics
import time
from collections import defaultdict

from benchmarks.pace import SimulatedTable, Totals
from benchmarks.report import Report
from bot.rules import prompt
from bot.rules.api import AnySystem
from bot.rules.state import Fighter
from bot.rules.systems import SYSTEMS

FIGHTS = 20
TARGET_MS = 5


class TimedTable(SimulatedTable):
    """A table whose players look at their offers each time that they are awaited."""

    def __init__(self, system: AnySystem, seed: int, times_by_phase: dict[str, list[float]]) -> None:
        super().__init__(system, seed, Totals(), use_plans=False)
        self.times_by_phase = times_by_phase  # in ms of processor time

    def visit(self, fighter: Fighter) -> None:
        start = time.thread_time()
        prompt.offers(self.fight, fighter, self.fight.controller(fighter), self.system.sheets.starter)
        milliseconds = 1000 * (time.thread_time() - start)
        self.times_by_phase[self.system.turns.stage(self.fight).phase].append(milliseconds)
        super().visit(fighter)


def percentile_95(times: list[float]) -> float:
    return sorted(times)[len(times) * 95 // 100]


def check_offers(report: Report) -> None:
    """Play `FIGHTS` fights in each system, and check the phase whose 95th percentile is the highest."""
    for system in SYSTEMS.values():
        times_by_phase: dict[str, list[float]] = defaultdict(list)
        for seed in range(FIGHTS):
            TimedTable(system, seed, times_by_phase).play()
        phase, times = max(times_by_phase.items(), key=lambda item: percentile_95(item[1]))
        figure = f"median {statistics.median(times):.1f} ms, p95 {percentile_95(times):.1f} ms, of {len(times)} panels"
        work = f"{system.title}: Act's offers, four against six, in the slowest phase ({phase})"
        report.check(work, figure, f"p95 within {TARGET_MS} ms", percentile_95(times) <= TARGET_MS)


def main() -> None:
    report = Report("Offers, with their odds")
    check_offers(report)
    report.exit()


if __name__ == "__main__":
    main()
