"""The kinds of event for what befalls a fighter each round: harm from a condition, and regeneration."""

from bot.rules.events import Event, Health


class HarmBegan(Event):
    """A fighter gained a condition that does `dice` of damage each round."""

    tag = "harm_began"
    condition: str
    dice: str
    unit: str  # the system's name for a round


class Harmed(Event):
    """A condition hurt a fighter. `faces` is empty where no die was thrown."""

    tag = "harmed"
    condition: str
    amount: int
    dice: str
    faces: tuple[int, ...]
    health: Health


class Regenerated(Event):
    """A fighter's wounds closed. Only a viewer who may see its health can tell by how much."""

    tag = "regenerated"
    before: Health
    health: Health


class Treated(Event):
    """A fighter ended the conditions that were hurting `whom`."""

    tag = "treated"
    conditions: list[str]
