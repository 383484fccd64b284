"""Exact chances for what a fighter is about to do. They are worked out from the same blows that the rules roll."""

from dataclasses import replace

from bot.rules.api import Chances
from bot.rules.commands import Act, Cast, Manage, Strike
from bot.rules.common import areas, placing
from bot.rules.moment import area_attacks, blows, checks, inventory, magic, morale, pushing, strike
from bot.rules.moment.area_attacks import MomentArea
from bot.rules.moment.blows import Blow
from bot.rules.moment.spread import Spread, damage_spread
from bot.rules.moment.state import MomentFight, MomentFighter
from bot.rules.moment.strike_options import Attack
from bot.rules.state import clone
from bot.rules.targets import find_target


def chances(fight: MomentFight, fighter: MomentFighter, command: Act) -> Chances | None:
    """Return the odds of a legal command, or None if it has none."""
    if aimed := area(fight, fighter, command):
        return _area_chances(fight, fighter, command, aimed)
    if isinstance(command, Strike):
        return _strike_chances(fight, fighter, command)
    if isinstance(command, Cast):
        return _cast_chances(fight, fighter, command)
    if isinstance(command, Manage) and command.action == "bind":
        return Chances(checks.chance(fight, checks.capability_needs(fight, fighter, "Healer", command.modifier)))
    if isinstance(command, Manage) and command.action == "rally":
        return Chances(checks.chance(fight, morale.rally_needs(fight, fighter, command.modifier)))
    return None


# One blow


def _hit_chance(fight: MomentFight, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> float:
    return checks.chance(fight, blows.needs_to_hit(fight, attacker, target, blow))


def _damage_spread(fight: MomentFight, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> Spread:
    """Return the damage that the blow does, given that it hits."""
    bonus = sum(amount for amount, _ in blows.damage_bonuses(fight, attacker, blow))
    dar = blows.dar_against(fight, target, blow)
    return damage_spread(blow.weapon.damage, blow.extra_damage.dice if blow.extra_damage else "", bonus - dar)


def _blow_chances(hit: float, spread: Spread, target: MomentFighter) -> Chances:
    return Chances(hit, damage=hit * spread.mean, fell=hit * spread.chance_of_at_least(target.life))


# Strikes


def _strike_chances(fight: MomentFight, fighter: MomentFighter, command: Strike) -> Chances:
    target = find_target(fight, fighter, command.target)
    second_target = find_target(fight, fighter, command.second_target) if command.second_target else target
    attack = strike.aim(fight, fighter, command, target, second_target)
    option = attack.option
    if option.closes_in:
        arrived = clone(fighter)
        arrived.at = option.strikes_from(fight, attack)
        attack = replace(attack, attacker=arrived)

    hit = _first_hit_chance(fight, attack)
    spread = _damage_spread(fight, attack.attacker, target, attack.blow)
    if option.second_strike == "never":
        odds = _blow_chances(hit, spread, target)
    else:
        odds = _two_blow_chances(fight, attack, hit, spread)
    if option.provokes_riposte and blows.can_riposte(target):
        odds = replace(odds, warning=_riposte_warning(fight, attack))
    return odds


def _first_hit_chance(fight: MomentFight, attack: Attack) -> float:
    """Return the chance that the first blow hits, counting both ways that a stealth check can go."""
    hit = _hit_chance(fight, attack.attacker, attack.target, attack.blow)
    if not attack.option.stealth_check:
        return hit
    unnoticed = checks.chance(fight, checks.capability_needs(fight, attack.attacker, attack.option.stealth_check))
    hit_if_unnoticed = _hit_chance(fight, attack.attacker, attack.target, replace(attack.blow, unnoticed=True))
    return hit + unnoticed * (hit_if_unnoticed - hit)


def _riposte_warning(fight: MomentFight, attack: Attack) -> str:
    # By the time of the riposte, the attacker has turned to face its target.
    attacker = clone(attack.attacker)
    placing.face(attacker, attack.target)
    riposte = blows.riposte_by(attack.target)
    hit = _hit_chance(fight, attack.target, attacker, riposte)
    expected_damage = hit * _damage_spread(fight, attack.target, attacker, riposte).mean
    return f"riposte {hit:.0%}, {expected_damage:.1f} damage"


def _two_blow_chances(fight: MomentFight, attack: Attack, first_hit: float, first_spread: Spread) -> Chances:
    """Return the chance that either blow hits, the damage of both, and the chance that the first target falls."""
    target = attack.target
    second_blow = attack.option.second_blow(fight, attack.blow)
    second_hit = _hit_chance(fight, attack.attacker, attack.second_target, second_blow)
    second_spread = _damage_spread(fight, attack.attacker, attack.second_target, second_blow)
    follows_a_miss = attack.option.second_strike == "always"

    # Expected damage counts the second strike even where a fall would stop it, or it would betray the target's health.
    second_is_made = 1 if follows_a_miss else first_hit
    expected_damage = first_hit * first_spread.mean + second_is_made * second_hit * second_spread.mean

    fell = first_hit * first_spread.chance_of_at_least(target.life)
    if attack.second_target is target:
        # Either the first blow hits and the second finishes the job, or the first misses and the second does it all.
        great_blow = min(pushing.min_great_blow(target), target.life)
        in_place = first_spread.chance_to_total(second_spread, target.life, first_in=range(great_blow))
        pushed = first_spread.chance_to_total(second_spread, target.life, first_in=range(great_blow, target.life))
        second_hit_if_pushed = second_hit
        if pushed and fight.options["knock_back"]:
            second_hit_if_pushed = _hit_chance_after_knock_back(fight, attack, second_blow)
        fell += first_hit * (second_hit * in_place + second_hit_if_pushed * pushed)
        if follows_a_miss:
            fell += (1 - first_hit) * second_hit * second_spread.chance_of_at_least(target.life)

    any_hit = 1 - (1 - first_hit) * (1 - second_hit) if follows_a_miss else first_hit
    return Chances(any_hit, expected_damage, fell)


def _hit_chance_after_knock_back(fight: MomentFight, attack: Attack, blow: Blow) -> float:
    """Return the chance that the second blow hits, once the first has pushed the target back."""
    attacker, target, command = attack.attacker, attack.target, attack.command
    if free_hexes := pushing.hexes_to_push_into(fight, attacker, target):
        push_to = pushing.parse_push(fight, attacker, target, command.push, advance=command.advance)
        attacker, target = clone(attacker), clone(target)
        if command.advance:
            attacker.at = target.at
        target.at = free_hexes[0] if push_to is None else push_to
    return _hit_chance(fight, attacker, target, blow) if strike.is_in_reach(fight, attacker, target, blow) else 0


# Spells


def _cast_chances(fight: MomentFight, fighter: MomentFighter, command: Cast) -> Chances:
    spell = inventory.spell_of(inventory.parse_spell_source(fighter, command.spell))
    if not spell.does_damage or not command.target:
        return Chances(checks.chance(fight, checks.stat_needs(fight, fighter, "magic_strike", command.modifier)))
    target = find_target(fight, fighter, command.target)
    blow = magic.spell_blow(spell, command.modifier)
    hit = _hit_chance(fight, fighter, target, blow)
    return _blow_chances(hit, _damage_spread(fight, fighter, target, blow), target)


# Areas


def area(fight: MomentFight, fighter: MomentFighter, command: Act) -> MomentArea | None:
    """Return the area that a strike or a spell would catch, or None if it has no radius."""
    if not fighter.has_areas or not isinstance(command, Strike | Cast):
        return None
    if isinstance(command, Cast):
        blast = inventory.spell_of(inventory.parse_spell_source(fighter, command.spell)).blast
    else:
        blow = strike.area_blow(fight, fighter, command)
        blast = blow.weapon.blast if blow else None
    return areas.locate(fight, fighter, blast, command.target) if blast else None


def _area_chances(fight: MomentFight, fighter: MomentFighter, command: Act, aimed: MomentArea) -> Chances:
    if isinstance(command, Cast):
        spell = inventory.spell_of(inventory.parse_spell_source(fighter, command.spell))
        if not spell.does_damage:
            works = checks.chance(fight, checks.stat_needs(fight, fighter, "magic_strike", command.modifier))
            return areas.total_chances(fighter, aimed, works, [Chances(works) for _ in aimed.caught])
        blow = magic.spell_blow(spell, command.modifier)
    else:
        assert isinstance(command, Strike)
        weapon_blow = strike.area_blow(fight, fighter, command)
        assert weapon_blow is not None
        blow = weapon_blow
    needs = blows.needs_to_reach(fight, fighter, aimed.centre, blow)
    each = []
    for target in aimed.caught:
        hit = checks.chance(fight, area_attacks.needs_against(fighter, target, blow, needs))
        each.append(_blow_chances(hit, _damage_spread(fight, fighter, target, blow), target))
    return areas.total_chances(fighter, aimed, checks.chance(fight, needs), each)
