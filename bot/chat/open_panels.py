"""Keeps a slow edit of a panel, such as the adding of its picture, from undoing a newer one."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakValueDictionary


@dataclass
class OpenPanel:
    """One panel's message, as it is shared by the interactions that are working on it."""

    shown_by: int = 0  # The id of the interaction whose post it shows.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # This is held for the whole of any edit.


class OpenPanels:
    """The panels that interactions are working on. Each is forgotten once none of them refers to it."""

    def __init__(self) -> None:
        self._by_message: WeakValueDictionary[int, OpenPanel] = WeakValueDictionary()

    def get(self, message_id: int) -> OpenPanel:
        """Return the record of the panel in this message, which is new unless another interaction holds it."""
        return self._by_message.setdefault(message_id, OpenPanel())
