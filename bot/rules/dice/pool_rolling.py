"""Throws a pool of dice and applies its modifiers, from left to right.

Two lists follow a pool through its modifiers. `all_dice` holds every die that was thrown, for showing to the user.
`active` holds the dice that still count, because they have been neither dropped nor rerolled.
"""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import TypeAlias

from bot.rules.dice import limits
from bot.rules.dice.source import Dice
from bot.rules.dice.tree import DRN, FUDGE, Clamp, Explode, Keep, Pool, Reroll
from bot.rules.refusal import Refusal

_get_value = attrgetter("value")


class Die:
    """One thrown die, and what the modifiers did to it. It landed on `face`, and counts as `value`."""

    # Class defaults keep the usual die cheap to make.
    dropped = False
    rerolled = False
    exploded = False
    counted = False  # it was a success for `cs`
    chain: list[int] | None = None  # every face of a die that was rolled again and added up: a drn, or with `!!`

    def __init__(self, face: int) -> None:
        self.face = face
        self.value = face


# A pool's total and its dice. For speed, dice with no modifiers are only their faces.
RolledPool: TypeAlias = tuple[int, list[int] | list[Die]]


def roll_pool(pool: Pool, dice: Dice, max_faces: int) -> RolledPool:
    """Throw a pool, and return its total and its dice.

    `max_faces` is how long `dice.faces` may grow before the roll is refused for throwing too many dice.
    """
    if len(dice.faces) + pool.count > max_faces:
        raise Refusal(limits.TOO_MANY_DICE)
    if pool.kind == DRN:
        return _apply_modifiers(pool, _roll_drn_dice(pool, dice, max_faces), dice, max_faces)
    is_fudge = pool.kind == FUDGE
    # For the usual few dice, this loop is quicker than a comprehension.
    faces = []
    for _ in range(pool.count):
        faces.append(dice.fudge() if is_fudge else dice.roll(pool.sides))
    if pool.modifiers:
        return _apply_modifiers(pool, list(map(Die, faces)), dice, max_faces)
    return sum(faces), faces


def _apply_modifiers(pool: Pool, all_dice: list[Die], dice: Dice, max_faces: int) -> RolledPool:
    active = all_dice.copy()
    for modifier in pool.modifiers:
        if isinstance(modifier, Keep):
            active = _keep(modifier, active)
        elif isinstance(modifier, Explode):
            _explode(modifier, active, all_dice, partial(_roll_face, pool, dice, max_faces))
        elif isinstance(modifier, Reroll):
            active = _reroll(modifier, active, all_dice, partial(_roll_face, pool, dice, max_faces))
        elif isinstance(modifier, Clamp):
            _clamp(modifier, active)
        else:  # CountSuccesses, which is always the last modifier
            for die in active:
                die.counted = die.value in modifier.on
            return len([die for die in active if die.counted]), all_dice
    total = 0
    for die in active:
        total += die.value
    return total, all_dice


def _roll_face(pool: Pool, dice: Dice, max_faces: int) -> int:
    """Roll one more die of the pool's kind, or refuse if that would pass the limit on dice."""
    if len(dice.faces) >= max_faces:
        raise Refusal(limits.TOO_MANY_DICE)
    return dice.fudge() if pool.kind == FUDGE else dice.roll(pool.sides)


def _roll_drn_dice(pool: Pool, dice: Dice, max_faces: int) -> list[Die]:
    """Roll open-ended dice. Each one finishes before the next begins."""
    all_dice = []
    for _ in range(pool.count):
        face = _roll_face(pool, dice, max_faces)
        die = Die(face)
        all_dice.append(die)
        if face == 6:
            die.exploded = True
            die.chain = [face]
            while face == 6:
                face = _roll_face(pool, dice, max_faces)
                die.chain.append(face)
                die.value += face - 1  # the 6 before this face counts only 5
    return all_dice


def _keep(keep: Keep, active: list[Die]) -> list[Die]:
    """Mark the dice that are dropped, and return the rest in the order in which they were thrown."""
    start, stop = keep.kept_range(len(active))
    kept_count = stop - start
    if kept_count == len(active):
        return active
    ranked = sorted(active, key=_get_value)
    for die in ranked[:start] + ranked[stop:]:
        die.dropped = True
    if kept_count <= 1:  # there is no order to restore
        return ranked[start:stop]
    return [die for die in active if not die.dropped]


def _clamp(clamp: Clamp, active: list[Die]) -> None:
    # Calling `clamp.apply` for each die would be several times slower on a pool of thousands.
    bound = clamp.bound
    if clamp.at_least:
        for die in active:
            if die.value < bound:
                die.value = bound
    else:
        for die in active:
            if die.value > bound:
                die.value = bound


def _explode(explode: Explode, active: list[Die], all_dice: list[Die], roll_face: Callable[[], int]) -> None:
    """Roll an extra die for each die that explodes. Unless they compound, the extra dice are added to both lists."""
    queue = [die for die in active if explode.matches(die.value)]
    # The queue grows during the loop, so that extra dice come in the order in which they were earned.
    for exploding_die in queue:
        exploding_die.exploded = True
        face = roll_face()
        if explode.compound:
            die = exploding_die
            if die.chain is None:
                die.chain = [die.face]
            die.chain.append(face)
            die.value += face - explode.penalty
        else:
            die = Die(face)
            die.value -= explode.penalty
            active.append(die)
            all_dice.append(die)
        if explode.matches(face):
            queue.append(die)


def _reroll(reroll: Reroll, active: list[Die], all_dice: list[Die], roll_face: Callable[[], int]) -> list[Die]:
    """Replace each matching die with a new one at the end of the pool, and return the dice that still count."""
    queue = [die for die in active if die.value in reroll.on]
    if not queue:
        return active
    # The queue grows during the loop whenever a new die has to be rerolled as well.
    for old_die in queue:
        old_die.rerolled = True
        new_die = Die(roll_face())
        active.append(new_die)
        all_dice.append(new_die)
        if not reroll.once and new_die.value in reroll.on:
            queue.append(new_die)
    return [die for die in active if not die.rerolled]
