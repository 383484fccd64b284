"""The kinds of event in a dungeon."""

from typing import Literal

from bot.rules.events import Event, Health, OwnWords, Place


class ExploringBegan(Event):
    """The turn order was put aside."""

    tag = "dungeon.exploring"
    journal = "always"
    name: str = ""  # of the dungeon, if the Party has only just entered
    why: Literal["entered", "won", "lost_sight", "dn"]
    wins_adventure: bool = False  # `AdventureWon` follows


class AdventureWon(Event):
    """An event that wins the adventure has happened, and no fight is on."""

    tag = "dungeon.won"
    journal = "always"


class FightBegan(Event):
    """Foes woke while the Party was exploring, and the first round began."""

    tag = "dungeon.fight_began"


class Walked(Event):
    """A fighter moved while exploring, with the Party behind it or alone."""

    tag = "dungeon.walked"
    at: Place
    room: str = ""  # that it ended in, if it was not there before
    leads: bool = False
    sneaking: bool = False


class RoomSeen(Event):
    """The Party first saw into a room that has a text."""

    tag = "dungeon.room"
    journal = "always"
    name: str
    text: OwnWords


class Noted(Event):
    """The DN was reminded of their note on a room that the Party first saw into. This is always secret."""

    tag = "dungeon.note"
    journal = "always"
    name: str
    text: OwnWords


class Happened(Event):
    """One of the scenario's events had a text to post."""

    tag = "dungeon.happened"
    journal = "always"
    text: OwnWords


class Woke(Event):
    """Foes joined the fight."""

    tag = "dungeon.woke"
    journal = "always"
    names: list[str]


class AmbushSprung(Event):
    """A hidden foe fell on whoever came next to it, or a sneaking Party on the foes that it found."""

    tag = "dungeon.ambush"
    journal = "always"
    by_party: bool


class SightChanged(Event):
    """A woken foe came into the Party's sight at `at`, or went out of it."""

    tag = "dungeon.sight"
    at: Place = None
    is_seen: bool


class DoorWorked(Event):
    """A door was opened, closed or tried. Without a `who`, nobody was seen to do it."""

    tag = "dungeon.door"
    at: Place
    result: Literal["opened", "closed", "unlocked", "picked", "locked", "held"]
    key: str = ""  # with which it was unlocked
    check: str = ""  # that someone else might try on a lock
    can_try: tuple[str, ...] = ()  # those standing who have that check, and their try at it


class DoorSet(Event):
    """The DN made, changed or removed a door. This is always secret."""

    tag = "dungeon.door_set"
    at: Place
    state: str


class Searched(Event):
    """A fighter searched around it. What it found is told by the events that follow."""

    tag = "dungeon.searched"
    found: bool
    room: str = ""  # that it searched in, if any
    is_room_done: bool = False  # it has searched all that is known of that room


class DoorFound(Event):
    """A secret door was found."""

    tag = "dungeon.door_found"
    journal = "always"
    at: Place


class TrapFound(Event):
    """A trap was found before it could spring."""

    tag = "dungeon.trap_found"
    journal = "always"
    name: str
    at: Place


class TrapSprung(Event):
    """A fighter sprang a trap. `amount` is None if it is one that does no damage."""

    tag = "dungeon.trap_sprung"
    journal = "always"
    name: str
    at: Place
    amount: int | None = None
    dice: str = ""
    faces: tuple[int, ...] = ()
    health: Health = None


class LootTaken(Event):
    """A fighter took all of some loot."""

    tag = "dungeon.loot"
    journal = "always"
    name: str
    items: list[str]


class FeatureUsed(Event):
    """A fighter used a feature, such as a lever."""

    tag = "dungeon.feature"
    name: str
    in_vain: bool = False  # it is in a dungeon, and no event was waiting for it


class DnCalled(Event):
    """Play paused itself until the DN resumes it."""

    tag = "dungeon.dn_called"
    journal = "always"
    why: Literal["event", "fight", "party_fell"]


class LeaderNamed(Event):
    """The DN said that only `who` moves the whole Party, or with no `who` that anyone does."""

    tag = "dungeon.leader"


class AutoSet(Event):
    """The DN made every foe of the dungeon automatic, or took them all back. This is always secret."""

    tag = "dungeon.auto"
    is_on: bool
