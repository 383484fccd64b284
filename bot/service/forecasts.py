"""Forecasts run in one worker process of low priority, in short batches, so that they starve no table."""

import asyncio
import multiprocessing
import os
import random
import signal
import threading
import time
from collections.abc import AsyncGenerator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial

from bot.rules import codec
from bot.rules.api import AnyFight, AnySystem
from bot.rules.forecast import Tally, automate, play_out
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS, system_of
from bot.service import permissions
from bot.service.caller import Caller

FIGHTS = 300  # How many times one forecast plays its fight out.
MAX_RUNNING_FORECASTS = 4  # Across all servers. Each server may run one.
MAX_WORKER_SECONDS = 20  # For one forecast, which then stops with the fights that it has.
_MAX_BATCH_SECONDS = 1.0
_MIN_BATCHES = 3  # So that even a quick forecast shows its progress.
_WORKER_NICENESS = 10


def _prepare_worker() -> None:
    """Give the worker process a low priority, have it leave Ctrl+C to the bot, and make it exit if the bot dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_WORKER_NICENESS)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def _play_batch(system: AnySystem, state: bytes, max_fights: int) -> tuple[Tally, float]:
    """Play a fight out until the batch is full or its time is up, and return the tally and the seconds taken.

    This runs in the worker process.
    """
    # The worker starts afresh, so it does not know of a system that was added to the bot after that was imported.
    SYSTEMS.setdefault(system.key, system)
    fight = codec.load(system.key, codec.FORMAT, state)
    random_source = random.Random().randrange
    tally = Tally()
    started_at = time.monotonic()
    while tally.fights < max_fights and time.monotonic() - started_at < _MAX_BATCH_SECONDS:
        tally.add(play_out(fight, random_source))
    return tally, time.monotonic() - started_at


class Forecasts:
    """Runs forecasts. The worker process is started when one is asked for, and stopped when the last is done."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._busy_guilds: set[int] = set()

    async def run(self, caller: Caller, fight: AnyFight) -> AsyncGenerator[Tally, None]:
        """Play a fight out many times, and yield the tally so far: empty at first, and then after each batch."""
        permissions.require_can_forecast(caller, fight)
        state = codec.dump(automate(fight))
        if caller.guild in self._busy_guilds or len(self._busy_guilds) >= MAX_RUNNING_FORECASTS:
            raise Refusal("A forecast is running already. Try again in half a minute.")
        self._busy_guilds.add(caller.guild)
        tally = Tally()
        worker_seconds = 0.0
        try:
            yield tally
            while tally.fights < FIGHTS and worker_seconds < MAX_WORKER_SECONDS:
                batch_size = min(FIGHTS // _MIN_BATCHES, FIGHTS - tally.fights)
                work = partial(_play_batch, system_of(fight), state, batch_size)
                batch_tally, seconds = await asyncio.get_running_loop().run_in_executor(self._ensure_pool(), work)
                tally.add(batch_tally)
                worker_seconds += seconds
                yield tally
        except BrokenProcessPool:
            self.stop()
            raise Refusal("The forecast's worker stopped. Try again.") from None
        finally:
            self._busy_guilds.discard(caller.guild)
            if not self._busy_guilds:
                self.stop()  # An idle worker would only hold memory.

    def stop(self) -> None:
        """Shut the worker down without waiting for it. The next batch starts a new one."""
        if self._pool is not None:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None

    def _ensure_pool(self) -> ProcessPoolExecutor:
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(max_workers=1, mp_context=context, initializer=_prepare_worker)
        return self._pool
