"""A check is a value plus a DRN. What it must reach is for the DN to say."""

from collections.abc import Sequence
from typing import Any

from bot.rules import names
from bot.rules.dice import Dice, drn
from bot.rules.drn import values
from bot.rules.drn.gear import SCORES
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.events import Event
from bot.rules.forms import key_of

_CHECKED = tuple(stat.title() for stat in (*SCORES, "protection"))


def checkable(fighter: DrnFighter) -> Sequence[str]:
    return _CHECKED


def roll(fight: DrnFight, fighter: DrnFighter, text: str, modifier: int, dice: Dice) -> dict[str, Any]:
    stat = (names.match(key_of(text), _CHECKED) or names.pick(text, _CHECKED, "value to check")).lower()
    parts = values.defense_parts(fight, fighter) if stat == "defense" else values.parts(fighter, stat)
    parts += [(modifier, "modifier")] if modifier else []
    rolled, faces = drn(dice, int(fight.options["drn_dice"]))
    return {"parts": parts, "faces": faces, "total": values.total(parts) + rolled}


def check(fight: DrnFight, fighter: DrnFighter, capability: str, modifier: int, dice: Dice) -> Event:
    return Event("check", fighter.name, facts=roll(fight, fighter, capability, modifier, dice))
