"""Handles the buttons with which a party is made, looked at, rested and left, and a member's menu of checks."""

from dataclasses import replace

from bot.chat import component_ids as ids
from bot.chat import form_fields
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.form_fields import TextBox
from bot.chat.ids import party as party_ids
from bot.chat.panels import party_page
from bot.chat.post import embed_post
from bot.rules.commands import Command
from bot.rules.models import Library
from bot.rules.party import commands, upkeep
from bot.service import fighters, permissions
from bot.service.parties import DEFAULT_NAME
from bot.service.steps import Encounter
from cogs.components.choices import reply_from_panel, take_step
from cogs.dice import reply_with_check
from cogs.routing import Tap, find_by_key, on_tap


async def make_party(ctx: CommandContext, rules: str, name: str) -> None:
    """Make a party in the member's channel, and show them their panel as its DN."""
    ctx.require_board_here()
    system = await ctx.service.system_in_use(ctx.caller, rules)
    await reply_from_panel(ctx, await ctx.service.parties.create(ctx.caller, system, name), from_dn_panel=True)


@on_tap(party_ids.MakeParty)
async def open_party_form(tap: Tap[party_ids.MakeParty]) -> None:
    ctx = tap.ctx
    ctx.require_board_here()
    permissions.require_can_make_party(ctx.caller, await ctx.service.campaigns.get(ctx.caller.guild))
    system = await ctx.service.system_in_use(ctx.caller, tap.id.rules)
    hint = f"It plays by the {system.title} rules. With no name it is {DEFAULT_NAME}"
    fields = [TextBox("name", "Name", hint, required=False)]
    await ctx.open_form(form_fields.build_form("Make a party", fields, party_ids.PartyForm(system.key)))


@on_tap(party_ids.PartyForm)
async def submit_party_form(tap: Tap[party_ids.PartyForm]) -> None:
    await make_party(tap.ctx, tap.id.rules, tap.value)


@on_tap(party_ids.PartyPage)
async def show_page(tap: Tap[party_ids.PartyPage]) -> None:
    await tap.ctx.show_panel(*party_page.build(await tap.encounter(), tap.ctx.user))


@on_tap(party_ids.JoinParty)
async def join(tap: Tap[party_ids.JoinParty]) -> None:
    ctx = tap.ctx
    encounter = await tap.encounter()
    character = await ctx.service.characters.require(ctx.caller, tap.id.character)
    command = replace(await fighters.join_command(ctx.service, ctx.caller, encounter, character), to_party=True)
    await take_step(tap, lambda encounter, library: command, token=str(ctx.caller.interaction))


@on_tap(party_ids.RestParty)
async def rest(tap: Tap[party_ids.RestParty]) -> None:
    def choose(encounter: Encounter, library: Library) -> Command:
        tap.require_same_window(encounter)
        return commands.Rest()

    ctx = tap.ctx
    encounter = await tap.encounter()
    fight = encounter.fight
    must_ask = ctx.user != fight.dn and not tap.id.is_confirmed
    if must_ask and upkeep.can_rest_party(fight, ctx.user):
        await ctx.show_panel(party_page.rest_question(encounter))
    else:
        await take_step(tap, choose)


@on_tap(party_ids.LeaveParty)
async def leave(tap: Tap[party_ids.LeaveParty]) -> None:
    ctx = tap.ctx

    def choose(encounter: Encounter, library: Library) -> Command:
        own_names = [member.name for member in party_page.own_characters(encounter.fight, ctx.user)]
        return commands.LeaveParty(name=find_by_key(own_names, tap.id.fighter))

    encounter = await tap.encounter()
    if tap.id.fighter or not party_page.own_characters(encounter.fight, ctx.user):
        await take_step(tap, choose, token=str(ctx.caller.interaction))
    else:
        await ctx.show_panel(party_page.leave_question(encounter, ctx.user))


@on_tap(party_ids.DisbandParty)
async def disband(tap: Tap[party_ids.DisbandParty]) -> None:
    def choose(encounter: Encounter, library: Library) -> Command:
        tap.require_same_window(encounter)
        return commands.Disband()

    encounter = await tap.encounter()
    permissions.require_can_open_dn_panel(tap.ctx.caller, encounter.fight)
    if tap.id.is_confirmed:
        await take_step(tap, choose)
    else:
        await tap.ctx.show_panel(party_page.disband_question(encounter))


@on_tap(party_ids.CheckMenu)
async def check(tap: Tap[party_ids.CheckMenu]) -> None:
    """Roll a check as `/check` does. The panel goes, since the result and the board land beneath it."""
    ctx = tap.ctx
    encounter = await tap.encounter()
    fighter = tap.fighter(encounter, fresh=False)
    capability = find_by_key(encounter.system.sheets.check_names(fighter), tap.value)
    result = await ctx.service.rolls.check(ctx.caller, fighter.name, capability, modifier=0)
    await ctx.show_panel(embed_post("Rolled.", rows=[[button("Act", ids.Act.for_fight(encounter))]]))
    await reply_with_check(ctx, result)
    await ctx.private.close_panel()
