"""`/campaign` and `/privacy`: a server's settings, and taking or erasing what is stored."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import cards, controls
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.errors import REQUEST_ERRORS
from bot.chat.post import Post, Row, Upload, embeds_of, note, packed
from bot.rules import scenario
from bot.rules.switches import parse_options
from bot.rules.text import pluralize
from bot.service import erasing, transfer
from bot.service.campaigns import CampaignSettings
from bot.store import boards, members
from cogs import suggest
from cogs.context import need_manager, system_in_use
from cogs.encounter import read_switches
from cogs.options import anywhere, fetch, options
from cogs.taps import StaleComponent, Tap, on_tap

# An old "erase" button must not wipe what has been stored since.
_CONFIRM_SECONDS = 600
# Discord blocks a bot that is refused too often.
_MOST_MISSES = 20
_STORED = (
    "I store Discord ids, and what you give me: characters, macros, secret rolls (for 30 days at most), and the "
    "steps of the fights that you are in, with what you said in them. I never read messages."
)


def _confirmation(ctx: CommandContext, label: str, action: str) -> list[Row]:
    return [[button(label, action, int(ctx.service.clock()), style=controls.DANGER)]]


def _vet_fresh(tap: Tap) -> None:
    if tap.ctx.service.clock() - tap.number(0) > _CONFIRM_SECONDS:
        raise StaleComponent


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


@on_tap("wipe")
async def wipe(tap: Tap) -> None:
    ctx = tap.ctx
    need_manager(ctx, "erase the server's data")
    _vet_fresh(tap)
    old = await ctx.service.db.read(boards.showing, ctx.caller.guild)
    await erasing.erase_server(ctx.service, ctx.caller.guild)
    await ctx.panel(note("Erased."))
    await ctx.public(note(f"<@{ctx.user}> has erased this server's fights, characters, library and settings."))
    await _take_down(ctx, old)


@on_tap("forget")
async def forget(tap: Tap) -> None:
    ctx = tap.ctx
    _vet_fresh(tap)
    for encounter in await erasing.erase_member(ctx.service, ctx.user):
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
        campaigns, guild, system = ctx.service.campaigns, ctx.caller.guild, await system_in_use(ctx, rules)
        if name or value or preset or rules or dn_role:
            need_manager(ctx, "change the server's settings")
            switches = {
                **scenario.parse_preset(system, preset),
                **parse_options(read_switches(name, value), system.switches),
            }

            def change(old: CampaignSettings) -> CampaignSettings:
                role = old.dn_role if dn_role is None else None if dn_role.id == guild else dn_role.id
                played = system.key if rules else old.rules
                return old.with_options(system, switches).model_copy(update={"dn_role": role, "rules": played})

            await campaigns.change(guild, change)
        now = (await campaigns.of(guild)).settings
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
        need_manager(ctx, "export the server's data")
        ctx.service.throttle.admit(ctx.user, 10)
        upload = Upload("campaign.json.gz", await transfer.pack(ctx.service, ctx.caller.guild))
        await ctx.give(
            Post(note("/campaign import reads this on any host. It holds the DNs' secrets.").embeds, uploads=[upload])
        )
        # Like taking a fight over, seeing its secrets is done in the open.
        await ctx.public(note(f"<@{ctx.user}> has exported this server's data, with what its DNs have hidden."))

    @app_commands.command(name="import", description="Take in a file from /campaign export")
    @options(file="The exported file", replace="Erase what this server has first")
    async def import_(self, interaction: discord.Interaction, file: discord.Attachment, replace: bool = False) -> None:
        ctx = CommandContext.of(interaction)
        need_manager(ctx, "import a campaign")
        ctx.service.throttle.admit(ctx.user, 10)

        old = await ctx.service.db.read(boards.showing, ctx.caller.guild)
        _, content = await fetch(file, transfer.MAX_BYTES)
        taken, live = await transfer.unpack(
            ctx.service, ctx.caller.guild, content, replacing=replace, is_here=_finder(ctx)
        )
        lost = sum(fight.head.ended_at is None for fight in taken.encounters) - len(live)
        entries = pluralize(len(taken.library), "library entry", "library entries")
        people, fights = pluralize(len(taken.characters), "character"), pluralize(len(taken.encounters), "fight")
        text = f"Imported {people}, {entries} and {fights}."
        await ctx.private(
            note(text + f" {pluralize(lost, 'fight')} could not go on, having no channel here." * bool(lost))
        )
        for encounter in live:
            ctx.publisher.wake(encounter)
        await _take_down(ctx, old)

    @app_commands.command(description="Erase all of this server's data")
    async def delete(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        need_manager(ctx, "erase the server's data")
        text = (
            "Erase every fight, character, library entry and setting of this server? "
            "There is no undo; /campaign export keeps a copy."
        )
        await ctx.private(note(text, rows=_confirmation(ctx, "Erase everything", "wipe")))


class Privacy(commands.Cog):
    @app_commands.command(description="See what the bot stores about you, and erase it")
    @anywhere
    async def privacy(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        held = await ctx.service.db.read(members.counts, ctx.user)
        kinds = {"characters": "character", "macros": "macro", "secret_rolls": "secret roll", "seats": "fight"}
        mine = ", ".join(pluralize(held[key], name) for key, name in kinds.items())
        text = (
            f"{_STORED}\n\nFor you, on all servers: {mine}.\n\n"
            "Erasing deletes all of that, takes your characters out of their fights, and strips your id and words "
            "from the fights' logs. There is no undo."
        )
        await ctx.private(note(text, "Your data", rows=_confirmation(ctx, "Erase my data", "forget")))
