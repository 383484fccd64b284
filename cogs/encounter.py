"""Handles `/encounter`, which starts a fight, moves it on and ends it, and the menus that start one."""

from typing import Any

import discord
from discord import app_commands
from discord.ext.commands import GroupCog

from bot.chat import component_ids as ids
from bot.chat import controls, draft_panel, menu_values, style, switch_list
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.forecast import describe_matchup
from bot.chat.markup import escape
from bot.chat.post import embed_post
from bot.files import documents
from bot.files.tables import parse_pairs
from bot.rules import commands, names
from bot.rules.dungeon import forecasting
from bot.rules.dungeon.commands import Explore
from bot.rules.refusal import Refusal
from bot.rules.switches import NAMED_DISTANCES
from bot.service import fighters, permissions, preparing, starting
from bot.service.errors import NoFight, NothingToForecast, UnreadableFight
from bot.service.starting import StartRequest
from cogs import suggest
from cogs.components import drafts
from cogs.components.choices import lobby
from cogs.components.dn_panel import start_fight
from cogs.components.dn_tools import send_export, send_forecast
from cogs.options import options, read_attachment
from cogs.routing import Tap, on_tap
from cogs.suggest import dungeons
from cogs.suggest.autocomplete import details_by_value

# An invitation mentions each guest, and must fit in one message.
_MAX_GUESTS = 60


def parse_switch_options(name: str, value: str) -> dict[str, str]:
    """Return the switches that the options `name` and `value` set, with their values still as text.

    The two hold one switch and its value, or else `name` alone holds several, as in `exploit=true, pace=live`.
    """
    if name and not value and "=" in name:
        return parse_pairs(name)
    if bool(name) != bool(value):
        raise Refusal("A switch takes both the options name and value. With neither, you see them all.")
    if not name:
        return {}
    return {name: value}


def _find_voice_channel(ctx: CommandContext) -> discord.VoiceChannel | discord.StageChannel | None:
    """Return the voice channel that the member is in, or else the one in whose chat they gave the command."""
    guild = ctx.interaction.guild
    if guild is None:
        return None
    channels: list[discord.VoiceChannel | discord.StageChannel] = [*guild.voice_channels, *guild.stage_channels]
    for channel in channels:
        if ctx.user in channel.voice_states:
            return channel
    for channel in channels:
        if channel.id == ctx.caller.channel:
            return channel
    return None


async def _read_fight_file(file: discord.Attachment) -> tuple[str, bytes]:
    """Download a scenario or a saved fight. Which it is, and so which limit it has, shows only in its content."""
    if file.size > starting.MAX_SAVED_FIGHT_BYTES:
        raise Refusal(
            f"A scenario has at most {documents.MAX_BYTES // 2**20} MB, and a saved fight "
            f"{starting.MAX_SAVED_FIGHT_BYTES // 2**20} MB. This file is larger, so trim it."
        )
    return await read_attachment(file, starting.MAX_SAVED_FIGHT_BYTES)


async def _suggest_drafts(request: suggest.AutocompleteContext) -> dict[str, str]:
    """Suggest the member's own drafts."""
    entries = await request.ctx.service.drafts.list_own(request.ctx.caller)
    return {entry.name: draft_panel.describe_entry(entry) for entry in entries}


async def _suggest_scenarios(request: suggest.AutocompleteContext) -> dict[str, str]:
    """Suggest the member's own drafts, and then the built-in scenarios whose names those leave free."""
    own = await _suggest_drafts(request)
    built_in = details_by_value(suggest.scenarios(request))
    return own | {name: detail for name, detail in built_in.items() if not names.find_exact(name, own)}


async def _suggest_rooms(request: suggest.AutocompleteContext) -> dict[str, str]:
    """Suggest the rooms that have foes: of the draft or scenario that is named, or else of the DN's own fight."""
    ctx = request.ctx
    if scenario := names.strip_label(request.option_text("scenario")):
        fight = await preparing.look_up(ctx.service, ctx.caller, scenario)
    elif request.encounter:
        fight = request.encounter.fight
        permissions.require_can_forecast(ctx.caller, fight)
    else:
        return {}
    return {name: forecasting.describe_foes(foes) for name, foes in forecasting.foes_by_room(fight).items()}


@on_tap(ids.Lobby)
async def open_lobby(tap: Tap[ids.Lobby]) -> None:
    await tap.ctx.show_panel(await lobby(tap.ctx, tap.id.rules))


@on_tap(ids.Start)
async def start_from_menu(tap: Tap[ids.Start]) -> None:
    choice = menu_values.parse_start_choice(tap.value)
    if isinstance(choice, menu_values.Scenario):
        await start_fight(tap.ctx, StartRequest(scenario=choice.key, is_built_in=True))
    else:
        await start_fight(tap.ctx, StartRequest(rules=choice.rules))


class EncounterCommands(GroupCog, group_name="encounter", group_description="Start, run and end a fight"):
    """The commands under `/encounter`."""

    @app_commands.command(description="Start a fight in this channel, with you as its DN")
    @options(
        scenario=("A built-in scenario, or one of your drafts", _suggest_scenarios),
        file="A scenario (TOML or JSON), or a fight from /encounter export",
        pace=("chat pings and waits; live keeps the channel quiet", suggest.words("chat", "live")),
        name="What to call it",
        size="The map's columns x rows, such as 14x10",
        map="False for theatre of the mind",
        apart=("How far apart the sides start: a word, or a number of 5-foot steps", suggest.words(*NAMED_DISTANCES)),
        deadline=("How long the fight waits for anyone, such as 12h", suggest.words("off", "60s", "12h", "1d")),
        party="False to leave this channel's party out of it",
    )
    async def start(
        self,
        interaction: discord.Interaction,
        rules: str = "",
        preset: str = "",
        scenario: str = "",
        file: discord.Attachment | None = None,
        pace: str = "",
        name: str = "",
        size: str = "",
        map: bool | None = None,
        apart: str = "",
        deadline: str = "",
        party: bool = True,
    ) -> None:
        switch_options = {"pace": pace, "map": map, "apart": apart, "deadline": deadline}
        request = StartRequest(
            rules=rules,
            preset=preset,
            scenario=scenario,
            file=await _read_fight_file(file) if file else None,
            name=name,
            size=size,
            options={switch: value for switch, value in switch_options.items() if value not in ("", None)},
            with_party=party,
        )
        await start_fight(CommandContext.of(interaction), request)

    @app_commands.command(description="Build a later fight in private, or open one of your drafts")
    @options(
        name=("What to call it, or the draft to open", _suggest_drafts),
        file="A scenario (TOML or JSON) to begin from, or an exported draft",
        scenario=("A built-in scenario to begin from, or a draft to copy", _suggest_scenarios),
    )
    async def prepare(
        self,
        interaction: discord.Interaction,
        name: str,
        file: discord.Attachment | None = None,
        scenario: str = "",
        rules: str = "",
    ) -> None:
        attachment = await _read_fight_file(file) if file else None
        request = StartRequest(name=name, file=attachment, scenario=scenario, rules=rules)
        await drafts.prepare(CommandContext.of(interaction), request)

    @app_commands.command(description="Add fighters: from the library by name, or with numbers of your own")
    @options(
        name=("A monster from the library, or any name", suggest.monsters),
        count="How many",
        side=("Whose side", suggest.words("foe", "party")),
        at=("Where", suggest.places),
        hidden="Keep them from the players until they are revealed",
        life="Full health",
        strike="What it must roll at most to hit",
        damage="Its damage dice",
        dar="What its armour stops",
        ac="An old module's descending Armor Class, in place of that",
        beats="How far it moves",
        morale="Its morale",
        companion="The level of a hired companion",
        monster=("The library's monster to start from, under another name", suggest.monsters),
        details="Any other values, as in a scenario: key=value, key=value",
    )
    async def add(
        self,
        interaction: discord.Interaction,
        name: str,
        count: int | None = None,
        side: str = "",
        at: str = "",
        hidden: bool | None = None,
        life: int | None = None,
        strike: int | None = None,
        damage: str = "",
        dar: int | None = None,
        ac: int | None = None,
        beats: int | None = None,
        morale: int | None = None,
        companion: int | None = None,
        monster: str = "",
        details: str = "",
    ) -> None:
        values: dict[str, Any] = {
            "name": name,
            "count": count,
            "side": side,
            "at": at,
            "hidden": hidden,
            "life": life,
            "strike": strike,
            "damage": damage,
            "dar": dar,
            "ac": ac,
            "beats": beats,
            "morale": morale,
            "companion": companion,
            "monster": monster,
        }
        ctx = CommandContext.of(interaction)
        await ctx.reply_with_step(await fighters.add(ctx.service, ctx.caller, values, details))

    @app_commands.command(description="Begin the fight")
    async def begin(self, interaction: discord.Interaction) -> None:
        await CommandContext.of(interaction).act(commands.Begin())

    @app_commands.command(description="Stop fighting and go back to exploring, or say who leads the Party")
    @options(leader=("The only one who moves the whole Party, or anyone", dungeons.leaders))
    async def explore(self, interaction: discord.Interaction, leader: str = "") -> None:
        await CommandContext.of(interaction).act(Explore(leader=leader))

    @app_commands.command(name="next", description="Stop waiting, and move the fight on")
    @options(to=("How far", suggest.skip_targets))
    async def next_(self, interaction: discord.Interaction, to: str = "") -> None:
        await CommandContext.of(interaction).act(commands.Next(to=to))

    @app_commands.command(name="options", description="See this fight's switches, or change them")
    @options(name=("The switch", suggest.switches), value=("Its new value", suggest.switch_values))
    async def options_(
        self, interaction: discord.Interaction, name: str = "", value: str = "", preset: str = ""
    ) -> None:
        ctx = CommandContext.of(interaction)
        if name or value or preset:
            await ctx.act(commands.SetOptions(values=parse_switch_options(name, value), preset=preset))
            return
        encounter = await ctx.service.encounters.require(ctx.caller)
        await ctx.show_panel(switch_list.switches_post(encounter, for_dn=ctx.user == encounter.fight.dn))

    @app_commands.command(description="Stop deadlines, plans and automatic fighters")
    async def pause(self, interaction: discord.Interaction) -> None:
        await CommandContext.of(interaction).act(commands.Pause())

    @app_commands.command(description="Go on after a pause")
    async def resume(self, interaction: discord.Interaction) -> None:
        await CommandContext.of(interaction).act(commands.Resume())

    @app_commands.command(description="Invite everyone in your voice channel to join")
    async def invite(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        encounter = await ctx.service.encounters.require(ctx.caller)
        permissions.require_can_invite(ctx.caller, encounter.fight)
        voice_channel = _find_voice_channel(ctx)
        if voice_channel is None:
            raise Refusal("You are in no voice channel. Join one, or have the players tap Join on the board.")
        players = {ctx.user, *(fighter.player for fighter in encounter.fight.fighters.values())}
        guests = [user for user in voice_channel.voice_states if user not in players][:_MAX_GUESTS]
        if not guests:
            raise Refusal(f"Everyone in the voice channel is in the {encounter.fight.noun} already.")
        join = button("Join", ids.Join.for_fight(encounter), style=controls.PRIMARY)
        post = embed_post(f"You are invited to **{escape(encounter.fight.name)}**.", colour=style.BOARD, rows=[[join]])
        post.content = " ".join(f"<@{user}>" for user in guests)
        post.pings = guests
        await ctx.send_public(post)

    @app_commands.command(description="Play the fight out many times, and tell only you how it is likely to go")
    @options(
        scenario=("A draft or a built-in scenario to try against the party as it stands", _suggest_scenarios),
        room=("In a dungeon, the room whose foes to meet", _suggest_rooms),
    )
    async def forecast(self, interaction: discord.Interaction, scenario: str = "", room: str = "") -> None:
        ctx = CommandContext.of(interaction)
        if scenario:
            matchup = await preparing.line_up(ctx.service, ctx.caller, StartRequest(scenario=scenario))
            await send_forecast(ctx, matchup.fight, describe_matchup(matchup), room)
            return
        try:
            encounter = await ctx.service.encounters.require(ctx.caller)
        except NoFight:
            raise NothingToForecast from None
        await send_forecast(ctx, encounter.fight, room=room)

    @app_commands.command(description="Get the fight's log. The DN also gets a file to resume it from")
    async def export(self, interaction: discord.Interaction) -> None:
        await send_export(CommandContext.of(interaction))

    @app_commands.command(description="End the fight. Characters keep their wounds")
    async def end(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        try:
            await ctx.act(commands.End())
        except UnreadableFight as error:
            permissions.require_can_close_unreadable(ctx.caller, error.row)
            await ctx.service.encounters.close_unreadable(error)
            await ctx.send_public(embed_post("The damaged fight is closed. Start another with /encounter start."))
