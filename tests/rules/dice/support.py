import random

import pytest

from bot.rules.dice import Dice, roll
from bot.rules.refusal import Refusal


def seeded(seed=1):
    return Dice(random.Random(seed).randrange)


def no_more(sides):
    raise AssertionError(f"an unexpected d{sides} was thrown")


def by_hand(text, *faces, macros=None):
    """Rolls with exactly these faces."""
    dice = Dice(no_more, faces)
    rolls = roll(text, dice, macros or {})
    dice.finish()
    return rolls


def refusal(call, *arguments):
    with pytest.raises(Refusal) as caught:
        call(*arguments)
    return caught.value
