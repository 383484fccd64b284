"""What a rule system offers. A new system is one folder that builds a `System`, and one line in systems.py."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from bot.rules.commands import Act, Command, Next
from bot.rules.dice import Dice
from bot.rules.events import Event
from bot.rules.parsing import Entry, Library, Table
from bot.rules.scene import Side
from bot.rules.sheet import Sheet
from bot.rules.state import F, Fight, Plan
from bot.rules.switches import TABLE_SWITCHES, Options, Switch

if TYPE_CHECKING:
    from bot.rules.context import ActionContext

S = TypeVar("S", bound=Fight[Any])
# A template for `str.format`, or a function. Either gets the event's facts, already escaped, with `who` and `whom`.
Wording = str | Callable[[Mapping[str, Any]], str]
TACTICS = {
    "brute": "closes with the nearest opponent and attacks",
    "archer": "shoots, and keeps its distance",
    "coward": "keeps away, and fights only when cornered",
    "guard": "holds its ground, and attacks what comes in reach",
}


@dataclass(frozen=True)
class Stage:
    phase: str
    side: Side | None
    title: str  # "Melee · the Party"
    notices: tuple[str, ...] = ()  # plain lines for the board, such as a truce
    hint: str = ""  # what this stage is for, to someone who has read no rules


@dataclass(frozen=True)
class Chances:
    hit: float
    damage: float | None = None  # expected; it must not depend on the target's health, which may be secret
    fell: float | None = None  # shown only to those who may see that health
    warning: str = ""


@dataclass(frozen=True)
class Offer:
    """One thing that a fighter might do now. Those that the rules would refuse are dropped before anyone sees them."""

    group: str  # "strike", "spell", "move" or "other"
    label: str
    command: Command
    detail: str = ""
    chances: Chances | None = None


@dataclass(frozen=True)
class Movement:
    """How a fighter moves just now."""

    budget: int
    unit: str  # "Beat"
    plain: int
    low: int
    high: int
    stops: bool = False  # on entering a hex next to a foe
    shy: bool = False  # takes no step nearer a foe


@dataclass(frozen=True)
class Card:
    """A sheet as it is shown: plain lines under headings."""

    subtitle: str
    sections: tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Sheets(Generic[S, F]):
    """Characters, monsters and gear. Outside a fight, a character is shown as the one fighter of an empty fight."""

    keys: Mapping[str, str]  # every key that a sheet may have, to its proper name
    values: tuple[str, ...]  # the numbers of a new character, in the order that they are typed
    methods: Mapping[str, str]  # ways to make one, each with a hint
    stats: tuple[str, ...]  # what a modifier may change
    shelves: Mapping[str, type[Entry]]  # a library's kinds, other than "monster"; later ones may name earlier ones
    starter: Library  # with a shelf of "monster" and one of ready-made "character"
    read: Callable[[Table, Library], Sheet]
    # (method, numbers by name, dice) → the table of a new character, less its name.
    make: Callable[[str, Mapping[str, int], Dice], dict[str, Any]]
    # Refuse a table that is too incomplete to import as a player's character.
    validate_import: Callable[[Table], None]
    # (sheet's table, item, take it off, library) → the table changed.
    equip: Callable[[dict[str, Any], str, bool, Library], dict[str, Any]]
    enter: Callable[[S, Any], F]  # a fresh fighter from a sheet, whose gear it may refuse
    # Bring `max_life` and the like in line with the sheet, modifiers and options.
    refresh: Callable[[S, F], None]
    running: tuple[str, ...]  # what `/dn set` and scenarios change on the fighter, not on its sheet
    set_running: Callable[[S, F, str, str], None]
    card: Callable[[S, F], Card]  # never with the fighter's current or maximum life: the caller adds those
    checks: Callable[[F], Sequence[str]]
    check: Callable[[S, F, str, int, Dice], Event]  # (capability, modifier)


@dataclass(frozen=True)
class Turns(Generic[S, F]):
    """Who acts when."""

    begin: Callable[["ActionContext[S, F]"], None]
    awaited: Callable[[S], list[F]]  # never the hidden or the fallen
    # Called while nobody is awaited: open the next window, with `play.next_round()` where a round ends.
    advance: Callable[["ActionContext[S, F]"], None]
    skip: Callable[["ActionContext[S, F]", Next], None]
    done: Callable[["ActionContext[S, F]", F], None]
    stage: Callable[[S], Stage]
    order: Callable[[S], list[F]]  # as the board lists them
    stops: tuple[str, ...]  # what `/encounter next to:` takes
    spans: tuple[str, str]  # what `/done until:` takes: this window, and this round


@dataclass(frozen=True)
class Choices(Generic[S, F]):
    """What a fighter may do. `fight` holds nobody hidden but perhaps the fighter itself."""

    offers: Callable[[S, F, Library], Iterable[Offer]]
    chances: Callable[[S, F, Act], Chances | None]  # of a command that is legal
    movement: Callable[[S, F, str], Movement]  # at this pace; outside its window, what it will have in its next
    in_range: Callable[[S, F], list[F]]
    # Suggestions for "weapon", "option", "spell", "action", "item", "pace" and "stance", whatever the phase.
    words: Callable[[S, F | None, str, Library], Sequence[str]]
    # Check a plan's own words, and say which round it is for. Fighters' names are resolved already.
    validate_plan: Callable[[S, F, Plan], Plan]
    # The next part of the plan, by name, and its command; ("", Done) when the window holds no more of it.
    follow: Callable[[S, F, Plan], tuple[str, Act]]
    # What one of TACTICS would try, best first. When none is legal the fighter is done.
    tactic: Callable[[S, F, str], Iterable[Act]]
    usual_tactic: Callable[[F], str]
    # The DN's own choices just now. While one of group "question" is open, automatic fighters wait for the answer.
    for_dn: Callable[[S], Iterable[Offer]] = lambda fight: ()


@dataclass(frozen=True)
class System(Generic[S, F]):
    key: str
    title: str
    round_name: str
    life_name: str
    fight_type: type[S]
    own_switches: tuple[Switch, ...]
    presets: Mapping[str, Options]
    conditions: tuple[str, ...]  # those with rules; the DN may invent more
    sheets: Sheets[S, F]
    turns: Turns[S, F]
    choices: Choices[S, F]
    acts: Mapping[type[Act], Callable[["ActionContext[S, F]", F, Any], None]]
    directions: Mapping[type[Command], Callable[["ActionContext[S, F]", Any], None]]
    notes: Callable[[S, F], list[str]]  # the board's short figures, such as Beats left
    figures: Callable[[S, F], dict[str, int]]  # the same for `play --json`
    wording: Mapping[str, Wording]
    guide: tuple[str, ...]  # how a round goes, for /help
    scenarios: Mapping[str, Table]

    @property
    def switches(self) -> tuple[Switch, ...]:
        return self.own_switches + TABLE_SWITCHES

    @property
    def defaults(self) -> Options:
        return {switch.name: switch.default for switch in self.switches}


AnySystem = System[Any, Any]
AnyFight = Fight[Any]
