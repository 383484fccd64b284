"""Rolls notation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from bot.rules.dice import limits
from bot.rules.dice.everyday import parse
from bot.rules.dice.macros import read
from bot.rules.dice.show import MARKDOWN, PLAIN, Result, Style, brief, line
from bot.rules.dice.source import Dice
from bot.rules.dice.throwing import Die, throw
from bot.rules.dice.tree import Request
from bot.rules.dice.writing import write_formula
from bot.rules.refusal import Refusal

NO_MACROS: Mapping[str, str] = MappingProxyType({})


@dataclass(slots=True)
class Rolls:
    request: Request
    results: list[Result]
    thrown: int  # how many dice

    @property
    def source(self) -> str:
        """Notation that rolls the same thing again with no macros."""
        return self.request.source

    @property
    def totals(self) -> list[int]:
        """One for each roll: 1 or 0 for a comparison, and for `vs` the margin, above 0 if the first side wins."""
        return [result.total for result in self.results]

    def markdown(self, limit: int = 3500) -> str:
        """As much detail as fits. The totals stay even if they alone are over the limit; 2,100 always holds them."""
        if 3 * self.thrown <= limit:
            first = self.results[0]
            if len(self.results) == 1 and not first.roll.notes:
                text = line(first, MARKDOWN, limits.DICE)
            else:
                text = self._lines(MARKDOWN, limits.DICE, limit)
            if 0 < len(text) <= limit:
                return text
        for text in self._shorter(limit):
            if 0 < len(text) <= limit:
                break
        return text

    def _shorter(self, limit: int) -> Iterator[str]:
        for most in (100, 30, 10, 3, 0):
            yield self._lines(MARKDOWN, most, limit)
        yield "\n".join([brief(result, MARKDOWN, 30) for result in self.results])
        yield ", ".join([brief(result, MARKDOWN, 0) for result in self.results])
        yield f"**{', '.join([brief(result, PLAIN, 0) for result in self.results])}**"

    def plain(self) -> str:
        return self._lines(PLAIN, limits.DICE, None)

    def _lines(self, style: Style, most: int, limit: int | None) -> str:
        """Empty if they are over the limit."""
        lines = []
        length = -1
        for result in self.results:
            lines.append(text := line(result, style, most))
            length += len(text) + 1
            if limit is not None and length > limit:
                return ""
        for roll in self.request.rolls:
            for note in roll.notes:
                lines.append(text := style.escape(note))
                length += len(text) + 1
        return "\n".join(lines) if limit is None or length <= limit else ""

    def as_json(self) -> dict[str, Any]:
        return {"totals": self.totals, "source": self.source, "rolls": [_describe(result) for result in self.results]}


def roll(text: str, dice: Dice, macros: Mapping[str, str] = NO_MACROS) -> Rolls:
    """The caller calls `dice.finish()` once it has rolled all it means to."""
    request = read(text, macros) if macros else parse(text)
    before = len(dice.faces)
    last = before + limits.DICE
    results = []
    for one in request.rolls:
        for _ in range(one.repeats):
            thrown, sums = [], []
            for pool in one.pools:
                thrown.append(throw(pool, dice, last))
                sums.append(thrown[-1][0])
            totals = iter(sums)
            left = one.left.total(totals)
            right = 0 if one.right is None else one.right.total(totals)
            if abs(left) > limits.NUMBER or abs(right) > limits.NUMBER:
                raise Refusal(limits.TOO_LARGE, one.spot)
            results.append(Result(one, thrown, left, right))
    return Rolls(request, results, len(dice.faces) - before)


def _describe(result: Result) -> dict[str, Any]:
    one = result.roll
    described: dict[str, Any] = {"expression": write_formula(one), "label": one.label, "total": result.total}
    if one.test:
        described |= {"left": result.left, "right": result.right, "success": result.success}
    if one.test == "vs":
        described["margin"] = result.total
    described["terms"] = [
        {"dice": pool.text, "total": total, "thrown": [_describe_die(die) for die in dice]}
        for pool, (total, dice) in zip(one.pools, result.thrown, strict=True)
    ]
    described["notes"] = list(one.notes)
    return described


def _describe_die(die: int | Die) -> dict[str, Any]:
    if isinstance(die, int):
        return {"faces": [die], "value": die}
    marks = {mark: True for mark in ("dropped", "rerolled", "exploded", "counted") if getattr(die, mark)}
    return {"faces": die.chain or [die.face], "value": die.value, **marks}
