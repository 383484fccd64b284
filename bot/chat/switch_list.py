"""Shows a fight's switches in a form that fits a phone's screen, with menus that explain and change them."""

from collections.abc import Sequence

from bot.chat import component_ids as ids
from bot.chat import style
from bot.chat.controls import MAX_MENU_OPTIONS, Choice, button, menu
from bot.chat.markup import escape
from bot.chat.post import MAX_ROWS, Post, Row, embed_post
from bot.rules.switches import PARTY_SWITCHES, TABLE_SWITCHES, Options, Switch, describe_switch_value, title_of_switch
from bot.rules.text import join_words
from bot.service.steps import Encounter


def switches_post(encounter: Encounter, *, for_dn: bool) -> Post:
    """Return the table's switches one to a line, and then only those rules that are not as usual.

    A party's switches are rules in this sense, though the menu has them all.
    """
    system, options = encounter.system, encounter.fight.options
    lines = [
        _setting(switch, options)
        for switch in TABLE_SWITCHES
        if switch not in PARTY_SWITCHES or options[switch.name] != switch.default
    ]
    if system.own_switches:
        lines += ["", f"**The {escape(system.title)} rules**", *_rules_lines(system.own_switches, options)]
    lines.append(f"-# Pick a switch below to {'change it' if for_dn else 'read what it does'}.")

    groups: list[tuple[str, Sequence[Switch]]] = [("The table", TABLE_SWITCHES)]
    for start in range(0, len(system.own_switches), MAX_MENU_OPTIONS):
        groups.append(("More rules" if start else "The rules", system.own_switches[start : start + MAX_MENU_OPTIONS]))
    rows: list[Row] = []
    for number, (placeholder, switches) in enumerate(groups[: MAX_ROWS - 1]):
        choices = [
            Choice(
                f"{title_of_switch(switch.name)}: {describe_switch_value(switch.name, options[switch.name])}",
                switch.name,
                switch.about,
            )
            for switch in switches
        ]
        rows.append(menu(placeholder, choices, ids.SwitchMenu.for_fight(encounter, menu=number)))
    if for_dn:
        rows.append([button("DN panel", ids.DnPanel.for_fight(encounter, page=0))])
    if encounter.row.is_draft:
        return embed_post("\n".join(lines), f"Switches of the draft {escape(encounter.fight.name)}", style.DRAFT, rows)
    return embed_post("\n".join(lines), f"This {encounter.fight.noun}'s switches", style.BOARD, rows)


def explanation_post(switch: Switch, options: Options) -> Post:
    """Return what one switch does, with its value and its usual one."""
    lines = [
        _setting(switch, options),
        escape(switch.about),
        f"-# Usually {escape(describe_switch_value(switch.name, switch.default))}.",
    ]
    return embed_post("\n".join(lines), colour=style.BOARD)


def _setting(switch: Switch, options: Options) -> str:
    value = describe_switch_value(switch.name, options[switch.name])
    return f"{escape(title_of_switch(switch.name))}: **{escape(value)}**"


def _rules_lines(switches: Sequence[Switch], options: Options) -> list[str]:
    """Return a line that lists the optional rules that are on, and one for each other rule that has been changed."""
    turned_on = [escape(title_of_switch(switch.name).lower()) for switch in switches if options[switch.name] is True]
    lines = [f"On: {join_words(turned_on, most=len(turned_on))}." if turned_on else "No optional rule is on."]
    for switch in switches:
        if options[switch.name] is not True and options[switch.name] != switch.default:
            lines.append(_setting(switch, options))
    return [*lines, "The rest are as usual."]
