"""`hexmarshal practice`: the table as a page in the browser, with a running clock."""

import asyncio
import logging
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from bot.practice.sim import Page
from bot.practice.table import MakeBot, Table

log = logging.getLogger(__name__)

_TICK = 0.25


async def practice(
    make_bot: MakeBot,
    *,
    opening: Sequence[tuple[str, str]],
    members: Sequence[str],
    port: int | None,
    on_ready: Callable[[str], None],
    memory: Path | None = None,
) -> None:
    """Serve until Ctrl-C, SIGTERM or the page's "End preview session". The first member is the first viewer."""
    async with AsyncExitStack() as stack:
        stop = stack.enter_context(_stop_signals())
        table = await stack.enter_async_context(Table(make_bot, memory=memory))
        viewers = list(dict.fromkeys(table.member(name).id for name in members))
        for member, line in opening:
            await table.type(member, line)
        page = Page(table.stage, table.discord, table.channel, viewers, port)
        url = await stack.enter_async_context(page.served(stop))
        on_ready(url)
        await _keep_time(page, stop)


async def _keep_time(page: Page, stop: asyncio.Event) -> None:
    last = datetime.now(UTC)
    while True:
        await asyncio.sleep(_TICK)
        if stop.is_set():
            return
        now = datetime.now(UTC)
        try:
            await page.tick(max(0, (now - last).total_seconds()))
        except TimeoutError:
            log.warning("The bot is still busy.")
        last = now


@contextmanager
def _stop_signals() -> Iterator[asyncio.Event]:
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    handled = []
    # Windows has no such handlers. There Ctrl-C cancels the task, which unwinds the same way.
    with suppress(NotImplementedError, RuntimeError):
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stop.set)
            handled.append(number)
    try:
        yield stop
    finally:
        for number in handled:
            loop.remove_signal_handler(number)
