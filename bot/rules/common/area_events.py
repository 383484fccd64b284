"""The kinds of event that tell of an area: a `Burst`, and then a `Caught` for each fighter in it."""

from bot.rules.common.events import Fell
from bot.rules.events import Event, Health, Place


class Burst(Event):
    """A fighter's attack or spell went off around `whom`, or else around the hex `at`."""

    tag = "burst"
    source: str  # the name of the weapon or the spell
    at: Place
    helps: bool = False
    missed: bool = False  # it came to nothing
    is_empty: bool = False  # nobody in sight was in it


class Caught(Event):
    """`whom` was in the area of a fighter's attack or spell."""

    tag = "caught"
    source: str
    hit: bool
    damage: int | None = None  # after its armour
    healing: int | None = None
    health: Health = None  # afterwards, if it took damage or was healed
    felled: bool = False
    condition: str = ""  # that it gained
    stat: str = ""  # that was changed by `amount`
    amount: int = 0


class FellInArea(Fell):
    """A fighter fell, as the `Caught` before has told already."""

    tag = "area.fell"


class AreaForeseen(Event):
    """A plan has an area. `summary` is whom it would have caught when the plan was made, with the odds."""

    tag = "foreseen"
    source: str
    summary: str
