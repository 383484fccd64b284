"""The panel of a draft, which is the DN's panel under a heading and buttons of its own, and the list of drafts."""

from collections import Counter
from collections.abc import Sequence

import discord

from bot.chat import component_ids as ids
from bot.chat import controls, menu_values, style
from bot.chat.controls import Choice, button, menu
from bot.chat.form_fields import FormField, Menu, TextBox
from bot.chat.ids import drafts as draft_ids
from bot.chat.markup import escape
from bot.chat.panels import dn_panel
from bot.chat.post import Control, Post, Row, embed_post
from bot.rules import visibility
from bot.rules.api import AnyFight, AnySystem
from bot.rules.common.selecting import base_name
from bot.rules.models import Library
from bot.rules.scene import Side
from bot.rules.systems import SYSTEMS
from bot.rules.text import join_words, truncate
from bot.service.rows import DraftEntry
from bot.service.steps import Encounter

_MAX_KINDS_SHOWN = 8  # of one side's fighters
_MAX_ABOUT_SHOWN = 80  # characters
_SIDE_TITLES: dict[Side, str] = {"foe": "Foes", "party": "Party"}
_KEPT_BUTTONS = ("More choices",)  # The labels of those of the DN's panel that a draft has a use for.


def build(draft: Encounter, library: Library, page: int = 0, *, has_close_ups: bool = False) -> Post:
    """Return a draft's panel, without its map. `has_close_ups` adds a button, for a map that is too large to read."""
    usual_controls = [control for row in dn_panel.build(draft, library, page).rows for control in row]
    menus: list[Row] = [[control] for control in usual_controls if isinstance(control, discord.ui.Select)]
    ways_on: list[Control] = [
        control
        for control in usual_controls
        if isinstance(control, discord.ui.Button) and control.label in _KEPT_BUTTONS
    ]
    if has_close_ups:
        ways_on.append(button("Look closer", ids.WholeMap.for_fight(draft, fighter="")))
    ways_on += [button("All drafts", draft_ids.DraftList()), delete_button(draft.id)]
    own_buttons = [
        button("Start here", draft_ids.StartDraft(draft.id), style=controls.PRIMARY),
        button("Forecast", draft_ids.ForecastDraft(draft.id)),
        button("Export", draft_ids.ExportDraft(draft.id)),
    ]
    fight = draft.fight
    lines = [*_side_lines(fight, "foe"), *_side_lines(fight, "party")] or ["Add foes, and lay the ground."]
    if fight.preparation and fight.preparation.about:
        lines.insert(0, escape(truncate(fight.preparation.about, _MAX_ABOUT_SHOWN)))
    lines.append("-# Typed commands never reach a draft.")
    return embed_post("\n".join(lines), title(fight.name), style.DRAFT, [*menus, own_buttons, ways_on])


def title(name: str) -> str:
    """Return the heading that marks a message as being about a draft."""
    return f"📝 Draft: {escape(name)}"


def back_button(draft: Encounter) -> Control:
    """Return the button that leads back to a draft's panel."""
    return button("Back to the draft", ids.DnPanel.for_fight(draft, page=0))


def delete_button(draft_id: int) -> Control:
    """Return the button that asks whether to delete a draft."""
    return button("Delete", draft_ids.DeleteDraft(draft_id, is_confirmed=False), style=controls.DANGER)


def _side_lines(fight: AnyFight, side: Side) -> list[str]:
    """Return a line that counts a side's fighters by kind, such as "Foes: Goblin ×3", or none if it has nobody."""
    counts = Counter(
        (base_name(fighter.name), visibility.is_hidden(fight, fighter))
        for fighter in fight.fighters.values()
        if fighter.side == side
    )
    kinds = []
    for (name, is_hidden), count in counts.items():
        kind = f"{escape(name)} ×{count}" if count > 1 else escape(name)
        kinds.append(f"{kind} (hidden)" if is_hidden else kind)
    if not kinds:
        return []
    return [f"{style.SIDE_MARKS[side]} {_SIDE_TITLES[side]}: {join_words(kinds, most=_MAX_KINDS_SHOWN)}"]


def list_panel(entries: Sequence[DraftEntry]) -> Post:
    """Return the panel of a member's own drafts."""
    choices = [Choice(entry.name, str(entry.id), describe_entry(entry), emoji="📝") for entry in entries]
    rows = [menu("Open a draft", choices, draft_ids.DraftMenu()), [button("New draft", draft_ids.NewDraft())]]
    if entries:
        text = "Open one to change it, forecast it or start it here. Only you see them."
    else:
        text = "You have none here. A draft is a later fight that you build in private, even while one is running."
    return embed_post(text, "Your drafts", style.DRAFT, rows)


def describe_entry(entry: DraftEntry) -> str:
    """Return the detail that marks a choice as one of the member's drafts."""
    system = SYSTEMS.get(entry.rules)
    return f"your draft, for {system.title if system else entry.rules}"


def delete_question(entry: DraftEntry) -> Post:
    """Return the question that Delete asks."""
    buttons = [
        button("Yes, delete it", draft_ids.DeleteDraft(entry.id, is_confirmed=True), style=controls.DANGER),
        button("No, keep it", draft_ids.DraftList()),
    ]
    text = "**Delete this draft?** That cannot be undone. Fights that were started from it go on."
    return embed_post(text, title(entry.name), style.DRAFT, [buttons])


def new_draft_fields(usual: AnySystem) -> list[FormField]:
    """Return the fields of the form for a new draft. An empty field by the `usual` rules starts out picked."""
    choices = []
    for system in sorted(SYSTEMS.values(), key=lambda system: system is not usual):
        empty_field = str(menu_values.EmptyField(system.key))
        choices.append(Choice(f"An empty field, for {system.title}", empty_field, selected=system is usual))
        for key, table in system.scenarios.items():
            choices.append(Choice(str(table["name"]), str(menu_values.Scenario(key)), system.title))
    return [
        TextBox("name", "Name", "The channel sees it only when the fight starts"),
        Menu("source", "Start from", choices[: controls.MAX_MENU_OPTIONS]),
    ]
