"""`/roll`, `/odds`, `/check` and `/macro`, and secret rolls."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import narration, style
from bot.chat.chart import describe_chart, draw_chart
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.markup import escape
from bot.chat.post import Post, Upload, embeds_of, note, packed
from bot.rules import dice as notation
from bot.rules import names
from bot.rules.common import actors
from bot.rules.dice import Dice, read_faces
from bot.rules.refusal import Refusal
from bot.rules.systems import system_of
from bot.rules.text import truncate
from bot.service.rolls import MODES
from cogs import suggest
from cogs.context import is_dn
from cogs.options import ANYWHERE, FOR_ANYONE, Modifier, anywhere, options
from cogs.taps import StaleComponent, Tap, on_tap

_BY_HAND = "\n✋ *Dice rolled by hand.*"
_DICE = ("Such as 2d6+3, 4d6kh3, adv, d20<=13, 12+drn vs 10+drn, or a macro", suggest.dice)
_SECRECY = {"me": "in secret", "dn": "in secret, for the DN", "blind": "blind, for the DN alone"}


async def _dice(ctx: CommandContext, rolled: str) -> Dice:
    faces = read_faces(rolled)
    if faces and (found := await ctx.service.encounters.find(ctx.caller)):
        actors.require_hand_dice(found.fight, ctx.caller.seat)
    return Dice(ctx.service.below, faces)


def _read_mode(ctx: CommandContext, secret: str) -> str:
    mode = names.resolve(secret, MODES, "kind of secret roll") if secret else ""
    if mode not in ("", "me") and not ctx.at_home:
        raise Refusal("There is no DN here to see it: that takes a server which has the bot. Use secret:me.")
    return mode


async def _in_secret(ctx: CommandContext, mode: str, text: str) -> None:
    if not ctx.at_home:
        await ctx.private(note(text, colour=style.ACTION))
        return
    found = await ctx.service.encounters.find(ctx.caller)
    kept = await ctx.service.rolls.keep_secret(ctx.caller, mode, text, found.fight.dn if found else 0)
    seen = mode != "blind" or kept.dn == ctx.user
    await ctx.private(note(text if seen else "Rolled. Only the DN can see the result.", colour=style.ACTION))
    row = [button("Read", "secret", kept.id, 0), button("Reveal", "secret", kept.id, 1)]
    await ctx.announce(note(f"🤫 <@{ctx.user}> rolls {_SECRECY[mode]}.", rows=[row]))


async def _roll(ctx: CommandContext, text: str, mode: str = "", rolled: str = "", lead: str = "") -> None:
    dice = await _dice(ctx, rolled)
    rolls = notation.roll(text, dice, await ctx.service.rolls.macros(ctx.user))
    dice.finish()
    shown = lead + rolls.markdown() + _BY_HAND * bool(dice.by_hand)
    if mode:
        await _in_secret(ctx, mode, shown)
        return
    post = note(shown, colour=style.ACTION)
    # The button reads the dice back from here, so nothing has to be stored.
    if ctx.rights.embed_links:
        post.embeds[0].set_footer(text=rolls.source)
        post.rows = [[button("Roll again", "again")]]
    await ctx.public(post)


@on_tap("again")
async def again(tap: Tap) -> None:
    message = tap.ctx.interaction.message
    source = message.embeds[0].footer.text if message and message.embeds else None
    if not source:
        raise StaleComponent
    await _roll(tap.ctx, source, lead=f"<@{tap.ctx.user}> rolls again.\n")


@on_tap("secret")
async def read_secret(tap: Tap) -> None:
    ctx, revealing = tap.ctx, bool(tap.number(1))
    kept = await ctx.service.rolls.read_secret(ctx.caller, tap.number(0), is_dn=await is_dn(ctx), revealing=revealing)
    lead = f"<@{ctx.user}> reveals a" if revealing else "A"
    post = note(f"{lead} secret roll by <@{kept.user}>, made <t:{int(kept.at)}:R>:\n{kept.text}", colour=style.ACTION)
    await (ctx.public if revealing else ctx.private)(post)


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
        macros = await ctx.service.rolls.macros(ctx.user)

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
        mode, dice, service = _read_mode(ctx, secret), await _dice(ctx, rolled), ctx.service
        found = await service.encounters.find(ctx.caller)
        if found and (actors.controlled_by(found.fight, ctx.user) or found.fight.dn == ctx.user):
            fight, fighter = found.fight, actors.find_actor(found.system, found.fight, ctx.caller.seat, as_)
        else:
            alone = await service.characters.shown(ctx.caller, as_, found.fight.rules if found else "")
            fight, fighter = alone.fight, alone.fighter
        event = system_of(fight).sheets.check(fight, fighter, capability, modifier, dice)
        dice.finish()
        text = "\n".join(narration.lines(fight, [event], ctx.user)) + _BY_HAND * bool(dice.by_hand)
        if fighter.hidden:
            await ctx.private(note(text, colour=style.ACTION))
        elif mode:
            await _in_secret(ctx, mode, text)
        else:
            await ctx.public(note(text, colour=style.ACTION))

    @macro.command(description="Save a roll under a name, to use alone or inside other dice")
    @options(name="One word, such as fireball", dice=_DICE)
    async def save(self, interaction: discord.Interaction, name: str, dice: str) -> None:
        ctx = CommandContext.of(interaction)
        stored = await ctx.service.rolls.save_macro(ctx.user, name, dice)
        await ctx.private(note(f"Saved **{escape(stored)}**: {escape(dice)}. Roll it with /roll {escape(stored)}."))

    @macro.command(name="list", description="Your macros")
    async def list_(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        saved = await ctx.service.rolls.macros(ctx.user)
        lines = [f"**{escape(name)}**: {escape(truncate(body, 120))}" for name, body in saved.items()]
        await ctx.private(*packed(embeds_of(lines or ["You have none. Make one with /macro save."], "Your macros"))[:5])

    @macro.command(description="Delete a macro")
    @options(name=("Which", suggest.macros))
    async def delete(self, interaction: discord.Interaction, name: str) -> None:
        ctx = CommandContext.of(interaction)
        name, body = await ctx.service.rolls.delete_macro(ctx.user, name)
        await ctx.private(note(f"Deleted **{escape(name)}**, which was {escape(body)}."))
