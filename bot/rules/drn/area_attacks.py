"""Weapons and spells that have a radius. One throw each of aim, Attack and damage serves everyone who is caught."""

from bot.rules.common import areas
from bot.rules.common.areas import Area, Impact
from bot.rules.dice import damage
from bot.rules.drn import action_budget, attack, fatigue, values
from bot.rules.drn.area_words import AreaThrown, Resistance
from bot.rules.drn.attack import Blow
from bot.rules.drn.checks import roll_drn
from bot.rules.drn.gear import Spell
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter
from bot.rules.grid.hexes import distance

DrnArea = Area[DrnFighter]
_MEAN_OF_DRN = 4  # for each of its dice


def exert(ctx: DrnContext, fighter: DrnFighter, area: DrnArea, cost: int, spell_name: str = "") -> bool:
    """Begin an area as `fatigue.exert` begins any attack. Return False if it fails for fatigue."""
    succeeds = fatigue.exert(ctx, fighter, fighter, cost, spell_name)
    areas.face(fighter, area)
    return succeeds


def resolve(ctx: DrnContext, attacker: DrnFighter, area: DrnArea, blow: Blow) -> None:
    """Throw the dice of an area whose fatigue has been paid, and apply and tell the result.

    They go in this order: aim, attack, each fighter's defence, damage, and the protection of each who was hit.
    """
    if ctx.rehearsing:
        return
    fight, dice, after = ctx.fight, ctx.dice, blow.aftereffects
    steps = distance(attacker.at, area.centre)
    aim = roll_drn(fight, values.stat_terms(attacker, "precision"), dice) if blow.needs_aim else None
    if aim and aim.total < steps:
        areas.deliver(ctx, attacker, area, None, after)
        ctx.emit(AreaThrown(who=attacker.name, aim=aim, steps=steps))
        return

    thrust = roll_drn(fight, blow.attack, dice)
    defenses = [roll_drn(fight, values.defense_terms(fight, target), dice) for target in area.caught]
    # This is thrown even if nobody in sight is hit, or it would tell that someone hidden was.
    force = roll_drn(fight, blow.damage, dice)
    resistances = []
    impacts = []
    for target, defense in zip(area.caught, defenses, strict=True):
        protection = roll_drn(fight, values.protection_terms(target), dice) if thrust.total > defense.total else None
        resistances.append(Resistance(target.name, defense, protection))
        impacts.append(_impact(fight, target, blow, force.total - protection.total if protection else None))
    mean = _MEAN_OF_DRN * int(fight.options["drn_dice"])
    for target in areas.lurkers(ctx, attacker, area):
        is_hit = thrust.total > values.defense(fight, target) + mean
        margin = force.total - values.total(values.protection_terms(target)) - mean
        impacts.append(_impact(fight, target, blow, margin if is_hit else None))

    awake = [impact.target for impact in impacts if not values.is_passed_out(fight, impact.target)]
    for impact in impacts:
        attack.wear_down(fight, impact.target)
    felled = areas.deliver(ctx, attacker, area, impacts, after)
    ctx.emit(AreaThrown(who=attacker.name, aim=aim, steps=steps, attack=thrust, force=force, resistances=resistances))
    areas.conclude(ctx, area, after, felled)
    for target in awake:
        fatigue.emit_if_passed_out(ctx, target)


def _impact(fight: DrnFight, target: DrnFighter, blow: Blow, margin: int | None) -> Impact:
    """Return what befalls one fighter. `margin` is the damage less its Protection, or None if it was not hit."""
    if margin is None:
        return Impact(target, hit=False)
    rounds = action_budget.rounds_in_force(fight, target, blow.aftereffects.duration)
    return Impact(target, damage=max(0, margin), rounds=rounds)


def enchant(ctx: DrnContext, caster: DrnFighter, area: DrnArea, spell: Spell) -> None:
    """Give everyone in the area the effects of a spell that does no damage. Its healing is rolled once."""
    fight = ctx.fight
    roll = damage(spell.healing).roll(ctx.dice) if spell.healing else None
    healing = max(0, roll.total) if roll else None
    impacts = [
        Impact(target, healing=healing, rounds=action_budget.rounds_in_force(fight, target, spell.duration))
        for target in (*area.caught, *areas.lurkers(ctx, caster, area))
    ]
    areas.deliver(ctx, caster, area, impacts, spell.aftereffects)
    if roll and roll.faces:
        ctx.emit(AreaThrown(who=caster.name, dice=spell.healing, faces=roll.faces))
    areas.conclude(ctx, area, spell.aftereffects, [])


def aims(fight: DrnFight, fighter: DrnFighter, name: str) -> list[DrnArea]:
    """Return the aims worth weighing for the spell or weapon of this name. It has none without a radius."""
    sheet = fighter.sheet
    entry = next((spell for spell in reversed(sheet.spells) if spell.name == name), sheet.weapons_by_name.get(name))
    return areas.aims(fight, fighter, entry.blast) if entry and entry.blast else []
