"""Handles the components that only a dungeon has. Its places are offers, which `fighter_panel` handles."""

from bot.chat.ids.exploring import RoomKey, SearchHere
from bot.chat.panels import room_key
from bot.rules.dungeon import offers
from bot.service import permissions
from bot.service.errors import StaleComponent
from cogs.components.choices import take_step
from cogs.routing import Tap, on_tap


@on_tap(SearchHere)
async def search_here(tap: Tap[SearchHere]) -> None:
    await take_step(tap, lambda encounter, library: offers.search(tap.fighter(encounter)))


@on_tap(RoomKey)
async def show_room_key(tap: Tap[RoomKey]) -> None:
    encounter = await tap.encounter()
    permissions.require_can_open_dn_panel(tap.ctx.caller, encounter.fight)
    if encounter.fight.dungeon is None:
        raise StaleComponent
    await tap.ctx.show_panel(*room_key.build(encounter, tap.id.page, tap.id.room))
