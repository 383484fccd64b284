"""The names of fighters that are one of several, such as Goblin 2."""

import re
from functools import lru_cache

_NUMBERED_NAME = re.compile(r"(?P<kind>.+) (?P<number>[1-9][0-9]{0,2})")


@lru_cache(maxsize=1024)
def split_number(name: str) -> tuple[str, int]:
    """Split a name such as Goblin 2 into its kind and its number. The number is 0 for a name that has none."""
    match = _NUMBERED_NAME.fullmatch(name)
    if match is None:
        return name, 0
    return match["kind"], int(match["number"])
