"""The DN's panel, from which the DN acts as one fighter, orders many at once, uses a tool and moves the fight on."""

from collections.abc import Iterable

import discord

from bot.chat import component_ids as ids
from bot.chat import controls, dn_tools, narration, style
from bot.chat.controls import Choice, CommandChoice, button, menu
from bot.chat.dn_tools import Situation
from bot.chat.form_fields import Menu
from bot.chat.markup import escape
from bot.chat.panels import dn_orders
from bot.chat.post import Control, Post, embed_post
from bot.rules import commands, visibility
from bot.rules.api import AnyFight
from bot.rules.models import Library
from bot.rules.names import LABEL_SEPARATOR
from bot.rules.state import SIDE_NAMES
from bot.rules.text import join_words, pluralize
from bot.rules.view import View
from bot.service.steps import Encounter

# The commands that move a fight on, by the names that `component_ids.Flow` holds. While the fight is undecided, "end"
# only asks, and "end_now" is the answer.
FLOW_COMMANDS: dict[str, commands.Command] = {
    "begin": commands.Begin(),
    "next": commands.Next(),
    "pause": commands.Pause(),
    "resume": commands.Resume(),
    "end": commands.End(),
    "end_now": commands.End(),
}
_MAX_NAMES_SHOWN = 3
_MAX_KEPT_OUT_SHOWN = 20


def build(encounter: Encounter, library: Library, page: int = 0) -> Post:
    """Return the DN's panel. All its menus turn their pages together, and so do those in the tools' forms.

    It sits beneath the board, and has five rows of controls, so its text is kept to a few lines.
    """
    fight = encounter.fight
    situation = Situation(fight, library)
    dn_view = situation.dn_view
    fighter_choices = _fighter_choices(fight, dn_view)
    order_choices = [order.choice for order in dn_orders.order_options(encounter.system, fight).values()]
    monster_choices = [monster.choice for monster in monster_options(library).values()]
    tools = dn_tools.available_tools(situation)
    tool_choices = [Choice(tool.label, tool.key, tool.detail, emoji=tool.emoji) for tool in tools]
    form_fields = [field for tool in tools if tool.form for field in tool.form.fields(situation)]
    form_choices = [field.choices for field in form_fields if isinstance(field, Menu)]
    buttons = _flow_buttons(encounter, dn_view)
    if controls.count_pages(fighter_choices, order_choices, monster_choices, tool_choices, *form_choices) > 1:
        buttons.append(button("More choices", ids.DnPanel.for_fight(encounter, page=page + 1)))
    rows = [
        menu("Act as", fighter_choices if fight.round else [], ids.ActAs.for_fight(encounter), page=page),
        menu("Give an order", order_choices, ids.GiveOrder.for_panel(encounter), page=page),
        menu("Add a monster", monster_choices, ids.AddMonster.for_panel(encounter), page=page),
        menu("Tools", tool_choices, ids.ToolMenu.for_panel(encounter, page=page), page=page),
        buttons,
    ]
    lines = [*_status_lines(encounter, dn_view), *_secret_lines(fight, dn_view)]
    return embed_post("\n".join(lines), colour=style.BOARD, rows=rows)


def monster_options(library: Library) -> dict[str, CommandChoice]:
    """Return an option to add each of the library's monsters, in alphabetical order, by their values in the menu."""
    options = {}
    for name in sorted(library.names("monster"), key=str.casefold):
        value = ids.short_key(name)
        options[value] = CommandChoice(Choice(f"Add {name}", value), commands.Add(entry={"monster": name}))
    return options


def end_question(encounter: Encounter) -> Post:
    """Return the question that End asks while the fight is undecided."""
    state = "Neither side has won." if encounter.fight.round else "It has not begun."
    text = f"**End the fight?** {state} Characters keep their wounds."
    buttons = [
        button("Yes, end it", ids.Flow.for_panel(encounter, command="end_now"), style=controls.DANGER),
        button("No, go on", ids.DnPanel.for_fight(encounter, page=0)),
    ]
    return embed_post(text, colour=style.BOARD, rows=[buttons])


def kept_out_panel(encounter: Encounter) -> Post:
    """Return the members who were last kept out, with a menu that lets one back.

    The menu goes by their numbers in the list, since only a message's text can show a member's name.
    """
    kept_out = encounter.fight.kept_out
    lines = []
    choices = []
    for number, member in enumerate(reversed(kept_out[-_MAX_KEPT_OUT_SHOWN:]), start=1):
        lines.append(f"**{number}** <@{member}>")
        choices.append(Choice(f"Let back number {number}", str(member)))
    if len(kept_out) > _MAX_KEPT_OUT_SHOWN:
        lines.append(f"…and {len(kept_out) - _MAX_KEPT_OUT_SHOWN} more. /dn admit lets anyone back by name.")
    rows = [
        menu("Let someone back", choices, ids.LetBack.for_panel(encounter)),
        [button("DN panel", ids.DnPanel.for_fight(encounter, page=0))],
    ]
    return embed_post("\n".join(lines) or "Nobody is kept out.", "Kept out of this fight", style.BOARD, rows)


# The text


def _status_lines(encounter: Encounter, dn_view: View) -> list[str]:
    """Return the lines that say what has just happened, where the fight stands, and what waits for the DN."""
    fight = encounter.fight
    if not fight.round:
        lines = ["**The DN's panel**", "Add foes, let the players join, then begin."]
    elif dn_view.winner:
        lines = [f"🏆 **The field is held by {SIDE_NAMES[dn_view.winner]}.** End the fight, or add a foe to go on."]
    else:
        # A stage's title may end with the side that is acting, which the rest of the line makes plain.
        stage, _, _side = dn_view.stage.title.partition(LABEL_SEPARATOR)
        heading = escape(f"{encounter.system.round_name} {fight.round} · {stage}")
        lines = [*narration.outcome_lines(fight)[:1], f"**{heading}**: {_describe_wait(dn_view)}"]
    if fight.join_requests:
        lines.append(f"Waiting to join: {len(fight.join_requests)}. Answer under **Give an order**.")
    if any(offer.group == "question" for offer in encounter.system.choices.dn_offers(fight)):
        lines.append("A question waits for your answer, under **Give an order**.")
    return lines


def _describe_wait(dn_view: View) -> str:
    if dn_view.status == "paused":
        return "paused"
    awaited = [line for line in dn_view.lines if line.awaited]
    if any(line.player in (None, dn_view.dn) for line in awaited):
        return "your move"
    return f"waiting for {_list(escape(line.name) for line in awaited)}" if awaited else "nobody can act, so tap Next"


def _list(words: Iterable[str]) -> str:
    return join_words(words, most=_MAX_NAMES_SHOWN)


def _secret_lines(fight: AnyFight, dn_view: View) -> list[str]:
    """Return small print on what only the DN knows: the foes' wounds, who is hidden, and who has orders."""
    standing = [(line, fight.fighters[line.name]) for line in dn_view.lines if not line.down]
    foes = [(line, fighter) for line, fighter in standing if line.side == "foe"]
    own = [(line, fighter) for line, fighter in standing if line.player is None]
    groups = {
        "Hurt": [f"{line.name} ({line.health})" for line, fighter in foes if fighter.life < fighter.max_life],
        "Hidden": [line.name for line, fighter in standing if visibility.is_hidden(fight, fighter)],
        "Planned": [line.name for line, fighter in own if fighter.plan and not line.awaited],
        "Automatic": [line.name for line, fighter in own if fighter.tactic],
    }
    notes = [f"{heading}: {_list(map(escape, group))}." for heading, group in groups.items() if group]
    if not fight.round and foes:
        notes.insert(0, f"{pluralize(len(foes), 'foe')} so far.")
    return [f"-# {' '.join(notes)}"] if notes else []


# The controls


def _fighter_choices(fight: AnyFight, dn_view: View) -> list[Choice]:
    """Return the standing fighters that are awaited, and then those that are hidden. The DN's own lead each group."""
    lines = [
        line
        for line in dn_view.lines
        if not line.down and (line.awaited or visibility.is_hidden(fight, fight.fighters[line.name]))
    ]
    lines.sort(key=lambda line: (not line.awaited, line.player is not None))
    return [
        Choice(line.name, ids.short_key(line.name), " · ".join((line.health, *line.tags)), emoji=line.emoji)
        for line in lines
    ]


def _flow_buttons(encounter: Encounter, dn_view: View) -> list[Control]:
    """Return the buttons that move the fight on from where it stands. Once a side has won, End leads them."""

    def flow_button(label: str, command: str, button_style: discord.ButtonStyle = controls.SECONDARY) -> Control:
        return button(label, ids.Flow.for_panel(encounter, command=command), style=button_style)

    is_won = bool(dn_view.round and dn_view.winner)
    main_style = controls.SECONDARY if is_won else controls.PRIMARY
    if dn_view.status == "setup":
        buttons = [flow_button("Begin", "begin", main_style)] if dn_view.lines else []
    elif dn_view.status == "paused":
        buttons = [flow_button("Resume", "resume", main_style)]
    else:
        buttons = [flow_button("Next", "next", main_style), flow_button("Pause", "pause")]
    if is_won:
        return [flow_button("End the fight", "end", controls.PRIMARY), *buttons]
    return [*buttons, flow_button("End the fight", "end", controls.DANGER)]
