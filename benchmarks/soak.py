"""Random legal play at length: `scripts/bench soak [FIGHTS [FIRST_SEED [RULES]]]`."""

import sys
import traceback
from collections import Counter

from benchmarks.report import Report
from bot.rules.api import AnySystem
from bot.rules.systems import SYSTEMS
from tests.rules.random_play import RandomFight

SHOWN = 3


def soak(report: Report, system: AnySystem, seeds: range) -> None:
    seen: Counter[str] = Counter()
    failed, commands = [], 0
    for seed in seeds:
        try:
            fight = RandomFight(system, seed, everything=seed % 2 == 1)
            seen += fight.play()
            commands += len(fight.log)
        except Exception:
            failed.append(seed)
            if len(failed) <= SHOWN:
                print(f"Seed {seed}:\n{traceback.format_exc(limit=-4)}", file=sys.stderr)
    figure = f"{len(failed)} of {len(seeds)}" + (f", with the seeds {failed[:12]}" if failed else "")
    report.check(f"{system.title}: fights with a dead end or a broken invariant", figure, "none", not failed)
    report.note("Commands", f"{commands}, of which {seen['refused']} were refused")
    report.note("Fights that one side won or left", str(seen["decided fights"]))
    report.note(
        "Events of its own that never came up",
        ", ".join(sorted({event.tag for event in system.messages} - set(seen))) or "none",
    )


def main(fights: str = "2000", first: str = "0", rules: str = "") -> None:
    report = Report("Random legal play: half with every switch on, half with random switches")
    for key in [rules] if rules else SYSTEMS:
        soak(report, SYSTEMS[key], range(int(first), int(first) + int(fights)))
    report.exit()


if __name__ == "__main__":
    main(*sys.argv[1:])
