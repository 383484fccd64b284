"""The DRN, an open-ended d6: a 6 counts 5 and is rolled again, for as long as sixes keep coming."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb

from bot.rules.dice.source import Dice


def drn(dice: Dice, count: int = 1) -> tuple[int, tuple[int, ...]]:
    """Roll `count` open-ended dice, and return their total and every face that came up.

    Each die finishes before the next begins, so the faces (6, 2, 3) are one die worth 7 and another worth 3.
    """
    faces = []
    total = 0
    unfinished = count
    while unfinished > 0:
        face = dice.roll(6)
        faces.append(face)
        if face == 6:
            total += 5
        else:
            total += face
            unfinished -= 1
    return total, tuple(faces)


def chain(faces: Sequence[int]) -> str:
    """Return the working for the faces that `drn` gave: `3`, `6 → 6 → 2 = 12`, or for two dice `(6 → 2) + 3 = 10`."""
    if len(faces) < 2:
        return "".join(map(str, faces))
    dice = _split_into_dice(faces)
    terms = []
    for die in dice:
        term = " → ".join(map(str, die))
        needs_brackets = len(die) > 1 and len(dice) > 1
        terms.append(f"({term})" if needs_brackets else term)
    total = sum(min(face, 5) for face in faces)
    return f"{' + '.join(terms)} = {total}"


def _split_into_dice(faces: Sequence[int]) -> list[list[int]]:
    """Group faces by the die that they belong to. A face that follows a 6 belongs to the same die."""
    dice: list[list[int]] = []
    follows_six = False
    for face in faces:
        if follows_six:
            dice[-1].append(face)
        else:
            dice.append([face])
        follows_six = face == 6
    return dice


@lru_cache(maxsize=16)
def drn_chances(count: int = 1) -> dict[int, float]:
    """Return the chance of each total of `count` open-ended dice, short of a tail below 1e-15.

    The dict is cached and shared, so do not change it.
    """
    # The dice end on `count` faces from 1 to 5, and each 6 along the way adds 5. The two parts are independent.
    final_face_chances = _d5_sum_chances(count)
    chances: dict[int, float] = {}
    sixes = 0
    sixes_chance = (5 / 6) ** count
    while sixes < count or sixes_chance > 1e-16:
        for final_faces_total, chance in final_face_chances.items():
            total = final_faces_total + 5 * sixes
            chances[total] = chances.get(total, 0) + sixes_chance * chance
        sixes += 1
        # The number of sixes before `count` other faces have come up has a negative binomial distribution.
        sixes_chance = comb(count + sixes - 1, sixes) * 5**count / 6 ** (count + sixes)
    return chances


def _d5_sum_chances(count: int) -> dict[int, float]:
    """Return the chance of each total of `count` dice with faces from 1 to 5."""
    chances = {0: 1.0}
    for _ in range(count):
        totals = range(min(chances) + 1, max(chances) + 6)
        chances = {total: sum(chances.get(total - face, 0) for face in range(1, 6)) / 5 for total in totals}
    return chances
