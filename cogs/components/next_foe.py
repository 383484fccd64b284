"""Moves the DN on from one fighter's panel to the next, so that a side can be played without going back each time."""

from functools import partial

from bot.chat.context import CommandContext
from bot.chat.panels import crowds, dn_panel, fighter_panel
from bot.chat.post import Post
from bot.rules.common import actors
from bot.rules.state import Fighter
from bot.service.steps import Step


async def next_dn_panel(ctx: CommandContext, step: Step) -> Post:
    """Return the panel for the DN after their step: the next awaited fighter's, or else the DN's own."""
    encounter = step.encounter
    fighter = _next_fighter(step)
    if fighter is None:
        library = await ctx.service.libraries.for_dn(ctx.caller, encounter)
        return await dn_panel.build_without_stalling(encounter, library)
    library = await ctx.service.library_of(encounter)
    return await crowds.work_out(encounter.fight, partial(fighter_panel.build, encounter, fighter, ctx.user, library))


def _next_fighter(step: Step) -> Fighter | None:
    """Return the DN's fighter that made the step if it is still awaited, and otherwise their first that is."""
    fight = step.encounter.fight
    awaited: list[Fighter] = [
        fighter for fighter in actors.awaited(step.encounter.system, fight) if fight.controller(fighter) == fight.dn
    ]
    actor_name = next((event.who for event in step.events if event.who), "")
    for fighter in awaited:
        if fighter.name == actor_name:
            return fighter
    return awaited[0] if awaited else None
