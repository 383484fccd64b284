"""Handles what a fighter does: `/strike`, `/move`, `/cast` and the rest, with `/plan` and `/undo`."""

import discord
from discord import app_commands
from discord.ext.commands import Cog

from bot.chat.context import CommandContext
from bot.rules import commands
from bot.rules.common import actors
from bot.rules.refusal import Refusal
from bot.rules.state import Plan
from cogs import suggest
from cogs.components.plan_panel import show_planner
from cogs.items import suggest_manage_actions, suggest_manage_items
from cogs.options import Modifier, options
from cogs.suggest import dungeons
from cogs.suggest.areas import with_hexes

_PUSH_OPTION = ("Where a knock-back should send the target", suggest.directions)


def _suggest_fallbacks(request: suggest.AutocompleteContext) -> suggest.Suggestions:
    if request.encounter is None:
        return ()
    actions = request.system.choices.suggestions(request.encounter.fight, request.actor, "action", request.library)
    return {"hold": "let your strike go", **dict.fromkeys(actions, "")}


class FightingCommands(Cog):
    """The commands with which a member plays a fighter. Most pass their options straight on to the rules."""

    @app_commands.command(description="Attack with a weapon")
    @options(
        target=(
            "Whom to attack; for an area, a hex will do",
            suggest.with_odds(commands.Strike, "target", with_hexes("weapon", suggest.opponents)),
        ),
        weapon=(
            "The one that suits, if left out",
            suggest.with_odds(commands.Strike, "weapon", suggest.from_rules("weapon")),
        ),
        option=("A special way to attack", suggest.with_odds(commands.Strike, "option", suggest.from_rules("option"))),
        second_target=("The target of a second attack", suggest.opponents),
        push=_PUSH_OPTION,
        advance="Step into the place that a knock-back empties",
    )
    async def strike(
        self,
        interaction: discord.Interaction,
        target: str,
        weapon: str = "",
        option: str = "",
        second_target: str = "",
        push: str = "",
        advance: bool = False,
        modifier: Modifier = 0,
        say: str = "",
        as_: str = "",
        rolled: str = "",
    ) -> None:
        command = commands.Strike(
            actor=as_,
            say=say,
            target=target,
            weapon=weapon,
            option=option,
            second_target=second_target,
            push=push,
            advance=advance,
            modifier=modifier,
        )
        await CommandContext.of(interaction).act(command, rolled)

    @app_commands.command(description="Move, or change how you stand")
    @options(
        to=("A place, a fighter to close with, or away", suggest.destinations),
        pace=("How you go", dungeons.paces),
        face=("Which way to look at the end", suggest.directions),
        stance=("Drop or get up", suggest.from_rules("stance")),
        climb="Feet of rope or ladder",
        spend="Movement that the DN charges for something else",
        more="Keep your movement open for another move",
        alone="While exploring, scout without the rest of the Party",
    )
    async def move(
        self,
        interaction: discord.Interaction,
        to: str = "",
        pace: str = "",
        face: str = "",
        stance: str = "",
        climb: app_commands.Range[int, 0, 9999] = 0,
        more: bool = False,
        spend: app_commands.Range[int, 0, 99] = 0,
        say: str = "",
        as_: str = "",
        alone: bool = False,
    ) -> None:
        command = commands.Move(
            actor=as_,
            say=say,
            to=to,
            pace=pace,
            face=face,
            stance=stance,
            climb=climb,
            spend=spend,
            more=more,
            alone=alone,
        )
        await CommandContext.of(interaction).act(command)

    @app_commands.command(description="Give up your attack to ward off two opponents")
    @options(against=("One or two opponents; the first two to attack if left out", suggest.opponents))
    async def defend(self, interaction: discord.Interaction, against: str = "", say: str = "", as_: str = "") -> None:
        await CommandContext.of(interaction).act(commands.Defend(actor=as_, say=say, against=against))

    @app_commands.command(description="Cast a spell, or use a wand or scroll")
    @options(
        spell=("What to cast", suggest.with_odds(commands.Cast, "spell", suggest.from_rules("spell"))),
        target=(
            "On whom; for an area, a hex will do",
            suggest.with_odds(commands.Cast, "target", with_hexes("spell", suggest.fighters_in_sight)),
        ),
        push=_PUSH_OPTION,
    )
    async def cast(
        self,
        interaction: discord.Interaction,
        spell: str,
        target: str = "",
        push: str = "",
        modifier: Modifier = 0,
        say: str = "",
        as_: str = "",
        rolled: str = "",
    ) -> None:
        command = commands.Cast(actor=as_, say=say, spell=spell, target=target, push=push, modifier=modifier)
        await CommandContext.of(interaction).act(command, rolled)

    @app_commands.command(description="Anything that is not fighting: a potion, reloading, a door")
    @options(
        action=("What to do", suggest_manage_actions),
        target=("For whom, if not yourself", suggest.fighters_in_sight),
        item=("With what", suggest_manage_items),
        note="What it is, in your own words",
        check=("A capability to check, if the DN wants one", suggest.capabilities),
        at=("The hex of a door, loot or feature; the one in reach if left out", dungeons.things_to_work),
    )
    async def manage(
        self,
        interaction: discord.Interaction,
        action: str,
        target: str = "",
        item: str = "",
        note: str = "",
        check: str = "",
        modifier: Modifier = 0,
        say: str = "",
        as_: str = "",
        rolled: str = "",
        at: str = "",
    ) -> None:
        command = commands.Manage(
            actor=as_,
            say=say,
            action=action,
            target=target,
            item=item,
            note=note,
            check=check,
            modifier=modifier,
            at=at,
        )
        await CommandContext.of(interaction).act(command, rolled)

    @app_commands.command(description="Say something in character")
    @options(say="What you say", fast_talk="Try to talk the other side into a truce")
    async def parley(
        self, interaction: discord.Interaction, say: str, fast_talk: bool = False, as_: str = "", rolled: str = ""
    ) -> None:
        await CommandContext.of(interaction).act(commands.Parley(actor=as_, say=say, fast_talk=fast_talk), rolled)

    @app_commands.command(description="Do nothing more for now")
    @options(until=("For how long", suggest.spans))
    async def done(self, interaction: discord.Interaction, until: str = "", say: str = "", as_: str = "") -> None:
        await CommandContext.of(interaction).act(commands.Done(actor=as_, say=say, until=until))

    @app_commands.command(description="Give your orders ahead of time, in private. With no options, see or tap them")
    @options(
        move=("A place, a fighter to close with, nearest or away", suggest.destinations),
        strike=("Whom to attack", with_hexes("weapon", suggest.planned_targets)),
        option=("A special way to attack", suggest.from_rules("option")),
        cast=("A spell to cast instead", suggest.from_rules("spell")),
        otherwise=("What to do if you do not attack; hold to let your strike go", _suggest_fallbacks),
        standing="Repeat it every round",
        clear="Drop your plan",
        weapon=("The one that suits, if left out", suggest.from_rules("weapon")),
        target=("For whom the spell, or the action under otherwise, is", with_hexes("cast", suggest.fighters_in_sight)),
    )
    async def plan(
        self,
        interaction: discord.Interaction,
        move: str = "",
        strike: str = "",
        option: str = "",
        cast: str = "",
        otherwise: str = "",
        standing: bool = False,
        clear: bool = False,
        weapon: str = "",
        target: str = "",
        say: str = "",
        as_: str = "",
    ) -> None:
        ctx = CommandContext.of(interaction)
        plan = Plan(
            move=move,
            strike=strike,
            option=option,
            cast=cast,
            otherwise=otherwise,
            standing=standing,
            weapon=weapon,
            target=target,
        )
        has_orders = plan != Plan()
        if clear and has_orders:
            raise Refusal("Either clear the plan or give a new one, which replaces the old. Leave one of them out.")
        if clear or has_orders:
            await ctx.act(commands.SetPlan(actor=as_, say=say, plan=None if clear else plan))
            return
        encounter = await ctx.service.encounters.require(ctx.caller)
        fighter = actors.find_actor(encounter.system, encounter.fight, ctx.caller.seat, as_)
        await show_planner(ctx, encounter, fighter)

    @app_commands.command(description="Take back your last step. The DN can take back any")
    async def undo(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        await ctx.reply_with_step(await ctx.service.encounters.undo(ctx.caller))
