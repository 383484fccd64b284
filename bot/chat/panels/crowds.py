"""Keeps the panels of a very large fight from holding up the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.rules.api import AnyFight

# Up to these sizes a panel takes a few milliseconds, which is less than a thread would add to it.
MAX_FIGHTERS_ON_LOOP = 24
MAX_HEXES_ON_LOOP = 40 * 30

# There is only one, since every busy thread takes turns at the interpreter with the event loop.
_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="crowds")

T = TypeVar("T")


async def work_out(fight: AnyFight, work: Callable[[], T]) -> T:
    """Return the result of `work`, which reads the fight and changes nothing. For a large fight it runs in a thread."""
    field = fight.field
    has_terrain = bool(field.walls or field.low or field.high)
    is_maze = has_terrain and field.columns * field.rows > MAX_HEXES_ON_LOOP
    if len(fight.fighters) <= MAX_FIGHTERS_ON_LOOP and not is_maze:
        return work()
    return await asyncio.get_running_loop().run_in_executor(_thread, work)
