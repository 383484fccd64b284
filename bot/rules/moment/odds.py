"""Exact chances for what a fighter is about to do."""

from collections import defaultdict
from dataclasses import replace

from bot.rules.api import Chances
from bot.rules.commands import Act, Cast, Manage, Strike
from bot.rules.common import placing
from bot.rules.dice import damage
from bot.rules.moment import blow, checks, legality, magic, management, pushing, strike
from bot.rules.moment.blow import Blow
from bot.rules.moment.state import MomentFight, MomentFighter
from bot.rules.state import clone
from bot.rules.targets import find_target

Spread = dict[int, float]


def _damage(fight: MomentFight, fighter: MomentFighter, target: MomentFighter, hit: Blow) -> Spread:
    """Given a hit."""
    flat = sum(amount for amount, _ in blow.bonuses(fight, fighter, hit)) - blow.dar(fight, target, hit)
    extra = damage(blow.RECKLESS_DICE).chances() if hit.reckless else {0: 1.0}
    found: Spread = defaultdict(float)
    for rolled, p in damage(hit.weapon.damage).chances().items():
        for more, q in extra.items():
            found[max(0, rolled + more + flat)] += p * q
    return found


def _mean(spread: Spread) -> float:
    return sum(amount * p for amount, p in spread.items())


def _at_least(spread: Spread, least: int) -> float:
    return sum(p for amount, p in spread.items() if amount >= least)


def _one(fight: MomentFight, fighter: MomentFighter, target: MomentFighter, hit: Blow) -> tuple[float, Spread]:
    return checks.chance(fight, blow.needs(fight, fighter, target, hit)), _damage(fight, fighter, target, hit)


def _strike(fight: MomentFight, fighter: MomentFighter, command: Strike) -> Chances:
    target = find_target(fight, fighter, command.target)
    second = find_target(fight, fighter, command.second_target) if command.second_target else target
    attack = strike.aim(fight, fighter, command, target, second)
    if attack.option == "shield_rush" and (path := strike.approach(fight, fighter, target)):
        fighter = clone(fighter)
        fighter.at = path[-1]
    p, spread = _one(fight, fighter, target, attack.blow)
    if attack.option == "bushwhack":
        unseen = checks.chance(fight, checks.needs_for(fight, fighter, "Skullduggery"))
        p += unseen * (_one(fight, fighter, target, replace(attack.blow, bushwhacked=True))[0] - p)
    mean, fell, warning = p * _mean(spread), p * _at_least(spread, target.life), ""
    if attack.option == "reckless" and strike.can_riposte(target):
        back, harm = _one(fight, target, _facing(fighter, target), strike.riposte_of(target))
        warning = f"riposte {back:.0%}, {back * _mean(harm):.1f} damage"
    if attack.option not in ("exploit", "quick_shot"):
        return Chances(p, mean, fell, warning)
    # Expected damage counts the second strike even where a fall would stop it, or it would betray the target's health.
    exploit = attack.option == "exploit"
    follow_up = strike.exploit_of(fight, attack.blow) if exploit else attack.blow
    q, again = _one(fight, fighter, second, follow_up)
    mean += (p if exploit else 1) * q * _mean(again)
    if second is target:
        knocked = _after_knock_back(fight, fighter, target, command, follow_up) if fight.options["knock_back"] else q
        for dealt, share in spread.items():
            if dealt < target.life:
                hits = knocked if dealt * 2 > target.max_life else q
                fell += p * share * hits * _at_least(again, target.life - dealt)
        if not exploit:
            fell += (1 - p) * q * _at_least(again, target.life)
    return Chances(p if exploit else 1 - (1 - p) * (1 - q), mean, fell)


def _after_knock_back(
    fight: MomentFight, fighter: MomentFighter, target: MomentFighter, command: Strike, hit: Blow
) -> float:
    """The second strike's chance, once the first has pushed the target back."""
    if ways := pushing.ways_back(fight, fighter, target):
        chosen = pushing.read_push(fight, fighter, target, command.push, command.advance)
        fighter, target = clone(fighter), clone(target)
        if command.advance:
            fighter.at = target.at
        target.at = ways[0] if chosen is None else chosen
    return _one(fight, fighter, target, hit)[0] if strike.in_reach(fight, fighter, target, hit) else 0


def _facing(fighter: MomentFighter, target: MomentFighter) -> MomentFighter:
    turned = clone(fighter)
    placing.face(turned, target)
    return turned


def _cast(fight: MomentFight, fighter: MomentFighter, command: Cast) -> Chances:
    spell = legality.spell_of(magic.read_source(fighter, command.spell))
    if spell.effect != "damage" or not command.target:
        return Chances(checks.chance(fight, checks.needs_of(fight, fighter, "magic_strike", command.modifier)))
    target = find_target(fight, fighter, command.target)
    p, spread = _one(fight, fighter, target, magic.blow_of(spell, command.modifier))
    return Chances(p, p * _mean(spread), p * _at_least(spread, target.life))


def chances(fight: MomentFight, fighter: MomentFighter, command: Act) -> Chances | None:
    if isinstance(command, Strike):
        return _strike(fight, fighter, command)
    if isinstance(command, Cast):
        return _cast(fight, fighter, command)
    if isinstance(command, Manage) and command.action == "bind":
        return Chances(checks.chance(fight, checks.needs_for(fight, fighter, "Healer", command.modifier)))
    if isinstance(command, Manage) and command.action == "rally":
        return Chances(checks.chance(fight, management.rally_needs(fight, fighter, command.modifier)))
    return None
