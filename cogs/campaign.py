"""`/campaign` and `/privacy`: a server's settings, and taking or erasing what is stored."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import cards, controls
from bot.chat.controls import button
from bot.chat.post import Post, Row, Upload, embeds_of, note, packed
from bot.chat.reply import Reply
from bot.chat.trouble import FAILED
from bot.rules import scenario
from bot.rules.switches import read_options
from bot.rules.text import counted
from bot.service import erasing, transfer
from bot.service.campaigns import CampaignSettings
from bot.store import boards, members
from cogs import suggest
from cogs.context import need_manager, system_in_use
from cogs.encounter import read_switches
from cogs.options import anywhere, fetch, options
from cogs.taps import Passed, Tap, on_tap

# An old "erase" button must not wipe what has been stored since.
_CONFIRM_SECONDS = 600
# Discord blocks a bot that is refused too often.
_MOST_MISSES = 20
_STORED = (
    "I store Discord ids, and what you give me: characters, macros, secret rolls (for 30 days at most), and the "
    "steps of the fights that you are in, with what you said in them. I never read messages."
)


def _confirmation(reply: Reply, label: str, action: str) -> list[Row]:
    return [[button(label, action, int(reply.service.clock()), style=controls.DANGER)]]


def _vet_fresh(tap: Tap) -> None:
    if tap.reply.service.clock() - tap.number(0) > _CONFIRM_SECONDS:
        raise Passed


async def _take_down(reply: Reply, old: list[tuple[int, int]]) -> None:
    """The boards of fights that are no more."""
    for channel, message in old:
        with suppress(*FAILED):
            await reply.publisher.channels.delete(channel, message)


def _finder(reply: Reply) -> Callable[[int], Awaitable[bool]]:
    """Says whether a channel is this server's. Only an archived thread needs asking Discord."""
    guild, misses = reply.interaction.guild, 0

    async def is_here(channel: int) -> bool:
        nonlocal misses
        if guild is None or guild.get_channel_or_thread(channel) or misses >= _MOST_MISSES:
            return bool(guild and guild.get_channel_or_thread(channel))
        await reply.publisher.channels.turn()
        with suppress(discord.NotFound, discord.Forbidden, discord.InvalidData):
            return bool(await guild.fetch_channel(channel))
        misses += 1
        return False

    return is_here


@on_tap("wipe")
async def wipe(tap: Tap) -> None:
    reply = tap.reply
    need_manager(reply, "erase the server's data")
    _vet_fresh(tap)
    old = await reply.service.db.read(boards.showing, reply.caller.guild)
    await erasing.erase_server(reply.service, reply.caller.guild)
    await reply.panel(note("Erased."))
    await reply.public(note(f"<@{reply.user}> has erased this server's fights, characters, library and settings."))
    await _take_down(reply, old)


@on_tap("forget")
async def forget(tap: Tap) -> None:
    reply = tap.reply
    _vet_fresh(tap)
    for encounter in await erasing.erase_member(reply.service, reply.user):
        reply.publisher.wake(encounter)
    await reply.panel(note("Erased. Messages that are in Discord's channels are for their moderators to delete."))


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
        reply = Reply.to(interaction)
        campaigns, guild, system = reply.service.campaigns, reply.caller.guild, await system_in_use(reply, rules)
        if name or value or preset or rules or dn_role:
            need_manager(reply, "change the server's settings")
            switches = {
                **scenario.read_preset(system, preset),
                **read_options(read_switches(name, value), system.switches),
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
        await reply.private(*packed(embeds_of(lines, "New fights on this server")))

    @app_commands.command(description="Get all of this server's data as one file")
    async def export(self, interaction: discord.Interaction) -> None:
        reply = Reply.to(interaction)
        need_manager(reply, "export the server's data")
        reply.service.throttle.admit(reply.user, 10)
        upload = Upload("campaign.json.gz", await transfer.pack(reply.service, reply.caller.guild))
        await reply.give(
            Post(note("/campaign import reads this on any host. It holds the DNs' secrets.").embeds, uploads=[upload])
        )
        # Like taking a fight over, seeing its secrets is done in the open.
        await reply.public(note(f"<@{reply.user}> has exported this server's data, with what its DNs have hidden."))

    @app_commands.command(name="import", description="Take in a file from /campaign export")
    @options(file="The exported file", replace="Erase what this server has first")
    async def import_(self, interaction: discord.Interaction, file: discord.Attachment, replace: bool = False) -> None:
        reply = Reply.to(interaction)
        need_manager(reply, "import a campaign")
        reply.service.throttle.admit(reply.user, 10)

        old = await reply.service.db.read(boards.showing, reply.caller.guild)
        _, content = await fetch(file, transfer.MAX_BYTES)
        taken, live = await transfer.unpack(
            reply.service, reply.caller.guild, content, replacing=replace, is_here=_finder(reply)
        )
        lost = sum(fight.head.ended_at is None for fight in taken.encounters) - len(live)
        entries = counted(len(taken.library), "library entry", "library entries")
        people, fights = counted(len(taken.characters), "character"), counted(len(taken.encounters), "fight")
        text = f"Imported {people}, {entries} and {fights}."
        await reply.private(
            note(text + f" {counted(lost, 'fight')} could not go on, having no channel here." * bool(lost))
        )
        for encounter in live:
            reply.publisher.wake(encounter)
        await _take_down(reply, old)

    @app_commands.command(description="Erase all of this server's data")
    async def delete(self, interaction: discord.Interaction) -> None:
        reply = Reply.to(interaction)
        need_manager(reply, "erase the server's data")
        text = (
            "Erase every fight, character, library entry and setting of this server? "
            "There is no undo; /campaign export keeps a copy."
        )
        await reply.private(note(text, rows=_confirmation(reply, "Erase everything", "wipe")))


class Privacy(commands.Cog):
    @app_commands.command(description="See what the bot stores about you, and erase it")
    @anywhere
    async def privacy(self, interaction: discord.Interaction) -> None:
        reply = Reply.to(interaction)
        held = await reply.service.db.read(members.counts, reply.user)
        kinds = {"characters": "character", "macros": "macro", "secret_rolls": "secret roll", "seats": "fight"}
        mine = ", ".join(counted(held[key], name) for key, name in kinds.items())
        text = (
            f"{_STORED}\n\nFor you, on all servers: {mine}.\n\n"
            "Erasing deletes all of that, takes your characters out of their fights, and strips your id and words "
            "from the fights' logs. There is no undo."
        )
        await reply.private(note(text, "Your data", rows=_confirmation(reply, "Erase my data", "forget")))
