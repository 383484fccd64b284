"""Exact chances for what a fighter is about to do. They follow the steps of `attack.resolve`."""

from collections import defaultdict
from functools import cache, lru_cache

from bot.rules.api import Chances
from bot.rules.commands import Act, Cast, Strike
from bot.rules.common import areas
from bot.rules.dice import drn_chances
from bot.rules.drn import action_budget, attack, fatigue, grips, magic, strike, values
from bot.rules.drn.area_attacks import DrnArea
from bot.rules.drn.attack import Blow
from bot.rules.drn.state import FATIGUE_LIMIT, DrnFight, DrnFighter
from bot.rules.grid.hexes import Hex, distance
from bot.rules.targets import find_target


def chances(fight: DrnFight, fighter: DrnFighter, command: Act) -> Chances | None:
    """Return the odds of a strike or a spell that is known to be legal. Other commands have none."""
    # A hidden fighter's turn starts only when it acts, and it recovers some fatigue then.
    fighter = action_budget.as_on_its_turn(fight, fighter)
    if aimed := area(fight, fighter, command):
        return _area_chances(fight, fighter, command, aimed)
    if isinstance(command, Strike):
        target = find_target(fight, fighter, command.target)
        grip = grips.choose(fight, fighter, target, command)
        return _blow_chances(fight, fighter, target, grip.blow(fighter, command.modifier), target.at)
    if isinstance(command, Cast):
        return _spell_chances(fight, fighter, command)
    return None


def area(fight: DrnFight, fighter: DrnFighter, command: Act) -> DrnArea | None:
    """Return the area that an attack or a spell would catch, or None if it has no radius."""
    if isinstance(command, Cast):
        blast = magic.parse_spell(fighter, command.spell).blast
    elif isinstance(command, Strike) and (weapon := strike.area_weapon(fight, fighter, command)):
        blast = weapon.blast
    else:
        return None
    return areas.locate(fight, fighter, blast, command.target) if blast else None


def _area_chances(fight: DrnFight, fighter: DrnFighter, command: Act, aimed: DrnArea) -> Chances:
    if isinstance(command, Cast):
        spell = magic.parse_spell(fighter, command.spell)
        if not spell.damage:
            works = _spell_chances(fight, fighter, command)
            return areas.total_chances(fighter, aimed, works.hit, [works for _ in aimed.caught], works.warning)
        blow = attack.spell_blow(fighter, spell, command.modifier)
    else:
        assert isinstance(command, Strike)
        blow = attack.weapon_blow(fighter, fighter.sheet.weapons_by_name[aimed.blast.name], command.modifier, None)
    each = [_blow_chances(fight, fighter, target, blow, aimed.centre) for target in aimed.caught]
    arrives = 0.0 if fatigue.would_fail(fighter, blow.fatigue) else _aim_chance(fight, fighter, aimed.centre, blow)
    return areas.total_chances(fighter, aimed, arrives, each, _fatigue_warning(fight, fighter, blow.fatigue))


def _aim_chance(fight: DrnFight, attacker: DrnFighter, at: Hex, blow: Blow) -> float:
    """Return the chance that the blow does not fall short of this hex."""
    if not blow.needs_aim:
        return 1.0
    aim_needed = distance(attacker.at, at) - values.current(attacker, "precision")
    return _chance_of_at_least(drn_chances(int(fight.options["drn_dice"])), aim_needed)


def _spell_chances(fight: DrnFight, caster: DrnFighter, command: Cast) -> Chances:
    spell = magic.parse_spell(caster, command.spell)
    if not spell.damage:
        chance_to_work = 0.0 if fatigue.would_fail(caster, spell.cost) else 1.0
        return Chances(hit=chance_to_work, warning=_fatigue_warning(fight, caster, spell.cost))
    if command.target:
        target = find_target(fight, caster, command.target)
    else:
        target = magic.obvious_target(fight, caster, spell)
    return _blow_chances(fight, caster, target, attack.spell_blow(caster, spell, command.modifier), target.at)


def _blow_chances(fight: DrnFight, attacker: DrnFighter, target: DrnFighter, blow: Blow, aimed_at: Hex) -> Chances:
    warning = _fatigue_warning(fight, attacker, blow.fatigue)
    if fatigue.would_fail(attacker, blow.fatigue):
        return Chances(hit=0, damage=0, fell=0, warning=warning)
    dice_count = int(fight.options["drn_dice"])

    # A tie misses, so the attack needs 1 more than the gap.
    hit = chance_of_margin(dice_count, values.defense(fight, target) - values.total(blow.attack) + 1)
    hit *= _aim_chance(fight, attacker, aimed_at, blow)

    damage_before_dice = values.total(blow.damage) - values.total(values.protection_terms(target))
    damage_if_hit = mean_damage(dice_count, damage_before_dice)
    fell_if_hit = chance_of_margin(dice_count, target.life - damage_before_dice)
    return Chances(hit=hit, damage=hit * damage_if_hit, fell=hit * fell_if_hit, warning=warning)


def _fatigue_warning(fight: DrnFight, fighter: DrnFighter, cost: int) -> str:
    """Return a warning if paying `cost` would make the action fail, or the fighter pass out."""
    fatigue_after = fighter.fatigue + cost
    if fatigue.would_fail(fighter, cost):
        return f"will fail: fatigue would be {fatigue_after}"
    if fatigue_after == FATIGUE_LIMIT and fight.options["pass_out"]:
        return f"passes out at fatigue {fatigue_after}"
    return ""


@cache
def _margin_chances(dice_count: int) -> dict[int, float]:
    """Return the chance of each amount by which one DRN exceeds another. The amount may be negative."""
    margins: dict[int, float] = defaultdict(float)
    for first, first_chance in drn_chances(dice_count).items():
        for second, second_chance in drn_chances(dice_count).items():
            margins[first - second] += first_chance * second_chance
    return dict(margins)


# The next two are cached because like targets and like weapons ask the same questions.
@lru_cache(maxsize=1024)
def chance_of_margin(dice_count: int, minimum: int) -> float:
    """Return the chance that one DRN exceeds another by at least this much."""
    return _chance_of_at_least(_margin_chances(dice_count), minimum)


@lru_cache(maxsize=1024)
def mean_damage(dice_count: int, before_dice: int) -> float:
    """Return the mean damage of a hit, given by how much its damage exceeds Protection before either has its DRN."""
    margins = _margin_chances(dice_count)
    return sum([(before_dice + margin) * chance for margin, chance in margins.items() if margin > -before_dice])


def _chance_of_at_least(distribution: dict[int, float], minimum: int) -> float:
    # Rounding can take the sum just over 1.
    return min(1.0, sum([chance for amount, chance in distribution.items() if amount >= minimum]))
