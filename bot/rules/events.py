"""The base class of events, and the field types that mark what an event must not show to everyone.

An event records one thing that happened, as numbers and names. The kinds that every rule system shares are in
`common/events.py`, and a system's own are in its `events.py`. The `wording.py` beside each puts them into words.
"""

from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from bot.rules.grid.hexes import Hex
from bot.rules.scene import Side


class Mark(Enum):
    """Why a field needs special handling. Use the field types below, which carry these marks."""

    HEALTH = auto()
    PLACE = auto()
    PLACES = auto()
    OWN_WORDS = auto()
    MEMBER = auto()


class ExactHealth(NamedTuple):
    """A fighter's health in numbers. Its side decides who may see them."""

    side: Side
    life: int
    maximum: int


# What a viewer is told in place of the numbers. It is empty where the table shows nothing of a foe's health.
HealthWord = Literal["", "unhurt", "scratched", "wounded", "badly wounded", "near collapse", "down"]

# The rules give the numbers. `visibility.visible_events` swaps them for a word, for a viewer who may not see them.
Health = Annotated[ExactHealth | HealthWord | None, Mark.HEALTH]
# The rules give hexes. `visibility.visible_events` takes them out while the map is off.
Place = Annotated[Hex | None, Mark.PLACE]
Places = Annotated[list[Hex], Mark.PLACES]
# Text that a member wrote. An event that has such a field is deleted when that member erases their data.
OwnWords = Annotated[str, Mark.OWN_WORDS]
# A member's id, which a message shows as that member's name.
MemberId = Annotated[int, Mark.MEMBER]
OptionalMemberId = Annotated[int | None, Mark.MEMBER]  # `MemberId | None` would lose the mark.

# An amount that goes into a sum, with the name of the value, modifier or rule that it comes from.
Term = tuple[int, str]


class Time(NamedTuple):
    """A point in a fight. The round is 0 before it begins, and the phase is empty in a system that has none."""

    round: int
    phase: str


# Every kind of event by its tag. Defining a class with a tag adds it here.
EVENT_TYPES: dict[str, type["Event"]] = {}


class Event(BaseModel):
    """Something that happened in a fight.

    Events are stored for good, so a class that has been released keeps its tag and its fields, and any field that is
    added to it needs a default.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    # The name under which the class is stored: "fell" for a shared kind, or "moment.strike" for a system's own.
    tag: ClassVar[str]
    # When this kind is told in a party's journal, which has the story, the outcomes and the loot, but no fight's blows.
    journal: ClassVar[Literal["never", "between fights", "always"]] = "never"

    who: str = ""  # the name of the fighter that it is about
    whom: str = ""  # the name of that fighter's target
    secret: bool = False  # only the DN is told of it
    also: int | None = None  # a player who is told of it even though it is secret
    undone: bool = False  # this is a copy, shown struck out to say what an undo took back
    during: Time | None = None  # when it happened; the first release did not record that
    follows: bool = False  # it is no part of the step's command, but came after it by itself
    explains: tuple[str, ...] = ()  # the terms of the system's glossary that first matter here

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "tag" in vars(cls):
            if cls.tag in EVENT_TYPES:
                raise TypeError(f"{cls.__name__} and {EVENT_TYPES[cls.tag].__name__} have the same tag, {cls.tag}.")
            EVENT_TYPES[cls.tag] = cls

    @property
    def kind(self) -> str:
        """The last part of the tag, such as "strike". Different classes can be of the same kind."""
        return self.tag.rpartition(".")[2]

    @property
    def facts(self) -> dict[str, Any]:
        """The event as a dictionary, for programs. `docs/api.md` promises its keys. The bot itself reads the fields."""
        facts = self.own_facts()
        if self.undone:
            facts["undone"] = True
        return facts

    def own_facts(self) -> dict[str, Any]:
        """Return the fields that the subclass adds, leaving out those that are None.

        A class overrides this where the promised keys differ from its fields.
        """
        return {name: value for name, value in self if name not in Event.model_fields and value is not None}

    @property
    def has_own_words(self) -> bool:
        """Whether this kind of event holds text that a member wrote."""
        return Mark.OWN_WORDS in marked_fields(type(self)).values()


@cache
def marked_fields(event_type: type[Event]) -> dict[str, Mark]:
    """Return the mark of each field that has one, by the field's name."""
    return {
        name: mark
        for name, field in event_type.model_fields.items()
        for mark in field.metadata
        if isinstance(mark, Mark)
    }
