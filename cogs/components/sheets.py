"""Handles the Sheet button, and the controls under a fighter's sheet."""

from bot.chat import component_ids as ids
from bot.chat.panels import sheets
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.service.steps import Encounter
from cogs.components.choices import default_fighter
from cogs.routing import Tap, find_by_key, on_tap


def _readable_fighter(encounter: Encounter, viewer: int, key: str) -> Fighter:
    """Return the fighter whose name has this `short_key`. One that the viewer may not read is as if it had gone."""
    by_name = {fighter.name: fighter for fighter in sheets.readable_fighters(encounter.fight, viewer)}
    return by_name[find_by_key(by_name, key)]


def _usual_fighter(encounter: Encounter, viewer: int) -> Fighter:
    """Return the member's usual fighter. For a DN who has none awaited, that is the first of the fight's."""
    if fighter := default_fighter(encounter, viewer):
        return fighter
    if viewer != encounter.fight.dn:
        raise Refusal("You have no fighter here, so there is no sheet to show. Use /join to get one.")
    fighters = sheets.readable_fighters(encounter.fight, viewer)
    if not fighters:
        advice = "/encounter add brings a monster." if encounter.fight.has_turns else "Players use /party join."
        raise Refusal(f"Nobody is in this {encounter.fight.noun} yet, so there is no sheet to show. {advice}")
    return fighters[0]


@on_tap(ids.Sheet)
async def open_sheet(tap: Tap[ids.Sheet]) -> None:
    encounter = await tap.encounter()
    viewer = tap.ctx.user
    if tap.id.fighter:
        fighter = _readable_fighter(encounter, viewer, tap.id.fighter)
    else:
        fighter = _usual_fighter(encounter, viewer)
    # As a note, it leaves the panel that it may have been opened from, and goes with the member's next step.
    await tap.ctx.send_note(sheets.fighter_sheet(encounter, fighter, viewer))


@on_tap(ids.SheetView)
async def change_view(tap: Tap[ids.SheetView]) -> None:
    encounter = await tap.encounter()
    viewer = tap.ctx.user
    fighter = _readable_fighter(encounter, viewer, tap.id.fighter)
    post = sheets.fighter_sheet(encounter, fighter, viewer, formulas=tap.id.formulas, page=tap.id.page)
    await tap.ctx.show_panel(post)


@on_tap(ids.OtherSheet)
async def turn_to_other_sheet(tap: Tap[ids.OtherSheet]) -> None:
    encounter = await tap.encounter()
    viewer = tap.ctx.user
    fighter = _readable_fighter(encounter, viewer, tap.value)
    await tap.ctx.show_panel(sheets.fighter_sheet(encounter, fighter, viewer, page=tap.id.page))
