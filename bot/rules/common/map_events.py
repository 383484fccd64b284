"""The event of a change to the whole map."""

from bot.rules.events import Event


class MapChanged(Event):
    """The DN gave the map another size or theme."""

    tag = "map_changed"
    columns: int
    rows: int
    theme: str
