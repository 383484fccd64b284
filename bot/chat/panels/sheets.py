"""A sheet with the controls for reading it: a fighter's in a fight, or a stored character's."""

from bot.chat import cards, controls, party_buttons
from bot.chat import component_ids as ids
from bot.chat.advancement import raise_buttons
from bot.chat.controls import Choice, button, menu
from bot.chat.post import Control, Post
from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.common import actors
from bot.rules.emblems import emblems
from bot.rules.state import Fighter
from bot.rules.systems import system_of
from bot.service.sheets import CharacterPreview
from bot.service.steps import Encounter


def readable_fighters(fight: AnyFight, viewer: int) -> list[Fighter]:
    """Return the fighters whose sheets the viewer may read, with those that they play first."""
    known: list[Fighter] = visibility.known_fighters(fight, viewer)
    readable = [fighter for fighter in known if visibility.sees_sheet(fight, fighter, viewer)]
    return sorted(readable, key=lambda fighter: fight.controller(fighter) != viewer)


def formulas_button(component_id: ids.ComponentId, *, showing: bool) -> Control:
    """Return the button that turns a sheet to its formulas, or back again if they are `showing`."""
    return button("Hide formulas" if showing else "Formulas", component_id)


def _has_formulas(fight: AnyFight, fighter: Fighter) -> bool:
    return bool(system_of(fight).sheets.card(fight, fighter).sections or fighter.sheet.notes)


def fighter_sheet(
    encounter: Encounter, fighter: Fighter, viewer: int, *, formulas: bool = False, page: int = 0
) -> Post:
    """Return the sheet of a fighter that the viewer may read, above one page of a menu of the others that they may."""
    fight = encounter.fight
    key = ids.short_key(fighter.name)
    emblem_of = emblems(fight, viewer)
    others = [
        Choice(f"Sheet of {other.name}", ids.short_key(other.name), emoji=emblem_of[other.name].emoji)
        for other in readable_fighters(fight, viewer)
        if other.name != fighter.name
    ]
    buttons = []
    if fight.controller(fighter) == viewer and fighter in actors.awaited(encounter.system, fight):
        act = ids.FighterPage.for_fighter(encounter, fighter, page=0)
        buttons.append(button("Take its turn", act, style=controls.PRIMARY))
    if _has_formulas(fight, fighter):
        other_view = ids.SheetView.for_fight(encounter, fighter=key, formulas=not formulas, page=page)
        buttons.append(formulas_button(other_view, showing=formulas))
    if controls.count_pages(others) > 1:
        next_page = ids.SheetView.for_fight(encounter, fighter=key, formulas=formulas, page=page + 1)
        buttons.append(button("More sheets", next_page))
    if fighter.in_party:
        if viewer in (fight.dn, fighter.player):
            buttons += raise_buttons(encounter, fighter)
        buttons.append(party_buttons.page(encounter))
    post = cards.sheet_post(fight, fighter, viewer, formulas=formulas)
    post.rows = [menu("Another sheet", others, ids.OtherSheet.for_fight(encounter, page=page), page=page), buttons]
    return post


def character_formulas_buttons(preview: CharacterPreview, *, showing: bool) -> list[Control]:
    """Return the `formulas_button` of a stored character, or no button if its rules have no formulas to show."""
    if not _has_formulas(preview.fight, preview.fighter):
        return []
    return [formulas_button(ids.CharacterSheet(preview.stored.id, formulas=not showing), showing=showing)]


def character_sheet(preview: CharacterPreview, viewer: int, *, formulas: bool = False) -> Post:
    """Return a stored character's sheet. Only its owner gets buttons, since only they can look it up again."""
    character = preview.stored
    post = cards.sheet_post(preview.fight, preview.fighter, character.owner, formulas=formulas)
    if viewer == character.owner:
        edit = button("Edit", ids.GearPage(character.id, page=0))
        post.rows = [[*character_formulas_buttons(preview, showing=formulas), edit]]
    return post
