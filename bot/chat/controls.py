"""Builds buttons, menus and forms. `component_ids` has the ids that say what each one means."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import discord

from bot.chat.component_ids import ComponentId
from bot.chat.post import Control
from bot.rules.text import truncate

PAGE = 25  # The most options that Discord allows in a menu.
PRIMARY = discord.ButtonStyle.primary
SECONDARY = discord.ButtonStyle.secondary
DANGER = discord.ButtonStyle.danger
SUCCESS = discord.ButtonStyle.success


@dataclass(frozen=True)
class Choice:
    """One option of a menu."""

    label: str
    value: str
    detail: str = ""
    chosen: bool = False


def button(
    label: str, component_id: ComponentId, *, style: discord.ButtonStyle = SECONDARY, disabled: bool = False
) -> Control:
    """Return a button, with its label cut short if it is too long."""
    return discord.ui.Button(label=truncate(label, 38), custom_id=str(component_id), style=style, disabled=disabled)


def menu(hint: str, choices: Sequence[Choice], component_id: ComponentId, *, page: int = 0) -> list[Control]:
    """Return a row that holds a menu with one page of the choices, or an empty row if there are none.

    Pages count from 0, and wrap round after the last.
    """
    if not choices:
        return []
    page_count = pages(choices)
    page %= page_count
    options = [
        discord.SelectOption(
            label=truncate(choice.label, 95),
            value=choice.value,
            description=truncate(choice.detail, 95) or None,
            default=choice.chosen,
        )
        for choice in choices[page * PAGE : (page + 1) * PAGE]
    ]
    if page_count > 1:
        hint += f" (page {page + 1} of {page_count})"
    return [discord.ui.Select(custom_id=str(component_id), placeholder=hint, options=options)]


def form(title: str, label: str, component_id: ComponentId, *, hint: str = "", filled: str = "") -> discord.ui.Modal:
    """Return a form with one text box, which starts out holding `filled`."""
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="answer", style=discord.TextStyle.paragraph, default=filled or None, max_length=500
    )
    modal = discord.ui.Modal(title=title, custom_id=str(component_id))
    return modal.add_item(discord.ui.Label(text=label, description=truncate(hint, 100) or None, component=box))


def pages(*menus: Sequence[Choice]) -> int:
    """Return how many pages the longest of these menus takes, which is at least one."""
    return max(1, *(ceil(len(choices) / PAGE) for choices in menus))
