"""The forms of the DN's tools that give and take items."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from bot.chat.component_ids import short_key
from bot.chat.controls import Choice
from bot.chat.dn_tools.fighters import anyone_menu, picked_or_typed, picked_target
from bot.chat.dn_tools.tool import Form, Situation
from bot.chat.form_fields import Answers, FormField, Menu, TextBox
from bot.rules import item_text, items
from bot.rules.commands import Command
from bot.rules.giving.commands import GiveItem, TakeItem
from bot.rules.giving.handing import STASH

_MAX_THINGS_LISTED = 250  # The list is made for every showing of the DN's panel.
_COUNT_BOX = TextBox("count", "How many", "1 if left empty", required=False)


def _count(answers: Answers) -> int | None:
    return item_text.parse_count(answers.text("count")) if answers.text("count") else None


def _give_fields(situation: Situation) -> list[FormField]:
    who = anyone_menu(situation)
    if situation.fight.party:
        who = replace(who, choices=[Choice("The stash", STASH, emoji="🎒"), *who.choices])
    fields: list[FormField] = [who, TextBox("item", "Item", "Any words, such as 40 gold or brass key", required=False)]
    if entry_names := dict.fromkeys(items.library_names(situation.library)):
        fields.append(
            Menu("entry", "Or from the library", [Choice(name, name) for name in entry_names], required=False)
        )
    return [*fields, _COUNT_BOX]


def _give(situation: Situation, answers: Answers) -> Command:
    return GiveItem(
        target=picked_target(answers), item=picked_or_typed(answers, "entry", "item", "an item"), count=_count(answers)
    )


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
    return [Menu("what", "What", choices, "For anything else, use /dn take"), _COUNT_BOX]


def _take(situation: Situation, answers: Answers) -> Command:
    holder, name, _ = _things_to_take(situation)[answers.text("what")]
    return TakeItem(target=holder, item=name, count=_count(answers))


GIVE = Form(_give_fields, _give)
TAKE = Form(_take_fields, _take)
