"""`/rules`: the manual's own rules pages, a section at a time."""

import re
from functools import cache
from pathlib import Path

from bot.rules import names
from bot.rules.api import AnySystem
from bot.rules.parsing import normalize_key
from bot.rules.switches import Options, format_switch_value
from bot.rules.text import fold_name

_ROOT = Path(__file__).parents[2]
# In a checkout, and in an installed wheel.
_FOLDERS = (_ROOT / "docs" / "rules", _ROOT / "hexmarshal_rules")


def topics(system: AnySystem) -> dict[str, str]:
    """Return the sections of the system's rules page by their headings. A system with no page has only its guide."""
    return _read_page(system.key) or {"How a round goes": "\n".join(system.guide)}


@cache
def _read_page(rules: str) -> dict[str, str]:
    page = next((path for folder in _FOLDERS if (path := folder / f"{rules}.md").is_file()), None)
    if page is None:
        return {}
    parts = re.split(r"^## +(.+)$", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {heading.strip(): text.strip() for heading, text in zip(parts[1::2], parts[2::2], strict=True)}


def find_topic(system: AnySystem, text: str) -> str:
    """By its heading, or else the section that says most about it."""
    sections = topics(system)
    spelled = {normalize_key(heading): heading for heading in sections}
    if found := spelled.get(normalize_key(text)) or next(iter(names.find_by_prefix(text, sections)), None):
        return found
    # A term that is spelled out in brackets is being defined there.
    word = re.compile(rf"\b{re.escape(text.strip())}( \()?", re.IGNORECASE)
    counts = {h: sum(10 if defined else 1 for defined in word.findall(body)) for h, body in sections.items()}
    best = max(counts, key=lambda heading: (bool(counts[heading]) and heading != "Switches", counts[heading]))
    if not fold_name(text) or not counts[best]:
        raise names.unknown_name(text, sections, "topic")
    return best


def _unwrapped(text: str) -> str:
    text = re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", text)
    return re.sub(r"(?<=[^\n|])\n *(?=[^\n|#*\d -]|\*\*(?!Ruling))", " ", text)


def section(system: AnySystem, topic: str, options: Options) -> list[str]:
    """Discord draws no tables, so each row becomes a line."""
    text = topics(system)[topic]
    lines: list[str] = []
    header: list[str] = []
    for line in _unwrapped(text).split("\n"):
        cells = [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.strip())[1:-1]]
        if not line.startswith("|"):
            header = []
            lines.append(line)
        elif not header:
            header = cells
        elif not set(line) <= set("|-: "):
            rest = [
                f"{name}: {cell}" if len(cells) > 2 else cell
                for name, cell in zip(header[1:], cells[1:], strict=False)
                if cell
            ]
            lines.append(f"- **{cells[0].strip('*')}** — {'; '.join(rest)}")
    if here := [
        f"`{s.name}` is {format_switch_value(options[s.name])}"
        for s in system.switches
        if re.search(rf"`{s.name}\b", text)
    ]:
        lines += ["", f"**At this table:** {', '.join(here)}."]
    return lines
