"""The levels of detail at which the prose can be written."""

from enum import IntEnum


class Detail(IntEnum):
    """How much is said. The greater the value, the shorter the text."""

    FULL = 0  # Aria at B2 (prone, facing north, unhurt) is next to Ogre (south)
    BRIEF = 1  # Aria at B2 (prone), next to Ogre
    TERSE = 2  # Aria B2, next to Ogre
    BARE = 3  # Aria B2
