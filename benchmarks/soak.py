"""Plays many random fights, parties and dungeons, to look for dead ends and broken invariants.

Run it as `scripts/bench soak [FIGHTS [FIRST_SEED [RULES]]]`. It plays a quarter as many parties, of three fights each,
and as many dungeons as parties.
"""

import sys
import traceback
from collections import Counter

from benchmarks.report import Report
from bot.rules.api import AnySystem
from bot.rules.systems import SYSTEMS
from tests.dungeon.random_play import RandomDelve
from tests.rules.random_party import RandomParty
from tests.rules.random_play import RandomFight

FIGHTS_PER_PARTY = 4
FIGHTS_PER_DUNGEON = 4
MAX_TRACEBACKS = 3
MAX_SEEDS_LISTED = 12


def soak(report: Report, system: AnySystem, seeds: range, game: type[RandomFight], plural: str) -> None:
    """Play a fight, party or dungeon for each seed, and report those that fail. Odd seeds have every switch on."""
    counts: Counter[str] = Counter()
    failed_seeds = []
    commands = 0
    for seed in seeds:
        try:
            fight = game(system, seed, everything=seed % 2 == 1)
            counts += fight.play()
            commands += len(fight.log)
        except Exception:
            failed_seeds.append(seed)
            if len(failed_seeds) <= MAX_TRACEBACKS:
                print(f"Seed {seed}:\n{traceback.format_exc(limit=-4)}", file=sys.stderr)
    failures = f"{len(failed_seeds)} of {len(seeds)}"
    if failed_seeds:
        failures += f", with the seeds {failed_seeds[:MAX_SEEDS_LISTED]}"
    report.check(f"{system.title}: {plural} with a dead end or a broken invariant", failures, "none", not failed_seeds)
    report.note("Commands", f"{commands}, of which {counts['refused']} were refused")
    report.note("Fights that one side won or left", str(counts["decided fights"]))
    unseen_tags = {event_type.tag for event_type in system.messages} - set(counts)
    report.note("Events of its own that never came up", ", ".join(sorted(unseen_tags)) or "none")


def main(fights: str = "2000", first_seed: str = "0", rules: str = "") -> None:
    """Soak one rule system, or all of them. The arguments are as they were typed on the command line."""
    report = Report("Random legal play: half with every switch on, half with random switches")
    seeds = range(int(first_seed), int(first_seed) + int(fights))
    systems = [SYSTEMS[rules]] if rules else SYSTEMS.values()
    for system in systems:
        soak(report, system, seeds, RandomFight, "fights")
        soak(report, system, seeds[: len(seeds) // FIGHTS_PER_PARTY], RandomParty, "parties")
        soak(report, system, seeds[: len(seeds) // FIGHTS_PER_DUNGEON], RandomDelve, "dungeons")
    report.exit()


if __name__ == "__main__":
    main(*sys.argv[1:])
