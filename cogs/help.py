"""`/help` and `/rules`."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import component_ids as ids
from bot.chat import manual
from bot.chat.context import CommandContext
from bot.chat.controls import Choice, button, menu
from bot.chat.markup import escape
from bot.chat.post import embeds_of, note, packed
from cogs import suggest
from cogs.options import anywhere, options
from cogs.routing import Tap, on_tap

_DICE = (
    "**Dice**\n/roll rolls, /odds gives exact chances, /macro saves a roll. Try `2d6+3`, `4d6kh3`, `adv` or `d20<=13`."
)
_PLAYING = (
    "**Playing**\nTap **Act** on the board: it offers exactly what you may do, with the odds. "
    "/join gets you a fighter, /character keeps your own, /plan gives orders ahead of time, /undo takes a step back. "
    "/status, /map and /recap show where things stand, and /rules explains any rule."
)
_DIRECTING = (
    "**Running a fight**\n/encounter start makes you its DN. /encounter add, begin, next and end run it, and so does "
    "your panel. /dn overrules anything, and /dn auto plays the foes. /library holds homebrew, /campaign the settings."
)


async def _show_rules(ctx: CommandContext, rules: str, topic: str) -> None:
    system = await ctx.service.system_in_use(ctx.caller, rules)
    choices = [Choice(heading, heading) for heading in manual.topics(system)]
    rows = [
        menu("Read about", choices[start : start + 25], ids.RulesTopics(system.key, first_topic=start))
        for start in range(0, len(choices), 25)
    ]
    if not topic:
        await ctx.panel(
            note(
                "Choose a topic. A line marked **Ruling** is our answer, not the game's.",
                f"The {system.title} rules",
                rows=rows,
            )
        )
        return
    heading = manual.find_topic(system, topic)
    lines = manual.section(system, heading, await ctx.service.options_in_use(ctx.caller, system))
    first, *more = packed(embeds_of(lines, f"{system.title}: {heading}"))
    first.rows = list(rows)
    await ctx.panel(first)
    await ctx.private(*more)


@on_tap(ids.RulesTopics)
async def rules_menu(tap: Tap[ids.RulesTopics]) -> None:
    await _show_rules(tap.ctx, tap.id.rules, tap.value)


class Help(commands.Cog):
    @app_commands.command(name="help", description="How to use the bot")
    @anywhere
    async def help_(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        if not ctx.at_home:
            await ctx.private(note(f"{_DICE}\n\nFights need a server that has the bot in it.", "Hexmarshal"))
            return
        system = await ctx.service.system_in_use(ctx.caller)
        guide = "\n".join([f"**The {system.title} rules**", *map(escape, system.guide)])
        rows = [] if await ctx.service.encounters.find(ctx.caller) else [[button("Start a fight", ids.Lobby())]]
        await ctx.private(note("\n\n".join((_PLAYING, guide, _DIRECTING, _DICE)), "Hexmarshal", rows=rows))

    @app_commands.command(name="rules", description="Look up a rule, with our rulings and how this table has set them")
    @options(topic=("What about", suggest.topics))
    async def rules_(self, interaction: discord.Interaction, topic: str = "", rules: str = "") -> None:
        await _show_rules(CommandContext.of(interaction), rules, topic)
