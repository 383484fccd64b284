"""Handles the plan panel. A plan is for later, so its components outlive the window in which they were made."""

from functools import partial

from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.panels import crowds, plan_panel
from bot.rules.commands import Command, SetPlan
from bot.rules.models import Library
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.service.errors import StaleComponent
from bot.service.steps import Encounter
from cogs.components.choices import current_choices, default_fighter, take_step
from cogs.routing import Tap, on_tap


async def show_planner(
    ctx: CommandContext,
    encounter: Encounter,
    fighter: Fighter,
    *,
    standing: bool = False,
    fallback: int = 0,
    page: int = 0,
) -> None:
    """Show a fighter's plan panel, with the settings that `component_ids.Planner` describes."""
    if not encounter.fight.has_turns:
        raise Refusal("A plan is for a round of a fight, and the party is not fighting. Tap Act to do something now.")
    library = await ctx.service.library_of(encounter)
    build = partial(plan_panel.build, encounter, fighter, library, standing, fallback, page)
    await ctx.show_panel(await crowds.work_out(encounter.fight, build))


@on_tap(ids.Plan)
async def open_planner(tap: Tap[ids.Plan]) -> None:
    encounter = await tap.encounter()
    if fighter := default_fighter(encounter, tap.ctx.user):
        await show_planner(tap.ctx, encounter, fighter)
    else:
        await tap.ctx.show_panel(await current_choices(tap.ctx, encounter))


@on_tap(ids.Planner)
async def update_planner(tap: Tap[ids.Planner]) -> None:
    encounter = await tap.encounter()
    fighter = tap.fighter(encounter, fresh=False)
    await show_planner(
        tap.ctx, encounter, fighter, standing=tap.id.standing, fallback=tap.id.fallback, page=tap.id.page
    )


@on_tap(ids.Fallback)
async def choose_fallback(tap: Tap[ids.Fallback]) -> None:
    encounter = await tap.encounter()
    fighter = tap.fighter(encounter, fresh=False)
    await show_planner(tap.ctx, encounter, fighter, standing=tap.id.standing, fallback=int(tap.value))


@on_tap(ids.SetPlan)
async def set_plan(tap: Tap[ids.SetPlan]) -> None:
    def choose(encounter: Encounter, library: Library) -> Command:
        fighter = tap.fighter(encounter, fresh=False)
        command = plan_panel.find_command(encounter, fighter, library, tap.id.standing, tap.id.fallback, tap.value)
        if command is None:
            raise StaleComponent
        return command

    await take_step(tap, choose)


@on_tap(ids.ClearPlan)
async def clear_plan(tap: Tap[ids.ClearPlan]) -> None:
    def choose(encounter: Encounter, library: Library) -> Command:
        return SetPlan(actor=tap.fighter(encounter, fresh=False).name, plan=None)

    await take_step(tap, choose)
