"""A fight's state, as far as every system shares it.

A stored state is never changed: `apply` works on a `draft()`. A draft copies the fighters and shares what they
hold, so every field below holds an immutable value and is replaced, never edited in place.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

from bot.rules.grid.field import Field
from bot.rules.grid.hexes import FEET, Hex, distance
from bot.rules.scene import Side, Trace
from bot.rules.sheet import Modifier, Sheet
from bot.rules.switches import Value
from bot.rules.text import pluralize

MAX_FIGHTERS = 100
SIDE_NAMES: Mapping[Side, str] = {"party": "the Party", "foe": "the Foes"}
# Who did it, what, to whom, and how much: one line of a results embed.
Deed = tuple[str, str, str, str]


@dataclass(frozen=True)
class Seat:
    """The member behind a command."""

    user: int
    name: str = ""
    manager: bool = False  # has Manage Server


# Plans, tactics and deadlines act from this seat.
REFEREE = Seat(0)


@dataclass(frozen=True, kw_only=True)
class Plan:
    move: str = ""
    strike: str = ""
    weapon: str = ""
    option: str = ""
    cast: str = ""
    target: str = ""  # of the spell, or of `otherwise`
    otherwise: str = ""
    say: str = ""
    standing: bool = False
    round: int = 0
    done: frozenset[str] = frozenset()
    handed_back: int = -1  # the window in which a part was handed back
    trouble: str = ""  # and why


@dataclass(kw_only=True)
class Fighter:
    name: str  # unique in its fight, and so its identity
    sheet: Sheet
    side: Side = "foe"
    at: Hex = 0
    facing: int = 0
    life: int = 0
    max_life: int = 0
    extra_life: int = 0  # what the DN has added to the maximum
    hidden: bool = False
    conditions: Mapping[str, int] = field(default_factory=dict)  # rounds left; 0 lasts
    modifiers: tuple[Modifier, ...] = ()
    used: Mapping[str, int] = field(default_factory=dict)  # what has been used up, such as "item:potion"

    player: int | None = None  # None: the DN's
    reserved: str = ""  # a username, until that member first shows up
    character: str = ""  # the stored character that it was copied from
    owner: int | None = None  # of that character
    entered: Mapping[str, int] = field(default_factory=dict)  # the wear that it came in with

    plan: Plan | None = None
    tactic: str = ""
    tactic_once: bool = False
    tactic_window: int = -1  # where a one-off tactic began to act
    passing: int = 0  # passes until this round ends
    away: bool = False
    acts: int = 0  # with the window, this tells a stale button

    dealt: int = 0
    taken: int = 0
    felled: int = 0

    def bonus(self, *stats: str) -> int:
        return sum(m.amount for m in self.modifiers if m.stat in stats) if self.modifiers else 0

    def still_has(self, items: Iterable[str]) -> dict[str, int]:
        """How many are left of each of these, which are named once for each that was carried."""
        left = {name: count - self.used.get(f"item:{name}", 0) for name, count in Counter(items).items()}
        return {name: count for name, count in left.items() if count > 0}

    def use_up(self, key: str, amount: int = 1) -> None:
        self.used = {**self.used, key: self.used.get(key, 0) + amount}


F = TypeVar("F", bound=Fighter)
T = TypeVar("T")


def clone(original: T) -> T:
    made = object.__new__(type(original))
    made.__dict__ = original.__dict__.copy()
    return made


@dataclass(kw_only=True)
class Fight(Generic[F]):
    rules: str
    name: str
    dn: int
    options: Mapping[str, Value]
    field: Field
    fighters: Mapping[str, F]  # in order of joining
    departed: tuple[F, ...] = ()  # characters who left, kept for their wounds
    round: int = 0  # 0 until it begins
    window: int = 0  # counts decision windows, and never repeats
    paused: str = ""  # by "dn", or "idle" when it paused itself
    stalled: bool = False  # a whole round had nobody to await
    ended: bool = False
    awaited_round: int = 0
    decided_round: int = 0  # when the last of a side fell
    acted_round: int = 0  # when a person last acted
    deeds: tuple[Deed, ...] = ()
    traces: tuple[Trace, ...] = ()

    def draft(self) -> Self:
        made = clone(self)
        made.fighters = {name: clone(fighter) for name, fighter in self.fighters.items()}
        return made

    def seen(self) -> list[F]:
        return [f for f in self.fighters.values() if not f.hidden]

    def opponents(self, fighter: Fighter) -> list[F]:
        """Those of the other side who stand in plain sight."""
        side = fighter.side
        return [f for f in self.fighters.values() if f.side != side and f.life and not f.hidden]

    def allies(self, fighter: Fighter) -> list[F]:
        """Its own side, with itself and the fallen."""
        return [f for f in self.fighters.values() if f.side == fighter.side and (not f.hidden or f is fighter)]

    def nearest(self, fighter: Fighter) -> F | None:
        at = fighter.at
        return min(self.opponents(fighter), key=lambda f: distance(at, f.at), default=None)

    def standing_sides(self) -> set[Side]:
        return {f.side for f in self.fighters.values() if f.life and not f.hidden}

    def person(self, fighter: Fighter) -> int:
        return fighter.player or self.dn

    def span(self, steps: int) -> str:
        """A distance, in words that suit the table."""
        return pluralize(steps, "hex", "hexes") if self.options["map"] else f"{steps * FEET} feet"
