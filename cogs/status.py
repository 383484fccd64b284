"""Handles `/status`, `/map` and `/recap`, and the board's buttons that show a fight without changing it."""

import discord
from discord import app_commands
from discord.ext.commands import Cog

from bot.chat import board, controls, narration, party_buttons, style
from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.markup import escape
from bot.chat.panels import fighter_panel, party_page
from bot.chat.post import pack_embeds, split_into_embeds
from bot.rules import view, visibility
from bot.rules.common import actors
from bot.rules.state import Fighter
from bot.service import exporting
from bot.service.steps import Encounter
from cogs import suggest
from cogs.components.choices import default_fighter, lobby
from cogs.map_view import show_map
from cogs.options import options
from cogs.routing import Tap, find_by_key, on_tap

# A longer recap loses its start.
_MAX_RECAP_EVENTS = 120
_MAX_RECAP_MESSAGES = 4


async def _show_status(ctx: CommandContext, encounter: Encounter) -> None:
    """Show the member where the fight stands, in words, with their own fighters' plans, or else the party's page."""
    if encounter.fight.is_between_fights:
        await ctx.show_panel(*party_page.build(encounter, ctx.user))
        return
    fight_view = view.view(encounter.fight, ctx.user)
    lines = list(board.status_lines(encounter, fight_view))
    for fighter in actors.controlled_by(encounter.fight, ctx.user):
        lines += fighter_panel.plan_lines(fighter, with_name=True)
    posts = pack_embeds(split_into_embeds(lines, escape(fight_view.name), style.BOARD))
    buttons = [button("Act", ids.Act.for_fight(encounter), style=controls.PRIMARY)]
    if encounter.fight.party:
        buttons.append(party_buttons.page(encounter))
    posts[-1].rows = [buttons]
    await ctx.show_panel(*posts)


async def _show_map_or_status(
    ctx: CommandContext, encounter: Encounter, fighter: Fighter | None, near: str = ""
) -> None:
    """Show the map, or the status if the fight is played without one."""
    if encounter.fight.has_map:
        await show_map(ctx, encounter, fighter, near)
    else:
        await _show_status(ctx, encounter)


async def _show_recap(ctx: CommandContext, encounter: Encounter) -> None:
    """Show the member what has happened since they last acted, and where the fight stands now."""
    fight = encounter.fight
    recap = await exporting.read_recap(ctx.service, ctx.caller, encounter, _MAX_RECAP_EVENTS)
    lines = narration.recap_lines(fight, recap.rounds, ctx.user)
    if recap.is_cut:
        source = "/party journal" if fight.party else "/encounter export"
        lines.insert(0, f"*This is the end of it. {source} has the rest.*")
    elif not lines:
        lines = ["Nothing has happened since you last acted."]
    heading = board.heading_lines(encounter, view.view(fight, ctx.user))
    posts = pack_embeds(split_into_embeds([*lines, "", *heading], "Since you last acted", style.RESULTS))
    await ctx.show_panel(*posts[-_MAX_RECAP_MESSAGES:])


@on_tap(ids.Map)
async def open_map(tap: Tap[ids.Map]) -> None:
    encounter = await tap.encounter()
    await _show_map_or_status(tap.ctx, encounter, default_fighter(encounter, tap.ctx.user))


@on_tap(ids.CloseUp)
async def open_close_up(tap: Tap[ids.CloseUp]) -> None:
    encounter = await tap.encounter()
    known_names = [fighter.name for fighter in visibility.known_fighters(encounter.fight, tap.ctx.user)]
    near = find_by_key(known_names, tap.value)
    fighter = tap.playable_fighter(encounter, tap.id.fighter) if tap.id.fighter else None
    await _show_map_or_status(tap.ctx, encounter, fighter, near)


@on_tap(ids.Recap)
async def open_recap(tap: Tap[ids.Recap]) -> None:
    await _show_recap(tap.ctx, await tap.encounter())


class StatusCommands(Cog):
    """The commands that show a member the fight, in private."""

    @app_commands.command(description="Where the fight or the party stands, in words. Only you see it")
    async def status(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        encounter = await ctx.service.encounters.get_latest(ctx.caller)
        if encounter and not encounter.fight.ended:
            await _show_status(ctx, encounter)
            return
        post = await lobby(ctx)
        post.content = "There is no fight in this channel."
        await ctx.show_panel(post)

    @app_commands.command(name="map", description="Your own view: where you can go, and who is in range")
    @options(near=("A fighter or a hex to see close up", suggest.fighters_in_sight))
    async def map_(self, interaction: discord.Interaction, as_: str = "", near: str = "") -> None:
        ctx = CommandContext.of(interaction)
        encounter = await ctx.service.encounters.require(ctx.caller)
        if as_:
            fighter = actors.find_actor(encounter.system, encounter.fight, ctx.caller.seat, as_)
        else:
            fighter = default_fighter(encounter, ctx.user)
        await _show_map_or_status(ctx, encounter, fighter, near)

    @app_commands.command(description="What has happened since you last acted")
    async def recap(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        await _show_recap(ctx, await ctx.service.encounters.require(ctx.caller, or_ended=True))
