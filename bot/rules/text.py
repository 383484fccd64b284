"""Small helpers for the words that users type and read."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_PHONE = str.maketrans(dict.fromkeys("‘’‚′", "'") | dict.fromkeys("“”„″", '"') | dict.fromkeys("‐‑‒–—−", "-"))
_JOINERS = "\u200c\u200d"


def plain_punctuation(text: str) -> str:
    """Turn a phone's quotes and dashes into the plain ones."""
    return text.translate(_PHONE)


def clean_line(text: str) -> str:
    """One line with single spaces, and no control or direction characters."""
    kept = (c for c in " ".join(text.split()) if c.isprintable() or c in _JOINERS)
    return unicodedata.normalize("NFC", "".join(kept)).strip()


@lru_cache(maxsize=4096)
def fold_name(text: str) -> str:
    """The form in which names are compared: no case, accents, spaces, quotes, dashes or underscores."""
    plain = unicodedata.normalize("NFKD", plain_punctuation(text)).casefold()
    return "".join(c for c in plain if c.isprintable() and c not in " _-'\"" and not "\u0300" <= c <= "\u036f")


def truncate(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip("\\") + "…"


def join_words(words: Iterable[str], last: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short after `most`."""
    items = list(words)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def with_sign(number: int) -> str:
    return f"+{number}" if number >= 0 else f"−{-number}"


def pluralize(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"
