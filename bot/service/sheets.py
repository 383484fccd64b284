"""A stored character's sheet: parsing it, validating it, and making a fighter of it for the rules to show."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.rules import scenario
from bot.rules.api import AnyFight, AnySystem
from bot.rules.belongings import Belongings, belongings_from_table
from bot.rules.common import roster, wear
from bot.rules.common.sheet_review import describe_irregularities
from bot.rules.context import ActionContext, AnyContext, trial_dice
from bot.rules.models import Library, dump_model
from bot.rules.parsing import Table
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet
from bot.rules.state import REFEREE, Fighter
from bot.rules.switches import Options
from bot.rules.systems import SYSTEMS
from bot.service.campaigns import Campaign
from bot.store.characters import CharacterRow


@dataclass(frozen=True)
class CharacterPreview:
    """A character as the one fighter of an empty fight, which is how the rules show it and check it."""

    stored: CharacterRow
    fight: AnyFight
    fighter: Fighter


def sheet_of(character: CharacterRow) -> Sheet:
    """Return a stored character's sheet, parsed by its rule system."""
    sheets = SYSTEMS[character.rules].sheets
    return sheets.parse(character.sheet, sheets.starter)


def belongings_of(character: CharacterRow) -> Belongings:
    """Return a stored character's items and experience."""
    return belongings_from_table(character.belongings)


def irregularities_of(campaign: Campaign, character: CharacterRow) -> str:
    """Return what a DN is told of the character when it joins their fight, or "" if there is nothing to tell."""
    library = campaign.libraries[character.rules]
    return describe_irregularities(SYSTEMS[character.rules], sheet_of(character), library, belongings_of(character))


def with_sheet(campaign: Campaign, character: CharacterRow, table: Table) -> CharacterRow:
    """Return the character with `table` as its sheet, unless the rules or the server's switches refuse that."""
    # A sheet that only names a monster is filled in from it, so a character gets none to name.
    shelves = campaign.libraries[character.rules].shelves
    gear_library = Library({shelf: entries for shelf, entries in shelves.items() if shelf != "monster"})
    sheet = SYSTEMS[character.rules].sheets.parse(table, gear_library)
    # With an empty library every item is written out in full, so the sheet does not depend on the server's entries.
    changed = replace(character, sheet=dump_model(sheet, Library()))
    preview_character(campaign, changed, strict=True)
    return changed


def preview_character(campaign: Campaign, character: CharacterRow, *, strict: bool = False) -> CharacterPreview:
    """Return a character as a fighter, with its wear, under the server's switches.

    Those switches may have changed since the character was made, and may refuse it. Unless `strict` is set, it is then
    made under any others that allow it, so that it can still be shown.
    """
    system = SYSTEMS[character.rules]
    sheet = sheet_of(character)
    server_options = campaign.settings.options_for(system)
    refusals = []
    for options in _options_to_try(system, server_options, strict=strict):
        fight = scenario.empty_fight(system, 0, options)
        ctx: AnyContext = ActionContext(system, fight, REFEREE, trial_dice(), Library())
        try:
            fighter = roster.make_fighter(ctx, sheet, {})
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        ctx.fight.options = {**system.defaults, **server_options}
        wear.apply_wear(ctx, fighter, character.wear)
        fighter.belongings = belongings_of(character)
        fighter.side = "party"
        ctx.fight.fighters = {fighter.name: fighter}
        return CharacterPreview(character, ctx.fight, fighter)
    raise refusals[0]


def _options_to_try(system: AnySystem, server_options: Options, *, strict: bool) -> Iterator[Options]:
    """Yield the server's switches and then, unless `strict` is set, each value of each switch under each preset."""
    yield server_options
    if strict:
        return
    for preset in ({}, *system.presets.values()):
        for switch in system.own_switches:
            for value in switch.values:
                yield {**preset, switch.name: value}
