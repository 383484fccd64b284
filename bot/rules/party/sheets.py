"""What a party's member keeps from fight to fight: its own sheet, and its state until it rests.

`/dn set` in a fight lasts only until that ends, so the fighter then has two sheets. Its *own* is the lasting one, and
`Fighter.sheet` is that with the DN's changes on top. A change that is to last goes through `set_own_sheet`.
"""

import json
from collections.abc import Mapping
from typing import Any

from bot.rules.api import AnySystem
from bot.rules.common import effects, roster
from bot.rules.context import AnyContext
from bot.rules.models import Library, dump_model
from bot.rules.parsing import Table
from bot.rules.sheet import Sheet
from bot.rules.state import Fighter, FighterT

# The fields of a fighter that outlast a fight in every rule system. The rest start at their defaults.
_LASTING_FIELDS = (
    *("name", "sheet", "life", "max_life", "extra_life", "conditions", "harms", "modifiers", "used", "belongings"),
    *("player", "character", "owner", "in_party", "away"),
)


def own_table(fighter: Fighter) -> dict[str, Any]:
    """Return the fighter's own sheet as a table, with all of its gear written out."""
    table: dict[str, Any] = json.loads(fighter.own_sheet) if fighter.own_sheet else dump_model(fighter.sheet, Library())
    return table


def own_sheet(system: AnySystem, fighter: Fighter) -> Sheet:
    """Return the fighter's own sheet."""
    return system.sheets.parse(own_table(fighter), system.sheets.starter) if fighter.own_sheet else fighter.sheet


def set_own_sheet(ctx: AnyContext, fighter: Fighter, table: Table) -> None:
    """Give the fighter a new sheet for good. What the DN has set for this fight stays, unless this changes it."""
    sheets = ctx.system.sheets
    sheet = sheets.parse(table, ctx.library)
    if fighter.own_sheet:
        old, new, in_play = own_table(fighter), dump_model(sheet, Library()), dump_model(fighter.sheet, Library())
        fighter.own_sheet = json.dumps(new)
        merged = {}
        for key in new | in_play:
            source = in_play if new.get(key) == old.get(key) else new
            if key in source:
                merged[key] = source[key]
        sheet = sheets.parse(merged, ctx.library)
    _swap_sheet(ctx.system, fighter, sheet)
    sheets.refresh(ctx.fight, fighter)


def _swap_sheet(system: AnySystem, fighter: Fighter, sheet: Sheet) -> None:
    """Put another sheet on the fighter, with those of its modifiers that differ from the old sheet's."""
    old, new = roster.modifiers_of(system, fighter.sheet), roster.modifiers_of(system, sheet)
    added = [modifier for modifier in new if modifier not in old]
    dropped = [modifier for modifier in old if modifier not in new]
    replaced = {(modifier.name, modifier.stat) for modifier in (*added, *dropped)}
    unchanged = [modifier for modifier in fighter.modifiers if (modifier.name, modifier.stat) not in replaced]
    fighter.modifiers = (*unchanged, *added)
    fighter.sheet = sheet


def set_own_sheet_aside(fighter: Fighter) -> None:
    """Note the sheet to which a member goes back when the fight ends. Call this before the DN's change."""
    if fighter.in_party and not fighter.own_sheet:
        fighter.own_sheet = json.dumps(own_table(fighter))


def write_dn_changes_to_sheet(ctx: AnyContext, fighter: Fighter) -> None:
    """Make the derived values and the maximum health that the DN has set a part of the fighter's own sheet."""
    table = own_table(fighter)
    modifiers = [entry for entry in table.pop("modifiers", []) if entry["name"] != effects.DN_MODIFIER]
    modifiers += [dump_model(each, Library()) for each in fighter.modifiers if each.name == effects.DN_MODIFIER]
    table["modifiers"] = modifiers
    if fighter.extra_life:
        table = ctx.system.sheets.with_more_life(table, fighter.extra_life)
        fighter.extra_life = 0
    set_own_sheet(ctx, fighter, table)


def take_back_dn_changes(system: AnySystem, fighter: Fighter) -> None:
    """Undo all that `/dn set` did to a member for one fight. The caller refreshes the fighter."""
    _swap_sheet(system, fighter, own_sheet(system, fighter))
    fighter.own_sheet = ""
    fighter.extra_life = 0
    others = [modifier for modifier in fighter.modifiers if modifier.name != effects.DN_MODIFIER]
    lasting = [each for each in roster.modifiers_of(system, fighter.sheet) if each.name == effects.DN_MODIFIER]
    fighter.modifiers = (*others, *lasting)


def carried_over(system: AnySystem, fighter: FighterT) -> FighterT:
    """Return a new fighter with only what outlasts a fight: no place, orders, tally or part of a turn."""
    lasting = {name: getattr(fighter, name) for name in (*_LASTING_FIELDS, *system.sheets.lasting_fields)}
    return type(fighter)(side="party", **lasting)


def describe_changes(old: Table, new: Table) -> str:
    """Say how two tables of a sheet differ, such as `might 15 → 16; weapons + dagger`. Notes are not quoted."""
    changes = []
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        label = key.replace("_", " ")
        if before == after:
            continue
        if key == "notes":
            changes.append(label)
        elif isinstance(before, list) or isinstance(after, list):
            changes.append(f"{label} {_describe_list_change(before or [], after or [])}")
        else:
            changes.append(f"{label} {_describe_value(before)} → {_describe_value(after)}")
    return "; ".join(changes)


def _describe_list_change(before: list[Any], after: list[Any]) -> str:
    dropped, added = list(before), []
    for item in after:
        if item in dropped:
            dropped.remove(item)
        else:
            added.append(item)
    parts = [f"− {_describe_value(item)}" for item in dropped] + [f"+ {_describe_value(item)}" for item in added]
    return ", ".join(parts) or "reordered"


def _describe_value(value: object) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, Mapping):
        return str(value)
    if "amount" in value and value.keys() <= {"name", "stat", "amount", "rounds"}:
        return f"{value['name']} ({value['amount']:+} {value['stat'].replace('_', ' ')})"
    return str(value["name"])
