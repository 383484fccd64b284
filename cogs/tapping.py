"""Fighting by taps: the board's buttons and the panels that they open."""

from collections.abc import Callable

from bot.chat import controls
from bot.chat.panels import acting, directing, joining, planning, stepping
from bot.chat.post import Post, note, refusal_post
from bot.chat.reply import Reply
from bot.rules import commands as c
from bot.rules import prompt
from bot.rules.common import control
from bot.rules.forms import Library
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.service.steps import Encounter
from cogs.context import library_of, system_in_use
from cogs.looking import usual_fighter, with_picture
from cogs.taps import Passed, Tap, on_tap


async def current_choices(reply: Reply, encounter: Encounter | None) -> Post:
    if encounter is None or encounter.fight.ended:
        return joining.lobby(await system_in_use(reply))
    fight, library = encounter.fight, await library_of(reply, encounter)
    fighter = usual_fighter(encounter, reply.user)
    waiting = [f for f in control.awaited(encounter.system, fight) if fight.person(f) == reply.user]
    if reply.user == fight.dn and len(waiting) != 1:
        return directing.panel(encounter, library)
    if fighter is None:
        return joining.seats(encounter, await reply.service.characters.mine(reply.caller))
    return acting.panel(encounter, fighter, reply.user, library)


async def explain_passed(reply: Reply, refusal: Refusal) -> None:
    post = await current_choices(reply, await reply.service.encounters.find(reply.caller))
    post.embeds.insert(0, refusal_post(Refusal(f"{refusal} Here is what you can do now.")).embeds[0])
    await reply.private(post)


async def take_step(
    tap: Tap, choose: Callable[[Encounter, Library], c.Command], *, directing_on: bool = False, token: str = ""
) -> None:
    """Make the step, and turn the panel into what its member can do next."""
    reply = tap.reply
    library = await library_of(reply, await tap.encounter())

    def order(encounter: Encounter) -> c.Command:
        tap.vet_fight(encounter)
        return choose(encounter, library)

    reply.once(token or tap.id)
    step = await reply.service.encounters.act(reply.caller, order)
    after, fight = step.encounter, step.encounter.fight
    panel = note("Done. The board shows what comes next.")
    if directing_on and not fight.ended:
        panel = directing.panel(after, library)
    elif any(fight.person(f) == reply.user for f in control.awaited(after.system, fight)):
        panel = await current_choices(reply, after)
    await reply.tell(step, panel)


@on_tap("act")
async def act(tap: Tap) -> None:
    encounter = await tap.encounter()
    tap.vet_window(encounter)
    await tap.reply.private(await current_choices(tap.reply, encounter))


@on_tap("done")
async def done(tap: Tap) -> None:
    def order(encounter: Encounter) -> c.Command:
        tap.vet_window(encounter)
        return c.Done()

    await tap.encounter()
    await tap.reply.act(order)


@on_tap("undo")
async def undo(tap: Tap) -> None:
    await tap.reply.tell(await tap.reply.service.encounters.undo(tap.reply.caller, tap.vet_window))


async def _show_fighter(tap: Tap, key: str = "", page: int = 0) -> None:
    encounter = await tap.encounter()
    fighter = tap.fighter(encounter, key)
    await tap.reply.panel(
        acting.panel(encounter, fighter, tap.reply.user, await library_of(tap.reply, encounter), page)
    )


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
        offered = prompt.offers(encounter.fight, fighter, tap.reply.user, library)
        command = next((offer.command for offer in offered if controls.key(offer.command) == tap.value), None)
        if command is None:
            raise Passed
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
    await tap.reply.form(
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
        raise Passed
    post, scene = stepping.panel(encounter, tap.fighter(encounter), tap.reply.user, tap.arguments[4])
    await with_picture(tap.reply, post, encounter, scene)


@on_tap("go")
async def go(tap: Tap) -> None:
    await take_step(tap, lambda encounter, _: stepping.command(tap.fighter(encounter), tap.arguments[4]))


async def show_planner(
    reply: Reply, encounter: Encounter, fighter: Fighter, standing: int = 0, fallback: int = 0, page: int = 0
) -> None:
    await reply.panel(
        planning.panel(encounter, fighter, await library_of(reply, encounter), bool(standing), fallback, page)
    )


@on_tap("plan")
async def plan(tap: Tap) -> None:
    encounter = await tap.encounter()
    if fighter := usual_fighter(encounter, tap.reply.user):
        await show_planner(tap.reply, encounter, fighter)
    else:
        await tap.reply.private(await current_choices(tap.reply, encounter))


# A plan is for later, so its controls outlive the window in which they were made.
@on_tap("planner")
async def planner(tap: Tap) -> None:
    encounter = await tap.encounter()
    await show_planner(tap.reply, encounter, tap.fighter(encounter, fresh=False), *map(tap.number, (4, 5, 6)))


@on_tap("otherwise")
async def otherwise(tap: Tap) -> None:
    encounter = await tap.encounter()
    await show_planner(tap.reply, encounter, tap.fighter(encounter, fresh=False), tap.number(4), int(tap.value))


@on_tap("setplan")
async def set_plan(tap: Tap) -> None:
    def choose(encounter: Encounter, library: Library) -> c.Command:
        offered = planning.plans(
            encounter, tap.fighter(encounter, fresh=False), library, bool(tap.number(4)), tap.number(5)
        )
        if tap.value not in offered:
            raise Passed
        return offered[tap.value][1]

    await take_step(tap, choose)


@on_tap("unplan")
async def unplan(tap: Tap) -> None:
    await take_step(tap, lambda encounter, _: c.SetPlan(actor=tap.fighter(encounter, fresh=False).name, plan=None))


async def show_dn_panel(reply: Reply, encounter: Encounter, page: int = 0) -> None:
    if reply.user != encounter.fight.dn:
        raise Refusal("That panel is the DN's. Tap Join or Act for your own.")
    await reply.panel(directing.panel(encounter, await library_of(reply, encounter), page))


@on_tap("dn")
async def dn_panel(tap: Tap) -> None:
    await show_dn_panel(tap.reply, await tap.encounter(), tap.number(2))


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
            raise Passed
        return offered[tap.value][1]

    await take_step(tap, choose, directing_on=True)


@on_tap("unhide")
async def unhide(tap: Tap) -> None:
    await take_step(tap, lambda encounter, _: c.Reveal(target=tap.fighter(encounter).name))
