"""Files of many tables (characters, a library), and the `key=value` lists typed into a command."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import tomli_w

from bot.files import documents, spreadsheet
from bot.files.spreadsheet import Rows
from bot.rules import names
from bot.rules.parsing import Table, error_context, normalize_key
from bot.rules.refusal import Refusal
from bot.rules.text import plain_punctuation

FORMATS = ("toml", "json", "csv")
_PAIR = re.compile(r"[\[{]|[\]}]|(?:^|(?<=[\s,;]))(\w+)\s*[=:]")


def read_tables(name: str, content: bytes, keys: Collection[str], lists: Mapping[str, str]) -> Rows:
    """Every table in the file. `lists` maps a document's lists to the `shelf` of their tables."""
    text = documents.decode(content)
    form = documents.format_of(name, text)
    rows = spreadsheet.read_rows(text, keys) if form == "csv" else _listed(documents.parse(text, form), lists)
    if not rows.tables:
        raise Refusal("The file has nothing in it to import.")
    return rows


def _listed(document: Any, lists: Mapping[str, str]) -> Rows:
    if isinstance(document, list):
        return Rows({f"entry {number}": table for number, table in enumerate(document, 1)})
    if not isinstance(document, dict):
        raise Refusal("The file should hold a table, or a list of them.")
    if "name" in map(normalize_key, document):
        if "fighter" in map(normalize_key, document):
            raise Refusal("That file is a scenario. Start a fight from it with /encounter start.")
        return Rows({"entry 1": document})
    shared = {key: value for key, value in document.items() if normalize_key(key) == "rules"}
    tables = {}
    for key, value in document.items():
        if normalize_key(key) == "rules":
            continue
        shelf = lists.get(normalize_key(key)) or lists.get(normalize_key(key).removesuffix("s"))
        if shelf is None:
            raise names.unknown_name(key, list(lists), "list")
        for number, table in enumerate(value if isinstance(value, list) else [value], 1):
            with error_context(f"{key} {number}"):
                if not isinstance(table, dict):
                    raise Refusal("It should be a table of keys and values.")
            tables[f"{key} {number}"] = shared | {"shelf": shelf} | table
    return Rows(tables)


def write_tables(form: str, lists: Mapping[str, Sequence[Table]], *, shelves: bool) -> bytes:
    if form == "csv":
        return spreadsheet.write_rows(
            [{**({"shelf": k} if shelves else {}), **t} for k, ts in lists.items() for t in ts]
        )
    if form == "json":
        return json.dumps(lists, indent=2, ensure_ascii=False).encode()
    return tomli_w.dumps(lists).encode()


def read_pairs(text: str) -> dict[str, str]:
    """`strike=12, damage: 2d6+1 weapons=long sword; sling` as a table. A value may be JSON."""
    text, depth = plain_punctuation(text), 0
    keys = []
    for match in _PAIR.finditer(text):
        depth += (match[0] in "[{") - (match[0] in "]}")
        if match[1] and not depth:
            keys.append(match)
    if text[: keys[0].start() if keys else None].strip(" ,;"):
        raise Refusal("I cannot read this. Write each value after its name and an equals sign: life=12.", (text, 0))
    found = {}
    for key, end in zip(keys, [*(k.start() for k in keys[1:]), None], strict=False):
        if key[1].lower() in found:
            raise Refusal(f"{key[1]} is given twice. Keep one.")
        found[key[1].lower()] = text[key.end() : end].strip(' ,;"')
    return found
