"""Erasing a server's data, or a member's, when they ask. `cleanup` does the work."""

import logging
from collections.abc import Callable

from bot.rules.refusal import Refusal
from bot.rules.state import NOBODY
from bot.service import Service, permissions
from bot.service.caller import Caller
from bot.store import boards, cleanup

__all__ = ["NOBODY", "erase_member", "erase_server"]

log = logging.getLogger(__name__)

_UNFINISHED = "The erasure has begun, but I could not finish it just now. I will keep at it, so you need do nothing."


async def erase_server(service: Service, caller: Caller, asked_at: float) -> list[tuple[int, int]]:
    """Erase all of the data of the caller's server. `asked_at` is when they were asked to confirm that.

    Return the channel and the message of each board that is left without a fight.
    """
    permissions.require_can_erase_server(caller)
    permissions.require_fresh_confirmation(asked_at, service.clock())
    old_boards = await service.db.read(boards.list_live_messages, caller.guild)
    await service.cleanup.begin_server(caller.guild)
    try:
        await service.cleanup.finish_server(caller.guild)
    except Refusal as refusal:
        raise _unfinished(refusal) from refusal
    return old_boards


async def erase_member(service: Service, caller: Caller, asked_at: float, on_change: Callable[[int], None]) -> None:
    """Erase the caller's own data, on every server. `asked_at` is when they were asked to confirm that.

    Fights belong to the whole table, so they stay, without this member. `on_change` gets the id of each that goes on.
    """
    permissions.require_fresh_confirmation(asked_at, service.clock())
    await service.db.write(cleanup.begin_member_erasure, caller.user, caller.seat.name, caller.guild)
    try:
        await service.cleanup.finish_member(caller.user, on_change)
    except Refusal as refusal:
        raise _unfinished(refusal) from refusal


def _unfinished(cause: Refusal) -> Refusal:
    """Log why an erasure stopped, and return what to say in place of a refusal that may claim that nothing changed."""
    log.warning("An erasure is not finished, and will be tried again: %s", cause)
    return Refusal(_UNFINISHED)
