"""Reading a script, and splitting a typed command into its options."""

import codecs
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz import fuzz, process

from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, join_words, truncate

_QUOTE = '"“”„«»'
_DOUBLE = rf"[{_QUOTE}](?:\\[{_QUOTE}]|[^{_QUOTE}])*[{_QUOTE}]"
# An apostrophe closes a quotation only at the end of a word.
_SINGLE = r"['‘’](?:[^'‘’]|['‘’](?=\w))*['‘’](?![^\s#])"
_QUOTED = re.compile(f"{_DOUBLE}|{_SINGLE}")
_SKIPPED = rf"(?<![^\s:]){_DOUBLE}|(?:(?<=:)|(?<=:\s)){_SINGLE}"
_COMMENT = re.compile(f"{_SKIPPED}|(?P<mark>#)")
_OPTION = re.compile(rf"{_SKIPPED}|(?<![^\s{_QUOTE}])(?P<name>[^\W\d][\w-]*):(?!//)")
_LINE = re.compile(r"@?(?P<member>[^\s:/@][^:/]{0,31}?)\s*:\s*(?P<text>.*)")


@dataclass(frozen=True)
class ScriptLine:
    number: int
    member: str
    text: str


def read_script(path: Path) -> list[ScriptLine]:
    lines = []
    for number, raw in enumerate(re.split(r"\r\n?|\n", _decoded(path)), 1):
        comment = next((found.start() for found in _COMMENT.finditer(raw) if found["mark"]), None)
        if not (text := raw[:comment].strip("\ufeff").strip()):
            continue
        if not (line := _LINE.fullmatch(text)):
            raise Refusal(
                f"Line {number} of {path.name} does not start with a member's name: {truncate(clean_line(text), 60)}\n"
                "Write it like this: ana: /roll dice:1d20"
            )
        lines.append(ScriptLine(number, line["member"], line["text"]))
    return lines


def _decoded(path: Path) -> str:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    else:
        encoding = "utf-16-be" if raw[:1] == b"\0" else "utf-16-le" if raw[1:2] == b"\0" else "utf-8-sig"
    try:
        text = raw.decode(encoding)
        if "\0" not in text:
            return text
    except UnicodeDecodeError:
        pass
    raise Refusal(f"Cannot read {path}: it is not plain text. Save it as UTF-8.")


def nearest(typed: str, known: Collection[str], cutoff: int = 60) -> str | None:
    best = process.extractOne(typed, list(known), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=cutoff)
    return best[0] if best else None


def hint(typed: str, known: Collection[str]) -> str:
    """The way out of a wrong name."""
    if close := nearest(typed, known):
        return f"Did you mean {close}?"
    return f"Choose from {join_words(known, 'or', 25)}." if known else "There are none."


def unquoted(value: str) -> str:
    value = value.strip()
    if _QUOTED.fullmatch(value) or (len(value) > 1 and value[0] in _QUOTE and value[-1] in _QUOTE):
        return re.sub(rf"\\([{_QUOTE}])", r"\1", value[1:-1]).strip()
    if value and value[0] in _QUOTE and not _QUOTED.match(value):
        raise Refusal(f"The quotation mark in {truncate(value, 60)} is never closed.")
    return value


def split_options(text: str, command: str, known: Collection[str]) -> tuple[str, dict[str, str]]:
    """Whatever comes before the first option, and each option's value. A value runs up to the next option."""
    values: dict[str, str] = {}
    current, start = "", 0
    for found in _OPTION.finditer(text):
        if not found["name"]:
            continue
        name = found["name"].casefold().replace("-", "_")
        so_far = text[start : found.start()].strip()
        fresh = name in known and name not in values and name != current
        # In `say:Listen here: go` the colon is punctuation.
        prose = so_far and not _QUOTED.fullmatch(so_far) and not text[found.end() : found.end() + 1].strip()
        if not fresh and prose and (name in known or not nearest(name, known, 80)):
            continue
        if name not in known:
            raise Refusal(f"{command} has no option {name}. {hint(name, known)} If it is part of a value, use quotes.")
        if not fresh:
            raise Refusal(f"The option {name} is given twice. Give it once.")
        values[current] = unquoted(so_far)
        current, start = name, found.end()
    values[current] = unquoted(text[start:])
    return values.pop(""), values
