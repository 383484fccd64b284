"""The weighing behind the tactic `cunning`, which every rule system can share.

A *means* is one thing that a fighter can spend its round on: a weapon with an option, a spell, a potion. A *turn* is a
means, a target, and the walk that it takes to get in range. Each turn's gain comes from the exact odds, in the units of
`appraisal.py`, and counts for less with each round that must pass first. A rule system subclasses `Weigher` to list the
means and give their odds, and makes commands of the best turns.

Nothing is remembered from one command to the next. A fighter that has moved weighs again from where it stands.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from math import ceil
from typing import Any, Generic, NamedTuple, TypeVar

from bot.rules.api import AnyFight, FightT, Movement
from bot.rules.commands import Move
from bot.rules.common import areas, effects, moving, tactics
from bot.rules.common.appraisal import Appraisal, Odds
from bot.rules.common.areas import Blast
from bot.rules.common.effects import Aftereffects
from bot.rules.dice import damage
from bot.rules.grid.hexes import NEIGHBOURS, Hex, distance
from bot.rules.grid.walking import NO_WAY
from bot.rules.state import Fighter, FighterT

# The shortlists, which bound the work of one decision however large the fight and the sheet are.
_MAX_MEANS = 10
_MAX_AREA_MEANS = 2
_MAX_AIMS = 4
_MAX_OPPONENTS = 5
_MAX_ALLIES = 4
_MAX_LATER_TARGETS = 3  # for a means that cannot be used in this round
_MAX_PATH_SEARCHES = 3
_MAX_CACHED_KITS = 256

# What a gain is multiplied by for each round that must pass first, and for each step, which also keeps a side together.
_PER_ROUND = 0.4
_PER_STEP = 0.98
# The same for one who fights from afar, whom each step takes nearer to harm.
_PER_STEP_FROM_THE_REAR = 0.85
_MAX_STEPS_COUNTED = 12
# A turn that others stand in the way of counts as this many rounds off.
_BLOCKED_ROUNDS = 4
# An attack that is still to come counts for this much more for each ally that stands next to its target already.
_PER_ALLY_ENGAGED = 0.25
# Healing counts for less than harm, since a wound matters only if its bearer is struck again.
_HEALING_WEIGHT = 0.7
# Harm to a friend counts for more than the same harm to an opponent.
_FRIEND_WEIGHT = 1.5
# What a condition or a modifier counts for when no ally stands.
_ALONE_WEIGHT = 0.5
# No effect is counted on for more rounds than this.
_MAX_EFFECT_ROUNDS = 3
# The share of a fighter's round that a condition, and a point of a value, are worth if the rule system does not say.
_OTHER_CONDITION_WEIGHT = 0.1
_OTHER_STAT_WEIGHT = 0.02
# In one round of this many a fighter only attacks or heals, so that two cunning sides never wait each other out.
_PRESSING_INTERVAL = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Means:
    """One thing that a fighter can spend its round on. A rule system subclasses this to add what its odds need."""

    name: str  # of the weapon, the spell or the potion
    min_range: int = 0
    max_range: int = 1
    blast: Blast | None = None  # if it catches an area
    helps: bool = False  # it is for an ally
    power: float = 0  # the damage that it can be expected to do to an ordinary opponent in a round
    healing: float = 0  # the mean
    treats: bool = False  # it ends the conditions that hurt, such as burning
    leaves: Aftereffects | None = None  # a condition or a modifier
    is_plain: bool = False  # it takes only one of a fighter's several attacks
    thrift: float = 1  # what its gain is multiplied by, for whatever it uses up


MeansT = TypeVar("MeansT", bound=Means)


class Kit(NamedTuple, Generic[MeansT]):
    """All the means on a fighter's sheet, whether or not they are ready, and the threat that they make it."""

    means: list[MeansT]
    threat: float


class Timing(NamedTuple):
    """When a means can first be used."""

    wait: int  # in rounds; 0 is this one
    movement: int  # how much the fighter can spend on moving before then


class Turn(NamedTuple, Generic[MeansT, FighterT]):
    """A means with its target, and what it gains."""

    gain: float  # before anything is taken off for waiting
    means: MeansT
    target: FighterT
    aim: str  # what the command takes as its target, which for an area may be a hex
    walk: int  # the movement that it takes to get in range
    wait: int  # the rounds that must pass first


# Each entry keeps the sheet and the switches alive, so that the ids in its key cannot be used again.
_kits: dict[tuple[object, ...], tuple[Kit[Any], object, object]] = {}


def cached_kit(
    fight: FightT, fighter: FighterT, build: Callable[[FightT, FighterT], Kit[MeansT]], *state: object
) -> Kit[MeansT]:
    """Return what `build` does. That may depend only on the sheet, items, modifiers, switches and `state`."""
    # Sheets and switches are never changed in place, and comparing them by value would take longer than building.
    key = (id(fighter.sheet), id(fight.options), *state)
    if fighter.modifiers:
        key += tuple([(modifier.stat, modifier.amount) for modifier in fighter.modifiers])
    if fighter.belongings.items:
        key += tuple([item.definition for item in fighter.belongings.items])
    entry = _kits.get(key)
    if entry is None:
        if len(_kits) >= _MAX_CACHED_KITS:
            _kits.clear()
        entry = _kits[key] = (build(fight, fighter), fighter.sheet, fight.options)
    return entry[0]


def is_pressing(fight: AnyFight) -> bool:
    """Whether this is a round in which cunning fighters neither hang back nor merely hinder."""
    return fight.round % _PRESSING_INTERVAL == 0


def effects_of(after: Aftereffects) -> Aftereffects | None:
    """Return a weapon's or a spell's aftereffects as `Means.leaves` holds them, which is None if there are none."""
    return after if after.condition or (after.stat and after.amount) else None


def _shortlist(ready: list[MeansT]) -> list[MeansT]:
    """Return a few of these, taking by turns the best for melee, afar, an area, healing, and the rest."""
    if len(ready) <= _MAX_AREA_MEANS:
        return ready
    if len(ready) <= _MAX_MEANS and sum([means.blast is not None for means in ready]) <= _MAX_AREA_MEANS:
        return ready
    ranks: dict[MeansT, int] = {}
    counts: Counter[object] = Counter()
    for means in sorted(ready, key=lambda means: means.power + means.healing, reverse=True):
        kind = "area" if means.blast else (means.max_range > 1, means.healing > 0, means.power > 0)
        counts[kind] += 1
        if not means.blast or counts[kind] <= _MAX_AREA_MEANS:
            ranks[means] = counts[kind]
    return sorted(ranks, key=lambda means: ranks[means])[:_MAX_MEANS]


class Weigher(ABC, Generic[FightT, FighterT, MeansT]):
    """Weighs the turns that are open to one fighter just now. It reads only fighters that are in sight."""

    # The share of its attacks that a fighter loses to each condition.
    condition_weights: Mapping[str, float] = {}
    # The share of a fighter's round that one point of each value is worth.
    stat_weights: Mapping[str, float] = {}

    def __init__(self, fight: FightT, fighter: FighterT, movement: Movement, speed: int) -> None:
        """`movement` is what the fighter can do now, and `speed` is what it can spend in a whole round."""
        self.fight = fight
        self.fighter = fighter
        self.movement = movement
        self.speed = speed
        self.appraisal = Appraisal(fight, fighter, self.threat_of)
        self._walks = tactics.walking_costs(fight, fighter, movement)
        self.opponents = self._nearest(fight.opponents(fighter), _MAX_OPPONENTS)
        self.allies: list[FighterT] = fight.allies(fighter)
        self._gains: dict[tuple[MeansT, str], float] = {}
        self._engaged: list[Hex] | None = None  # each hex next to another ally, once for each such ally
        self.means = _shortlist(self.ready_means())

    # What a rule system provides

    @abstractmethod
    def threat_of(self, fighter: FighterT) -> float:
        """Return the damage that a fighter deals in a round to an ordinary opponent."""

    @abstractmethod
    def ready_means(self) -> list[MeansT]:
        """Return the fighter's means that are not used up, and that it can pay for."""

    @abstractmethod
    def timing(self, means: MeansT) -> Timing:
        """Return when the means can first be used."""

    @abstractmethod
    def odds(self, means: MeansT, target: FighterT, life: int) -> Odds:
        """Return the odds of the means against a target that seems to have this much health."""

    def attacks_left(self) -> int:
        """Return how many plain attacks the fighter can still make in its round."""
        return 1

    def drawback(self, means: MeansT, target: FighterT, odds: Odds) -> float:
        """Return the worth that the fighter can expect to lose by using the means."""
        return 0

    # The turns

    def turns_from_here(self, means: list[MeansT] | None = None) -> list[Turn[MeansT, FighterT]]:
        """Return the turns that need no walk and no wait, best first. `means` replaces the usual shortlist."""
        turns = self._turns(self.means if means is None else means, may_walk=False, max_wait=0)
        return sorted(turns, key=_value, reverse=True)

    def turns(self, *, this_round: bool = False) -> Iterator[Turn[MeansT, FighterT]]:
        """Yield the turns that gain something, best first. They may need a walk, and unless `this_round`, a wait.

        A walk is first judged by the terrain alone. The real path is searched for only when its turn comes out on top.
        """
        turns = self._turns(self.means, may_walk=True, max_wait=0 if this_round else NO_WAY)
        # Each entry holds the negated value, a tie-breaker, whether the walk is certain, and the turn.
        heap = [(-_value(turn), order, not turn.walk, turn) for order, turn in enumerate(turns)]
        heapify(heap)
        searches = 0
        while heap:
            _, order, is_certain, turn = heappop(heap)
            if is_certain:
                yield turn
                continue
            if searches < _MAX_PATH_SEARCHES:
                searches += 1
                turn = self._with_real_path(turn)
            else:
                turn = turn._replace(wait=turn.wait + 1)
            if not (this_round and turn.wait):
                heappush(heap, (-_value(turn), order, True, turn))

    def moves_for(self, turn: Turn[MeansT, FighterT]) -> Iterator[Move]:
        """Yield the moves to try that bring the turn's target into range, or as near to that as they can."""
        return tactics.into_range(self.fight, self.fighter, turn.target, turn.means.max_range, self.movement)

    def _turns(self, shortlist: list[MeansT], *, may_walk: bool, max_wait: int) -> list[Turn[MeansT, FighterT]]:
        """Return every turn on the shortlists that gains something. This is a forecast's hottest loop."""
        turns: list[Turn[MeansT, FighterT]] = []
        for means in shortlist:
            timing = self.timing(means)
            # A blessing is worth giving on the way, but is no reason to go anywhere or to stay.
            if timing.wait > max_wait or (may_walk and means.helps and not (means.healing or means.treats)):
                continue
            if means.blast:
                turns += self._area_turns(means, means.blast, timing.wait)
            turns += self._turns_with(means, timing, may_walk=may_walk, max_wait=max_wait)
        return turns

    def _turns_with(
        self, means: MeansT, timing: Timing, *, may_walk: bool, max_wait: int
    ) -> list[Turn[MeansT, FighterT]]:
        """Return the turns with one means. Of those that would come later than its first, only one is weighed."""
        turns: list[Turn[MeansT, FighterT]] = []
        factor = means.thrift * self.attacks_left() if means.is_plain else means.thrift
        for target in self._targets(means):
            walk = self._walk_into_range(means, target)
            if walk is None or (walk and not may_walk):
                continue
            wait = self._wait(timing, walk)
            if wait > max_wait:
                continue
            gain = self._gain_around(means, means.blast, target) if means.blast else self.gain(means, target)
            if gain <= 0:
                continue
            if may_walk and not means.helps:
                gain *= 1 + _PER_ALLY_ENGAGED * self._count_engaged(target)
            turns.append(Turn(gain * factor, means, target, target.name, walk, wait))
            if wait > turns[0].wait:
                max_wait = turns[0].wait
            elif wait and len(turns) == _MAX_LATER_TARGETS:
                max_wait = wait - 1
        return turns

    def _walk_into_range(self, means: Means, target: FighterT) -> int | None:
        """Return the least movement that could bring the target into range, or None if that is not to be weighed."""
        at = self.fighter.at
        steps = distance(at, target.at)
        if steps <= means.max_range and (steps <= 1 or self.fight.field.has_line_of_sight(at, target.at)):
            # Nobody backs away to shoot, and an area that is in range has been aimed with more care than this.
            return None if means.blast or steps < means.min_range else 0
        if not (self.speed and means.max_range):
            return None
        return max(1, self._walks[target.at] - (means.max_range - 1) * self.movement.plain)

    def _area_turns(self, means: MeansT, blast: Blast, wait: int) -> Iterator[Turn[MeansT, FighterT]]:
        """Yield the best few aims of an area from where the fighter stands."""
        for area in areas.aims(self.fight, self.fighter, blast)[:_MAX_AIMS]:
            gain = self._area_gain(means, area.caught) * means.thrift
            if gain > 0:
                yield Turn(gain, means, area.caught[0], area.aim, walk=0, wait=wait)

    def _wait(self, timing: Timing, walk: int) -> int:
        if walk <= timing.movement:
            return timing.wait
        return timing.wait + ceil((walk - timing.movement) / self.speed)

    def _with_real_path(self, turn: Turn[MeansT, FighterT]) -> Turn[MeansT, FighterT]:
        """Return the turn with the walk and the wait that it takes to get round the other fighters."""
        movement, field = self.movement, self.fight.field
        path = tactics.path_into_range(self.fight, self.fighter, turn.target, turn.means.max_range, movement)
        if path is None:
            return turn._replace(wait=turn.wait + _BLOCKED_ROUNDS)
        walk = moving.open_ground(field, self.fighter, movement).path_cost(path)
        return turn._replace(walk=walk, wait=self._wait(self.timing(turn.means), walk))

    # The targets

    def _nearest(self, others: Iterable[FighterT], count: int) -> list[FighterT]:
        """Return this many of the others, starting with the shortest walk. Nothing reaches those who are walled off."""
        walks = self._walks
        return sorted([other for other in others if walks[other.at] < NO_WAY], key=lambda other: walks[other.at])[
            :count
        ]

    def _targets(self, means: MeansT) -> list[FighterT]:
        if not means.helps:
            return self.opponents
        if means.treats:
            # A sufferer can treat itself. If its friends weighed that too, each would give up its attack for one job.
            return [self.fighter] if self.fighter.harms else []
        if means.healing:
            return self._nearest([ally for ally in self.allies if self.needs_healing(ally, means)], _MAX_ALLIES)
        return self._nearest([ally for ally in self.allies if ally.life], _MAX_ALLIES)

    def needs_healing(self, ally: FighterT, means: MeansT) -> bool:
        """Whether the ally is down to half its health, or seems to have lost all that the means would give back."""
        if ally.life == ally.max_life:
            return False
        wounds = ally.max_life - self.appraisal.estimate(ally).life
        return wounds >= min(means.healing, ally.max_life / 2)

    def _count_engaged(self, target: Fighter) -> int:
        """Count the other allies who stand next to the target."""
        if self._engaged is None:
            allies = [ally for ally in self.allies if ally.life and ally is not self.fighter]
            self._engaged = [at for ally in allies for at in NEIGHBOURS[ally.at]]
        return self._engaged.count(target.at)

    # The gains

    def gain(self, means: MeansT, target: FighterT) -> float:
        """Return the worth that the fighter's side can expect to gain by using the means on one fighter."""
        key = (means, target.name)
        gain = self._gains.get(key)
        if gain is None:
            gain = self._gains[key] = self._work_out_gain(means, target)
        return gain

    def _work_out_gain(self, means: MeansT, target: FighterT) -> float:
        appraisal = self.appraisal
        odds = self.odds(means, target, appraisal.estimate(target).life)
        if means.treats:
            harms = [(dice, target.conditions[condition]) for condition, dice in target.harms.items()]
            return _HEALING_WEIGHT * sum(self._lingering_harm(target, dice, rounds) for dice, rounds in harms)
        if means.healing:
            return odds.hit * appraisal.healing(target, means.healing) * _HEALING_WEIGHT
        gain = appraisal.harm(target, odds) - self.drawback(means, target, odds)
        if means.leaves and (odds.damage or not is_pressing(self.fight)):
            gain += (odds.hit - odds.fell) * self._effect_worth(means.leaves, target)
        return gain

    def _area_gain(self, means: MeansT, caught: list[FighterT]) -> float:
        """Return the gain from everyone whom an area catches. One that would help an opponent gains nothing."""
        side = self.fighter.side
        if means.helps:
            if any(other.side != side for other in caught):
                return 0
            return sum(
                self.gain(means, ally) for ally in caught if not means.healing or self.needs_healing(ally, means)
            )
        gains = [(self.gain(means, other), other.side == side) for other in caught]
        return sum(-_FRIEND_WEIGHT * gain if is_friend else gain for gain, is_friend in gains)

    def _gain_around(self, means: MeansT, blast: Blast, target: FighterT) -> float:
        """Return the gain from an area that is aimed at the target, once the fighter has walked into range."""
        others = [other for other in (*self.opponents, *self.allies) if other.life and other is not self.fighter]
        return self._area_gain(means, areas.within(self.fight.field, target.at, blast.radius, others))

    def _lingering_harm(self, target: FighterT, dice: str, rounds: int) -> float:
        """Return the worth that the target loses to a condition that does this damage each round."""
        total = max(0, damage(dice).mean) * _rounds_counted(rounds)
        fell = 1 if total >= self.appraisal.estimate(target).life else 0
        return self.appraisal.harm(target, Odds(1, total, fell))

    def _effect_worth(self, after: Aftereffects, target: FighterT) -> float:
        """Return what it is worth to give the target a condition, a modifier or both."""
        if tactics.is_under_spell(target, after.source, after.condition):
            return 0
        worth = 0.0
        share = abs(after.amount) * self.stat_weights.get(after.stat, _OTHER_STAT_WEIGHT)
        if dice := effects.harm_dice(after.condition, after.condition_damage):
            worth = self._lingering_harm(target, dice, after.duration)
        elif after.condition:
            share += self.condition_weights.get(after.condition, _OTHER_CONDITION_WEIGHT)
        rounds = max(0, _rounds_counted(after.duration) - self._rounds_until_fighting(target))
        # One who is alone gives up as much time as it takes from the target, and has no friend to use it.
        if not any(ally.life for ally in self.allies if ally is not self.fighter):
            share = min(1, share) * _ALONE_WEIGHT
        return worth + min(1, share) * rounds * self.appraisal.round_worth(target)

    def _rounds_until_fighting(self, target: FighterT) -> float:
        """Return roughly how much of an effect would run out while its bearer and its opponents are still apart."""
        if not self.opponents:
            return _MAX_EFFECT_ROUNDS
        others = self.opponents if target.side == self.fighter.side else [ally for ally in self.allies if ally.life]
        gap = min(distance(target.at, other.at) for other in others)
        return max(0, (gap - 1) / max(1, self.speed) - 1)


def _rounds_counted(duration: int) -> int:
    """Return for how many rounds to count on an effect. A duration of 0 means that it lasts."""
    return min(duration or _MAX_EFFECT_ROUNDS, _MAX_EFFECT_ROUNDS)


def _value(turn: Turn[Any, Any]) -> float:
    """Return a turn's gain, less what its wait and its walk take off."""
    means = turn.means
    per_step = _PER_STEP_FROM_THE_REAR if means.max_range > 1 and not means.helps else _PER_STEP
    return turn.gain * _PER_ROUND**turn.wait * per_step ** min(turn.walk, _MAX_STEPS_COUNTED)
