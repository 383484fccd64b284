"""Act: exactly what one fighter may do now."""

from bot.chat import board, controls, style
from bot.chat.controls import Choice, button, menu
from bot.chat.markup import escape
from bot.chat.post import Control, Post, note
from bot.rules import prompt, view
from bot.rules.api import Offer
from bot.rules.commands import Move
from bot.rules.common import actors, plans
from bot.rules.grid.hexes import DIRECTIONS
from bot.rules.parsing import Library
from bot.rules.state import Fighter
from bot.service.steps import Encounter

_MENUS = {"Attack or cast": ("strike", "spell"), "Move": ("move",), "Something else": ("other",)}


def choice(offer: Offer) -> Choice:
    detail = " · ".join(filter(None, (prompt.odds_text(offer.chances), offer.detail)))
    return Choice(offer.label, controls.key(offer.command), detail)


def plan_lines(fighter: Fighter) -> list[str]:
    plan = fighter.plan
    if plan is None:
        return []
    found = [f"📝 {'Standing plan' if plan.standing else 'Plan'}: {escape(plans.describe(plan))}."]
    return found + [f"⚠️ Handed back to you: {escape(plan.trouble)}"] * bool(plan.trouble)


def _may_step(encounter: Encounter, fighter: Fighter, library: Library) -> bool:
    steps = (Move(actor=fighter.name, to=direction) for direction in DIRECTIONS)
    return any(prompt.rehearse(encounter.fight, fighter, step, library) for step in steps)


def _buttons(encounter: Encounter, fighter: Fighter, viewer: int, library: Library, *, awaited: bool) -> list[Control]:
    at, fight = controls.turn(encounter, fighter), encounter.fight
    found = [button("Done", "finish", *at, 0, style=controls.SUCCESS)] if awaited else []
    if _may_step(encounter, fighter, library):
        found.append(button("Step by step", "step", *at, ""))
    elif awaited:
        found.append(button("Speak", "speak", *at))
    if viewer == fight.dn:
        found += [button("Reveal", "unhide", *at)] if fighter.hidden else []
        return [*found, button("DN panel", "dn", *controls.moment(encounter), 0)]
    if awaited:
        found.append(button(f"Pass this {encounter.system.round_name}", "finish", *at, 1))
    return [*found, button("Plan", "planner", *at, 0, 0)]


def panel(encounter: Encounter, fighter: Fighter, viewer: int, library: Library, page: int = 0) -> Post:
    fight, at = encounter.fight, controls.turn(encounter, fighter)
    seen = view.view(fight, viewer)
    line = next(line for line in seen.lines if line.name == fighter.name)
    offers = prompt.offers(fight, fighter, viewer, library)
    menus = {hint: [choice(offer) for offer in offers if offer.group in groups] for hint, groups in _MENUS.items()}
    rows = [menu(hint, choices, "do", *at, index, page=page) for index, (hint, choices) in enumerate(menus.items())]
    buttons = _buttons(encounter, fighter, viewer, library, awaited=line.awaited)
    if controls.pages(*menus.values()) > 1:
        buttons.append(button("More choices", "page", *at, page + 1))
    others = [f for f in actors.controlled_by(fight, viewer) if f is not fighter and viewer != fight.dn]
    swap = menu("Act as someone else", [Choice(f.name, controls.key(f.name)) for f in others], "as", *at[:2])
    lines = [escape(" · ".join(filter(None, (line.health, line.place, *line.tags))))]
    now = [f"**{escape(board.stage(encounter, seen))}**", escape(seen.stage.hint)]
    lines += now if line.awaited else board.heading(encounter, seen)
    lines += plan_lines(fighter)
    if not line.awaited and not fighter.hidden and seen.status == "running":
        lines.append(f"Nothing waits for {escape(fighter.name)} just now.")
    return note("\n".join(lines), escape(fighter.name), style.ACTION, [*rows, swap, buttons])
