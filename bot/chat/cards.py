"""Shows a fighter's sheet, and a table's switches."""

from collections.abc import Iterable, Mapping, Sequence

from bot.chat import style
from bot.chat.markup import escape
from bot.chat.post import MAX_FIELD_CHARS, MAX_TOTAL_EMBED_CHARS, Post, chunk_lines, embed_post
from bot.chat.screen import count_lines
from bot.rules import view
from bot.rules.api import AnyFight, Card, CardItem
from bot.rules.emblems import emblems
from bot.rules.state import Fighter
from bot.rules.switches import Options, Switch, format_switch_value
from bot.rules.systems import system_of
from bot.rules.text import truncate

# The lines of a sheet that fit on a phone's screen, under its title and above two rows of controls.
SHEET_LINES = 20
# However little room there is, each section of a sheet gets this many lines.
_MIN_SECTION_LINES = 2
_MAX_NOTE_CHARS = 60  # at a glance; the formulas have the notes in full
# This leaves room for the last field's name and the footer.
_MAX_FORMULA_CHARS = MAX_TOTAL_EMBED_CHARS - 500


def sheet_post(
    fight: AnyFight, fighter: Fighter, viewer: int, *, formulas: bool = False, max_lines: int = SHEET_LINES
) -> Post:
    """Return a fighter's sheet as one embed: at a glance in about `max_lines`, or in full with its `formulas`.

    `viewer` decides only how its health is shown. The caller must check that they may read the sheet at all.
    """
    system = system_of(fight)
    card = system.sheets.card(fight, fighter)
    health, _bar = view.health_of(fight, fighter, viewer)
    title = f"{emblems(fight, viewer)[fighter.name].emoji} {escape(fighter.name)}"
    health_line = " · ".join(filter(None, (f"**{system.life_name} {health}**", escape(card.subtitle))))
    if formulas:
        return _formulas_post(title, health_line, card, fighter)
    figures = " · ".join(f"{escape(name)} {value}" for name, value in card.figures.items())
    headline = "\n".join(filter(None, (health_line, figures)))
    sections = {
        "Conditions": [CardItem(condition) for condition in fighter.conditions],
        **card.summary,
        "Modifiers": [CardItem(str(modifier)) for modifier in fighter.modifiers],
    }
    if notes := " ".join(fighter.sheet.notes.split()):
        sections["Notes"] = [CardItem(truncate(notes, _MAX_NOTE_CHARS))]
    body = _fit_sections(sections, max_lines - count_lines(headline))
    return embed_post(f"{headline}\n{body}".rstrip(), title, style.ACTION)


def _fit_sections(sections: Mapping[str, Sequence[CardItem]], max_lines: int) -> str:
    """Write the sections that are not empty in about `max_lines`, by shortening the longest of them first."""
    texts = {heading: _section_text(heading, items, max_lines) for heading, items in sections.items() if items}
    heights = {heading: count_lines(text) for heading, text in texts.items()}
    while heights and sum(heights.values()) > max_lines:
        # Of two that are as long, the later one matters less.
        longest = max(reversed(heights), key=lambda heading: heights[heading])
        if heights[longest] <= _MIN_SECTION_LINES:
            break
        room = heights[longest] - 1
        texts[longest] = _section_text(longest, sections[longest], room)
        heights[longest] = min(room, count_lines(texts[longest]))
    return "\n".join(texts.values())


def _section_text(heading: str, items: Sequence[CardItem], max_lines: int) -> str:
    """Write a section with a line for each item if that fits, and otherwise with as many of their names as do."""
    label = f"**{escape(heading)}**"
    if any(item.detail for item in items):
        text = "\n".join([label, *(f"{escape(item.name)}: {escape(item.detail)}" for item in items)])
        if count_lines(text) <= max_lines:
            return text
    names = [escape(item.name) for item in items]
    text = f"{label}: {' · '.join(names)}"
    count = len(names)
    while count > 1 and count_lines(text) > max_lines:
        count -= 1
        text = f"{label}: {' · '.join(names[:count])} · {len(names) - count} more"
    return text


def _formulas_post(title: str, health_line: str, card: Card, fighter: Fighter) -> Post:
    """Return the whole sheet, with the working behind each number. It is cut short if one embed cannot hold it."""
    post = embed_post(health_line, title, style.ACTION)
    [embed] = post.embeds
    sections = [
        *card.sections,
        ("Conditions", tuple(fighter.conditions)),
        ("Modifiers", tuple(map(str, fighter.modifiers))),
    ]
    if fighter.sheet.notes:
        sections.append(("Notes", (fighter.sheet.notes,)))
    for heading, lines in sections:
        for index, chunk in enumerate(chunk_lines(map(_format_sheet_line, lines), MAX_FIELD_CHARS)):
            if len(embed) + len(chunk) > _MAX_FORMULA_CHARS:
                embed.set_footer(text="There is more than fits here: /character export has all of it.")
                return post
            embed.add_field(name=heading if index == 0 else f"{heading}, continued", value=chunk, inline=False)
    return post


def _format_sheet_line(line: str) -> str:
    """Return the line as Markdown. If it is a value, a colon and the value's working, the value is in bold."""
    value, colon, working = line.partition(": ")
    if colon and value:
        return f"**{escape(value)}**: {escape(working)}"
    return escape(line)


def switch_lines(known_switches: Iterable[Switch], options: Options) -> list[str]:
    """Return a line for each switch, with its value and what it does. A value that is not the default is in bold."""
    lines = []
    for switch in known_switches:
        value = format_switch_value(options[switch.name])
        if options[switch.name] != switch.default:
            value = f"**{value}**"
        lines.append(f"`{switch.name}` {value}: {switch.about}")
    return lines
