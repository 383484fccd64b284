"""The kinds of event in a party's life."""

from bot.rules.common.events import WentAway
from bot.rules.events import Event, MemberId, OwnWords


class Founded(Event):
    """A party was made, with `user` as its DN."""

    tag = "party.founded"
    journal = "always"
    name: str
    title: str  # of the rule system
    user: MemberId


class Enrolled(Event):
    """A fighter became one of the party. `user` owns its character, unless it is a companion."""

    tag = "party.enrolled"
    journal = "always"
    party: str
    user: MemberId | None = None


class Parted(Event):
    """A member left the party, or was removed from it by the DN."""

    tag = "party.parted"
    journal = "always"
    name: str
    party: str
    by_dn: bool = False


class Seated(Event):
    """The party took its places in a new fight."""

    tag = "party.seated"
    names: list[str]


class Regrouped(Event):
    """The party's fight is over, and the party goes on. `guests` are the characters who were only in that fight."""

    tag = "party.regrouped"
    name: str
    guests: list[str]


class GuestArrived(Event):
    """A character joined the party's fight, and not the party."""

    tag = "party.guest_arrived"
    party: str


class WentAwayBetweenFights(WentAway):
    """A player asked not to be waited for in the fights to come."""

    tag = "party.went_away"


class Rested(Event):
    """These members rested, because `user` said so."""

    tag = "party.rested"
    journal = "always"
    names: list[str]
    user: MemberId
    is_everyone: bool = False
    restocked: bool = True  # their kit came back


class SheetEdited(Event):
    """`user` changed a member's sheet."""

    tag = "party.sheet_edited"
    user: MemberId
    changes: OwnWords


class Named(Event):
    """A member that was called `old` took a new name."""

    tag = "party.named"
    journal = "always"
    old: OwnWords


class Disbanded(Event):
    """The party came to its end."""

    tag = "party.disbanded"
    journal = "always"
    name: str
    user: MemberId
    had_stash: bool = False
