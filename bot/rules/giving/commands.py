"""The commands that move items. In each, `item` may hold the count too, or a list, as `40 gold, a rope` does."""

from dataclasses import dataclass
from typing import ClassVar

from bot.rules.commands import Command, Override


@dataclass(frozen=True, kw_only=True)
class GiveItem(Override):
    """Give something new to each target, or put it in the stash."""

    needs_fight: ClassVar[bool] = False
    item: str
    count: int | None = None


@dataclass(frozen=True, kw_only=True)
class TakeItem(Override):
    """Take something away from each target, or out of the stash."""

    needs_fight: ClassVar[bool] = False
    item: str
    count: int | None = None


@dataclass(frozen=True, kw_only=True)
class HandOver(Command):
    """Pass something from one's own fighter, or from the stash, to a fighter or to the stash.

    With the `target` "party", money is shared out equally among the party's characters.
    """

    needs_fight: ClassVar[bool] = False
    discreet: ClassVar[bool] = True  # the giver may be hidden
    actor: str = ""
    target: str
    item: str
    count: int | None = None
