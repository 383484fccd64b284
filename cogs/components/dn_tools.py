"""Handles the DN's tools: opening a tool's form, making its command, and the tools that have no form.

A tool is not tied to a decision window, since filling in a form takes a while.
"""

from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import replace

from bot.chat import component_ids as ids
from bot.chat import dn_tools, form_fields, switch_list
from bot.chat.context import CommandContext
from bot.chat.dn_tools import Situation, Tool
from bot.chat.dn_tools.table import switch_tool_key
from bot.chat.draft_reply import show_draft
from bot.chat.forecast import describe_matchup, forecast_post, room_question, room_rows
from bot.chat.form_fields import Answers, TextBox
from bot.chat.ids.building import ForecastRoom
from bot.chat.panels import dn_panel
from bot.chat.post import Upload, embed_post, refusal_post
from bot.rules.api import AnyFight
from bot.rules.commands import Admit, Command
from bot.rules.dungeon import forecasting
from bot.rules.models import Library
from bot.rules.refusal import Refusal
from bot.service import exporting, permissions, preparing
from bot.service.errors import StaleComponent
from bot.service.starting import StartRequest
from bot.service.steps import Encounter
from cogs.components.choices import take_step
from cogs.routing import Tap, find_by_key, on_tap


async def dn_encounter(tap: Tap[ids.FightComponent]) -> Encounter:
    """Return the component's fight, or refuse a member who is not its DN, as its last one may not be."""
    encounter = await tap.encounter()
    permissions.require_can_open_dn_panel(tap.ctx.caller, encounter.fight)
    return encounter


async def _situation(ctx: CommandContext, encounter: Encounter, page: int = 0) -> Situation:
    return Situation(encounter.fight, await ctx.service.libraries.for_dn(ctx.caller, encounter), page)


def _require_tool(situation: Situation, key: str) -> Tool:
    tool = dn_tools.find_tool(situation, key)
    if tool is None:
        raise StaleComponent
    return tool


# Tools with a form


@on_tap(ids.ToolMenu)
async def use_tool(tap: Tap[ids.ToolMenu]) -> None:
    encounter = await dn_encounter(tap)
    if handler := _TOOLS_WITHOUT_FORM.get(tap.value):
        await handler(tap, encounter)
    else:
        await _open_form(tap.ctx, encounter, tap.value, tap.id.page)


async def _open_form(ctx: CommandContext, encounter: Encounter, key: str, page: int = 0) -> None:
    situation = await _situation(ctx, encounter, page)
    tool = _require_tool(situation, key)
    assert tool.form is not None, f"The tool {key} needs a form, or a handler."
    form_id = ids.ToolForm.for_panel(encounter, tool=key)
    title = f"Draft: {tool.label}" if encounter.row.is_draft else tool.label
    await ctx.open_form(form_fields.build_form(title, tool.form.fields(situation), form_id, page))


@on_tap(ids.ToolForm)
async def submit_form(tap: Tap[ids.ToolForm]) -> None:
    encounter = await dn_encounter(tap)
    situation = await _situation(tap.ctx, encounter)
    try:
        await _make_step(tap, situation)
    except Refusal as refusal:
        # The subclasses, such as a stale tap, have answers of their own.
        if type(refusal) is not Refusal:
            raise
        # The refusal goes on the panel, so that the tool is at hand for another try.
        if encounter.row.is_draft:
            await show_draft(tap.ctx, await dn_encounter(tap), refusal=refusal)
            return
        panel = await dn_panel.build_without_stalling(await dn_encounter(tap), situation.library)
        panel.embeds = refusal_post(refusal).embeds
        await tap.ctx.show_panel(panel)


async def _make_step(tap: Tap[ids.ToolForm], situation: Situation) -> None:
    """Give the command that a form's answers make."""
    form = _require_tool(situation, tap.id.tool).form
    if form is None:
        raise StaleComponent
    typed = form_fields.read_answers(tap.ctx.interaction)
    expanded = dict(typed.by_key)
    for field in form.fields(situation):
        if isinstance(field, TextBox) and field.is_dice and typed.text(field.key):
            expanded[field.key] = [await tap.ctx.service.rolls.expand_macros(tap.ctx.caller, typed.text(field.key))]
    answers = Answers(expanded)

    def choose(encounter: Encounter, library: Library) -> Command:
        permissions.require_can_open_dn_panel(tap.ctx.caller, encounter.fight)
        current = Situation(encounter.fight, library)
        form_fields.validate_answers(form.fields(current), answers)
        return form.command(current, answers)

    await take_step(tap, choose, from_dn_panel=True)


@on_tap(ids.SwitchMenu)
async def pick_switch(tap: Tap[ids.SwitchMenu]) -> None:
    """Open the form of a switch for the DN, or tell anyone else what it does."""
    encounter = await tap.encounter()
    if tap.ctx.user == encounter.fight.dn:
        await _open_form(tap.ctx, encounter, switch_tool_key(tap.value))
        return
    switch = next((switch for switch in encounter.system.switches if switch.name == tap.value), None)
    if switch is None:
        raise StaleComponent
    post = switch_list.switches_post(encounter, for_dn=False)
    post.embeds = switch_list.explanation_post(switch, encounter.fight.options).embeds
    await tap.ctx.show_panel(post)


@on_tap(ids.LetBack)
async def let_back(tap: Tap[ids.LetBack]) -> None:
    def choose(encounter: Encounter, library: Library) -> Command:
        # This must not grant a request that the member has made since they were let back.
        if tap.value not in map(str, encounter.fight.kept_out):
            raise StaleComponent
        return Admit(member=int(tap.value))

    await dn_encounter(tap)
    await take_step(tap, choose, from_dn_panel=True)


# Tools without one


async def send_forecast(ctx: CommandContext, fight: AnyFight, matchup: str = "", room: str = "") -> None:
    """Reply with a forecast, which is brought up to date as more fights are played. The service checks who may ask.

    `matchup` is as for `forecast_post`, and `room` is as it was typed.
    """
    chosen = await ctx.service.forecasts.choose_fight(ctx.caller, fight, room)
    room_name = forecasting.find_room(fight, room).name if room else ""
    async with aclosing(ctx.service.forecasts.run(ctx.caller, chosen, is_started=not matchup)) as progress:
        tally = await anext(progress)
        await ctx.send_private(forecast_post(chosen, tally, done=False))
        async for tally in progress:
            await ctx.edit_reply(forecast_post(chosen, tally, done=False))
    await ctx.edit_reply(forecast_post(chosen, tally, done=True, matchup=matchup, room=room_name))


async def forecast_in_panel(ctx: CommandContext, encounter: Encounter, room: str = "", page: int = 0) -> None:
    """Turn the DN's panel into a forecast, so that its progress is where the DN is looking.

    In a dungeon it offers the rooms, on this page of their menu, and with nobody awake it first asks for one.
    """
    fight = encounter.fight
    if not room and forecasting.needs_room(fight) and forecasting.foes_by_room(fight):
        await ctx.show_panel(room_question(encounter))
        return
    matchup = ""
    if encounter.row.is_draft:
        # The party is that of the channel, and not of the draft at which the tap may be aimed.
        line_up = await preparing.line_up(ctx.service, replace(ctx.caller, place=0), StartRequest(draft=encounter.id))
        fight = line_up.fight
        matchup = describe_matchup(line_up)
    rows = room_rows(encounter, page)
    await ctx.show_panel(embed_post("Playing the fight out, many times…", "Forecast", rows=rows))
    try:
        fight = await ctx.service.forecasts.choose_fight(ctx.caller, fight, room)
        async with aclosing(ctx.service.forecasts.run(ctx.caller, fight, is_started=not matchup)) as progress:
            async for tally in progress:
                await ctx.edit_reply(replace(forecast_post(fight, tally, done=False), rows=rows))
        result = forecast_post(fight, tally, done=True, matchup=matchup, room=room)
    except Refusal as refusal:
        result = refusal_post(refusal)
    await ctx.edit_reply(replace(result, rows=rows))


@on_tap(ForecastRoom)
async def forecast_room(tap: Tap[ForecastRoom]) -> None:
    encounter = await dn_encounter(tap)
    if tap.value:
        room = find_by_key(forecasting.foes_by_room(encounter.fight), tap.value)
        await forecast_in_panel(tap.ctx, encounter, room, tap.id.page)
    else:
        await tap.ctx.show_panel(room_question(encounter, tap.id.page))


async def send_export(ctx: CommandContext) -> None:
    """Reply with the fight's log as the member may know it, and for its DN with a file to resume it from."""
    export = await exporting.export_fight(ctx.service, ctx.caller)
    uploads = [Upload("log.txt", export.log)]
    if export.is_too_large_to_save:
        text = "The log, with your secrets. The fight is too large to save for resuming: remove some fighters."
    elif export.saved_fight is None:
        text = "The fight's log, as you may know it."
    else:
        text = "The log, and a file that /encounter start resumes from. Both hold your secrets."
        uploads.append(Upload("fight.json", export.saved_fight))
    if export.is_log_cut:
        text += " The log is too long for one file, so its start is left out."
    post = embed_post(text)
    post.uploads = uploads
    await ctx.send_files(post)


async def _undo(tap: Tap[ids.ToolMenu], encounter: Encounter) -> None:
    """Take back the last step, unless it was made after the panel was shown. So a second tap takes back no more."""

    def require_same_step(current: Encounter) -> None:
        tap.require_same_fight(current)
        if current.row.seq != tap.id.seq:
            raise StaleComponent

    ctx = tap.ctx
    library = await ctx.service.libraries.for_dn(ctx.caller, encounter)
    step = await ctx.service.encounters.undo(ctx.caller, require_same_step)
    await ctx.reply_with_step(step, await dn_panel.build_without_stalling(step.encounter, library))


# The handler of each tool that has no form, by its key. It is called only for the DN.
_TOOLS_WITHOUT_FORM: dict[str, Callable[[Tap[ids.ToolMenu], Encounter], Awaitable[None]]] = {
    "undo": _undo,
    "switches": lambda tap, encounter: tap.ctx.show_panel(switch_list.switches_post(encounter, for_dn=True)),
    "kept_out": lambda tap, encounter: tap.ctx.show_panel(dn_panel.kept_out_panel(encounter)),
    "forecast": lambda tap, encounter: forecast_in_panel(tap.ctx, encounter),
    "export": lambda tap, encounter: send_export(tap.ctx),
}
