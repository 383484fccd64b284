"""The queue of fights that wait to be published, and the workers that empty it."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress

# How many fights are published at the same time.
_MAX_WORKERS = 16


class Backlog:
    """Calls `publish` with the id of each encounter that is added, starting with the one that has waited longest.

    A fight is queued at most once, however often it is added. It is busy from the start of its call until `pause`
    seconds after the end. A fight that is added while it is busy joins the queue when it stops being so. Two calls for
    one fight therefore never overlap, and no change is missed.
    """

    def __init__(self, publish: Callable[[int], Awaitable[None]], pause: float) -> None:
        self._publish = publish
        self._pause = pause
        self._queue: OrderedDict[int, None] = OrderedDict()  # This is used as an ordered set.
        self._busy: dict[int, bool] = {}  # Each busy fight, with whether it has been added again.
        self._pause_timers: dict[int, asyncio.TimerHandle] = {}
        self._workers: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        """Return how many fights are due a call that has not begun."""
        return len(self._queue) + sum(self._busy.values())

    def add(self, encounter_id: int) -> None:
        """Ask for a fight to be published, and return at once."""
        if encounter_id in self._busy:
            self._busy[encounter_id] = True
            return
        self._queue[encounter_id] = None
        if len(self._workers) < _MAX_WORKERS:
            self._workers.add(asyncio.create_task(self._run_worker()))

    async def _run_worker(self) -> None:
        """Publish one fight after another, and end when the queue is empty."""
        try:
            while self._queue:
                encounter_id, _ = self._queue.popitem(last=False)
                self._busy[encounter_id] = False
                await self._publish(encounter_id)
                if self._pause:
                    loop = asyncio.get_running_loop()
                    self._pause_timers[encounter_id] = loop.call_later(self._pause, self._release, encounter_id)
                else:
                    self._release(encounter_id)
        finally:
            # A done callback would be too late: until it ran, `add` would count a worker that takes no more fights.
            self._workers -= {asyncio.current_task()}

    def _release(self, encounter_id: int) -> None:
        """Mark a fight as not busy, and queue it if it was added meanwhile."""
        if timer := self._pause_timers.pop(encounter_id, None):
            timer.cancel()
        was_added_again = self._busy.pop(encounter_id)
        if was_added_again:
            self.add(encounter_id)

    async def finish(self, max_seconds: float) -> None:
        """Publish all that is waiting, with no more pauses, and cancel whatever is not done in `max_seconds`."""
        self._pause = 0
        for encounter_id in list(self._pause_timers):
            self._release(encounter_id)
        with suppress(TimeoutError):
            async with asyncio.timeout(max_seconds):
                while self._workers:
                    await asyncio.wait(self._workers)
        unfinished = list(self._workers)
        for worker in unfinished:
            worker.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
