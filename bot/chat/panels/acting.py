"""Act: exactly what one fighter may do now."""

from bot.chat import board, controls, style
from bot.chat import component_ids as ids
from bot.chat.controls import Choice, button, menu
from bot.chat.markup import escape
from bot.chat.post import Control, Post, note
from bot.rules import prompt, view, visibility
from bot.rules.api import Offer
from bot.rules.commands import Move
from bot.rules.common import actors
from bot.rules.grid.hexes import DIRECTIONS
from bot.rules.parsing import Library
from bot.rules.state import Fighter
from bot.service.steps import Encounter

_MENUS = {"Attack or cast": ("strike", "spell"), "Move": ("move",), "Something else": ("other",)}


def choice(offer: Offer) -> Choice:
    detail = " · ".join(filter(None, (prompt.odds_text(offer.chances), offer.detail)))
    return Choice(offer.label, ids.short_key(offer.command), detail)


def plan_lines(fighter: Fighter) -> list[str]:
    plan = fighter.plan
    if plan is None:
        return []
    found = [f"📝 {'Standing plan' if plan.standing else 'Plan'}: {escape(plan.describe())}."]
    return found + [f"⚠️ Handed back to you: {escape(plan.trouble)}"] * bool(plan.trouble)


def _may_step(encounter: Encounter, fighter: Fighter, library: Library) -> bool:
    steps = (Move(actor=fighter.name, to=direction) for direction in DIRECTIONS)
    return any(prompt.rehearse(encounter.fight, fighter, step, library) for step in steps)


def _buttons(encounter: Encounter, fighter: Fighter, viewer: int, library: Library, *, awaited: bool) -> list[Control]:
    """Return the buttons that go under a fighter's menus."""
    buttons = []
    if awaited:
        finish = ids.Finish.for_fighter(encounter, fighter, whole_round=False)
        buttons.append(button("Done", finish, style=controls.SUCCESS))
    if _may_step(encounter, fighter, library):
        buttons.append(button("Step by step", ids.PreviewPath.for_fighter(encounter, fighter, steps="")))
    elif awaited:
        buttons.append(button("Speak", ids.Speak.for_fighter(encounter, fighter)))
    if viewer == encounter.fight.dn:
        if visibility.is_hidden(encounter.fight, fighter):
            buttons.append(button("Reveal", ids.Unhide.for_fighter(encounter, fighter)))
        buttons.append(button("DN panel", ids.DnPanel.for_fight(encounter, page=0)))
        return buttons
    if awaited:
        pass_round = ids.Finish.for_fighter(encounter, fighter, whole_round=True)
        buttons.append(button(f"Pass this {encounter.system.round_name}", pass_round))
    buttons.append(button("Plan", ids.Planner.for_fighter(encounter, fighter, standing=False, fallback=0)))
    return buttons


def panel(encounter: Encounter, fighter: Fighter, viewer: int, library: Library, page: int = 0) -> Post:
    fight = encounter.fight
    seen = view.view(fight, viewer)
    line = next(line for line in seen.lines if line.name == fighter.name)
    offers = prompt.offers(fight, fighter, viewer, library)
    menus = {hint: [choice(offer) for offer in offers if offer.group in groups] for hint, groups in _MENUS.items()}
    rows = [
        menu(hint, choices, ids.Offers.for_fighter(encounter, fighter, menu=index), page=page)
        for index, (hint, choices) in enumerate(menus.items())
    ]
    buttons = _buttons(encounter, fighter, viewer, library, awaited=line.awaited)
    if controls.pages(*menus.values()) > 1:
        buttons.append(button("More choices", ids.FighterPage.for_fighter(encounter, fighter, page=page + 1)))
    others = [f for f in actors.controlled_by(fight, viewer) if f is not fighter and viewer != fight.dn]
    other_choices = [Choice(other.name, ids.short_key(other.name)) for other in others]
    swap = menu("Act as someone else", other_choices, ids.ActAs.for_fight(encounter))
    lines = [escape(" · ".join(filter(None, (line.health, line.place, *line.tags))))]
    now = [f"**{escape(board.stage(encounter, seen))}**", escape(seen.stage.hint)]
    lines += now if line.awaited else board.heading(encounter, seen)
    lines += plan_lines(fighter)
    if not line.awaited and not visibility.is_hidden(fight, fighter) and seen.status == "running":
        lines.append(f"Nothing waits for {escape(fighter.name)} just now.")
    return note("\n".join(lines), escape(fighter.name), style.ACTION, [*rows, swap, buttons])
