"""What a DRN fight remembers, beside what every fight does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from bot.rules.context import ActionContext
from bot.rules.drn.sheet import DrnSheet
from bot.rules.state import Fight, Fighter

CONDITIONS = ("held", "stunned")
MINOR_ACTIONS = 3
FATIGUE_LIMIT = 100


@dataclass(kw_only=True)
class DrnFighter(Fighter):
    sheet: DrnSheet
    fatigue: int = 0
    defense_lost: int = 0  # until its turn starts
    hands: tuple[str, ...] = ()  # the weapons in hand, the primary first
    unloaded: tuple[str, ...] = ()

    # Each is the last round in which it happened, so nobody has two turns in one, however they come and go.
    placed: int = 0  # it was given a place in the order
    started: int = 0  # its turn began
    finished: int = 0  # its turn ended, or went by

    # What is left of the turn that it started.
    main: bool = False
    minors: int = 0
    off_hand: bool = False  # the second half of a dual wielder's Main action


@dataclass(kw_only=True)
class DrnFight(Fight[DrnFighter]):
    fighters: Mapping[str, DrnFighter]
    departed: tuple[DrnFighter, ...] = ()
    up: str = ""  # whose turn it is
    reached: tuple[int, ...] = ()  # how far down the order this round has come, as a rank


DrnContext: TypeAlias = ActionContext[DrnFight, DrnFighter]
