"""The id of the button that gives a party's journal."""

from dataclasses import dataclass

from bot.chat.component_ids import ComponentId


@dataclass(frozen=True)
class Journal(ComponentId):
    """The button that gives the journal of the channel's party, as `/party journal` does. It is never stale."""

    action = "journal"
