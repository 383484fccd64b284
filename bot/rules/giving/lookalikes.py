"""Notices an ordinary thing whose name sounds as if it had rules, such as armour that is not in the library."""

import re

from rapidfuzz import fuzz, process

from bot.rules import items
from bot.rules.belongings import Item
from bot.rules.models import Library
from bot.rules.text import fold_name

_MAX_NEAREST = 4
_MIN_MISSPELLING = 88  # similarity, out of 100
# For each shelf, the nouns that end the name of such a thing.
_NOUNS = {
    "potion": "potion|elixir|draught|philtre",
    "wand": "wand|scroll",
    "armor": r"armou?r|(chain|plate|ring|scale)?mail|(breast|half|full) ?plate|cuirass|hauberk|gambeson|brigandine",
    "shield": "shield|buckler|targe",
    "weapon": r"\w*sword|\w*axe|(long|short|cross)?bow|dagger|mace|spear|(war)?hammer|(quarter)?staff|club|flail|maul"
    "|halberd|glaive|rapier|scimitar|sabre|saber|katana|blade|lance|pike|javelin|sling|morning ?star",
}
# What follows one of these only describes the thing, as in "potion of flying" and "sword +1".
_DESCRIPTION = re.compile(r" (?:of|to|from|for|with) .*| ?[(,+#].*| -\d.*")


def apparent_shelf(item: Item) -> str:
    """Return the shelf on which a thing with no rules sounds as if it belonged, or ""."""
    if item.shelf:
        return ""
    name = re.sub(r"^(?:[+-]\d+|(?:suit|set) of) ", "", item.name.lower())
    head = _DESCRIPTION.sub("", name)
    return next((shelf for shelf, nouns in _NOUNS.items() if re.search(rf"\b(?:{nouns})s?$", head)), "")


def nearest_entries(item: Item, library: Library) -> list[str]:
    """Return the names of the library's entries that may have been meant by a thing with no rules, the best first."""
    if item.shelf or items.is_money(item):
        return []
    choices = items.library_names(library)
    shelf = apparent_shelf(item)
    if not shelf:
        match = process.extractOne(
            item.name, choices, scorer=fuzz.ratio, processor=fold_name, score_cutoff=_MIN_MISSPELLING
        )
        return [match[0]] if match else []
    words = set(item.name.lower().split())

    def closeness(name: str) -> tuple[int, float]:
        return len(words & set(name.lower().split())), fuzz.ratio(fold_name(name), fold_name(item.name))

    on_shelf = [name for name in library.names(shelf) if name != items.NO_ARMOR]
    return sorted(on_shelf, key=closeness, reverse=True)[:_MAX_NEAREST]
