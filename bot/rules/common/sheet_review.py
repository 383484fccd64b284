"""What the table should know about a sheet that a member brings: what is irregular, and what this fight changes."""

from collections.abc import Iterator, Mapping

from bot.rules import holdings, items
from bot.rules.advancement.record import earned_raises
from bot.rules.api import AnySystem
from bot.rules.belongings import NO_BELONGINGS, Belongings
from bot.rules.common import traits
from bot.rules.common.events import ValuesDiffer
from bot.rules.context import AnyContext
from bot.rules.models import Entry, Library
from bot.rules.sheet import Modifier, Sheet
from bot.rules.state import Fighter, clone
from bot.rules.switches import Options, format_switch_value
from bot.rules.text import join_words, pluralize


def describe_irregularities(
    system: AnySystem, sheet: Sheet, library: Library, belongings: Belongings = NO_BELONGINGS
) -> str:
    """Say what a sheet has beyond a point spread and the library's gear. The text is empty if it has nothing.

    The raises that its character's `belongings` account for are put down to its levels.
    """
    parts = []
    earned = earned_raises(sheet, belongings)
    if belongings.levels:
        parts.append(_describe_levels(belongings, earned))
    if own_gear := _list_own_gear(system, sheet, library):
        parts.append(f"gear of its own: {join_words(own_gear)}")
    if values := system.sheets.values_past_spread(sheet):
        parts.append(f"values past the point spread: {join_words(values)}")
    unearned = list(sheet.modifiers)
    for modifier in earned:
        unearned.remove(modifier)
    if modifiers := [str(modifier) for modifier in unearned if modifier.amount > 0]:
        parts.append(f"modifiers of its own: {join_words(modifiers)}")
    if powers := traits.describe_powers(sheet, system.round_name):
        parts.append(f"a monster's powers: {join_words(powers).lower()}")
    if self_written := _list_self_written(belongings):
        parts.append(f"belongings from its player's file: {join_words(self_written)}")
    return "; ".join(parts)


def _list_self_written(belongings: Belongings) -> list[str]:
    marked = belongings.self_written
    numbers = {name: getattr(belongings, name) for name in holdings.NUMBERS if name in marked}
    things = [items.describe(item) for item in belongings.items if item.name in marked]
    return things + [f"{name} {amount:,}" for name, amount in numbers.items() if amount]


def _describe_levels(belongings: Belongings, earned: list[Modifier]) -> str:
    """Say how many levels a character has gained, and what it has spent them on."""
    gains = [f"+{modifier.amount} {modifier.stat.replace('_', ' ')}" for modifier in earned]
    if (unspent := belongings.levels - len(belongings.raises)) > 0:
        gains.append(f"{pluralize(unspent, 'raise')} yet to take")
    levels = f"{pluralize(belongings.levels, 'level')} gained in play"
    return f"{levels}, for {join_words(gains)}" if gains else levels


def values_changed_by_switches(ctx: AnyContext, fighter: Fighter, usual: Options) -> ValuesDiffer | None:
    """Return the event that tells which of a card's figures are not as under the `usual` switches, if any are."""
    options = ctx.fight.options

    def figures_under(changes: Options) -> Mapping[str, int]:
        fight = clone(ctx.fight)
        fight.options = {**options, **changes}
        return ctx.system.sheets.card(fight, fighter).figures

    differing = {name: value for name, value in usual.items() if options.get(name, value) != value}
    if not differing:
        return None
    figures = figures_under({})
    usual_figures = figures_under(differing)
    values = [(name, value, usual_figures[name]) for name, value in figures.items() if value != usual_figures[name]]
    if not values:
        return None
    causes = [name for name, value in differing.items() if figures_under({name: value}) != figures]
    switches = {name: format_switch_value(options[name]) for name in causes or differing}
    return ValuesDiffer(name=fighter.name, switches=switches, values=values)


def _list_own_gear(system: AnySystem, sheet: Sheet, library: Library) -> list[str]:
    """Return the names of the entries on a sheet that are not just as the library, or the rule system, has them."""
    own_names = [
        entry.name
        for entry in entries_on(sheet)
        if entry != system.sheets.starter.find(entry.shelf, entry.name)
        and entry != library.find(entry.shelf, entry.name)
    ]
    return list(dict.fromkeys(own_names))


def entries_on(sheet: Entry) -> Iterator[Entry]:
    """Yield the gear, spells and the like that a sheet or a wand has, once for each copy."""
    for field_name in type(sheet).model_fields:
        value = getattr(sheet, field_name)
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, Entry):
                yield item
