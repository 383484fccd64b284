"""Handles how a member takes part in a fight: `/join`, `/leave`, `/away` and `/notify`, and the buttons for joining."""

from dataclasses import replace

import discord
from discord import app_commands
from discord.ext.commands import Cog

from bot.chat import cards, menu_values
from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.markup import escape
from bot.chat.panels import joining, sheets
from bot.chat.post import embed_post
from bot.rules import commands
from bot.rules.common import actors, admission, seats
from bot.rules.refusal import Refusal
from bot.rules.text import join_words
from bot.service import fighters
from bot.service.encounters import CommandSource
from bot.service.errors import StaleComponent
from bot.service.steps import Encounter
from cogs import suggest
from cogs.components.choices import reply_from_panel
from cogs.options import options
from cogs.routing import Tap, find_by_key, on_tap


@on_tap(ids.Join)
async def open_join_menu(tap: Tap[ids.Join]) -> None:
    ctx = tap.ctx
    encounter = await tap.encounter()
    admission.require_can_join(encounter.fight, ctx.user)
    characters = await ctx.service.characters.list_owned(ctx.caller)
    held = joining.count_held(encounter, ctx.user)
    await ctx.show_panel(joining.join_panel(encounter, characters, tap.id.page, held=held, to_party=tap.id.to_party))


async def _join_command(ctx: CommandContext, encounter: Encounter, value: str) -> commands.Command:
    """Return the command for a choice from the menu of fighters to play."""
    # The rules check this too, but no ready-made character is to be made for a member who will be refused.
    admission.require_can_join(encounter.fight, ctx.user)
    choice = menu_values.parse_seat_choice(value)
    if isinstance(choice, menu_values.FreeFighter):
        return commands.Claim(name=find_by_key(seats.claimable(encounter.fight), choice.key))
    characters = ctx.service.characters
    if isinstance(choice, menu_values.OwnCharacter):
        character = await characters.require(ctx.caller, choice.id)
    else:
        member_name = ctx.interaction.user.display_name
        character = await characters.get_or_create_ready_made(ctx.caller, encounter.system, choice.kind, member_name)
    return await fighters.join_command(ctx.service, ctx.caller, encounter, character)


@on_tap(ids.Seat)
async def join_from_menu(tap: Tap[ids.Seat]) -> None:
    """Seat the member. One who brings a ready-made into a party is offered the chance to name it."""
    ctx = tap.ctx

    def require_no_new_fighter(encounter: Encounter) -> None:
        if joining.count_held(encounter, ctx.user) > tap.id.held:
            raise StaleComponent

    def choose(encounter: Encounter) -> commands.Command:
        tap.require_same_fight(encounter)
        require_no_new_fighter(encounter)
        return command

    before = await tap.encounter()
    # This is checked before the fight is locked too, so that a stale tap makes no ready-made character.
    require_no_new_fighter(before)
    command = await _join_command(ctx, before, tap.value)
    if isinstance(command, commands.Join):
        command = replace(command, to_party=tap.id.to_party)
    # The same panel may seat a member again after they have left, so it is the interaction that counts once.
    ctx.set_step_token(str(ctx.caller.interaction))
    step = await ctx.service.encounters.act(ctx.caller, choose)
    offer = None
    is_ready_made = isinstance(menu_values.parse_seat_choice(tap.value), menu_values.ReadyMade)
    if is_ready_made and isinstance(command, commands.Join):
        offer = joining.naming_offer(step.encounter, ctx.user, command.character)
    if offer:
        await ctx.reply_with_step(step, offer)
    else:
        await reply_from_panel(ctx, step)


@on_tap(ids.Admit)
async def admit(tap: Tap[ids.Admit]) -> None:
    await _answer_request(tap, commands.Admit(member=tap.id.member, request=tap.id.request))


@on_tap(ids.Decline)
async def decline(tap: Tap[ids.Decline]) -> None:
    await _answer_request(tap, commands.Decline(member=tap.id.member, request=tap.id.request, keep_out=tap.id.keep_out))


@on_tap(ids.Withdraw)
async def withdraw(tap: Tap[ids.Withdraw]) -> None:
    if tap.id.member != tap.ctx.user:
        raise Refusal("Only the member who asked can withdraw a request. The DN can decline it.")

    def choose(encounter: Encounter) -> commands.Command:
        tap.require_same_fight(encounter)
        return commands.Withdraw()

    await _act_on_notice(tap.ctx, choose)


@on_tap(ids.ReviewSheet)
async def review_sheet(tap: Tap[ids.ReviewSheet]) -> None:
    fight, fighter = fighters.preview_joiner(tap.ctx.caller, await tap.encounter(), tap.id.member)
    post = cards.sheet_post(fight, fighter, tap.ctx.user, formulas=tap.id.formulas)
    post.rows = [[sheets.formulas_button(replace(tap.id, formulas=not tap.id.formulas), showing=tap.id.formulas)]]
    await tap.ctx.show_panel(post)


async def _answer_request(tap: Tap[ids.FightComponent], command: commands.Admit | commands.Decline) -> None:
    """Give the DN's answer, in whichever window. The rules refuse anyone else, and a second answer."""

    def choose(encounter: Encounter) -> commands.Command:
        tap.require_same_fight(encounter)
        # A button that lets a member back must not grant a request that they have made since.
        if not command.request and command.member not in encounter.fight.kept_out:
            raise Refusal("That member is not kept out any more, so there is nothing to do.")
        return command

    await _act_on_notice(tap.ctx, choose)


async def _act_on_notice(ctx: CommandContext, choose: CommandSource) -> None:
    """Make the step that a button under a notice about joining calls for, and take that notice's buttons away."""
    step = await ctx.service.encounters.act(ctx.caller, choose)
    notice = ctx.interaction.message
    # A notice about several members has a row for each, and the others may still be needed.
    if notice and len(notice.components) == 1:
        await ctx.remove_tapped_controls()
    await ctx.reply_with_step(step)


async def join_fight(ctx: CommandContext, character: str, at: str = "", *, to_party: bool = False) -> None:
    """Seat the member as `fighters.join` does, or show them whom they can play."""
    result = await fighters.join(ctx.service, ctx.caller, character, at, to_party=to_party)
    if isinstance(result, fighters.AlreadyPlaying):
        fighter_names = escape(join_words(result.fighter_names))
        group = "party" if to_party else (await ctx.service.encounters.require(ctx.caller)).fight.noun
        await ctx.send_note(
            embed_post(f"You are in this {group} as {fighter_names}. Name a character to bring another.")
        )
    elif isinstance(result, fighters.MustChoose):
        held = joining.count_held(result.encounter, ctx.user)
        await ctx.show_panel(joining.join_panel(result.encounter, result.characters, held=held, to_party=to_party))
    else:
        await ctx.reply_with_step(result)


class ParticipationCommands(Cog):
    """The commands with which a member comes, goes, and is called back."""

    @app_commands.command(description="Join the fight with your character, or claim a fighter that is in it")
    @options(character=("One of yours, or a free Party fighter", suggest.joinable), at=("Where", suggest.places))
    async def join(self, interaction: discord.Interaction, character: str = "", at: str = "") -> None:
        await join_fight(CommandContext.of(interaction), character, at)

    @app_commands.command(description="Take your fighter out of the fight")
    @options(how=("In what manner", suggest.words("flee", "surrender")))
    async def leave(self, interaction: discord.Interaction, how: str = "", say: str = "", as_: str = "") -> None:
        ctx = CommandContext.of(interaction)

        def choose(encounter: Encounter) -> commands.Command:
            fight = encounter.fight
            names_a_fighter = as_ or actors.controlled_by(fight, ctx.user)
            if admission.find_request(fight, ctx.user) and not names_a_fighter:
                return commands.Withdraw()
            return commands.Leave(actor=as_, say=say, how=how)

        await ctx.act(choose)

    @app_commands.command(description="Tell the fight not to wait for you, or that you are back")
    @options(back="You are back")
    async def away(self, interaction: discord.Interaction, back: bool = False) -> None:
        await CommandContext.of(interaction).act(commands.Away(away=not back))

    @app_commands.command(description="Get a DM when a play-by-chat fight waits for you")
    @options(dm="True to get DMs, false to stop them")
    async def notify(self, interaction: discord.Interaction, dm: bool) -> None:
        ctx = CommandContext.of(interaction)
        await ctx.service.members.set_dms(ctx.caller, wanted=dm)
        await ctx.send_note(
            embed_post("I will send you a DM when you are awaited." if dm else "I will send you no DMs.")
        )
