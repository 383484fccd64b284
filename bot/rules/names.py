"""Matching what was typed to a name: never by guessing."""

import re
from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process

from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, join_words, truncate

# Suggestions read "Ogre · 70% to hit", and Discord sometimes submits that whole label.
LABEL_SEPARATOR = " · "


def quoted(text: str) -> str:
    return f"“{truncate(text.strip(), 40)}”"


def find_exact(text: str, names: Iterable[str]) -> str | None:
    """The name that `text` is, letter case and spacing aside."""
    key = fold_name(text)
    return next((name for name in names if fold_name(name) == key), None)


def find_by_prefix(text: str, names: Iterable[str]) -> list[str]:
    """The names that begin with `text`, or have a word that does."""
    key = fold_name(text)

    # A token's code on the map puts the number first: 2Go is Goblin 2.
    code = re.fullmatch(r"(\d+)(\D+)", key)

    def fits(name: str) -> bool:
        if code and name.endswith(f" {code[1]}") and fold_name(name).startswith(code[2]):
            return True
        words = name.replace("_", " ").split()
        return any(fold_name("".join(words[i:])).startswith(key) for i in range(len(words)))

    return [name for name in names if fits(name)]


def find_similar(text: str, names: Collection[str]) -> list[str]:
    near = process.extract(text, list(names), scorer=fuzz.ratio, processor=fold_name, score_cutoff=65, limit=3)
    by_word = (name for word in text.split() if len(word) > 3 for name in find_by_prefix(word, names))
    return [name for name, _, _ in near] or find_by_prefix(text, names)[:5] or list(dict.fromkeys(by_word))[:5]


def resolve(text: str, names: Collection[str], what: str, *, whole: bool = False) -> str:
    """The one name meant. Its start will do, unless `whole` is asked for, as it is in files."""
    if text in names:
        return text
    typed = text.split(LABEL_SEPARATOR)[0]
    if found := find_exact(text, names) or find_exact(typed, names):
        return found
    if fold_name(typed) and not whole:
        begun = find_by_prefix(typed, names)
        if len(begun) == 1:
            return begun[0]
        if begun:
            raise Refusal(f"{quoted(typed)} could be {join_words(begun, 'or')}. Which one?")
    raise unknown_name(typed, names, what)


def unknown_name(text: str, names: Collection[str], what: str) -> Refusal:
    if near := find_similar(text, names) if fold_name(text) else []:
        hint = f" Did you mean {join_words(near, 'or')}?"
    else:
        hint = f" Choose from {join_words(names, 'or')}." if names else " There is none to choose from."
    if not fold_name(text):
        return Refusal(f"Say which {what}.{hint}")
    return Refusal(f"There is no {what} called {quoted(text)}.{hint}")
