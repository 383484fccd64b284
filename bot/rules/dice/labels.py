"""Reads the words after a roll, and tells a label from mistyped dice."""

import re
from collections.abc import Callable, Collection
from difflib import get_close_matches

from bot.rules.dice.cursor import END, NAME, Cursor
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line

_DICE_INSIDE = re.compile(r"(?<!\w)(?:\d*d+(?:\d|%)|\d*drn\b|\d+df?\b)")
_SUM_INSIDE = re.compile(r"(?:[+*/<>=≤≥]|(?<!\w)-) *\(*\d")
_LIKE_MODIFIER = re.compile(r"(?:k[a-z]{0,2}|[hl]k|d[lh]|r[a-z]?|p[lh]|m(?:in?|ax?)|c[sf]|i?e|[xtf])[<>=]*\d")
_OPENS_LABEL = re.compile(r"""[^\W\d]|\d+(?:st|nd|rd|th)\b|[@"':?]|\([^\W\d]|<[@#:]|[^\x00-\x7f]""")
_LAST_WORD = re.compile(r" (adv|dis) *$")
_LABEL_END = re.compile(r"(?<!<)#|[;\0]")
_AS_LABEL = "To keep it as a label, put # before it."


def read_label(cursor: Cursor, starts_roll: Callable[[int], bool]) -> tuple[str, re.Match[str] | None]:
    """The label up to the end of this roll, and an `adv` or `dis` that follows its words."""
    plain, start = cursor.plain, cursor.at
    found = _LABEL_END.search(plain, start)
    assert found
    end = words_end = found.start()
    advantage = None
    if end > start:
        _check(cursor, end)
        if advantage := _LAST_WORD.search(plain, start, end):
            words_end = advantage.start()
    label = cursor.text[start:words_end]
    if plain[end] == "#":
        note = end + 1
        # A note may hold a semicolon: only one that leads to another roll ends it.
        while (end := plain.find(";", end + 1)) >= 0 and not starts_roll(end + 1):
            pass
        end = end if end >= 0 else len(cursor.text)
        label += " " + cursor.text[note:end]
    cursor.at = end
    return clean_line(label).rstrip("; "), advantage


def _check(cursor: Cursor, end: int) -> None:
    plain, at = cursor.plain, cursor.at
    if plain[at - 1] not in " ]" or not _OPENS_LABEL.match(plain, at) or _is_odd_digit(plain[at]):
        raise stray(cursor)
    if _LIKE_MODIFIER.match(plain, at):
        raise cursor.refuse(f"{cursor.quote(at)} looks like a mistyped modifier, such as kh3 or ro1. {_AS_LABEL}")
    if dice := _DICE_INSIDE.search(plain, at, end):
        raise cursor.refuse(
            f"{cursor.quote(dice.start())} looks like dice, but would not be rolled. Join dice with + or ; and put "
            f"words between them in square brackets: 1d6 [fire] + 1d4. {_AS_LABEL}",
            dice.start(),
        )
    if more := _SUM_INSIDE.search(plain, at, end):
        raise cursor.refuse(
            f"This comes after the label, so it would not count. Put the label last, or in square brackets: "
            f"1d6 [fire] + 2. {_AS_LABEL}",
            more.start(),
        )


def _is_odd_digit(character: str) -> bool:
    return character.isnumeric() and not character.isascii() and not character.isalpha()


def stray(cursor: Cursor) -> Refusal:
    """The error for whatever follows a complete operand and is no operator."""
    character, word = cursor.peek(), cursor.quote(cursor.at)
    if character in END + ";#":
        message = "A bracket is still open. Add ) here."
    elif character in ")]":
        message = "This bracket closes nothing. Remove it, or open one before it."
    elif character in ".," and cursor.plain[cursor.at + 1].isdecimal() and cursor.plain[cursor.at - 1].isdecimal():
        message = "Only whole numbers work, written without commas. For a half, write /2; between rolls, write ;."
    elif character == ",":
        message = "Put ; between rolls, such as 1d20; 2d6."
    elif character.isdecimal() or character == "(":
        message = f"An operator is missing before {word}. Put +, * or ; there."
    elif character in "<>=≤≥":
        message = "A roll takes one comparison, outside any brackets, such as 1d20+5 >= 15."
    elif character.isalpha() or character == "!":
        message = (
            f"{word} is not notation here. Modifiers follow dice and look like kh3, dl1, !, ro1, mi2 or cs>=5; "
            "a label goes last, after a space."
        )
    else:
        message = f"{word} is not dice notation. The operators are + - * and /. {_AS_LABEL}"
    return cursor.refuse(message)


def missing(cursor: Cursor, macros: Collection[str]) -> Refusal:
    """The error for a place that needs dice or a number."""
    if not cursor.plain.strip(END + " "):
        return cursor.refuse("There is nothing to roll. Type some dice, such as 2d6+3.", 0)
    if word := NAME.match(cursor.plain, cursor.at):
        close = get_close_matches(word[0][:40], macros, n=1)
        hint = f"Did you mean {close[0]}?" if close else "Dice look like 2d6+3, and a label goes after them."
        return cursor.refuse(f"{cursor.quote(cursor.at)} is neither dice nor a saved macro. {hint}")
    if cursor.peek() == END:
        return cursor.refuse("The roll stops short. Add a number or dice here, or remove what comes just before.")
    return cursor.refuse(f"A number or dice must come before {cursor.quote(cursor.at)}, such as 3 or 2d6.")
