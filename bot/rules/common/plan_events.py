"""The event that tells a player what their new plan has lost."""

from bot.rules.events import Event


class PlanTrimmed(Event):
    """A part of a new plan was left out, because its round cannot hold it."""

    tag = "plan_trimmed"
    part: str  # "move", "strike", "spell" or "other action"
    unit: str
