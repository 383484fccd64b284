"""How results are shown as Markdown, plain text and JSON."""

import pytest

from bot.rules.dice import roll
from tests.rules.dice.support import roll_by_hand, seeded_dice


@pytest.mark.parametrize(
    ("text", "faces", "markdown"),
    [
        ("2d6+3", [3, 4], "2d6 (3, 4) + 3 = **10**"),
        ("2d6!k1", [6, 3, 2], "2d6!kh1 (6!, ~~3~~, ~~2~~) = **6**"),
        ("2d6ro1", [1, 4, 5], "2d6ro1 (~~1~~↻, 4, 5) = **9**"),
        ("2d6mi3", [1, 4], "2d6mi3 (1 as 3, 4) = **7**"),
        ("2d6cs>4", [5, 4], "2d6cs>4 (5✓, 4) = **1**"),
        ("drn", [6, 6, 2], "drn (6 → 6 → 2 = 12) = **12**"),
        ("2-12 +3", [1, 2], "2d6 (1, 2) + 3 = **6**\n2-12 is read as 2d6."),
        ("2-7", [], "2 − 7 = **-5**\n2-7 is read as a subtraction."),
        ("d20<=13", [9], "1d20 (9) = **9** ≤ 13: **success**"),
        ("d6 vs 4", [4], "1d6 (4) = **4** vs **4**: **second wins the tie**"),
        ("d6 vs d4", [4, 1], "1d6 (4) = **4** vs 1d4 (1) = **1**: **first wins by 3**"),
        ("d20 # @everyone", [9], "@everyone: 1d20 (9) = **9**"),
        ("d20 # **Bob <@&123>", [9], r"\*\*Bob \<@&123>: 1d20 (9) = **9**"),
        ("d6 [~~50%s]*2", [2], r"1d6 (2) \[\~\~50%s] × 2 = **4**"),
    ],
)
def test_markdown_shows_the_working_and_escapes_labels(text, faces, markdown):
    assert roll_by_hand(text, *faces).markdown() == markdown


def test_plain_has_no_markup():
    assert roll_by_hand("2d6ro1k1 # *a*", 1, 4, 5).plain() == "*a*: 2d6ro1kh1 (1 rerolled, 4 dropped, 5) = 5"


def test_the_json_of_an_opposed_roll_has_both_sides_and_the_margin():
    data = roll_by_hand("12+drn vs 10+drn", 3, 6, 2).as_json()
    (result,) = data["rolls"]
    assert data["totals"] == [-2]
    assert (result["left"], result["right"], result["margin"], result["success"]) == (15, 17, -2, False)
    assert result["terms"][1]["thrown"] == [{"faces": [6, 2], "value": 7, "exploded": True}]


@pytest.mark.parametrize("limit", [3500, 1900, 400, 10])
@pytest.mark.parametrize("text", ["20x 500d100", "50x 9d6 # " + "*" * 450, "20x " + "+".join(["d9"] * 160)])
def test_a_long_result_loses_detail_but_no_total(text, limit):
    rolls = roll(text, seeded_dice())
    markdown = rolls.markdown(limit)
    assert len(markdown) <= limit or limit == 10
    assert markdown.count("**") % 2 == 0
    position = 0
    for total in rolls.totals:
        position = markdown.index(str(total), position) + 1


def test_the_widest_totals_fit_a_message():
    rolls = roll("50x d6-1000000000000000 vs d6-999999999999999", seeded_dice())
    markdown = rolls.markdown(2000)
    assert len(markdown) <= 2000
    assert markdown.count(" vs ") == 50
