"""What a Moment fight remembers, beside what every fight does."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from bot.rules.commands import Manage
from bot.rules.context import ActionContext
from bot.rules.moment.sheet import MomentSheet
from bot.rules.scene import Side
from bot.rules.state import Fight, Fighter

PHASES = ("parley", "missile", "movement", "melee", "magic", "management")
CONDITIONS = ("prone", "held", "shaken", "surprised", "crippled", "pinned", "defending")


@dataclass(kw_only=True)
class MomentFighter(Fighter):
    sheet: MomentSheet
    loading: Mapping[str, int] = field(default_factory=dict)  # weapon → Management actions still needed
    done: bool = False  # with this phase

    # These start anew each Moment.
    struck: bool = False
    managed: bool = False
    spent: int = 0  # Beats
    moved: bool = False  # its Movement is over
    stopped: bool = False  # and its Beats are forfeit
    hexes: int = 0
    sneaked: bool = False  # into the hex where it stands
    guarding: tuple[str, ...] = ()
    guard_named: bool = False
    holding: Manage | None = None
    holding_faces: tuple[int, ...] = ()


@dataclass(kw_only=True)
class MomentFight(Fight[MomentFighter]):
    fighters: Mapping[str, MomentFighter]
    departed: tuple[MomentFighter, ...] = ()
    phase: str = "parley"
    side: Side = "party"
    talk_rounds: tuple[int, ...] = (1,)  # Moments whose Parley waits
    spoken: bool = False
    truce: int = 0  # Moments left
    fast_talker: str = ""  # awaiting the DN's answer
    fast_talk_faces: tuple[int, ...] = ()
    fast_talked: bool = False


MomentContext: TypeAlias = ActionContext[MomentFight, MomentFighter]
