"""Exact chances for what a fighter is about to do."""

from collections import defaultdict
from functools import cache

from bot.rules.api import Chances
from bot.rules.commands import Act, Cast, Strike
from bot.rules.dice import drn_chances
from bot.rules.drn import action_budget, attack, magic, strike, values
from bot.rules.drn.attack import Blow
from bot.rules.drn.state import FATIGUE_LIMIT, DrnFight, DrnFighter
from bot.rules.grid.hexes import distance
from bot.rules.targets import find_target


@cache
def _margins(count: int) -> dict[int, float]:
    """By how much one DRN exceeds another."""
    found: dict[int, float] = defaultdict(float)
    for mine, p in drn_chances(count).items():
        for theirs, q in drn_chances(count).items():
            found[mine - theirs] += p * q
    return dict(found)


def _at_least(spread: dict[int, float], least: int) -> float:
    return min(1.0, sum(p for amount, p in spread.items() if amount >= least))


def _warning(fight: DrnFight, fighter: DrnFighter, cost: int) -> str:
    after = fighter.fatigue + cost
    if after > FATIGUE_LIMIT:
        return f"will fail: fatigue would be {after}"
    return f"passes out at fatigue {after}" if after == FATIGUE_LIMIT and fight.options["pass_out"] else ""


def _of_blow(fight: DrnFight, fighter: DrnFighter, target: DrnFighter, blow: Blow) -> Chances:
    warning = _warning(fight, fighter, blow.fatigue)
    if attack.would_fail(fighter, blow.fatigue):
        return Chances(0, 0, 0, warning)
    count = int(fight.options["drn_dice"])
    margins = _margins(count)
    hit = _at_least(margins, values.defense(fight, target) - values.total(blow.attack) + 1)
    if blow.kind != "melee":
        hit *= _at_least(drn_chances(count), distance(fighter.at, target.at) - values.value(fighter, "precision"))
    edge = values.total(blow.damage) - values.total(values.protection_parts(target))
    mean = sum(max(0, edge + margin) * p for margin, p in margins.items())
    return Chances(hit, hit * mean, hit * _at_least(margins, target.life - edge), warning)


def chances(fight: DrnFight, fighter: DrnFighter, command: Act) -> Chances | None:
    fighter = action_budget.on_its_turn(fight, fighter)
    if isinstance(command, Strike):
        target = find_target(fight, fighter, command.target)
        grip = strike.choose(fight, fighter, target, command)
        return _of_blow(fight, fighter, target, grip.blow(fighter, command.modifier))
    if not isinstance(command, Cast):
        return None
    spell = magic.read_spell(fighter, command.spell)
    if not spell.damage:
        return Chances(float(not attack.would_fail(fighter, spell.cost)), warning=_warning(fight, fighter, spell.cost))
    target = (
        find_target(fight, fighter, command.target) if command.target else magic.obvious_target(fight, fighter, spell)
    )
    return _of_blow(fight, fighter, target, attack.of_spell(fighter, spell, command.modifier))
