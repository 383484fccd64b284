"""Exact odds for notation: the mean, the range, and the chance of a comparison."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf, isinf
from typing import Any

from bot.rules.dice.arithmetic import add
from bot.rules.dice.calculator import Calculator
from bot.rules.dice.distribution import Distribution, TooCostly, Work
from bot.rules.dice.macros import read
from bot.rules.dice.rolls import NO_MACROS
from bot.rules.dice.show import MARKDOWN, PLAIN, Style
from bot.rules.dice.tree import Number, Roll
from bot.rules.dice.writing import write_formula
from bot.rules.refusal import Refusal
from bot.rules.text import truncate

_WORK = 2_200_000
_LISTED = 1000  # the JSON lists each total's chance only if there are no more than this
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}


@dataclass(frozen=True, slots=True)
class RollOdds:
    """The odds of one roll.

    The figures describe its total. For a comparison with a number that is the total being compared, and for `vs` or
    a comparison of two rolls it is the margin: the first side less the second.
    """

    expression: str
    label: str
    repeats: int
    totals: Distribution
    margin: bool
    mean: float
    median: int
    usual: tuple[int, int]  # the 5th and the 95th percentile
    opposed: bool
    succeeds: tuple[float, float] | None  # the lowest and highest totals that succeed
    chance: float | None
    notes: tuple[str, ...]

    @property
    def low(self) -> int | None:
        return None if isinf(self.totals.low) else int(self.totals.low)

    @property
    def high(self) -> int | None:
        return None if isinf(self.totals.high) else int(self.totals.high)

    def verdict(self) -> str:
        """Such as `65% chance of success`; empty where nothing is compared."""
        if self.succeeds is None or self.chance is None:
            return ""
        low, high = self.succeeds
        # Far tails round to 0 or 1, so the bounds say what is really impossible or certain.
        if low <= self.totals.low and self.totals.high <= high:
            share = "100%"
        elif high < self.totals.low or self.totals.high < low or self._in_a_gap(low, high):
            share = "0%"
        else:
            share = percent(self.chance)
        return f"{share} chance {'that the first wins' if self.opposed else 'of success'}"

    def _in_a_gap(self, low: float, high: float) -> bool:
        """Such as 3 for `2*d6`."""
        return self.chance == 0 and self.totals.between(-inf, low) > 0 and self.totals.between(high, inf) > 0

    def summary(self) -> str:
        """Such as `Mean 7, median 7, from 2 to 12; at least 9 in 10 are from 3 to 11.`"""
        low, high = self.low, self.high
        if low is not None and low == high:
            return f"{'The margin is always' if self.margin else 'Always'} {low}."
        if low is None:
            span = "open-ended both ways" if high is None else f"at most {high}, with no lower limit"
        else:
            span = f"at least {low}, with no upper limit" if high is None else f"from {low} to {high}"
        usual = "" if self.usual == (low, high) else "; at least 9 in 10 are from {} to {}".format(*self.usual)
        return f"Mean {'margin ' * self.margin}{decimal(self.mean)}, median {self.median}, {span}{usual}."

    def as_json(self) -> dict[str, Any]:
        described: dict[str, Any] = {
            "expression": self.expression,
            "label": self.label,
            "repeats": self.repeats,
            "of": "margin" if self.margin else "total",
            "mean": self.mean,
            "median": self.median,
            "min": self.low,
            "max": self.high,
            "notes": list(self.notes),
        }
        if self.chance is not None:
            described["chance"] = self.chance
        if len(self.totals.chances) <= _LISTED:
            described["distribution"] = {str(total): chance for total, chance in self.totals.items()}
        return described


@dataclass(frozen=True, slots=True)
class Odds:
    source: str
    rolls: tuple[RollOdds, ...]  # one for each roll between semicolons; repeats are alike, so they count once

    def as_json(self) -> dict[str, Any]:
        """The first roll's figures, and under "rolls" those of each if there are several."""
        described = self.rolls[0].as_json() | {"source": self.source}
        return described | {"rolls": [one.as_json() for one in self.rolls]} if self.rolls[1:] else described

    def markdown(self, limit: int = 3500) -> str:
        text = "\n\n".join(_paragraph(one, MARKDOWN) for one in self.rolls)
        if len(text) > limit:
            text = "\n".join(map(_line, self.rolls))
        return truncate(text, limit)

    def plain(self) -> str:
        return "\n\n".join(_paragraph(one, PLAIN) for one in self.rolls)


def _paragraph(one: RollOdds, style: Style) -> str:
    title = f"{one.label}: {one.expression}" if one.label else one.expression
    lines = [style.escape(title) + (f" (each of {one.repeats} rolls)" if one.repeats > 1 else "")]
    if verdict := one.verdict():
        lines.append(f"{style.bold}{verdict}{style.bold}")
    return "\n".join([*lines, one.summary(), *map(style.escape, one.notes)])


def _line(one: RollOdds) -> str:
    return f"{MARKDOWN.escape(truncate(one.expression, 16))}: {one.verdict() or f'mean {decimal(one.mean)}'}"


def decimal(number: float) -> str:
    return f"{round(number, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def percent(chance: float) -> str:
    """For something that may or may not happen, so never 0% or 100%."""
    if chance < 0.0001:
        return "under 0.01%"
    return "over 99.99%" if chance > 0.9999 else f"{decimal(100 * chance)}%"


def odds(text: str, macros: Mapping[str, str] = NO_MACROS) -> Odds:
    request = read(text, macros)
    work = Work(_WORK)
    rolls = []
    for roll in request.rolls:
        try:
            rolls.append(_odds_of(roll, work))
        except TooCostly:
            raise Refusal(
                "The exact odds of that take too long to work out. Use fewer or smaller dice, or fewer modifiers.",
                roll.spot,
            ) from None
    return Odds(request.source, tuple(rolls))


def _odds_of(roll: Roll, work: Work) -> RollOdds:
    calculator = Calculator(work, roll.spot)
    left, test, right = roll.left, roll.test, roll.right
    if right and test != "vs" and isinstance(left, Number) and not isinstance(right, Number):
        left, test, right = right, _TURNED[test], left
    totals = calculator.total(left)
    margin, succeeds, chance = False, None, None
    if right:
        other = calculator.total(right)
        target = other.values[0]
        if margin := test == "vs" or other.low != other.high:
            work.spend(len(other.chances) / (4 if other.dense else 1))
            totals, target = add(totals, other.negated(), work), 0
        lowest = -inf if "<" in test else target + (test in (">", "vs"))
        highest = inf if ">" in test or test == "vs" else target - (test == "<")
        succeeds = lowest, highest
        chance = _rounded(min(totals.between(lowest, highest) / totals.between(-inf, inf), 1.0))
    work.spend(500 + len(totals.chances) * (2 if totals.dense else 4))
    notes = list(roll.notes)
    if calculator.zero:
        notes.append(
            f"It divides by zero, and is refused, in {percent(1 - calculator.defined)} of rolls. "
            "These odds are for the rest."
        )
    usual_low, median, usual_high = totals.quantiles(0.05, 0.5, 0.95)
    return RollOdds(
        expression=write_formula(roll),
        label=roll.label,
        repeats=roll.repeats,
        totals=totals,
        margin=margin,
        mean=float(f"{round(totals.mean(), 12):.15g}") + 0.0,
        median=median,
        usual=(usual_low, usual_high),
        opposed=test == "vs",
        succeeds=succeeds,
        chance=chance,
        notes=tuple(notes),
    )


def _rounded(chance: float) -> float:
    """Without the noise in the last digits, so that 13 in 20 is 0.65."""
    return float(f"{chance:.13g}")
