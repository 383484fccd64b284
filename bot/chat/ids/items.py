"""The ids of the Items panel. None is tied to a decision window, since things change hands at any time."""

from dataclasses import dataclass

from bot.chat.component_ids import FightComponent


@dataclass(frozen=True)
class Items(FightComponent):
    """The button that shows what the member's fighter carries, and the stash."""

    action = "items"
    fighter: str = ""  # The `short_key` of its name, or "" for the member's usual fighter.
    page: int = 0


@dataclass(frozen=True)
class ItemMenu(FightComponent):
    """A menu of the panel. Each of its options stands for a button."""

    action = "itemmenu"
    menu: int  # This only tells the panel's menus apart.


@dataclass(frozen=True)
class ItemComponent(FightComponent):
    """The base of the ids that are about one thing, which the fighter has or which is in the stash."""

    fighter: str  # The `short_key` of its name, or "" if the member has none.
    item: str  # The `short_key` of its name.
    in_stash: bool
    count: int  # How many the member has chosen. For money it starts at 0, which is none yet.


@dataclass(frozen=True)
class ItemView(ItemComponent):
    """The option that shows what can be done with one thing."""

    action = "item"
    page: int = 0  # of those to whom it can be given


@dataclass(frozen=True)
class AskCount(ItemComponent):
    """The button that opens the form in which to say how many."""

    action = "howmany"


@dataclass(frozen=True)
class CountForm(ItemComponent):
    """The form in which to say how many."""

    action = "somany"


@dataclass(frozen=True)
class ItemAction(ItemComponent):
    """The button or option that gives, shares out, uses or drops the thing."""

    action = "itemdo"
    held: int  # How many there were when it was shown, so that a second tap does nothing.
    verb: str  # "give", "stash", "share", "use" or "drop". With "ask" before it, the member is first asked.
    to: str = ""  # The `short_key` of the fighter to give it to.
