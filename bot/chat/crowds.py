"""Keeps the work of showing a crowded fight off the event loop."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from bot.rules.api import AnyFight

T = TypeVar("T")

_MAX_FIGHTERS_ON_LOOP = 40  # sleepers included; for so few, a thread would cost more than it saves


async def run_for(fight: AnyFight, work: Callable[[], T]) -> T:
    """Return the result of some work that only reads the fight. It runs in a thread if the fight is crowded."""
    if len(fight.fighters) + len(fight.sleepers) <= _MAX_FIGHTERS_ON_LOOP:
        return work()
    return await asyncio.to_thread(work)
