"""The bar chart of a roll's odds, and its alt text."""

from io import BytesIO

import pytest
from PIL import Image

from bot.chat.chart import describe_chart, draw_chart, make_bars
from bot.rules.dice import odds


def green_share(expression):
    """Return the fraction of the bars' pixels that are green, along a line near their feet."""
    image = Image.open(BytesIO(draw_chart(odds(expression)))).convert("RGB")
    row = [image.getpixel((x, 340)) for x in range(96, 692)]
    # The background and the grid are darker than any bar.
    filled = [(red, green, blue) for red, green, blue in row if green > 90]
    return sum(green > red + 80 and green > blue for red, green, blue in filled) / len(filled)


@pytest.mark.parametrize(
    "expression",
    ["3", "d2", "2d6", "4dF", "drn vs drn", "10000d6", "d1000000>5", "d6*100000000000000", "d6>9", "d6+" * 99 + "1"],
    ids=lambda expression: expression[:20],
)
def test_any_roll_gets_a_small_png_and_alt_text(expression):
    roll_odds = odds(expression)
    png = draw_chart(roll_odds)
    assert Image.open(BytesIO(png)).format == "PNG"
    assert len(png) < 30_000
    assert 0 < len(describe_chart(roll_odds)) <= 1024
    bars = make_bars(roll_odds.rolls[0])
    assert len(bars) <= 60
    assert sum(bar.chance for bar in bars) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(("expression", "share"), [("d20<=13", 0.65), ("d20>15", 0.25), ("d20", 0)])
def test_the_totals_that_succeed_are_green(expression, share):
    assert green_share(expression) == pytest.approx(share, abs=0.02)


def test_a_bar_that_straddles_the_target_is_split():
    first, second, *_ = make_bars(odds("d100<=3").rolls[0])
    assert first == pytest.approx((1, 2, 0.02, 0.02))
    assert second == pytest.approx((3, 4, 0.02, 0.01))


def test_alt_text_gives_the_figures():
    alt_text = describe_chart(odds("2d6>=7"))
    assert all(words in alt_text for words in ("2d6 >= 7", "Mean 7", "from 2 to 12", "7, at 16.67%", "58.33%"))
