"""The forms of the DN's tools that give and take items."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice

from bot.chat.component_ids import short_key
from bot.chat.controls import MAX_MENU_OPTIONS, Choice
from bot.chat.dn_tools.fighters import anyone_menu, picked_target
from bot.chat.dn_tools.tool import Form, Situation
from bot.chat.form_fields import MAX_FIELDS, Answers, FormField, Menu, TextBox
from bot.rules import item_text, items
from bot.rules.commands import Command
from bot.rules.giving.commands import GiveItem, TakeItem
from bot.rules.giving.handing import STASH
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, join_words
from bot.service.time_budget import TimeBudget

_MAX_THINGS_LISTED = 250  # The list is made for every showing of the DN's panel.
_MAX_DESCRIBING_SECONDS = 0.015  # of processor time, for each menu
_LIBRARY_MENUS = MAX_FIELDS - 2  # The other fields say who gets it, and take any words.
# The shelves in the order in which they are offered, each with its emoji and what a menu's label calls it.
_KINDS = {
    "potion": ("🧪", "potions"),
    "wand": ("🪄", "wands"),
    "armor": ("🥋", "armour"),
    "shield": ("🛡️", "shields"),
    "weapon": ("🗡️", "weapons"),
}
_NO_LOOT = (items.NO_ARMOR, "fists", "claws")  # entries of the library that nobody could find


def _library_menus(situation: Situation) -> list[Menu]:
    """Return the library's items in a few menus. Each is filled in turn, and the last has pages if it needs them."""
    library = situation.library
    shelf_of = {name: shelf for shelf in _KINDS for name in library.names(shelf) if name not in _NO_LOOT}
    remaining = list(shelf_of)
    menus: list[Menu] = []
    while remaining:
        is_last = len(menus) == _LIBRARY_MENUS - 1
        names = remaining if is_last else remaining[:MAX_MENU_OPTIONS]
        # Where there is room for it, a kind is not divided between two menus.
        if len(names) < len(remaining):
            whole_kinds = [name for name in names if shelf_of[name] != shelf_of[remaining[len(names)]]]
            room_after = (_LIBRARY_MENUS - len(menus) - 1) * MAX_MENU_OPTIONS
            if whole_kinds and len(remaining) - len(whole_kinds) <= room_after:
                names = whole_kinds
        label = join_words(dict.fromkeys(_KINDS[shelf_of[name]][1] for name in names))
        if menus and shelf_of[menus[-1].choices[-1].value] == shelf_of[names[0]]:
            label = f"more {label}"
        choices = [Choice(name, name, emoji=_KINDS[shelf_of[name]][0]) for name in names]
        describe = _entry_describer(situation, shelf_of)
        menus.append(
            Menu(f"entry{len(menus)}", label.capitalize(), choices, required=False, multiple=True, describe=describe)
        )
        remaining = remaining[len(names) :]
    return menus


def _entry_describer(situation: Situation, shelf_of: dict[str, str]) -> Callable[[Choice], str]:
    """Return what puts an entry in a few words. An entry is parsed when first used, so that has a limit on its time."""
    budget = cache(lambda: TimeBudget(_MAX_DESCRIBING_SECONDS))  # It starts with the first choice.

    def describe(choice: Choice) -> str:
        if not budget().is_spent:
            # An entry that cannot be read is refused, with the reason, when it is picked.
            with suppress(Refusal):
                entry = situation.library.get(shelf_of[choice.value], choice.value)
                return situation.system.sheets.describe_entry(situation.fight, entry, None)
        return ""

    return describe


def _give_fields(situation: Situation) -> list[FormField]:
    who = anyone_menu(situation)
    if situation.fight.party:
        who = replace(who, choices=[Choice("The stash", STASH, emoji="🎒"), *who.choices])
    hint = "Such as: 100 gold, healing potion x2, a brass key. Or pick below, or both."
    typed = TextBox("item", "Items", hint, required=False, is_long=True)
    return [replace(who, hint="Each gets all of it"), typed, *_library_menus(situation)]


def _give(situation: Situation, answers: Answers) -> Command:
    picks = [name for menu in range(_LIBRARY_MENUS) for name in answers.picks(f"entry{menu}")]
    typed = answers.text("item")
    if picks and typed.isdecimal():
        raise Refusal(f"For several of a thing, type it with its count, as in {picks[0]} x{typed}, and do not pick it.")
    return GiveItem(target=picked_target(answers), item="\n".join([typed, *picks]))


def _list_things(situation: Situation) -> Iterator[tuple[str, str, int]]:
    """Yield the holder, name and count of each thing that anyone carries, starting with the stash."""
    fight = situation.fight
    for name, count in items.totals(fight.party.stash if fight.party else ()).items():
        yield STASH, name, count
    for fighter in fight.fighters.values():
        for name, count in items.carried(situation.system, fight, fighter).items():
            yield fighter.name, name, count


def _things_to_take(situation: Situation) -> dict[str, tuple[str, str, int]]:
    """Return the first of `_list_things`, each by its value in the menu."""
    things = islice(_list_things(situation), _MAX_THINGS_LISTED)
    return {short_key((holder, name)): (holder, name, count) for holder, name, count in things}


def _take_fields(situation: Situation) -> list[FormField]:
    things = _things_to_take(situation).items()
    choices = [Choice(f"{holder}: {name}", key, f"has {count:,}") for key, (holder, name, count) in things]
    return [
        Menu("what", "What", choices, "For anything else, use /dn take", multiple=True),
        TextBox("count", "How many", "A number, or all. Left empty it is 1, except of money.", required=False),
    ]


def _take(situation: Situation, answers: Answers) -> Command:
    things = _things_to_take(situation)
    picks = [things[key] for key in answers.picks("what")]
    holder, first_name, available = picks[0]
    if any(other != holder for other, _, _ in picks):
        raise Refusal("Those things are in different hands. Take from one at a time.")
    amount = answers.text("count")
    is_all = fold_name(amount) == "all"
    count = item_text.parse_count(amount) if amount and not is_all else None
    if len(picks) == 1:
        return TakeItem(target=holder, item=first_name, count=available if is_all else count)
    if count is not None:
        raise Refusal("A number goes with one thing. Pick only one, or take all of each.")
    return TakeItem(target=holder, item="\n".join(f"all {name}" if is_all else name for _, name, _ in picks))


GIVE = Form(_give_fields, _give)
TAKE = Form(_take_fields, _take)
