"""Dice in the middle of prose, such as `[[1d20+5]]`."""

import re
from collections.abc import Mapping, Sequence

from bot.rules.dice import Below, Dice, roll
from bot.rules.names import quoted
from bot.rules.refusal import Refusal
from bot.rules.text import plain_punctuation

MAX_INLINE_ROLLS = 20  # in one text
MAX_INLINE_DICE = 200  # in one text, with the extra dice from explosions and rerolls
MAX_RESULT_CHARS = 800  # of one roll, with all its faces

# The notation may hold a label in single brackets. A backslash before the first bracket leaves it as text.
INLINE_ROLL = re.compile(r"(?<!\\)\[\[(?P<notation>(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\]")
_OPENING = re.compile(r"(?<!\\)\[\[")


def find_notations(text: str) -> list[str]:
    """Return what is between each pair of double brackets, or refuse brackets that are never closed."""
    for opening in _OPENING.finditer(text):
        if not INLINE_ROLL.match(text, opening.start()):
            raise Refusal(
                "Those dice have no ]] on their line. Close them, or write \\[[ to show the brackets.",
                (text, opening.start()),
            )
    return [match["notation"].strip() for match in INLINE_ROLL.finditer(text)]


def roll_inline(text: str, below: Below, macros: Mapping[str, str]) -> tuple[str, ...]:
    """Roll each of a text's inline dice, and return the results in plain text, such as "1d20 (14) + 5 = 19"."""
    notations = find_notations(text)
    if len(notations) > MAX_INLINE_ROLLS:
        raise Refusal(f"A post has at most {MAX_INLINE_ROLLS} inline rolls. Split it into two.")
    thrown = 0

    def throw_within_limit(sides: int) -> int:
        # This stops a roll of thousands of dice before it has cost anything.
        nonlocal thrown
        thrown += 1
        if thrown > MAX_INLINE_DICE:
            raise Refusal(f"A post throws at most {MAX_INLINE_DICE} dice. Use fewer, or use /roll.")
        return below(sides)

    dice = Dice(throw_within_limit)
    results = []
    for notation in notations:
        try:
            rolls = roll(notation, dice, macros)
        except Refusal as refusal:
            raise Refusal(f"I cannot roll {quoted(f'[[{notation}]]')}. {refusal.message}", refusal.spot) from None
        result = rolls.plain().replace("\n", "; ")
        if len(result) > MAX_RESULT_CHARS:
            raise Refusal(f"{quoted(notation)} takes more than {MAX_RESULT_CHARS} characters to show. Use /roll.")
        results.append(result)
    return tuple(results)


def has_same_rolls(first: str, second: str) -> bool:
    """Return whether two texts have the same inline dice in the same order, whatever their case and spaces."""

    def folded(text: str) -> list[str]:
        return ["".join(plain_punctuation(notation).casefold().split()) for notation in find_notations(text)]

    return folded(first) == folded(second)


def with_results(text: str, results: Sequence[str]) -> str:
    """Return the text with each of its inline dice replaced by its result, such as "[1d20 (14) + 5 = 19]"."""
    remaining = iter(results)
    return INLINE_ROLL.sub(lambda match: f"[{next(remaining, match['notation'])}]", text)
