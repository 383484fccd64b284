from io import BytesIO

import pytest
from PIL import Image

from bot.chat.chart import bars, describe_chart, draw_chart
from bot.rules.dice import odds


def green_share(text):
    """Of the bars' pixels along a line near their feet."""
    image = Image.open(BytesIO(draw_chart(odds(text)))).convert("RGB")
    row = [image.getpixel((x, 340)) for x in range(96, 692)]
    filled = [(red, green, blue) for red, green, blue in row if green > 90]
    return sum(green > red + 80 and green > blue for red, green, blue in filled) / len(filled)


@pytest.mark.parametrize(
    "text",
    ["3", "d2", "2d6", "4dF", "drn vs drn", "10000d6", "d1000000>5", "d6*100000000000000", "d6>9", "d6+" * 99 + "1"],
    ids=lambda text: text[:20],
)
def test_a_small_png_with_alt_text(text):
    found = odds(text)
    png = draw_chart(found)
    assert Image.open(BytesIO(png)).format == "PNG"
    assert len(png) < 30_000
    assert 0 < len(describe_chart(found)) <= 1024
    shown = bars(found.rolls[0])
    assert len(shown) <= 60
    assert sum(bar.chance for bar in shown) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(("text", "share"), [("d20<=13", 0.65), ("d20>15", 0.25), ("d20", 0)])
def test_the_totals_that_succeed_are_green(text, share):
    assert green_share(text) == pytest.approx(share, abs=0.02)


def test_a_bar_that_straddles_the_target_is_split():
    first, second, *_ = bars(odds("d100<=3").rolls[0])
    assert first == pytest.approx((1, 2, 0.02, 0.02))
    assert second == pytest.approx((3, 4, 0.02, 0.01))


def test_alt_text_gives_the_figures():
    text = describe_chart(odds("2d6>=7"))
    assert all(words in text for words in ("2d6 >= 7", "Mean 7", "from 2 to 12", "7, at 16.67%", "58.33%"))
