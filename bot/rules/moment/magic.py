"""`/cast`: spells, wands, scrolls and innate powers."""

from bot.rules.commands import Cast
from bot.rules.common import aiming, effects
from bot.rules.common import events as shared_events
from bot.rules.grid.hexes import distance
from bot.rules.moment import blow, checks, events, legality, pushing, values
from bot.rules.moment.blow import Blow
from bot.rules.moment.gear import Spell, Wand, Weapon
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.moment.strike import validate_target
from bot.rules.refusal import Refusal
from bot.rules.sheet import Modifier


def read_source(fighter: MomentFighter, text: str) -> Spell | Wand:
    sources = legality.sources(fighter)
    return sources[values.pick_gear(text, list(sources), "spell", fighter)]


def blow_of(spell: Spell, modifier: int) -> Blow:
    shared = spell.model_dump(include={"name", "range", "condition", "duration", "ignores_dar"})
    return Blow("magic", Weapon(damage=spell.dice, **shared), modifier=modifier)


def _obvious_target(fight: MomentFight, fighter: MomentFighter, spell: Spell) -> MomentFighter:
    return aiming.obvious_target(fighter, legality.spell_targets(fight, fighter, spell), spell.name, helps=spell.helps)


def _vet(ctx: MomentContext, fighter: MomentFighter, target: MomentFighter, spell: Spell) -> None:
    fight = ctx.fight
    if not spell.helps:
        validate_target(ctx, fighter, target)
    elif spell.effect != "healing" and not target.life:
        raise Refusal(f"{target.name} is down, and only healing helps. Choose another target.")
    elif spell.effect == "healing" and target.side == fighter.side and target.life == target.max_life:
        raise Refusal(f"{target.name} has no wound to heal. Choose another target, or use /done.")
    steps = distance(fighter.at, target.at)
    if steps > spell.range:
        raise Refusal(
            f"Out of range: {target.name} is {fight.describe_distance(steps)} away, and {spell.name} reaches "
            f"{fight.describe_distance(spell.range)}. Choose another target."
        )
    if not fight.field.clear_line(fighter.at, target.at):
        raise Refusal(f"A wall blocks the line to {target.name}. Choose another target.")


def _pay(ctx: MomentContext, fighter: MomentFighter, source: Spell | Wand) -> None:
    spell = legality.spell_of(source).name
    if isinstance(source, Wand):
        fighter.use_up(f"item:{source.name}")
        ctx.emit(
            events.SpellCast(who=fighter.name, spell=spell, wand=source.name, left=legality.charges(fighter, source))
        )
    elif isinstance(fighter.sheet, Character):
        cost = legality.QUANTA_A_LEVEL * source.level
        fighter.use_up("quanta", cost)
        ctx.emit(
            events.SpellCast(who=fighter.name, spell=spell, quanta=cost, left=values.quanta_left(ctx.fight, fighter))
        )
    else:
        ctx.emit(events.SpellCast(who=fighter.name, spell=spell))


def cast(ctx: MomentContext, fighter: MomentFighter, command: Cast) -> None:
    fight = ctx.fight
    source = read_source(fighter, command.spell)
    spell = legality.spell_of(source)
    legality.require_strike(ctx, fighter)
    legality.require_part(ctx, fighter, "magic", "Spells are cast")
    if why := legality.why_no_spell(fight, fighter, source):
        raise Refusal(f"{why}. Choose another spell, or use /done.")
    target = ctx.target(fighter, command.target) if command.target else _obvious_target(fight, fighter, spell)
    _vet(ctx, fighter, target, spell)
    push = pushing.read_push(fight, fighter, target, command.push, False)
    blow.commit(ctx, fighter, None if spell.helps else target)
    _pay(ctx, fighter, source)
    if spell.effect == "damage":
        dealt = blow.strike(ctx, fighter, target, blow_of(spell, command.modifier))
        pushing.knock_back(ctx, fighter, target, dealt, push, False)
        return
    check = checks.roll(fight, checks.needs_of(fight, fighter, "magic_strike", command.modifier), ctx.dice)
    ctx.emit(events.SpellAimed(who=fighter.name, whom=target.name, spell=spell.name, check=check))
    if check.passed:
        _take_effect(ctx, target, spell)


def _take_effect(ctx: MomentContext, target: MomentFighter, spell: Spell) -> None:
    if spell.effect == "healing":
        effects.heal(ctx, target, spell.dice)
    elif spell.effect == "condition":
        blow.afflict(ctx, target, spell.condition, spell.duration)
    else:
        rounds = min(999, spell.duration and spell.duration + 1)
        modifier = Modifier(name=spell.name, stat=spell.stat, amount=spell.amount, rounds=rounds)
        effects.add_modifier(ctx, target, modifier)
        ctx.emit(shared_events.ModifierGiven(who=target.name, modifier=modifier))
