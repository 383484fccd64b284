"""An attack, step by step: fatigue, aim, Attack against Defense, damage against Protection."""

from dataclasses import dataclass

from bot.rules.common import effects, placing
from bot.rules.drn import events, values
from bot.rules.drn.checks import throw
from bot.rules.drn.events import Throw
from bot.rules.drn.gear import Spell, Weapon
from bot.rules.drn.state import FATIGUE_LIMIT, DrnContext, DrnFight, DrnFighter
from bot.rules.drn.values import Parts
from bot.rules.grid.hexes import distance
from bot.rules.refusal import Refusal
from bot.rules.scene import Trace


@dataclass(frozen=True)
class Blow:
    """An attack by a weapon or a spell, before any die is thrown."""

    name: str
    kind: str  # a weapon's, or "spell"
    fatigue: int
    attack: Parts
    damage: Parts


def power(fighter: DrnFighter, weapon: Weapon) -> Parts:
    if weapon.loads:
        strength, dexterity = values.value(fighter, "strength"), values.value(fighter, "dexterity")
        found = [((strength + dexterity) // 3, f"⅓ of (Strength {strength} + Dexterity {dexterity}):")]
    else:
        found = values.parts(fighter, "strength")
    return [*found, (weapon.damage, weapon.name), *values.modifiers(fighter, "damage")]


def _attack(fighter: DrnFighter, *extras: tuple[int, str]) -> Parts:
    return values.parts(fighter, "attack") + [extra for extra in extras if extra[0]]


def of_weapon(fighter: DrnFighter, weapon: Weapon, hand: tuple[int, str], modifier: int) -> Blow:
    attack = _attack(fighter, hand, (modifier, "modifier"))
    return Blow(weapon.name, weapon.kind, values.value(fighter, "encumbrance"), attack, power(fighter, weapon))


def cost_of(fighter: DrnFighter, spell: Spell) -> int:
    return spell.cost + (values.value(fighter, "encumbrance") if spell.damage else 0)


def of_spell(fighter: DrnFighter, spell: Spell, modifier: int) -> Blow:
    damage = [(spell.damage, spell.name), *values.modifiers(fighter, "damage")]
    return Blow(spell.name, "spell", cost_of(fighter, spell), _attack(fighter, (modifier, "modifier")), damage)


def would_fail(fighter: DrnFighter, cost: int) -> bool:
    return fighter.fatigue + cost > FATIGUE_LIMIT


def reaches(fight: DrnFight, fighter: DrnFighter, target: DrnFighter, tiles: int) -> bool:
    steps = distance(fighter.at, target.at)
    return steps <= tiles and (steps <= 1 or fight.field.clear_line(fighter.at, target.at))


def require_reach(fight: DrnFight, fighter: DrnFighter, target: DrnFighter, tiles: int, what: str) -> None:
    steps = distance(fighter.at, target.at)
    if steps > tiles:
        reach = (
            f"reaches {fight.describe_distance(tiles)}. Get closer with /move" if tiles else "works only on the caster"
        )
        raise Refusal(f"Out of range: {target.name} is {fight.describe_distance(steps)} away, and {what} {reach}.")
    if not reaches(fight, fighter, target, tiles):
        raise Refusal(f"A wall blocks the line to {target.name}. Choose another target, or move first.")


def require_opponent(ctx: DrnContext, fighter: DrnFighter, target: DrnFighter) -> None:
    if target is fighter or (target.side == fighter.side and not ctx.by_dn):
        raise Refusal(f"{target.name} is on the side of {fighter.name}. Choose an opponent.")
    if not target.life:
        raise Refusal(f"{target.name} is down already. Choose another target, or use /done.")


def pay(ctx: DrnContext, fighter: DrnFighter, target: DrnFighter, cost: int, spell: str = "") -> bool:
    """Fatigue comes first. False if that makes the attack or the spell fail."""
    effects.reveal(ctx, fighter)
    placing.face(fighter, target)
    before = fighter.fatigue
    fighter.fatigue += cost
    if fighter.fatigue <= FATIGUE_LIMIT:
        return True
    ctx.emit(events.Exhausted(who=fighter.name, spell=spell, before=before, cost=cost))
    return False


def tell_collapse(ctx: DrnContext, fighter: DrnFighter) -> None:
    if fighter.life and values.is_out(ctx.fight, fighter):
        ctx.emit(events.PassedOut(who=fighter.name, fatigue=fighter.fatigue))


def _throw(ctx: DrnContext, parts: Parts) -> Throw:
    return throw(ctx.fight, parts, ctx.dice)


def resolve(ctx: DrnContext, fighter: DrnFighter, target: DrnFighter, blow: Blow) -> None:
    """Everything after the attacker's fatigue, with the dice in the rulebook's order."""
    fight = ctx.fight
    steps, was_out = distance(fighter.at, target.at), values.is_out(fight, target)
    aim = attack = defense = after = force = protection = damage = None
    hit = felled = False
    if blow.kind != "melee":
        aim = _throw(ctx, values.parts(fighter, "precision"))
    if aim is None or aim.total >= steps:
        attack = _throw(ctx, blow.attack)
        defense = _throw(ctx, values.defense_parts(fight, target))
        hit = attack.total > defense.total
        target.fatigue += values.value(target, "encumbrance")
        target.defense_lost = min(target.defense_lost + 1, values.value(target, "defense"))
        after = events.AfterDefending(values.defense(fight, target), target.fatigue)
    if hit:
        force = _throw(ctx, blow.damage)
        protection = _throw(ctx, values.protection_parts(target))
        damage = max(0, force.total - protection.total)
        felled = effects.hurt(target, damage, fighter)
    ctx.emit(
        events.Attacked(
            who=fighter.name,
            whom=target.name,
            weapon=blow.name,
            way=blow.kind,
            fatigue=fighter.fatigue,
            aim=aim,
            steps=steps if aim else None,
            attack=attack,
            defense=defense,
            after=after,
            hit=hit,
            force=force,
            protection=protection,
            damage=damage,
            health=effects.health(target) if hit else None,
            felled=felled,
        )
    )
    ctx.trace(fighter, Trace("hit" if hit else "miss", (fighter.at, target.at)))
    if felled:
        effects.fall(ctx, target)
    elif not was_out:
        tell_collapse(ctx, target)
