"""Sheets and settings as embeds."""

from collections.abc import Iterable

from bot.chat import style
from bot.chat.markup import escape
from bot.chat.post import MESSAGE, Post, note, paragraphs
from bot.rules import view
from bot.rules.api import AnyFight
from bot.rules.state import Fighter
from bot.rules.switches import Options, Switch, format_switch_value
from bot.rules.systems import system_of


def _led(line: str) -> str:
    """The value in bold, and its working after it."""
    value, colon, working = line.partition(": ")
    return f"**{escape(value)}**: {escape(working)}" if colon and value else escape(line)


def sheet(fight: AnyFight, fighter: Fighter, viewer: int) -> Post:
    system = system_of(fight)
    card = system.sheets.card(fight, fighter)
    health = view.health_of(fight, fighter, viewer)[0]
    top = " · ".join(filter(None, (f"{system.life_name} {health}", card.subtitle, ", ".join(fighter.conditions))))
    post = note(escape(top), escape(fighter.name), style.ACTION)
    embed = post.embeds[0]
    extra = {
        "Modifiers": tuple(map(str, fighter.modifiers)),
        "Notes": (fighter.sheet.notes,) * bool(fighter.sheet.notes),
    }
    for heading, lines in (*card.sections, *extra.items()):
        for index, piece in enumerate(paragraphs(map(_led, lines), 1000)):
            if len(embed) + len(piece) > MESSAGE - 500:
                embed.set_footer(text="There is more than fits here: /character export has all of it.")
                return post
            embed.add_field(name=f"{heading}, continued" if index else heading, value=piece, inline=False)
    return post


def switches(known: Iterable[Switch], options: Options) -> list[str]:
    def line(switch: Switch) -> str:
        value = format_switch_value(options[switch.name])
        return f"`{switch.name}` {value if options[switch.name] == switch.default else f'**{value}**'}: {switch.about}"

    return [line(switch) for switch in known]
