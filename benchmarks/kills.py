"""Kills the real process at random points in busy fights, parties and a dungeon, and audits what is left.

Run it as `scripts/bench kills [KILLS [SEED]]`.
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.report import Report
from tests.faults.hosted import Hosted
from tests.faults.killing import Audit, KillTrial

MAX_FAULTS_PRINTED = 10


async def play_and_kill(kills: int, seed: int) -> Audit:
    """Play on a new database, with `kill -9` that many times, and return what the audit afterwards found."""
    with TemporaryDirectory() as folder:
        async with Hosted(Path(folder)) as server:
            # There are enough tables that no Ogre runs out of life.
            return await KillTrial(server, seed, tables=max(6, kills // 25)).run(kills)


def main(kills: str = "200", seed: str = "0") -> None:
    """Run the benchmark. The arguments are text, as they come from the command line."""
    report = Report(f"The real process, killed {kills} times in busy play")
    audit = asyncio.run(play_and_kill(int(kills), int(seed)))
    for fault in audit.faults[:MAX_FAULTS_PRINTED]:
        print(fault, file=sys.stderr)
    work = "Actions lost or doubled, steps never posted, boards wrong, damage to the database"
    report.check(work, str(len(audit.faults)), "none", not audit.faults)
    report.note("Actions acknowledged", f"{audit.acknowledged:,}")
    report.note("Stored, but cut off before the answer", f"{audit.unacknowledged:,}")
    report.note("Interactions sent again after a kill", f"{audit.redelivered:,}")
    report.note("Lines of speech that the channel was told twice", f"{audit.speeches_repeated:,} of {audit.speeches:,}")
    report.exit()


if __name__ == "__main__":
    main(*sys.argv[1:])
