"""Reads the label that follows a roll, and tells a label from mistyped dice.

A label is bare words (`1d20 stealth`), or a comment after a # (`1d20 # anything at all`), or both. Bare words are
refused if they look like notation, because the user would otherwise get a total that silently leaves something out.
"""

import re
from collections.abc import Callable

from bot.rules.dice.cursor import Cursor
from bot.rules.dice.syntax_errors import LABEL_HINT, unexpected_text
from bot.rules.text import clean_line

_LOOKS_LIKE_DICE = re.compile(r"(?<!\w)(?:\d*d+(?:\d|%)|\d*drn\b|\d+df?\b)")
_LOOKS_LIKE_ARITHMETIC = re.compile(r"(?:[+*/<>=≤≥]|(?<!\w)-) *\(*\d")
_LOOKS_LIKE_MODIFIER = re.compile(r"(?:k[a-z]{0,2}|[hl]k|d[lh]|r[a-z]?|p[lh]|m(?:in?|ax?)|c[sf]|i?e|[xtf])[<>=]*\d")
_LABEL_START = re.compile(
    r"[^\W\d]"  # a letter
    r"|\d+(?:st|nd|rd|th)\b"  # 2nd
    r"""|[@"':?]"""
    r"|\([^\W\d]"  # a word in brackets
    r"|<[@#:]"  # a mention, a channel or a custom emoji
    r"|[^\x00-\x7f]"  # an emoji, or anything else outside ASCII
)
_TRAILING_ADVANTAGE = re.compile(r" (adv|dis) *$")
# Bare words end at a # (but not the one in a channel's <#…>), at a semicolon, or at the end of the text.
_WORDS_END = re.compile(r"(?<!<)#|[;\0]")


def read_label(cursor: Cursor, starts_roll: Callable[[int], bool]) -> tuple[str, re.Match[str] | None]:
    """Read up to the end of this roll. Return its label, and the match of an `adv` or `dis` that ends its bare words.

    `starts_roll` says whether another roll begins at an index of the text.
    """
    start = cursor.position
    terminator = _WORDS_END.search(cursor.normalized, start)
    assert terminator  # the normalized text always ends with END
    end = terminator.start()

    advantage = None
    if end > start:
        _validate_bare_words(cursor, end)
        advantage = _TRAILING_ADVANTAGE.search(cursor.normalized, start, end)
    words_end = advantage.start() if advantage else end
    label = cursor.text[start:words_end]

    if terminator[0] == "#":
        comment_start = end + 1
        end = _find_comment_end(cursor, comment_start, starts_roll)
        label += " " + cursor.text[comment_start:end]
    cursor.position = end
    return clean_line(label).rstrip("; "), advantage


def _find_comment_end(cursor: Cursor, start: int, starts_roll: Callable[[int], bool]) -> int:
    """Return the index at which a comment ends. It may hold semicolons: only one that leads to another roll ends it."""
    semicolon = cursor.normalized.find(";", start)
    while semicolon >= 0:
        if starts_roll(semicolon + 1):
            return semicolon
        semicolon = cursor.normalized.find(";", semicolon + 1)
    return len(cursor.text)


def _validate_bare_words(cursor: Cursor, end: int) -> None:
    """Refuse the text from the cursor to `end` if it is more likely to be mistyped notation than a label."""
    text = cursor.normalized
    start = cursor.position
    is_set_apart = text[start - 1] in " ]"
    if not is_set_apart or not _LABEL_START.match(text, start) or _is_number_symbol(text[start]):
        raise unexpected_text(cursor)
    if _LOOKS_LIKE_MODIFIER.match(text, start):
        raise cursor.refusal(f"{cursor.quote(start)} looks like a mistyped modifier, such as kh3 or ro1. {LABEL_HINT}")
    if dice := _LOOKS_LIKE_DICE.search(text, start, end):
        raise cursor.refusal(
            f"{cursor.quote(dice.start())} looks like dice, but would not be rolled. Join dice with + or ; and put "
            f"words between them in square brackets: 1d6 [fire] + 1d4. {LABEL_HINT}",
            dice.start(),
        )
    if arithmetic := _LOOKS_LIKE_ARITHMETIC.search(text, start, end):
        raise cursor.refusal(
            f"This comes after the label, so it would not count. Put the label last, or in square brackets: "
            f"1d6 [fire] + 2. {LABEL_HINT}",
            arithmetic.start(),
        )


def _is_number_symbol(character: str) -> bool:
    """Return whether a character is a symbol such as ² or ½, which is neither an ordinary digit nor a letter."""
    return character.isnumeric() and not character.isascii() and not character.isalpha()
