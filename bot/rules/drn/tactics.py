"""How automatic fighters choose. They go by what is in plain sight, never by an opponent's health.

Here a fighter's "means" is the weapon or the damaging spell that it would like to attack with.
"""

from collections.abc import Iterator

from bot.rules.commands import Act, Cast, Manage, Move, Strike
from bot.rules.common.tactics import by_distance, by_path, into_range, is_under_spell, safe_aim, should_give_ground
from bot.rules.drn import attack, fatigue, grips, hands, magic, manage, moves, strike, targeting, values
from bot.rules.drn.cunning import LIKELY_AIM, cunning_commands
from bot.rules.drn.gear import FISTS, Spell, Weapon
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.grid.hexes import distance

# An archer backs away from an opponent within this many tiles.
_ARCHER_TOO_CLOSE = 2
# A coward runs from an opponent within this many tiles.
_COWARD_TOO_CLOSE = 6
# What a missile weapon or a spell is worth for reaching first, in points of damage.
_RANGED_BONUS = 3
# How many of the nearest opponents a fighter tries to close with, and how many it considers attacking.
_MAX_APPROACHES = 3
_MAX_TARGETS = 6


def default_tactic(fighter: DrnFighter) -> str:
    """Return "cunning" for a fighter with wits, and otherwise the simple tactic that suits it."""
    return "cunning" if fighter.sheet.wits else _simple_tactic(fighter)


def _simple_tactic(fighter: DrnFighter) -> str:
    """Return "archer" for a fighter that has its best missile weapon in hand or does better at range, else "brute"."""
    ranged = _best_ranged(fighter)
    if ranged is None:
        return "brute"
    melee = _best_melee(fighter)
    if melee is None or _is_primary_weapon(fighter, ranged):
        return "archer"
    return "archer" if _damage(fighter, ranged) + _RANGED_BONUS > _damage(fighter, melee) else "brute"


def tactic_commands(fight: DrnFight, fighter: DrnFighter, tactic: str) -> Iterator[Act]:
    """Yield what the tactic would try, best first: heal, use an area, ready a weapon, move, attack, and enchant."""
    if tactic == "cunning":
        yield from cunning_commands(fight, fighter)
        return
    opponents = by_path(fight, fighter, fight.opponents(fighter), moves.movement(fight, fighter))
    if not opponents:
        return
    if fighter.off_hand or fighter.attacks_left:
        yield from _strikes(fight, fighter, opponents)
        return
    yield from _healing(fight, fighter)

    is_engaged = distance(fighter.at, opponents[0].at) <= 1
    if fighter.main and (is_engaged or tactic != "coward"):
        yield from _area_attacks(fight, fighter, min_caught=2 if is_engaged else 1)
    if tactic == "archer" or (tactic == "guard" and not is_engaged):
        means = _best_ranged(fighter) or _best_melee(fighter) or FISTS
    else:
        means = _best_melee(fighter) or _best_ranged(fighter) or FISTS
    # A coward keeps its Minor actions for running, and readies a weapon only once it is cornered.
    if isinstance(means, Weapon) and tactic != "coward":
        yield from _readying(fighter, means)
    if tactic != "guard" and moves.movement(fight, fighter).budget:
        yield from _moves(fight, fighter, tactic, opponents, means.range)

    if not fighter.main or (tactic == "coward" and not is_engaged):
        return
    if isinstance(means, Weapon) and tactic == "coward":
        yield from _readying(fighter, means)
    if isinstance(means, Spell) and (target := _best_target(fight, fighter, opponents, means.range)):
        yield Cast(actor=fighter.name, spell=means.name, target=target.name)
    yield from _strikes(fight, fighter, opponents)
    yield from _area_attacks(fight, fighter, min_caught=1)
    yield from _enchantments(fight, fighter)


# Choosing the means


def _damage(fighter: DrnFighter, means: Weapon | Spell) -> int:
    """Return its damage before the dice and Protection."""
    if isinstance(means, Spell):
        return means.damage
    return values.total(attack.weapon_damage_terms(fighter, means))


def _is_primary_weapon(fighter: DrnFighter, means: Weapon | Spell) -> bool:
    return bool(fighter.hands) and fighter.hands[0] == means.name


def _most_damaging(fighter: DrnFighter, choices: list[Weapon | Spell]) -> Weapon | Spell | None:
    """Return the choice that does the most damage. A tie goes to a weapon in hand."""
    if not choices:
        return None
    # Most fighters have one choice, and a forecast is faster for not working out its damage.
    if len(choices) == 1:
        return choices[0]
    return max(choices, key=lambda means: (_damage(fighter, means), means.name in fighter.hands))


def _castable_spells(fighter: DrnFighter) -> list[Spell]:
    """Return the spells that would not fail from fatigue."""
    spells = fighter.sheet.spells
    return [spell for spell in spells if not fatigue.would_fail(fighter, fatigue.spell_cost(fighter, spell))]


def _best_melee(fighter: DrnFighter) -> Weapon | Spell | None:
    """Return the primary weapon in hand if it can be swung, and otherwise the most damaging one that can."""
    weapons = fighter.sheet.weapons_by_name
    if fighter.hands:
        primary = weapons[fighter.hands[0]]
        if not (primary.range or primary.radius):
            return primary
    return _most_damaging(fighter, [weapon for weapon in weapons.values() if not (weapon.range or weapon.radius)])


def _best_ranged(fighter: DrnFighter) -> Weapon | Spell | None:
    """Return the most damaging of the fighter's missile weapons and castable spells that have one target."""
    choices: list[Weapon | Spell] = [weapon for weapon in fighter.sheet.weapons if weapon.range and not weapon.radius]
    choices += [spell for spell in _castable_spells(fighter) if spell.damage and not spell.radius]
    return _most_damaging(fighter, choices)


# The commands to try


def _most_in_need(allies: list[DrnFighter]) -> DrnFighter | None:
    """Return the worst hurt of those who are down to a third of their hit points."""
    in_need = (ally for ally in allies if ally.life * 3 <= ally.max_life)
    return min(in_need, key=lambda ally: ally.life / ally.max_life, default=None)


def _healing(fight: DrnFight, fighter: DrnFighter) -> Iterator[Act]:
    """Yield each potion, and then each healing spell, for whoever in its reach needs it most."""
    if fighter.potions and fighter.minors:
        for potion in values.potions_left(fighter):
            if patient := _most_in_need(manage.potion_targets(fight, fighter)):
                yield Manage(actor=fighter.name, action="potion", item=potion, target=patient.name)
    if fighter.main:
        for spell in _castable_spells(fighter):
            if spell.healing and (patient := _most_in_need(magic.sensible_targets(fight, fighter, spell))):
                yield Cast(actor=fighter.name, spell=spell.name, target=patient.name)


def _readying(fighter: DrnFighter, weapon: Weapon) -> Iterator[Act]:
    """Yield the swap or the reload that the weapon needs, if the fighter has the actions for it."""
    if weapon is not FISTS and weapon.name not in fighter.hands:
        if fighter.minors >= hands.swap_cost(fighter):
            yield Manage(actor=fighter.name, action="swap", item=weapon.name)
    elif weapon.name in fighter.unloaded:
        can_reload = fighter.main if weapon.kind == "crossbow" else fighter.minors > 0
        if can_reload:
            yield Manage(actor=fighter.name, action="reload", item=weapon.name)


def _moves(
    fight: DrnFight, fighter: DrnFighter, tactic: str, opponents: list[DrnFighter], means_range: int
) -> Iterator[Act]:
    """Yield the moves that would take the fighter to where its tactic wants it. `opponents` are nearest first."""
    nearest = opponents[0]
    steps = distance(fighter.at, nearest.at)
    if tactic == "coward":
        if steps <= _COWARD_TOO_CLOSE:
            yield Move(actor=fighter.name, to="away")
    elif means_range > 1:
        accurate_range = max(2, min(means_range, values.current(fighter, "precision") + LIKELY_AIM))
        if tactic == "archer" and should_give_ground(fight, fighter, min(_ARCHER_TOO_CLOSE, accurate_range - 1)):
            yield Move(actor=fighter.name, to="away")
        yield from into_range(fight, fighter, nearest, accurate_range, moves.movement(fight, fighter))
    elif steps > 1:
        for opponent in opponents[:_MAX_APPROACHES]:
            yield Move(actor=fighter.name, to=opponent.name)


def _best_target(fight: DrnFight, fighter: DrnFighter, opponents: list[DrnFighter], reach: int) -> DrnFighter | None:
    """Return whom to attack within `reach`. Each point of lost Defense counts as a tile nearer, so allies gang up."""
    in_reach = (target for target in opponents[:_MAX_TARGETS] if targeting.can_reach(fight, fighter, target, reach))
    return min(in_reach, key=lambda target: distance(fighter.at, target.at) - target.defense_lost, default=None)


def _strikes(fight: DrnFight, fighter: DrnFighter, opponents: list[DrnFighter]) -> Iterator[Act]:
    """Yield a strike with each weapon that is ready, and then one with fists."""
    # An attack that must fail would only put off recovery.
    if fatigue.would_fail(fighter, fatigue.attack_cost(fighter)):
        return
    weapons = [grip.weapon for grip in grips.available(fighter)]
    weapons.append(FISTS)
    for weapon in weapons:
        if weapon.name in fighter.unloaded or weapon.radius:
            continue
        if target := _best_target(fight, fighter, opponents, grips.reach(fighter, weapon)):
            yield Strike(actor=fighter.name, target=target.name, weapon=weapon.name)


def _area_attacks(fight: DrnFight, fighter: DrnFighter, min_caught: int) -> Iterator[Act]:
    """Yield each damaging spell and each weapon whose area would catch this many opponents, and no friend."""
    for spell in _castable_spells(fighter):
        if spell.damage and spell.blast and (aim := safe_aim(fight, fighter, spell.blast, min_caught)):
            yield Cast(actor=fighter.name, spell=spell.name, target=aim)
    if fatigue.would_fail(fighter, fatigue.attack_cost(fighter)):
        return
    for weapon in strike.ready_area_weapons(fighter):
        if weapon.blast and (aim := safe_aim(fight, fighter, weapon.blast, min_caught)):
            yield Strike(actor=fighter.name, target=aim, weapon=weapon.name)


def _enchantments(fight: DrnFight, fighter: DrnFighter) -> Iterator[Act]:
    """Yield each spell that gives a condition or a modifier, on each target that does not have it yet."""
    for spell in _castable_spells(fighter):
        if spell.radius or not (spell.stat or spell.condition):
            continue
        for target in by_distance(fighter, magic.sensible_targets(fight, fighter, spell)):
            if not is_under_spell(target, spell.name, spell.condition):
                yield Cast(actor=fighter.name, spell=spell.name, target=target.name)
