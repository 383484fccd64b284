"""Remembers how each member has set Sneak and Scout on the explorer's panel."""

from cachetools import LRUCache

from bot.rules.dungeon.offers import LEADING, Gait
from bot.service.steps import Encounter

_MAX_REMEMBERED = 10_000  # members


class Gaits:
    """Each member's gait, until they change it or a fight starts. A restart forgets it, as the next panel shows."""

    def __init__(self) -> None:
        # The key is the encounter, how many fights it has had, and the member.
        self._gaits: LRUCache[tuple[int, int, int], Gait] = LRUCache(maxsize=_MAX_REMEMBERED)

    def resolve(self, encounter: Encounter, user: int, chosen: Gait | None) -> Gait:
        """Return the gait for the member's next panel: `chosen`, which is then remembered, or else their last."""
        if encounter.fight.mode != "explore":
            return LEADING
        key = (encounter.row.id, encounter.fight.progress.fights_begun, user)
        if chosen is not None:
            self._gaits[key] = chosen
        return self._gaits.get(key, LEADING)
