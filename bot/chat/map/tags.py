"""Chooses the few characters that tell a token from others with its emoji: `2` for Goblin 2, `T` for a Tollkeeper."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from bot.rules.scene import Token

# The letters that the font has, in scripts that need no shaping: Latin, Greek and Cyrillic.
DRAWABLE_LETTER = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏΑ-Ρα-ωΣ-ΩЀ-џҐ-ӹ]")
_ARTICLE = re.compile(r"^(the|an?)\s+", re.IGNORECASE)


def choose_tags(tokens: Sequence[Token]) -> dict[str, str]:
    """Return each token's tag by its name. No two tokens have both the same emoji and the same tag.

    A tag is the number that ends the name, if any. Where several kinds of fighter share an emoji, an initial follows
    it, since a letter before a number would read as a hex. The hidden choose last, and change nobody else's tag.
    """
    kinds_in_sight: dict[str, set[str]] = defaultdict(set)
    for token in tokens:
        if not token.hidden:
            kinds_in_sight[token.emoji].add(_kind(token))
    initials: dict[str, dict[str, str]] = defaultdict(dict)  # by emoji, and then by kind
    tags = {}
    for token in sorted(tokens, key=lambda token: token.hidden):
        kind = _kind(token)
        used = initials[token.emoji]
        if kind not in used:
            is_shared = bool(used) or len(kinds_in_sight[token.emoji]) > 1
            free_initials = (initial for initial in _initials(kind) if initial not in used.values())
            used[kind] = next(free_initials) if is_shared else ""
        tags[token.name] = f"{token.number or ''}{used[kind]}"
    return tags


def _kind(token: Token) -> str:
    return token.name.removesuffix(f" {token.number}") if token.number else token.name


def _initials(kind: str) -> Iterator[str]:
    """Yield ever more ways to abbreviate a name, the most recognisable first."""
    letters = DRAWABLE_LETTER.findall(unicodedata.normalize("NFKC", _ARTICLE.sub("", kind)))
    initial = letters[0].upper()[0] if letters else "#"
    yield initial
    for letter in letters[1:]:
        yield initial + letter.lower()[0]
    for number in count(2):
        yield f"{initial}·{number}"
