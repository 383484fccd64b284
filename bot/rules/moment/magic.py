"""`/cast`: spells, wands, scrolls and innate powers."""

from bot.rules.commands import Cast, require_only
from bot.rules.common import aiming, areas, effects
from bot.rules.moment import area_attacks, blows, checks, events, inventory, legality, pushing, values
from bot.rules.moment.blows import Blow
from bot.rules.moment.gear import Spell, Wand, Weapon
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.rules.targets import blocked_line_refusal


def cast(ctx: MomentContext, fighter: MomentFighter, command: Cast) -> None:
    """Cast a spell as the Moment's strike. Every spell checks Magic Strike, and is paid for hit or miss."""
    fight = ctx.fight
    source = inventory.parse_spell_source(fighter, command.spell)
    spell = inventory.spell_of(source)
    aiming.require_use_for(ctx, spell.name, helps=spell.helps)
    legality.require_strike(ctx, fighter)
    legality.require_part(ctx, fighter, "magic", "Spells are cast")
    if reason := legality.why_no_spell(fight, fighter, source):
        raise Refusal(f"{reason}. Choose another spell, or do something else.")
    if spell.radius:
        _cast_on_area(ctx, fighter, source, command)
        return
    if command.target:
        target = ctx.target(fighter, command.target)
    else:
        candidates = legality.spell_targets(fight, fighter, spell)
        target = aiming.obvious_target(fighter, candidates, spell.name, helps=spell.helps)
    _validate_target(ctx, fighter, target, spell)
    push_to = pushing.parse_push(fight, fighter, target, command.push)

    blows.spend_strike(ctx, fighter, None if spell.helps else target)
    _pay_for_spell(ctx, fighter, source)
    if spell.does_damage:
        if ctx.rehearsing:
            return
        if hit := blows.resolve(ctx, fighter, target, spell_blow(spell, command.modifier)):
            pushing.knock_back(ctx, fighter, target, hit.damage, push_to)
        return
    check = checks.roll(fight, checks.stat_needs(fight, fighter, "magic_strike", command.modifier), ctx.dice)
    ctx.emit(events.SpellAimed(who=fighter.name, whom=target.name, spell=spell.name, check=check))
    if check.passed:
        if spell.heals:
            effects.heal(ctx, target, spell.dice)
        blows.leave_aftereffects(ctx, target, spell.aftereffects)


def _cast_on_area(ctx: MomentContext, fighter: MomentFighter, source: inventory.SpellSource, command: Cast) -> None:
    fight, spell = ctx.fight, inventory.spell_of(source)
    assert spell.blast is not None
    advice = f"{spell.name} catches an area, and any knock-back is straight back. Leave out push."
    require_only(command, "spell", "target", "modifier", advice=advice)
    area = areas.locate(fight, fighter, spell.blast, command.target, exact=ctx.seat is REFEREE)
    areas.require_reach(fight, fighter, area)
    area_attacks.spend_strike(ctx, fighter, area)
    _pay_for_spell(ctx, fighter, source)
    if ctx.rehearsing:
        return
    if spell.does_damage:
        area_attacks.strike(ctx, fighter, area, spell_blow(spell, command.modifier))
    else:
        needs = checks.stat_needs(fight, fighter, "magic_strike", command.modifier)
        area_attacks.enchant(ctx, fighter, area, spell, needs)


def spell_blow(spell: Spell, modifier: int) -> Blow:
    """Return the blow of a spell that does damage. It is rolled as if the spell were a weapon."""
    weapon = Weapon(
        name=spell.name,
        damage=spell.dice,
        range=spell.range,
        condition=spell.condition,
        duration=spell.duration,
        ignores_dar=spell.ignores_dar,
    )
    return Blow("magic", weapon, modifier=modifier, spell=spell)


def _validate_target(ctx: MomentContext, fighter: MomentFighter, target: MomentFighter, spell: Spell) -> None:
    fight = ctx.fight
    if not spell.helps:
        legality.validate_target(ctx, fighter, target)
    elif spell.effect != "healing" and not target.life:
        raise Refusal(f"{target.name} is down, and only healing helps. Choose another target.")
    elif spell.effect == "healing" and target.side == fighter.side and target.life == target.max_life:
        raise Refusal(f"{target.name} has no wound to heal. Choose another target, or do something else.")
    if spell.effect == "modifier":
        effects.require_room_for(target, spell.name, spell.stat)
    steps = fight.steps_apart(fighter, target)
    if steps > spell.range == 0:
        raise Refusal(f"{spell.name} works only on its caster. Leave out the option target.")
    if steps > spell.range:
        raise Refusal(
            f"Out of range: {target.name} is {fight.describe_distance(steps)} away, and {spell.name} reaches "
            f"{fight.describe_distance(spell.range)}. Choose another target."
        )
    if not fight.field.has_line_of_sight(fighter.at, target.at):
        raise blocked_line_refusal(fight, fighter, target)


def _pay_for_spell(ctx: MomentContext, fighter: MomentFighter, source: inventory.SpellSource) -> None:
    """Spend a wand's charge or a character's quanta. The spells of a monster or a companion are innate, and free."""
    if isinstance(source, Wand):
        inventory.use_item(fighter, source)
        charges = inventory.charges_left(fighter, source)
        ctx.emit(events.SpellCast(who=fighter.name, spell=source.spell.name, wand=source.name, left=charges))
    elif isinstance(fighter.sheet, Character):
        fighter.use_up("quanta", source.quanta_cost)
        quanta = values.quanta_left(ctx.fight, fighter)
        ctx.emit(events.SpellCast(who=fighter.name, spell=source.name, quanta=source.quanta_cost, left=quanta))
    else:
        ctx.emit(events.SpellCast(who=fighter.name, spell=source.name))
