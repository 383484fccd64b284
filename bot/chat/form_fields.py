"""Forms with several fields: menus, text boxes and tick boxes. One list of fields builds a form and checks it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.chat import controls
from bot.chat.component_ids import ComponentId
from bot.chat.controls import Choice
from bot.rules.refusal import Refusal
from bot.rules.text import truncate

MAX_FIELDS = 5  # Discord allows this many in a form.
_MAX_LABEL_CHARS = 45  # Discord allows this many in a form's title, and in a field's label.
_MAX_HINT_CHARS = 100
_MAX_TEXT_CHARS = 500
MAX_LONG_TEXT_CHARS = 4000  # Discord allows this many in a box.


@dataclass(frozen=True)
class Menu:
    """A field in which to pick one of some choices, or several. Those that are `selected` start out picked."""

    key: str
    label: str
    choices: Sequence[Choice]
    hint: str = ""
    required: bool = True
    multiple: bool = False
    # This returns the detail of a choice. It is called only when the form is opened, so it may be slow.
    describe: Callable[[Choice], str] | None = None


@dataclass(frozen=True)
class TextBox:
    """A field in which to type."""

    key: str
    label: str
    hint: str = ""
    filled: str = ""  # what it starts out holding
    required: bool = True
    is_dice: bool = False  # the member's macros may be used in it
    is_long: bool = False  # it takes several lines
    max_chars: int = _MAX_TEXT_CHARS


@dataclass(frozen=True)
class TickBox:
    """A field that is ticked or not, and starts out not."""

    key: str
    label: str
    hint: str = ""


FormField = Menu | TextBox | TickBox


@dataclass(frozen=True)
class Answers:
    """What a member put in a form. Each field's answers are under its key, and one that was left empty has none."""

    by_key: Mapping[str, Sequence[str]]

    def picks(self, key: str) -> Sequence[str]:
        """Return the values that were picked from a menu."""
        return self.by_key.get(key, ())

    def text(self, key: str) -> str:
        """Return what was typed in a box, or the one value that was picked from a menu, or else ""."""
        return next(iter(self.picks(key)), "")

    def is_ticked(self, key: str) -> bool:
        """Return whether a tick box was ticked."""
        return bool(self.picks(key))


def build_form(title: str, fields: Sequence[FormField], component_id: ComponentId, page: int = 0) -> discord.ui.Modal:
    """Return a form. A menu that is too long for Discord holds the page `page` of its choices."""
    modal = discord.ui.Modal(title=truncate(title, _MAX_LABEL_CHARS), custom_id=str(component_id))
    for field in fields:
        hint = field.hint
        if isinstance(field, Menu) and (page_count := controls.count_pages(field.choices)) > 1:
            hint = f"Page {page % page_count + 1} of {page_count}. For the next, tap More choices on the panel first."
        label: discord.ui.Label[discord.ui.Modal] = discord.ui.Label(
            text=truncate(field.label, _MAX_LABEL_CHARS),
            description=truncate(hint, _MAX_HINT_CHARS) or None,
            component=_build_input(field, component_id, page),
        )
        modal.add_item(label)
    return modal


def _build_input(field: FormField, component_id: ComponentId, page: int) -> discord.ui.Item[discord.ui.Modal]:
    if isinstance(field, TickBox):
        return discord.ui.Checkbox(custom_id=field.key)
    if isinstance(field, TextBox):
        return discord.ui.TextInput(
            custom_id=field.key,
            style=discord.TextStyle.paragraph if field.is_long else discord.TextStyle.short,
            default=field.filled or None,
            required=field.required,
            max_length=field.max_chars,
        )
    first = page % controls.count_pages(field.choices) * controls.MAX_MENU_OPTIONS
    choices = field.choices[first : first + controls.MAX_MENU_OPTIONS]
    if field.describe:
        choices = [replace(choice, detail=field.describe(choice)) for choice in choices]
    (menu,) = controls.menu(field.label, choices, component_id)
    assert isinstance(menu, discord.ui.Select)
    return discord.ui.Select(
        custom_id=field.key,
        options=menu.options,
        required=field.required,
        min_values=1 if field.required else 0,
        max_values=len(menu.options) if field.multiple else 1,
    )


def read_answers(interaction: discord.Interaction) -> Answers:
    """Return the answers in a form that has been sent."""
    data: dict[str, Any] = dict(interaction.data or {})
    return Answers({part["custom_id"]: _values_of(part) for part in _inputs(data.get("components", []))})


def _inputs(components: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    return (label["component"] for label in components if "component" in label)


def _values_of(part: dict[str, Any]) -> list[str]:
    if "values" in part:
        return list(part["values"] or ())
    text = str(part.get("value") or "").strip()
    return [text] if text else []


def validate_answers(fields: Sequence[FormField], answers: Answers) -> None:
    """Refuse an empty answer that is required, and a pick that the fields, as they are now, do not offer.

    A form can stay open for long, and the Goblin that was picked in it must never be taken for Goblin 2.
    """
    for field in fields:
        picks = answers.picks(field.key)
        if not picks and not isinstance(field, TickBox) and field.required:
            raise Refusal(f"There is nothing in the field {field.label}. Open the form again, and fill it in.")
        if isinstance(field, Menu):
            offered = {choice.value for choice in field.choices}
            for pick in picks:
                if pick not in offered:
                    raise Refusal(f"{pick} is no longer a choice under {field.label}. Open the form again.")
