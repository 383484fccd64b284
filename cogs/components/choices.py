"""What the handlers share: making a step from a panel, and showing a member what they can do next."""

from collections.abc import Callable

from bot.chat.component_ids import FightComponent
from bot.chat.context import CommandContext
from bot.chat.panels import acting, directing, joining
from bot.chat.post import Post, note, refusal_post
from bot.rules.commands import Command
from bot.rules.common import actors
from bot.rules.parsing import Library
from bot.rules.refusal import Refusal
from bot.service.steps import Encounter
from cogs.looking import usual_fighter
from cogs.routing import Tap


def _count_awaited(encounter: Encounter, user: int) -> int:
    """Return how many of a member's fighters the fight is waiting for."""
    fight = encounter.fight
    return sum(fight.controller(fighter) == user for fighter in actors.awaited(encounter.system, fight))


async def current_choices(ctx: CommandContext, encounter: Encounter | None) -> Post:
    """Return the panel that suits the member now: fights to start, the DN's panel, seats, or their fighter's panel."""
    if encounter is None or encounter.fight.ended:
        return joining.lobby(await ctx.service.system_in_use(ctx.caller))
    library = await ctx.service.library_of(encounter)
    if ctx.user == encounter.fight.dn and _count_awaited(encounter, ctx.user) != 1:
        return directing.panel(encounter, library)
    fighter = usual_fighter(encounter, ctx.user)
    if fighter is None:
        return joining.seats(encounter, await ctx.service.characters.mine(ctx.caller))
    return acting.panel(encounter, fighter, ctx.user, library)


async def explain_stale(ctx: CommandContext, refusal: Refusal) -> None:
    """Answer a stale or repeated tap with its refusal, above what the member can do instead."""
    post = await current_choices(ctx, await ctx.service.encounters.find(ctx.caller))
    post.embeds.insert(0, refusal_post(Refusal(f"{refusal} Here is what you can do now.")).embeds[0])
    await ctx.private(post)


async def take_step(
    tap: Tap[FightComponent],
    choose: Callable[[Encounter, Library], Command],
    *,
    from_dn_panel: bool = False,
    token: str = "",
) -> None:
    """Make a step, and turn the tapped panel into what its member can do next.

    `choose` returns the command. It runs while the fight is locked, so what it checks still holds when the command is
    applied. A member makes at most one step with each `token`, which defaults to the component's id.
    """
    ctx = tap.ctx
    library = await ctx.service.library_of(await tap.encounter())

    def order(encounter: Encounter) -> Command:
        tap.require_same_fight(encounter)
        return choose(encounter, library)

    ctx.once(token or tap.custom_id)
    step = await ctx.service.encounters.act(ctx.caller, order)
    if from_dn_panel and not step.encounter.fight.ended:
        panel = directing.panel(step.encounter, library)
    elif _count_awaited(step.encounter, ctx.user):
        panel = await current_choices(ctx, step.encounter)
    else:
        panel = note("Done. The board shows what comes next.")
    await ctx.tell(step, panel)
