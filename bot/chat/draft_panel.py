"""The panel of a draft, which has the DN's tools under a heading and buttons of its own, and the list of drafts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.chat import component_ids as ids
from bot.chat import controls, dn_tools, menu_values, stocking, style
from bot.chat.controls import Choice, button, menu
from bot.chat.dn_tools import Situation
from bot.chat.form_fields import FormField, Menu, TextBox
from bot.chat.ids import drafts as draft_ids
from bot.chat.ids.building import BuildPage
from bot.chat.markup import escape
from bot.chat.panels import dn_orders
from bot.chat.post import Control, Post, embed_post
from bot.rules import visibility
from bot.rules.api import AnyFight, AnySystem
from bot.rules.common.selecting import base_name
from bot.rules.models import Library
from bot.rules.scene import Side
from bot.rules.systems import SYSTEMS
from bot.rules.text import join_words
from bot.service.rows import DraftEntry
from bot.service.steps import Encounter

_MAX_KINDS_SHOWN = 5  # of one side's fighters
_SIDE_TITLES: dict[Side, str] = {"foe": "Foes", "party": "Party"}


def build(
    draft: Encounter, library: Library, page: int = 0, *, has_close_ups: bool = False, warnings: Sequence[str] = ()
) -> Post:
    """Return a draft's panel, without its map. `has_close_ups` adds a tool, for a map that is too large to read.

    It has one row of buttons, so that it fits a phone. What is seldom done to a draft is among its Tools.
    """
    situation = Situation(draft.fight, library, page)
    tools = dn_tools.available_tools(situation)
    own_tools = [
        Choice("Export", str(draft_ids.ExportDraft(draft.id)), "a scenario file that you can edit", emoji="💾"),
        Choice("All drafts", str(draft_ids.DraftList()), "open another, or make a new one", emoji="📋"),
        Choice("Delete", str(draft_ids.DeleteDraft(draft.id, is_confirmed=False)), "you are asked first", emoji="🗑️"),
    ]
    if has_close_ups:
        own_tools.insert(0, Choice("Look closer", str(ids.WholeMap.for_fight(draft, fighter="")), emoji="🔍"))
    tool_choices = [*dn_tools.tool_choices(draft, tools), *own_tools]
    monster_choices = [
        replace(choice, label=f"Add {choice.label}", value=ids.short_key(choice.value))
        for choice in situation.monster_choices
    ]
    orders = [order.choice for order in dn_orders.order_options(draft.system, draft.fight).values()]
    buttons = [
        button("Start here", draft_ids.StartDraft(draft.id), style=controls.PRIMARY),
        button("Build", BuildPage.for_fight(draft)),
        *(stocking.stock_buttons(draft) or [button("Forecast", draft_ids.ForecastDraft(draft.id))]),
    ]
    if controls.count_pages(monster_choices, orders, tool_choices, *dn_tools.form_menus(situation, tools)) > 1:
        buttons.append(button("More choices", ids.DnPanel.for_fight(draft, page=page + 1)))
    rows = [
        menu("Give an order", orders, ids.GiveOrder.for_panel(draft), page=page),
        menu("Add a monster", monster_choices, ids.AddMonster.for_panel(draft), page=page),
        menu("Tools", tool_choices, ids.ToolMenu.for_panel(draft, page=page), page=page),
        buttons,
    ]
    fight = draft.fight
    lines = [*_side_lines(fight, "foe"), *_side_lines(fight, "party")]
    lines = lines or ["Add foes, or tap **Build**.", "-# Typed commands never reach a draft."]
    return embed_post("\n".join([*lines, *warnings]), title(fight.name), style.DRAFT, rows)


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
        for fighter in (*fight.fighters.values(), *fight.sleepers)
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
