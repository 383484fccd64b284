"""The kinds of event in advancement. Each has a `name` and no `who`, since its member may have left the fight."""

from bot.rules.events import Event


class Awarded(Event):
    """A member gained experience or levels, or lost some if the number is negative."""

    tag = "party.awarded"
    journal = "always"
    name: str
    xp: int
    levels: int
    total_xp: int
    level: int  # the one that it has reached
    raises_lost: int = 0  # how many that it had taken went with the levels


class RaiseTaken(Event):
    """A member spent a level on a value."""

    tag = "party.raise_taken"
    journal = "always"
    name: str
    title: str  # of the value
    amount: int
    owed: int  # how many raises it has left to take
