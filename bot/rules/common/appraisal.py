"""What fighters are worth to their sides, as far as a cunning fighter can tell. Every gain is measured in this.

A fighter's *threat* is the damage that it deals in a round to an ordinary opponent. Its *worth* is the square root of
its threat times its health, which is how fighting strength adds up when all can strike at once (Lanchester's square
law). The root makes each point of health count for more as it runs out, so a side that goes by worth finishes off the
wounded and the dangerous first, and heals those who are about to fall.

Nothing here reads what the players may not know, since they could work it out from the choice. The Party sees a foe's
health only as the board shows it, and never its sheet. The Foes go by the same words for their own health.
"""

from collections.abc import Callable
from functools import lru_cache
from math import sqrt
from typing import Generic, NamedTuple

from bot.rules import visibility
from bot.rules.state import Fight, FighterT

# A foe whose sheet is closed is taken to have this many times the health of the one who judges it, until blows tell.
_ASSUMED_TOUGHNESS = 1.5
# Of a range that health is known to lie in, this share at either end is taken to be unlikely.
_BAND_MARGIN = 0.25
_ROUNDING_ERROR = 1e-9


class Odds(NamedTuple):
    """The exact odds of one action against one fighter."""

    hit: float  # the chance that it hits, or that it works
    damage: float = 0  # expected
    fell: float = 0  # the chance that it takes all the health that the fighter seems to have


class Estimate(NamedTuple):
    """A fighter as it seems to be."""

    life: int
    threat: float


@lru_cache(maxsize=16384)
def _root_lost(odds: Odds, life: int) -> float:
    """Return how much an attack with these odds can be expected to take off the square root of this much health."""
    hit, damage, fell = odds
    if not damage:
        return 0
    expected_root = (1 - hit) * sqrt(life)
    survives_a_hit = hit - fell
    if survives_a_hit > _ROUNDING_ERROR:
        # The hits that fell it account for at least its health each, and the others share the rest of the damage.
        lesser_damage = (damage - fell * max(life, damage / hit)) / survives_a_hit
        expected_root += survives_a_hit * sqrt(max(1, life - max(0, lesser_damage)))
    return sqrt(life) - expected_root


class Appraisal(Generic[FighterT]):
    """One fighter's view of the others, for one decision. `threat_of` is asked only about sheets that it may read."""

    def __init__(self, fight: Fight[FighterT], judge: FighterT, threat_of: Callable[[FighterT], float]) -> None:
        self._fight = fight
        self._judge = judge
        self._threat_of = threat_of
        self._own_threat = threat_of(judge)
        # What one point of health is worth: the slope of the judge's own worth while it is unhurt.
        self._point_worth = sqrt(self._own_threat / judge.max_life) / 2
        self._estimates: dict[str, Estimate] = {}

    def estimate(self, fighter: FighterT) -> Estimate:
        """Return the health and the threat that the fighter seems to have."""
        estimate = self._estimates.get(fighter.name)
        if estimate is None:
            estimate = self._estimates[fighter.name] = self._make_estimate(fighter)
        return estimate

    def _make_estimate(self, fighter: FighterT) -> Estimate:
        fight = self._fight
        is_ally = fighter.side == self._judge.side
        knows_sheet = is_ally or visibility.is_sheet_open(fight, fighter, visibility.PUBLIC)
        threat = self._threat_of(fighter) if knows_sheet else self._own_threat
        if not fighter.life or visibility.sees_health(fight, fighter.side, visibility.PUBLIC):
            return Estimate(fighter.life, threat)
        if is_ally:
            least, most = visibility.health_band(fighter)
            life = fighter.max_life * (least + most) / 2
        else:
            life = self._guess_life(fighter)
        return Estimate(max(1, round(life)), threat)

    def _guess_life(self, foe: FighterT) -> float:
        """Guess a foe's health from the damage that it was seen to take, and from the word for its health."""
        assumed_maximum = self._judge.max_life * _ASSUMED_TOUGHNESS
        least, most = visibility.public_health_band(self._fight, foe)
        if least == 1:
            return assumed_maximum
        if not foe.taken:
            return assumed_maximum * most
        margin = (most - least) * _BAND_MARGIN
        share = max(1 - foe.taken / assumed_maximum, least + margin)
        if most < 1:
            share = min(share, most - margin)
        return foe.taken * share / (1 - share)

    def harm(self, target: FighterT, odds: Odds) -> float:
        """Return the worth that the target can expect to lose to an attack with these odds."""
        life, threat = self.estimate(target)
        # The law is for a slow wearing down. One who falls also loses its very next blow.
        return sqrt(threat) * _root_lost(odds, life) + odds.fell * self.damage_worth(threat)

    def healing(self, ally: FighterT, amount: float) -> float:
        """Return the worth that an ally gains by being healed this much."""
        life, threat = self.estimate(ally)
        return sqrt(threat) * (sqrt(min(ally.max_life, life + max(0, amount))) - sqrt(life))

    def damage_worth(self, damage: float) -> float:
        """Return the worth of some damage that is dealt to nobody in particular, who is taken to be like the judge."""
        return damage * self._point_worth

    def round_worth(self, fighter: FighterT) -> float:
        """Return the worth of one round of the fighter's attacks, which is what it loses by being held for one."""
        return self.damage_worth(self.estimate(fighter).threat)
