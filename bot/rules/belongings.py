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
    levels: int = 0  # how many a DN has awarded; each earns one raise
    raises: tuple[tuple[str, int], ...] = ()  # those taken so far, oldest first: the value raised, and by how much


NO_BELONGINGS = Belongings()
