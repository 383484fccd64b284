"""`/cast`: a spell, which is paid for in fatigue."""

from bot.rules import names
from bot.rules.commands import Cast, require_only
from bot.rules.common import aiming, areas, effects
from bot.rules.drn import action_budget, area_attacks, attack, events, fatigue, targeting
from bot.rules.drn.gear import Spell
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE


def known_spells(fighter: DrnFighter) -> dict[str, Spell]:
    """Return the fighter's spells by name. Of two with the same name, the later counts."""
    return {spell.name: spell for spell in fighter.sheet.spells}


def parse_spell(fighter: DrnFighter, text: str) -> Spell:
    """Return the spell on the fighter's sheet that `text` names."""
    spells = known_spells(fighter)
    if not spells:
        raise Refusal(f"{fighter.name} knows no spells. Do something else.")
    return spells[names.resolve(text, spells, f"spell on the sheet of {fighter.name}")]


def sensible_targets(fight: DrnFight, caster: DrnFighter, spell: Spell) -> list[DrnFighter]:
    """Return those in range on whom the spell would make sense."""
    if spell.healing:
        candidates = [ally for ally in fight.allies(caster) if ally.life < ally.max_life]
    elif spell.is_helpful:
        candidates = [ally for ally in fight.allies(caster) if ally.life]
    else:
        candidates = fight.opponents(caster)
    return [target for target in candidates if targeting.can_reach(fight, caster, target, spell.range)]


def obvious_target(fight: DrnFight, caster: DrnFighter, spell: Spell) -> DrnFighter:
    """Return whom the spell is for when the command names nobody, or refuse if that is in doubt."""
    return aiming.obvious_target(caster, sensible_targets(fight, caster, spell), spell.name, helps=spell.is_helpful)


def cast(ctx: DrnContext, caster: DrnFighter, command: Cast) -> None:
    """Cast a spell as the Main action. It pays its fatigue first, and fails if that goes over the limit.

    A damaging spell then goes through the steps of a shot. Any other takes effect with no roll to hit.
    """
    fight = ctx.fight
    action_budget.require_turn(ctx, caster)
    spell = parse_spell(caster, command.spell)
    aiming.require_use_for(ctx, spell.name, helps=spell.is_helpful)
    action_budget.require_main(fight, caster, "A spell")
    advice = "A spell here moves nobody. Give the spell and its target."
    require_only(command, "spell", "target", "modifier", advice=advice)
    if command.modifier and not spell.damage:
        raise Refusal(f"{spell.name} has no attack roll to modify. Leave out modifier.")
    if spell.radius:
        _cast_on_area(ctx, caster, spell, command)
        return
    target = ctx.target(caster, command.target) if command.target else obvious_target(fight, caster, spell)
    _validate_target(ctx, caster, target, spell)

    action_budget.spend_on_attack(fight, caster)
    if fatigue.exert(ctx, caster, target, fatigue.spell_cost(caster, spell), spell.name):
        if spell.damage:
            attack.resolve(ctx, caster, target, attack.spell_blow(caster, spell, command.modifier))
        else:
            _take_effect(ctx, caster, target, spell)
    fatigue.emit_if_passed_out(ctx, caster)


def _cast_on_area(ctx: DrnContext, caster: DrnFighter, spell: Spell, command: Cast) -> None:
    fight = ctx.fight
    assert spell.blast is not None
    area = areas.locate(fight, caster, spell.blast, command.target, exact=ctx.seat is REFEREE)
    areas.require_reach(fight, caster, area)
    action_budget.spend_on_attack(fight, caster)
    cost = fatigue.spell_cost(caster, spell)
    if area_attacks.exert(ctx, caster, area, cost, spell.name):
        ctx.emit(events.SpellCast(who=caster.name, spell=spell.name, cost=cost, fatigue=caster.fatigue))
        if spell.damage:
            area_attacks.resolve(ctx, caster, area, attack.spell_blow(caster, spell, command.modifier))
        else:
            area_attacks.enchant(ctx, caster, area, spell)
    fatigue.emit_if_passed_out(ctx, caster)


def _validate_target(ctx: DrnContext, caster: DrnFighter, target: DrnFighter, spell: Spell) -> None:
    if not spell.is_helpful:
        targeting.require_opponent(ctx, caster, target)
    elif spell.healing:
        targeting.require_wound(caster, target)
    elif not target.life:
        raise Refusal(f"{target.name} is down, and only healing helps. Choose another target.")
    if spell.stat and not (spell.damage or spell.healing or spell.condition):
        effects.require_room_for(target, spell.name, spell.stat)
    targeting.require_reach(ctx.fight, caster, target, spell.range, spell.name)


def _take_effect(ctx: DrnContext, caster: DrnFighter, target: DrnFighter, spell: Spell) -> None:
    """Apply and tell a spell that does no damage."""
    whom = "" if target is caster else target.name
    ctx.emit(events.SpellCast(who=caster.name, whom=whom, spell=spell.name, cost=spell.cost, fatigue=caster.fatigue))
    if spell.healing:
        effects.heal(ctx, target, spell.healing)
    attack.leave_aftereffects(ctx, target, spell.aftereffects)
