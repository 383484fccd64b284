"""Where faces come from: first the ones rolled by hand, then the random source that was handed in."""

import re
from collections.abc import Callable, Sequence

from bot.rules.refusal import Refusal
from bot.rules.text import plain_punctuation, truncate

# Given n, a whole number from 0 to n − 1.
Below = Callable[[int], int]


class Dice:
    def __init__(self, below: Below, rolled: Sequence[int] = ()) -> None:
        self.below = below
        self.faces: list[int] = []
        self.by_hand = 0  # how many of the faces were rolled by hand
        self._waiting = list(reversed(rolled))

    def give(self, rolled: Sequence[int]) -> None:
        """Use these faces next."""
        self._waiting = list(reversed(rolled))

    def roll(self, sides: int) -> int:
        if self._waiting:
            face = self._waiting.pop()
            if not 1 <= face <= sides:
                raise Refusal(
                    f"Face {self.by_hand + 1} in rolled is {face}, but that die is a d{sides}. "
                    "Give the faces in the order that the dice are thrown."
                )
            self.by_hand += 1
        else:
            face = self.below(sides) + 1
        self.faces.append(face)
        return face

    def fudge(self) -> int:
        """A Fudge die: −1, 0 or 1, by hand and in `faces` alike."""
        if self._waiting:
            face = self._waiting.pop()
            if not -1 <= face <= 1:
                raise Refusal(
                    f"Face {self.by_hand + 1} in rolled is {face}, but that die is a Fudge die. Write -1, 0 or 1."
                )
            self.by_hand += 1
        else:
            face = self.below(3) - 1
        self.faces.append(face)
        return face

    def finish(self) -> None:
        """Refuse faces that no die used."""
        if self._waiting:
            left = truncate(" ".join(map(str, reversed(self._waiting))), 60)
            raise Refusal(f"This used {self.by_hand} of the faces in rolled, and {left} was left over. Leave that out.")


def read_faces(text: str | None) -> tuple[int, ...]:
    """The faces in `14 3 4`, `14, 3, 4` or `14; 3 4`."""
    words = [w for w in re.split(r"[\s,;\"'\[\]()]+", plain_punctuation(text or "")) if w]
    for word in words:
        if not re.fullmatch(r"[+-]?\d{1,7}", word):
            raise Refusal(f"“{truncate(word, 20)}” in rolled is not a face. Write whole numbers, such as 14 3 4.")
    return tuple(map(int, words))
