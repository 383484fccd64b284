"""What notation parses to. Parsed rolls are cached and shared, so only the parser changes them."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from bot.rules.dice import limits
from bot.rules.refusal import Refusal

Spot: TypeAlias = tuple[str, int]

# A tie in an opposed roll goes to the second.
TESTS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "vs": operator.gt,
}


@dataclass(slots=True)
class Keep:
    """Keep, or drop, the `count` highest or lowest dice."""

    text: str
    count: int
    highest: bool
    drop: bool

    def window(self, size: int) -> tuple[int, int]:
        """The slice that stays, of `size` dice sorted from the lowest up."""
        count = min(self.count, size)
        kept = size - count if self.drop else count
        return (size - kept, size) if self.highest != self.drop else (0, kept)


@dataclass(slots=True)
class Explode:
    text: str
    on: tuple[range, ...]
    penalty: int  # taken off each extra die
    compound: bool  # extra dice add to the die that earned them

    def matches(self, value: int) -> bool:
        return value in self.on[0] if len(self.on) == 1 else any(value in faces for faces in self.on)


@dataclass(slots=True)
class Reroll:
    text: str
    on: range
    once: bool


@dataclass(slots=True)
class Clamp:
    text: str
    bound: int
    at_least: bool

    def apply(self, value: int) -> int:
        return max(value, self.bound) if self.at_least else min(value, self.bound)


@dataclass(slots=True)
class Count:
    """Count the dice that match. It is always a term's last modifier."""

    text: str
    on: range


Modifier: TypeAlias = Keep | Explode | Reroll | Clamp | Count


@dataclass(slots=True)
class Pool:
    """Dice of one kind, with their modifiers."""

    count: int
    sides: int
    kind: str  # "" for numbered dice, "F" for Fudge dice, "rn" for the open-ended d6
    modifiers: tuple[Modifier, ...] = ()

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.kind == "F" else range(1, self.sides + 1)

    @property
    def text(self) -> str:
        dice = "drn" if self.kind == "rn" and self.count == 1 else f"{self.count}d{self.kind or self.sides}"
        return dice + "".join([modifier.text for modifier in self.modifiers]) if self.modifiers else dice

    def total(self, thrown: Iterator[int]) -> int:
        """`thrown` gives each pool's total, in the order that the pools are written."""
        return next(thrown)


@dataclass(slots=True)
class Number:
    value: int

    def total(self, thrown: Iterator[int]) -> int:
        return self.value


@dataclass(slots=True)
class Sum:
    terms: list[tuple[int, "Node"]]  # each with its sign, 1 or −1

    def total(self, thrown: Iterator[int]) -> int:
        total = 0
        for sign, term in self.terms:
            total += sign * term.total(thrown)
        return total


@dataclass(slots=True)
class Product:
    first: "Node"
    rest: list[tuple[str, "Node", Spot]]  # each with its * or /

    def total(self, thrown: Iterator[int]) -> int:
        total = self.first.total(thrown)
        for sign, factor, spot in self.rest:
            value = factor.total(thrown)
            if sign == "*":
                total *= value
            elif value:
                total //= value
            else:
                raise Refusal(limits.DIVIDES_BY_ZERO, spot)
            if abs(total) > limits.NUMBER:
                raise Refusal(limits.TOO_LARGE, spot)
        return total


@dataclass(slots=True)
class Wrapped:
    """Brackets, or a [label], or both. Neither changes the total."""

    inner: "Node"
    brackets: bool
    label: str = ""

    def total(self, thrown: Iterator[int]) -> int:
        return self.inner.total(thrown)


Node: TypeAlias = Pool | Number | Sum | Product | Wrapped


@dataclass(slots=True)
class Roll:
    """What stands between two semicolons."""

    left: Node
    test: str  # a key of TESTS, or ""
    right: Node | None
    pools: list[Pool]
    spot: Spot
    notes: list[str]  # how doubtful forms were read
    layouts: dict[str, tuple[str, str, str]]  # show.py's cache
    repeats: int = 1
    label: str = ""
    not_a_range: tuple[str, Spot] | None = None  # something like 2-7 that was read as a subtraction


@dataclass(slots=True)
class Request:
    source: str
    rolls: list[Roll]
