"""The ids of the components with which a party is made, looked at, rested and left."""

from dataclasses import dataclass

from bot.chat.component_ids import ComponentId, FightComponent, FighterComponent


@dataclass(frozen=True)
class MakeParty(ComponentId):
    """The button that opens the form for a new party."""

    action = "makeparty"
    rules: str  # The key of its rule system.


@dataclass(frozen=True)
class PartyForm(ComponentId):
    """The form that names a new party."""

    action = "partyform"
    rules: str  # The key of its rule system.


@dataclass(frozen=True)
class PartyPage(FightComponent):
    """The button that shows the party's page."""

    action = "party"


@dataclass(frozen=True)
class JoinParty(FightComponent):
    """The button under a stored character that brings it into the party."""

    action = "joinparty"
    character: str  # Its id.


@dataclass(frozen=True)
class RestParty(FightComponent):
    """The button that rests the whole party. It asks a player first."""

    action = "rest"
    seq: int  # The number of the party's last step, so that each showing of the button is good for one rest.
    is_confirmed: bool = False


@dataclass(frozen=True)
class LeaveParty(FightComponent):
    """The button that takes one of the member's characters out of the party, or with none named asks which."""

    action = "leaveparty"
    fighter: str = ""  # The `short_key` of its name.


@dataclass(frozen=True)
class DisbandParty(FightComponent):
    """The button that asks whether to disband the party, or that confirms it."""

    action = "disband"
    is_confirmed: bool = False


@dataclass(frozen=True)
class CheckMenu(FighterComponent):
    """The menu of checks that a fighter can make. Its value is the `short_key` of a capability's name."""

    action = "makecheck"
