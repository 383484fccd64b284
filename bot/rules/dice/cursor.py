"""A position in the typed text, and the normalized spelling in which the parser sees that text."""

import re
import unicodedata

from bot.rules.dice import limits
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, plain_punctuation, truncate

# This ends the normalized text, so that the parser can look at the next character without checking the length.
END = "\0"
# A word that could name a macro: a letter, then letters, digits and underscores.
NAME = re.compile(r"[^\W\d_]\w*")
COMPARISON_PATTERN = r"<=|>=|==|[<>=≤≥]"
COMPARISON_ALIASES = {"≤": "<=", "≥": ">=", "==": "="}

_OPERATOR_ALIASES = {"×": "*", "✕": "*", "⋅": "*", "·": "*", "÷": "/", "∕": "/"}
_WORD_OR_SIGN = re.compile(r"\w+|.")


def normalize(text: str) -> str:
    """Return the text in lower case, with ASCII digits, operators and spaces.

    Each character keeps its index, so that a refusal can point into the text as it was typed.
    """
    if text.isascii() and text.isprintable():
        return text.lower()
    return "".join(map(_normalize_character, plain_punctuation(text)))


def _normalize_character(character: str) -> str:
    if not character.isprintable():
        return " "
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if "！" <= character <= "～":  # the full-width forms of East Asian keyboards
        character = unicodedata.normalize("NFKC", character)
    if character in _OPERATOR_ALIASES:
        return _OPERATOR_ALIASES[character]
    # İ becomes two characters in lower case, which would shift every later index.
    return character.lower()[0]


class Cursor:
    """A text that is being parsed. `position` is an index into both `text`, as typed, and `normalized`."""

    __slots__ = ("normalized", "position", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.normalized = normalize(text) + END
        self.position = 0

    def skip_spaces(self) -> str:
        """Move past any spaces, and return the character that comes next without moving past it."""
        while (character := self.normalized[self.position]) == " ":
            self.position += 1
        return character

    def parse_number(self, digits: str, position: int) -> int:
        """Return the value of `digits`, or refuse at `position` if it is over the limit."""
        value = int(digits)
        if abs(value) > limits.MAX_NUMBER:
            raise self.refusal(limits.TOO_LARGE, position)
        return value

    def quote(self, position: int) -> str:
        """Return the word or sign at `position`, as typed and in quotation marks, for use in a message."""
        word = _WORD_OR_SIGN.match(self.normalized, position)
        end = word.end() if word else position
        return f"“{truncate(clean_line(self.text[position:end]), 24)}”"

    def refusal(self, message: str, position: int | None = None) -> Refusal:
        """Return a refusal for the caller to raise. It points at `position`, or by default at the cursor."""
        return Refusal(message, (self.text, self.position if position is None else position))
