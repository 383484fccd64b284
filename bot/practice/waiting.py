"""Lets any length of time pass at a table, quickly, as if the bot had been running all the while."""

from bot.practice.messages import Outcome
from bot.practice.table import Table
from bot.service import Service

# When something is due already, the clock moves by this much until the bot's periodic work has had its turn.
_MIN_JUMP_SECONDS = 1
# Each jump is this much longer, so that what is due at its end does not miss by a rounding error.
_MARGIN_SECONDS = 1e-4


async def wait(table: Table, seconds: float) -> Outcome:
    """Move the clock on, and return what the bot posted meanwhile.

    The clock jumps from each reminder or deadline to the next, so a month takes no longer than what happens in it.
    """
    service = getattr(table.bot, "service", None)
    if not isinstance(service, Service):
        return await table.advance(seconds)
    while seconds > 0:
        with table.runner.time_context():
            idle_seconds = await service.deadlines.skip_idle_time(seconds)
        jump = min(seconds, max(idle_seconds, _MIN_JUMP_SECONDS))
        await table.runner.jump_clock(jump + _MARGIN_SECONDS)
        seconds -= jump
    return await table.settle()
