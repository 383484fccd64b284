"""The ids of the components that only a dungeon has."""

from dataclasses import dataclass

from bot.chat.component_ids import FightComponent, FighterComponent


@dataclass(frozen=True)
class SearchHere(FighterComponent):
    """The button with which a fighter searches where it stands. The panel comes back as it was set."""

    action = "search"
    sneaks: bool = False
    alone: bool = False


@dataclass(frozen=True)
class FinishAdventure(FightComponent):
    """The button with which any player ends an adventure that is won. It only asks, unless `is_sure`."""

    action = "conclude"
    is_sure: bool = False


@dataclass(frozen=True)
class RoomKey(FightComponent):
    """The button, or the menu, that shows the DN a page of the dungeon's rooms, or all of one room."""

    action = "rooms"
    page: int = 0
    room: str = ""  # The `short_key` of its name, or "" for the list.
