"""The one event that only a fight in preparation has, and its words."""

from bot.rules.events import Event, OwnWords
from bot.rules.wording import Deeds, Messages


class Described(Event):
    """A fight that is in preparation got a new name or description."""

    tag = "described"
    name: OwnWords


MESSAGES: Messages = {Described: "📝 The name and the description of {name:bold} are saved."}
DEEDS: Deeds = {}
