"""Buttons and menus. Each holds its meaning in its id, `hm:action:arguments`, so none needs to be remembered."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import discord

from bot.chat.post import Control
from bot.rules.state import Fighter
from bot.rules.text import truncate
from bot.service.steps import Encounter

PREFIX = "hm"
PAGE = 25
PRIMARY = discord.ButtonStyle.primary
DANGER = discord.ButtonStyle.danger
SUCCESS = discord.ButtonStyle.success


@dataclass(frozen=True)
class Choice:
    label: str
    value: str
    detail: str = ""
    chosen: bool = False


def custom_id(action: str, *arguments: object) -> str:
    return ":".join((PREFIX, action, *map(str, arguments)))


def key(thing: object) -> str:
    """A short name for a fighter or a command, the same in every process."""
    return hashlib.blake2b(str(thing).encode(), digest_size=4).hexdigest()


def moment(encounter: Encounter) -> tuple[str, int]:
    """Which fight, and which decision window."""
    return f"{encounter.id:x}", encounter.fight.window


def turn(encounter: Encounter, fighter: Fighter) -> tuple[str, int, str, int]:
    """The same, with a fighter and how often it has acted."""
    return (*moment(encounter), key(fighter.name), fighter.acts)


def button(
    label: str,
    action: str,
    *arguments: object,
    style: discord.ButtonStyle = discord.ButtonStyle.secondary,
    off: bool = False,
) -> Control:
    return discord.ui.Button(
        label=truncate(label, 38), custom_id=custom_id(action, *arguments), style=style, disabled=off
    )


def menu(hint: str, choices: Sequence[Choice], action: str, *arguments: object, page: int = 0) -> list[Control]:
    """A row with one page of the choices; empty if there are none."""
    count = pages(choices)
    shown = choices[page % count * PAGE :][:PAGE]
    options = [
        discord.SelectOption(
            label=truncate(c.label, 95), value=c.value, description=truncate(c.detail, 95) or None, default=c.chosen
        )
        for c in shown
    ]
    hint += f" (page {page % count + 1} of {count})" if count > 1 else ""
    return (
        [discord.ui.Select(custom_id=custom_id(action, *arguments), placeholder=hint, options=options)] if shown else []
    )


def form(title: str, label: str, hint: str, filled: str, action: str, *arguments: object) -> discord.ui.Modal:
    """A form with one box."""
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="answer", style=discord.TextStyle.paragraph, default=filled or None, max_length=500
    )
    modal = discord.ui.Modal(title=title, custom_id=custom_id(action, *arguments))
    return modal.add_item(discord.ui.Label(text=label, description=truncate(hint, 100) or None, component=box))


def pages(*menus: Sequence[Choice]) -> int:
    return max(1, *(-(-len(choices) // PAGE) for choices in menus))
