"""Suggests values for the options of slash commands, as a member types them.

A suggester is a function, which may be asynchronous, that takes an `AutocompleteContext` and returns `Suggestions`. It
returns every value that could apply, best first, and `as_autocomplete` picks out those that match what was typed. If it
raises `Refusal`, nothing is suggested. A command names the suggester of an option in `cogs.options.options`.

A suggestion is shown as a label: its value, and then any detail. If Discord submits that label, `parse_label` has
turned it back into the value before the command runs.
"""

from cogs.suggest.autocomplete import AutocompleteContext, Suggester, Suggestions, as_autocomplete
from cogs.suggest.fighters import (
    destinations,
    dn_targets,
    fighters_in_sight,
    hidden_fighters,
    opponents,
    places,
    planned_targets,
    playable_fighters,
    with_odds,
)
from cogs.suggest.labels import parse_label
from cogs.suggest.vocabulary import (
    capabilities,
    changeable_entries,
    characters,
    conditions,
    creation_methods,
    dice,
    directions,
    entries,
    entries_on,
    from_rules,
    gear,
    joinable,
    macros,
    modifier_stats,
    monsters,
    presets,
    scenarios,
    settable_stats,
    sheet_fields,
    sheets,
    shelves,
    skip_targets,
    spans,
    switch_values,
    switches,
    systems,
    topics,
    words,
)

__all__ = [
    "AutocompleteContext",
    "Suggester",
    "Suggestions",
    "as_autocomplete",
    "capabilities",
    "changeable_entries",
    "characters",
    "conditions",
    "creation_methods",
    "destinations",
    "dice",
    "directions",
    "dn_targets",
    "entries",
    "entries_on",
    "fighters_in_sight",
    "from_rules",
    "gear",
    "hidden_fighters",
    "joinable",
    "macros",
    "modifier_stats",
    "monsters",
    "opponents",
    "parse_label",
    "places",
    "planned_targets",
    "playable_fighters",
    "presets",
    "scenarios",
    "settable_stats",
    "sheet_fields",
    "sheets",
    "shelves",
    "skip_targets",
    "spans",
    "switch_values",
    "switches",
    "systems",
    "topics",
    "with_odds",
    "words",
]
