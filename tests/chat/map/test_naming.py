"""The short codes on the tokens."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.fonts import font
from bot.chat.map import scene_codes
from bot.chat.map.naming import assign_codes, to_drawable
from bot.chat.markup import escape
from bot.rules.grid.field import Field
from bot.rules.scene import Scene
from bot.rules.text import fold_name
from tests.chat.map.scenes import foe


def has_glyph(character):
    """Return whether the font draws the character, and not the box that it draws for one that it lacks."""
    return bytes(font(20).getmask(character)) != bytes(font(20).getmask("哥"))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Goblin", "Gob"),
        ("Goblin 2", "2Go"),
        ("Goblin 12", "12Go"),
        ("Goblin 100", "100G"),
        ("Goblin Archer", "GoA"),
        ("The Ogre", "Ogr"),
        ("éowyn", "Éow"),
        ("Дмитрий", "Дми"),
        ("Άρης", "Άρη"),
        ("**Bob", "Bob"),
        ("𝓑𝓸𝓫 🐉", "Bob"),
        ("<@&123>", "123"),
        ("🐉", "Dra"),
        ("김철수", "Gim"),
        ("G2", "2G"),
        ("AB12", "12Ab"),
    ],
)
def test_a_code_is_recognisable(name, code):
    assert assign_codes([name]) == {name: code}


def test_no_code_even_looks_like_a_coordinate():
    assert not {"Al", "All"} & set(assign_codes(["Al", "Allan"]).values())


def test_letters_that_look_alike_are_a_clash():
    latin = "Cop"
    cyrillic = "Сор"
    assert assign_codes([latin, cyrillic])[cyrillic] != cyrillic


def test_codes_stay_when_others_come_and_go():
    names = ["Goblin", "Goblin 2", "Goblin 3", "Aria", "哥布林"]
    before = assign_codes(names)
    assert before.items() <= assign_codes([*names, "Gobbo", "Gorgon 2", "Ariadne"]).items()
    assert assign_codes(names[2:]).items() <= before.items()


def test_a_hidden_fighter_changes_no_visible_code():
    tokens = foe("Gobbo", "A1", hidden=True), foe("Goblin", "A2")
    assert scene_codes(Scene(Field(), tokens))["Goblin"] == "Gob"


@pytest.mark.parametrize("pattern", ["Goblin {}", "Goblin{}x", "{}", "哥布林 {}", "<@&12345{}>"])
def test_a_hundred_similar_names_get_short_and_different_codes(pattern):
    codes = set(assign_codes([pattern.format(i) for i in range(100)]).values())
    assert len(codes) == 100
    assert max(map(len, codes)) <= 6


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(max_size=32) | st.text("GAgo l12*ßİǆ½", max_size=5), max_size=12))
def test_any_names_get_different_drawable_codes_that_are_not_coordinates(names):
    codes = assign_codes(names)
    assert set(codes) == set(names)
    assert len(set(map(fold_name, codes.values()))) == len(codes)
    for code in codes.values():
        assert 0 < len(code) <= 6
        assert not re.fullmatch(r"\D+\d+", fold_name(code))
        assert escape(code) == code
        assert all(map(has_glyph, code))


def test_the_font_has_every_letter_that_counts_as_drawable():
    drawable = {character for code_point in range(0x2100) for character in to_drawable(chr(code_point))}
    assert [character for character in drawable if not has_glyph(character)] == []
