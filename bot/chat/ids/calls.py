"""The ids of the buttons under a called check. They work in any decision window, for as long as the call does."""

from dataclasses import dataclass

from bot.chat.component_ids import FightComponent


@dataclass(frozen=True)
class RollCall(FightComponent):
    """The button that rolls for the member's own fighters, or the DN's that rolls for all who have yet to."""

    action = "call"
    call: str  # The call's key.
    for_everyone: bool


@dataclass(frozen=True)
class CallResults(FightComponent):
    """The button that shows the DN the results of a secret call."""

    action = "callresults"
    call: str  # The call's key.
