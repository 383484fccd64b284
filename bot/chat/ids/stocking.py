"""The id with which a DN stocks a dungeon."""

from dataclasses import dataclass

from bot.chat.component_ids import DnPanelComponent


@dataclass(frozen=True)
class StockDungeon(DnPanelComponent):
    """The button that stocks a dungeon with monsters and loot."""

    action = "stock"
