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

FIGHTS = 300
MAX_AT_ONCE = 4
MAX_SECONDS = 20  # of the worker's time, for one forecast
_BATCH_SECONDS = 1.0


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)

    def die_with_the_bot() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=die_with_the_bot, daemon=True).start()


def _batch(system: AnySystem, state: bytes, most: int) -> tuple[Tally, float]:
    # The worker starts afresh, so it does not know of a system that was added to the bot after that was imported.
    SYSTEMS.setdefault(system.key, system)
    start, below, tally = codec.load(system.key, codec.FORMAT, state), random.Random().randrange, Tally()
    began = time.monotonic()
    while tally.fights < most and time.monotonic() - began < _BATCH_SECONDS:
        tally.add(play_out(start, below))
    return tally, time.monotonic() - began


class Forecasts:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._running: set[int] = set()

    async def run(self, caller: Caller, fight: AnyFight) -> AsyncGenerator[Tally, None]:
        """Play a fight out many times, and yield the tally so far: empty at first, and then after each batch."""
        permissions.require_can_forecast(caller, fight)
        guild = caller.guild
        state = codec.dump(automate(fight))
        if guild in self._running or len(self._running) >= MAX_AT_ONCE:
            raise Refusal("A forecast is running already. Try again in half a minute.")
        self._running.add(guild)
        tally, spent = Tally(), 0.0
        try:
            yield tally
            while tally.fights < FIGHTS and spent < MAX_SECONDS:
                self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare_worker)
                work = partial(_batch, system_of(fight), state, min(FIGHTS // 3, FIGHTS - tally.fights))
                more, took = await asyncio.get_running_loop().run_in_executor(self._pool, work)
                tally.add(more)
                spent += took
                yield tally
        except BrokenProcessPool:
            self.stop()
            raise Refusal("The forecast's worker stopped. Try again.") from None
        finally:
            self._running.discard(guild)
            if not self._running:
                self.stop()

    def stop(self) -> None:
        """An idle worker would only hold memory."""
        if self._pool is not None:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None
