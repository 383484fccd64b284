"""Keeps the panels of a very large fight, or of one with enormous dice, from holding up the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

from bot.rules.api import AnyFight
from bot.service.time_budget import OutOfTime, TimeBudget

# Up to these sizes a panel takes a few milliseconds, which is less than a thread would add to it.
MAX_FIGHTERS_ON_LOOP = 24  # sleepers included
MAX_HEXES_ON_LOOP = 40 * 30
# Processor time. Work that has had this much on the event loop starts again in the thread.
MAX_SECONDS_ON_LOOP = 0.02

# There is only one, since every busy thread takes turns at the interpreter with the event loop.
_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="crowds")
# What the work in hand may spend on the event loop. Work in the thread has no limit.
_budget: ContextVar[TimeBudget | None] = ContextVar("budget", default=None)

T = TypeVar("T")


def checkpoint() -> None:
    """Let `work_out` move the work in hand to its thread. Call this before each rehearsal, and each set of odds."""
    if budget := _budget.get():
        budget.check()


async def work_out(fight: AnyFight, work: Callable[[], T]) -> T:
    """Return the result of `work`, from a thread if the fight is large or the work turns out to be long.

    The work may be given up and started again, so it must change nothing.
    """
    if not _is_large(fight):
        token = _budget.set(TimeBudget(MAX_SECONDS_ON_LOOP))
        try:
            with suppress(OutOfTime):
                return work()
        finally:
            _budget.reset(token)
    return await asyncio.get_running_loop().run_in_executor(_thread, work)


def _is_large(fight: AnyFight) -> bool:
    field = fight.field
    has_terrain = bool(field.walls or field.low or field.high)
    is_maze = has_terrain and field.columns * field.rows > MAX_HEXES_ON_LOOP
    return is_maze or len(fight.fighters) + len(fight.sleepers) > MAX_FIGHTERS_ON_LOOP
