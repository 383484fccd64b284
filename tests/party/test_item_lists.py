"""Reading a list of items, which is understood as it was meant or else refused."""

import random
from collections import Counter

import pytest

from bot.rules import items
from bot.rules.belongings import Item
from bot.rules.common import roster
from bot.rules.dungeon.writing import write_item
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS

LIBRARY = SYSTEMS["moment"].sheets.starter
POTION = "healing potion"


def read(text, count=None):
    return items.totals(items.parse_items(text, LIBRARY, count))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("100 gold, healing potion x2, plate armour", {"gold": 100, POTION: 2, "plate armour": 1}),
        ("10 gold and a rope", {"gold": 10, "rope": 1}),
        ("“10 gold and a rope”", {"gold": 10, "rope": 1}),
        ("10 gp & rope.", {"gold": 10, "rope": 1}),
        ("10 gold + 5 silver", {"gold": 10, "silver": 5}),
        ("1,000 gold,2 torches, and a key", {"gold": 1000, "torches": 2, "key": 1}),
        ("rope, torch, lantern", {"rope": 1, "torch": 1, "lantern": 1}),
        ("rope; torch;", {"rope": 1, "torch": 1}),
        ("- 5 gold\r\n\n- salt and pepper", {"gold": 5, "salt and pepper": 1}),
        ("1. dagger\n2. rope", {"dagger": 1, "rope": 1}),
        ("plate and mail and a dagger", {"plate and mail": 1, "dagger": 1}),
        ("5 gold, plate & mail", {"gold": 5, "plate and mail": 1}),
        ("staff; sling", {"staff": 1, "sling": 1}),
        ("5 gold, silver ring, 50 gp gem", {"gold": 5, "silver ring": 1, "50 gp gem": 1}),
        ('5 gold, "letter from Ana, sealed" x2', {"gold": 5, "letter from Ana, sealed": 2}),
        ("“letter from Ana, sealed”", {"letter from Ana, sealed": 1}),
        ("letter (old, sealed), 5 gold", {"letter (old, sealed)": 1, "gold": 5}),
        ("1,000 gold", {"gold": 1000}),
        ("2 silver daggers", {"silver daggers": 2}),
        ("gold ring x2", {"gold ring": 2}),
        *[
            (name, {name: 1})
            for name in ("rope and grapple", "salt and pepper", "gold and silver ring", "Beauty and the Beast")
        ],
    ],
)
def test_a_list_is_read_as_it_was_meant(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[
            (text, "one thing or several")
            for text in (
                *("letter from Ana, sealed", "5 gold, letter, sealed with wax", "long sword, rusty", "a ring, gold"),
                *("2 black and white cloaks", "2 gold and silver rings", "leather and iron boots"),
                *("tome of sword and shield", "5 gold, rope and torch", "rope, torch"),
            )
        ],
        *[
            (text, "how many of what")
            for text in ("100 gold rope", "10 gold each", "10 gp each", "100 gold 2 torches", "rope x2,100 arrows")
        ],
        ("gold", "how much"),
        ("a rope, 2d6 gold", "dice"),
        ("1,5 gold", "whole number"),
        (";", "Say what"),
        ("; ".join(f"key #{number}" for number in range(21)), "at most 20"),
        ("," * 2001, "2,000 characters"),
    ],
)
def test_a_list_that_could_be_misread_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_a_count_beside_a_list_is_refused():
    with pytest.raises(Refusal, match="goes with one thing"):
        read("dagger, buckler", 2)


def test_a_scenario_reads_its_items_in_the_same_way():
    assert items.totals(roster.parse_items("10 gold and a rope", LIBRARY)) == {"gold": 10, "rope": 1}
    listed = roster.parse_items(["10 gold, dagger", "letter, sealed", "arrow x30"], LIBRARY)
    assert items.totals(listed) == {"gold": 10, "dagger": 1, "letter, sealed": 1, "arrow": 30}


@pytest.mark.parametrize("name", ["letter, sealed", "cloak and dagger", "red; green", "rope and grapple"])
def test_an_exported_name_that_looks_like_a_list_is_read_back_whole(name):
    assert roster.parse_items([write_item(Item(name, 2), LIBRARY)], LIBRARY) == (Item(name, 2),)


def test_a_random_list_is_read_whole_or_refused():
    rng = random.Random(1)
    things = ["gold", "silver", POTION, "plate and mail", "staff", "sling", "rope", "brass key", "map of the fens"]
    accepted = 0
    for _ in range(1500):
        expected, text = Counter(), ""
        for name in rng.sample(things, rng.randint(2, 4)):
            count = rng.choice((1, 1, 2, 12, 1200))
            forms = [f"{count:,} {name}", f"{name} x{count}", f"{count}x {name}"]
            if count == 1 and name not in ("gold", "silver"):
                forms = [name, f"a {name}"]
            expected[name] = count
            # Two bare words with only "and" between them are one name, so here a count follows it.
            joints = [", ", ",  ", "; ", "\n", ", and ", *([" and ", " & "] if count > 1 else [])]
            text += (rng.choice(joints) if text else "") + rng.choice(forms)
        try:
            things_read = read(text)
        except Refusal:
            continue
        assert things_read == expected, text
        accepted += 1
    assert accepted > 1400


def test_noise_is_read_or_refused_and_never_crashes():
    rng = random.Random(2)
    words = [*',;"()\n&+-.×', " and ", " ", " ", "gold", "a ", "all ", "x2", "10", "1,000", "dagger", "é", " · "]
    for _ in range(3000):
        text = "".join(rng.choices(words, k=rng.randint(0, 9)))
        try:
            things = items.parse_items(text, LIBRARY)
        except Refusal:
            continue
        assert all(item.count > 0 and item.name == item.name.strip() != "" for item in things), text
