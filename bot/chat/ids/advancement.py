"""The ids with which a raise is chosen. They work in any decision window, for as long as a raise is owed."""

from dataclasses import dataclass

from bot.chat.component_ids import FightComponent


@dataclass(frozen=True)
class Raises(FightComponent):
    """The button that opens the panel of raises."""

    action = "raises"
    member: str = ""  # The `short_key` of a party's member, or "" for the first whose raise the tapper may choose.


@dataclass(frozen=True)
class OtherRaises(FightComponent):
    """The menu that turns that panel to another member. Its value is the `short_key` of that one's name."""

    action = "otherraises"


@dataclass(frozen=True)
class TakeRaise(FightComponent):
    """The button that takes one raise."""

    action = "raise"
    member: str  # The `short_key` of its name.
    taken: int  # How many raises it had taken when the button was made.
    stat: str
