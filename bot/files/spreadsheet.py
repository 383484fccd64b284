"""CSV as spreadsheets save it: any usual separator, a title above the header, blank rows."""

import csv
import io
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from bot.rules import names
from bot.rules.parsing import Table, normalize_key
from bot.rules.refusal import Refusal

_FORMULA = re.compile(r"'*[=+\-@]")


@dataclass(frozen=True)
class Rows:
    tables: dict[str, Any]  # by their place in the file, such as "row 3"
    skipped: tuple[str, ...] = ()  # columns that mean nothing here


def _split(text: str, separator: str) -> list[list[str]]:
    try:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error as error:
        raise Refusal(f"This is not valid CSV: {error}. Look for a quote that is never closed.") from None


def _header(text: str, known: Collection[str]) -> tuple[list[list[str]], int]:
    """The rows, and which one is the header: the first with the most headings that we know."""
    best: tuple[int, list[list[str]], int] = (0, [], 0)
    for separator in ",;\t|":
        rows = _split(text, separator)
        for index, row in enumerate(rows[:30]):
            keys = set(map(normalize_key, row))
            score = sum(key in known for key in keys) if "name" in keys else 0
            if score > best[0]:
                best = (score, rows, index)
    if best[0] < 2:
        raise Refusal("No header row was found. The first row should name the columns, and one of them must be name.")
    return best[1], best[2]


def read_rows(text: str, keys: Collection[str]) -> Rows:
    known = set(map(normalize_key, keys))
    rows, top = _header(text, known)
    header = rows[top]
    # "weapon 1" and "weapon 2" are one list.
    numbered = {
        i: stem for i, h in enumerate(header) if (stem := h.rstrip("0123456789 ")) != h and normalize_key(stem) in known
    }
    strange = [h for i, h in enumerate(header) if h and normalize_key(h) not in known and i not in numbered]
    missing = [key for key in keys if normalize_key(key) not in map(normalize_key, header)]
    for heading in strange:
        if names.find_similar(heading, missing):
            raise Refusal(f"row {top + 1}: {names.unknown_name(heading, missing, 'column')}")
    used = {index: heading for index, heading in enumerate(header) if normalize_key(heading) in known}
    if len(set(map(normalize_key, used.values()))) < len(used):
        raise Refusal(f"row {top + 1}: two columns have the same heading. Keep one.")
    tables = {}
    for number, row in enumerate(rows[top + 1 :], top + 2):
        if row == header or not any(row[index] for index in used if index < len(row)):
            continue
        if any(row[len(header) :]):
            raise Refusal(
                f"row {number}: it has more cells than the header. Put quotes round a cell that holds a list."
            )
        table = tables[f"row {number}"] = {used[i]: _as_typed(cell) for i, cell in enumerate(row) if i in used}
        for index, cell in enumerate(row):
            if index in numbered and cell:
                table[numbered[index]] = f"{table.get(numbered[index], '')};{cell}".lstrip(";")
    return Rows(tables, tuple(strange))


def _as_typed(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cell(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) and re.fullmatch(r"[\w '+-]+", item) for item in value):
        value = "; ".join(value)
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    # The apostrophe keeps a spreadsheet from running a name as a formula.
    return f"'{value}" if _FORMULA.match(value) else value


def write_rows(tables: Sequence[Table]) -> bytes:
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(key for table in tables for key in table)))
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in table.items()} for table in tables)
    return out.getvalue().encode("utf-8-sig")
