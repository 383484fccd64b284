"""A place in the typed text, and the spelling in which the parser sees that text."""

import re
import unicodedata

from bot.rules.dice import limits
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, plain_punctuation, truncate

END = "\0"
NAME = re.compile(r"[^\W\d_]\w*")
COMPARISON = r"<=|>=|==|[<>=≤≥]"
SPELLED = {"≤": "<=", "≥": ">=", "==": "="}

_SIGNS = {"×": "*", "✕": "*", "⋅": "*", "·": "*", "÷": "/", "∕": "/"}
_WORD = re.compile(r"\w+|.")


def plainly(text: str) -> str:
    """Lower case, with plain digits, signs and spaces. Each character keeps its index, so errors can point."""
    if text.isascii() and text.isprintable():
        return text.lower()
    return "".join(map(_plain_character, plain_punctuation(text)))


def _plain_character(character: str) -> str:
    if not character.isprintable():
        return " "
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if "！" <= character <= "～":  # the full-width forms of East Asian keyboards
        character = unicodedata.normalize("NFKC", character)
    return _SIGNS.get(character) or character.lower()[0]


class Cursor:
    __slots__ = ("at", "plain", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = plainly(text) + END
        self.at = 0

    def peek(self) -> str:
        """Step over spaces, and give the character that comes next."""
        while (character := self.plain[self.at]) == " ":
            self.at += 1
        return character

    def number(self, digits: str, at: int) -> int:
        value = int(digits)
        if abs(value) > limits.NUMBER:
            raise self.refuse(limits.TOO_LARGE, at)
        return value

    def quote(self, at: int) -> str:
        """The word or sign at an index, as typed, for a message."""
        word = _WORD.match(self.plain, at)
        return f"“{truncate(clean_line(self.text[at : word.end() if word else at]), 24)}”"

    def refuse(self, message: str, at: int | None = None) -> Refusal:
        return Refusal(message, (self.text, self.at if at is None else at))
