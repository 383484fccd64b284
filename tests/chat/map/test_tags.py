"""The characters that tell apart tokens with one emoji."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.fonts import font
from bot.chat.map.tags import choose_tags
from bot.rules.numbered_names import split_number
from tests.chat.map.scenes import foe


def tags_of(*names, hidden=()):
    """Return the tags of fighters who all have one emoji, in order."""
    tokens = [foe(name, "A1", number=split_number(name)[1], hidden=name in hidden) for name in names]
    tags = choose_tags(tokens)
    return [tags[name] for name in names]


def has_glyph(character):
    """Return whether the font draws the character, and not the box that it draws for one that it lacks."""
    return bytes(font(20).getmask(character)) != bytes(font(20).getmask("哥"))


def test_the_second_of_a_kind_has_its_number_and_the_first_has_nothing():
    assert tags_of("Goblin", "Goblin 2", "Goblin 12") == ["", "2", "12"]


def test_different_kinds_with_one_emoji_have_their_initials():
    assert tags_of("The Tollkeeper", "Ogre", "Ogre 2", "Troll", "éowyn") == ["T", "O", "2O", "Tr", "É"]


def test_a_hidden_fighter_changes_no_visible_tag():
    assert tags_of("Gobbo", "Goblin", hidden=["Gobbo"]) == ["G", ""]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(max_size=32) | st.text("GAgo l12*ßİǆ½", max_size=5), max_size=12, unique=True))
def test_any_names_get_different_drawable_tags_that_are_not_hexes(names):
    tags = tags_of(*names)
    assert len(set(tags)) == len(names)
    for tag in tags:
        assert not re.fullmatch(r"[A-Za-z]+\d+", tag)
        assert all(map(has_glyph, tag))
