"""The odds of an area as one viewer may know them, and in words."""

from dataclasses import replace

from bot.rules import visibility
from bot.rules.api import AnyFight, Chances, TargetChances
from bot.rules.text import percent

# A menu gives an option 100 characters, in which the cost of a spell has to fit too.
_MAX_LENGTH = 86
_MAX_NAMED = 12


def as_known_to(fight: AnyFight, odds: Chances, viewer: int) -> Chances:
    """Return the odds without the chance to fell anyone whose health the viewer may not see."""
    caught = [
        each if visibility.sees_health(fight, fight.fighters[each.name].side, viewer) else replace(each, fell=None)
        for each in odds.caught or ()
    ]
    return replace(odds, caught=tuple(caught))


def describe(odds: Chances) -> str:
    """Write who is caught, with as much of the odds for each as fits under an option of a menu.

    An example is `70% to hit · ⚠ friend Aria (5.6 damage), Goblin (9.1)`. Those on the wrong side come first, so they
    are the last to be left out.
    """
    caught = sorted(odds.caught or (), key=lambda each: not each.is_unwanted)
    chances = {percent(each.hit) for each in caught} or {percent(odds.hit)}
    heading = [f"⚠ {odds.warning}"] if odds.warning else []
    if len(chances) == 1:
        heading.append(f"{min(chances)} to {'work' if odds.damage is None else 'hit'}")
    if not caught:
        return " · ".join([*heading, "catches nobody in sight"])

    def write(named: int, with_figures: int, *, with_fell: bool = False) -> str:
        """Write the first `named` of those who are caught, the first `with_figures` of them with their odds."""
        parts = []
        for index, each in enumerate(caught[:named]):
            figures = _figures(each, is_first=index == 0, with_hit=len(chances) > 1, with_fell=with_fell)
            parts.append(f"{_name(each)} ({figures})" if figures and index < with_figures else _name(each))
        if left_out := caught[named:]:
            unwanted = sum(each.is_unwanted for each in left_out)
            parts.append(f"{len(left_out)} more (⚠ {unwanted})" if unwanted else f"{len(left_out)} more")
        return " · ".join([*heading, ", ".join(parts)])

    # The figures give way first, and then the names.
    most = min(len(caught), _MAX_NAMED)
    text = write(most, most, with_fell=True)
    shorter_forms = [(most, count) for count in range(most, 0, -1)] + [(count, 1) for count in range(most - 1, 0, -1)]
    for named, with_figures in shorter_forms:
        if len(text) <= _MAX_LENGTH:
            break
        text = write(named, with_figures)
    return text


def _name(odds: TargetChances) -> str:
    if not odds.is_unwanted:
        return odds.name
    return f"⚠ friend {odds.name}" if odds.is_friend else f"⚠ foe {odds.name}"


def _figures(odds: TargetChances, *, is_first: bool, with_hit: bool, with_fell: bool) -> str:
    """Write one fighter's odds. Only the first in a list says what its figures are."""
    figures = []
    if with_hit:
        figures.append(percent(odds.hit) + (" to hit" if is_first else ""))
    if odds.damage is not None:
        figures.append(f"{odds.damage:.1f}" + (" damage" if is_first else ""))
    if with_fell and odds.fell:
        figures.append(f"{percent(odds.fell)} to fell")
    return ", ".join(figures)
