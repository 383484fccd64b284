"""Writes a member's prose as Markdown that keeps its simple formatting, and can do nothing else.

Bold, italics, underlining, strike-through and spoilers are kept where their marks pair up, and so are quotes, lists and
headings. All else is escaped. Every line closes the marks that it opens, so a text can be split between any two lines,
and no spoiler falls open.

A member's backticks are always escaped, and rolled dice are shown as code. So a roll cannot be forged.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.chat.markup import escape
from bot.rules.inline_dice import INLINE_ROLL

_SPOILER = "||"
_QUOTE = "> "
_QUOTE_TO_END = ">>> "
_LINE_START = re.compile(r"(?P<quote> *> |>$)?(?:(?P<item> *(?:[-*]|\d{1,2}\.) )| *(?P<heading>#{1,3} ))? *")
# A long word is taken in parts, so that a line can always be broken.
_TOKEN = re.compile(
    r"(?P<space> +)|\\(?P<escaped>[\\*_~|`>#\[-])|(?P<marks>\*+|_+|~~|\|\|)"
    r"|(?P<word>(?:[^ *_~|\\]|(?<=[^\W_])_(?=[^\W_])){1,100}|.)"
)
_MAX_RUN = 3  # Three stars are bold and italics together, and more are only stars.
_CLOSING_ROOM = 40  # for the marks that a line has yet to open and close
# A backslash escapes nothing in code, and the marks round it could pair with those in a roll's label.
_LOOKALIKES = str.maketrans("`|*~_\\", "ˋ¦∗∼‗∖")


@dataclass
class _Piece:
    """A part of the text. A mark starts out `unpaired`, and is shown as typed if it stays so."""

    kind: Literal["line", "space", "text", "unpaired", "open", "close"]
    text: str  # Markdown for `text`, and for `line` what the line begins with


def to_chunks(text: str, rolls: Sequence[str], max_length: int) -> list[str]:
    """Return the whole of a cleaned text as Markdown, in chunks of at most `max_length` as Discord may count them.

    `rolls` holds the result of each of its inline dice.
    """
    chunks: list[list[str]] = []
    room = 0
    for line in _write_lines(_Reader(rolls).read(text), max_length):
        length = _length(line) + 1
        if length > room:
            chunks.append([])
            room = max_length + 1
        chunks[-1].append(line)
        room -= length
    joined = ("\n".join(lines).strip("\n") for lines in chunks)
    return [chunk for chunk in joined if chunk.strip()]


class _Reader:
    """Splits one text into pieces, and pairs its marks so that they nest."""

    def __init__(self, rolls: Sequence[str]) -> None:
        self._rolls = iter(rolls)
        self._pieces: list[_Piece] = []
        self._waiting: list[_Piece] = []  # the marks that may yet be closed, innermost last; no two are alike

    def read(self, text: str) -> list[_Piece]:
        is_quoted_to_end = False
        for line in text.split("\n"):
            if not line:
                # A lone star in one paragraph is seldom meant to pair with one in the next.
                self._waiting = [mark for mark in self._waiting if len(mark.text) > 1]
            if line.startswith(_QUOTE_TO_END):
                is_quoted_to_end = True
            self._read_line(line.removeprefix(_QUOTE_TO_END), is_quoted=is_quoted_to_end)
        return self._pieces

    def _read_line(self, line: str, *, is_quoted: bool) -> None:
        start = _LINE_START.match(line)
        assert start
        quote = _QUOTE if is_quoted or start["quote"] else ""
        self._pieces.append(_Piece("line", quote + (start["item"] or start["heading"] or "")))
        position = start.end()
        for roll in INLINE_ROLL.finditer(line):
            self._read_words(line, position, roll.start())
            result = next(self._rolls, "not rolled")
            self._pieces.append(_Piece("text", f"`🎲 {result.translate(_LOOKALIKES)}`"))
            position = roll.end()
        self._read_words(line, position, len(line))

    def _read_words(self, line: str, start: int, end: int) -> None:
        for token in _TOKEN.finditer(line, start, end):
            if token["space"]:
                self._pieces.append(_Piece("space", " "))
            elif token["escaped"]:
                self._pieces.append(_Piece("text", token.group()))
            elif token["word"]:
                self._pieces.append(_Piece("text", escape(token["word"])))
            else:
                before = line[token.start() - 1] if token.start() else " "
                self._read_marks(token["marks"], before, after=line[token.end() : token.end() + 1] or " ")

    def _read_marks(self, run: str, before: str, after: str) -> None:
        """Read a run of one mark, given the characters on each side of it."""
        is_spoiler = run == _SPOILER
        can_close = is_spoiler or (before != " " and len(run) <= _MAX_RUN)
        can_open = is_spoiler or (after != " " and len(run) <= _MAX_RUN)
        if run.startswith("_"):
            can_close = can_close and not after.isalnum()
            can_open = can_open and not before.isalnum()
        while can_close and (opening := self._find_opening(run)):
            if opening is self._pieces[-1]:  # There is nothing between the two, so both show as typed.
                self._pieces.append(_Piece("unpaired", opening.text))
            else:
                opening.kind = "open"
                self._pieces.append(_Piece("close", opening.text))
            del self._waiting[self._waiting.index(opening) :]
            run = run.removeprefix(opening.text)
        while run:
            mark = _Piece("unpaired", run[:2])
            self._pieces.append(mark)
            if can_open:
                self._waiting = [*(other for other in self._waiting if other.text != mark.text), mark]
            run = run[2:]

    def _find_opening(self, run: str) -> _Piece | None:
        """Return the innermost mark that the run closes. Nothing closes across a spoiler, which would give it away."""
        for mark in reversed(self._waiting):
            if run.startswith(mark.text):
                return mark
            if mark.text == _SPOILER:
                break
        return None


def _write_lines(pieces: list[_Piece], max_length: int) -> Iterator[str]:
    """Yield the lines of Markdown. A mark is written only round some text, and one that is too long is broken."""
    marks: list[str] = []  # those in force, innermost last
    written = 0  # how many of them this line has opened
    line = ""
    length = 0
    space = ""
    for index, piece in enumerate(pieces):
        match piece.kind:
            case "line":
                if index:
                    yield line + "".join(reversed(marks[:written]))
                line = piece.text
                length = len(line)
                written = 0
                space = ""
            case "space":
                space = " "
            case "open":
                marks.append(piece.text)
            case "close":
                if written == len(marks):
                    line += piece.text
                    length += len(piece.text)
                    written -= 1
                marks.pop()
            case _:
                text = piece.text if piece.kind == "text" else "".join(f"\\{char}" for char in piece.text)
                if length + _length(text) + _CLOSING_ROOM > max_length:
                    yield line + "".join(reversed(marks[:written]))
                    line = _QUOTE if line.startswith(_QUOTE) else ""
                    length = len(line)
                    written = 0
                    space = ""
                # Two spans of code that touched would read as one.
                if line.endswith("`") and text.startswith("`"):
                    space = " "
                addition = space + "".join(marks[written:]) + text
                line += addition
                length += _length(addition)
                written = len(marks)
                space = ""
    yield line


def _length(text: str) -> int:
    """Return the length of the text if an emoji counts as two characters, as it may for Discord."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2
