"""`/roll`, `/odds`, `/check` and `/macro`, and secret rolls."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import component_ids as ids
from bot.chat import narration, style
from bot.chat.chart import describe_chart, draw_chart
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.markup import escape
from bot.chat.post import Post, Upload, embeds_of, note, packed
from bot.rules import dice as notation
from bot.rules import names, visibility
from bot.rules.refusal import Refusal
from bot.rules.text import truncate
from bot.service.errors import StaleComponent
from bot.service.rolls import MODES
from cogs import suggest
from cogs.options import ANYWHERE, FOR_ANYONE, Modifier, anywhere, options
from cogs.routing import Tap, on_tap

_BY_HAND = "\n✋ *Dice rolled by hand.*"
_DICE = ("Such as 2d6+3, 4d6kh3, adv, d20<=13, 12+drn vs 10+drn, or a macro", suggest.dice)
_SECRECY = {"me": "in secret", "dn": "in secret, for the DN", "blind": "blind, for the DN alone"}


def _read_mode(ctx: CommandContext, secret: str) -> str:
    mode = names.resolve(secret, MODES, "kind of secret roll") if secret else ""
    if mode not in ("", "me") and not ctx.at_home:
        raise Refusal("There is no DN here to see it: that takes a server which has the bot. Use secret:me.")
    return mode


async def _in_secret(ctx: CommandContext, mode: str, text: str) -> None:
    if not ctx.at_home:
        await ctx.private(note(text, colour=style.ACTION))
        return
    roll_id, readable_text = await ctx.service.rolls.keep_secret(ctx.caller, mode, text)
    await ctx.private(note(readable_text or "Rolled. Only the DN can see the result.", colour=style.ACTION))
    row = [
        button("Read", ids.SecretRoll(roll_id, reveal=False)),
        button("Reveal", ids.SecretRoll(roll_id, reveal=True)),
    ]
    await ctx.announce(note(f"🤫 <@{ctx.user}> rolls {_SECRECY[mode]}.", rows=[row]))


async def _roll(ctx: CommandContext, text: str, mode: str = "", rolled: str = "", lead: str = "") -> None:
    result = await ctx.service.rolls.roll(ctx.caller, text, rolled)
    reply = lead + result.rolls.markdown()
    if result.by_hand:
        reply += _BY_HAND
    if mode:
        await _in_secret(ctx, mode, reply)
        return
    post = note(reply, colour=style.ACTION)
    # The button reads the dice back from here, so nothing has to be stored.
    if ctx.rights.embed_links:
        post.embeds[0].set_footer(text=result.rolls.source)
        post.rows = [[button("Roll again", ids.RollAgain())]]
    await ctx.public(post)


@on_tap(ids.RollAgain)
async def again(tap: Tap[ids.RollAgain]) -> None:
    message = tap.ctx.interaction.message
    source = message.embeds[0].footer.text if message and message.embeds else None
    if not source:
        raise StaleComponent
    await _roll(tap.ctx, source, lead=f"<@{tap.ctx.user}> rolls again.\n")


@on_tap(ids.SecretRoll)
async def read_secret(tap: Tap[ids.SecretRoll]) -> None:
    ctx = tap.ctx
    roll = await ctx.service.rolls.read_secret(ctx.caller, tap.id.roll, reveal=tap.id.reveal)
    text = f"secret roll by <@{roll.user}>, made <t:{int(roll.at)}:R>:\n{roll.text}"
    if tap.id.reveal:
        await ctx.public(note(f"<@{ctx.user}> reveals a {text}", colour=style.ACTION))
    else:
        await ctx.private(note(f"A {text}", colour=style.ACTION))


class DiceCommands(commands.Cog):
    macro = app_commands.Group(
        name="macro", description="Your saved rolls", allowed_contexts=ANYWHERE, allowed_installs=FOR_ANYONE
    )

    @app_commands.command(description="Roll dice")
    @anywhere
    @options(dice=_DICE)
    async def roll(self, interaction: discord.Interaction, dice: str, secret: str = "", rolled: str = "") -> None:
        ctx = CommandContext.of(interaction)
        await _roll(ctx, dice, _read_mode(ctx, secret), rolled)

    @app_commands.command(description="The exact odds of a roll")
    @anywhere
    @options(dice=_DICE)
    async def odds(self, interaction: discord.Interaction, dice: str) -> None:
        ctx = CommandContext.of(interaction)
        macros = await ctx.service.rolls.macros(ctx.caller)

        def work() -> Post:
            found = notation.odds(dice, macros)
            post = note(found.markdown(), colour=style.RESULTS)
            post.show(Upload("odds.png", draw_chart(found), truncate(describe_chart(found), 1000)))
            return post

        await ctx.public(await asyncio.to_thread(work))

    @app_commands.command(description="Check one of your capabilities")
    @options(capability=("What to check", suggest.capabilities), as_=("Which fighter or character", suggest.sheets))
    async def check(
        self,
        interaction: discord.Interaction,
        capability: str,
        modifier: Modifier = 0,
        secret: str = "",
        as_: str = "",
        rolled: str = "",
    ) -> None:
        ctx = CommandContext.of(interaction)
        mode = _read_mode(ctx, secret)
        result = await ctx.service.rolls.check(ctx.caller, as_, capability, modifier, rolled)
        text = "\n".join(narration.lines(result.fight, [result.event], ctx.user))
        if result.by_hand:
            text += _BY_HAND
        if visibility.is_hidden(result.fight, result.fighter):
            await ctx.private(note(text, colour=style.ACTION))
        elif mode:
            await _in_secret(ctx, mode, text)
        else:
            await ctx.public(note(text, colour=style.ACTION))

    @macro.command(description="Save a roll under a name, to use alone or inside other dice")
    @options(name="One word, such as fireball", dice=_DICE)
    async def save(self, interaction: discord.Interaction, name: str, dice: str) -> None:
        ctx = CommandContext.of(interaction)
        stored = await ctx.service.rolls.save_macro(ctx.caller, name, dice)
        await ctx.private(note(f"Saved **{escape(stored)}**: {escape(dice)}. Roll it with /roll {escape(stored)}."))

    @macro.command(name="list", description="Your macros")
    async def list_(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        saved = await ctx.service.rolls.macros(ctx.caller)
        lines = [f"**{escape(name)}**: {escape(truncate(body, 120))}" for name, body in saved.items()]
        await ctx.private(*packed(embeds_of(lines or ["You have none. Make one with /macro save."], "Your macros"))[:5])

    @macro.command(description="Delete a macro")
    @options(name=("Which", suggest.macros))
    async def delete(self, interaction: discord.Interaction, name: str) -> None:
        ctx = CommandContext.of(interaction)
        name, body = await ctx.service.rolls.delete_macro(ctx.caller, name)
        await ctx.private(note(f"Deleted **{escape(name)}**, which was {escape(body)}."))
