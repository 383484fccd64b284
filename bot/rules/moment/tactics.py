"""How automatic fighters choose. They go by what is in plain sight, never by an opponent's health."""

from collections.abc import Iterator
from operator import itemgetter

from bot.rules.commands import Act, Cast, Manage, Move, Strike
from bot.rules.common import upkeep
from bot.rules.common.tactics import (
    by_distance,
    by_path,
    into_range,
    is_under_spell,
    safe_aim,
    should_give_ground,
    walking_costs,
)
from bot.rules.dice import damage
from bot.rules.grid.hexes import distance
from bot.rules.moment import inventory, legality, morale, movement, strike, values
from bot.rules.moment.cunning import cunning_commands
from bot.rules.moment.gear import Spell, Weapon
from bot.rules.moment.state import MomentFight, MomentFighter

TOO_CLOSE = 3  # hexes; an archer backs off from an opponent that is this near
CONDITION_WORTH = 2  # in points of damage, for a weapon that leaves a condition
# How many of the nearest fighters are tried as the target of each shot, move and spell.
MAX_SHOT_TARGETS = 2
MAX_MOVE_TARGETS = 3
MAX_SPELL_TARGETS = 3


def default_tactic(fighter: MomentFighter) -> str:
    """Return "cunning" for a fighter with wits, and otherwise the simple tactic that suits it."""
    return "cunning" if fighter.sheet.wits else _simple_tactic(fighter)


def _simple_tactic(fighter: MomentFighter) -> str:
    """Return "archer" for a fighter who does more harm from afar than in melee, and otherwise "brute"."""
    arms = fighter.arms
    from_afar = [_weapon_worth(weapon) for weapon in arms if weapon.range and not weapon.thrown and not weapon.uses]
    from_afar += [damage(spell.dice).mean for spell in fighter.sheet.spells if spell.does_damage]
    in_melee = [_weapon_worth(weapon) for weapon in arms if weapon.melee]
    return "archer" if max(from_afar, default=0) > max(in_melee, default=0) else "brute"


def tactic_commands(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Yield what the tactic would try in this phase, best first. No tactic talks."""
    # The shaken make no strikes, so there is nothing for them to weigh, and anyone may as well use a spare action.
    if tactic == "cunning" and "shaken" not in fighter.conditions:
        if fight.phase == "movement" and "prone" in fighter.conditions:
            yield Move(actor=fighter.name, stance="rise")
        yield from cunning_commands(fight, fighter)
        if fight.phase != "management":
            return
    if choose := _CHOOSERS.get(fight.phase):
        yield from choose(fight, fighter, tactic)


def _weapon_worth(weapon: Weapon) -> float:
    mean = damage(weapon.damage).mean
    return mean + CONDITION_WORTH if weapon.condition else mean


def _best_spell(fight: MomentFight, fighter: MomentFighter) -> tuple[float, int]:
    """Return the mean damage and the range of the hardest spell that the fighter can cast, or 0 for both."""
    spells = map(inventory.spell_of, legality.castable_sources(fight, fighter))
    # An area may have friends in it when its phase comes, so no strike is kept for one.
    sure_spells = (spell for spell in spells if spell.does_damage and not spell.radius)
    return max(((damage(spell.dice).mean, spell.range) for spell in sure_spells), default=(0, 0))


def _nearest_opponents(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    """Return the opponents that the fighter could walk to, starting with the shortest walk."""
    return by_path(fight, fighter, fight.opponents(fighter), movement.movement(fight, fighter, "walk"))


def _can_close(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether the fighter could be next to an opponent by this Moment's Melee."""
    allowance = movement.movement(fight, fighter, "walk")
    costs = walking_costs(fight, fighter, allowance)
    return any(costs[opponent.at] <= allowance.budget for opponent in fight.opponents(fighter))


def _shoot(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Shoot at the nearest, unless the Moment's strike is better kept for Melee, for a spell or for healing.

    A brute who can close keeps it for Melee, unless it has a special attack that is worth more.
    """
    if tactic == "coward" or _has_urgent_healing(fight, fighter):
        return
    yield from _area_strikes(fight, fighter, min_caught=1)
    melee_worth = _best_melee_worth(fighter) if tactic == "brute" and _can_close(fight, fighter) else None
    spell_damage, spell_range = _best_spell(fight, fighter)
    targets = by_distance(fighter, legality.missile_targets(fight, fighter))[:MAX_SHOT_TARGETS]
    for weapon in sorted(inventory.ready_missiles(fighter), key=_weapon_worth, reverse=True):
        if weapon.radius or (melee_worth is not None and not _is_special(weapon, melee_worth)):
            continue
        for target in targets:
            is_spell_better = spell_damage > _weapon_worth(weapon) and distance(fighter.at, target.at) <= spell_range
            if not is_spell_better and _would_affect(weapon, target):
                yield Strike(actor=fighter.name, target=target.name, weapon=weapon.name)


def _area_strikes(fight: MomentFight, fighter: MomentFighter, min_caught: int) -> Iterator[Act]:
    """Yield a strike with each of this phase's weapons whose area would catch this many opponents, and no friend."""
    for weapon in legality.area_weapons(fighter, fight.phase):
        if weapon.blast and (aim := safe_aim(fight, fighter, weapon.blast, min_caught)):
            yield Strike(actor=fighter.name, target=aim, weapon=weapon.name)


def _best_melee_worth(fighter: MomentFighter) -> float:
    return max((_weapon_worth(weapon) for weapon in fighter.arms if weapon.melee), default=0)


def _is_special(weapon: Weapon, melee_worth: float) -> bool:
    """Whether a missile is one that even a brute stops for: it leaves a condition, or is rare and hits harder."""
    return bool(weapon.condition) or (bool(weapon.uses) and _weapon_worth(weapon) > melee_worth)


def _would_affect(weapon: Weapon, target: MomentFighter) -> bool:
    """Whether the weapon does damage, or leaves a condition that the target does not have yet."""
    return damage(weapon.damage).mean > 0 or weapon.condition not in target.conditions


def _move(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Rise, and then keep away, get into range or close in, as the tactic has it. A guard stays where it is."""
    if "prone" in fighter.conditions:
        yield Move(actor=fighter.name, stance="rise")
    opponents = _nearest_opponents(fight, fighter)
    if not opponents or tactic == "guard":
        return
    allowance = movement.movement(fight, fighter, "walk")
    walk = walking_costs(fight, fighter, allowance)[opponents[0].at]
    reach = _longest_range(fight, fighter) if tactic == "archer" else 0
    if tactic == "coward" or "shaken" in fighter.conditions:
        if walk < values.total_beats(fight, fighter):
            yield Move(actor=fighter.name, to="away")
    elif _has_urgent_healing(fight, fighter):
        return
    elif reach > 1:
        if should_give_ground(fight, fighter, min(TOO_CLOSE, reach - 1)):
            yield Move(actor=fighter.name, to="away")
        yield from into_range(fight, fighter, opponents[0], reach, allowance)
    elif walk:
        for opponent in opponents[:MAX_MOVE_TARGETS]:
            yield Move(actor=fighter.name, to=opponent.name)


def _has_urgent_healing(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether the fighter can still heal someone in this Moment who is down to a third, by a spell or a potion."""
    sheet = fighter.sheet
    if not (sheet.spells or fighter.wands or fighter.potions) or fighter.struck:
        return False
    if not any(map(_is_in_need, fight.allies(fighter))):
        return False
    if inventory.potions_left(fighter) and any(map(_is_in_need, legality.patients(fight, fighter))):
        return True
    spells = map(inventory.spell_of, legality.castable_sources(fight, fighter))
    return any(spell.heals and any(map(_is_in_need, legality.spell_targets(fight, fighter, spell))) for spell in spells)


def _is_in_need(ally: MomentFighter) -> bool:
    return ally.life * 3 <= ally.max_life


def _longest_range(fight: MomentFight, fighter: MomentFighter) -> int:
    """Return how far the fighter reaches with its best spell, or with a weapon that does not get used up."""
    _, spell_range = _best_spell(fight, fighter)
    return max([spell_range, *(weapon.range for weapon in fighter.arms if not weapon.uses)])


def _strike_in_melee(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Strike with the best weapon, unless healing or a spell would do more. Gang up on one who is pinned already."""
    if _has_urgent_healing(fight, fighter):
        return
    yield from _area_strikes(fight, fighter, min_caught=2)
    neighbours = legality.melee_targets(fight, fighter)
    if not neighbours:
        yield from _area_strikes(fight, fighter, min_caught=1)
        return
    spell_damage, _ = _best_spell(fight, fighter) if fighter.sheet.spells and not fighter.struck else (0, 0)
    target = max(neighbours, key=lambda opponent: "pinned" in opponent.conditions)
    weapons = (weapon for weapon in fighter.arms if weapon.melee and not weapon.radius)
    for weapon in sorted(weapons, key=_weapon_worth, reverse=True):
        if _weapon_worth(weapon) * fighter.sheet.attacks >= spell_damage:
            option = strike.usual_option(fight, fighter, weapon)
            yield Strike(actor=fighter.name, target=target.name, weapon=weapon.name, option=option)


def _cast(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Cast the spell that is worth most. A coward casts a hostile one only with an opponent next to it."""
    rated_commands: list[tuple[float, Cast]] = []
    for source in legality.castable_sources(fight, fighter):
        spell = inventory.spell_of(source)
        if tactic == "coward" and not spell.helps and not legality.melee_targets(fight, fighter):
            continue
        if spell.blast:
            if aim := safe_aim(fight, fighter, spell.blast, min_caught=2) or safe_aim(fight, fighter, spell.blast):
                worth = damage(spell.dice).mean if spell.does_damage else 1
                rated_commands.append((worth, Cast(actor=fighter.name, spell=source.name, target=aim)))
            continue
        for target in by_distance(fighter, legality.spell_targets(fight, fighter, spell))[:MAX_SPELL_TARGETS]:
            if spell.dice or not is_under_spell(target, spell.name, spell.condition):
                command = Cast(actor=fighter.name, spell=source.name, target=target.name)
                rated_commands.append((_spell_worth(spell, target), command))
    for _, command in sorted(rated_commands, key=itemgetter(0), reverse=True):
        yield command


def _spell_worth(spell: Spell, target: MomentFighter) -> float:
    """Rate a spell in points of damage. Healing counts treble for one at a third or less, and else for little."""
    worth = damage(spell.dice).mean if spell.dice else 1
    if not spell.heals:
        return worth
    return worth * 3 if _is_in_need(target) else 0.5


def _manage(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Rally; or give a potion to the worst hurt, if at half or less; or treat; or load; or bind a wound."""
    actor = fighter.name
    for ally in by_distance(fighter, morale.shaken_allies(fight, fighter)):
        yield Manage(actor=actor, action="rally", target=ally.name)
    worst_hurt = min(legality.patients(fight, fighter), key=lambda ally: ally.life / ally.max_life, default=None)
    if worst_hurt and worst_hurt.life * 2 <= worst_hurt.max_life:
        for potion in inventory.potions_left(fighter):
            yield Manage(actor=actor, action="potion", target=worst_hurt.name, item=potion)
    for sufferer in upkeep.sufferers(fight, fighter):
        yield Manage(actor=actor, action="treat", target=sufferer.name)
    if fighter.loading:
        yield Manage(actor=actor, action="reload")
    if worst_hurt:
        yield Manage(actor=actor, action="bind", target=worst_hurt.name)


_CHOOSERS = {"missile": _shoot, "movement": _move, "melee": _strike_in_melee, "magic": _cast, "management": _manage}
