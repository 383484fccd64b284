"""Fighting by taps: the board's buttons and the panels that they open."""

from collections.abc import Callable

from bot.chat import controls
from bot.chat.context import CommandContext
from bot.chat.panels import acting, directing, joining, planning, stepping
from bot.chat.post import Post, note, refusal_post
from bot.rules import commands as c
from bot.rules import prompt
from bot.rules.common import actors
from bot.rules.parsing import Library
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.service.steps import Encounter
from cogs.context import library_of, system_in_use
from cogs.looking import usual_fighter, with_picture
from cogs.taps import StaleComponent, Tap, on_tap


async def current_choices(ctx: CommandContext, encounter: Encounter | None) -> Post:
    if encounter is None or encounter.fight.ended:
        return joining.lobby(await system_in_use(ctx))
    fight, library = encounter.fight, await library_of(ctx, encounter)
    fighter = usual_fighter(encounter, ctx.user)
    waiting = [f for f in actors.awaited(encounter.system, fight) if fight.person(f) == ctx.user]
    if ctx.user == fight.dn and len(waiting) != 1:
        return directing.panel(encounter, library)
    if fighter is None:
        return joining.seats(encounter, await ctx.service.characters.mine(ctx.caller))
    return acting.panel(encounter, fighter, ctx.user, library)


async def explain_passed(ctx: CommandContext, refusal: Refusal) -> None:
    post = await current_choices(ctx, await ctx.service.encounters.find(ctx.caller))
    post.embeds.insert(0, refusal_post(Refusal(f"{refusal} Here is what you can do now.")).embeds[0])
    await ctx.private(post)


async def take_step(
    tap: Tap, choose: Callable[[Encounter, Library], c.Command], *, directing_on: bool = False, token: str = ""
) -> None:
    """Make the step, and turn the panel into what its member can do next."""
    ctx = tap.ctx
    library = await library_of(ctx, await tap.encounter())

    def order(encounter: Encounter) -> c.Command:
        tap.vet_fight(encounter)
        return choose(encounter, library)

    ctx.once(token or tap.id)
    step = await ctx.service.encounters.act(ctx.caller, order)
    after, fight = step.encounter, step.encounter.fight
    panel = note("Done. The board shows what comes next.")
    if directing_on and not fight.ended:
        panel = directing.panel(after, library)
    elif any(fight.person(f) == ctx.user for f in actors.awaited(after.system, fight)):
        panel = await current_choices(ctx, after)
    await ctx.tell(step, panel)


@on_tap("act")
async def act(tap: Tap) -> None:
    encounter = await tap.encounter()
    tap.vet_window(encounter)
    await tap.ctx.private(await current_choices(tap.ctx, encounter))


@on_tap("done")
async def done(tap: Tap) -> None:
    def order(encounter: Encounter) -> c.Command:
        tap.vet_window(encounter)
        return c.Done()

    await tap.encounter()
    await tap.ctx.act(order)


@on_tap("undo")
async def undo(tap: Tap) -> None:
    await tap.ctx.tell(await tap.ctx.service.encounters.undo(tap.ctx.caller, tap.vet_window))


async def _show_fighter(tap: Tap, key: str = "", page: int = 0) -> None:
    encounter = await tap.encounter()
    fighter = tap.fighter(encounter, key)
    await tap.ctx.panel(acting.panel(encounter, fighter, tap.ctx.user, await library_of(tap.ctx, encounter), page))


@on_tap("as")
async def act_as(tap: Tap) -> None:
    await _show_fighter(tap, tap.value)


@on_tap("page")
async def turn_page(tap: Tap) -> None:
    await _show_fighter(tap, page=tap.number(4))


@on_tap("do")
async def do(tap: Tap) -> None:
    def choose(encounter: Encounter, library: Library) -> c.Command:
        fighter = tap.fighter(encounter)
        offered = prompt.offers(encounter.fight, fighter, tap.ctx.user, library)
        command = next((offer.command for offer in offered if controls.key(offer.command) == tap.value), None)
        if command is None:
            raise StaleComponent
        return command

    await take_step(tap, choose)


@on_tap("finish")
async def finish(tap: Tap) -> None:
    def choose(encounter: Encounter, library: Library) -> c.Command:
        return c.Done(actor=tap.fighter(encounter).name, until=encounter.system.turns.spans[bool(tap.number(4))])

    await take_step(tap, choose)


@on_tap("speak")
async def speak(tap: Tap) -> None:
    encounter = await tap.encounter()
    await tap.ctx.form(
        controls.form("Speak", "What you say", "", "", "said", *controls.turn(encounter, tap.fighter(encounter)))
    )


@on_tap("said")
async def said(tap: Tap) -> None:
    # Typing takes a while, and speech is always accepted, so a later window does not spoil it.
    await take_step(tap, lambda encounter, _: c.Parley(actor=tap.fighter(encounter, fresh=False).name, say=tap.value))


@on_tap("step")
async def step(tap: Tap) -> None:
    encounter = await tap.encounter()
    if not encounter.fight.options["map"]:
        raise StaleComponent
    post, scene = stepping.panel(encounter, tap.fighter(encounter), tap.ctx.user, tap.arguments[4])
    await with_picture(tap.ctx, post, encounter, scene)


@on_tap("go")
async def go(tap: Tap) -> None:
    await take_step(tap, lambda encounter, _: stepping.command(tap.fighter(encounter), tap.arguments[4]))


async def show_planner(
    ctx: CommandContext, encounter: Encounter, fighter: Fighter, standing: int = 0, fallback: int = 0, page: int = 0
) -> None:
    await ctx.panel(
        planning.panel(encounter, fighter, await library_of(ctx, encounter), bool(standing), fallback, page)
    )


@on_tap("plan")
async def plan(tap: Tap) -> None:
    encounter = await tap.encounter()
    if fighter := usual_fighter(encounter, tap.ctx.user):
        await show_planner(tap.ctx, encounter, fighter)
    else:
        await tap.ctx.private(await current_choices(tap.ctx, encounter))


# A plan is for later, so its controls outlive the window in which they were made.
@on_tap("planner")
async def planner(tap: Tap) -> None:
    encounter = await tap.encounter()
    await show_planner(tap.ctx, encounter, tap.fighter(encounter, fresh=False), *map(tap.number, (4, 5, 6)))


@on_tap("otherwise")
async def otherwise(tap: Tap) -> None:
    encounter = await tap.encounter()
    await show_planner(tap.ctx, encounter, tap.fighter(encounter, fresh=False), tap.number(4), int(tap.value))


@on_tap("setplan")
async def set_plan(tap: Tap) -> None:
    def choose(encounter: Encounter, library: Library) -> c.Command:
        offered = planning.plans(
            encounter, tap.fighter(encounter, fresh=False), library, bool(tap.number(4)), tap.number(5)
        )
        if tap.value not in offered:
            raise StaleComponent
        return offered[tap.value][1]

    await take_step(tap, choose)


@on_tap("unplan")
async def unplan(tap: Tap) -> None:
    await take_step(tap, lambda encounter, _: c.SetPlan(actor=tap.fighter(encounter, fresh=False).name, plan=None))


async def show_dn_panel(ctx: CommandContext, encounter: Encounter, page: int = 0) -> None:
    if ctx.user != encounter.fight.dn:
        raise Refusal("That panel is the DN's. Tap Join or Act for your own.")
    await ctx.panel(directing.panel(encounter, await library_of(ctx, encounter), page))


@on_tap("dn")
async def dn_panel(tap: Tap) -> None:
    await show_dn_panel(tap.ctx, await tap.encounter(), tap.number(2))


@on_tap("flow")
async def flow(tap: Tap) -> None:
    def choose(encounter: Encounter, library: Library) -> c.Command:
        tap.vet_window(encounter)
        return directing.FLOW[tap.arguments[3]]

    await take_step(tap, choose, directing_on=True)


@on_tap("order")
@on_tap("add")
async def order(tap: Tap) -> None:
    def choose(encounter: Encounter, library: Library) -> c.Command:
        offered = directing.monsters(library)
        if tap.value not in offered:
            tap.vet_window(encounter)
            offered = directing.orders(encounter)
        if tap.value not in offered:
            raise StaleComponent
        return offered[tap.value][1]

    await take_step(tap, choose, directing_on=True)


@on_tap("unhide")
async def unhide(tap: Tap) -> None:
    await take_step(tap, lambda encounter, _: c.Reveal(target=tap.fighter(encounter).name))
