"""Forecasts run in a worker process, in short batches, so that they starve no table."""

import asyncio
import random
import time
from collections.abc import AsyncGenerator
from functools import partial

from bot.rules import codec
from bot.rules.api import AnyFight
from bot.rules.dungeon.forecasting import fight_to_forecast
from bot.rules.forecast import Tally, automate, play_out, require_contact
from bot.rules.refusal import Refusal
from bot.service import permissions, states
from bot.service.caller import Caller
from bot.service.errors import NothingToForecast
from bot.service.workers import SLOW, Workers

FIGHTS = 300  # How many times one forecast plays its fight out.
MAX_RUNNING_FORECASTS = 4  # Across all servers. Each server may run one.
MAX_WORKER_SECONDS = 20  # For one forecast, which then stops with the fights that it has.
_MAX_BATCH_SECONDS = 1.0
_MIN_BATCHES = 3  # So that even a quick forecast shows its progress.
_TOO_HEAVY = "This fight is too large to forecast. Try it with fewer fighters."


def _play_batch(rules: str, state: bytes, max_fights: int) -> tuple[Tally, float]:
    """Play a fight out until the batch is full or its time is up, and return the tally and the seconds taken.

    This runs in the worker process.
    """
    fight = codec.load(rules, codec.FORMAT, state)
    random_source = random.Random().randrange
    tally = Tally()
    started_at = time.monotonic()
    while tally.fights < max_fights and time.monotonic() - started_at < _MAX_BATCH_SECONDS:
        tally.add(play_out(fight, random_source))
    return tally, time.monotonic() - started_at


class Forecasts:
    """Runs forecasts."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._busy_guilds: set[int] = set()

    async def choose_fight(self, caller: Caller, fight: AnyFight, room: str = "") -> AnyFight:
        """Return the fight to `run`. In a dungeon that is the one with the woken foes, or with those of a room."""
        # A refusal from here on names the DN's secrets.
        permissions.require_can_forecast(caller, fight)
        if fight.is_between_fights:
            raise NothingToForecast
        if fight.dungeon is None:
            return fight_to_forecast(fight, room)
        return await asyncio.to_thread(fight_to_forecast, fight, room)

    async def run(self, caller: Caller, fight: AnyFight, *, is_started: bool = True) -> AsyncGenerator[Tally, None]:
        """Play a fight out many times, and yield the tally so far: empty at first, and then after each batch.

        A draft or a scenario that is only tried out is not `is_started`.
        """
        permissions.require_can_forecast(caller, fight)
        if fight.is_between_fights:
            raise NothingToForecast
        automatic = automate(fight)
        require_contact(automatic, is_started=is_started)
        state = await states.dump(automatic)
        if caller.guild in self._busy_guilds or len(self._busy_guilds) >= MAX_RUNNING_FORECASTS:
            raise Refusal("A forecast is running already. Try again in half a minute.")
        self._busy_guilds.add(caller.guild)
        tally = Tally()
        worker_seconds = 0.0
        try:
            yield tally
            while tally.fights < FIGHTS and worker_seconds < MAX_WORKER_SECONDS:
                batch_size = min(FIGHTS // _MIN_BATCHES, FIGHTS - tally.fights)
                work = partial(_play_batch, fight.rules, state, batch_size)
                batch_tally, seconds = await self._workers.run(SLOW, caller.guild, work, too_heavy=_TOO_HEAVY)
                tally.add(batch_tally)
                worker_seconds += seconds
                yield tally
        finally:
            self._busy_guilds.discard(caller.guild)
