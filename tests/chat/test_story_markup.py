"""A member's prose keeps its simple Markdown, and nothing else in it has any effect."""

import random
import re

import pytest

from bot.chat.story_markup import to_chunks
from bot.service.story import clean_text


def markdown(text, rolls=()):
    (chunk,) = to_chunks(clean_text(text), rolls, 4096)
    return chunk


@pytest.mark.parametrize(
    "text",
    [
        "**bold**, *italic*, _italic_, __lined__, ~~struck~~ and ||secret||",
        "***both*** and **bold *with* italics**",
        "# One\n## Two\n### Three\n\n> quoted\n> - item\n\n- a\n  - b\n* c\n1. d",
        "snake_case and/or 3-4",
        r"\*not italic\*",
    ],
)
def test_simple_markdown_is_kept_as_it_is(text):
    assert markdown(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**open and ||open", r"\*\*open and \|\|open"),
        ("2 * 3 * 4", r"2 \* 3 \* 4"),
        ("```py\nx", "\\`\\`\\`py\nx"),
        ("-# Played by @ben", r"\-# Played by @ben"),
        ("end\\", "end\\\\"),
        ("a\u202eb\n\n\n\nc\r\nd", "ab\n\nc\nd"),
        (">>> a\nb", "> a\n> b"),
        ("||one\n\n- two||", "||one||\n\n- ||two||"),
        ("**a ||b** c||", r"\*\*a ||b\*\* c||"),
        ("*a\n\nb*", "\\*a\n\nb\\*"),
        (r"\[[1d6]]", r"\[\[1d6]]"),
    ],
)
def test_anything_else_shows_as_typed_and_ends_with_its_line(text, expected):
    assert markdown(text) == expected


def test_a_rolls_label_cannot_end_its_code_or_its_spoiler():
    assert markdown("||[[x]][[y]]||", ["a`||b: 1", "2"]) == "||`🎲 aˋ¦¦b: 1` `🎲 2`||"


def test_a_spoiler_that_is_split_stays_a_spoiler():
    chunks = to_chunks(f"||{'secret ' * 500}end||", (), 1700)
    assert len(chunks) == 3
    assert all(re.fullmatch(r"\|\|[^|]+\|\|", line) for chunk in chunks for line in chunk.split("\n"))


def test_any_text_keeps_its_letters_fits_and_closes_its_marks_on_each_line():
    rng = random.Random(1)
    parts = ["*", "**", "_", "__", "~~", "||", "|", "\\", "`", "<@1>", "[", " ", " ", "\n", "> ", "# ", "x", "x", "😀"]
    for _ in range(300):
        text = clean_text("".join(rng.choices(parts, k=300)))
        chunks = to_chunks(text, (), 500)
        assert "".join(chunks).count("x") == text.count("x")
        for chunk in chunks:
            assert len(chunk.encode("utf-16-le")) <= 2 * 500
            for line in chunk.split("\n"):
                live = re.sub(r"\\.|^(> )? *\* |(?<=x)_(?=x)", "", line)
                assert not re.search(r"[<\[`\\]", live)
                assert all(live.count(mark) % 2 == 0 for mark in ("*", "_", "~~", "||"))
