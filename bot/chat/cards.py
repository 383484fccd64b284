"""Shows a fighter's sheet, and a table's switches."""

from collections.abc import Iterable

from bot.chat import style
from bot.chat.markup import escape
from bot.chat.post import MAX_FIELD_CHARS, MAX_TOTAL_EMBED_CHARS, Post, chunk_lines, embed_post
from bot.rules import view
from bot.rules.api import AnyFight
from bot.rules.state import Fighter
from bot.rules.switches import Options, Switch, format_switch_value
from bot.rules.systems import system_of

# This leaves room for the last field's name and the footer.
_MAX_SHEET_CHARS = MAX_TOTAL_EMBED_CHARS - 500


def sheet_post(fight: AnyFight, fighter: Fighter, viewer: int) -> Post:
    """Return a fighter's sheet as one embed, cut short if it does not fit.

    `viewer` decides only how its health is shown. The caller must check that they may read the sheet at all.
    """
    system = system_of(fight)
    card = system.sheets.card(fight, fighter)
    health, _bar = view.health_of(fight, fighter, viewer)
    summary = " · ".join(filter(None, (f"{system.life_name} {health}", card.subtitle, ", ".join(fighter.conditions))))
    post = embed_post(escape(summary), escape(fighter.name), style.ACTION)
    [embed] = post.embeds
    sections = [*card.sections, ("Modifiers", tuple(map(str, fighter.modifiers)))]
    if fighter.sheet.notes:
        sections.append(("Notes", (fighter.sheet.notes,)))
    for heading, lines in sections:
        for index, chunk in enumerate(chunk_lines(map(_format_sheet_line, lines), MAX_FIELD_CHARS)):
            if len(embed) + len(chunk) > _MAX_SHEET_CHARS:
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
