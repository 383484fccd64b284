"""The kinds of event that only Moment has."""

from dataclasses import dataclass
from typing import Any, Literal

from bot.rules.common.events import MovedOn
from bot.rules.events import Event, Health, OwnWords, Place, Term
from bot.rules.scene import Side
from bot.rules.state import SIDE_NAMES
from bot.rules.text import join_words


def describe_part(side: Side, phase: str) -> str:
    """Name one side's part of a phase, as in `the Foes' part of Melee`."""
    owner = SIDE_NAMES[side]
    possessive = f"{owner}'" if owner.endswith("s") else f"{owner}'s"
    return f"{possessive} part of {phase.title()}"


class PartSkipped(MovedOn):
    """The DN ended one side's part of a phase."""

    tag = "moment.part.moved_on"
    side: Side
    phase: str

    @property
    def stage(self) -> str:
        return describe_part(self.side, self.phase)


class SkippedToPhase(MovedOn):
    """The DN waited for nobody until a later phase."""

    tag = "moment.phase.moved_on"
    phase: str

    @property
    def stage(self) -> str:
        return f"the wait, and goes on to {self.phase.title()}"


# Checks


@dataclass(frozen=True)
class Check:
    """One d20, which passes if it is no higher than the number needed."""

    needs: int
    rolled: int
    passed: bool
    why: list[Term]  # the value that was checked, and then each thing that changed the number needed


class CheckEvent(Event):
    """The base of the events that turn on a check."""

    check: Check

    def own_facts(self) -> dict[str, Any]:
        facts = super().own_facts()
        del facts["check"]
        return vars(self.check) | facts


class CapabilityChecked(CheckEvent):
    """A fighter checked a capability, and the DN says what follows."""

    tag = "moment.check"
    journal = "between fights"


class MoraleChecked(CheckEvent):
    """A fighter checked morale. One who fails is shaken."""

    tag = "moment.morale"


class Ambushed(CheckEvent):
    """A fighter checked Detect Danger against an ambush. One who fails is surprised."""

    tag = "moment.ambushed"


class CreptUp(CheckEvent):
    """A fighter made the stealth check of a strike option, so that `whom` would not notice the blow coming."""

    tag = "moment.bushwhack"


class SpellAimed(CheckEvent):
    """A fighter made the Magic Strike for a spell that does no damage."""

    tag = "moment.spell"
    spell: str


class WoundTended(CheckEvent):
    """A fighter checked Healer to bind the wound of `whom`."""

    tag = "moment.bind"
    journal = "between fights"


class Rallied(CheckEvent):
    """A fighter tried to steady `whom`, who is shaken."""

    tag = "moment.rally"


# Strikes and spells


@dataclass(frozen=True)
class ExtraDice:
    """Damage dice that a strike option adds."""

    option: str  # its title, such as Reckless
    dice: str
    faces: tuple[int, ...]


@dataclass(frozen=True)
class Hit:
    """The damage of a strike that hit."""

    dice: str  # the weapon's
    faces: tuple[int, ...]
    bonuses: list[Term]
    sum: list[Term]  # every amount that went into the damage, with DAR last
    damage: int
    extra: ExtraDice | None = None


class Struck(CheckEvent):
    """A fighter struck at `whom`, with a weapon or a spell that does damage."""

    tag = "moment.strike"
    way: str  # "melee", "missile" or "magic"
    weapon: str
    riposte: bool = False
    hit: Hit | None = None  # None for a miss
    health: Health = None  # the target's, after a hit

    def own_facts(self) -> dict[str, Any]:
        facts = super().own_facts()
        if self.hit:
            # The promised keys are flat, with any extra faces under the name of their option.
            facts |= vars(self.hit)
            del facts["hit"], facts["extra"]
            if self.hit.extra:
                facts[self.hit.extra.option.lower()] = self.hit.extra.faces
        return facts


class SecondStrikeLapsed(Event):
    """A second strike was not made, because `whom` was down or out of reach by then."""

    tag = "moment.lapsed"
    target_down: bool

    @property
    def why(self) -> str:
        """The reason, in words."""
        return "down" if self.target_down else "out of reach"

    def own_facts(self) -> dict[str, Any]:
        return {"why": self.why}


class Afflicted(Event):
    """A strike or a spell gave a fighter a condition, for the rest of this Moment and `rounds` more."""

    tag = "moment.condition"
    condition: str
    rounds: int  # 0 if it lasts

    def own_facts(self) -> dict[str, Any]:
        return super().own_facts() | {"unit": "more Moment"}


class SpellCast(Event):
    """A fighter cast a spell. It cost quanta, or a charge of a wand, or nothing if the spell is innate."""

    tag = "moment.cast"
    journal = "between fights"
    spell: str
    quanta: int | None = None
    wand: str = ""
    left: int = 0  # quanta or charges

    @property
    def paid(self) -> str:
        """The cost, in words."""
        if self.wand:
            return f"a charge of the {self.wand}, {self.left} left"
        return "" if self.quanta is None else f"{self.quanta} quanta, {self.left} left"

    def own_facts(self) -> dict[str, Any]:
        return {"spell": self.spell, "paid": self.paid}


class Pushed(Event):
    """A fighter forced `whom` back a hex."""

    tag = "moment.pushed"
    at: Place


class SteppedIn(Event):
    """A fighter stepped into the hex from which it had pushed its target."""

    tag = "moment.stepped_in"
    at: Place


class NotPushed(Event):
    """A fighter had no room to be pushed back."""

    tag = "moment.unmoved"


# Movement

BeatsUse = Literal["rise", "prone", "climb", "other"]


class BeatsSpent(Event):
    """A fighter spent Beats on something other than going from hex to hex."""

    tag = "moment.spent"
    use: BeatsUse
    feet: int = 0  # of a climb
    cost: int
    left: int

    @property
    def deed(self) -> str:
        """What the fighter does, in words."""
        if self.use == "climb":
            return f"climbs {self.feet} feet"
        return {"rise": "rises", "prone": "drops prone", "other": "spends time on something else"}[self.use]

    def own_facts(self) -> dict[str, Any]:
        return {"deed": self.deed, "cost": self.cost, "left": self.left}


class Turned(Event):
    """A fighter turned to face a compass direction."""

    tag = "moment.turned"
    facing: str


class Defended(Event):
    """A fighter gave up its strike to ward off those named, or else the first two to strike."""

    tag = "moment.defends"
    against: tuple[str, ...]


# Management


class ActionHeld(Event):
    """A fighter chose a Management action before its phase."""

    tag = "moment.holds"
    action: str


class HeldActionGivenUp(Event):
    """A fighter struck, and so lost the action that it held."""

    tag = "moment.unheld"
    action: str


class HeldActionRefused(Event):
    """The rules refused a held action when its phase came. `why` is the refusal."""

    tag = "moment.dropped"
    action: str
    why: str


class WeaponHandled(Event):
    """A fighter drew or stowed a weapon, which costs nothing."""

    tag = "moment.drew"
    journal = "between fights"
    weapon: str
    verb: Literal["draw", "stow"]


class PotionUsed(Event):
    """A fighter drank a potion, or gave it to `whom`."""

    tag = "moment.potion"
    journal = "between fights"
    potion: str


class Loaded(Event):
    """A fighter spent its action on loading a weapon, which needs `left` more."""

    tag = "moment.loads"
    weapon: str
    left: int


class GearSwapped(Event):
    """A fighter changed its armour or shield."""

    tag = "moment.swapped"
    journal = "always"
    worn: list[str]
    dar: int
    old_dar: int | None = None  # the first release did not record it

    @property
    def wearing(self) -> str:
        """What it wears, in words."""
        return join_words(self.worn) or "no armour"

    def own_facts(self) -> dict[str, Any]:
        return {"wearing": self.wearing, "dar": self.dar}


class TaskDone(Event):
    """A fighter saw to something that has no rule of its own."""

    tag = "moment.task"
    journal = "between fights"
    action: str  # "search", "door" or "other"
    note: OwnWords

    @property
    def deed(self) -> str:
        """What the fighter does, in words."""
        return {"search": "searches", "door": "works a door", "other": "sees to something"}[self.action]

    def own_facts(self) -> dict[str, Any]:
        return {"deed": self.deed, "note": self.note}


# Parley


class FastTalkOffered(Event):
    """A fighter tried Fast Talk with `count` dice, and waits for the DN's answer."""

    tag = "moment.fast_talk_offered"
    count: int


class FastTalkRolled(Event):
    """The DN accepted Fast Talk, and the dice gave a truce of `moments` Moments."""

    tag = "moment.fast_talk"
    faces: list[int]
    modifier: int
    moments: int


class Listened(Event):
    """The DN said that the other side listens, with no Fast Talk."""

    tag = "moment.listened"


class Ignored(Event):
    """The DN said that the other side will not listen."""

    tag = "moment.ignored"


class TruceEnded(Event):
    """A truce ran out, or the DN ended it."""

    tag = "moment.truce_over"


class TruceBroken(Event):
    """One of the Party struck a foe during a truce."""

    tag = "moment.truce_broken"


class LossesFelt(Event):
    """A side has had its first fall, or is down to half strength, so its morale checks follow."""

    tag = "moment.losses"
    side: Side
    half_strength: bool
