"""Matches what a member typed to one of some names. A doubtful match is refused with suggestions, and never guessed."""

import re
from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process

from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, join_words, truncate

# Suggestions read "Ogre · 70% to hit", and Discord sometimes submits that whole label.
LABEL_SEPARATOR = " · "
_MAX_QUOTED = 40  # characters
_MAX_SUGGESTIONS = 5
_MAX_RESPELLINGS = 3
_MIN_SIMILARITY = 65  # out of 100
_MIN_SEARCH_WORD = 4  # characters; a shorter word, such as "the", would match too much
_MAX_SEARCH_WORDS = 5  # each is compared with every word of every name
_MAX_COMPARED = 200  # characters of the text for which similar names are sought
# A token's code on the map puts the number first: 2Go is Goblin 2.
_TOKEN_CODE = re.compile(r"(?P<number>\d+)(?P<letters>\D+)")


def quoted(text: str) -> str:
    """Put what a member typed in quotation marks, for a refusal. Long text is cut short."""
    return f"“{truncate(text.strip(), _MAX_QUOTED)}”"


def strip_label(text: str) -> str:
    """Return the name at the start of a suggestion's label. Any other text is returned as it is."""
    return text.partition(LABEL_SEPARATOR)[0]


def find_exact(text: str, names: Iterable[str]) -> str | None:
    """Return the name that is the same as `text`, apart from what `fold_name` ignores, or None if there is none."""
    key = fold_name(text)
    return next((name for name in names if fold_name(name) == key), None)


def find_by_prefix(text: str, names: Iterable[str]) -> list[str]:
    """Return the names that begin with `text`, that have a word which does, or whose token on the map it names."""
    key = fold_name(text)
    code = _TOKEN_CODE.fullmatch(key)

    def matches(name: str) -> bool:
        if code and name.endswith(f" {code['number']}") and fold_name(name).startswith(code["letters"]):
            return True
        words = name.replace("_", " ").split()
        return any(fold_name("".join(words[start:])).startswith(key) for start in range(len(words)))

    return [name for name in names if matches(name)]


def find_similar(text: str, names: Collection[str]) -> list[str]:
    """Return a few names that `text` may have meant: by spelling, or else by its start, or else by one of its words."""
    text = text.strip()[:_MAX_COMPARED]
    respellings = process.extract(
        text, list(names), scorer=fuzz.ratio, processor=fold_name, score_cutoff=_MIN_SIMILARITY, limit=_MAX_RESPELLINGS
    )
    if respellings:
        return [name for name, _score, _index in respellings]
    if by_prefix := find_by_prefix(text, names):
        return by_prefix[:_MAX_SUGGESTIONS]
    words = [word for word in text.split() if len(word) >= _MIN_SEARCH_WORD]
    by_word = dict.fromkeys(name for word in words[:_MAX_SEARCH_WORDS] for name in find_by_prefix(word, names))
    return list(by_word)[:_MAX_SUGGESTIONS]


def resolve(text: str, names: Collection[str], what: str, *, whole: bool = False) -> str:
    """Return the one name that `text` means, or refuse. `what` is the noun that the refusal uses, such as "weapon".

    The start of a name is enough unless `whole` is set, as it is for files.
    """
    if text in names:
        return text
    typed = strip_label(text)
    if name := find_exact(text, names) or find_exact(typed, names):
        return name
    if fold_name(typed) and not whole:
        candidates = find_by_prefix(typed, names)
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            raise Refusal(f"{quoted(typed)} could be {join_words(candidates, 'or')}. Which one?")
    raise unknown_name(typed, names, what)


def unknown_name(text: str, names: Collection[str], what: str) -> Refusal:
    """Return the refusal for text that is none of the names. It suggests similar ones, or else lists them all."""
    is_blank = not fold_name(text)
    similar = [] if is_blank else find_similar(text, names)
    if similar:
        hint = f"Did you mean {join_words(similar, 'or')}?"
    elif names:
        hint = f"Choose from {join_words(names, 'or')}."
    else:
        hint = "There is none to choose from."
    if is_blank:
        return Refusal(f"Say which {what}. {hint}")
    return Refusal(f"There is no {what} called {quoted(text)}. {hint}")
