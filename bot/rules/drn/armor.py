"""Changing armour or a shield for a spare, and taking either off."""

from bot.rules.belongings import entry_of
from bot.rules.commands import Manage
from bot.rules.drn import action_budget, events, values
from bot.rules.drn.gear import SHELVES
from bot.rules.drn.state import DrnContext, DrnFighter
from bot.rules.giving import gear
from bot.rules.items import WORN_SHELVES, on_sheet
from bot.rules.models import Entry
from bot.rules.parsing import normalize_key
from bot.rules.refusal import Refusal


def find_change(fighter: DrnFighter, command: Manage) -> tuple[str, Entry | None] | None:
    """Return the shelf and the new piece that a `swap`, `draw` or `stow` means, or None if it is about a weapon.

    The piece is None if the old one is only to be taken off.
    """
    key = normalize_key(command.item)
    weapons = fighter.sheet.weapons_by_name
    if not key or any(normalize_key(name) == key for name in weapons):
        return None
    for shelf in WORN_SHELVES:
        worn_names = [shelf, *(normalize_key(piece.name) for piece in on_sheet(fighter.sheet, shelf))]
        if key == f"no{shelf}" or (command.action == "stow" and key in worn_names):
            return shelf, None
    others = [*weapons, *(spare.name for spare in gear.spares(fighter, ["weapon"]))]
    spare = gear.find_spare(fighter, command.item, WORN_SHELVES, others)
    worn = [piece.name for shelf in WORN_SHELVES for piece in on_sheet(fighter.sheet, shelf)]
    if spare is None and key in map(normalize_key, worn):
        raise Refusal(f"{fighter.name} has that on already. To take it off, use action:stow.")
    if spare is None or command.action == "stow":
        return None
    return spare.shelf, entry_of(spare, SHELVES[spare.shelf])


def change(ctx: DrnContext, fighter: DrnFighter, shelf: str, piece: Entry | None) -> None:
    """Make the change. Armour takes the Main action, and each shield that is moved takes a Minor action."""
    worn = on_sheet(fighter.sheet, shelf)
    if not (worn or piece):
        raise Refusal(
            f"{fighter.name} has no {'shield' if shelf == 'shield' else 'armour'} on. Name a spare to put on."
        )
    if shelf == "shield":
        cost = 2 if worn and piece else 1
        action_budget.spend_minors(ctx.fight, fighter, cost, "Changing a shield")
    else:
        cost = 0
        action_budget.require_main(ctx.fight, fighter, "Changing armour")
        fighter.main = False
    before = values.total(values.protection_terms(fighter))
    gear.wear(ctx, fighter, shelf, piece)
    protection = before, values.total(values.protection_terms(fighter))
    old, new = worn[0].name if worn else "", piece.name if piece else ""
    ctx.emit(
        events.GearChanged(who=fighter.name, old=old, new=new, protection=protection, cost=cost, left=fighter.minors)
    )
