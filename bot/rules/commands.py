"""Everything that can change a fight. Fields hold what was typed; the rules resolve the names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from bot.rules.sheet import Sheet
from bot.rules.state import Plan


@dataclass(frozen=True, kw_only=True)
class Command:
    # Anyone can read a public command's options, so a discreet one is answered in private.
    discreet: ClassVar[bool] = False


@dataclass(frozen=True, kw_only=True)
class Act(Command):
    """Something that one fighter does."""

    actor: str = ""
    say: str = ""


@dataclass(frozen=True, kw_only=True)
class Strike(Act):
    target: str
    weapon: str = ""
    option: str = ""
    second_target: str = ""
    push: str = ""
    advance: bool = False
    modifier: int = 0


@dataclass(frozen=True, kw_only=True)
class Move(Act):
    to: str = ""
    pace: str = ""
    face: str = ""
    stance: str = ""
    climb: int = 0
    spend: int = 0  # what the DN charges for anything else
    more: bool = False


@dataclass(frozen=True, kw_only=True)
class Defend(Act):
    against: str = ""


@dataclass(frozen=True, kw_only=True)
class Cast(Act):
    spell: str
    target: str = ""
    push: str = ""
    modifier: int = 0


@dataclass(frozen=True, kw_only=True)
class Manage(Act):
    action: str
    target: str = ""
    item: str = ""
    note: str = ""
    check: str = ""
    modifier: int = 0


@dataclass(frozen=True, kw_only=True)
class Parley(Act):
    fast_talk: bool = False


@dataclass(frozen=True, kw_only=True)
class Done(Act):
    until: str = ""


@dataclass(frozen=True, kw_only=True)
class Leave(Act):
    how: str = ""


@dataclass(frozen=True, kw_only=True)
class SetPlan(Act):
    discreet: ClassVar[bool] = True
    plan: Plan | None  # None clears it


@dataclass(frozen=True, kw_only=True)
class Away(Command):
    away: bool


@dataclass(frozen=True, kw_only=True)
class Claim(Command):
    name: str = ""


@dataclass(frozen=True, kw_only=True)
class Join(Command):
    sheet: Sheet
    character: str
    wear: Mapping[str, int] = field(default_factory=dict)
    at: str = ""


@dataclass(frozen=True, kw_only=True)
class Transfer(Command):
    to: int


@dataclass(frozen=True, kw_only=True)
class DnCommand(Command):
    """Something that only the DN does."""


@dataclass(frozen=True, kw_only=True)
class Begin(DnCommand):
    pass


@dataclass(frozen=True, kw_only=True)
class Next(DnCommand):
    to: str = ""


@dataclass(frozen=True, kw_only=True)
class SetOptions(DnCommand):
    values: Mapping[str, Any] = field(default_factory=dict)
    preset: str = ""


@dataclass(frozen=True, kw_only=True)
class Pause(DnCommand):
    pass


@dataclass(frozen=True, kw_only=True)
class Resume(DnCommand):
    pass


@dataclass(frozen=True, kw_only=True)
class End(DnCommand):
    pass


@dataclass(frozen=True, kw_only=True)
class Timeout(DnCommand):
    pass


@dataclass(frozen=True, kw_only=True)
class Override(DnCommand):
    """A `/dn` command. All are discreet, so that the way one is answered gives no hidden fighter away."""

    discreet: ClassVar[bool] = True
    target: str = ""


@dataclass(frozen=True, kw_only=True)
class Add(Override):
    entry: Mapping[str, Any]  # as a scenario's [[fighter]]


@dataclass(frozen=True, kw_only=True)
class Damage(Override):
    amount: str


@dataclass(frozen=True, kw_only=True)
class Heal(Override):
    amount: str


@dataclass(frozen=True, kw_only=True)
class SetValue(Override):
    stat: str
    value: str


@dataclass(frozen=True, kw_only=True)
class SetCondition(Override):
    condition: str
    rounds: int = 0
    remove: bool = False


@dataclass(frozen=True, kw_only=True)
class SetModifier(Override):
    name: str
    stat: str = ""
    amount: int = 0  # 0 removes it
    rounds: int = 0


@dataclass(frozen=True, kw_only=True)
class Place(Override):
    at: str = ""
    face: str = ""


@dataclass(frozen=True, kw_only=True)
class Remove(Override):
    pass


@dataclass(frozen=True, kw_only=True)
class Hide(Override):
    pass


@dataclass(frozen=True, kw_only=True)
class Reveal(Override):
    pass


@dataclass(frozen=True, kw_only=True)
class Morale(Override):
    modifier: int = 0


@dataclass(frozen=True, kw_only=True)
class Ambush(Override):
    modifier: int = 0


@dataclass(frozen=True, kw_only=True)
class AnswerParley(Override):
    answer: str
    modifier: int = 0


@dataclass(frozen=True, kw_only=True)
class Terrain(Override):
    kind: str
    hexes: str


@dataclass(frozen=True, kw_only=True)
class Auto(Override):
    tactic: str = ""
    once: bool = False


@dataclass(frozen=True, kw_only=True)
class Assign(Override):
    to: int | None


# The name that the first release gave to DnCommand.
Direction = DnCommand
