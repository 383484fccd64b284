"""Reads a script: a text file in which each line has a member's name, a colon and what that member types."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from bot.practice.syntax import strip_comment
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, truncate

_LINE = re.compile(r"@?(?P<member>[^\s:/@][^:/]{0,31}?)\s*:\s*(?P<text>.*)")
_BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class ScriptLine:
    """One line of a script, such as `ana: /roll dice:1d20`. `number` is its place in the file, counted from 1."""

    number: int
    member: str
    text: str


def read_script(path: Path) -> list[ScriptLine]:
    """Return a script's lines, less the comments and blank lines. One line without a member refuses the whole file."""
    lines = []
    for number, raw_line in enumerate(re.split(r"\r\n?|\n", _read_text(path)), start=1):
        text = strip_comment(raw_line).strip(_BYTE_ORDER_MARK).strip()
        if not text:
            continue
        match = _LINE.fullmatch(text)
        if not match:
            raise Refusal(
                f"Line {number} of {path.name} does not start with a member's name: {truncate(clean_line(text), 60)}\n"
                "Write it like this: ana: /roll dice:1d20"
            )
        lines.append(ScriptLine(number, match["member"], match["text"]))
    return lines


def _read_text(path: Path) -> str:
    """Read a file in UTF-8 or UTF-16, and refuse any other."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    try:
        text = content.decode(_guess_encoding(content))
        if "\0" not in text:
            return text
    except UnicodeDecodeError:
        pass
    raise Refusal(f"Cannot read {path}: it is not plain text. Save it as UTF-8.")


def _guess_encoding(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # With no byte order mark, UTF-16 shows itself by the zero byte in its first character.
    if content[:1] == b"\0":
        return "utf-16-be"
    if content[1:2] == b"\0":
        return "utf-16-le"
    return "utf-8-sig"
