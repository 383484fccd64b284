"""Measures how fast a forecast plays whole fights through `apply`, and shows how the built-in scenarios come out."""

import random
import time

from benchmarks.report import Report
from bot.rules import forecast, scenario
from bot.rules.api import AnyFight, AnySystem
from bot.rules.parsing import Table
from bot.rules.systems import SYSTEMS

FIGHTS = 300
TARGET_SECONDS = 15
DN_USER_ID = 1
# Foes who make a long fight of it. A system that is not named here gets the first six in its library.
FOES = {
    "moment": ("ogre", "ogre", "orc", "orc", "bandit", "bandit"),
    "drn": ("ogre", "orc", "orc", "bandit", "bandit", "crossbowman"),
}


def four_against_six(system: AnySystem) -> Table:
    """Return a scenario of four starter characters against six monsters, in two lines that are 15 hexes apart."""
    library = system.sheets.starter
    characters = library.names("character")[:4]
    monsters = FOES.get(system.key) or library.names("monster")[:6]
    party = [{"character": name, "at": f"E{row}"} for row, name in enumerate(characters, start=6)]
    foes = [{"monster": name, "at": f"T{row}"} for row, name in enumerate(monsters, start=5)]
    assert len(party) == 4
    assert len(foes) == 6
    return {"map": {"size": "24x16"}, "fighter": party + foes}


def build_automatic_fight(system: AnySystem, scenario_data: Table) -> AnyFight:
    """Build the scenario's fight, with every fighter on the tactic that `/dn auto` would give it."""
    return forecast.automate(scenario.build(system, scenario_data, DN_USER_ID, system.sheets.starter, {}, {}))


def play_fights(fight: AnyFight) -> tuple[forecast.Tally, float]:
    """Play the fight to its end `FIGHTS` times, and return the tally and the seconds of processor time."""
    tally = forecast.Tally()
    random_below = random.Random(0).randrange
    start = time.process_time()
    for _ in range(FIGHTS):
        tally.add(forecast.play_out(fight, random_below))
    return tally, time.process_time() - start


def describe_tally(system: AnySystem, tally: forecast.Tally) -> str:
    """Say how often the Party won, and how long the fights took."""
    low, high = tally.interval()
    return (
        f"the Party wins {tally.wins / tally.fights:.0%} ({low:.0%} to {high:.0%}), "
        f"half are over in {tally.length(0.5)} {system.round_name}s, {tally.undecided} undecided"
    )


def main() -> None:
    report = Report(f"Forecast: {FIGHTS} whole fights on one core")
    for system in SYSTEMS.values():
        tally, seconds = play_fights(build_automatic_fight(system, four_against_six(system)))
        work = f"{system.title}, four against six, 15 hexes apart"
        report.check(work, f"{seconds:.1f} s", f"{TARGET_SECONDS} s", seconds <= TARGET_SECONDS)
        report.note("Those fights", describe_tally(system, tally))
        for name, scenario_data in system.scenarios.items():
            if scenario_data.get("explore"):
                continue  # The benchmark `dungeon` plays the adventures.
            tally, seconds = play_fights(build_automatic_fight(system, scenario_data))
            report.note(f"The scenario {name}", f"{seconds:.1f} s; {describe_tally(system, tally)}")
    report.exit()


if __name__ == "__main__":
    main()
