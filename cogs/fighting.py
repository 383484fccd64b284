"""What a fighter does: /strike, /move, /cast and the rest."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat.context import CommandContext
from bot.rules import commands as c
from bot.rules.common import actors
from bot.rules.refusal import Refusal
from bot.rules.state import Plan
from cogs import suggest
from cogs.components.planning import show_planner
from cogs.options import Modifier, options
from cogs.suggest import own_words, with_odds

_PUSH = "Where a knock-back should send the target"


class Fighting(commands.Cog):
    @app_commands.command(description="Attack with a weapon")
    @options(
        target=("Whom to attack", with_odds(c.Strike, "target", suggest.opponents)),
        weapon=("The one that suits, if left out", with_odds(c.Strike, "weapon", own_words("weapon"))),
        option=("A special way to attack", with_odds(c.Strike, "option", own_words("option"))),
        second_target=("The target of a second attack", suggest.opponents),
        push=(_PUSH, suggest.directions),
        advance="Step into the place that a knock-back empties",
    )
    async def strike(
        self, interaction: discord.Interaction, target: str, weapon: str = "", option: str = "",
        second_target: str = "", push: str = "", advance: bool = False, modifier: Modifier = 0, say: str = "",
        as_: str = "", rolled: str = "",
    ) -> None:  # fmt: skip
        command = c.Strike(
            actor=as_, say=say, target=target, weapon=weapon, option=option, second_target=second_target,
            push=push, advance=advance, modifier=modifier,
        )  # fmt: skip
        await CommandContext.of(interaction).act(command, rolled)

    @app_commands.command(description="Move, or change how you stand")
    @options(
        to=("A place, a fighter to close with, or away", suggest.destinations),
        pace=("How you go", own_words("pace")),
        face=("Which way to look at the end", suggest.directions),
        stance=("Drop or get up", own_words("stance")),
        climb="Feet of rope or ladder",
        spend="Movement that the DN charges for something else",
        more="Keep your movement open for another move",
    )
    async def move(
        self, interaction: discord.Interaction, to: str = "", pace: str = "", face: str = "", stance: str = "",
        climb: app_commands.Range[int, 0, 9999] = 0, more: bool = False, spend: app_commands.Range[int, 0, 99] = 0,
        say: str = "", as_: str = "",
    ) -> None:  # fmt: skip
        command = c.Move(
            actor=as_, say=say, to=to, pace=pace, face=face, stance=stance, climb=climb, spend=spend, more=more
        )
        await CommandContext.of(interaction).act(command)

    @app_commands.command(description="Give up your attack to ward off two opponents")
    @options(against=("One or two opponents; the first two to attack if left out", suggest.opponents))
    async def defend(self, interaction: discord.Interaction, against: str = "", say: str = "", as_: str = "") -> None:
        await CommandContext.of(interaction).act(c.Defend(actor=as_, say=say, against=against))

    @app_commands.command(description="Cast a spell, or use a wand or scroll")
    @options(
        spell=("What to cast", with_odds(c.Cast, "spell", own_words("spell"))),
        target=("On whom", with_odds(c.Cast, "target", suggest.in_sight)),
        push=(_PUSH, suggest.directions),
    )
    async def cast(
        self, interaction: discord.Interaction, spell: str, target: str = "", push: str = "", modifier: Modifier = 0,
        say: str = "", as_: str = "", rolled: str = "",
    ) -> None:  # fmt: skip
        command = c.Cast(actor=as_, say=say, spell=spell, target=target, push=push, modifier=modifier)
        await CommandContext.of(interaction).act(command, rolled)

    @app_commands.command(description="Anything that is not fighting: a potion, reloading, a door")
    @options(
        action=("What to do", own_words("action")),
        target=("For whom, if not yourself", suggest.in_sight),
        item=("With what", own_words("item")),
        note="What it is, in your own words",
        check=("A capability to check, if the DN wants one", suggest.capabilities),
    )
    async def manage(
        self, interaction: discord.Interaction, action: str, target: str = "", item: str = "", note: str = "",
        check: str = "", modifier: Modifier = 0, say: str = "", as_: str = "", rolled: str = "",
    ) -> None:  # fmt: skip
        command = c.Manage(
            actor=as_, say=say, action=action, target=target, item=item, note=note, check=check, modifier=modifier
        )
        await CommandContext.of(interaction).act(command, rolled)

    @app_commands.command(description="Say something in character")
    @options(say="What you say", fast_talk="Try to talk the other side into a truce")
    async def parley(
        self, interaction: discord.Interaction, say: str, fast_talk: bool = False, as_: str = "", rolled: str = ""
    ) -> None:
        await CommandContext.of(interaction).act(c.Parley(actor=as_, say=say, fast_talk=fast_talk), rolled)

    @app_commands.command(description="Do nothing more for now")
    @options(until=("For how long", suggest.spans))
    async def done(self, interaction: discord.Interaction, until: str = "", say: str = "", as_: str = "") -> None:
        await CommandContext.of(interaction).act(c.Done(actor=as_, say=say, until=until))

    @app_commands.command(description="Give your orders ahead of time, in private. With no options, see or tap them")
    @options(
        move=("A place, a fighter to close with, nearest or away", suggest.destinations),
        strike=("Whom to attack", suggest.planned_targets),
        option=("A special way to attack", own_words("option")),
        cast=("A spell to cast instead", own_words("spell")),
        otherwise=("What to do if you cannot attack", own_words("action")),
        standing="Repeat it every round",
        clear="Drop your plan",
        weapon=("The one that suits, if left out", own_words("weapon")),
        target=("For whom the spell, or the action under otherwise, is", suggest.in_sight),
    )
    async def plan(
        self, interaction: discord.Interaction, move: str = "", strike: str = "", option: str = "", cast: str = "",
        otherwise: str = "", standing: bool = False, clear: bool = False, weapon: str = "", target: str = "",
        say: str = "", as_: str = "",
    ) -> None:  # fmt: skip
        ctx = CommandContext.of(interaction)
        plan = Plan(
            move=move, strike=strike, option=option, cast=cast, otherwise=otherwise, standing=standing,
            weapon=weapon, target=target,
        )  # fmt: skip
        if clear and plan != Plan():
            raise Refusal("Either clear the plan or give a new one, which replaces the old. Leave one of them out.")
        if clear or plan != Plan():
            await ctx.act(c.SetPlan(actor=as_, say=say, plan=None if clear else plan))
            return
        found = await ctx.service.encounters.need(ctx.caller)
        await show_planner(ctx, found, actors.find_actor(found.system, found.fight, ctx.caller.seat, as_))

    @app_commands.command(description="Take back your last step. The DN can take back any")
    async def undo(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        await ctx.tell(await ctx.service.encounters.undo(ctx.caller))
