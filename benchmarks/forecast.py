"""How fast a forecast plays whole fights through `apply`, and how the built-in scenarios come out."""

import random
import time

from benchmarks.report import Report
from bot.rules import forecast, scenario
from bot.rules.api import AnyFight, AnySystem
from bot.rules.parsing import Table
from bot.rules.systems import SYSTEMS

FIGHTS = 300
SECONDS = 10
# Foes who make a long fight of it. A system that is not named here gets the first six in its library.
FOES = {
    "moment": ("ogre", "ogre", "orc", "orc", "bandit", "bandit"),
    "drn": ("ogre", "orc", "orc", "bandit", "bandit", "crossbowman"),
}


def four_against_six(system: AnySystem) -> Table:
    library = system.sheets.starter
    party = [{"character": name, "at": f"E{6 + i}"} for i, name in enumerate(library.names("character")[:4])]
    monsters = FOES.get(system.key) or library.names("monster")[:6]
    foes = [{"monster": name, "at": f"T{5 + i}"} for i, name in enumerate(monsters)]
    assert (len(party), len(foes)) == (4, 6)
    return {"map": {"size": "24x16"}, "fighter": party + foes}


def ready(system: AnySystem, data: Table) -> AnyFight:
    return forecast.automate(scenario.build(system, data, 1, system.sheets.starter, {}, {}))


def play(start: AnyFight) -> tuple[forecast.Tally, float]:
    """The tally, and the processor's seconds."""
    tally, below, began = forecast.Tally(), random.Random(0).randrange, time.process_time()
    for _ in range(FIGHTS):
        tally.add(forecast.play_out(start, below))
    return tally, time.process_time() - began


def outcome(system: AnySystem, tally: forecast.Tally) -> str:
    low, high = tally.interval()
    return (
        f"the Party wins {tally.wins / tally.fights:.0%} ({low:.0%} to {high:.0%}), "
        f"half are over in {tally.length(0.5)} {system.round_name}s, {tally.undecided} undecided"
    )


def main() -> None:
    report = Report(f"Forecast: {FIGHTS} whole fights on one core")
    for system in SYSTEMS.values():
        tally, seconds = play(ready(system, four_against_six(system)))
        work = f"{system.title}, four against six, 15 hexes apart"
        report.check(work, f"{seconds:.1f} s", f"{SECONDS} s", seconds <= SECONDS)
        report.note("Those fights", outcome(system, tally))
        for name, data in system.scenarios.items():
            tally, seconds = play(ready(system, data))
            report.note(f"The scenario {name}", f"{seconds:.1f} s; {outcome(system, tally)}")
    report.exit()


if __name__ == "__main__":
    main()
