"""An attack by a weapon or a spell: aim, Attack against Defense, and damage against Protection.

Fatigue comes before all of these. The caller pays it with `fatigue.exert`, and resolves the attack unless that fails.
"""

from dataclasses import dataclass

from bot.rules.common import effects
from bot.rules.common import events as shared_events
from bot.rules.common.effects import Aftereffects
from bot.rules.drn import action_budget, events, fatigue, values
from bot.rules.drn.checks import roll_drn
from bot.rules.drn.events import Throw
from bot.rules.drn.gear import Spell, Weapon
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter
from bot.rules.events import Term
from bot.rules.grid.hexes import distance
from bot.rules.scene import Trace


@dataclass(frozen=True)
class Blow:
    """The attacker's side of an attack, before any die is thrown. Both the attack and its odds start from this."""

    name: str  # of the weapon or the spell
    kind: str  # the weapon's kind, or "spell"
    fatigue: int  # what it costs the attacker
    attack: list[Term]
    damage: list[Term]
    aftereffects: Aftereffects

    @property
    def needs_aim(self) -> bool:
        """Whether it may fall short. Every shot, throw and spell may, even at a neighbour."""
        return self.kind != "melee"


def weapon_damage_terms(fighter: DrnFighter, weapon: Weapon) -> list[Term]:
    """Return Strength + weapon Damage. A bow adds a third of Strength and Dexterity in place of Strength."""
    if weapon.is_bow:
        strength = values.current(fighter, "strength")
        dexterity = values.current(fighter, "dexterity")
        terms = [((strength + dexterity) // 3, f"⅓ of (Strength {strength} + Dexterity {dexterity}):")]
    else:
        terms = values.stat_terms(fighter, "strength")
    return [*terms, (weapon.damage, weapon.name), *values.modifier_terms(fighter, "damage")]


def _attack_terms(fighter: DrnFighter, modifier: int, penalty: Term | None = None) -> list[Term]:
    terms = values.stat_terms(fighter, "attack")
    if penalty:
        terms.append(penalty)
    if modifier:
        terms.append((modifier, "modifier"))
    return terms


def weapon_blow(fighter: DrnFighter, weapon: Weapon, modifier: int, penalty: Term | None) -> Blow:
    """Work out an attack with a weapon. The command's `modifier`, and a dual wielder's `penalty`, go to Attack."""
    return Blow(
        name=weapon.name,
        kind=weapon.kind,
        fatigue=fatigue.attack_cost(fighter),
        attack=_attack_terms(fighter, modifier, penalty),
        damage=weapon_damage_terms(fighter, weapon),
        aftereffects=weapon.aftereffects,
    )


def spell_blow(fighter: DrnFighter, spell: Spell, modifier: int) -> Blow:
    """Work out an attack with a damaging spell, which has its own damage in place of Strength + weapon."""
    return Blow(
        name=spell.name,
        kind="spell",
        fatigue=fatigue.spell_cost(fighter, spell),
        attack=_attack_terms(fighter, modifier),
        damage=[(spell.damage, spell.name), *values.modifier_terms(fighter, "damage")],
        aftereffects=spell.aftereffects,
    )


def resolve(ctx: DrnContext, attacker: DrnFighter, target: DrnFighter, blow: Blow) -> None:
    """Throw the dice of an attack whose fatigue has been paid, and apply and tell the result.

    The dice go in the rulebook's order, on which faces rolled by hand depend: aim, attack, defence, damage, protection.
    """
    if ctx.rehearsing:
        return
    fight, dice = ctx.fight, ctx.dice
    was_passed_out = values.is_passed_out(fight, target)

    # A shot is accurate to Precision + DRN tiles. Short of the target it misses, with no defence roll.
    aim: Throw | None = None
    steps: int | None = None
    falls_short = False
    if blow.needs_aim:
        aim = roll_drn(fight, values.stat_terms(attacker, "precision"), dice)
        steps = distance(attacker.at, target.at)
        falls_short = aim.total < steps

    # Attack + DRN must be higher than Defense + DRN.
    attack: Throw | None = None
    defense: Throw | None = None
    after_defending: events.AfterDefending | None = None
    hit = False
    if not falls_short:
        attack = roll_drn(fight, blow.attack, dice)
        defense = roll_drn(fight, values.defense_terms(fight, target), dice)
        hit = attack.total > defense.total
        after_defending = wear_down(fight, target)

    # On a hit, whatever damage + DRN has over Protection + shield + DRN comes off hit points.
    force: Throw | None = None
    protection: Throw | None = None
    damage: int | None = None
    felled = False
    if hit:
        force = roll_drn(fight, blow.damage, dice)
        protection = roll_drn(fight, values.protection_terms(target), dice)
        damage = max(0, force.total - protection.total)
        felled = effects.hurt(target, damage, attacker)

    ctx.emit(
        events.Attacked(
            who=attacker.name,
            whom=target.name,
            weapon=blow.name,
            way=blow.kind,
            fatigue=attacker.fatigue,
            aim=aim,
            steps=steps,
            attack=attack,
            defense=defense,
            after=after_defending,
            hit=hit,
            force=force,
            protection=protection,
            damage=damage,
            health=effects.health(target) if hit else None,
            felled=felled,
        )
    )
    ctx.trace(attacker, Trace("hit" if hit else "miss", (attacker.at, target.at)))
    if felled:
        effects.fall(ctx, target)
        return
    if hit:
        leave_aftereffects(ctx, target, blow.aftereffects)
    if not was_passed_out:
        fatigue.emit_if_passed_out(ctx, target)


def leave_aftereffects(ctx: DrnContext, target: DrnFighter, after: Aftereffects) -> None:
    """Give the target the condition and the modifier of a weapon or a spell, and tell of each."""
    name, turns = target.name, after.duration
    modifier = effects.leave_aftereffects(ctx, target, after, action_budget.rounds_in_force(ctx.fight, target, turns))
    if after.condition:
        ctx.emit(shared_events.ConditionGiven(who=name, condition=after.condition, rounds=turns, unit="turn"))
        effects.explain_harm(ctx, target, after.condition)
    if modifier:
        ctx.emit(events.Enchanted(who=name, stat=after.stat, amount=after.amount, turns=turns))


def wear_down(fight: DrnFight, defender: DrnFighter) -> events.AfterDefending:
    """Hit or miss, add the defender's encumbrance to its fatigue, and take 1 off its Defense, down to 0."""
    defender.fatigue += values.current(defender, "encumbrance")
    defender.defense_lost = min(defender.defense_lost + 1, values.current(defender, "defense"))
    return events.AfterDefending(defense=values.defense(fight, defender), fatigue=defender.fatigue)
