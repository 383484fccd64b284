"""The bar chart that goes with /odds. It shows the first roll."""

from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.chat.fonts import font
from bot.rules.dice import Odds, RollOdds
from bot.rules.dice.chances import decimal, percent
from bot.rules.text import truncate

_SIZE = 720, 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 96, 692, 112, 348
_MOST_BARS = 60
_TAIL = 0.0005  # of a long distribution, this much at each end is left off

_BACKGROUND = "#1e2128"
_INK = "#f2f3f5"
_FAINT = "#b5bac1"
_GRID = "#3a3f4a"
_NEUTRAL = "#6ea8fe"
# These two differ in lightness as well as in hue, so they read without colour vision.
_SUCCESS = "#57e39b"
_FAILURE = "#6b7280"


class Bar(NamedTuple):
    first: int
    last: int
    chance: float
    success: float  # the part of that chance which succeeds


def bars(roll: RollOdds) -> list[Bar]:
    """A bar for each total, or for each run of totals where there are too many."""
    totals = roll.totals
    first, last = totals.values[0], totals.values[-1]
    if totals.open_ended or last - first >= _MOST_BARS:
        low, high = totals.quantiles(_TAIL, 1 - _TAIL)
        if totals.open_ended or 4 * (high - low) < 3 * (last - first):
            first, last = low, high
    width = _round_step((last - first + 1) / _MOST_BARS)
    lowest, highest = roll.succeeds or (1, 0)
    runs = [(start, min(start + width - 1, last)) for start in range(first, last + 1, width)]
    return [Bar(a, b, totals.between(a, b), totals.between(max(a, lowest), min(b, highest))) for a, b in runs]


def draw_chart(odds: Odds) -> bytes:
    roll = odds.rolls[0]
    shown = bars(roll)
    image = Image.new("RGB", _SIZE, _BACKGROUND)
    draw = ImageDraw.Draw(image)
    mean = f"Mean {'margin ' * roll.margin}{decimal(roll.mean)}"
    _write_line(draw, 14, roll.verdict() or mean, 34, _SUCCESS if roll.succeeds else _INK)
    width = shown[0].last - shown[0].first + 1
    remarks = ["margin"] * roll.margin + [f"bars of {width}"] * (width > 1)
    _write_line(draw, 58, roll.expression, 24, _FAINT, tail=f"  ({', '.join(remarks)})" if remarks else "")
    ceiling = _draw_grid(draw, max(bar.chance for bar in shown))
    pitch = min((_RIGHT - _LEFT) / len(shown), 120)
    start = (_LEFT + _RIGHT - pitch * len(shown)) / 2
    for place, bar in enumerate(shown):
        left, right = start + pitch * (place + 0.08), start + pitch * (place + 0.92) - 1
        for chance, colour in (bar.chance, _FAILURE if roll.succeeds else _NEUTRAL), (bar.success, _SUCCESS):
            if chance:
                height = max((_BOTTOM - _TOP) * chance / ceiling, 1)
                draw.rectangle((round(left), round(_BOTTOM - height), round(right), _BOTTOM), fill=colour)
    _draw_totals(draw, shown, start, pitch)
    png = BytesIO()
    image.quantize(64, Image.Quantize.FASTOCTREE).save(png, "PNG")
    return png.getvalue()


def describe_chart(odds: Odds) -> str:
    """Alt text, within Discord's 1,024 characters."""
    roll = odds.rolls[0]
    tallest = max(bars(roll), key=lambda bar: round(bar.chance, 12))
    totals = str(tallest.first) if tallest.first == tallest.last else f"{tallest.first} to {tallest.last}"
    sentences = [
        f"Bar chart of the chance of each {'margin' if roll.margin else 'total'} for {truncate(roll.expression, 300)}.",
        roll.summary(),
        f"No bar is taller than that for {totals}, at {percent(tallest.chance)}." if roll.low != roll.high else "",
        f"{roll.verdict().capitalize()}, shown in green." if roll.succeeds else "",
    ]
    return truncate(" ".join(filter(None, sentences)), 1024)


def _write_line(draw: ImageDraw.ImageDraw, top: int, text: str, size: int, colour: str, tail: str = "") -> None:
    room = 70
    while font(size).getlength(truncate(text, room) + tail) > _SIZE[0] - 48 and room > 1:
        room -= 3
    draw.text((24, top), truncate(text, room) + tail, fill=colour, font=font(size))


def _draw_grid(draw: ImageDraw.ImageDraw, tallest: float) -> float:
    """Lines at round percentages. Gives the chance at the top one."""
    step = _round_step(tallest * 1000 / 4 - 1e-9) / 1000
    lines = int(tallest / step - 1e-9) + 1
    for line in range(lines + 1):
        y = round(_BOTTOM - (_BOTTOM - _TOP) * line / lines)
        draw.line((_LEFT, y, _RIGHT, y), fill=_GRID, width=2)
        draw.text((_LEFT - 10, y), f"{decimal(100 * step * line)}%", fill=_FAINT, font=font(24), anchor="rm")
    return step * lines


def _draw_totals(draw: ImageDraw.ImageDraw, shown: list[Bar], start: float, pitch: float) -> None:
    first, last = shown[0].first, shown[-1].last
    per_total = pitch / (shown[0].last - first + 1)
    widest = max(font(26).getlength(str(total)) for total in (first, last))
    step = _round_step((widest + 14) / per_total)
    for total in range(first + -first % step, last + 1, step):
        x = start + (total - first + 0.5) * per_total
        draw.line((x, _BOTTOM, x, _BOTTOM + 7), fill=_FAINT, width=2)
        x = min(max(x, widest / 2 + 4), _SIZE[0] - widest / 2 - 4)
        draw.text((x, _BOTTOM + 12), str(total), fill=_INK, font=font(26), anchor="ma")


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50… that is at least this much."""
    power = 1
    while 5 * power < least:
        power *= 10
    return next(power * digit for digit in (1, 2, 5) if power * digit >= least)
