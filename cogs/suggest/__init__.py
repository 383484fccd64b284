"""Autocomplete."""

from cogs.suggest.asking import Suggester, answering
from cogs.suggest.fighters import (
    actors,
    destinations,
    dn_targets,
    hidden,
    in_sight,
    opponents,
    places,
    planned_targets,
    with_odds,
)
from cogs.suggest.vocabulary import (
    capabilities,
    characters,
    conditions,
    dice,
    directions,
    entries,
    fields,
    joiners,
    macros,
    methods,
    monsters,
    own_entries,
    own_words,
    presets,
    scenarios,
    settable,
    sheets,
    shelved,
    shelves,
    spans,
    stats,
    stops,
    switch_values,
    switches,
    systems,
    topics,
    words,
)

__all__ = [
    "Suggester", "actors", "answering", "capabilities", "characters", "conditions", "destinations",
    "dice", "directions", "dn_targets", "entries", "fields", "hidden", "in_sight",
    "joiners", "macros", "methods", "monsters", "opponents", "own_entries", "own_words",
    "places", "planned_targets", "presets", "scenarios", "settable", "sheets", "shelved",
    "shelves", "spans", "stats", "stops", "switch_values", "switches", "systems",
    "topics", "with_odds", "words",
]  # fmt: skip
