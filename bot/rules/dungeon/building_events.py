"""The events with which the DN is told of their own building, and their words. They are always secret."""

from typing import Literal

from bot.rules.events import Event, OwnWords
from bot.rules.richtext import Text, bold
from bot.rules.wording import Deeds, Messages


class Built(Event):
    """The DN added something to a dungeon, changed it or removed it."""

    tag = "dungeon.built"
    title: OwnWords  # such as "Door at E4"
    change: Literal["added", "changed", "removed"]


def _built(event: Built) -> Text:
    return [f"🏗️ {event.change.capitalize()}: ", bold(event.title), "."]


MESSAGES: Messages = {Built: _built}
DEEDS: Deeds = {}
