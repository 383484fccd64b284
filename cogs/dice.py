"""`/roll`, `/odds`, `/check` and `/macro`, and secret rolls."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import style, telling
from bot.chat.chart import describe_chart, draw_chart
from bot.chat.controls import button
from bot.chat.post import Post, Upload, embeds_of, note, packed
from bot.chat.reply import Reply
from bot.rules import dice as notation
from bot.rules import names
from bot.rules.common import control
from bot.rules.dice import Dice, read_faces
from bot.rules.refusal import Refusal
from bot.rules.systems import system_of
from bot.rules.text import clip, escape
from bot.service.rolls import MODES
from cogs import suggest
from cogs.context import is_dn
from cogs.options import ANYWHERE, FOR_ANYONE, Modifier, anywhere, options
from cogs.taps import Passed, Tap, on_tap

_BY_HAND = "\n✋ *Dice rolled by hand.*"
_DICE = ("Such as 2d6+3, 4d6kh3, adv, d20<=13, 12+drn vs 10+drn, or a macro", suggest.dice)
_SECRECY = {"me": "in secret", "dn": "in secret, for the DN", "blind": "blind, for the DN alone"}


async def _dice(reply: Reply, rolled: str) -> Dice:
    faces = read_faces(rolled)
    if faces and (found := await reply.service.encounters.find(reply.caller)):
        control.allow_hand_dice(found.fight, reply.caller.seat)
    return Dice(reply.service.below, faces)


def _read_mode(reply: Reply, secret: str) -> str:
    mode = names.pick(secret, MODES, "kind of secret roll") if secret else ""
    if mode not in ("", "me") and not reply.at_home:
        raise Refusal("There is no DN here to see it: that takes a server which has the bot. Use secret:me.")
    return mode


async def _in_secret(reply: Reply, mode: str, text: str) -> None:
    if not reply.at_home:
        await reply.private(note(text, colour=style.ACTION))
        return
    found = await reply.service.encounters.find(reply.caller)
    kept = await reply.service.rolls.keep_secret(reply.caller, mode, text, found.fight.dn if found else 0)
    seen = mode != "blind" or kept.dn == reply.user
    await reply.private(note(text if seen else "Rolled. Only the DN can see the result.", colour=style.ACTION))
    row = [button("Read", "secret", kept.id, 0), button("Reveal", "secret", kept.id, 1)]
    await reply.announce(note(f"🤫 <@{reply.user}> rolls {_SECRECY[mode]}.", rows=[row]))


async def _roll(reply: Reply, text: str, mode: str = "", rolled: str = "", lead: str = "") -> None:
    dice = await _dice(reply, rolled)
    rolls = notation.roll(text, dice, await reply.service.rolls.macros(reply.user))
    dice.finish()
    shown = lead + rolls.markdown() + _BY_HAND * bool(dice.by_hand)
    if mode:
        await _in_secret(reply, mode, shown)
        return
    post = note(shown, colour=style.ACTION)
    # The button reads the dice back from here, so nothing has to be stored.
    if reply.rights.embed_links:
        post.embeds[0].set_footer(text=rolls.source)
        post.rows = [[button("Roll again", "again")]]
    await reply.public(post)


@on_tap("again")
async def again(tap: Tap) -> None:
    message = tap.reply.interaction.message
    source = message.embeds[0].footer.text if message and message.embeds else None
    if not source:
        raise Passed
    await _roll(tap.reply, source, lead=f"<@{tap.reply.user}> rolls again.\n")


@on_tap("secret")
async def read_secret(tap: Tap) -> None:
    reply, revealing = tap.reply, bool(tap.number(1))
    kept = await reply.service.rolls.read_secret(
        reply.caller, tap.number(0), is_dn=await is_dn(reply), revealing=revealing
    )
    lead = f"<@{reply.user}> reveals a" if revealing else "A"
    post = note(f"{lead} secret roll by <@{kept.user}>, made <t:{int(kept.at)}:R>:\n{kept.text}", colour=style.ACTION)
    await (reply.public if revealing else reply.private)(post)


class DiceCommands(commands.Cog):
    macro = app_commands.Group(
        name="macro", description="Your saved rolls", allowed_contexts=ANYWHERE, allowed_installs=FOR_ANYONE
    )

    @app_commands.command(description="Roll dice")
    @anywhere
    @options(dice=_DICE)
    async def roll(self, interaction: discord.Interaction, dice: str, secret: str = "", rolled: str = "") -> None:
        reply = Reply.to(interaction)
        await _roll(reply, dice, _read_mode(reply, secret), rolled)

    @app_commands.command(description="The exact odds of a roll")
    @anywhere
    @options(dice=_DICE)
    async def odds(self, interaction: discord.Interaction, dice: str) -> None:
        reply = Reply.to(interaction)
        macros = await reply.service.rolls.macros(reply.user)

        def work() -> Post:
            found = notation.odds(dice, macros)
            post = note(found.markdown(), colour=style.RESULTS)
            post.show(Upload("odds.png", draw_chart(found), clip(describe_chart(found), 1000)))
            return post

        await reply.public(await asyncio.to_thread(work))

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
        reply = Reply.to(interaction)
        mode, dice, service = _read_mode(reply, secret), await _dice(reply, rolled), reply.service
        found = await service.encounters.find(reply.caller)
        if found and (control.own(found.fight, reply.user) or found.fight.dn == reply.user):
            fight, fighter = found.fight, control.find_actor(found.system, found.fight, reply.caller.seat, as_)
        else:
            alone = await service.characters.shown(reply.caller, as_, found.fight.rules if found else "")
            fight, fighter = alone.fight, alone.fighter
        event = system_of(fight).sheets.check(fight, fighter, capability, modifier, dice)
        dice.finish()
        text = "\n".join(telling.lines(fight, [event], reply.user)) + _BY_HAND * bool(dice.by_hand)
        if fighter.hidden:
            await reply.private(note(text, colour=style.ACTION))
        elif mode:
            await _in_secret(reply, mode, text)
        else:
            await reply.public(note(text, colour=style.ACTION))

    @macro.command(description="Save a roll under a name, to use alone or inside other dice")
    @options(name="One word, such as fireball", dice=_DICE)
    async def save(self, interaction: discord.Interaction, name: str, dice: str) -> None:
        reply = Reply.to(interaction)
        stored = await reply.service.rolls.save_macro(reply.user, name, dice)
        await reply.private(note(f"Saved **{escape(stored)}**: {escape(dice)}. Roll it with /roll {escape(stored)}."))

    @macro.command(name="list", description="Your macros")
    async def list_(self, interaction: discord.Interaction) -> None:
        reply = Reply.to(interaction)
        saved = await reply.service.rolls.macros(reply.user)
        lines = [f"**{escape(name)}**: {escape(clip(body, 120))}" for name, body in saved.items()]
        await reply.private(
            *packed(embeds_of(lines or ["You have none. Make one with /macro save."], "Your macros"))[:5]
        )

    @macro.command(description="Delete a macro")
    @options(name=("Which", suggest.macros))
    async def delete(self, interaction: discord.Interaction, name: str) -> None:
        reply = Reply.to(interaction)
        name, body = await reply.service.rolls.delete_macro(reply.user, name)
        await reply.private(note(f"Deleted **{escape(name)}**, which was {escape(body)}."))
