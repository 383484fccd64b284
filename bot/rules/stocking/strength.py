"""An estimate of how much a monster weighs against a party, from the rule system's own odds.

A monster's *weight* is the square root of the share of the party's health that it would take before it fell. By
Lanchester's square law the weights of a group add up, and a group that weighs 1 is an even match.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import sqrt
from statistics import fmean

from bot.rules.api import AnyFight, AnySystem
from bot.rules.commands import Act, Cast, Strike
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import hex_at
from bot.rules.refusal import Refusal
from bot.rules.scenario import empty_fight
from bot.rules.state import Fighter, clone

_MAX_SAMPLED = 6  # members of a party, who stand for the rest
_MAX_SPELLS = 6  # of one fighter, that are weighed
# Each pair is tried this many hexes apart, since a missile and a blade may each be refused at the other's distance.
_GAPS = (1, 3)
# A fighter that can do no harm that the odds show is taken to do this much in a round.
_MIN_DAMAGE = 0.2
# Regeneration is taken to undo at most this share of the damage.
_MAX_REGENERATED = 0.8


def weight(system: AnySystem, fight: AnyFight, party: Sequence[Fighter], monster: Fighter) -> float:
    """Return a monster's weight against these fighters as they stand, under the fight's switches."""
    sample = party[:_MAX_SAMPLED]
    dealt = fmean(_damage_per_round(system, fight, monster, member) for member in sample)
    blow = fmean(_damage_per_round(system, fight, member, monster) for member in sample)
    taken = blow * len(party)
    taken -= min(getattr(monster.sheet, "regeneration", 0), taken * _MAX_REGENERATED)
    # On average, half of the last blow is wasted.
    rounds = (monster.life + blow / 2) / taken
    return sqrt(dealt * rounds / sum(member.life for member in party))


def _damage_per_round(system: AnySystem, fight: AnyFight, attacker: Fighter, target: Fighter) -> float:
    """Return what one fighter can expect to do to another. A better spell counts for half, since spells run out."""
    by_weapon = by_spell = _MIN_DAMAGE
    for gap in _GAPS:
        duel = _duel(system, fight, attacker, target, gap)
        for command in _attacks(system, duel, duel.fighters["Attacker"]):
            with suppress(Refusal):
                chances = system.choices.chances(duel, duel.fighters["Attacker"], command)
                damage = (chances.damage or 0) if chances else 0
                if isinstance(command, Strike):
                    by_weapon = max(by_weapon, damage * getattr(attacker.sheet, "attacks", 1))
                else:
                    by_spell = max(by_spell, damage)
    return max(by_weapon, (by_weapon + by_spell) / 2)


def _duel(system: AnySystem, fight: AnyFight, attacker: Fighter, target: Fighter, gap: int) -> AnyFight:
    """Return a fight on open ground in which copies of the two, called Attacker and Target, face each other."""
    duel: AnyFight = empty_fight(system, fight.dn, fight.options)
    duel.field = Field()
    attacker, target = clone(attacker), clone(target)
    attacker.name = "Attacker"
    attacker.at = hex_at(0, 0)
    target.name = "Target"
    target.at = hex_at(0, gap)
    target.facing = 0  # north
    attacker.hidden = target.hidden = False
    duel.fighters = {attacker.name: attacker, target.name: target}
    system.turns.renew_actions(duel, attacker)
    return duel


def _attacks(system: AnySystem, duel: AnyFight, attacker: Fighter) -> Iterator[Act]:
    parts = system.choices.plan_parts(duel, attacker)
    for weapon in parts.weapons or [""]:
        yield Strike(actor=attacker.name, target="Target", weapon=weapon)
    for spell in parts.hostile_spells[:_MAX_SPELLS]:
        yield Cast(actor=attacker.name, spell=spell, target="Target")
