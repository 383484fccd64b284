"""A fight's state, as far as every rule system shares it. A system subclasses `Fight` and `Fighter` to add its own.

A stored state is never changed: `apply` works on a `draft()`. A draft copies the fighters and shares what they hold,
so every field below holds an immutable value, which is replaced and never edited in place. The fields are stored under
these names, and programs read them, so none can be renamed.
"""

import dataclasses
import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Generic, Literal, Self, TypeVar

import pydantic

from bot.rules import visibility
from bot.rules.belongings import NO_BELONGINGS, Belongings, EntryT, Item
from bot.rules.calls.state import Call
from bot.rules.dungeon.model import NO_PROGRESS, Dungeon, Progress
from bot.rules.grid import hexes
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import FEET_PER_HEX, Hex, distance
from bot.rules.scene import Side, Trace
from bot.rules.sheet import Modifier, Sheet
from bot.rules.switches import MAX_NEAR_HEXES, Options, Value
from bot.rules.text import pluralize

MAX_FIGHTERS = 100
MAX_PARTY_MEMBERS = 24  # characters and companions together
MAX_ATTACKS = 6  # of one fighter, in a round
MAX_JOIN_REQUESTS = 25  # that wait for the DN at one time
MAX_KEPT_OUT = 1000  # members, in one fight
MAX_ABOUT = 500  # characters, in the description with which a fight starts
UNNAMED_FIGHT = "The fight"  # the name of one that was given none
SIDE_NAMES: Mapping[Side, str] = {"party": "the Party", "foe": "the Foes"}
# In a plan, this stands for whichever opponent is nearest when the plan is carried out.
NEAREST = "nearest"
# One line in the summary of a phase or a round: who, did what, to whom, and any detail.
Deed = tuple[str, str, str, str]
# A member's id. The bounds refuse an edited file's number that the database could not hold.
_UserId = Annotated[int, pydantic.Field(ge=0, lt=2**63)]


@dataclass(frozen=True)
class Seat:
    """The member who gives a command."""

    user: int
    name: str = ""  # their username, which a scenario may have kept a fighter for
    manager: bool = False  # they have Manage Server


# Plans, tactics and deadlines act from this seat.
REFEREE = Seat(0)
# Stands in for a member who has erased their data. No Discord account has this id.
NOBODY = 1


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A fighter's orders for a round, given in advance. An empty field means that the plan has no such part."""

    move: str = ""  # where to go, as `/move to:` takes it
    strike: str = ""  # whom to strike
    weapon: str = ""
    option: str = ""
    cast: str = ""  # a spell to cast in place of a strike
    target: str = ""  # of the spell, or of `otherwise`
    otherwise: str = ""  # the `/manage` action to take if the fighter cannot attack
    say: str = ""
    standing: bool = False  # it is repeated every round

    # The rules keep the rest.
    round: int = 0  # the round that it is for
    done: frozenset[str] = frozenset()  # the parts that have been tried in that round
    handed_back: int = -1  # the window in which the rules refused a part, and left the choice to the player
    trouble: str = ""  # that refusal

    def describe(self) -> str:
        """Put the plan as an order, such as `close with the nearest foe, and strike it`."""
        move = _describe_move(self.move)
        attack = self._describe_attack()
        is_closing_to_strike = bool(self.move) and self.move == self.strike and not self.cast
        if is_closing_to_strike and self.move != NEAREST:
            order = f"close with and {attack}"
        else:
            order = ", and ".join(filter(None, (move, attack)))
        if not self.otherwise:
            return order or "pass"
        fallback = _FALLBACK_WORDS.get(self.otherwise, self.otherwise)
        if self.target and not self.cast:
            fallback += f" ({_describe_target(self.target)})"
        if attack:
            return f"{order}, or else {fallback}"
        return f"{order}, and {fallback}" if order else fallback

    def _describe_attack(self) -> str:
        """Put the plan's strike or spell in words, or return "" if it has neither."""
        if self.cast:
            target = self.target or self.strike
            return f"cast {self.cast} on {_describe_target(target)}" if target else f"cast {self.cast}"
        if not self.strike:
            return ""
        words = "strike it" if self.strike == self.move == NEAREST else f"strike {_describe_target(self.strike)}"
        if self.weapon:
            words += f" with {self.weapon}"
        if self.option:
            words += f" ({self.option.replace('_', ' ')})"
        return words


# The actions that a plan can fall back on, where the action's own name would not read as an order.
_FALLBACK_WORDS = {
    "hold": "hold the strike",
    "potion": "use a potion",
    "bind": "bind a wound",
    "treat": "treat a condition",
    "swap": "swap gear",
    "draw": "draw a weapon",
    "stow": "put a weapon away",
    "door": "work a door",
    "other": "do a task",
}


def _describe_move(goal: str) -> str:
    """Put a plan's move in words, or return "" if it has none. `goal` is as `/move to:` takes it."""
    if not goal:
        return ""
    if goal == "away" or goal.startswith("away from "):
        return f"keep {goal}"
    if goal.startswith("behind "):
        return f"get {goal}"
    if hexes.parse(goal) is not None:
        return f"move to {goal}"
    if all(step in hexes.DIRECTIONS for step in goal.split()):
        return f"move {goal}"
    return f"close with {_describe_target(goal)}"


def _describe_target(name: str) -> str:
    return "the nearest foe" if name == NEAREST else name


@dataclass(frozen=True)
class JoinRequest:
    """A member's request to join, which waits for the DN. Without a `character`, it is to claim a free fighter."""

    user: _UserId
    name: str  # of the fighter that they would play
    character: str = ""  # the id of the stored character that they would bring
    sheet: str = ""  # that character's table as JSON, so that what the DN admits is what was asked for
    wear: Mapping[str, int] = field(default_factory=dict)
    at: str = ""  # the place that they asked for, as it was typed
    belongings: Belongings = NO_BELONGINGS
    to_party: bool = False  # they ask to join the party, and not only its fight

    @property
    def key(self) -> str:
        """A few characters that tell this request from a different one by the same member."""
        return hashlib.blake2b(f"{self.name}:{self.sheet}".encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Party:
    """What a party has as a whole. Its members are the fighters that are `in_party`."""

    name: str
    stash: tuple[Item, ...] = ()
    options: Options = field(default_factory=dict)  # the switches that its DN has set for it
    server_options: Options = field(default_factory=dict)  # those of its server, which lie under them
    # The name and the switches of the fight that ended last. What its events may show still goes by those switches.
    last_fight: str = ""
    last_options: Options = field(default_factory=dict)
    first_window: int = 0  # of its present fight, or of its present time between fights


@dataclass(frozen=True)
class Preparation:
    """What a fight has only while its DN prepares it in private."""

    about: str = ""  # the description that the channel is shown when it starts
    options: Options = field(default_factory=dict)  # the switches that were set for it; the rest follow the table's


@dataclass(kw_only=True)
class Fighter:
    """A character or a monster as it stands in one fight."""

    name: str  # unique in its fight, and so its identity
    sheet: Sheet  # the fight's own copy
    side: Side = "foe"
    at: Hex = 0
    facing: int = 0  # an index into `hexes.DIRECTIONS`
    life: int = 0  # at 0 it is down
    max_life: int = 0
    extra_life: int = 0  # what the DN has added to the maximum
    hidden: bool = False  # ask `visibility`, and do not read this
    conditions: Mapping[str, int] = field(default_factory=dict)  # each with its rounds left; 0 means that it lasts
    harms: Mapping[str, str] = field(default_factory=dict)  # the dice of each of those that hurts every round
    hindrances: tuple[str, ...] = ()  # those of its conditions that an attack gave, and that end with the fight
    modifiers: tuple[Modifier, ...] = ()
    attacks_left: int = 0  # of its several attacks in this round, once it has made the first
    used: Mapping[str, int] = field(default_factory=dict)  # how much has been used up, by keys such as "item:potion"
    belongings: Belongings = NO_BELONGINGS

    player: int | None = None  # None if the DN plays it
    reserved: str = ""  # the username that a scenario keeps it for, until that member first shows up
    character: str = ""  # the id of the stored character that it was copied from
    owner: int | None = None  # of that character
    entered: Mapping[str, int] = field(default_factory=dict)  # the wear that it came in with
    inherited: Mapping[str, int] = field(default_factory=dict)  # the wear that it gained before the fight was resumed
    # The same two for what it owns, by the keys of `holdings.py`.
    holdings_entered: Mapping[str, int] = field(default_factory=dict)
    holdings_inherited: Mapping[str, int] = field(default_factory=dict)
    # How many of each piece of gear have come off this copy of its sheet. One that it has put on counts as −1.
    gear_taken_off: Mapping[str, int] = field(default_factory=dict)
    in_party: bool = False  # it is a character or a companion of the fight's party, and is no copy
    own_sheet: str = ""  # such a member's lasting sheet as JSON, once the DN has changed `sheet` for this fight
    ally: bool = False  # it is no ready-made, so it stays when a party is seated in the fight

    # These four are for a dungeon's foes.
    billing: str = ""  # the name by which the dungeon's events know it, which stays when it is numbered anew
    met: bool = False  # the Party has been told its name
    unseen: bool = False  # it is awake, and out of the Party's sight under fog
    peaceful: bool = False  # it sleeps even in the Party's sight, as after a parley

    plan: Plan | None = None
    tactic: str = ""  # one of `api.TACTICS`, while it is automatic
    tactic_once: bool = False  # the tactic lasts for one window
    tactic_window: int = -1  # the window in which the tactic last acted
    passing: int = 0  # it is not waited for until this round has ended
    away: bool = False  # its player has asked not to be waited for
    acts: int = 0  # how many commands it has been given; with the window, this tells that a button is stale

    # The tally for the end of the fight.
    dealt: int = 0
    taken: int = 0
    felled: int = 0

    def bonus(self, *stats: str) -> int:
        """Return the sum of its modifiers to any of these values."""
        if not self.modifiers:
            return 0
        return sum(modifier.amount for modifier in self.modifiers if modifier.stat in stats)

    def items_left(self, carried: Iterable[str]) -> dict[str, int]:
        """Count the items that have not been used up. `carried` names each item once for every one on the sheet."""
        left = {name: count - self.used.get(f"item:{name}", 0) for name, count in Counter(carried).items()}
        return {name: count for name, count in left.items() if count > 0}

    def in_order_of_use(self, kit: tuple[EntryT, ...], gained: tuple[EntryT, ...]) -> tuple[EntryT, ...]:
        """Put the kit on its sheet before the like among its items, and any kit that has run out last."""
        uses = Counter[str]()
        for entry in kit:
            uses[entry.name] += getattr(entry, "charges", 1)
        run_out = {name for name, count in uses.items() if self.used.get(f"item:{name}", 0) >= count}
        return (
            *(entry for entry in kit if entry.name not in run_out),
            *gained,
            *(entry for entry in kit if entry.name in run_out),
        )

    def use_up(self, key: str, amount: int = 1) -> None:
        """Add to what has been used up under this key."""
        self.used = {**self.used, key: self.used.get(key, 0) + amount}


FighterT = TypeVar("FighterT", bound=Fighter)
T = TypeVar("T")


def clone(original: T) -> T:
    """Return a shallow copy. It is several times as fast as `copy.copy`, and every step copies every fighter."""
    duplicate = object.__new__(type(original))
    duplicate.__dict__ = original.__dict__.copy()
    return duplicate


@dataclass(kw_only=True)
class Fight(Generic[FighterT]):
    """Everything that the rules know about one fight."""

    rules: str  # the key of its rule system
    name: str
    dn: int
    options: Mapping[str, Value]  # the value of every switch
    field: Field
    fighters: Mapping[str, FighterT]  # by name, in order of joining
    departed: tuple[FighterT, ...] = ()  # characters who have left, kept so that their wounds go home with them
    round: int = 0  # 0 until it begins
    window: int = 0  # the number of the decision window, which never repeats
    paused: str = ""  # "dn" if the DN paused it, or "idle" if it paused itself
    stalled: bool = False  # a whole round had nobody to await, so it waits for the DN
    ended: bool = False
    awaited_round: int = 0  # the last round in which anyone was awaited
    decided_round: int = 0  # the round in which the last of a side fell
    # How many of each side have fled or surrendered.
    routed: Mapping[Side, int] = dataclasses.field(default_factory=dict)
    acted_round: int = 0  # the last round in which a person gave a command
    deeds: tuple[Deed, ...] = ()  # the summary of this phase or round so far
    outcome: tuple[Deed, ...] = ()  # the gist of the latest step that had a public result, most important first
    outcome_is_old: bool = False  # the channel has seen a later step, which had no result
    explained: tuple[str, ...] = ()  # the terms of the system's glossary that the channel has had explained
    traces: tuple[Trace, ...] = ()  # the latest moves and strikes, for the map
    calls: tuple[Call, ...] = ()  # the called checks that are open, and the latest that are finished, oldest first
    origin: int = 0  # the id of the encounter in which it was first played, which every resumed copy shares
    join_requests: Annotated[tuple[JoinRequest, ...], pydantic.Field(max_length=MAX_JOIN_REQUESTS)] = ()
    # The members who may not join until the DN lets them back.
    kept_out: Annotated[tuple[_UserId, ...], pydantic.Field(max_length=MAX_KEPT_OUT)] = ()
    party: Party | None = None  # the party whose state this is
    preparation: Preparation | None = None  # set while it is being prepared, and so cannot be played
    # "between" is a party's state when it is in no fight, and "explore" a dungeon's while no foe is awake.
    mode: Literal["fight", "between", "explore"] = "fight"
    dungeon: Dungeon | None = None
    progress: Progress = NO_PROGRESS  # in the dungeon
    sleepers: tuple[FighterT, ...] = ()  # the dungeon's foes that are not in the fight, the fallen included

    @property
    def is_between_fights(self) -> bool:
        """Whether this is only a party, with no foes and no map."""
        return self.mode == "between"

    @property
    def noun(self) -> str:
        """What a message calls this state as a whole: "fight", or between fights "party"."""
        return "party" if self.is_between_fights else "fight"

    @property
    def has_turns(self) -> bool:
        """Whether there is a turn order, or will be once the fight begins. With none, anyone acts at any time."""
        return self.mode == "fight"

    @property
    def is_under_way(self) -> bool:
        """Whether it has begun, be that with a first round or with exploring."""
        return self.round > 0 or self.mode == "explore"

    @property
    def has_map(self) -> bool:
        """Whether places are shown, and can be named."""
        return bool(self.options["map"]) and self.mode != "between"

    def steps_apart(self, first: Fighter, second: Fighter) -> int:
        """Return the distance between two fighters. With no turn order, those who are near count as neighbours."""
        steps = distance(first.at, second.at)
        is_at_leisure = self.mode != "fight" and (steps <= MAX_NEAR_HEXES or self.mode == "between")
        return min(1, steps) if is_at_leisure else steps

    def draft(self) -> Self:
        """Return a copy whose fields, and whose fighters' fields, can be set without touching this fight."""
        draft = clone(self)
        draft.fighters = {name: clone(fighter) for name, fighter in self.fighters.items()}
        return draft

    def in_sight(self) -> list[FighterT]:
        """Return the fighters who are not hidden, whether standing or down."""
        return visibility.fighters_in_sight(self)

    def opponents(self, fighter: Fighter) -> list[FighterT]:
        """Return those of the other side who stand in plain sight."""
        return visibility.opponents_in_sight(self, fighter.side)

    def allies(self, fighter: Fighter) -> list[FighterT]:
        """Return the fighter itself, and those of its side who are in sight, whether standing or down."""
        return [
            other
            for other in self.fighters.values()
            if other.side == fighter.side and (other is fighter or not visibility.is_hidden(self, other))
        ]

    def nearest(self, fighter: Fighter) -> FighterT | None:
        """Return the nearest of the fighter's opponents. A tie goes to the one that joined first."""
        at = fighter.at
        return min(self.opponents(fighter), key=lambda opponent: distance(at, opponent.at), default=None)

    def standing_sides(self) -> set[Side]:
        """Return the sides that have someone standing in plain sight."""
        return {fighter.side for fighter in visibility.fighters_in_sight(self) if fighter.life}

    def controller(self, fighter: Fighter) -> int:
        """Return the member who decides for this fighter: its player, or else the DN."""
        return fighter.player or self.dn

    def keep_out(self, user: int) -> None:
        """Bar a member from joining, and drop any request of theirs. Past `MAX_KEPT_OUT`, the oldest bar is lifted."""
        self.join_requests = tuple(request for request in self.join_requests if request.user != user)
        self.kept_out = (*self.kept_out, user)[-MAX_KEPT_OUT:]

    def let_back(self, user: int) -> None:
        """Lift any bar on a member's joining."""
        self.kept_out = tuple(member for member in self.kept_out if member != user)

    def describe_distance(self, steps: int) -> str:
        """Put a distance in words: in hexes, or in feet while the map is off."""
        return pluralize(steps, "hex", "hexes") if self.has_map else f"{steps * FEET_PER_HEX} feet"
