"""Who is asking, and how often they may."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from math import ceil

from cachetools import LRUCache

from bot.rules.refusal import Refusal
from bot.rules.state import Seat

# Seconds since 1970.
Clock = Callable[[], float]
# Fetches an attached file, and returns its name and content. An operation calls it only once the caller has been
# let through, so that nothing is downloaded for a member who will be refused.
Download = Callable[[], Awaitable[tuple[str, bytes]]]
BURST = 30
A_SECOND = 2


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


class Throttle:
    """Each member may send BURST commands at once, and A_SECOND after that."""

    def __init__(self, clock: Clock, *, on: bool) -> None:
        self._on = on
        self._clock = clock
        self._busy_until: LRUCache[int, float] = LRUCache(maxsize=10_000)

    def admit(self, user: int, cost: int = 1) -> None:
        now = self._clock()
        until = max(now, self._busy_until.get(user) or 0) + cost / A_SECOND
        wait = until - now - BURST / A_SECOND
        if wait > 1e-6 and self._on:
            raise Refusal(f"That is more than {BURST} commands in a burst. Wait {ceil(wait)} s, then try again.")
        self._busy_until[user] = until
