"""`/campaign` and `/privacy`: a server's settings, and taking or erasing what is stored."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import cards, controls
from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.errors import REQUEST_ERRORS
from bot.chat.post import Post, Upload, embeds_of, note, packed
from bot.rules import scenario
from bot.rules.switches import parse_options
from bot.rules.text import pluralize
from bot.service import erasing, permissions, transfer
from bot.service.campaigns import NO_ROLE
from cogs import suggest
from cogs.encounter import read_switches
from cogs.options import anywhere, fetch, options
from cogs.routing import Tap, on_tap

# Discord blocks a bot that is refused too often.
_MOST_MISSES = 20
_STORED = (
    "I store Discord ids, and what you give me: characters, macros, secret rolls (for 30 days at most), and the "
    "steps of the fights that you are in, with what you said in them. I never read messages."
)


async def _take_down(ctx: CommandContext, old: list[tuple[int, int]]) -> None:
    """The boards of fights that are no more."""
    for channel, message in old:
        with suppress(*REQUEST_ERRORS):
            await ctx.publisher.channels.delete(channel, message)


def _finder(ctx: CommandContext) -> Callable[[int], Awaitable[bool]]:
    """Says whether a channel is this server's. Only an archived thread needs asking Discord."""
    guild, misses = ctx.interaction.guild, 0

    async def is_here(channel: int) -> bool:
        nonlocal misses
        if guild is None or guild.get_channel_or_thread(channel) or misses >= _MOST_MISSES:
            return bool(guild and guild.get_channel_or_thread(channel))
        await ctx.publisher.channels.turn()
        with suppress(discord.NotFound, discord.Forbidden, discord.InvalidData):
            return bool(await guild.fetch_channel(channel))
        misses += 1
        return False

    return is_here


def _dn_role_id(role: discord.Role | None) -> int | None:
    """Return the option `dn_role` as the service takes it. Choosing @everyone means doing without a DN role."""
    if role is None:
        return None
    return NO_ROLE if role.is_default() else role.id


def _describe_import(result: transfer.ImportResult) -> str:
    characters = pluralize(len(result.file.characters), "character")
    entries = pluralize(len(result.file.library), "library entry", "library entries")
    fights = pluralize(len(result.file.encounters), "fight")
    text = f"Imported {characters}, {entries} and {fights}."
    live_in_file = sum(fight.head.ended_at is None for fight in result.file.encounters)
    if lost := live_in_file - len(result.live_ids):
        text += f" {pluralize(lost, 'fight')} could not go on, having no channel here."
    return text


@on_tap(ids.EraseServer)
async def wipe(tap: Tap[ids.EraseServer]) -> None:
    ctx = tap.ctx
    old_boards = await erasing.erase_server(ctx.service, ctx.caller, tap.id.asked_at)
    await ctx.panel(note("Erased."))
    await ctx.public(note(f"<@{ctx.user}> has erased this server's fights, characters, library and settings."))
    await _take_down(ctx, old_boards)


@on_tap(ids.EraseMember)
async def forget(tap: Tap[ids.EraseMember]) -> None:
    ctx = tap.ctx
    for encounter in await erasing.erase_member(ctx.service, ctx.caller, tap.id.asked_at):
        ctx.publisher.wake(encounter)
    await ctx.panel(note("Erased. Messages that are in Discord's channels are for their moderators to delete."))


class CampaignCommands(commands.GroupCog, group_name="campaign", group_description="This server's settings and data"):
    @app_commands.command(description="See or change what new fights on this server start with")
    @options(
        name=("A switch", suggest.switches),
        value=("Its new value", suggest.switch_values),
        rules=("The rule system that this server plays", suggest.systems),
        dn_role="Only this role may start fights and keep the library; @everyone lifts that",
    )
    async def settings(
        self, interaction: discord.Interaction, name: str = "", value: str = "", preset: str = "", rules: str = "",
        dn_role: discord.Role | None = None,
    ) -> None:  # fmt: skip
        ctx = CommandContext.of(interaction)
        system = await ctx.service.system_in_use(ctx.caller, rules)
        if name or value or preset or rules or dn_role:
            # Early, so that a member who may not is told that, and not what is wrong with their options.
            permissions.require_can_change_settings(ctx.caller)
            switches = {
                **scenario.parse_preset(system, preset),
                **parse_options(read_switches(name, value), system.switches),
            }
            await ctx.service.campaigns.change_settings(
                ctx.caller, system, switches, make_default=bool(rules), dn_role=_dn_role_id(dn_role)
            )
        now = (await ctx.service.campaigns.of(ctx.caller.guild)).settings
        lines = [
            f"Rules: **{system.title}**",
            f"Who may start fights: {f'<@&{now.dn_role}>' if now.dn_role else 'anyone'}",
            "",
        ]
        lines += cards.switches(system.switches, {**system.defaults, **now.options_for(system)})
        await ctx.private(*packed(embeds_of(lines, "New fights on this server")))

    @app_commands.command(description="Get all of this server's data as one file")
    async def export(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        upload = Upload("campaign.json.gz", await transfer.pack(ctx.service, ctx.caller))
        await ctx.give(
            Post(note("/campaign import reads this on any host. It holds the DNs' secrets.").embeds, uploads=[upload])
        )
        # Like taking a fight over, seeing its secrets is done in the open.
        await ctx.public(note(f"<@{ctx.user}> has exported this server's data, with what its DNs have hidden."))

    @app_commands.command(name="import", description="Take in a file from /campaign export")
    @options(file="The exported file", replace="Erase what this server has first")
    async def import_(self, interaction: discord.Interaction, file: discord.Attachment, replace: bool = False) -> None:
        ctx = CommandContext.of(interaction)
        download = partial(fetch, file, transfer.MAX_BYTES)
        result = await transfer.unpack(ctx.service, ctx.caller, download, replacing=replace, is_here=_finder(ctx))
        await ctx.private(note(_describe_import(result)))
        for encounter_id in result.live_ids:
            ctx.publisher.wake(encounter_id)
        await _take_down(ctx, result.old_boards)

    @app_commands.command(description="Erase all of this server's data")
    async def delete(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        permissions.require_can_erase_server(ctx.caller)
        text = (
            "Erase every fight, character, library entry and setting of this server? "
            "There is no undo; /campaign export keeps a copy."
        )
        confirm = button("Erase everything", ids.EraseServer(asked_at=int(ctx.service.clock())), style=controls.DANGER)
        await ctx.private(note(text, rows=[[confirm]]))


class Privacy(commands.Cog):
    @app_commands.command(description="See what the bot stores about you, and erase it")
    @anywhere
    async def privacy(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        held = await ctx.service.members.count_stored(ctx.caller)
        kinds = {"characters": "character", "macros": "macro", "secret_rolls": "secret roll", "seats": "fight"}
        mine = ", ".join(pluralize(held[key], name) for key, name in kinds.items())
        text = (
            f"{_STORED}\n\nFor you, on all servers: {mine}.\n\n"
            "Erasing deletes all of that, takes your characters out of their fights, and strips your id and words "
            "from the fights' logs. There is no undo."
        )
        confirm = button("Erase my data", ids.EraseMember(asked_at=int(ctx.service.clock())), style=controls.DANGER)
        await ctx.private(note(text, "Your data", rows=[[confirm]]))
