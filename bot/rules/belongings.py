"""What a character has gained in play, as against what is written on its sheet."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    """Some number of one thing, such as 40 of `gold`."""

    name: str
    count: int


@dataclass(frozen=True)
class Belongings:
    """A fighter's items and experience. They go with its character from fight to fight, and a rest leaves them be."""

    items: tuple[Item, ...] = ()
    xp: int = 0


NO_BELONGINGS = Belongings()
