"""What a DRN fight remembers, beside what every fight does. The fields are stored, so none can be renamed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from bot.rules.belongings import entries_among
from bot.rules.context import ActionContext
from bot.rules.drn.gear import Potion
from bot.rules.drn.sheet import DrnSheet
from bot.rules.state import Fight, Fighter

# The held cannot move, the stunned take no actions, and the burning take damage in each of their turns.
CONDITIONS = ("held", "stunned", "burning")
MINOR_ACTIONS_PER_TURN = 3
# An attack or a spell fails if it takes fatigue over this. With the switch `pass_out`, a fighter passes out at it.
FATIGUE_LIMIT = 100


@dataclass(kw_only=True)
class DrnFighter(Fighter):
    """A fighter with its fatigue, the weapons in its hands, and its turn."""

    sheet: DrnSheet
    fatigue: int = 0
    defense_lost: int = 0  # 1 for each attack on it since its turn last started
    hands: tuple[str, ...] = ()  # the names of the weapons in hand, the primary first
    unloaded: tuple[str, ...] = ()  # the names of its bows and crossbows that need reloading

    # Each is the last round in which it happened, so nobody has two turns in one, however they come and go.
    placed: int = 0  # it was given a place in the order
    started: int = 0  # its turn began
    finished: int = 0  # its turn ended, or went by

    # What is left of the turn that it started.
    main: bool = False  # it still has its Main action
    minors: int = 0  # how many Minor actions it still has
    off_hand: bool = False  # it has swung its primary weapon, and the off-hand swing is still to come

    @property
    def potions(self) -> tuple[Potion, ...]:
        """The potions of its sheet and among its items. Of several with one name, the first is the next to be used."""
        if not self.belongings.items:
            return self.sheet.potions
        return self.in_order_of_use(self.sheet.potions, entries_among(self.belongings.items, Potion))


@dataclass(kw_only=True)
class DrnFight(Fight[DrnFighter]):
    """A fight in which the fighters take turns."""

    fighters: Mapping[str, DrnFighter]
    departed: tuple[DrnFighter, ...] = ()
    sleepers: tuple[DrnFighter, ...] = ()
    up: str = ""  # the name of the fighter whose turn it is
    reached: tuple[int, ...] = ()  # how far down the order this round has come, as a `turns.rank`


DrnContext: TypeAlias = ActionContext[DrnFight, DrnFighter]
