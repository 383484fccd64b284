"""`/dn`: the DN overrules, hides, reveals and delegates."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat.context import CommandContext
from bot.rules import commands as c
from bot.rules import names
from bot.rules.api import TACTICS
from bot.rules.grid.field import TERRAIN
from bot.rules.refusal import Refusal
from cogs import suggest
from cogs.components.directing import show_dn_panel
from cogs.options import Modifier, Rounds, options

_TARGET = ("A fighter, a list of them, foes, party, or all goblins", suggest.dn_targets)
_AMOUNT = "A number, or dice"
_ROUNDS = "How many rounds it lasts; for good if left out"


def _person(member: discord.Member) -> int:
    if member.bot:
        raise Refusal("That member is a bot, and could not play. Name a person.")
    return member.id


class DnCommands(commands.GroupCog, group_name="dn", group_description="The DN's own commands"):
    @app_commands.command(description="Open your panel")
    async def panel(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        await show_dn_panel(ctx, await ctx.service.encounters.need(ctx.caller))

    @app_commands.command(description="Hurt someone. Armour does not count")
    @options(target=_TARGET, amount=_AMOUNT)
    async def damage(self, interaction: discord.Interaction, target: str, amount: str, rolled: str = "") -> None:
        ctx = CommandContext.of(interaction)
        amount = await ctx.service.rolls.expand_macros(ctx.caller, amount)
        await ctx.act(c.Damage(target=target, amount=amount), rolled)

    @app_commands.command(description="Heal someone, which also revives the fallen")
    @options(target=_TARGET, amount="A number, dice, or full")
    async def heal(self, interaction: discord.Interaction, target: str, amount: str, rolled: str = "") -> None:
        ctx = CommandContext.of(interaction)
        amount = await ctx.service.rolls.expand_macros(ctx.caller, amount)
        await ctx.act(c.Heal(target=target, amount=amount), rolled)

    @app_commands.command(name="set", description="Set any of a fighter's values, for this fight")
    @options(target=_TARGET, stat=("Which value", suggest.settable), value="What it becomes")
    async def set_(self, interaction: discord.Interaction, target: str, stat: str, value: str) -> None:
        await CommandContext.of(interaction).act(c.SetValue(target=target, stat=stat, value=value))

    @app_commands.command(description="Give or lift a condition")
    @options(
        target=_TARGET, condition=("One with rules, or your own", suggest.conditions), rounds=_ROUNDS, remove="Lift it"
    )
    async def condition(
        self, interaction: discord.Interaction, target: str, condition: str, rounds: Rounds = 0, remove: bool = False
    ) -> None:
        await CommandContext.of(interaction).act(
            c.SetCondition(target=target, condition=condition, rounds=rounds, remove=remove)
        )

    @app_commands.command(description="Give a named modifier, such as Blessed +1, or lift one")
    @options(
        target=_TARGET,
        name="What it is called",
        amount="How much; 0 lifts it",
        stat=("To what", suggest.stats),
        rounds=_ROUNDS,
    )
    async def modifier(
        self,
        interaction: discord.Interaction,
        target: str,
        name: str,
        amount: Modifier,
        stat: str = "",
        rounds: Rounds = 0,
    ) -> None:
        await CommandContext.of(interaction).act(
            c.SetModifier(target=target, name=name, stat=stat, amount=amount, rounds=rounds)
        )

    @app_commands.command(description="Put someone somewhere, or turn them")
    @options(target=_TARGET, at=("Where", suggest.places), face=("Which way they look", suggest.directions))
    async def place(self, interaction: discord.Interaction, target: str, at: str = "", face: str = "") -> None:
        await CommandContext.of(interaction).act(c.Place(target=target, at=at, face=face))

    @app_commands.command(description="Take someone out of the fight")
    @options(target=_TARGET)
    async def remove(self, interaction: discord.Interaction, target: str) -> None:
        await CommandContext.of(interaction).act(c.Remove(target=target))

    @app_commands.command(description="Hide someone from the players")
    @options(target=_TARGET)
    async def hide(self, interaction: discord.Interaction, target: str) -> None:
        await CommandContext.of(interaction).act(c.Hide(target=target))

    @app_commands.command(description="Reveal someone who is hidden")
    @options(target=("A hidden fighter, or all", suggest.hidden_fighters))
    async def reveal(self, interaction: discord.Interaction, target: str) -> None:
        await CommandContext.of(interaction).act(c.Reveal(target=target))

    @app_commands.command(description="Call for morale checks: the Foes', if nobody is named")
    @options(target=_TARGET)
    async def morale(
        self, interaction: discord.Interaction, target: str = "", modifier: Modifier = 0, rolled: str = ""
    ) -> None:
        await CommandContext.of(interaction).act(c.Morale(target=target, modifier=modifier), rolled)

    @app_commands.command(description="Spring an ambush: on the Party, if nobody is named")
    @options(target=("Who is ambushed", suggest.dn_targets))
    async def ambush(
        self, interaction: discord.Interaction, target: str = "", modifier: Modifier = 0, rolled: str = ""
    ) -> None:
        await CommandContext.of(interaction).act(c.Ambush(target=target, modifier=modifier), rolled)

    @app_commands.command(description="Say whether the other side listens, or end a truce")
    @options(
        answer=("accept if left out", suggest.words("accept", "refuse", "end")),
        speaker=("Who talked them round, if nobody has tried", suggest.in_sight),
    )
    async def parley(
        self,
        interaction: discord.Interaction,
        answer: str = "accept",
        speaker: str = "",
        modifier: Modifier = 0,
        rolled: str = "",
    ) -> None:
        await CommandContext.of(interaction).act(
            c.AnswerParley(answer=answer, target=speaker, modifier=modifier), rolled
        )

    @app_commands.command(description="Lay walls and obstacles, or clear them")
    @options(
        kind=("What to lay", suggest.words(*TERRAIN)),
        hexes="A list (A1 B2), line (A1-A9), box (A1:C4) or circle (D4+2)",
    )
    async def terrain(self, interaction: discord.Interaction, kind: str, hexes: str) -> None:
        await CommandContext.of(interaction).act(c.Terrain(kind=kind, hexes=hexes))

    @app_commands.command(description="Let fighters choose for themselves: the Foes, if nobody is named")
    @options(
        target=_TARGET,
        tactic=("How they fight; what suits each if left out; off to stop", lambda request: {**TACTICS, "off": "stop"}),
        until=(
            "For how long; until you stop it if left out",
            lambda request: [request.system.turns.spans.window, "stopped"],
        ),
    )
    async def auto(self, interaction: discord.Interaction, target: str = "", tactic: str = "", until: str = "") -> None:
        ctx = CommandContext.of(interaction)
        span = (await ctx.service.encounters.need(ctx.caller)).system.turns.spans.window
        once = bool(until) and names.resolve(until, (span, "stopped"), "span") == span
        await ctx.act(c.Auto(target=target, tactic=tactic, once=once))

    @app_commands.command(description="Give a fighter to a member to play")
    @options(target=_TARGET, member="Who plays it; you, if left out")
    async def assign(self, interaction: discord.Interaction, target: str, member: discord.Member | None = None) -> None:
        await CommandContext.of(interaction).act(c.Assign(target=target, to=_person(member) if member else None))

    @app_commands.command(description="Hand the DN's seat on. With Manage Server, take a fight over")
    @options(member="The new DN; you, if left out")
    async def transfer(self, interaction: discord.Interaction, member: discord.Member | None = None) -> None:
        await CommandContext.of(interaction).act(c.Transfer(to=_person(member) if member else interaction.user.id))
