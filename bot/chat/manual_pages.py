"""Reads the manual's rules pages into topics, and each topic into passages that Discord can show.

A topic is a second-level heading. A passage is a paragraph, an item of a list, a row of a table or a block of code.
A passage defines the words that are in bold in it or in its row's first cell, and any that a comment in it adds:
`<!-- also: health, hp -->`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
# The pages are in the first folder in a checkout, and in the second in an installed wheel.
_FOLDERS = (_ROOT / "docs" / "rules", _ROOT / "hexmarshal_rules")

_HEADING = re.compile(r"^## +(.+)$", re.MULTILINE)
# A block of code, or else the lines up to the next blank one.
_BLOCK = re.compile(r"^```.*?^```|^\S(?:(?!\n\s*\n).)*", re.MULTILINE | re.DOTALL)
_START_OF_ITEM = re.compile(r"\n(?=- |\d+\. |\*\*Ruling)")
_UNESCAPED_PIPE = re.compile(r"(?<!\\)\|")
_LINK = re.compile(r"\[([^\]]+)\]\([^)]+\)")
_BOLD = re.compile(r"\*\*(?!Ruling)(\w[^*]*)\*\*")
_OTHER_NAMES = re.compile(r" *<!-- *also:(.*?)-->")
# Out of its backticks, a command with no options becomes tappable.
_BARE_COMMAND = re.compile(r"`(/[a-z]+(?: [a-z]+)?)`")


@dataclass(frozen=True)
class Passage:
    """The smallest part of a topic that reads well by itself."""

    text: str  # as Discord's Markdown
    terms: tuple[str, ...] = ()  # the words that it explains
    subjects: tuple[str, ...] = ()  # for a row of a table, the things that it is about
    starts_block: bool = True  # a blank line comes before it on the page


Topics = dict[str, tuple[Passage, ...]]


@cache
def read_page(name: str) -> Topics:
    """Return the topics of the page `docs/rules/NAME.md` by their headings, or none if there is no such page."""
    for folder in _FOLDERS:
        path = folder / f"{name}.md"
        if path.is_file():
            _introduction, *pieces = _HEADING.split(path.read_text(encoding="utf-8"))
            # Headings and their sections alternate.
            sections = zip(pieces[::2], pieces[1::2], strict=True)
            return {heading.strip(): tuple(parse_passages(section)) for heading, section in sections}
    return {}


def parse_passages(section: str) -> Iterator[Passage]:
    """Yield the passages of one section of a page."""
    for block in _BLOCK.findall(section):
        if block.startswith("```"):
            yield Passage(block)
        elif block.startswith("|"):
            header, _dashes, *rows = map(_parse_cells, block.splitlines())
            for index, cells in enumerate(rows):
                yield _row_passage(header, cells, starts_block=index == 0)
        else:
            for index, item in enumerate(_START_OF_ITEM.split(block)):
                line = " ".join(item.split())
                yield Passage(_for_discord(line), _terms_in(line), starts_block=index == 0)


def _for_discord(text: str) -> str:
    return _BARE_COMMAND.sub(r"\1", _LINK.sub(r"\1", _OTHER_NAMES.sub("", text)))


def _terms_in(text: str) -> tuple[str, ...]:
    other_names = [name.strip() for comment in _OTHER_NAMES.findall(text) for name in comment.split(",")]
    return (*_BOLD.findall(text), *other_names)


def _parse_cells(row: str) -> list[str]:
    # Nothing that lies outside the first and last pipes is a cell.
    cells = _UNESCAPED_PIPE.split(row.strip())[1:-1]
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _row_passage(header: list[str], cells: list[str], *, starts_block: bool) -> Passage:
    """Write a row as an item of a list, since Discord draws no tables.

    The first cell is in bold. If there are several others, each follows its column's name.
    """
    subject, *others = map(_for_discord, cells)
    subject = subject.replace("**", "")
    if subject.isdecimal():
        subject = f"{header[0]} {subject}"
    details = []
    for column, cell in zip(header[1:], others, strict=True):
        if not cell:
            continue
        if len(others) == 1:
            details.append(cell)
        elif " " in cell or cell[0].isalpha():
            details.append(f"{column}: {cell}")
        else:
            details.append(f"{column} {cell}")
    text = " — ".join(filter(None, (f"- **{subject}**", " · ".join(details))))
    subjects = tuple(name.strip("` ") for name in subject.split(","))
    return Passage(text, _terms_in(" ".join(cells)), subjects, starts_block)
