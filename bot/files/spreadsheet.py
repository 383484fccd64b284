"""Reading and writing CSV as spreadsheets save it: with any usual separator, a title above the header or blank rows."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from bot.rules import names
from bot.rules.parsing import Table, normalize_key
from bot.rules.refusal import Refusal
from bot.rules.text import truncate

MAX_TABLES = 1000  # in a file of any format, which is twice what a library holds
MAX_COLUMNS = 500  # that have a heading
TOO_MANY_TABLES = f"A file holds at most {MAX_TABLES:,} rows or entries, and this one has more. Split it."

_MAX_SKIPPED_HEADING = 100  # characters that are reported of it
_SEPARATORS = ",;\t|"
_HEADER_SEARCH_ROWS = 30  # how far down the file the header may be, not counting blank rows
_MIN_KNOWN_HEADINGS = 2  # "name" and one other
# A heading that only resembles one of these, as "Iron" and "Items" do, is skipped, and not refused as misspelt.
_UNGUESSED_KEYS = ("emoji", "icon", "big", "wits", "belongings")
# The start of a cell that a spreadsheet would run as a formula, after any apostrophes that escape it.
_FORMULA = re.compile(r"'*[=+\-@]")
# A list item that can be written with no quotes, between semicolons.
_PLAIN_ITEM = re.compile(r"[\w '+-]+")


@dataclass(frozen=True)
class FileTables:
    """The tables that were read from a file. A table is the keys and values of one thing, such as a character."""

    tables: dict[str, Any]  # by their place in the file, such as "row 3"
    skipped: tuple[str, ...] = ()  # the headings of the columns that were not understood


@dataclass(frozen=True)
class _Columns:
    """What the columns of a header mean. The mappings are by the column's index."""

    plain: Mapping[int, str]  # the heading of each column that holds one key's whole value
    numbered: Mapping[int, str]  # the key of each column that holds part of a list, as "weapon 2" does for "weapon"
    unknown: Sequence[str]


def _split_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the cells of each row that is not blank, with its number. Spreadsheets count rows from 1."""
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for number, row in enumerate(rows, start=1):
            if any(row):
                yield number, [cell.strip() for cell in row]
    except csv.Error as error:
        raise Refusal(f"This is not valid CSV: {error}. Look for a quote that is never closed.") from None


def _find_header(text: str, known_keys: Collection[str]) -> tuple[str, int, list[str]]:
    """Return the file's separator, and the number and the cells of its header.

    Each separator is tried. The header is the first row that has a "name" column and the most known headings.
    """
    best_score = _MIN_KNOWN_HEADINGS - 1
    best = None
    refusal = Refusal("No header row was found. The first row should name the columns, and one of them must be name.")
    for separator in _SEPARATORS:
        try:
            for number, row in islice(_split_rows(text, separator), _HEADER_SEARCH_ROWS):
                score = _score_as_header(row, known_keys)
                if score > best_score:
                    best_score = score
                    best = separator, number, row
        except Refusal as not_csv:
            # The file may be sound under another separator.
            refusal = not_csv
    if best is None:
        raise refusal
    return best


def _score_as_header(row: Sequence[str], known_keys: Collection[str]) -> int:
    """Return how many known headings a row has, or 0 if "name" is not among them."""
    filled_cells = [cell for cell in row if cell]
    headings = {normalize_key(cell) for cell in filled_cells[:MAX_COLUMNS]}
    return len(headings.intersection(known_keys)) if "name" in headings else 0


def _classify_columns(header: Sequence[str], known_keys: Collection[str]) -> _Columns:
    count = sum(1 for heading in header if heading)
    if count > MAX_COLUMNS:
        raise Refusal(f"A file has at most {MAX_COLUMNS} columns, and this one has {count:,}. Remove some.")
    plain = {}
    numbered = {}
    unknown = []
    for index, cell in enumerate(header):
        if not cell:
            continue
        heading = " ".join(cell.split())
        if normalize_key(heading) in known_keys:
            plain[index] = heading
        stem = heading.rstrip("0123456789 ")
        if stem != heading and normalize_key(stem) in known_keys:
            numbered[index] = stem
        if index not in plain and index not in numbered:
            unknown.append(truncate(heading, _MAX_SKIPPED_HEADING))
    return _Columns(plain, numbered, unknown)


def _validate_columns(columns: _Columns, keys: Collection[str], row_number: int) -> None:
    """Refuse a heading that is repeated, or that looks like a misspelling of a key that has no column."""
    present = {normalize_key(heading) for heading in columns.plain.values()}
    missing = [key for key in keys if normalize_key(key) not in present and key not in _UNGUESSED_KEYS]
    for heading in columns.unknown:
        if names.find_similar(heading, missing):
            raise Refusal(f"row {row_number}: {names.unknown_name(heading, missing, 'column')}")
    if len(present) < len(columns.plain):
        raise Refusal(f"row {row_number}: two columns have the same heading. Keep one.")


def _row_to_table(row: Sequence[str], columns: _Columns) -> dict[str, str]:
    """Return a row's cells by their headings. The cells of numbered columns are joined into one, with semicolons."""
    table = {columns.plain[index]: _unescape_formula(cell) for index, cell in enumerate(row) if index in columns.plain}
    for index, cell in enumerate(row):
        if cell and index in columns.numbered:
            key = columns.numbered[index]
            table[key] = f"{table.get(key, '')};{cell}".lstrip(";")
    return table


def read_rows(text: str, keys: Collection[str]) -> FileTables:
    """Return a table for each row below the header, passing over blank rows and repeats of the header.

    `keys` are the headings that mean something. Any other column is skipped.
    """
    known_keys = {normalize_key(key) for key in keys}
    separator, header_number, header = _find_header(text, known_keys)
    columns = _classify_columns(header, known_keys)
    _validate_columns(columns, keys, header_number)
    tables: dict[str, Any] = {}
    for number, row in _split_rows(text, separator):
        is_blank = not any(cell for index, cell in enumerate(row) if index in columns.plain)
        if number <= header_number or is_blank or row == header:
            continue
        if len(tables) == MAX_TABLES:
            raise Refusal(TOO_MANY_TABLES)
        if any(row[len(header) :]):
            raise Refusal(
                f"row {number}: it has more cells than the header. Put quotes round a cell that holds a list."
            )
        tables[f"row {number}"] = _row_to_table(row, columns)
    return FileTables(tables, tuple(columns.unknown))


def _escape_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would otherwise run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unescape_formula(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _format_cell(value: object) -> str:
    """Return text as it is, a list of plain words with semicolons between them, and anything else as JSON."""
    if isinstance(value, str):
        return _escape_formula(value)
    if isinstance(value, list) and all(isinstance(item, str) and _PLAIN_ITEM.fullmatch(item) for item in value):
        return _escape_formula("; ".join(value))
    return json.dumps(value, ensure_ascii=False)


def write_rows(tables: Sequence[Table]) -> bytes:
    """Return a CSV file with a row for each table, and a column for each key in the order that it first appears."""
    headings = list(dict.fromkeys(key for table in tables for key in table))
    output = io.StringIO()
    writer = csv.DictWriter(output, headings)
    writer.writeheader()
    for table in tables:
        writer.writerow({key: _format_cell(value) for key, value in table.items()})
    return output.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark to read it as UTF-8.
