"""Weapons and spells that have a radius. One d20 and one roll of the dice serve everyone who is caught."""

from bot.rules import visibility
from bot.rules.common import areas, effects
from bot.rules.common.areas import Area, Impact
from bot.rules.dice import damage
from bot.rules.moment import blows, checks, inventory, pushing
from bot.rules.moment.area_words import AreaRolled
from bot.rules.moment.blows import Blow
from bot.rules.moment.checks import Needs
from bot.rules.moment.gear import Spell
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter

MomentArea = Area[MomentFighter]


def spend_strike(ctx: MomentContext, fighter: MomentFighter, area: MomentArea) -> None:
    """Spend the Moment's strike on an area. It breaks a truce if it is hostile, and catches an opponent in sight."""
    opponent = next((other for other in area.caught if other.side != fighter.side), None)
    blows.spend_strike(ctx, fighter, None if area.blast.helps else opponent)
    areas.face(fighter, area)


def needs_against(attacker: MomentFighter, target: MomentFighter, blow: Blow, needs: Needs) -> Needs:
    """Return what the area's d20 needs to hit one fighter in it, who may be defending."""
    return [*needs, blows.DEFENDED] if blow.kind == "melee" and blows.wards_off(target, attacker) else needs


def strike(ctx: MomentContext, attacker: MomentFighter, area: MomentArea, blow: Blow) -> None:
    """Roll a blow against an area. Each fighter takes its own DAR off the damage, and may then be knocked back."""
    fight, after = ctx.fight, blow.aftereffects
    blows.use_weapon(attacker, blow.weapon)
    needs = blows.needs_to_reach(fight, attacker, area.centre, blow)
    check = checks.roll(fight, needs, ctx.dice)
    if not check.passed:
        areas.deliver(ctx, attacker, area, None, after)
        ctx.emit(AreaRolled(who=attacker.name, check=check))
        return

    roll = damage(blow.weapon.damage).roll(ctx.dice)
    total = roll.total + sum(amount for amount, _ in blows.damage_bonuses(fight, attacker, blow))
    impacts = []
    for target in (*area.caught, *areas.lurkers(ctx, attacker, area)):
        if check.rolled <= checks.number_needed(fight, needs_against(attacker, target, blow, needs)):
            amount = max(0, total - blows.dar_against(fight, target, blow))
            impacts.append(Impact(target, damage=amount, rounds=blows.rounds_to_count(after.duration)))
            effects.add_condition(target, "pinned", 1)
        else:
            impacts.append(Impact(target, hit=False))
        if blow.kind == "melee":
            blows.note_warded_off(target, attacker)
    felled = areas.deliver(ctx, attacker, area, impacts, after)
    ctx.emit(
        AreaRolled(
            who=attacker.name,
            check=check,
            dice=blow.weapon.damage,
            faces=roll.faces,
            total=max(0, total),
            less_dar=not blow.weapon.ignores_dar,
        )
    )
    areas.conclude(ctx, area, after, felled)
    _knock_back(ctx, attacker, impacts)


def _knock_back(ctx: MomentContext, attacker: MomentFighter, impacts: list[Impact]) -> None:
    """Force back those who took a great blow. The hidden stay put, since their morale check would throw a die."""
    for impact in impacts:
        if impact.damage and not visibility.is_concealed_from(impact.target, attacker):
            pushing.knock_back(ctx, attacker, impact.target, impact.damage, None)


def enchant(ctx: MomentContext, caster: MomentFighter, area: MomentArea, spell: Spell, needs: Needs) -> None:
    """Roll a spell that does no damage against an area. If it works, it works on everyone there."""
    after = spell.aftereffects
    check = checks.roll(ctx.fight, needs, ctx.dice)
    rolled = AreaRolled(who=caster.name, check=check)
    if not check.passed:
        areas.deliver(ctx, caster, area, None, after)
        ctx.emit(rolled)
        return
    healing = None
    if spell.heals:
        roll = damage(spell.dice).roll(ctx.dice)
        healing = max(0, roll.total)
        rolled = AreaRolled(who=caster.name, check=check, dice=spell.dice, faces=roll.faces, total=healing)
    rounds = blows.rounds_to_count(spell.duration)
    targets = (*area.caught, *areas.lurkers(ctx, caster, area))
    areas.deliver(ctx, caster, area, [Impact(target, healing=healing, rounds=rounds) for target in targets], after)
    ctx.emit(rolled)
    areas.conclude(ctx, area, after, [])


def aims(fight: MomentFight, fighter: MomentFighter, name: str) -> list[MomentArea]:
    """Return the aims worth weighing for the spell, wand or weapon of this name. It has none without a radius."""
    source = inventory.spell_sources(fighter).get(name)
    entry = inventory.spell_of(source) if source else inventory.weapons(fighter).get(name)
    return areas.aims(fight, fighter, entry.blast) if entry and entry.blast else []
