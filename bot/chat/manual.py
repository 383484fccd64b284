"""Answers `/rules` from the manual's own rules pages. A topic is a second-level heading of a system's page."""

import re
from functools import cache
from pathlib import Path

from bot.rules import names
from bot.rules.api import AnySystem
from bot.rules.parsing import normalize_key
from bot.rules.switches import Options, format_switch_value
from bot.rules.text import fold_name

_ROOT = Path(__file__).parents[2]
# The pages are in the first folder in a checkout, and in the second in an installed wheel.
_FOLDERS = (_ROOT / "docs" / "rules", _ROOT / "hexmarshal_rules")
# In a search, the place where a term is defined counts for this many mentions of it.
_DEFINITION_WEIGHT = 10

_HEADING = re.compile(r"^## +(.+)$", re.MULTILINE)
_LINK = re.compile(r"\[([^\]]+)\]\([^)]+\)")
# A line break inside a paragraph. It follows neither a blank line nor a table's row, and what comes after it is not a
# blank line, a row, a heading, an item of a list, or a ruling.
_SOFT_LINE_BREAK = re.compile(r"(?<=[^\n|])\n *(?=[^\n|#*\d -]|\*\*(?!Ruling))")
_UNESCAPED_PIPE = re.compile(r"(?<!\\)\|")


def topics(system: AnySystem) -> dict[str, str]:
    """Return the sections of the system's rules page by their headings. A system with no page has only its guide."""
    return _read_page(system.key) or {"How a round goes": "\n".join(system.guide)}


@cache
def _read_page(system_key: str) -> dict[str, str]:
    """Return the sections of a system's page by their headings, or none if it has no page."""
    for folder in _FOLDERS:
        path = folder / f"{system_key}.md"
        if path.is_file():
            _introduction, *pieces = _HEADING.split(path.read_text(encoding="utf-8"))
            # Headings and their sections alternate.
            return {heading.strip(): text.strip() for heading, text in zip(pieces[::2], pieces[1::2], strict=True)}
    return {}


def find_topic(system: AnySystem, query: str) -> str:
    """Return the heading that the query names or begins, or else that of the section which says most about it.

    Raise `Refusal` if no section mentions it.
    """
    sections = topics(system)
    headings_by_key = {normalize_key(heading): heading for heading in sections}
    if exact_match := headings_by_key.get(normalize_key(query)):
        return exact_match
    if prefix_matches := names.find_by_prefix(query, sections):
        return prefix_matches[0]
    scores = {heading: _score(text, query) for heading, text in sections.items()}
    candidates = [heading for heading, score in scores.items() if score]
    if not fold_name(query) or not candidates:
        raise names.unknown_name(query, sections, "topic")
    # The list of switches touches on everything, so it is chosen only if no other section will do.
    return max(candidates, key=lambda heading: (heading != "Switches", scores[heading]))


def _score(text: str, query: str) -> int:
    """Return how much a section says about the query, by counting the words that begin with it."""
    # A term that is spelled out in brackets is being defined there.
    brackets = re.findall(rf"\b{re.escape(query.strip())}( \()?", text, re.IGNORECASE)
    return sum(_DEFINITION_WEIGHT if bracket else 1 for bracket in brackets)


def section_lines(system: AnySystem, topic: str, options: Options) -> list[str]:
    """Return a topic's section as lines for Discord, followed by this table's values of the switches that it names."""
    text = topics(system)[topic]
    without_links = _LINK.sub(r"\1", text)
    unwrapped = _SOFT_LINE_BREAK.sub(" ", without_links)
    lines = _flatten_tables(unwrapped.split("\n"))
    switch_values = [
        f"`{switch.name}` is {format_switch_value(options[switch.name])}"
        for switch in system.switches
        if re.search(rf"`{switch.name}\b", text)
    ]
    if switch_values:
        lines += ["", f"**At this table:** {', '.join(switch_values)}."]
    return lines


def _flatten_tables(lines: list[str]) -> list[str]:
    """Return the lines with each row of a table made into an item of a list, since Discord draws no tables."""
    flattened = []
    header: list[str] = []
    for line in lines:
        if not line.startswith("|"):
            header = []
            flattened.append(line)
        elif not header:
            header = _parse_cells(line)
        elif not _is_table_rule(line):
            flattened.append(_row_as_list_item(header, _parse_cells(line)))
    return flattened


def _is_table_rule(line: str) -> bool:
    """Return whether this is the line of dashes under a table's header."""
    return set(line) <= set("|-: ")


def _parse_cells(row: str) -> list[str]:
    # Nothing that lies outside the first and last pipes is a cell.
    cells = _UNESCAPED_PIPE.split(row.strip())[1:-1]
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _row_as_list_item(header: list[str], cells: list[str]) -> str:
    """Write the first cell in bold, and then the others. If there are several, each follows its column's name."""
    subject, *others = cells
    details = []
    for column, cell in zip(header[1:], others, strict=False):
        if cell:
            details.append(f"{column}: {cell}" if len(others) > 1 else cell)
    return f"- **{subject.strip('*')}** — {'; '.join(details)}"
