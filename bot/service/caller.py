"""Who is asking, and how often they may."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import Generic, TypeVar

from bot.rules.refusal import Refusal
from bot.rules.state import Seat

# Seconds since 1970.
Clock = Callable[[], float]
BURST = 30
A_SECOND = 2
K = TypeVar("K")
V = TypeVar("V")


@dataclass(frozen=True)
class Caller:
    guild: int  # 0 outside a server
    channel: int
    seat: Seat
    roles: frozenset[int] = frozenset()
    interaction: int = 0
    token: str | None = None  # a step with this token is stored at most once

    @property
    def user(self) -> int:
        return self.seat.user


class Recent(Generic[K, V]):
    """Keeps what was used last, up to a fixed number."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: OrderedDict[K, V] = OrderedDict()

    def get(self, key: K) -> V | None:
        if key in self._kept:
            self._kept.move_to_end(key)
        return self._kept.get(key)

    def put(self, key: K, value: V) -> V:
        self._kept[key] = value
        self._kept.move_to_end(key)
        if len(self._kept) > self._size:
            self._kept.popitem(last=False)
        return value

    def drop(self, key: K) -> None:
        self._kept.pop(key, None)

    def clear(self) -> None:
        self._kept.clear()


class Throttle:
    """Each member may send BURST commands at once, and A_SECOND after that."""

    def __init__(self, clock: Clock, *, on: bool) -> None:
        self._on = on
        self._clock = clock
        self._busy_until: Recent[int, float] = Recent(10_000)

    def admit(self, user: int, cost: int = 1) -> None:
        now = self._clock()
        until = max(now, self._busy_until.get(user) or 0) + cost / A_SECOND
        wait = until - now - BURST / A_SECOND
        if wait > 1e-6 and self._on:
            raise Refusal(f"That is more than {BURST} commands in a burst. Wait {ceil(wait)} s, then try again.")
        self._busy_until.put(user, until)
