"""The refusals that callers of the service tell apart, including those that the store raises."""

from bot.rules.refusal import Refusal
from bot.store.database import StorageError
from bot.store.encounters import DuplicateAction, EncounterRow

__all__ = [
    "DuplicateAction",
    "Elsewhere",
    "NoDraft",
    "NoFight",
    "NoParty",
    "NothingToForecast",
    "StaleComponent",
    "StorageError",
    "UnreadableFight",
]


class NoFight(Refusal):
    """The command needs a fight, and its channel has none."""

    def __init__(self) -> None:
        super().__init__("There is no fight in this channel. Start one with /encounter start.")


class NoParty(Refusal):
    """The command needs a party, and its channel has none."""

    def __init__(self) -> None:
        super().__init__("There is no party in this channel. A DN makes one with /party create.")


class NothingToForecast(Refusal):
    """A forecast was asked for with no scenario, where no fight is going on."""

    def __init__(self) -> None:
        super().__init__(
            "There is no fight in this channel to forecast. To try a later one, use /encounter forecast with the "
            "option scenario: a built-in one, or a draft from /encounter prepare."
        )


class NoDraft(Refusal):
    """The member has no such draft. Whether another member has one makes no difference to the message."""

    def __init__(self) -> None:
        super().__init__("You have no such draft: it may have been deleted. /encounter prepare makes one.")


class Elsewhere(Refusal):
    """An encounter in another channel stands in the way. `link` is that channel's address, to follow the message."""

    def __init__(self, message: str, row: EncounterRow) -> None:
        super().__init__(message)
        self.link = f"https://discord.com/channels/{row.guild}/{row.channel}"


class UnreadableFight(Refusal):
    """The channel has a fight whose stored state is damaged. `row` is that fight's row."""

    def __init__(self, row: EncounterRow) -> None:
        if row.is_draft:
            message = "This draft cannot be read. Open it with /encounter prepare to delete it, and make it afresh."
        elif row.is_party:
            message = (
                "This channel's party cannot be read. Its DN can go back to the last good step with /undo, "
                "or a member with Manage Server can close it with /encounter end. Nothing else is affected."
            )
        else:
            message = (
                "This channel's fight cannot be read. Its DN can go back to the last good step with /undo, "
                "or anyone can close it with /encounter end. No other fight is affected."
            )
        super().__init__(message)
        self.row = row


class StaleComponent(Refusal):
    """The button, menu or form is too old to use: it has expired, or is from an earlier window or another fight."""

    def __init__(self) -> None:
        super().__init__("That moment has passed, so nothing was done.")
