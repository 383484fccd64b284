"""Handles the DN's panel."""

from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.panels import dn_panel
from bot.rules.commands import Command
from bot.rules.models import Library
from bot.service import permissions
from bot.service.errors import StaleComponent
from bot.service.steps import Encounter
from cogs.components.choices import take_step
from cogs.routing import Tap, on_tap


async def show_dn_panel(ctx: CommandContext, encounter: Encounter, page: int = 0) -> None:
    """Show one page of the DN's panel, or refuse a member who may not see it."""
    permissions.require_can_open_dn_panel(ctx.caller, encounter.fight)
    await ctx.show_panel(dn_panel.build(encounter, await ctx.service.libraries.for_dn(ctx.caller, encounter), page))


@on_tap(ids.DnPanel)
async def open_dn_panel(tap: Tap[ids.DnPanel]) -> None:
    await show_dn_panel(tap.ctx, await tap.encounter(), tap.id.page)


@on_tap(ids.Flow)
async def move_fight_on(tap: Tap[ids.Flow]) -> None:
    def choose(encounter: Encounter, library: Library) -> Command:
        tap.require_same_window(encounter)
        return dn_panel.FLOW_COMMANDS[tap.id.command]

    await take_step(tap, choose, from_dn_panel=True)


@on_tap(ids.GiveOrder)
async def give_order(tap: Tap[ids.GiveOrder]) -> None:
    await _take_menu_choice(tap)


@on_tap(ids.AddMonster)
async def add_monster(tap: Tap[ids.AddMonster]) -> None:
    await _take_menu_choice(tap)


async def _take_menu_choice(tap: Tap[ids.DnPanelComponent]) -> None:
    """Add the chosen monster, which works in any window, or give the chosen order, which works only in its own."""

    def choose(encounter: Encounter, library: Library) -> Command:
        offered = dn_panel.monster_options(library)
        if tap.value not in offered:
            tap.require_same_window(encounter)
            offered = dn_panel.order_options(encounter)
        if tap.value not in offered:
            raise StaleComponent
        _choice, command = offered[tap.value]
        return command

    await take_step(tap, choose, from_dn_panel=True)
