"""The tool that stocks a dungeon. It stands for a button."""

from bot.chat.dn_tools.tool import Tool
from bot.chat.ids.stocking import StockDungeon
from bot.rules.stocking.layout import can_stock

STOCK = Tool(
    "stock",
    "📦",
    "Stock the dungeon",
    "monsters and loot to suit the party",
    applies=can_stock,
    button=StockDungeon.for_panel,
)
