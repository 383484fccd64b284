"""The kinds of event that only DRN has."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.rules.events import Event, Health, OwnWords, Term

# What the fighter does in each `/manage` action that has no rule of its own.
_TASK_DEEDS = {"door": "works a door", "search": "searches", "other": "does something small"}


class Throw(NamedTuple):
    """Any roll of the game: some values plus a DRN."""

    parts: list[Term]  # the values
    faces: tuple[int, ...]  # every face of the DRN, including each 6 that was rolled again
    total: int


class RoundBegan(Event):
    """A round began."""

    tag = "drn.round"
    number: int


class TurnBegan(Event):
    """A fighter's turn began, and it recovered some fatigue."""

    tag = "drn.turn"
    fatigue_before: int
    fatigue_after: int
    defense: int | None  # its Defense, if that has just been restored
    helpless: str  # the state that costs it the turn: "passed out", "stunned", or empty

    def own_facts(self) -> dict[str, Any]:
        fatigue = [self.fatigue_before, self.fatigue_after]
        return {"fatigue": fatigue, "defense": self.defense, "helpless": self.helpless}


class TurnLost(Event):
    """A fighter was stunned by an ambush in its own turn, and so loses what is left of that."""

    tag = "drn.turn_lost"


@dataclass(frozen=True)
class AfterDefending:
    """The Defense and fatigue that an attack leaves its target with, whether or not it hits."""

    defense: int
    fatigue: int


class Attacked(Event):
    """A fighter attacked `whom` with a weapon or a spell. The throws of the steps that were not reached are None."""

    tag = "drn.attack"
    weapon: str  # the name of the weapon or the spell
    way: str  # the weapon's kind, or "spell"
    fatigue: int  # the attacker's, afterwards
    # Only an attack at range is aimed.
    aim: Throw | None = None
    steps: int | None = None  # how many tiles away the target was
    # These follow unless the aim fell short.
    attack: Throw | None = None
    defense: Throw | None = None
    after: AfterDefending | None = None
    hit: bool = False
    # These follow a hit.
    force: Throw | None = None  # the damage, before Protection
    protection: Throw | None = None
    damage: int | None = None  # what came off the target's hit points
    health: Health = None
    felled: bool = False

    def own_facts(self) -> dict[str, Any]:
        facts = super().own_facts()
        if self.after:
            facts["after"] = dict(vars(self.after))
        return facts


class Exhausted(Event):
    """An attack or a spell failed, because its `cost` took the fighter's fatigue over the limit."""

    tag = "drn.exhausted"
    spell: str = ""  # empty for an attack with a weapon
    before: int  # the fighter's fatigue before it paid
    cost: int

    @property
    def what(self) -> str:
        """What failed, in words."""
        return self.spell or "the attack"

    def own_facts(self) -> dict[str, Any]:
        return {"what": self.what, "before": self.before, "cost": self.cost}


class PassedOut(Event):
    """A fighter passed out from fatigue."""

    tag = "drn.passed_out"
    fatigue: int


class SpellCast(Event):
    """A fighter cast a spell that does no damage, on `whom` or else on itself."""

    tag = "drn.cast"
    journal = "between fights"
    spell: str
    cost: int  # in fatigue
    fatigue: int  # the caster's, afterwards


class Enchanted(Event):
    """A spell changed one of a fighter's values."""

    tag = "drn.enchanted"
    stat: str
    amount: int
    turns: int  # 0 if it lasts


class ValueChecked(Event):
    """A fighter threw a value plus a DRN. What the total must reach is for the DN to say."""

    tag = "drn.check"
    journal = "between fights"
    throw: Throw
    needed: int | None = None  # the total to reach, where the rules set one that is no secret


class ActionEvent(Event):
    """The base of the events for a `/manage` action."""

    cost: int  # in Minor actions; 0 means that it took the Main action
    left: int  # the Minor actions that the fighter has afterwards


class WeaponDrawn(ActionEvent):
    """A fighter drew a weapon, having put those in `away` away."""

    tag = "drn.drew"
    journal = "between fights"
    weapon: str
    away: tuple[str, ...]
    dual: bool  # it went into the off hand


class GearChanged(ActionEvent):
    """A fighter took off the armour or shield `old`, and put on `new`. Either may be empty."""

    tag = "drn.gear_changed"
    journal = "always"
    old: str
    new: str
    protection: tuple[int, int] | None = None  # before and after, with the shield


class WeaponStowed(ActionEvent):
    """A fighter put a weapon away."""

    tag = "drn.stowed"
    weapon: str


class Reloaded(ActionEvent):
    """A fighter reloaded a bow or a crossbow."""

    tag = "drn.reloaded"
    weapon: str


class PotionUsed(ActionEvent):
    """A fighter drank a potion, or gave it to `whom`."""

    tag = "drn.potion"
    journal = "between fights"
    potion: str


class TaskDone(ActionEvent):
    """A fighter did something small that has no rule of its own."""

    tag = "drn.task"
    journal = "between fights"
    action: str  # "search", "door" or "other"
    note: OwnWords

    @property
    def deed(self) -> str:
        """What the fighter does, in words."""
        return _TASK_DEEDS[self.action]

    def own_facts(self) -> dict[str, Any]:
        return {"deed": self.deed, "note": self.note, "cost": self.cost, "left": self.left}
