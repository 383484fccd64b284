"""Runs the bot's command line with a timer on its event loop, and writes down each time that the timer is late.

The timer is late by as long as the loop was held, whether by its own work or by another thread that had the GIL.
"""

import asyncio
import os
import time
from pathlib import Path
from typing import NamedTuple, TextIO

HOLDS_VARIABLE = "BENCHMARK_HOLDS"  # the environment variable that names the file to write to
_BEAT_SECONDS = 0.004
_MIN_RECORDED_SECONDS = 0.002


class Hold(NamedTuple):
    """One late beat of the timer. All of these are in seconds."""

    ended_at: float  # by `time.monotonic`, which all processes share
    seconds: float
    loop_cpu: float  # the processor time of the loop's thread, to which other programs add nothing
    process_cpu: float  # the same for all the bot's threads together


def read_holds(path: Path, since: float) -> list[Hold]:
    """Return the holds in the file that ended after this time."""
    *whole_lines, _unfinished_line = path.read_text().split("\n")
    holds = [Hold(*map(float, line.split())) for line in whole_lines]
    return [hold for hold in holds if hold.ended_at > since]


class _Watch:
    """The timer, which writes a line for each `Hold`."""

    def __init__(self, loop: asyncio.AbstractEventLoop, output: TextIO) -> None:
        self._loop = loop
        self._output = output

    def schedule_beat(self) -> None:
        due_at = time.monotonic() + _BEAT_SECONDS
        self._loop.call_at(due_at, self._beat, due_at, time.thread_time(), time.process_time())

    def _beat(self, due_at: float, loop_cpu_before: float, process_cpu_before: float) -> None:
        now = time.monotonic()
        if now - due_at > _MIN_RECORDED_SECONDS:
            loop_cpu = time.thread_time() - loop_cpu_before
            process_cpu = time.process_time() - process_cpu_before
            print(*Hold(now, now - due_at, loop_cpu, process_cpu), file=self._output, flush=True)
        self.schedule_beat()


def main() -> None:
    """Run `hexmarshal` with this process's arguments, and watch the event loop that it makes."""
    from bot import cli

    with Path(os.environ[HOLDS_VARIABLE]).open("a") as output:

        class WatchingPolicy(asyncio.DefaultEventLoopPolicy):
            """Starts a watch on each new event loop."""

            def new_event_loop(self) -> asyncio.AbstractEventLoop:
                loop = super().new_event_loop()
                _Watch(loop, output).schedule_beat()
                return loop

        asyncio.set_event_loop_policy(WatchingPolicy())
        cli.main()
