"""Handles `/help` and `/rules`."""

import discord
from discord import app_commands
from discord.ext.commands import Cog

from bot.chat import component_ids as ids
from bot.chat import controls, manual
from bot.chat.context import CommandContext
from bot.chat.controls import Choice, button, menu
from bot.chat.markup import escape
from bot.chat.post import Row, embed_post, pack_embeds, split_into_embeds
from bot.rules.api import AnySystem
from cogs import suggest
from cogs.options import anywhere, options
from cogs.routing import Tap, find_by_key, on_tap

_DICE_HELP = (
    "**Dice**\n/roll rolls, /odds gives exact chances, /macro saves a roll. Try `2d6+3`, `4d6kh3`, `adv` or `d20<=13`."
)
_PLAYER_HELP = (
    "**Playing**\nTap **Act** on the board: it offers exactly what you may do, with the odds. "
    "/join gets you a fighter, /character keeps your own, /plan gives orders ahead of time, /undo takes a step back. "
    "/status, /map and /recap show where things stand, and /rules explains any rule."
)
_DN_HELP = (
    "**Running a fight**\n/encounter start makes you its DN. /encounter add, begin, next and end run it, and so does "
    "your panel. /dn overrules anything, and /dn auto plays the foes. /library holds homebrew, /campaign the settings."
)


def _topic_menus(system: AnySystem) -> list[Row]:
    """Return as many menus as it takes to offer every topic of a system's rules."""
    choices = [Choice(heading, heading) for heading in manual.topics(system)]
    return [
        menu(
            "Read about",
            choices[start : start + controls.MAX_MENU_OPTIONS],
            ids.RulesTopics(system.key, first_topic=start),
        )
        for start in range(0, len(choices), controls.MAX_MENU_OPTIONS)
    ]


async def _show_rules(ctx: CommandContext, rules: str, topic: str) -> None:
    """Show one topic of the rules above the menus of all topics, or just the menus if `topic` is empty."""
    system = await ctx.service.system_in_use(ctx.caller, rules)
    rows = _topic_menus(system)
    if not topic:
        text = "Choose a topic. A line marked **Ruling** is our answer, not the game's."
        await ctx.show_panel(embed_post(text, f"The {system.title} rules", rows=rows))
        return
    heading = manual.find_topic(system, topic)
    lines = manual.section_lines(system, heading, await ctx.service.options_in_use(ctx.caller, system))
    first_post, *later_posts = pack_embeds(split_into_embeds(lines, f"{system.title}: {heading}"))
    first_post.rows = rows
    await ctx.show_panel(first_post)
    await ctx.send_private(*later_posts)


@on_tap(ids.RulesTopics)
async def show_topic(tap: Tap[ids.RulesTopics]) -> None:
    await _show_rules(tap.ctx, tap.id.rules, tap.value)


@on_tap(ids.WholeTopic)
async def show_whole_topic(tap: Tap[ids.WholeTopic]) -> None:
    system = await tap.ctx.service.system_in_use(tap.ctx.caller, tap.id.rules)
    await _show_rules(tap.ctx, tap.id.rules, find_by_key(manual.topics(system), tap.id.topic))


class HelpCommands(Cog):
    """The commands that explain the bot and the rules."""

    @app_commands.command(name="help", description="How to use the bot")
    @anywhere
    async def help_(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        if not ctx.is_installed:
            await ctx.send_private(
                embed_post(f"{_DICE_HELP}\n\nFights need a server that has the bot in it.", "Hexmarshal")
            )
            return
        system = await ctx.service.system_in_use(ctx.caller)
        guide = "\n".join([f"**The {system.title} rules**", *map(escape, system.guide)])
        post = embed_post("\n\n".join([_PLAYER_HELP, guide, _DN_HELP, _DICE_HELP]), "Hexmarshal")
        if await ctx.service.encounters.get_live(ctx.caller) is None:
            post.rows = [[button("Start a fight", ids.Lobby())]]
        await ctx.send_private(post)

    @app_commands.command(name="rules", description="Look up a rule, with our rulings and how this table has set them")
    @options(topic=("What about", suggest.topics))
    async def rules_(self, interaction: discord.Interaction, topic: str = "", rules: str = "") -> None:
        await _show_rules(CommandContext.of(interaction), rules, topic)
