"""Handles the button with which a DN stocks a dungeon."""

from dataclasses import replace

from bot.chat import stocking as stocking_posts
from bot.chat.ids.stocking import StockDungeon
from bot.chat.post import refusal_post
from bot.rules.refusal import Refusal
from bot.rules.stocking import layout
from bot.service import permissions, stocking
from cogs.routing import Tap, on_tap


@on_tap(StockDungeon)
async def stock_dungeon(tap: Tap[StockDungeon]) -> None:
    """Stock the dungeon. The panel shows that this is under way, and then the report."""
    ctx = tap.ctx
    encounter = await tap.encounter()
    permissions.require_can_open_dn_panel(ctx.caller, encounter.fight)
    layout.require_can_stock(encounter.fight)
    await ctx.show_panel(stocking_posts.progress_post(encounter))
    try:
        result = await stocking.stock(ctx.service, ctx.caller, encounter)
    except Refusal as refusal:
        await ctx.edit_reply(replace(refusal_post(refusal), rows=[[stocking_posts.way_back(encounter)]]))
        return
    report = stocking_posts.report_post(result)
    if encounter.row.is_draft:
        await ctx.show_panel(report)
    else:
        await ctx.reply_with_step(result.step, report)
