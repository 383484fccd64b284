"""Matching what was typed to a name: never by guessing."""

import re
from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process

from bot.rules.refusal import Refusal
from bot.rules.text import clip, fold, listed

# Suggestions read "Ogre · 70% to hit", and Discord sometimes submits that whole label.
DETAIL = " · "


def quoted(text: str) -> str:
    return f"“{clip(text.strip(), 40)}”"


def match(text: str, names: Iterable[str]) -> str | None:
    """The name that `text` is, letter case and spacing aside."""
    key = fold(text)
    return next((name for name in names if fold(name) == key), None)


def starting(text: str, names: Iterable[str]) -> list[str]:
    """The names that begin with `text`, or have a word that does."""
    key = fold(text)

    # A token's code on the map puts the number first: 2Go is Goblin 2.
    code = re.fullmatch(r"(\d+)(\D+)", key)

    def fits(name: str) -> bool:
        if code and name.endswith(f" {code[1]}") and fold(name).startswith(code[2]):
            return True
        words = name.replace("_", " ").split()
        return any(fold("".join(words[i:])).startswith(key) for i in range(len(words)))

    return [name for name in names if fits(name)]


def alike(text: str, names: Collection[str]) -> list[str]:
    near = process.extract(text, list(names), scorer=fuzz.ratio, processor=fold, score_cutoff=65, limit=3)
    by_word = (name for word in text.split() if len(word) > 3 for name in starting(word, names))
    return [name for name, _, _ in near] or starting(text, names)[:5] or list(dict.fromkeys(by_word))[:5]


def pick(text: str, names: Collection[str], what: str, *, whole: bool = False) -> str:
    """The one name meant. Its start will do, unless `whole` is asked for, as it is in files."""
    if text in names:
        return text
    typed = text.split(DETAIL)[0]
    if found := match(text, names) or match(typed, names):
        return found
    if fold(typed) and not whole:
        begun = starting(typed, names)
        if len(begun) == 1:
            return begun[0]
        if begun:
            raise Refusal(f"{quoted(typed)} could be {listed(begun, 'or')}. Which one?")
    raise unknown(typed, names, what)


def unknown(text: str, names: Collection[str], what: str) -> Refusal:
    if near := alike(text, names) if fold(text) else []:
        hint = f" Did you mean {listed(near, 'or')}?"
    else:
        hint = f" Choose from {listed(names, 'or')}." if names else " There is none to choose from."
    if not fold(text):
        return Refusal(f"Say which {what}.{hint}")
    return Refusal(f"There is no {what} called {quoted(text)}.{hint}")
