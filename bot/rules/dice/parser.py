"""Parses dice notation by recursive descent.

Each rule of this grammar is read by the `_read_*` method of the same name:

    statement = [repeats] (macro | roll) [label]      statements are separated by ";"
    roll      = sum [(comparison | "vs") sum]
    sum       = product {("+" | "-") product | "adv" | "dis"}
    product   = operand {"[" label "]"} {("*" | "/") operand {"[" label "]"}}
    operand   = {"+" | "-"} (brackets | atom)
    brackets  = "(" sum ")"
    atom      = macro | pool | number | "adv" | "dis"

A roll may also start with a *range*, which is how some rulebooks write dice: `2-12` means 2d6. It counts as a range
only if it fits ordinary dice and the roll has no other dice in it. Otherwise it is a subtraction.
"""

import re
from collections.abc import Collection
from typing import Protocol

from bot.rules.dice import limits
from bot.rules.dice.cursor import COMPARISON_ALIASES, COMPARISON_PATTERN, END, NAME, Cursor
from bot.rules.dice.labels import read_label
from bot.rules.dice.pool_parser import DICE, apply_advantage, read_pool
from bot.rules.dice.syntax_errors import missing_operand, unexpected_text
from bot.rules.dice.tree import Node, Number, Pool, Product, Roll, Sum, Wrapped
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line

# The dice that a range can stand for.
_RANGE_SIDES = (4, 6, 8, 10, 12, 20, 100)
# This matches 2-12, but not the start of 1-6d4.
_RANGE = re.compile(r"(?P<low>\d+)-(?P<high>\d+)(?![\dd]| *d(?: *\d|%|f|rn))")
_OPERAND_START = re.compile(r"[-+( ]*(?:\d|d *[\d%]|df\b|drn|(?:adv|dis)\b)")
# This matches the 6x of `6x 4d6`, and the 6 of `6 4d6`.
_REPEATS = re.compile(rf"(?P<count>\d+)(?: *x(?= |{_OPERAND_START.pattern})| +(?=\d))")
# The < that opens a mention, a channel or a custom emoji is not a comparison.
_COMPARISON = re.compile(rf"(?!<[@#:])(?:{COMPARISON_PATTERN})|vs(?![^\W\d])\.?")
_ADVANTAGE = re.compile(r"(?:adv|dis)(?![\w'])")
_WORD_AS_OPERAND = re.compile(r"[-+( ]*(?P<word>[^\W\d_]\w*)")
# After a macro's name, this shows that the macro is only a part of a longer expression.
_EXPRESSION_CONTINUES = re.compile(r"(?: +(?:adv|dis)\b)* *(?:[-+*/\[>=≤≥]|<(?![@#:])|vs\b)")
_SQUARE_BRACKET = re.compile(r"[\[\]［］]")


class Macros(Protocol):
    """What the parser needs to know about a member's saved rolls."""

    @property
    def names(self) -> Collection[str]:
        """The normalized names of the macros."""

    def expand(self, name: str, cursor: Cursor) -> list[Roll]:
        """Return a fresh copy of the rolls that a macro stands for. The cursor is at the macro's name."""


class Parser(Cursor):
    """The parser for one text. Make one, and call `parse` once."""

    __slots__ = ("bracket_depth", "macros", "notes", "pools", "range_lookalikes")

    def __init__(self, text: str, macros: Macros | None = None) -> None:
        if len(text) > limits.MAX_LENGTH:
            raise Refusal(
                f"That is longer than {limits.MAX_LENGTH} characters, which is the limit. Shorten it.",
                (text, limits.MAX_LENGTH),
            )
        super().__init__(text)
        self.macros = macros
        self.bracket_depth = 0
        # These three belong to the roll that is being read.
        self.pools: list[Pool] = []
        self.notes: list[str] = []
        self.range_lookalikes: list[re.Match[str]] = []  # each match of _RANGE that was read as a subtraction

    def parse(self) -> list[Roll]:
        """Return every roll in the text, or refuse at the first fault."""
        rolls: list[Roll] = []
        roll_count = 0
        dice_count = 0
        while True:
            self.skip_spaces()
            start = self.position
            for roll in self._read_statement():
                rolls.append(roll)
                roll_count += roll.repeats
                for pool in roll.pools:
                    dice_count += pool.count * roll.repeats
            if roll_count > limits.MAX_ROLLS:
                raise self.refusal(
                    f"That is more than {limits.MAX_ROLLS} rolls, the limit on repeats. Use fewer.", start
                )
            if dice_count > limits.MAX_DICE:
                raise self.refusal(limits.TOO_MANY_DICE, start)
            if self.normalized[self.position] == ";":
                self.position += 1
            if self.skip_spaces() == END:
                return rolls

    def _read_statement(self) -> list[Roll]:
        """Read up to the next semicolon. That is one roll, unless it is a macro that holds several."""
        repeats = _REPEATS.match(self.normalized, self.position)
        if repeats:
            if int(repeats["count"]) == 0:
                raise self.refusal(f"Repeat a roll from 1 to {limits.MAX_ROLLS} times.")
            self.position = repeats.end()
            self.skip_spaces()

        rolls = self._read_whole_macro() or [self._read_roll()]

        if self.skip_spaces() not in (END, ";"):
            label, advantage = read_label(self, self._starts_roll)
            if advantage:
                self._apply_advantage(advantage[1], advantage.start(1))
            for roll in rolls:
                roll.label = f"{roll.label} {label}".strip()

        if repeats:
            if not self.pools:
                raise self.refusal("There are no dice to repeat. Put + or * between the numbers.", repeats.end())
            for roll in rolls:
                roll.repeats *= int(repeats["count"])
        return rolls

    def _read_roll(self, *, allow_range: bool = True) -> Roll:
        start = self.position
        self.pools = []
        self.notes = []
        self.range_lookalikes = []

        range_pool = self._read_range() if allow_range else None
        left = self._read_sum(range_pool)
        comparison = self._read_comparison()
        right = self._read_sum() if comparison else None

        if range_pool and len(self.pools) > 1:
            # Other dice have turned up, so what looked like a range was a subtraction after all.
            self.position = start
            return self._read_roll(allow_range=False)
        roll = Roll(left, comparison, right, self.pools, (self.text, start), self.notes, layouts={})
        for lookalike in self.range_lookalikes:
            self._check_range_lookalike(lookalike, roll, start, range_pool)
        return roll

    def _read_range(self) -> Pool | None:
        """Read a range such as `2-12` if one comes next, and return the dice that it stands for."""
        match = _RANGE.match(self.normalized, self.position)
        if match is None:
            return None
        pool = _pool_for_range(match)
        if pool:
            self.pools.append(pool)
            self.notes.append(f"{match[0]} is read as {pool.text}.")
            self.position = match.end()
        return pool

    def _check_range_lookalike(self, match: re.Match[str], roll: Roll, start: int, range_pool: Pool | None) -> None:
        """Refuse a second range in a roll, or add a note where the user may have meant a subtraction as a range.

        `start` is where the roll starts, and `range_pool` holds the dice of the range that it starts with, if any.
        """
        if range_pool and (second_pool := _pool_for_range(match)):
            raise self.refusal(
                f"A roll takes one range. Write {match[0]} as {match['low']}d{second_pool.sides} and the first as "
                f"{range_pool.text}, or put spaces around the minus to subtract.",
                match.start(),
            )
        # After ordinary dice, as in 1d20+2-5, nobody means a range.
        may_be_meant_as_range = range_pool is not None or not self.pools or match.start() == start
        if may_be_meant_as_range and roll.not_a_range is None:
            roll.not_a_range = match[0], (self.text, match.start())
            roll.notes.append(f"{match[0]} is read as a subtraction.")

    def _read_comparison(self) -> str:
        """Read a comparison or `vs` and return its standard spelling, or return "" if none comes next."""
        match = _COMPARISON.match(self.normalized, self.position)
        if match is None:
            return ""
        is_versus = match[0].startswith("vs")
        if is_versus and _WORD_AS_OPERAND.match(self.normalized, match.end()) and not self._starts_roll(match.end()):
            return ""  # in `d20 vs poison`, the words are a label
        self.position = match.end()
        return "vs" if is_versus else COMPARISON_ALIASES.get(match[0], match[0])

    def _starts_roll(self, position: int) -> bool:
        """Return whether dice, a number or a macro comes at `position`."""
        if _OPERAND_START.match(self.normalized, position):
            return True
        match = _WORD_AS_OPERAND.match(self.normalized, position)
        return match is not None and self.macros is not None and match["word"] in self.macros.names

    def _read_sum(self, first_operand: Node | None = None) -> Node:
        """Read a sum. `first_operand` is given when the caller has read that much already."""
        terms = [(1, self._read_product(first_operand))]
        while True:
            character = self.skip_spaces()
            if character in "+-":
                self.position += 1
                sign = 1 if character == "+" else -1
                terms.append((sign, self._read_product()))
            elif not self._read_advantage():
                break
        if len(terms) > 1:
            return Sum(terms)
        _, only_term = terms[0]
        return only_term

    def _read_product(self, first_operand: Node | None = None) -> Node:
        first = self._read_inline_labels(first_operand or self._read_operand())
        rest = []
        while (symbol := self.normalized[self.position]) in "*/":
            self.position += 1
            self.skip_spaces()
            spot = self.text, self.position
            factor = self._read_inline_labels(self._read_operand())
            if symbol == "/" and factor == Number(0):
                raise Refusal(limits.DIVIDES_BY_ZERO, spot)
            rest.append((symbol, factor, spot))
        return Product(first, rest) if rest else first

    def _read_inline_labels(self, node: Node) -> Node:
        """Wrap an operand in each [label] that follows it, and move past any spaces after them."""
        while self.skip_spaces() == "[":
            end = self.normalized.find("]", self.position)
            if end < 0:
                raise self.refusal("This label is never closed. Add ] after it.")
            node = Wrapped(node, brackets=False, label=clean_line(self.text[self.position + 1 : end]))
            self.position = end + 1
        return node

    def _read_operand(self) -> Node:
        is_negative = False
        while (character := self.skip_spaces()) in "+-":
            if character == "-":
                is_negative = not is_negative
            self.position += 1
        node = self._read_brackets() if character == "(" else self._read_atom()
        return Sum([(-1, node)]) if is_negative else node

    def _read_brackets(self) -> Node:
        self.bracket_depth += 1
        if self.bracket_depth > limits.MAX_BRACKET_DEPTH:
            raise self.refusal(f"Brackets nest at most {limits.MAX_BRACKET_DEPTH} deep, which is the limit. Use fewer.")
        self.position += 1
        inner = self._read_sum()
        if self.skip_spaces() != ")":
            raise unexpected_text(self)
        self.position += 1
        self.bracket_depth -= 1
        return Wrapped(inner, brackets=True)

    def _read_atom(self) -> Node:
        text = self.normalized
        start = self.position
        if self.macros and (name := NAME.match(text, start)) and name[0] in self.macros.names:
            return self._read_macro_operand(name)
        if dice := DICE.match(text, start):
            pool = read_pool(self, dice, self.notes)
            self.pools.append(pool)
            return pool
        if text[start].isdecimal():
            return self._read_number()
        if keyword := _ADVANTAGE.match(text, start):
            # In the place of an operand, `adv` stands for `1d20 adv`.
            self.position = keyword.end()
            pool = Pool(count=1, sides=20)
            apply_advantage([pool], keyword[0])
            self.pools.append(pool)
            return pool
        raise missing_operand(self, self.macros.names if self.macros else ())

    def _read_number(self) -> Number:
        """Read a number, and remember it if it starts something that looks like a range."""
        text = self.normalized
        start = self.position
        while text[self.position].isdecimal():
            self.position += 1
        if text[self.position] == "-":
            lookalike = _RANGE.match(text, start)
            if lookalike and int(lookalike["high"]) > int(lookalike["low"]):
                self.range_lookalikes.append(lookalike)
        return Number(self.parse_number(text[start : self.position], start))

    def _read_advantage(self) -> bool:
        """Read and apply an `adv` or `dis` at the cursor, and return whether there was one."""
        # Every sum ends here, so the first letter is checked before the slower pattern.
        if self.normalized[self.position] not in "ad":
            return False
        keyword = _ADVANTAGE.match(self.normalized, self.position)
        if keyword is None:
            return False
        self._apply_advantage(keyword[0], self.position)
        self.position = keyword.end()
        return True

    def _apply_advantage(self, keyword: str, position: int) -> None:
        if not apply_advantage(self.pools, keyword):
            raise self.refusal(
                f"{keyword} changes a single d20, and there is none. Use kh or kl, such as 2d6kh1.", position
            )

    def _read_whole_macro(self) -> list[Roll] | None:
        """Read a macro that is all of a roll, or return None if something else comes next.

        Unlike a macro that is used as an operand, it may hold repeats, a comparison or several rolls.
        """
        if self.macros is None:
            return None
        name = NAME.match(self.normalized, self.position)
        if name is None or name[0] not in self.macros.names or _EXPRESSION_CONTINUES.match(self.normalized, name.end()):
            return None
        rolls = self.macros.expand(name[0], self)
        if len(rolls) == 1 and not rolls[0].label:
            rolls[0].label = name[0]
        self.pools = [pool for roll in rolls for pool in roll.pools]
        self.position = name.end()
        self.skip_spaces()
        while self._read_advantage():
            self.skip_spaces()
        return rolls

    def _read_macro_operand(self, name: re.Match[str]) -> Node:
        """Read a macro inside a longer expression. Its label becomes a [label], and it gets brackets if needed."""
        assert self.macros
        roll, *other_rolls = self.macros.expand(name[0], self)
        if other_rolls or roll.test or roll.repeats > 1:
            raise self.refusal(
                f"The macro {name[0]} holds repeats, a comparison or several rolls, so it cannot be part of "
                "another. Roll it alone."
            )
        self.pools += roll.pools
        self.position = name.end()
        label = _SQUARE_BRACKET.sub("", roll.label)
        needs_brackets = isinstance(roll.left, Sum | Product)
        if needs_brackets or label:
            return Wrapped(roll.left, needs_brackets, label)
        return roll.left


def _pool_for_range(match: re.Match[str]) -> Pool | None:
    """Return the dice whose totals run over a match of _RANGE, or None if no ordinary dice do."""
    low = int(match["low"])
    high = int(match["high"])
    if low == 0 or high % low != 0 or high // low not in _RANGE_SIDES:
        return None
    return Pool(count=low, sides=high // low)
