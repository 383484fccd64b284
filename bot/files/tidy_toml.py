"""Writes a table as TOML that is laid out as a person would: `[[door]]` for each door, and short lists on one line.

`tomli_w` writes every key and every text, so that no name can become anything else. It has no say in the layout.
"""

from collections.abc import Mapping
from typing import Any

import tomli_w

_MAX_LINE = 100  # characters, past which a list is wrapped
_INDENT = "  "


def write(document: Mapping[str, Any]) -> bytes:
    """Return a file with the document's plain values, and then each of its tables under a heading."""
    plain_values = {}
    sections = []
    for key, value in document.items():
        if isinstance(value, Mapping):
            sections.append(f"[{_key(key)}]\n{_lines(value)}")
        elif isinstance(value, list) and value and all(isinstance(entry, Mapping) for entry in value):
            sections += [f"[[{_key(key)}]]\n{_lines(entry)}" for entry in value]
        else:
            plain_values[key] = value
    return "\n".join([_lines(plain_values), *sections]).encode()


def _lines(table: Mapping[str, Any]) -> str:
    lines = []
    for key, value in table.items():
        line = f"{_key(key)} = {_value(value)}"
        if isinstance(value, list) and len(line) > _MAX_LINE:
            line = f"{_key(key)} = [\n{_wrapped(value)}]"
        lines.append(f"{line}\n")
    return "".join(lines)


def _wrapped(values: list[Any]) -> str:
    rows: list[str] = []
    for text in map(_value, values):
        if rows and len(rows[-1]) + len(text) < _MAX_LINE:
            rows[-1] += f" {text},"
        else:
            rows.append(f"{_INDENT}{text},")
    return "".join(f"{row}\n" for row in rows)


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _value(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(key)} = {_value(inner)}" for key, inner in value.items()) + " }"
    return tomli_w.dumps({"value": value}, multiline_strings=True).removeprefix("value = ").removesuffix("\n")
