"""Handles the DN's Build page and its forms."""

from collections.abc import Callable
from dataclasses import replace

from cachetools import TTLCache

from bot.chat import build_page, controls, form_fields
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.dn_tools import Situation
from bot.chat.dn_tools.building import FORMS, BuildForm, filled_fields, find_thing, make_command, with_answers
from bot.chat.draft_reply import step_heading
from bot.chat.ids import building as build_ids
from bot.chat.post import refusal_post
from bot.rules.dungeon.commands import Build
from bot.rules.refusal import Refusal
from bot.service import permissions
from bot.service.errors import StaleComponent
from bot.service.steps import Encounter, Step
from cogs.components.dn_tools import dn_encounter
from cogs.routing import Tap, on_tap

_RETRY_SECONDS = 15 * 60
# A form cannot be answered with a form, and a room's text is too long for a button's id. So the answers that were
# refused wait here, by the member, the fight, the form and the thing, for Try again.
_refused_answers: TTLCache[tuple[int, str, str, str], dict[str, str]] = TTLCache(maxsize=500, ttl=_RETRY_SECONDS)


def _retry_key(tap: Tap[build_ids.BuildFormComponent]) -> tuple[int, str, str, str]:
    return tap.ctx.user, tap.id.fight, tap.id.form, tap.id.thing


def _require_form(tap: Tap[build_ids.BuildFormComponent]) -> BuildForm:
    if tap.id.form not in FORMS:
        raise StaleComponent
    return FORMS[tap.id.form]


@on_tap(build_ids.BuildPage)
async def open_build_page(tap: Tap[build_ids.BuildPage]) -> None:
    await tap.ctx.show_panel(await build_page.build(tap.ctx, await dn_encounter(tap), tap.id.kind, tap.id.page))


@on_tap(build_ids.BuildMenu)
async def pick_unknown_option(tap: Tap[build_ids.BuildMenu]) -> None:
    """Every option of these menus stands for a button, and so has another handler."""
    raise StaleComponent


@on_tap(build_ids.OpenBuildForm)
async def open_form(tap: Tap[build_ids.OpenBuildForm]) -> None:
    ctx = tap.ctx
    encounter = await dn_encounter(tap)
    form = _require_form(tap)
    situation = Situation(encounter.fight, await ctx.service.libraries.for_dn(ctx.caller, encounter), tap.id.page)
    fields = filled_fields(situation, form, find_thing(situation, form, tap.id.thing))
    if tap.id.is_retry:
        fields = with_answers(fields, _refused_answers.get(_retry_key(tap), {}))
    form_id = build_ids.SendBuildForm.for_panel(encounter, form=tap.id.form, thing=tap.id.thing, page=tap.id.page)
    title = f"Draft: {form.title}" if encounter.row.is_draft else form.title
    await ctx.open_form(form_fields.build_form(title, fields, form_id, tap.id.page))


@on_tap(build_ids.SendBuildForm)
async def send_form(tap: Tap[build_ids.SendBuildForm]) -> None:
    ctx = tap.ctx
    form = _require_form(tap)
    answers = form_fields.read_answers(ctx.interaction)

    def choose(situation: Situation) -> Build:
        which = find_thing(situation, form, tap.id.thing)
        fields = filled_fields(situation, form, which)
        form_fields.validate_answers(fields, answers)
        return make_command(form, which, fields, answers)

    try:
        step = await _make_step(tap, choose)
    except Refusal as refusal:
        # The subclasses, such as a stale tap, have answers of their own.
        if type(refusal) is not Refusal:
            raise
        encounter = await dn_encounter(tap)
        _refused_answers[_retry_key(tap)] = {key: answers.text(key) for key in answers.by_key}
        retry = build_ids.OpenBuildForm.for_panel(
            encounter, form=tap.id.form, thing=tap.id.thing, page=tap.id.page, is_retry=True
        )
        buttons = [
            button("Try again", retry, style=controls.PRIMARY),
            button("Back to Build", build_ids.BuildPage.for_fight(encounter, kind=form.kind)),
        ]
        await ctx.show_panel(replace(refusal_post(refusal), rows=[buttons]))
        return
    _refused_answers.pop(_retry_key(tap), None)
    await _reply(ctx, step, form.kind)


@on_tap(build_ids.RemoveBuilt)
async def remove_thing(tap: Tap[build_ids.RemoveBuilt]) -> None:
    form = _require_form(tap)

    def choose(situation: Situation) -> Build:
        return Build(kind=form.kind, which=find_thing(situation, form, tap.id.thing), remove=True)

    await _reply(tap.ctx, await _make_step(tap, choose), form.kind)


@on_tap(build_ids.UndoBuild)
async def undo(tap: Tap[build_ids.UndoBuild]) -> None:
    """Take back the last step, unless it was made after the page was shown."""

    def require_same_step(current: Encounter) -> None:
        tap.require_same_fight(current)
        if current.row.seq != tap.id.seq:
            raise StaleComponent

    await dn_encounter(tap)
    await _reply(tap.ctx, await tap.ctx.service.encounters.undo(tap.ctx.caller, require_same_step))


async def _make_step(tap: Tap[build_ids.BuildFormComponent], choose: Callable[[Situation], Build]) -> Step:
    """Give the command that `choose` makes of the fight as it stands once it is locked."""
    ctx = tap.ctx
    library = await ctx.service.libraries.for_dn(ctx.caller, await dn_encounter(tap))

    def order(encounter: Encounter) -> Build:
        tap.require_same_fight(encounter)
        permissions.require_can_open_dn_panel(ctx.caller, encounter.fight)
        return choose(Situation(encounter.fight, library))

    ctx.set_step_token(tap.custom_id)
    return await ctx.service.encounters.act(ctx.caller, order)


async def _reply(ctx: CommandContext, step: Step, kind: str = "") -> None:
    """Tell of a step, and leave the DN on the Build page."""
    page = await build_page.build(ctx, step.encounter, kind)
    if step.encounter.row.is_draft:
        await ctx.show_panel(replace(page, content=step_heading(step, ctx.user)))
    else:
        await ctx.reply_with_step(step, page)
