"""The syntax tree that dice notation is parsed into.

In `4d6kh3 + 2 >= 15; 1d8`, the whole text is a *request*, and each part between semicolons is a *roll*. `4d6kh3` is a
*pool* of dice, and `kh3` is a *modifier* of that pool. A *face* is the number that a die lands on.

Every node has a `total` method, which evaluates it once the dice have been thrown. It takes an iterator over the totals
of the roll's pools, in the order in which they are written, and each `Pool` node takes the next one.

Parsed rolls are cached and shared, so only the parsers may change them.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from bot.rules.dice import limits
from bot.rules.refusal import Refusal

# The text that was typed and an index into it, for a refusal to point at.
Spot: TypeAlias = tuple[str, int]

# The templates for showing a roll: its label, its left side and its right side. See `formatting.build_layout`.
Layout: TypeAlias = tuple[str, str, str]

# Whether a roll succeeds, given the totals of its two sides. A tie in an opposed roll (`vs`) goes to the second side.
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "vs": operator.gt,
}

# The kinds of dice. The last two are spelled as they are after the `d` in notation.
NUMBERED = ""  # faces from 1 up
FUDGE = "F"  # faces of −1, 0 and 1
DRN = "rn"  # the open-ended d6: a 6 counts 5 and is rolled again


@dataclass(slots=True)
class Keep:
    """A modifier that keeps, or drops, the `count` highest or lowest dice: `kh3`, `kl1`, `dh1` or `dl1`."""

    text: str  # every modifier holds its standard spelling
    count: int
    highest: bool
    drop: bool

    def kept_range(self, size: int) -> tuple[int, int]:
        """Return the start and stop of the slice that stays, out of `size` dice sorted from the lowest up."""
        count = min(self.count, size)
        kept_count = size - count if self.drop else count
        # Keeping the highest and dropping the lowest both leave the top end.
        if self.highest != self.drop:
            return size - kept_count, size
        return 0, kept_count


@dataclass(slots=True)
class Explode:
    """A modifier by which each matching die earns an extra die, which may explode in turn: `!`, `!!` or `!p`."""

    text: str
    on: tuple[range, ...]  # the values that explode; `e1e6` has two ranges
    penalty: int  # taken off each extra die: 1 for `!p`, otherwise 0
    compound: bool  # `!!`: an extra die adds to the die that earned it, instead of joining the pool

    def matches(self, value: int) -> bool:
        # One range is by far the commonest case, and needs no generator.
        if len(self.on) == 1:
            return value in self.on[0]
        return any(value in faces for faces in self.on)


@dataclass(slots=True)
class Reroll:
    """A modifier that replaces each matching die, either once (`ro1`) or until it does not match (`rr1`)."""

    text: str
    on: range  # the values that are rerolled
    once: bool


@dataclass(slots=True)
class Clamp:
    """A modifier that makes each die count at least (`mi2`) or at most (`ma5`) some number."""

    text: str
    bound: int
    at_least: bool

    def apply(self, value: int) -> int:
        """Return what a die of this value counts as."""
        return max(value, self.bound) if self.at_least else min(value, self.bound)


@dataclass(slots=True)
class CountSuccesses:
    """A modifier that makes a pool's total the number of dice that match: `cs>=5`. It is always the last modifier."""

    text: str
    on: range  # the values that count


Modifier: TypeAlias = Keep | Explode | Reroll | Clamp | CountSuccesses


@dataclass(slots=True)
class Pool:
    """Dice of one kind, with the modifiers that apply to them from left to right."""

    count: int
    sides: int
    kind: str = NUMBERED  # NUMBERED, FUDGE or DRN
    modifiers: tuple[Modifier, ...] = ()

    @property
    def faces(self) -> range:
        """The faces of one of these dice."""
        return range(-1, 2) if self.kind == FUDGE else range(1, self.sides + 1)

    @property
    def text(self) -> str:
        """The pool in standard notation, such as `4d6kh3`."""
        text = "drn" if self.kind == DRN and self.count == 1 else f"{self.count}d{self.kind or self.sides}"
        for modifier in self.modifiers:
            text += modifier.text
        return text

    def total(self, pool_totals: Iterator[int]) -> int:
        return next(pool_totals)


@dataclass(slots=True)
class Number:
    """A whole number written in the notation."""

    value: int

    def total(self, pool_totals: Iterator[int]) -> int:
        return self.value


@dataclass(slots=True)
class Sum:
    """Terms that are added or subtracted. A negated operand, such as `-1d6`, is a sum of one term."""

    terms: list[tuple[int, "Node"]]  # each with its sign, 1 or −1

    def total(self, pool_totals: Iterator[int]) -> int:
        total = 0
        for sign, term in self.terms:
            total += sign * term.total(pool_totals)
        return total


@dataclass(slots=True)
class Product:
    """Factors that are multiplied or divided from left to right. Division rounds down."""

    first: "Node"
    rest: list[tuple[str, "Node", Spot]]  # each with the * or / before it, and the spot where it starts

    def total(self, pool_totals: Iterator[int]) -> int:
        """Return the product, or refuse if a divisor is 0 or a step passes the limit on numbers."""
        total = self.first.total(pool_totals)
        for symbol, factor, spot in self.rest:
            value = factor.total(pool_totals)
            if symbol == "*":
                total *= value
            elif value == 0:
                raise Refusal(limits.DIVIDES_BY_ZERO, spot)
            else:
                total //= value
            if abs(total) > limits.MAX_NUMBER:
                raise Refusal(limits.TOO_LARGE, spot)
        return total


@dataclass(slots=True)
class Wrapped:
    """A node that is in brackets, or has a [label], or both. Neither changes its total."""

    inner: "Node"
    brackets: bool
    label: str = ""

    def total(self, pool_totals: Iterator[int]) -> int:
        return self.inner.total(pool_totals)


Node: TypeAlias = Pool | Number | Sum | Product | Wrapped


@dataclass(slots=True)
class Roll:
    """What stands between two semicolons: an expression, which may be compared with a second one."""

    left: Node
    test: str  # the comparison, as a key of COMPARISONS, or "" if there is none
    right: Node | None  # None if there is no comparison
    pools: list[Pool]  # the pools of both sides, in the order in which they are written
    spot: Spot  # where the roll starts
    notes: list[str]  # sentences that tell the user how doubtful forms were read
    layouts: dict[str, Layout]  # a cache that `formatting` fills in, by the name of the style
    repeats: int = 1
    label: str = ""
    not_a_range: tuple[str, Spot] | None = None  # text like 2-7, which looks like a range but was read as a subtraction


@dataclass(slots=True)
class Request:
    """All the rolls that one text asks for."""

    source: str  # the text, with any macros written out
    rolls: list[Roll]
