"""Estimates the time on Discord's clock, by which an interaction's age must be judged. The host's may be wrong.

An id carries the time at which Discord made it. So the id of a reply that has just been sent proves that Discord's
clock has reached that time, and the monotonic clock tells how much has passed since. That gives an age that an
interaction has at the least. Where there is no such proof, the host's clock gives a guess, after being corrected by
Discord's last response.
"""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import aiohttp
import discord

# The most that the monotonic clock is taken to gain in each second. Ordinary hardware stays well within this.
_MAX_DRIFT = 0.0002


class DiscordClock:
    """What Discord's responses have shown of its clock. All times are in seconds."""

    def __init__(self) -> None:
        # A time that Discord's clock had reached, and the monotonic time by which it had.
        self._proof: tuple[float, float] | None = None
        self._host_error = 0.0  # How far the host's clock was ahead of Discord's, when they were last compared.

    def observe_new_id(self, snowflake: int) -> None:
        """Learn from the id of something that Discord has just made."""
        made_at = _time_of(snowflake)
        self._host_error = _host_time() - made_at
        # A response that was slow to arrive proves less than an earlier one does.
        self._proof = (max(made_at, self._proven_time()), time.monotonic())

    def create_trace(self) -> aiohttp.TraceConfig:
        """Return hooks for the bot's HTTP session, which learn from `Date` headers until there is an id to go by."""

        async def on_request_end(_session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
            if self._proof is None:
                with suppress(ValueError):
                    sent_at = parsedate_to_datetime(request.response.headers.get("Date", ""))
                    self._host_error = _host_time() - sent_at.timestamp()

        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(on_request_end)
        return trace

    def reset(self) -> None:
        """Forget the proof, because it has turned out to be wrong."""
        self._proof = None

    def proven_age(self, snowflake: int) -> float:
        """Return how old an id is at the least, which is 0 if nothing is known."""
        return max(0, self._proven_time() - _time_of(snowflake))

    def guessed_age(self, snowflake: int) -> float:
        """Return how old an id seems to be. This holds across a sleep of the host, but not if its clock is set."""
        return _host_time() - self._host_error - _time_of(snowflake)

    def _proven_time(self) -> float:
        if self._proof is None:
            return 0
        discord_time, observed_at = self._proof
        return discord_time + (time.monotonic() - observed_at) * (1 - _MAX_DRIFT)


def _time_of(snowflake: int) -> float:
    return discord.utils.snowflake_time(snowflake).timestamp()


def _host_time() -> float:
    return discord.utils.utcnow().timestamp()
