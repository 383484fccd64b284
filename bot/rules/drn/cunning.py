"""The tactic `cunning` in DRN: its means and their odds, and how it spends a turn's actions.

An attack forfeits the Minor actions, so a turn goes in this order: a potion, readying a weapon, the walk, the attack.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from bot.rules.commands import Act, Cast, Manage, Strike
from bot.rules.common import cunning, moving, tactics
from bot.rules.common.appraisal import Odds
from bot.rules.common.cunning import Kit, Means, Timing, Turn, Weigher
from bot.rules.dice import damage, drn_chances
from bot.rules.drn import attack, fatigue, grips, hands, magic, moves, odds, values
from bot.rules.drn.attack import Blow
from bot.rules.drn.gear import FISTS, Spell, Weapon
from bot.rules.drn.state import MINOR_ACTIONS_PER_TURN, DrnFight, DrnFighter
from bot.rules.grid import paths, walking
from bot.rules.grid.hexes import Hex, distance

# A DRN is 2 or more five times in six, so a shot at Precision + 2 tiles seldom falls short.
LIKELY_AIM = 2
_ORDINARY_DEFENSE = 10
_ORDINARY_PROTECTION = 8
# What a gain is multiplied by for each point of fatigue that a spell costs, and for a change of weapon.
_FATIGUE_THRIFT = 0.992
_SWAP_THRIFT = 0.9


@dataclass(frozen=True, eq=False, kw_only=True)
class DrnMeans(Means):
    """A weapon, a spell, a potion, or treating a condition."""

    weapon: Weapon | None = None
    spell: Spell | None = None
    action: str = ""  # for `/manage`
    blows: tuple[tuple[int, int], ...] = ()  # the Attack and the damage of each of the turn's attacks, before the dice
    needs_aim: bool = False
    fatigue: int = 0
    needs_swap: bool = False  # the weapon is not in hand


DrnTurn = Turn[DrnMeans, DrnFighter]


# The means


def _kit(fight: DrnFight, fighter: DrnFighter) -> Kit[DrnMeans]:
    return cunning.cached_kit(fight, fighter, _build_kit, fighter.hands, fighter.off_hand)


def _build_kit(fight: DrnFight, fighter: DrnFighter) -> Kit[DrnMeans]:
    means = [*_weapon_means(fight, fighter), *_spell_means(fight, fighter)]
    for name, dice in {potion.name: potion.healing for potion in fighter.potions}.items():
        means.append(DrnMeans(name=name, action="potion", helps=True, healing=damage(dice).mean))
    means.append(DrnMeans(name="", action="treat", helps=True, treats=True))
    return Kit(means, threat=max([0.5, *(each.power * each.thrift for each in means)]))


def _weapon_means(fight: DrnFight, fighter: DrnFighter) -> Iterator[DrnMeans]:
    """Yield each weapon in hand, each that could be drawn, and fists for one who has nothing to swing."""
    for grip in grips.available(fighter):
        if not grip.weapon.radius:
            yield _grip_means(fight, fighter, grip)
    if fighter.off_hand:
        return
    for weapon in fighter.sheet.weapons_by_name.values():
        is_ready = weapon.name in fighter.hands
        if weapon.radius and (is_ready or weapon.is_natural):
            yield _grip_means(fight, fighter, grips.Grip(weapon))
        elif not is_ready:
            yield replace(_grip_means(fight, fighter, grips.Grip(weapon)), needs_swap=True, thrift=_SWAP_THRIFT)
    if fighter.sheet.weapons and all(weapon.range or weapon.radius for weapon in hands.held_weapons(fighter)):
        yield _grip_means(fight, fighter, grips.Grip(FISTS))


def _grip_means(fight: DrnFight, fighter: DrnFighter, grip: grips.Grip) -> DrnMeans:
    weapon = grip.weapon
    blows = [grip.blow(fighter, 0)]
    if grip.is_first_of_two:
        blows.append(grips.Grip(hands.held_weapons(fighter)[1], grips.OFF_HAND).blow(fighter, 0))
    means = _attack_means(fight, blows, grips.reach(fighter, weapon))
    is_plain = not (weapon.radius or weapon.kind == "crossbow" or fighter.off_hand)
    return replace(
        means,
        weapon=weapon,
        blast=weapon.blast,
        leaves=cunning.effects_of(weapon.aftereffects),
        is_plain=is_plain,
        power=means.power * fighter.sheet.attacks if is_plain else means.power,
    )


def _spell_means(fight: DrnFight, fighter: DrnFighter) -> Iterator[DrnMeans]:
    for spell in magic.known_spells(fighter).values():
        if spell.damage:
            means = _attack_means(fight, [attack.spell_blow(fighter, spell, 0)], spell.range)
        else:
            means = DrnMeans(name=spell.name, fatigue=spell.cost)
        yield replace(
            means,
            spell=spell,
            helps=spell.is_helpful,
            healing=damage(spell.healing).mean if spell.healing else 0,
            max_range=max(1, spell.range) if spell.radius else spell.range,
            blast=spell.blast,
            leaves=cunning.effects_of(spell.aftereffects),
            thrift=_FATIGUE_THRIFT**spell.cost,
        )


def _attack_means(fight: DrnFight, blows: list[Blow], reach: int) -> DrnMeans:
    first = blows[0]
    numbers = tuple((values.total(blow.attack), values.total(blow.damage)) for blow in blows)
    dice_count = int(fight.options["drn_dice"])
    power = _attack_odds(dice_count, numbers, 0, _ORDINARY_DEFENSE, _ORDINARY_PROTECTION, 1).damage
    return DrnMeans(
        name=first.name,
        max_range=reach,
        power=power,
        blows=numbers,
        needs_aim=first.needs_aim,
        fatigue=first.fatigue,
    )


# The odds


@lru_cache(maxsize=8192)
def _attack_odds(
    dice_count: int, blows: tuple[tuple[int, int], ...], aim_needed: int, defense: int, protection: int, life: int
) -> Odds:
    """Return the odds of a turn's attacks on one target. Each after the first meets a lower Defense.

    Each attack's odds are exact. That two fell the target between them is judged by the mean damage of the first.
    """
    on_target = sum([chance for amount, chance in drn_chances(dice_count).items() if amount >= aim_needed])
    all_miss = stands = 1.0
    expected_damage = 0.0
    for number, (attack_value, force) in enumerate(blows):
        hit = min(1, on_target) * odds.chance_of_margin(dice_count, max(0, defense - number) - attack_value + 1)
        life_left = max(1, round(life - expected_damage))
        stands *= 1 - hit * odds.chance_of_margin(dice_count, life_left - force + protection)
        all_miss *= 1 - hit
        expected_damage += hit * odds.mean_damage(dice_count, force - protection)
    return Odds(1 - all_miss, expected_damage, 1 - stands)


class DrnWeigher(Weigher[DrnFight, DrnFighter, DrnMeans]):
    """Weighs what is left of the fighter's turn, or else its next one."""

    condition_weights = {"stunned": 1, "held": 0.2}
    stat_weights = {"attack": 0.06, "defense": 0.08, "damage": 0.06, "strength": 0.06, "protection": 0.05}

    def __init__(self, fight: DrnFight, fighter: DrnFighter) -> None:
        self._dice_count = int(fight.options["drn_dice"])
        self._defences: dict[str, tuple[int, int]] = {}  # each target's Defense and Protection
        self._precision = values.current(fighter, "precision")
        super().__init__(fight, fighter, moves.movement(fight, fighter), MINOR_ACTIONS_PER_TURN)

    def threat_of(self, fighter: DrnFighter) -> float:
        return _kit(self.fight, fighter).threat

    def ready_means(self) -> list[DrnMeans]:
        fighter = self.fighter
        ready = []
        for means in _kit(self.fight, fighter).means:
            if means.treats:
                is_ready = bool(fighter.harms)
            elif means.action:
                is_ready = any(ally.life < ally.max_life for ally in self.allies) and self._has_potion(means.name)
            else:
                is_ready = not fatigue.would_fail(fighter, means.fatigue)
            if is_ready:
                ready.append(means)
        return ready

    def _has_potion(self, name: str) -> bool:
        return f"item:{name}" not in self.fighter.used or name in values.potions_left(self.fighter)

    def attacks_left(self) -> int:
        return self.fighter.attacks_left or self.fighter.sheet.attacks

    def timing(self, means: DrnMeans) -> Timing:
        fighter = self.fighter
        minors = self.minors_to_ready(means)
        if means.action == "potion":
            can_act = True
        elif means.weapon and means.weapon.kind == "crossbow" and means.name in fighter.unloaded:
            can_act = False
        elif fighter.off_hand:
            can_act = means.weapon is not None
        else:
            can_act = fighter.main or (means.is_plain and fighter.attacks_left > 0)
        if can_act and minors <= fighter.minors:
            return Timing(0, min(self.movement.budget, fighter.minors - minors))
        return Timing(1, max(0, self.movement.budget + self.speed - minors))

    def minors_to_ready(self, means: DrnMeans) -> int:
        """Return the Minor actions that the means takes, other than steps."""
        if means.weapon is None:
            return 1 if means.action == "potion" else 0
        minors = hands.swap_cost(self.fighter) if means.needs_swap else 0
        if means.name in self.fighter.unloaded:
            minors += hands.reload_cost(means.weapon)
        return minors

    def odds(self, means: DrnMeans, target: DrnFighter, life: int) -> Odds:
        if not means.blows:
            return Odds(1)
        aim_needed = 0
        if means.needs_aim:
            # However far off the target is, the fighter can walk until its aim is likely.
            aim_needed = max(0, min(distance(self.fighter.at, target.at) - self._precision, LIKELY_AIM + self.speed))
        if target.name not in self._defences:
            protection = values.total(values.protection_terms(target))
            self._defences[target.name] = (values.defense(self.fight, target), protection)
        defense, protection = self._defences[target.name]
        return _attack_odds(self._dice_count, means.blows, aim_needed, defense, protection, life)

    def sure_range(self, means: DrnMeans) -> int:
        """Return the range within which the means reaches, and does not often fall short."""
        return min(means.max_range, max(2, self._precision + 1)) if means.needs_aim else means.max_range


# The commands


def cunning_commands(fight: DrnFight, fighter: DrnFighter) -> Iterator[Act]:
    """Yield what a cunning fighter would try next in its turn, best first."""
    weigher = DrnWeigher(fight, fighter)
    turn = next(weigher.turns(), None) if fighter.minors or fighter.unloaded else None
    if turn:
        yield from _preparations(weigher, turn)
    for turn in weigher.turns_from_here():
        yield from _readying(fighter, turn.means)
        yield _command(fighter, turn)
    if fighter.minors:
        yield from _potions(weigher)


def _preparations(weigher: DrnWeigher, turn: DrnTurn) -> Iterator[Act]:
    """Yield what goes before the turn's attack: a potion if it can be spared the action, readying, and the walk."""
    fight, fighter, means = weigher.fight, weigher.fighter, turn.means
    spare_minors = fighter.minors - weigher.minors_to_ready(means) - turn.walk
    if spare_minors > 0 or turn.wait:
        yield from _potions(weigher)
    yield from _readying(fighter, means)
    if not weigher.movement.budget:
        return
    if turn.wait and turn.walk and _should_hang_back(weigher, turn):
        yield from _wary_advance(weigher, turn.target)
    elif turn.walk or (fighter.main and not _is_engaged(fight, fighter)):
        yield from tactics.into_range(fight, fighter, turn.target, weigher.sure_range(means), weigher.movement)


def _should_hang_back(weigher: DrnWeigher, turn: DrnTurn) -> bool:
    """Whether a fighter who cannot attack in this turn keeps out of reach, since whoever walks up is struck first."""
    fight = weigher.fight
    if turn.means.max_range > 1 or turn.means.helps or cunning.is_pressing(fight):
        return False
    is_outshot = sum(ally.taken - ally.dealt for ally in weigher.allies) > 0
    if is_outshot or _can_be_charged(weigher, weigher.fighter.at):
        return False
    return not any(_is_engaged(fight, ally) for ally in weigher.allies if ally.life)


def _wary_advance(weigher: DrnWeigher, target: DrnFighter) -> Iterator[Act]:
    """Yield the move towards the target that stops short of where an opponent could walk up and swing, if any does."""
    fight, fighter, movement = weigher.fight, weigher.fighter, weigher.movement
    path = tactics.path_into_range(fight, fighter, target, 1, movement) or []
    safe_path = list(takewhile(lambda at: not _can_be_charged(weigher, at), path[: movement.budget]))
    if part := paths.affordable_part(moving.ground_for(fight, fighter, movement), safe_path, movement.budget):
        yield tactics.move_along(fighter, part)


def _can_be_charged(weigher: DrnWeigher, at: Hex) -> bool:
    movement = weigher.movement
    costs = walking.costs_to_meet(
        weigher.fight.field, at, movement.plain, movement.low, movement.high, movement.climbing
    )
    return any(costs[opponent.at] <= MINOR_ACTIONS_PER_TURN for opponent in weigher.opponents)


def _is_engaged(fight: DrnFight, fighter: DrnFighter) -> bool:
    return any(distance(fighter.at, opponent.at) == 1 for opponent in fight.opponents(fighter))


def _potions(weigher: DrnWeigher) -> Iterator[Act]:
    """Yield each potion that would do good from here, best first."""
    if potions := [means for means in weigher.means if means.action == "potion"]:
        for turn in weigher.turns_from_here(potions):
            yield _command(weigher.fighter, turn)


def _readying(fighter: DrnFighter, means: DrnMeans) -> Iterator[Act]:
    """Yield the swap or the reload that a weapon needs."""
    if means.needs_swap:
        yield Manage(actor=fighter.name, action="swap", item=means.name)
    elif means.weapon and means.name in fighter.unloaded:
        yield Manage(actor=fighter.name, action="reload", item=means.name)


def _command(fighter: DrnFighter, turn: DrnTurn) -> Act:
    means = turn.means
    if means.spell:
        return Cast(actor=fighter.name, spell=means.name, target=turn.aim)
    if means.weapon:
        return Strike(actor=fighter.name, target=turn.aim, weapon=means.name)
    return Manage(actor=fighter.name, action=means.action, item=means.name, target=turn.aim)
