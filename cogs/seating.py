"""Coming and going: /join, /leave, /away, /notify."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import controls
from bot.chat.panels import joining
from bot.chat.post import note
from bot.chat.reply import Reply
from bot.rules import commands as c
from bot.rules import names
from bot.rules.common import control, roster
from bot.rules.dice import Dice
from bot.rules.forms import MAX_NAME
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from bot.rules.text import escape, listed
from bot.service.characters import new_table, sheet_of
from bot.service.steps import Encounter
from bot.store import members
from bot.store.characters import Stored
from cogs import suggest
from cogs.options import options
from cogs.tapping import take_step
from cogs.taps import Passed, Tap, on_tap


def bring(encounter: Encounter, stored: Stored, at: str = "") -> c.Join:
    if stored.rules != encounter.fight.rules:
        raise Refusal(
            f"{stored.name} is made for the {SYSTEMS[stored.rules].title} rules, and this fight is by the "
            f"{encounter.system.title} rules. Make one for it with /character create."
        )
    return c.Join(sheet=sheet_of(stored), character=stored.id, wear=stored.wear, at=at)


@on_tap("join")
async def join_button(tap: Tap) -> None:
    reply = tap.reply
    await reply.panel(
        joining.seats(await tap.encounter(), await reply.service.characters.mine(reply.caller), tap.number(2))
    )


async def _ready_made(reply: Reply, encounter: Encounter, kind: str) -> Stored:
    """Named after the member, so that the table can tell whose it is."""
    service, system = reply.service, encounter.system
    name = f"{reply.interaction.user.display_name[: MAX_NAME - len(kind) - 5]} the {kind}"
    for one in await service.characters.mine(reply.caller):
        if names.match(name, [one.name]):
            return one
    table = new_table(system, kind, "", Dice(service.below))
    return await service.characters.create(reply.caller, system, table | {"name": name})


@on_tap("seat")
async def seat(tap: Tap) -> None:
    reply, encounter = tap.reply, await tap.encounter()
    kind, _, which = tap.value.partition("=")
    command: c.Command
    if kind == "free":
        name = next((n for n in roster.claimable(encounter.fight.seen()) if controls.key(n) == which), None)
        if name is None:
            raise Passed
        command = c.Claim(name=name)
    elif kind == "own":
        command = bring(encounter, await reply.service.characters.pick(reply.caller, which))
    else:
        command = bring(encounter, await _ready_made(reply, encounter, which))
    # The same panel may seat a member again later, so it is the interaction that counts once.
    await take_step(tap, lambda *_: command, token=str(reply.caller.interaction))


class Seating(commands.Cog):
    @app_commands.command(description="Join the fight with your character, or claim a fighter that is in it")
    @options(character=("One of yours, or a free Party fighter", suggest.joiners), at=("Where", suggest.places))
    async def join(self, interaction: discord.Interaction, character: str = "", at: str = "") -> None:
        reply = Reply.to(interaction)
        found = await reply.service.encounters.need(reply.caller)
        fight, mine = found.fight, await reply.service.characters.mine(reply.caller)
        free = roster.claimable(fight.seen())
        playing = [f.name for f in control.own(fight, reply.user) if f.player]
        suited = [one for one in mine if one.rules == fight.rules]
        if playing and (
            not character or (names.match(character, playing) and not names.match(character, (o.name for o in suited)))
        ):
            text = f"You are in this fight as {escape(listed(playing))}. Name a character to bring another."
            await reply.private(note(text))
            return
        if character:
            character = names.pick(
                character,
                list(dict.fromkeys([*(one.name for one in mine), *free])),
                "character of yours, or free fighter,",
            )
            stored = next((one for one in mine if one.name == character), None)
        else:
            stored = suited[0] if suited else None
        if stored is None and not character and len(free) != 1:
            await reply.private(joining.seats(found, mine))
        elif stored is None and at:
            raise Refusal("A fighter that is in the fight already has its place. Leave out at.")
        else:
            await reply.act(bring(found, stored, at) if stored else c.Claim(name=character))

    @app_commands.command(description="Take your fighter out of the fight")
    @options(how=("In what manner", suggest.words("flee", "surrender")))
    async def leave(self, interaction: discord.Interaction, how: str = "", say: str = "", as_: str = "") -> None:
        await Reply.to(interaction).act(c.Leave(actor=as_, say=say, how=how))

    @app_commands.command(description="Tell the fight not to wait for you, or that you are back")
    @options(back="You are back")
    async def away(self, interaction: discord.Interaction, back: bool = False) -> None:
        await Reply.to(interaction).act(c.Away(away=not back))

    @app_commands.command(description="Get a DM when a play-by-chat fight waits for you")
    @options(dm="True to get DMs, false to stop them")
    async def notify(self, interaction: discord.Interaction, dm: bool) -> None:
        reply = Reply.to(interaction)
        await reply.service.db.run(members.set_dms, reply.user, dm)
        await reply.private(note("I will send you a DM when you are awaited." if dm else "I will send you no DMs."))
