"""Reads dice notation by recursive descent."""

import re
from collections.abc import Collection
from typing import Protocol

from bot.rules.dice import limits
from bot.rules.dice.cursor import COMPARISON, END, NAME, SPELLED, Cursor
from bot.rules.dice.labels import missing, read_label, stray
from bot.rules.dice.terms import DICE, give_advantage, read_pool
from bot.rules.dice.tree import Node, Number, Pool, Product, Roll, Sum, Wrapped
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line

_RANGE_SIDES = (4, 6, 8, 10, 12, 20, 100)
_RANGE = re.compile(r"(\d+)-(\d+)(?![\dd]| *d(?: *\d|%|f|rn))")
_OPERAND = r"[-+( ]*(?:\d|d *[\d%]|df\b|drn|(?:adv|dis)\b)"
_STARTS_ROLL = re.compile(_OPERAND)
_REPEATS = re.compile(rf"(\d+)(?: *x(?= |{_OPERAND})| +(?=\d))")
_TEST = re.compile(rf"(?!<[@#:])(?:{COMPARISON})|vs(?![^\W\d])\.?")
_ADVANTAGE = re.compile(r"(?:adv|dis)(?![\w'])")
_SIGNED_WORD = re.compile(r"[-+( ]*([^\W\d_]\w*)")
_GOES_ON = re.compile(r"(?: +(?:adv|dis)\b)* *(?:[-+*/\[>=≤≥]|<(?![@#:])|vs\b)")


class Macros(Protocol):
    @property
    def names(self) -> Collection[str]: ...

    def rolls(self, name: str, cursor: Cursor) -> list[Roll]:
        """A fresh copy of the rolls that a macro stands for."""


class Parser(Cursor):
    __slots__ = ("dashes", "depth", "macros", "notes", "pools")

    def __init__(self, text: str, macros: Macros | None = None) -> None:
        if len(text) > limits.LENGTH:
            raise Refusal(
                f"That is longer than {limits.LENGTH} characters, which is the limit. Shorten it.",
                (text, limits.LENGTH),
            )
        super().__init__(text)
        self.macros = macros
        self.depth = 0
        # These three belong to the roll being read.
        self.pools: list[Pool] = []
        self.notes: list[str] = []
        self.dashes: list[re.Match[str]] = []  # each n-m that was read as a subtraction

    def rolls(self) -> list[Roll]:
        rolls: list[Roll] = []
        times = dice = 0
        while True:
            self.peek()
            start = self.at
            for roll in self._repeated():
                rolls.append(roll)
                times += roll.repeats
                for pool in roll.pools:
                    dice += pool.count * roll.repeats
            if times > limits.ROLLS:
                raise self.refuse(f"That is more than {limits.ROLLS} rolls, the limit on repeats. Use fewer.", start)
            if dice > limits.DICE:
                raise self.refuse(limits.TOO_MANY_DICE, start)
            if self.plain[self.at] == ";":
                self.at += 1
            if self.peek() == END:
                return rolls

    def _repeated(self) -> list[Roll]:
        start, repeats = self.at, 1
        if counted := _REPEATS.match(self.plain, start):
            repeats, self.at = int(counted[1]), counted.end()
            if not repeats:
                raise self.refuse(f"Repeat a roll from 1 to {limits.ROLLS} times.", start)
            self.peek()
        rolls = (self._whole_macro() if self.macros else None) or [self._roll()]
        if self.peek() not in "\0;":
            label, advantage = read_label(self, self._starts_roll)
            if advantage:
                self._give_advantage(advantage[1], advantage.start(1))
            for roll in rolls:
                roll.label = f"{roll.label} {label}".strip()
        if counted:
            if not self.pools:
                raise self.refuse("There are no dice to repeat. Put + or * between the numbers.", counted.end())
            for roll in rolls:
                roll.repeats *= repeats
        return rolls

    def _roll(self, as_range: bool = True) -> Roll:
        start = self.at
        self.pools, self.notes, self.dashes = [], [], []
        found = _RANGE.match(self.plain, start) if as_range else None
        first = None
        if found and (sides := _range_sides(found)):
            first = Pool(int(found[1]), sides, "")
            self.pools.append(first)
            self.notes.append(f"{found[0]} is read as {first.text}.")
            self.at = found.end()
        left, test, right = self._sum(first), "", None
        if (sign := _TEST.match(self.plain, self.at)) and not self._is_versus_label(sign):
            test, self.at = SPELLED.get(sign[0], sign[0].rstrip(".")), sign.end()
            right = self._sum()
        if first and len(self.pools) > 1:
            self.at = start
            return self._roll(as_range=False)
        roll = Roll(left, test, right, self.pools, (self.text, start), self.notes, {})
        for dash in self.dashes:
            if first and (sides := _range_sides(dash)):
                raise self.refuse(
                    f"A roll takes one range. Write {dash[0]} as {dash[1]}d{sides} and the first as {first.text}, "
                    "or put spaces around the minus to subtract.",
                    dash.start(),
                )
            if roll.not_a_range is None and (first or not self.pools or dash.start() == start):
                roll.not_a_range = dash[0], (self.text, dash.start())
                roll.notes.append(f"{dash[0]} is read as a subtraction.")
        return roll

    def _is_versus_label(self, sign: re.Match[str]) -> bool:
        """`d20 vs poison` is a label."""
        word = _SIGNED_WORD.match(self.plain, sign.end())
        return sign[0][0] == "v" and word is not None and not self._starts_roll(sign.end())

    def _starts_roll(self, at: int) -> bool:
        if _STARTS_ROLL.match(self.plain, at):
            return True
        word = _SIGNED_WORD.match(self.plain, at)
        return word is not None and self.macros is not None and word[1] in self.macros.names

    def _sum(self, first: Node | None = None) -> Node:
        terms = [(1, self._product(first))]
        while True:
            character = self.peek()
            if character in "+-":
                self.at += 1
                terms.append((1 if character == "+" else -1, self._product()))
            elif character not in "ad" or not self._advantage():
                return Sum(terms) if len(terms) > 1 else terms[0][1]

    def _product(self, first: Node | None = None) -> Node:
        first = self._labelled(first or self._operand())
        rest = []
        while (sign := self.plain[self.at]) in "*/":
            self.at += 1
            self.peek()
            spot = self.text, self.at
            factor = self._labelled(self._operand())
            if sign == "/" and factor == Number(0):
                raise Refusal(limits.DIVIDES_BY_ZERO, spot)
            rest.append((sign, factor, spot))
        return Product(first, rest) if rest else first

    def _labelled(self, node: Node) -> Node:
        while self.peek() == "[":
            end = self.plain.find("]", self.at)
            if end < 0:
                raise self.refuse("This label is never closed. Add ] after it.")
            node = Wrapped(node, False, clean_line(self.text[self.at + 1 : end]))
            self.at = end + 1
        return node

    def _operand(self) -> Node:
        character, negative = self.peek(), False
        while character in "+-":
            negative ^= character == "-"
            self.at += 1
            character = self.peek()
        node = self._brackets() if character == "(" else self._atom(character)
        return Sum([(-1, node)]) if negative else node

    def _brackets(self) -> Node:
        self.depth += 1
        if self.depth > limits.DEPTH:
            raise self.refuse(f"Brackets nest at most {limits.DEPTH} deep, which is the limit. Use fewer.")
        self.at += 1
        inner = self._sum()
        if self.peek() != ")":
            raise stray(self)
        self.at += 1
        self.depth -= 1
        return Wrapped(inner, True)

    def _atom(self, character: str) -> Node:
        plain, start = self.plain, self.at
        if self.macros and (word := NAME.match(plain, start)) and word[0] in self.macros.names:
            return self._macro_operand(word)
        if dice := DICE.match(plain, start):
            self.pools.append(read_pool(self, dice, self.notes))
            return self.pools[-1]
        if character.isdecimal():
            while plain[self.at].isdecimal():
                self.at += 1
            if plain[self.at] == "-" and (dash := _RANGE.match(plain, start)) and int(dash[2]) > int(dash[1]):
                self.dashes.append(dash)
            return Number(self.number(plain[start : self.at], start))
        if word := _ADVANTAGE.match(plain, start):
            self.at = word.end()
            self.pools.append(Pool(1, 20, ""))
            give_advantage(self.pools[-1:], word[0])
            return self.pools[-1]
        raise missing(self, self.macros.names if self.macros else ())

    def _advantage(self) -> bool:
        if word := _ADVANTAGE.match(self.plain, self.at):
            self._give_advantage(word[0], self.at)
            self.at = word.end()
        return word is not None

    def _give_advantage(self, word: str, at: int) -> None:
        if not give_advantage(self.pools, word):
            raise self.refuse(f"{word} changes a single d20, and there is none. Use kh or kl, such as 2d6kh1.", at)

    def _whole_macro(self) -> list[Roll] | None:
        """A macro that is all of a roll may hold repeats, a comparison or several rolls."""
        word = NAME.match(self.plain, self.at)
        if not (self.macros and word and word[0] in self.macros.names) or _GOES_ON.match(self.plain, word.end()):
            return None
        rolls = self.macros.rolls(word[0], self)
        if len(rolls) == 1 and not rolls[0].label:
            rolls[0].label = word[0]
        self.pools, self.at = [pool for roll in rolls for pool in roll.pools], word.end()
        while self.peek() in "ad" and self._advantage():
            pass
        return rolls

    def _macro_operand(self, word: re.Match[str]) -> Node:
        assert self.macros
        roll, *others = self.macros.rolls(word[0], self)
        if others or roll.test or roll.repeats > 1:
            raise self.refuse(
                f"The macro {word[0]} holds repeats, a comparison or several rolls, so it cannot be part of "
                "another. Roll it alone."
            )
        self.pools += roll.pools
        self.at = word.end()
        label = re.sub(r"[\[\]［］]", "", roll.label)
        brackets = isinstance(roll.left, Sum | Product)
        return Wrapped(roll.left, brackets, label) if brackets or label else roll.left


def _range_sides(found: re.Match[str]) -> int:
    """The sides of the dice that n-m stands for, or 0."""
    low, high = int(found[1]), int(found[2])
    return high // low if low and not high % low and high // low in _RANGE_SIDES else 0
