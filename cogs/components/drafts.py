"""Handles the list of a DN's drafts, and a draft's own buttons. Its menus are handled as any DN's panel's are."""

from dataclasses import replace

from bot.chat import draft_panel, form_fields, menu_values, style
from bot.chat.context import CommandContext
from bot.chat.draft_reply import show_draft
from bot.chat.ids import drafts as draft_ids
from bot.chat.markup import escape
from bot.chat.post import Upload, embed_post, refusal_post
from bot.rules.text import join_words
from bot.service import draft_files, preparing, starting
from bot.service.errors import NoDraft, UnreadableFight
from bot.service.starting import StartRequest
from cogs.components.dn_panel import start_fight
from cogs.components.dn_tools import forecast_in_panel
from cogs.routing import Tap, on_tap

_MAX_LOSSES_SHOWN = 5


async def prepare(ctx: CommandContext, request: StartRequest) -> None:
    """Show the member's draft of the request's name, which is made if they have none."""
    await _open(ctx, await preparing.prepare(ctx.service, ctx.caller, request))


async def _open(ctx: CommandContext, draft_id: int) -> None:
    """Show a draft's panel, or for a damaged one the way to be rid of it."""
    try:
        draft = await ctx.service.drafts.require(ctx.caller, draft_id)
    except UnreadableFight as error:
        await ctx.show_panel(replace(refusal_post(error), rows=[[draft_panel.delete_button(draft_id)]]))
        return
    heading = ""
    if starting.find_built_in(draft.fight.name):
        heading = "-# A built-in scenario has this name too. For you, the name means this draft."
    await show_draft(ctx, draft, heading=heading)


async def _show_list(ctx: CommandContext, heading: str = "") -> None:
    await ctx.show_panel(
        replace(draft_panel.list_panel(await ctx.service.drafts.list_own(ctx.caller)), content=heading)
    )


@on_tap(draft_ids.DraftList)
async def list_drafts(tap: Tap[draft_ids.DraftList]) -> None:
    await _show_list(tap.ctx)


@on_tap(draft_ids.DraftMenu)
async def open_draft(tap: Tap[draft_ids.DraftMenu]) -> None:
    if not tap.value.isdecimal():
        raise NoDraft
    await _open(tap.ctx, int(tap.value))


@on_tap(draft_ids.NewDraft)
async def open_new_draft_form(tap: Tap[draft_ids.NewDraft]) -> None:
    fields = draft_panel.new_draft_fields(await tap.ctx.service.system_in_use(tap.ctx.caller))
    await tap.ctx.open_form(form_fields.build_form("New draft", fields, draft_ids.NewDraftForm()))


@on_tap(draft_ids.NewDraftForm)
async def make_draft(tap: Tap[draft_ids.NewDraftForm]) -> None:
    answers = form_fields.read_answers(tap.ctx.interaction)
    source = menu_values.parse_start_choice(answers.text("source"))
    if isinstance(source, menu_values.Scenario):
        request = StartRequest(name=answers.text("name"), scenario=source.key, is_built_in=True)
    else:
        request = StartRequest(name=answers.text("name"), rules=source.rules)
    await prepare(tap.ctx, request)


@on_tap(draft_ids.StartDraft)
async def start_draft(tap: Tap[draft_ids.StartDraft]) -> None:
    await tap.ctx.service.drafts.require_entry(tap.ctx.caller, tap.id.draft)
    await start_fight(tap.ctx, StartRequest(draft=tap.id.draft))


@on_tap(draft_ids.ForecastDraft)
async def forecast_draft(tap: Tap[draft_ids.ForecastDraft]) -> None:
    ctx = tap.ctx
    draft = await ctx.service.drafts.require(ctx.caller, tap.id.draft)
    await forecast_in_panel(ctx, draft)


@on_tap(draft_ids.ExportDraft)
async def export_draft(tap: Tap[draft_ids.ExportDraft]) -> None:
    ctx = tap.ctx
    draft = await ctx.service.drafts.require(ctx.caller, tap.id.draft)
    export = await draft_files.export_draft(ctx.service, ctx.caller, draft)
    lines = ["/encounter start and /encounter prepare read this scenario. It holds your secrets."]
    if export.refusal:
        lines = [f"⚠️ This scenario will be refused until it is mended: {escape(export.refusal)}"]
    elif export.losses:
        lost = join_words(map(escape, export.losses), most=_MAX_LOSSES_SHOWN)
        lines.append(f"⚠️ It cannot hold all that has been done to {lost}, such as an order.")
    uploads = [Upload(draft_files.SCENARIO_NAME, export.scenario)]
    if export.saved_draft:
        lines.append("draft.json holds the draft exactly as it is, and is read too, but is not for editing.")
        uploads.append(Upload("draft.json", export.saved_draft))
    post = embed_post("\n".join(lines), draft_panel.title(draft.fight.name), style.DRAFT)
    post.uploads = uploads
    await ctx.send_files(post)


@on_tap(draft_ids.DeleteDraft)
async def delete_draft(tap: Tap[draft_ids.DeleteDraft]) -> None:
    ctx = tap.ctx
    if tap.id.is_confirmed:
        entry = await ctx.service.drafts.delete(ctx.caller, tap.id.draft)
        await _show_list(ctx, f"**{escape(entry.name)}** is deleted.")
    else:
        entry = await ctx.service.drafts.require_entry(ctx.caller, tap.id.draft)
        await ctx.show_panel(draft_panel.delete_question(entry))
