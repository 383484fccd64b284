"""A fighter's panel, which the Act button opens. It offers exactly what that fighter may do now."""

from bot.chat import board, controls, style
from bot.chat import component_ids as ids
from bot.chat.controls import Choice, button, menu
from bot.chat.markup import escape
from bot.chat.panels import crowds
from bot.chat.panels.paging import legal_page
from bot.chat.post import Control, Post, embed_post
from bot.rules import prompt, view, visibility
from bot.rules.api import Offer
from bot.rules.commands import Command, Move
from bot.rules.common import actors
from bot.rules.grid.hexes import DIRECTIONS
from bot.rules.models import Library
from bot.rules.state import Fighter
from bot.service.steps import Encounter

# Each menu's placeholder, with the groups of offers that go in it.
_MENUS = {"Attack or cast": ("strike", "spell"), "Move": ("move",), "Something else": ("other",)}


def build(encounter: Encounter, fighter: Fighter, viewer: int, library: Library, page: int = 0) -> Post:
    """Return a fighter's panel for `viewer`, who is its player or the DN. All its menus turn their pages together."""
    viewer_view = view.view(encounter.fight, viewer)
    fighter_line = next(line for line in viewer_view.lines if line.name == fighter.name)
    fight = encounter.fight
    candidates = list(prompt.candidates(fight, fighter, library))

    def verify(offer: Offer) -> Offer | None:
        crowds.checkpoint()
        return prompt.verify(fight, fighter, offer, library)

    def to_choice(offer: Offer) -> Choice:
        crowds.checkpoint()
        return _offer_choice(prompt.with_chances(fight, fighter, offer, viewer))

    rows = []
    has_more_pages = False
    for index, (placeholder, groups) in enumerate(_MENUS.items()):
        offers = legal_page([offer for offer in candidates if offer.group in groups], verify, page)
        rows.append(offers.menu(placeholder, to_choice, ids.Offers.for_fighter(encounter, fighter, menu=index)))
        if offers.count > 1:
            has_more_pages = True
    buttons = _buttons(encounter, fighter, viewer, library, awaited=fighter_line.awaited)
    if has_more_pages:
        buttons.append(button("More choices", ids.FighterPage.for_fighter(encounter, fighter, page=page + 1)))
    rows += [_other_fighters_menu(encounter, fighter, viewer), buttons]
    text = _describe_situation(encounter, fighter, viewer_view, fighter_line)
    return embed_post(text, escape(fighter.name), style.ACTION, rows)


def find_command(encounter: Encounter, fighter: Fighter, library: Library, value: str) -> Command | None:
    """Return the command that a value of the panel's menus stands for, or None if it is not on offer any more."""
    for offer in prompt.candidates(encounter.fight, fighter, library):
        if ids.short_key(offer.command) == value and prompt.rehearse(encounter.fight, fighter, offer.command, library):
            return offer.command
    return None


def plan_lines(fighter: Fighter) -> list[str]:
    """Return lines of Markdown that give a fighter's plan, if it has one, and why it was handed back, if it was."""
    plan = fighter.plan
    if plan is None:
        return []
    lines = [f"📝 {'Standing plan' if plan.standing else 'Plan'}: {escape(plan.describe())}."]
    if plan.trouble:
        lines.append(f"⚠️ Handed back to you: {escape(plan.trouble)}")
    return lines


def _describe_situation(
    encounter: Encounter, fighter: Fighter, viewer_view: view.View, fighter_line: view.FighterLine
) -> str:
    """Return the panel's text: how the fighter is, what the fight waits for, and the fighter's plan."""
    lines = [escape(" · ".join(filter(None, (fighter_line.health, fighter_line.place, *fighter_line.tags))))]
    if fighter_line.awaited:
        lines += [f"**{escape(board.stage_title(encounter, viewer_view))}**", escape(viewer_view.stage.hint)]
    else:
        lines += board.heading_lines(encounter, viewer_view)
    lines += plan_lines(fighter)
    # A hidden fighter may act although it is never awaited.
    is_idle = not fighter_line.awaited and not visibility.is_hidden(encounter.fight, fighter)
    if is_idle and viewer_view.status == "running":
        lines.append(f"Nothing waits for {escape(fighter.name)} just now.")
    return "\n".join(lines)


def _offer_choice(offer: Offer) -> Choice:
    """Return an offer as an option of a menu, with its odds under the label."""
    detail = " · ".join(filter(None, (prompt.odds_text(offer.chances), offer.detail)))
    return Choice(offer.label, ids.short_key(offer.command), detail)


def _other_fighters_menu(encounter: Encounter, fighter: Fighter, viewer: int) -> list[Control]:
    """Return a row with a menu of a player's other fighters. It is empty for the DN, whose own panel has that menu."""
    if viewer == encounter.fight.dn:
        return []
    others = [other for other in actors.controlled_by(encounter.fight, viewer) if other is not fighter]
    choices = [Choice(other.name, ids.short_key(other.name)) for other in others]
    return menu("Act as someone else", choices, ids.ActAs.for_fight(encounter))


def _buttons(encounter: Encounter, fighter: Fighter, viewer: int, library: Library, *, awaited: bool) -> list[Control]:
    """Return the buttons that go under a fighter's menus."""
    buttons = []
    if awaited:
        finish = ids.Finish.for_fighter(encounter, fighter, whole_round=False)
        buttons.append(button("Done", finish, style=controls.SUCCESS))
    if _can_move(encounter, fighter, library):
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


def _can_move(encounter: Encounter, fighter: Fighter, library: Library) -> bool:
    """Return whether the rules would let the fighter move one hex now, in any direction."""
    moves = (Move(actor=fighter.name, to=direction) for direction in DIRECTIONS)
    return any(prompt.rehearse(encounter.fight, fighter, move, library) for move in moves)
