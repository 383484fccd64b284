"""The bar chart that goes with /odds. Where the odds are of several rolls, it shows the first."""

from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.chat.fonts import font
from bot.rules.dice import Odds, RollOdds
from bot.rules.dice.chances import format_decimal, format_percent
from bot.rules.text import truncate

# The picture, and the edges of the area that the bars stand in. All lengths are in pixels.
_WIDTH = 720
_HEIGHT = 400
_PLOT_LEFT = 96
_PLOT_RIGHT = 692
_PLOT_TOP = 112
_PLOT_BOTTOM = 348
_PLOT_WIDTH = _PLOT_RIGHT - _PLOT_LEFT
_PLOT_HEIGHT = _PLOT_BOTTOM - _PLOT_TOP
_HEADING_MARGIN = 24
_MAX_SLOT_WIDTH = 120  # A slot holds one bar, and the gaps on both sides of it.

_MAX_BARS = 60
_MAX_GRID_STEPS = 4
_TAIL_CHANCE = 0.0005  # Of a long distribution, this much at each end is left off.
_EPSILON = 1e-9  # It keeps a rounding error from adding a step to the grid.
_PALETTE_SIZE = 64

# These are in characters. The last is Discord's limit.
_MAX_HEADING_LENGTH = 70
_MAX_ALT_EXPRESSION_LENGTH = 300
_MAX_ALT_TEXT_LENGTH = 1024

_BACKGROUND = "#1e2128"
_TEXT = "#f2f3f5"
_FAINT_TEXT = "#b5bac1"
_GRID = "#3a3f4a"
_NEUTRAL = "#6ea8fe"
# These two differ in lightness as well as in hue, so they read without colour vision.
_SUCCESS = "#57e39b"
_FAILURE = "#6b7280"


class Bar(NamedTuple):
    """One bar of the chart, which stands for the totals from `first` to `last`."""

    first: int
    last: int
    chance: float
    success_chance: float  # the part of that chance which succeeds

    @property
    def total_count(self) -> int:
        """The number of different totals that the bar stands for."""
        return self.last - self.first + 1


def make_bars(roll: RollOdds) -> list[Bar]:
    """Return a bar for each total, or for each run of totals where there are too many."""
    lowest, highest = _charted_range(roll)
    totals_per_bar = _round_step((highest - lowest + 1) / _MAX_BARS)
    bars = []
    for first in range(lowest, highest + 1, totals_per_bar):
        last = min(first + totals_per_bar - 1, highest)
        success_chance = 0.0
        if roll.succeeds:
            lowest_success, highest_success = roll.succeeds
            success_chance = roll.totals.between(max(first, lowest_success), min(last, highest_success))
        bars.append(Bar(first, last, roll.totals.between(first, last), success_chance))
    return bars


def _charted_range(roll: RollOdds) -> tuple[int, int]:
    """Return the lowest and highest totals to show.

    The unlikely tails are left off if they have no end, or if they take up over a quarter of a long range.
    """
    totals = roll.totals
    lowest = totals.values[0]
    highest = totals.values[-1]
    if totals.open_ended or highest - lowest >= _MAX_BARS:
        likely_lowest, likely_highest = totals.quantiles(_TAIL_CHANCE, 1 - _TAIL_CHANCE)
        if totals.open_ended or 4 * (likely_highest - likely_lowest) < 3 * (highest - lowest):
            return likely_lowest, likely_highest
    return lowest, highest


def draw_chart(odds: Odds) -> bytes:
    """Return the chart as a PNG. If the roll can succeed or fail, the totals that succeed are green."""
    roll = odds.rolls[0]
    bars = make_bars(roll)
    slot_width = min(_PLOT_WIDTH / len(bars), _MAX_SLOT_WIDTH)
    bars_left = (_PLOT_LEFT + _PLOT_RIGHT - slot_width * len(bars)) / 2

    image = Image.new("RGB", (_WIDTH, _HEIGHT), _BACKGROUND)
    pen = ImageDraw.Draw(image)
    _draw_headings(pen, roll, bars[0].total_count)
    top_chance = _draw_grid(pen, max(bar.chance for bar in bars))
    bar_colour = _FAILURE if roll.succeeds else _NEUTRAL
    for position, bar in enumerate(bars):
        left = bars_left + slot_width * (position + 0.08)
        right = bars_left + slot_width * (position + 0.92) - 1
        _draw_bar(pen, left, right, bar.chance, top_chance, bar_colour)
        _draw_bar(pen, left, right, bar.success_chance, top_chance, _SUCCESS)
    _draw_totals_axis(pen, bars, bars_left, slot_width)

    png = BytesIO()
    image.quantize(_PALETTE_SIZE, Image.Quantize.FASTOCTREE).save(png, "PNG")
    return png.getvalue()


def describe_chart(odds: Odds) -> str:
    """Return the chart's alt text, within Discord's limit."""
    roll = odds.rolls[0]
    quantity = "margin" if roll.margin else "total"
    expression = truncate(roll.expression, _MAX_ALT_EXPRESSION_LENGTH)
    sentences = [f"Bar chart of the chance of each {quantity} for {expression}.", roll.summary()]
    if roll.low != roll.high:
        # Rounding makes equal chances tie, so that the first of them is named.
        tallest = max(make_bars(roll), key=lambda bar: round(bar.chance, 12))
        totals = str(tallest.first) if tallest.first == tallest.last else f"{tallest.first} to {tallest.last}"
        sentences.append(f"No bar is taller than that for {totals}, at {format_percent(tallest.chance)}.")
    if roll.succeeds:
        sentences.append(f"{roll.verdict().capitalize()}, shown in green.")
    return truncate(" ".join(sentences), _MAX_ALT_TEXT_LENGTH)


def _draw_headings(pen: ImageDraw.ImageDraw, roll: RollOdds, totals_per_bar: int) -> None:
    """Write the chance of success, or else the mean, and under it the expression that was rolled."""
    mean_label = "Mean margin" if roll.margin else "Mean"
    title = roll.verdict() or f"{mean_label} {format_decimal(roll.mean)}"
    _draw_heading(pen, title, top=14, size=34, colour=_SUCCESS if roll.succeeds else _TEXT)

    remarks = []
    if roll.margin:
        remarks.append("margin")
    if totals_per_bar > 1:
        remarks.append(f"bars of {totals_per_bar}")
    suffix = f"  ({', '.join(remarks)})" if remarks else ""
    _draw_heading(pen, roll.expression, top=58, size=24, colour=_FAINT_TEXT, suffix=suffix)


def _draw_heading(pen: ImageDraw.ImageDraw, text: str, *, top: int, size: int, colour: str, suffix: str = "") -> None:
    """Write one line, cutting `text` short until it fits the picture. The suffix is never cut."""
    max_width = _WIDTH - 2 * _HEADING_MARGIN
    length = _MAX_HEADING_LENGTH
    while font(size).getlength(truncate(text, length) + suffix) > max_width and length > 1:
        length -= 3
    pen.text((_HEADING_MARGIN, top), truncate(text, length) + suffix, fill=colour, font=font(size))


def _draw_grid(pen: ImageDraw.ImageDraw, tallest_chance: float) -> float:
    """Draw labelled lines at round percentages, and return the chance at the top line."""
    # The step is a round number of tenths of a percent.
    step = _round_step(tallest_chance * 1000 / _MAX_GRID_STEPS - _EPSILON) / 1000
    step_count = int(tallest_chance / step - _EPSILON) + 1
    for line in range(step_count + 1):
        y = round(_PLOT_BOTTOM - _PLOT_HEIGHT * line / step_count)
        pen.line((_PLOT_LEFT, y, _PLOT_RIGHT, y), fill=_GRID, width=2)
        pen.text(
            (_PLOT_LEFT - 10, y), f"{format_decimal(100 * step * line)}%", fill=_FAINT_TEXT, font=font(24), anchor="rm"
        )
    return step * step_count


def _draw_bar(
    pen: ImageDraw.ImageDraw, left: float, right: float, chance: float, top_chance: float, colour: str
) -> None:
    """Draw a bar as tall as its chance. Any chance at all is at least a pixel tall."""
    if chance:
        height = max(_PLOT_HEIGHT * chance / top_chance, 1)
        pen.rectangle((round(left), round(_PLOT_BOTTOM - height), round(right), _PLOT_BOTTOM), fill=colour)


def _draw_totals_axis(pen: ImageDraw.ImageDraw, bars: list[Bar], bars_left: float, slot_width: float) -> None:
    """Draw ticks and labels under the bars, at round totals that are far enough apart for the labels not to touch."""
    typeface = font(26)
    lowest = bars[0].first
    highest = bars[-1].last
    pixels_per_total = slot_width / bars[0].total_count
    label_width = max(typeface.getlength(str(lowest)), typeface.getlength(str(highest)))
    step = _round_step((label_width + 14) / pixels_per_total)
    first_labelled = (lowest + step - 1) // step * step  # rounded up to a multiple of the step
    for total in range(first_labelled, highest + 1, step):
        tick_x = bars_left + (total - lowest + 0.5) * pixels_per_total
        pen.line((tick_x, _PLOT_BOTTOM, tick_x, _PLOT_BOTTOM + 7), fill=_FAINT_TEXT, width=2)
        # A label at either end moves inwards, to stay in the picture.
        label_x = min(max(tick_x, label_width / 2 + 4), _WIDTH - label_width / 2 - 4)
        pen.text((label_x, _PLOT_BOTTOM + 12), str(total), fill=_TEXT, font=typeface, anchor="ma")


def _round_step(minimum: float) -> int:
    """Return the first of 1, 2, 5, 10, 20, 50… that is at least `minimum`."""
    power_of_ten = 1
    while True:
        for digit in (1, 2, 5):
            if digit * power_of_ten >= minimum:
                return digit * power_of_ten
        power_of_ten *= 10
