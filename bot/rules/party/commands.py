"""The commands that only a party has. They are carried out in a fight as well as between fights."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from bot.rules.commands import Command
from bot.rules.state import Fight


@dataclass(frozen=True, kw_only=True)
class PartyCommand(Command):
    """The base of these commands. Each one's rule decides who may give it."""

    needs_fight: ClassVar[bool] = False


@dataclass(frozen=True, kw_only=True)
class OpenFight(PartyCommand):
    """Seat the party in a fight that has been built from a scenario or read from a file."""

    discreet: ClassVar[bool] = True
    fight: Fight[Any] = field(repr=False)
    about: str = field(default="", repr=False)  # the scenario's description
    is_resumed: bool = False


@dataclass(frozen=True, kw_only=True)
class Recruit(PartyCommand):
    """Keep one of the DN's fighters as a companion."""

    name: str


@dataclass(frozen=True, kw_only=True)
class LeaveParty(PartyCommand):
    """Take one's own character out of the party. The DN may name anyone."""

    name: str = ""


@dataclass(frozen=True, kw_only=True)
class Rest(PartyCommand):
    """Rest the whole party, or only the member that is this stored character."""

    character: str = ""  # its id


@dataclass(frozen=True, kw_only=True)
class EditSheet(PartyCommand):
    """Replace the sheet of the member that is this stored character."""

    character: str  # its id
    old: Mapping[str, Any] = field(repr=False)  # the table that was edited, which must still be its sheet
    new: Mapping[str, Any] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Disband(PartyCommand):
    """End the party. Its characters keep what they have."""
