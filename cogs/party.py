"""Handles `/party`: a group of characters that lasts from fight to fight."""

import discord
from discord import app_commands
from discord.ext.commands import GroupCog

from bot.chat.context import CommandContext
from bot.chat.markup import escape
from bot.chat.panels import party_page
from bot.chat.post import embed_post
from bot.rules.commands import Command, Withdraw
from bot.rules.common import admission
from bot.rules.party import commands
from bot.rules.party.members import require_party
from bot.service.steps import Encounter
from cogs.components.party import make_party
from cogs.journal import send_journal
from cogs.options import options
from cogs.participation import join_fight
from cogs.suggest import parties as suggest_party


class PartyCommands(GroupCog, group_name="party", group_description="Your party, from fight to fight"):
    """The commands under `/party`."""

    @app_commands.command(description="Make a party in this channel, with you as its DN")
    @options(name="What to call it")
    async def create(self, interaction: discord.Interaction, name: str = "", rules: str = "") -> None:
        await make_party(CommandContext.of(interaction), rules, name)

    @app_commands.command(description="Bring a party of yours to this channel too")
    @options(name=("Which party", suggest_party.own_parties), remove="Take it out of this channel instead")
    async def use(self, interaction: discord.Interaction, name: str, remove: bool = False) -> None:
        ctx = CommandContext.of(interaction)
        if remove:
            party = await ctx.service.parties.stop_using_here(ctx.caller, name)
            news = "no longer plays in this channel"
        else:
            ctx.require_board_here()
            party = await ctx.service.parties.use_here(ctx.caller, name)
            news = "plays in this channel too"
        await ctx.send_public(embed_post(f"🏕️ **{escape(require_party(party.fight).name)}** {news}."))
        ctx.publisher.schedule(party.id)

    @app_commands.command(description="Bring your character into the party")
    @options(character=("One of yours; or, for the DN, an ally in the fight to keep", suggest_party.party_joiners))
    async def join(self, interaction: discord.Interaction, character: str = "") -> None:
        ctx = CommandContext.of(interaction)
        await ctx.aim_at_party()
        await join_fight(ctx, character, to_party=True)

    @app_commands.command(description="Take your character out of the party. The DN can name anyone")
    @options(character=("Which", suggest_party.party_leavers))
    async def leave(self, interaction: discord.Interaction, character: str = "") -> None:
        ctx = CommandContext.of(interaction)
        await ctx.aim_at_party()

        def choose(encounter: Encounter) -> Command:
            fight = encounter.fight
            names_a_member = character or party_page.own_characters(fight, ctx.user)
            if admission.find_request(fight, ctx.user) and not names_a_member:
                return Withdraw()
            return commands.LeaveParty(name=character)

        await ctx.act(choose)

    @app_commands.command(description="Everyone's health, conditions, level and money, and the stash")
    async def show(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        await ctx.show_panel(*party_page.build(await ctx.aim_at_party(), ctx.user))

    @app_commands.command(description="Rest the whole party: wounds heal, and kit comes back")
    async def rest(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        # A dungeon's Party rests whether or not it is a party that lasts.
        encounter = await ctx.service.encounters.get_live(ctx.caller)
        if not (encounter and encounter.fight.dungeon and encounter.fight.dungeon.explores):
            await ctx.aim_at_party()
        await ctx.act(commands.Rest())

    @app_commands.command(description="End the party. Its characters keep what they carry")
    async def disband(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        await ctx.aim_at_party()
        await ctx.act(commands.Disband())

    @app_commands.command(description="The party's whole story, outcomes and loot, as one file")
    async def journal(self, interaction: discord.Interaction) -> None:
        await send_journal(CommandContext.of(interaction))
