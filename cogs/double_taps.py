"""Keeps a double tap from passing two phases, undoing two steps or taking two raises.

An id guards against a second tap on the same button. But by the time that the second tap lands, a new board or panel
may have put a fresh button under the finger.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.ids.advancement import TakeRaise

# The commands on the DN's panel that move the fight on, as Done does.
_PASSING_FLOWS = ("begin", "next")


def _kind_of(component: ids.ComponentId) -> str:
    """Return a word that is the same for the buttons that count as one, or "" for one that needs no guard."""
    if isinstance(component, ids.Done | ids.Finish):
        return "pass"
    if isinstance(component, ids.Flow):
        # Pause and Resume take each other's place.
        return "pass" if component.command in _PASSING_FLOWS else "flow"
    if isinstance(component, ids.Undo):
        return "undo"
    if isinstance(component, TakeRaise):
        return "raise"
    return ""


@contextmanager
def guard(ctx: CommandContext, component: ids.ComponentId) -> Iterator[None]:
    """Raise `Refusal` for the second tap of a double tap. A first tap counts only if the block stores a step."""
    kind = _kind_of(component)
    if not kind:
        yield
        return
    double_taps = ctx.service.double_taps
    double_taps.record(ctx.caller, kind, ctx.interaction.created_at.timestamp())
    try:
        yield
    finally:
        if not ctx.has_stored_step:
            double_taps.forget(ctx.caller, kind)
