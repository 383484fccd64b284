"""The panels with which a member changes a stored character by tapping: its name, values, gear and emoji."""

from collections import Counter
from collections.abc import Callable

import discord

from bot.chat import cards, controls
from bot.chat import component_ids as ids
from bot.chat.controls import MAX_MENU_OPTIONS, Choice, button, menu
from bot.chat.form_fields import TextBox, build_form
from bot.chat.ids.naming import EditName, NameForm
from bot.chat.ids.party import JoinParty
from bot.chat.markup import escape
from bot.chat.panels import joining, sheets
from bot.chat.post import Control, Post, embed_post
from bot.chat.screen import count_lines
from bot.rules.api import AnySystem
from bot.rules.common.sheet_review import entries_on
from bot.rules.emblems import emblems
from bot.rules.models import Entry, Library
from bot.rules.systems import SYSTEMS
from bot.rules.text import join_words, truncate
from bot.service.rows import CharacterRow
from bot.service.sheets import CharacterPreview, sheet_of
from bot.service.steps import Encounter

# The lines of the sheet that fit on a phone's screen above four rows of controls. A notice takes some of them.
_SHEET_LINES = 14
_MAX_LOSSES_LISTED = 8
_MAX_WARNING_CHARS = 160
_EMOJI = {
    "Shield": "🛡️", "Crossed swords": "⚔️", "Blade": "🗡️", "Bow and arrow": "🏹", "Axe": "🪓", "Wizard": "🧙",
    "Elf": "🧝", "Fairy": "🧚", "Vampire": "🧛", "Ninja": "🥷", "Fencer": "🤺", "Beard": "🧔", "Princess": "👸",
    "Prince": "🤴", "Halo": "😇", "Crystal ball": "🔮", "Flame": "🔥", "Fiddle": "🎻", "Lion": "🦁", "Fox": "🦊",
    "Wolf": "🐺", "Bear": "🐻", "Owl": "🦉", "Cat": "🐱", "Dragon": "🐉",
}  # fmt: skip


def available_gear(system: AnySystem, library: Library) -> dict[str, str]:
    """Return the name of all that a character can be given, each with its shelf of the library, such as "weapon"."""
    return {name: shelf for shelf in system.sheets.shelves for name in library.names(shelf)}


def with_warning(notice: str, irregularities: str) -> str:
    """Return a notice, followed by what will be said of the sheet in public when it joins a fight, if anything."""
    if not irregularities:
        return notice
    summary = escape(truncate(irregularities, _MAX_WARNING_CHARS))
    return f"{notice}\n-# 🔎 When it joins, the DN is told in the channel that it has {summary}."


def editor_panel(
    preview: CharacterPreview, library: Library, notice: str, page: int = 0, joinable: Encounter | None = None
) -> Post:
    """Return a character's sheet under `notice`, and above the controls that change it.

    `page` is of the gear. `joinable` is the channel's fight or party, if the character could be brought into it.
    """
    character = preview.stored
    system = SYSTEMS[character.rules]
    shelf_of = available_gear(system, library)
    gear = [Choice(name, ids.short_key(name)) for name in shelf_of]
    page %= controls.count_pages(gear)
    # A library's entries are parsed when they are first used, so only those on this page are described.
    for index in range(page * MAX_MENU_OPTIONS, min(len(gear), (page + 1) * MAX_MENU_OPTIONS)):
        name = gear[index].label
        gear[index] = _gear_choice(preview, library.get(shelf_of[name], name))

    gear_buttons = _page_buttons(gear, page, lambda number: ids.GearPage(character.id, number))
    if any(entries_on(preview.fighter.sheet)):
        gear_buttons.append(button("Remove gear", ids.CarriedGear(character.id, page=0)))
    post = _sheet_post(preview, notice)
    post.rows = [
        menu("Start over", _remake_choices(system), ids.Remake(character.id)),
        menu("Add gear", gear, ids.AddGear(character.id, page=page), page=page),
        gear_buttons,
        [
            button("Name", EditName(character.id, in_editor=True)),
            button("Values", ids.EditValues(character.id)),
            button("Emoji", ids.EmojiPicker(character.id, typed=False)),
            *sheets.character_formulas_buttons(preview, showing=False),
        ],
    ]
    if joinable and joinable.fight.party and not character.party:
        join_id = JoinParty.for_fight(joinable, character=character.id)
        post.rows.append([button("Join the party", join_id, style=controls.PRIMARY)])
    elif joinable:
        post.rows.append([button("Join", ids.Join.for_fight(joinable), style=controls.PRIMARY)])
    return post


def _sheet_post(preview: CharacterPreview, notice: str) -> Post:
    max_lines = _SHEET_LINES - count_lines(notice)
    post = cards.sheet_post(preview.fight, preview.fighter, preview.stored.owner, max_lines=max_lines)
    post.content = notice
    return post


def _remake_choices(system: AnySystem) -> list[Choice]:
    choices = [
        Choice(f"Remake as {sheet.name}", sheet.name, joining.describe_sheet(sheet), emoji=sheet.emoji)
        for sheet in joining.ready_made_sheets(system)
    ]
    for method, hint in system.sheets.creation_methods.items():
        outcome = "starts with no gear" if method == "rolled" else "keeps the gear"
        choices.append(Choice(f"Values: {method}", method, f"{hint}; {outcome}"))
    return choices


def _gear_choice(preview: CharacterPreview, entry: Entry, copies: int = 1) -> Choice:
    detail = SYSTEMS[preview.stored.rules].sheets.describe_entry(preview.fight, entry, preview.fighter)
    if copies > 1:
        detail = f"one of {copies}; {detail}"
    return Choice(entry.name, ids.short_key(entry.name), detail or entry.shelf)


def _page_buttons(choices: list[Choice], page: int, id_of_page: Callable[[int], ids.ComponentId]) -> list[Control]:
    """Return the buttons that turn a menu of gear back and on, or none if it has one page."""
    page_count = controls.count_pages(choices)
    if page_count == 1:
        return []
    # Pages wrap round, so the two ids differ even where both lead to the same page.
    return [
        button("Prev", id_of_page(page + 2 * page_count - 1)),
        button("More gear", id_of_page(page + 1)),
    ]


def _back_button(character: CharacterRow, label: str = "Back") -> Control:
    return button(label, ids.GearPage(character.id, page=0))


def removal_panel(preview: CharacterPreview, notice: str, page: int = 0) -> Post:
    """Return a character's sheet under `notice`, and above one page of what can be taken off it."""
    character = preview.stored
    entries = list(entries_on(preview.fighter.sheet))
    copies = Counter(entry.name for entry in entries)
    by_name = {entry.name: entry for entry in entries}
    gear = [_gear_choice(preview, entry, copies[name]) for name, entry in by_name.items()]
    page %= controls.count_pages(gear)
    page_buttons = _page_buttons(gear, page, lambda number: ids.CarriedGear(character.id, number))
    post = _sheet_post(preview, notice)
    post.rows = [
        menu("Remove gear", gear, ids.RemoveGear(character.id, page), page=page),
        [*page_buttons, _back_button(character)],
    ]
    return post


def emoji_panel(preview: CharacterPreview) -> Post:
    """Return the panel that offers some emoji for a character, and a way to type any other."""
    character = preview.stored
    emoji = emblems(preview.fight)[preview.fighter.name].emoji
    choices = [Choice(name, choice, emoji=choice) for name, choice in _EMOJI.items()]
    rows = [
        menu("Choose an emoji", choices, ids.SetEmoji(character.id)),
        [button("Type any other", ids.EmojiPicker(character.id, typed=True)), _back_button(character)],
    ]
    return embed_post(f"{emoji} stands for **{escape(character.name)}** in messages and on the map.", rows=rows)


def name_form(character: CharacterRow, *, in_editor: bool) -> discord.ui.Modal:
    """Return the form for typing a character's name."""
    box = TextBox("name", "Name", f"What to call {character.name} from now on")
    return build_form("Name your character", [box], NameForm(character.id, in_editor))


def emoji_form(character: CharacterRow) -> discord.ui.Modal:
    """Return the form for typing a character's emoji."""
    hint = "One emoji, such as 🐺, or its name, such as :wolf:"
    return controls.form("Emoji", "Emoji", ids.SetEmoji(character.id), hint=hint)


def values_form(character: CharacterRow, method: str) -> discord.ui.Modal:
    """Return the form that holds a character's values, to be changed within the limits of a creation method."""
    system_sheets = SYSTEMS[character.rules].sheets
    sheet = sheet_of(character)
    values = "\n".join(f"{name} {getattr(sheet, name)}" for name in system_sheets.score_names)
    methods = system_sheets.creation_methods
    if method == "typed" and "points" in methods:
        hint = f"Gear is kept. Budget: {methods['points']}. The DN is told of more."
    else:
        hint = f"Gear and all else is kept. Give {methods.get(method, 'any values')}."
    return controls.form("Values", "Values", ids.ValuesForm(character.id, method), hint=hint, filled=values)


def remake_question(character: CharacterRow, method: str) -> Post:
    """Return the question whether to make a character afresh, which says what that would lose."""
    sheet = sheet_of(character)
    losses = ["its values", *dict.fromkeys(entry.name for entry in entries_on(sheet))]
    losses += [modifier.name for modifier in sheet.modifiers]
    if sheet.notes:
        losses.append("its notes")
    outcome = "with rolled values and no gear" if method == "rolled" else f"as a ready-made {escape(method)}"
    text = (
        f"Start **{escape(character.name)}** over, {outcome}? That replaces "
        f"{escape(join_words(losses, most=_MAX_LOSSES_LISTED))}. There is no undo."
    )
    confirm = ids.ConfirmRemake(character.id, method, ids.short_key(character.sheet))
    buttons = [button("Start over", confirm, style=controls.DANGER), _back_button(character, "Keep it as it is")]
    return embed_post(text, rows=[buttons])
