"""TOML and JSON, as editors and phones really save them."""

import codecs
import json
import re
import tomllib
from typing import Any

from bot.rules.refusal import Refusal
from bot.rules.text import plain_punctuation

MAX_BYTES = 1024 * 1024
_BOMS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
_TOML = re.compile(r"^\s*(\[\[?[\w\" ]+\]\]?\s*(#.*)?$|\"?\w[\w -]*\"?\s*=)", re.MULTILINE)
_STRING_OR = r'("(?:[^"\\\n]|\\.)*")|'


def validate_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise Refusal(f"A file has at most {limit // MAX_BYTES} MB, and this one is larger. Split it, or trim it.")


def decode(content: bytes) -> str:
    validate_size(len(content))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Refusal("That is a spreadsheet's or word processor's own format. Save it as CSV or plain text first.")
    encoding = next((name for bom, name in _BOMS.items() if content.startswith(bom)), "utf-8-sig")
    if encoding == "utf-8-sig" and b"\0" in content[:2]:
        encoding = "utf-16-le" if content[0] else "utf-16-be"
    try:
        text = content.decode(encoding)
    except UnicodeError:
        text = content.decode("cp1252", "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    # Text copied out of a chat keeps its code fence. Its lines stay, so that errors count them rightly.
    text = re.sub(r"^```\w* *$", "", text, flags=re.MULTILINE) if text.lstrip().startswith("```") else text
    if not text.strip():
        raise Refusal("The file is empty. Check that it was saved before you attached it.")
    if "\0" in text:
        raise Refusal("That is not a text file. Attach TOML, JSON or CSV.")
    return text


def format_of(name: str, text: str) -> str:
    if _JSON.match(text):
        return "json"
    suffix = name.rpartition(".")[2].lower()
    if suffix in ("csv", "tsv") or re.match(r"sep=.\n", text):
        return "csv"
    return "toml" if suffix == "toml" or _TOML.search(text) else "json" if suffix == "json" else "csv"


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise Refusal(f"The key {key[:40]} is given twice in one table. Keep one.")
        table[key] = value
    return table


def _as_meant(text: str, form: str) -> str:
    """Without what a phone or a habit from another language put in. Strings that are properly quoted stay."""
    text = re.sub(_STRING_OR + "[“”„]", lambda m: m[1] or '"', text)
    text = re.sub(
        _STRING_OR + r"[^\x00-\x7f]", lambda m: m[1] or (" " if m[0].isspace() else plain_punctuation(m[0])), text
    )
    text = re.sub(_STRING_OR + r"\b(True|False|TRUE|FALSE)\b", lambda m: m[1] or m[0].lower(), text)
    if form == "json":
        text = re.sub(_STRING_OR + r"//.*|/\*[^*]*\*/", lambda m: m[1] or "", text)
        text = re.sub(_STRING_OR + r",(?=\s*[\]}])", lambda m: m[1] or "", text)
    return text


def _parse(text: str, form: str) -> Any:
    return json.loads(text, object_pairs_hook=_no_repeats) if form == "json" else tomllib.loads(text)


def parse(text: str, form: str) -> Any:
    try:
        try:
            return _parse(text, form)
        except ValueError:
            # The mending patterns backtrack, so a line of a length that nobody types goes without them.
            if max(map(len, text.split("\n"))) > 5000:
                raise
            return _parse(_as_meant(text, form), form)
    except RecursionError:
        raise Refusal("The file nests its brackets too deeply. Flatten it.") from None
    except ValueError as error:
        hint = "Text goes in double quotes, and every bracket needs its partner."
        raise Refusal(f"This is not valid {form.upper()}: {str(error)[:200]}. {hint}") from None


def read_document(name: str, content: bytes) -> Any:
    text = decode(content)
    return parse(text, "json" if format_of(name, text) == "json" else "toml")
