"""How automatic fighters choose. They go by what is in plain sight, never by an opponent's health."""

from collections.abc import Iterator
from operator import itemgetter

from bot.rules.commands import Act, Cast, Manage, Move, Strike
from bot.rules.common.tactics import by_distance, into_range
from bot.rules.dice import damage
from bot.rules.grid.hexes import distance
from bot.rules.moment import inventory, legality, morale, movement, values
from bot.rules.moment.gear import Spell, Weapon
from bot.rules.moment.state import MomentFight, MomentFighter

TOO_CLOSE = 3  # hexes; an archer backs off from an opponent that is this near
CONDITION_WORTH = 2  # in points of damage, for a weapon that leaves a condition
# How many of the nearest fighters are tried as the target of each shot, move and spell.
MAX_SHOT_TARGETS = 2
MAX_MOVE_TARGETS = 3
MAX_SPELL_TARGETS = 3


def default_tactic(fighter: MomentFighter) -> str:
    """Return "archer" for a fighter who does more harm from afar than in melee, and otherwise "brute"."""
    arms = fighter.sheet.arms
    from_afar = [_weapon_worth(weapon) for weapon in arms if weapon.range and not weapon.thrown and not weapon.uses]
    from_afar += [damage(spell.dice).mean for spell in fighter.sheet.spells if spell.effect == "damage"]
    in_melee = [_weapon_worth(weapon) for weapon in arms if weapon.melee]
    return "archer" if max(from_afar, default=0) > max(in_melee, default=0) else "brute"


def tactic_commands(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Yield what the tactic would try in this phase, best first. No tactic talks."""
    choose = _CHOOSERS.get(fight.phase)
    return choose(fight, fighter, tactic) if choose else iter(())


def _weapon_worth(weapon: Weapon) -> float:
    mean = damage(weapon.damage).mean
    return mean + CONDITION_WORTH if weapon.condition else mean


def _best_spell(fight: MomentFight, fighter: MomentFighter) -> tuple[float, int]:
    """Return the mean damage and the range of the hardest spell that the fighter can cast, or 0 for both."""
    spells = map(inventory.spell_of, legality.castable_sources(fight, fighter))
    return max(((damage(spell.dice).mean, spell.range) for spell in spells if spell.effect == "damage"), default=(0, 0))


def _shoot(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Shoot at the nearest, unless the Moment's strike is better kept for Melee or for a spell."""
    if tactic == "coward":
        return
    nearest = fight.nearest(fighter)
    steps = distance(fighter.at, nearest.at) if nearest else 0
    if tactic == "brute" and steps - 1 <= values.beats_left(fight, fighter):
        return
    spell_damage, spell_range = _best_spell(fight, fighter)
    targets = by_distance(fighter, legality.missile_targets(fight, fighter))[:MAX_SHOT_TARGETS]
    for weapon in sorted(inventory.ready_missiles(fighter), key=_weapon_worth, reverse=True):
        if _weapon_worth(weapon) >= spell_damage or steps > spell_range:
            for target in targets:
                yield Strike(actor=fighter.name, target=target.name, weapon=weapon.name)


def _move(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Rise, and then keep away, get into range or close in, as the tactic has it. A guard stays where it is."""
    opponents = by_distance(fighter, fight.opponents(fighter))
    if "prone" in fighter.conditions:
        yield Move(actor=fighter.name, stance="rise")
    if not opponents or tactic == "guard":
        return
    nearest = opponents[0]
    steps = distance(fighter.at, nearest.at)
    reach = _longest_range(fight, fighter) if tactic == "archer" else 0
    if tactic == "coward" or "shaken" in fighter.conditions:
        if steps <= values.total_beats(fight, fighter):
            yield Move(actor=fighter.name, to="away")
    elif reach > 1:
        yield from into_range(fight, fighter, nearest, reach, TOO_CLOSE, movement.movement(fight, fighter, "walk"))
    elif steps > 1:
        for opponent in opponents[:MAX_MOVE_TARGETS]:
            yield Move(actor=fighter.name, to=opponent.name)


def _longest_range(fight: MomentFight, fighter: MomentFighter) -> int:
    """Return how far the fighter reaches with its best spell, or with a weapon that does not get used up."""
    _, spell_range = _best_spell(fight, fighter)
    return max([spell_range, *(weapon.range for weapon in fighter.sheet.arms if not weapon.uses)])


def _strike_in_melee(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Strike with the best weapon, unless a spell would do more. Gang up on an opponent that is pinned already."""
    spell_damage, _ = _best_spell(fight, fighter) if fighter.sheet.spells else (0, 0)
    target = max(legality.melee_targets(fight, fighter), key=lambda opponent: "pinned" in opponent.conditions)
    weapons = (weapon for weapon in fighter.sheet.arms if weapon.melee)
    for weapon in sorted(weapons, key=_weapon_worth, reverse=True):
        if _weapon_worth(weapon) >= spell_damage:
            yield Strike(actor=fighter.name, target=target.name, weapon=weapon.name)


def _cast(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Cast the spell that is worth most. A coward casts a hostile one only with an opponent next to it."""
    rated_commands: list[tuple[float, Cast]] = []
    for source in legality.castable_sources(fight, fighter):
        spell = inventory.spell_of(source)
        if tactic == "coward" and not spell.helps and not legality.melee_targets(fight, fighter):
            continue
        for target in by_distance(fighter, legality.spell_targets(fight, fighter, spell))[:MAX_SPELL_TARGETS]:
            if spell.dice or not _is_under_spell(target, spell):
                command = Cast(actor=fighter.name, spell=source.name, target=target.name)
                rated_commands.append((_spell_worth(spell, target), command))
    for _, command in sorted(rated_commands, key=itemgetter(0), reverse=True):
        yield command


def _is_under_spell(target: MomentFighter, spell: Spell) -> bool:
    return spell.condition in target.conditions or any(modifier.name == spell.name for modifier in target.modifiers)


def _spell_worth(spell: Spell, target: MomentFighter) -> float:
    """Rate a spell in points of damage. Healing counts treble for one at a third or less, and else for little."""
    worth = damage(spell.dice).mean if spell.dice else 1
    if spell.effect != "healing":
        return worth
    return worth * 3 if target.life * 3 <= target.max_life else 0.5


def _manage(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    """Rally; or give a potion to the worst hurt, if at half or less; or load; or bind the wound of the worst hurt."""
    actor = fighter.name
    for ally in by_distance(fighter, morale.shaken_allies(fight, fighter)):
        yield Manage(actor=actor, action="rally", target=ally.name)
    worst_hurt = min(legality.patients(fight, fighter), key=lambda ally: ally.life / ally.max_life, default=None)
    if worst_hurt and worst_hurt.life * 2 <= worst_hurt.max_life:
        for potion in inventory.potions_left(fighter):
            yield Manage(actor=actor, action="potion", target=worst_hurt.name, item=potion)
    if fighter.loading:
        yield Manage(actor=actor, action="reload")
    if worst_hurt:
        yield Manage(actor=actor, action="bind", target=worst_hurt.name)


_CHOOSERS = {"missile": _shoot, "movement": _move, "melee": _strike_in_melee, "magic": _cast, "management": _manage}
