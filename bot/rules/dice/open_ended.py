"""The DRN: a d6 on which a 6 counts 5 and is rolled again."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb

from bot.rules.dice.source import Dice


def drn(dice: Dice, count: int = 1) -> tuple[int, tuple[int, ...]]:
    """The total and the faces of `count` dice. Each finishes before the next begins."""
    faces = []
    total = 0
    while count > 0:
        face = dice.roll(6)
        faces.append(face)
        if face == 6:
            total += 5
        else:
            total += face
            count -= 1
    return total, tuple(faces)


def chain(faces: Sequence[int]) -> str:
    """`3`, `6 → 6 → 2 = 12`, or for two dice `(6 → 2) + 3 = 10`."""
    if len(faces) < 2:
        return "".join(map(str, faces))
    dice: list[list[str]] = [[]]
    for face in faces:
        dice[-1].append(str(face))
        if face != 6:
            dice.append([])
    dice = [die for die in dice if die]
    shown = [f"({' → '.join(die)})" if len(die) > 1 and len(dice) > 1 else " → ".join(die) for die in dice]
    return f"{' + '.join(shown)} = {sum(min(face, 5) for face in faces)}"


@lru_cache(maxsize=16)
def drn_chances(count: int = 1) -> dict[int, float]:
    """The chance of each total, short of a tail below 1e-15. The dict is shared: do not change it."""
    # The dice end on `count` faces from 1 to 5, and each 6 along the way adds 5.
    endings = {0: 1.0}
    for _ in range(count):
        low, high = min(endings) + 1, max(endings) + 5
        endings = {n: sum(endings.get(n - face, 0) for face in range(1, 6)) / 5 for n in range(low, high + 1)}
    chances: dict[int, float] = {}
    sixes, weight = 0, (5 / 6) ** count
    while sixes < count or weight > 1e-16:
        for total, chance in endings.items():
            chances[total + 5 * sixes] = chances.get(total + 5 * sixes, 0) + weight * chance
        sixes += 1
        weight = comb(count + sixes - 1, sixes) * 5**count / 6 ** (count + sixes)
    return chances
