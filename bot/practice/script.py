"""Reads a script: a text file in which each line is what a member types in some channel, or else a wait."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from bot.practice.syntax import strip_comment, unquote
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, truncate

# The channel of a line that names none.
USUAL_CHANNEL = "table"

_LINE = re.compile(r"@?(?P<member>[^\s:/@][^:/@]{0,31}?)\s*(?:@(?P<place>[^:]*))?:\s*(?P<text>.*)")
# A channel may be written as Discord shows it, in `ana@#side:`. That `#` starts no comment.
_HASH_BEFORE_CHANNEL = re.compile(r"^([^:#]+@)#(?=[^\s:][^:]*:)")
# A colon may follow the word only if a number comes next, because `wait: /roll` is a line of the member `wait`.
_WAIT = re.compile(r"wait(?![^\W\d])(?:\s*:(?=\s*\d))?(?P<time>[^:]*|\s*\d[\d:]*)", re.IGNORECASE)
_TIME_PART = re.compile(
    r"(?:for\s|and\s)?\s*(?P<amount>\d{1,9}(?:\.\d{1,9})?)\s*"
    r"(?P<unit>w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z]),?\s*"
)
_SECONDS_IN = {"w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}
_MAX_WAIT_DAYS = 400
_MAX_CHANNEL_NAME_LENGTH = 100  # This is Discord's limit, for a thread too.
_BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class ScriptLine:
    """A line that a member types, such as `ana@side: /status`. `number` is its place in the file, counted from 1."""

    number: int
    member: str
    text: str
    channel: str = USUAL_CHANNEL
    thread: str = ""  # The thread under that channel, if the line is typed in one.

    def __str__(self) -> str:
        if self.thread:
            return f"{self.member}@{self.channel}/{self.thread}: {self.text}"
        if self.channel != USUAL_CHANNEL:
            return f"{self.member}@{self.channel}: {self.text}"
        return f"{self.member}: {self.text}"


@dataclass(frozen=True)
class Wait:
    """A line that moves the clock on, such as `wait 2h`."""

    number: int
    text: str
    seconds: float

    def __str__(self) -> str:
        return self.text


def read_script(path: Path) -> list[ScriptLine | Wait]:
    """Return a script's lines, less the comments and blank lines. One malformed line refuses the whole file."""
    lines = []
    for number, raw_line in enumerate(re.split(r"\r\n?|\n", _read_text(path)), start=1):
        text = strip_comment(_HASH_BEFORE_CHANNEL.sub(r"\1", raw_line)).strip(_BYTE_ORDER_MARK).strip()
        if not text:
            continue
        try:
            lines.append(_parse_line(number, text))
        except _MalformedLine as error:
            raise Refusal(
                f"Line {number} of {path.name} {error.problem}: {truncate(clean_line(text), 60)}\n"
                f"Write it like this: {error.example}"
            ) from None
    return lines


class _MalformedLine(Exception):
    """A line cannot be read. `problem` ends a sentence about the line, and `example` is a good line of its kind."""

    def __init__(self, problem: str, example: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.example = example


def _parse_line(number: int, text: str) -> ScriptLine | Wait:
    if wait := _WAIT.fullmatch(text):
        return Wait(number, text, _parse_seconds(wait["time"]))
    match = _LINE.fullmatch(text)
    if not match:
        raise _MalformedLine("does not start with a member's name", "ana: /roll dice:1d20")
    if match["place"] is None:
        return ScriptLine(number, match["member"], match["text"])
    channel, thread = _parse_place(match["place"])
    return ScriptLine(number, match["member"], match["text"], channel, thread)


def _parse_place(text: str) -> tuple[str, str]:
    """Return the names of the channel and the thread in `channel/thread`. With no thread, its name is empty.

    They are put in lower case with hyphens for spaces, as Discord does with a channel's name.
    """
    example = "ana@side: /status, or in a thread, ana@table/cellar: /status"
    names = ["-".join(clean_line(name).casefold().split()) for name in text.split("/")]
    if len(names) > 2:
        raise _MalformedLine("names a thread inside a thread", example)
    if not all(names):
        raise _MalformedLine("leaves out the name of a channel or a thread", example)
    if any(len(name) > _MAX_CHANNEL_NAME_LENGTH for name in names):
        raise _MalformedLine(f"has a channel's name of over {_MAX_CHANNEL_NAME_LENGTH} characters", example)
    channel, _, thread = "/".join(names).partition("/")
    return channel, thread


def _parse_seconds(text: str) -> float:
    """Return the length of a time such as `90s`, `1.5 hours` or `1d 6h`."""
    example = "wait 90s, wait 2h or wait 1d 6h"
    try:
        text = unquote(text).casefold()
    except Refusal:
        raise _MalformedLine("has a quotation mark that is never closed", example) from None
    if not text or _TIME_PART.sub("", text):
        raise _MalformedLine("needs a time to wait, with its unit", example)
    seconds = sum(float(part["amount"]) * _SECONDS_IN[part["unit"][0]] for part in _TIME_PART.finditer(text))
    if seconds > _MAX_WAIT_DAYS * _SECONDS_IN["d"]:
        raise _MalformedLine(f"waits for more than {_MAX_WAIT_DAYS} days", example)
    return seconds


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
