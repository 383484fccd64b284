"""A check is a value plus a DRN. What it must reach is for the DN to say."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.rules import names
from bot.rules.dice import Dice, drn
from bot.rules.drn import values
from bot.rules.drn.gear import SCORES
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.events import Event
from bot.rules.parsing import normalize_key

_CHECKED = tuple(stat.title() for stat in (*SCORES, "protection"))


class Throw(NamedTuple):
    """Any roll of the game. An event stores it as a list."""

    parts: values.Parts
    faces: tuple[int, ...]
    total: int


def throw(fight: DrnFight, parts: values.Parts, dice: Dice) -> Throw:
    rolled, faces = drn(dice, int(fight.options["drn_dice"]))
    return Throw(parts, faces, values.total(parts) + rolled)


def checkable(fighter: DrnFighter) -> Sequence[str]:
    return _CHECKED


def roll(fight: DrnFight, fighter: DrnFighter, text: str, modifier: int, dice: Dice) -> Throw:
    stat = (names.find_exact(normalize_key(text), _CHECKED) or names.resolve(text, _CHECKED, "value to check")).lower()
    parts = values.defense_parts(fight, fighter) if stat == "defense" else values.parts(fighter, stat)
    parts += [(modifier, "modifier")] if modifier else []
    return throw(fight, parts, dice)


def check(fight: DrnFight, fighter: DrnFighter, capability: str, modifier: int, dice: Dice) -> Event:
    return Event("check", fighter.name, facts={"throw": roll(fight, fighter, capability, modifier, dice)})
