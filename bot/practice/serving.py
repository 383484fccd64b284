"""The command `hexmarshal practice`, which serves the table as a page in the browser, with a running clock."""

import asyncio
import logging
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from bot.practice.host import Host
from bot.practice.memory import save_channel
from bot.practice.opening import type_opening_line
from bot.practice.page.preview import PracticePage
from bot.practice.table import MakeBot, Table

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.25


async def practice(
    make_bot: MakeBot,
    *,
    opening: Sequence[tuple[str, str]],
    members: Sequence[str],
    port: int | None,
    on_ready: Callable[[str], None],
    memory: Path | None = None,
) -> None:
    """Serve the practice table until Ctrl-C, SIGTERM or the page's "Close the practice table".

    The (member, line) pairs of `opening` are typed first. The page can show the view of any of `members`, and opens on
    the first. With no `port`, a free one is taken. `on_ready` is called with the page's address. `memory` is a file
    that keeps the channel between runs.
    """
    with _stop_on_signals() as stop:
        async with Table(make_bot, memory=memory) as table:
            viewers = list(dict.fromkeys(table.member(name).id for name in members))
            for member, line in opening:
                await type_opening_line(table, member, line)
            host = await _start_host(table)
            page = PracticePage(table, table.channel, viewers, port, host)
            async with page.serve(stop) as url:
                on_ready(url)
                await _run_clock(page, stop, _ChannelSaver(table, memory))


async def _start_host(table: Table) -> Host | None:
    """Return a host that has put the channel in order, or None if the table's bot is not Hexmarshal."""
    service = getattr(table.bot, "service", None)
    publisher = getattr(table.bot, "publisher", None)
    if service is None or publisher is None:
        return None
    host = Host(table, service, publisher)
    await host.restore_board()
    await host.look_after(last_user=None)
    return host


class _ChannelSaver:
    """Writes the channel to the file `memory` while the table runs, so that an unclean stop loses little of it."""

    def __init__(self, table: Table, memory: Path | None) -> None:
        self._table = table
        self._memory = memory
        self._has_changed = True
        table.discord.watchers.append(self._note_change)

    def _note_change(self, _message: object, _edited: bool) -> None:
        self._has_changed = True

    def save_if_changed(self) -> None:
        if self._memory and self._has_changed:
            self._has_changed = False
            save_channel(self._table, self._memory)


async def _run_clock(page: PracticePage, stop: asyncio.Event, saver: _ChannelSaver) -> None:
    """Keep the simulated clock in step with the real one, and the channel saved, until `stop` is set."""
    last_tick = datetime.now(UTC)
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        if stop.is_set():
            return
        now = datetime.now(UTC)
        try:
            await page.tick(max(0, (now - last_tick).total_seconds()))
        except TimeoutError:
            log.warning("The bot is still busy.")
        last_tick = now
        saver.save_if_changed()


@contextmanager
def _stop_on_signals() -> Iterator[asyncio.Event]:
    """Yield an event that SIGINT and SIGTERM set."""
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    handled_signals = []
    # Windows has no such handlers. There Ctrl-C cancels the task, which unwinds the same way.
    with suppress(NotImplementedError, RuntimeError):
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(signal_number, stop.set)
            handled_signals.append(signal_number)
    try:
        yield stop
    finally:
        for signal_number in handled_signals:
            loop.remove_signal_handler(signal_number)
