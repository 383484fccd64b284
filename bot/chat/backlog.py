"""The fights that wait to be published: each at most once, the longest waiting first."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress

_AT_ONCE = 16


class Backlog:
    """`work` never runs twice at once for one fight, and runs again `pause` seconds later if it is added meanwhile."""

    def __init__(self, work: Callable[[int], Awaitable[None]], pause: float) -> None:
        self._work = work
        self._pause = pause
        self._waiting: OrderedDict[int, None] = OrderedDict()
        self._again: dict[int, bool] = {}  # of those being published or pausing
        self._pausing: dict[int, asyncio.TimerHandle] = {}
        self._workers: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._waiting) + sum(self._again.values())

    def add(self, encounter: int) -> None:
        if encounter in self._again:
            self._again[encounter] = True
            return
        self._waiting[encounter] = None
        if len(self._workers) < _AT_ONCE:
            self._workers.add(asyncio.create_task(self._work_off()))

    async def _work_off(self) -> None:
        try:
            while self._waiting:
                encounter, _ = self._waiting.popitem(last=False)
                self._again[encounter] = False
                await self._work(encounter)
                if self._pause:
                    self._pausing[encounter] = asyncio.get_running_loop().call_later(self._pause, self._free, encounter)
                else:
                    self._free(encounter)
        finally:
            # Not in a callback: until that ran, `add` would count a worker that takes no more.
            self._workers -= {asyncio.current_task()}

    def _free(self, encounter: int) -> None:
        if timer := self._pausing.pop(encounter, None):
            timer.cancel()
        if self._again.pop(encounter):
            self.add(encounter)

    async def finish(self, patience: float) -> None:
        self._pause = 0
        for encounter in list(self._pausing):
            self._free(encounter)
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while self._workers:
                    await asyncio.wait(self._workers)
        late = list(self._workers)
        for worker in late:
            worker.cancel()
        await asyncio.gather(*late, return_exceptions=True)
