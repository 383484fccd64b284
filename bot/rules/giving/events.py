"""The kinds of event in which items move. An empty `who` or `whom` is the stash, and `things` are already in words."""

from bot.rules.events import Event, OptionalMemberId, OwnWords


class ItemsGiven(Event):
    """A fighter or the stash got something from the DN, or from someone who is hidden."""

    tag = "items.given"
    journal = "always"
    things: list[str]


class ItemLacksRules(Event):
    """The DN gave something that sounds as if it had rules, and that is not in the library. Only the DN is told."""

    tag = "items.no_rules"
    thing: str
    nearest: list[str]  # the library's entries that may have been meant


class MoneyShared(Event):
    """Money was shared out, and each of `among` got `things`. With no `who` or `user`, its giver is hidden."""

    tag = "items.shared"
    journal = "always"
    things: list[str]
    among: list[str]
    left_over: list[str]  # what could not be divided, and stays where it was
    user: OptionalMemberId = None  # who shared it out of the stash


class ItemsTaken(Event):
    """A fighter or the stash lost something to the DN, or to someone who is hidden."""

    tag = "items.taken"
    journal = "always"
    things: list[str]
    from_sheet: bool = False


class ItemsHanded(Event):
    """`who` passed something to `whom`."""

    tag = "items.handed"
    journal = "always"
    things: list[str]
    from_sheet: bool = False
    user: OptionalMemberId = None  # who took it out of the stash, if that was for another's fighter


class ItemsSpent(Event):
    """A fighter was rid of something. `verb` is "uses up", "spends" or "drops"."""

    tag = "items.spent"
    journal = "always"
    things: list[str]
    verb: str
    from_sheet: bool = False
    note: OwnWords = ""


class WeaponsPacked(Event):
    """Weapons went from a fighter's sheet to its items, to make way for another."""

    tag = "items.packed"
    journal = "between fights"
    things: list[str]
