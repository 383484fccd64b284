"""Prints a benchmark's figures beside their targets, and exits with status 1 if any target was missed."""

import sys
from typing import NoReturn


class Report:
    """The output of one benchmark. Each line is printed as soon as it is known, starting with the title."""

    def __init__(self, title: str) -> None:
        print(title, flush=True)
        self.missed = False

    def note(self, work: str, figure: str) -> None:
        """Print a figure that has no target. `work` says what was measured."""
        print(f"        {work}: {figure}", flush=True)

    def check(self, work: str, figure: str, target: str, met: bool) -> None:
        """Print a figure beside its target, and remember a miss."""
        if not met:
            self.missed = True
        verdict = "ok  " if met else "MISS"
        print(f"  {verdict}  {work}: {figure} (target: {target})", flush=True)

    def exit(self) -> NoReturn:
        """End the process, with status 1 if any target was missed."""
        sys.exit(1 if self.missed else 0)
