"""Reading items from what people type, and counting them together."""

import pytest

from bot.rules import items
from bot.rules.belongings import Item
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS

LIBRARY = SYSTEMS["moment"].sheets.starter


@pytest.mark.parametrize(
    ("text", "name", "count", "shelf"),
    [
        *[(text, "gold", 40, "") for text in ("40 gold", " 40  GP", "40gp", "40 Gold Pieces", "gold 40", "gold x40")],
        *[(text, "gold", 1000, "") for text in ("1,000 gold", "1 000 gold", "“1000 gold”")],
        *[
            (text, "healing potion", 2, "potion")
            for text in ("healing potion x2", "2 Healing Potions", "Two potions of healing", "healing potion (×2)")
        ],
        ("2x healing potion", "healing potion", 2, "potion"),
        ("a rope", "rope", 1, ""),
        ("Brass key", "Brass key", 1, ""),
        ("10–foot pole", "10-foot pole", 1, ""),
        ("10 foot pole", "10 foot pole", 1, ""),
        ("2 10-foot poles", "10-foot poles", 2, ""),
        ("50 feet of rope", "50 feet of rope", 1, ""),
        ("50 gp gem", "50 gp gem", 1, ""),
        ("2 gold rings", "gold rings", 2, ""),
        ("+1 sword", "+1 sword", 1, ""),
        ("Seven League Boots", "Seven League Boots", 1, ""),
        ("key 2", "key 2", 1, ""),
        ("kite", "kite", 1, ""),
        ("none", "none", 1, ""),
        ("Leather Armour", "leather", 1, "armor"),
        ("plate and mail", "plate and mail", 1, "armor"),
        ("3 scrolls of mending", "scroll of mending", 3, "wand"),
    ],
)
def test_an_item_is_read_as_it_was_meant(text, name, count, shelf):
    item = items.parse_item(text, LIBRARY)
    assert (item.name, item.count, item.shelf) == (name, count, shelf)
    assert items.parse_item(items.describe(item), LIBRARY) == item


@pytest.mark.parametrize(
    ("text", "count", "cause"),
    [
        ("2d6 gold", None, "dice"),
        ("−5 gold", None, "negative"),
        ("gold", -5, "runs from 1"),
        ("0 gold", None, "runs from 1"),
        ("9999999999 gold", None, "runs from 1"),
        ("40 gold", 2, "two counts"),
        ("1.5 gold", None, "whole number"),
        ("1.000 gold", None, "whole number"),
        ("fifty gold", None, "whole number"),
        ("a dozen arrows", None, "whole number"),
        ("1k gold", None, "how many of what"),
        ("+5 gold", None, "how many of what"),
        ("10 gold and 5 silver", None, "how many of what"),
        ("rope, 2 torches", None, "how many of what"),
        ("healing potion 2", None, "a count or a name"),
        ("potion", None, "healing potion or strong healing potion"),
        ("40", None, "Say what"),
        (" ", None, "Say what"),
        ("x" * 61, None, "at most 60"),
    ],
)
def test_text_that_could_be_misread_is_refused(text, count, cause):
    with pytest.raises(Refusal, match=cause):
        items.parse_item(text, LIBRARY, count)


def test_plurals_and_case_are_counted_together_but_lookalikes_are_not():
    names = ("torch", "Torches", "knives", "knife", "cap", "capes")
    assert items.totals(items.added((), *(Item(name, 1) for name in names))) == {
        "torch": 2,
        "knives": 2,
        "cap": 1,
        "capes": 1,
    }


def test_no_more_can_be_removed_than_there_is():
    purse = (Item("gold", 40),)
    assert items.removed(purse, "GP", 15) == (Item("gold", 25),)
    assert items.removed(purse, "gold", 40) == ()
    with pytest.raises(Refusal, match="there are 40"):
        items.removed(purse, "gold", 41)


def test_counts_and_kinds_have_limits():
    with pytest.raises(Refusal, match="at most 999,999,999"):
        items.added([Item("gold", 999_999_999)], Item("gold", 1))
    full = items.added((), *(Item(f"key {number}", 1) for number in range(100)))
    with pytest.raises(Refusal, match="at most 100 kinds"):
        items.added(full, Item("rope", 1))
