"""A check is a value plus a DRN. What it must reach is for the DN to say."""

from collections.abc import Sequence

from bot.rules import names
from bot.rules.dice import Dice, drn
from bot.rules.drn import events, values
from bot.rules.drn.events import Throw
from bot.rules.drn.gear import SCORES
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.events import Event
from bot.rules.parsing import normalize_key

_CHECKED = tuple(stat.title() for stat in (*SCORES, "protection"))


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


def check(fight: DrnFight, fighter: DrnFighter, name: str, modifier: int, dice: Dice) -> Event:
    return events.ValueChecked(who=fighter.name, throw=roll(fight, fighter, name, modifier, dice))
