"""What happened, with its arithmetic. Wording is a separate step."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Event:
    """`facts` holds plain JSON values, since events are stored for good.

    The view rewrites two of them for each viewer: `health` (side, life, maximum) and `at` (a hex).
    """

    kind: str
    who: str = ""
    whom: str = ""
    facts: dict[str, Any] = field(default_factory=dict)
    secret: bool = False  # for the DN alone
    also: int | None = None  # and for this player
