"""The ids of the controls under a dungeon's map."""

from dataclasses import dataclass

from bot.chat.component_ids import FightComponent


@dataclass(frozen=True)
class RoomCloseUp(FightComponent):
    """The menu of rooms to centre a large map on. Its value is the `short_key` of a room's name."""

    action = "roomcloseup"
    fighter: str  # The `short_key` of the fighter whose reach the map shows, or "" if it shows none.
