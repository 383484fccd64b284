"""The event of stocking a dungeon, and its words."""

from bot.rules.events import Event
from bot.rules.text import pluralize
from bot.rules.wording import Deeds, Messages


class Stocked(Event):
    """The DN stocked the dungeon. This is always secret."""

    tag = "dungeon.stocked"
    rooms: list[str]  # those that got anything
    foes: int
    piles: int  # of loot


def _stocked(event: Stocked) -> str:
    return (
        f"📦 The dungeon is stocked with {pluralize(event.foes, 'foe')} and {pluralize(event.piles, 'pile')} of loot."
    )


MESSAGES: Messages = {Stocked: _stocked}
DEEDS: Deeds = {}
