"""Rolling a value plus a DRN. A check is one such roll on its own, and what it must reach is for the DN to say."""

from collections.abc import Sequence

from bot.rules import names
from bot.rules.api import CheckResult
from bot.rules.dice import Dice, drn
from bot.rules.drn import events, values
from bot.rules.drn.events import Throw
from bot.rules.drn.gear import ABILITIES
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.events import Term
from bot.rules.models import Library
from bot.rules.parsing import normalize_key

_CHECK_NAMES = tuple(stat.title() for stat in (*ABILITIES, "protection"))
_ORDINARY_VALUE = 10
_AVERAGE_DRN = 4  # of one die


def roll_drn(fight: DrnFight, terms: list[Term], dice: Dice) -> Throw:
    """Roll a DRN, of as many dice as the switch `drn_dice` says, and add it to the terms."""
    rolled, faces = drn(dice, int(fight.options["drn_dice"]))
    return Throw(terms, faces, values.total(terms) + rolled)


def check_names(fighter: DrnFighter) -> Sequence[str]:
    """Return the values that can be checked, which are the same for every fighter."""
    return _CHECK_NAMES


def _parse_check_name(text: str) -> str:
    # Normalizing the text lets "defence" through.
    name = names.find_exact(normalize_key(text), _CHECK_NAMES) or names.resolve(text, _CHECK_NAMES, "value to check")
    return name.lower()


def roll_check(fight: DrnFight, fighter: DrnFighter, name: str, modifier: int, dice: Dice) -> events.ValueChecked:
    """Roll the value that `name` means, plus the modifier and a DRN. The event is returned, and not emitted."""
    terms = values.effective_terms(fight, fighter, _parse_check_name(name))
    if modifier:
        terms.append((modifier, "modifier"))
    return events.ValueChecked(who=fighter.name, throw=roll_drn(fight, terms, dice))


def parse_check(name: str, library: Library) -> str:
    """Return the title of the value that was typed."""
    return _parse_check_name(name).title()


def usual_check_total(fight: DrnFight) -> int:
    """Return what an ordinary value makes on average: 14, or 18 with two dice."""
    return _ORDINARY_VALUE + _AVERAGE_DRN * int(fight.options["drn_dice"])


def judge_check(
    fight: DrnFight, fighter: DrnFighter, name: str, modifier: int, against: int, dice: Dice
) -> CheckResult:
    """Roll a check, which passes if its total reaches `against`, or `usual_check_total` if that is 0."""
    needed = against or usual_check_total(fight)
    event = roll_check(fight, fighter, name, modifier, dice)
    return CheckResult(event, event.throw.total >= needed, event.throw.total, needed)
