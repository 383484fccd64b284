"""Handles the components that only a dungeon has. Its places are offers, which `fighter_panel` handles."""

from bot.chat import dungeon_board
from bot.chat.ids.exploring import FinishAdventure, RoomKey, SearchHere
from bot.chat.panels import room_key
from bot.rules.dungeon import offers, winning
from bot.rules.dungeon.commands import Finish
from bot.rules.models import Library
from bot.service import permissions
from bot.service.errors import StaleComponent
from bot.service.steps import Encounter
from cogs.components.choices import take_step
from cogs.routing import Tap, on_tap


@on_tap(SearchHere)
async def search_here(tap: Tap[SearchHere]) -> None:
    await take_step(tap, lambda encounter, library: offers.search(tap.fighter(encounter)))


@on_tap(FinishAdventure)
async def finish_adventure(tap: Tap[FinishAdventure]) -> None:
    """Ask, and then end the adventure, unless the Party has moved since the question."""

    def choose(encounter: Encounter, library: Library) -> Finish:
        tap.require_same_window(encounter)
        return Finish()

    if tap.id.is_sure:
        await take_step(tap, choose)
        return
    encounter = await tap.encounter()
    winning.require_can_finish(encounter.fight, tap.ctx.user)
    await tap.ctx.show_panel(dungeon_board.finish_question(encounter))


@on_tap(RoomKey)
async def show_room_key(tap: Tap[RoomKey]) -> None:
    encounter = await tap.encounter()
    permissions.require_can_open_dn_panel(tap.ctx.caller, encounter.fight)
    if encounter.fight.dungeon is None:
        raise StaleComponent
    await tap.ctx.show_panel(*room_key.build(encounter, tap.id.page, tap.id.room))
