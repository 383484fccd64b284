"""Reads the single values and the keys of a table that a member wrote, however they are spelt.

A table is a dictionary as a TOML, JSON or CSV file gives it. `models.py` reads a whole one.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from bot.rules import names
from bot.rules.names import quoted
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, fold_name, plain_punctuation

Table = Mapping[str, Any]
MAX_NAME = 32  # characters

_TRUE_WORDS = ("true", "yes", "y", "on", "1")
_FALSE_WORDS = ("false", "no", "n", "off", "0")
_AMERICAN_SPELLINGS = {"armour": "armor", "defence": "defense", "colour": "color"}
# This matches "potion x2" and "potion (×2)".
_REPEATED_ITEM = re.compile(r"(?P<item>.+?)\s+\(?[x×]\s*(?P<count>\d{1,2})\)?", re.IGNORECASE)


# Saying where a mistake is


@contextmanager
def error_context(place: str) -> Iterator[None]:
    """Put `place`, such as a key of a file, in front of any refusal that is raised in the block."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal.message}", refusal.spot) from None


def describe_entry(kind: str, number: int, name: object) -> str:
    """Name one table of a list for `error_context`, such as `fighter 2 (Ogre)`. `name` is unchecked, or empty."""
    if not name:
        return f"{kind} {number}"
    return f"{kind} {number} ({str(name)[:MAX_NAME]})"


def describe_validation_error(error: ValidationError) -> str:
    """Put the first of pydantic's complaints into a sentence for a member."""
    complaint = error.errors()[0]
    place = ".".join(map(str, complaint["loc"][:4]))
    if complaint["type"] == "missing":
        return f"{place} is missing. Add it."
    return f"{place}: {quoted(str(complaint['input']))} will not do. {complaint['msg'].replace('Input', 'It')}."


# Single values and keys


def parse_name(text: str) -> str:
    """Return the text tidied for use as a name. Refuse it if it is blank or too long."""
    name = clean_line(plain_punctuation(text))
    if not fold_name(name):
        raise Refusal("A name needs at least one letter, digit or symbol.")
    if len(name) > MAX_NAME:
        raise Refusal(f"A name has at most {MAX_NAME} characters, and {quoted(name)} has {len(name)}. Shorten it.")
    return name


def parse_int(value: object) -> int:
    """Parse a whole number, in any of the ways in which a spreadsheet may have saved it, such as `'14` or `1.4E+01`."""
    text = plain_punctuation(str(value)).strip().lstrip("'").replace(" ", "").replace("\u00a0", "")
    if re.fullmatch(r"\d(\.\d{1,9})?E\+0\d", text):
        text = f"{float(text):.10g}"
    # 14.0 and 14,00 both mean 14. Three zeros are refused, since they could be thousands.
    match = re.fullmatch(r"(?P<number>[+-]?\d{1,9})(?:[.,]0{1,2})?", text)
    if match is None:
        raise Refusal(f"{quoted(str(value))} is not a whole number. Write one such as 12.")
    return int(match["number"])


def require_absolute_value(text: str) -> None:
    """Refuse a new value that is written like `+1`, which could mean either 1 or 1 more."""
    if re.fullmatch(r"\s*\+\s*\d+\s*", text):
        raise Refusal(f"{quoted(text)} could be the new value or an increase. Give the new value, or add a modifier.")


def parse_bool(value: object) -> bool:
    """Parse true or false, or a word that means the same, such as `yes` or `off`."""
    word = fold_name(str(value))
    if word in _TRUE_WORDS:
        return True
    if word in _FALSE_WORDS:
        return False
    raise Refusal(f"{quoted(str(value))} is neither true nor false. Write one of those.")


def parse_text(value: object) -> str:
    """Return text, or a whole number, as one tidy line. Refuse a value of any other type."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise Refusal(f"{quoted(str(value))} should be text. Put it in quotes.")
    return clean_line(str(value))


def parse_list(value: object) -> list[Any]:
    """Parse a list, or a spreadsheet's cell such as `long sword; short bow; potion x2`.

    Blank items are dropped, and a value of any other type becomes a list of one.
    """
    value = _unpack(value)
    if isinstance(value, str):
        pieces: list[Any] = re.split(r"[,;|\n]", value)
    elif isinstance(value, list):
        pieces = value
    else:
        pieces = [value]
    items: list[Any] = []
    for piece in pieces:
        repeated = _REPEATED_ITEM.fullmatch(piece.strip()) if isinstance(piece, str) else None
        if repeated:
            items += [repeated["item"]] * int(repeated["count"])
        elif str(piece).strip():
            items.append(piece)
    return items


def _unpack(value: object) -> object:
    """Decode a cell that holds a table or a list as JSON, and turn a tuple into a list. Leave anything else alone."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise Refusal(f"{quoted(value)} starts like JSON but is not. Mend it, or write plain names.") from None
    return list(value) if isinstance(value, tuple) else value


def normalize_key(text: str) -> str:
    """Return the form in which keys are compared: that of `fold_name`, with American spellings."""
    key = fold_name(text)
    for british, american in _AMERICAN_SPELLINGS.items():
        key = key.replace(british, american)
    return key


def normalize_keys(data: object, accepted: Mapping[str, str], *, keep_unknown: bool = False) -> dict[str, Any]:
    """Return a table with every value under its proper key, and without blank values.

    `accepted` maps each key that may be written to its proper one. Any other key is refused, unless `keep_unknown`.
    """
    if not isinstance(data, Mapping):
        raise Refusal(f"This should be a table of keys and values, not {quoted(str(data))}.")
    proper_keys = {normalize_key(key): proper_key for key, proper_key in accepted.items()}
    table: dict[str, Any] = {}
    for key, value in data.items():
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        proper_key = proper_keys.get(normalize_key(key))
        if proper_key is None and not keep_unknown:
            raise names.unknown_name(key, list(dict.fromkeys(accepted.values())), "field")
        if proper_key in table:
            raise Refusal(f"{proper_key} is given twice. Keep one.")
        table[proper_key or key] = value
    return table
