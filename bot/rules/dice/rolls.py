"""Rolls dice notation, and presents the results as text or JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from bot.rules.dice import limits
from bot.rules.dice.fast_parser import parse
from bot.rules.dice.formatting import MARKDOWN, PLAIN, Result, Style, format_result, format_totals
from bot.rules.dice.macros import parse_with_macros
from bot.rules.dice.pool_rolling import Die, roll_pool
from bot.rules.dice.source import Dice
from bot.rules.dice.tree import Request
from bot.rules.dice.unparse import unparse_formula
from bot.rules.refusal import Refusal

NO_MACROS: Mapping[str, str] = MappingProxyType({})

# The shortest that a die can be in a list: a digit, a comma and a space.
_MIN_CHARACTERS_PER_DIE = 3


@dataclass(slots=True)
class Rolls:
    """The results of everything that one text asked for, as `roll` returns them.

    Attributes:
        request: The parsed notation. It is shared, so do not change it.
        results: One result for each roll, and for each repeat of a roll, in order.
        thrown: How many dice were thrown in all, including the extra dice from explosions and rerolls.
    """

    request: Request
    results: list[Result]
    thrown: int

    @property
    def source(self) -> str:
        """Notation that rolls the same thing again, with any macros written out."""
        return self.request.source

    @property
    def totals(self) -> list[int]:
        """The total of each result.

        A comparison gives 1 if it holds and 0 if not. A `vs` gives the margin, which is above 0 if the first side wins.
        """
        return [result.total for result in self.results]

    def markdown(self, limit: int = 3500) -> str:
        """Return the results in Discord's Markdown, with as much detail as fits in `limit` characters.

        Every total is always shown, even if the totals alone are over the limit. A limit of 2,100 always holds them.
        """
        if _MIN_CHARACTERS_PER_DIE * self.thrown <= limit:
            first = self.results[0]
            if len(self.results) == 1 and not first.roll.notes:
                # The commonest case skips the joining of lines.
                text = format_result(first, MARKDOWN, limits.MAX_DICE)
            else:
                text = self._format_lines(MARKDOWN, limits.MAX_DICE, limit)
            if 0 < len(text) <= limit:
                return text
        for text in self._shorter_versions(limit):
            if 0 < len(text) <= limit:
                return text
        return text  # nothing fits, so the shortest version has to do

    def _shorter_versions(self, limit: int) -> Iterator[str]:
        """Yield ever shorter Markdown: first with fewer dice from each pool, and then with the totals alone."""
        for max_dice in (100, 30, 10, 3, 0):
            yield self._format_lines(MARKDOWN, max_dice, limit)
        yield "\n".join([format_totals(result, MARKDOWN, max_label_length=30) for result in self.results])
        yield ", ".join([format_totals(result, MARKDOWN, max_label_length=0) for result in self.results])
        totals = ", ".join([format_totals(result, PLAIN, max_label_length=0) for result in self.results])
        yield f"**{totals}**"

    def plain(self) -> str:
        """Return the results as plain text, with every die shown and no limit on the length."""
        return self._format_lines(PLAIN, limits.MAX_DICE, limit=None)

    def _format_lines(self, style: Style, max_dice: int, limit: int | None) -> str:
        """Return a line for each result and then for each note, or "" if together they are longer than `limit`."""
        lines = []
        length = -1  # each line adds a line break, but the last one has none
        for result in self.results:
            line = format_result(result, style, max_dice)
            lines.append(line)
            length += len(line) + 1
            if limit is not None and length > limit:
                return ""  # giving up early saves formatting thousands of dice for nothing
        for parsed_roll in self.request.rolls:
            for note in parsed_roll.notes:
                lines.append(style.escape(note))
        text = "\n".join(lines)
        return text if limit is None or len(text) <= limit else ""

    def as_json(self) -> dict[str, Any]:
        """Return the results as data for `json.dumps`, under the keys "totals", "source" and "rolls".

        Each of the "rolls" has its "expression", "label", "total" and "notes", and under "terms" the dice of each pool.
        A comparison adds "left", "right" and "success", and a `vs` adds "margin" as well.
        """
        return {
            "totals": self.totals,
            "source": self.source,
            "rolls": [_result_as_json(result) for result in self.results],
        }


def roll(text: str, dice: Dice, macros: Mapping[str, str] = NO_MACROS) -> Rolls:
    """Roll the notation in `text`, such as `2d6+3` or `3x 1d20+5 >= 15; 1d8`, with faces from `dice`.

    `macros` maps the names of saved rolls to their notation. This raises `Refusal` if the text is malformed, passes a
    limit or divides by zero. The caller should call `dice.finish()` once it has rolled all that it means to.
    """
    request = parse_with_macros(text, macros) if macros else parse(text)
    faces_before = len(dice.faces)
    max_faces = faces_before + limits.MAX_DICE
    results = []
    for parsed in request.rolls:
        for _ in range(parsed.repeats):
            rolled_pools = []
            pool_totals = []
            for pool in parsed.pools:
                rolled_pool = roll_pool(pool, dice, max_faces)
                pool_total, _dice = rolled_pool
                rolled_pools.append(rolled_pool)
                pool_totals.append(pool_total)
            # The two sides share one iterator: the right side takes the totals that the left side leaves.
            remaining_totals = iter(pool_totals)
            left = parsed.left.total(remaining_totals)
            right = 0 if parsed.right is None else parsed.right.total(remaining_totals)
            if abs(left) > limits.MAX_NUMBER or abs(right) > limits.MAX_NUMBER:
                raise Refusal(limits.TOO_LARGE, parsed.spot)
            results.append(Result(parsed, rolled_pools, left, right))
    return Rolls(request, results, len(dice.faces) - faces_before)


def _result_as_json(result: Result) -> dict[str, Any]:
    parsed = result.roll
    data: dict[str, Any] = {"expression": unparse_formula(parsed), "label": parsed.label, "total": result.total}
    if parsed.test:
        data |= {"left": result.left, "right": result.right, "success": result.success}
    if parsed.test == "vs":
        data["margin"] = result.total
    data["terms"] = [
        {"dice": pool.text, "total": total, "thrown": [_die_as_json(die) for die in dice]}
        for pool, (total, dice) in zip(parsed.pools, result.thrown, strict=True)
    ]
    data["notes"] = list(parsed.notes)
    return data


def _die_as_json(die: int | Die) -> dict[str, Any]:
    if isinstance(die, int):
        return {"faces": [die], "value": die}
    marks = {mark: True for mark in ("dropped", "rerolled", "exploded", "counted") if getattr(die, mark)}
    return {"faces": die.chain or [die.face], "value": die.value, **marks}
