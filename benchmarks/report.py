"""Prints each figure beside its target, and exits 1 on a miss."""

import sys
from typing import NoReturn


class Report:
    def __init__(self, title: str) -> None:
        print(title, flush=True)
        self.missed = False

    def note(self, work: str, figure: str) -> None:
        print(f"        {work}: {figure}", flush=True)

    def check(self, work: str, figure: str, target: str, met: bool) -> None:
        self.missed |= not met
        print(f"  {'ok  ' if met else 'MISS'}  {work}: {figure} (target: {target})", flush=True)

    def exit(self) -> NoReturn:
        sys.exit(1 if self.missed else 0)
