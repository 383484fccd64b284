"""Coming and going: /join, /leave, /away, /notify."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import controls
from bot.chat.context import CommandContext
from bot.chat.markup import escape
from bot.chat.panels import joining
from bot.chat.post import note
from bot.rules import commands as c
from bot.rules import names
from bot.rules.common import actors, roster
from bot.rules.dice import Dice
from bot.rules.parsing import MAX_NAME
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from bot.rules.text import join_words
from bot.service.characters import new_table, sheet_of
from bot.service.steps import Encounter
from bot.store import members
from bot.store.characters import CharacterRow
from cogs import suggest
from cogs.options import options
from cogs.tapping import take_step
from cogs.taps import StaleComponent, Tap, on_tap


def bring(encounter: Encounter, stored: CharacterRow, at: str = "") -> c.Join:
    if stored.rules != encounter.fight.rules:
        raise Refusal(
            f"{stored.name} is made for the {SYSTEMS[stored.rules].title} rules, and this fight is by the "
            f"{encounter.system.title} rules. Make one for it with /character create."
        )
    return c.Join(sheet=sheet_of(stored), character=stored.id, wear=stored.wear, at=at)


@on_tap("join")
async def join_button(tap: Tap) -> None:
    ctx = tap.ctx
    await ctx.panel(joining.seats(await tap.encounter(), await ctx.service.characters.mine(ctx.caller), tap.number(2)))


async def _ready_made(ctx: CommandContext, encounter: Encounter, kind: str) -> CharacterRow:
    """Named after the member, so that the table can tell whose it is."""
    service, system = ctx.service, encounter.system
    name = f"{ctx.interaction.user.display_name[: MAX_NAME - len(kind) - 5]} the {kind}"
    for one in await service.characters.mine(ctx.caller):
        if names.find_exact(name, [one.name]):
            return one
    table = new_table(system, kind, "", Dice(service.below))
    return await service.characters.create(ctx.caller, system, table | {"name": name})


@on_tap("seat")
async def seat(tap: Tap) -> None:
    ctx, encounter = tap.ctx, await tap.encounter()
    kind, _, which = tap.value.partition("=")
    command: c.Command
    if kind == "free":
        name = next((n for n in roster.claimable(encounter.fight.seen()) if controls.key(n) == which), None)
        if name is None:
            raise StaleComponent
        command = c.Claim(name=name)
    elif kind == "own":
        command = bring(encounter, await ctx.service.characters.pick(ctx.caller, which))
    else:
        command = bring(encounter, await _ready_made(ctx, encounter, which))
    # The same panel may seat a member again later, so it is the interaction that counts once.
    await take_step(tap, lambda *_: command, token=str(ctx.caller.interaction))


class Seating(commands.Cog):
    @app_commands.command(description="Join the fight with your character, or claim a fighter that is in it")
    @options(character=("One of yours, or a free Party fighter", suggest.joiners), at=("Where", suggest.places))
    async def join(self, interaction: discord.Interaction, character: str = "", at: str = "") -> None:
        ctx = CommandContext.of(interaction)
        found = await ctx.service.encounters.need(ctx.caller)
        fight, mine = found.fight, await ctx.service.characters.mine(ctx.caller)
        free = roster.claimable(fight.seen())
        playing = [f.name for f in actors.controlled_by(fight, ctx.user) if f.player]
        suited = [one for one in mine if one.rules == fight.rules]
        if playing and (
            not character
            or (names.find_exact(character, playing) and not names.find_exact(character, (o.name for o in suited)))
        ):
            text = f"You are in this fight as {escape(join_words(playing))}. Name a character to bring another."
            await ctx.private(note(text))
            return
        if character:
            character = names.resolve(
                character,
                list(dict.fromkeys([*(one.name for one in mine), *free])),
                "character of yours, or free fighter,",
            )
            stored = next((one for one in mine if one.name == character), None)
        else:
            stored = suited[0] if suited else None
        if stored is None and not character and len(free) != 1:
            await ctx.private(joining.seats(found, mine))
        elif stored is None and at:
            raise Refusal("A fighter that is in the fight already has its place. Leave out at.")
        else:
            await ctx.act(bring(found, stored, at) if stored else c.Claim(name=character))

    @app_commands.command(description="Take your fighter out of the fight")
    @options(how=("In what manner", suggest.words("flee", "surrender")))
    async def leave(self, interaction: discord.Interaction, how: str = "", say: str = "", as_: str = "") -> None:
        await CommandContext.of(interaction).act(c.Leave(actor=as_, say=say, how=how))

    @app_commands.command(description="Tell the fight not to wait for you, or that you are back")
    @options(back="You are back")
    async def away(self, interaction: discord.Interaction, back: bool = False) -> None:
        await CommandContext.of(interaction).act(c.Away(away=not back))

    @app_commands.command(description="Get a DM when a play-by-chat fight waits for you")
    @options(dm="True to get DMs, false to stop them")
    async def notify(self, interaction: discord.Interaction, dm: bool) -> None:
        ctx = CommandContext.of(interaction)
        await ctx.service.db.run(members.set_dms, ctx.user, dm)
        await ctx.private(note("I will send you a DM when you are awaited." if dm else "I will send you no DMs."))
