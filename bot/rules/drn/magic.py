"""`/cast`: a spell is paid for in fatigue."""

from bot.rules import names
from bot.rules.commands import Cast, require_only
from bot.rules.common import aiming, effects
from bot.rules.common import events as shared_events
from bot.rules.drn import action_budget, attack, events
from bot.rules.drn.gear import Spell
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter
from bot.rules.refusal import Refusal
from bot.rules.sheet import Modifier


def read_spell(fighter: DrnFighter, text: str) -> Spell:
    known = {spell.name: spell for spell in fighter.sheet.spells}
    if not known:
        raise Refusal(f"{fighter.name} knows no spells. Attack with /strike.")
    return known[names.resolve(text, known, f"spell on the sheet of {fighter.name}")]


def targets(fight: DrnFight, fighter: DrnFighter, spell: Spell) -> list[DrnFighter]:
    """Those in range on whom the spell would make sense."""
    if spell.healing:
        some = [f for f in fight.allies(fighter) if f.life < f.max_life]
    else:
        some = [f for f in fight.allies(fighter) if f.life] if spell.helps else fight.opponents(fighter)
    return [f for f in some if attack.reaches(fight, fighter, f, spell.range)]


def obvious_target(fight: DrnFight, fighter: DrnFighter, spell: Spell) -> DrnFighter:
    return aiming.obvious_target(fighter, targets(fight, fighter, spell), spell.name, helps=spell.helps)


def require_wound(fighter: DrnFighter, target: DrnFighter) -> None:
    """Never asked of an opponent, whose health may be secret."""
    if target.side == fighter.side and target.life == target.max_life:
        raise Refusal(f"{target.name} has no wound to heal. Name someone who has, with the option target.")


def cast(ctx: DrnContext, fighter: DrnFighter, command: Cast) -> None:
    fight = ctx.fight
    action_budget.require_turn(ctx, fighter)
    spell = read_spell(fighter, command.spell)
    action_budget.require_main(ctx.fight, fighter, "A spell")
    advice = "A spell here moves nobody. Give the spell and its target."
    require_only(command, "spell", "target", "modifier", advice=advice)
    if command.modifier and not spell.damage:
        raise Refusal(f"{spell.name} has no attack roll to modify. Leave out modifier.")
    target = ctx.target(fighter, command.target) if command.target else obvious_target(fight, fighter, spell)
    if not spell.helps:
        attack.require_opponent(ctx, fighter, target)
    elif spell.healing:
        require_wound(fighter, target)
    elif not target.life:
        raise Refusal(f"{target.name} is down, and only healing helps. Choose another target.")
    attack.require_reach(fight, fighter, target, spell.range, spell.name)
    action_budget.spend_on_attack(fight, fighter)
    if attack.pay(ctx, fighter, target, attack.cost_of(fighter, spell), spell.name):
        if spell.damage:
            attack.resolve(ctx, fighter, target, attack.of_spell(fighter, spell, command.modifier))
        else:
            _take_effect(ctx, fighter, target, spell)
    attack.tell_collapse(ctx, fighter)


def _take_effect(ctx: DrnContext, fighter: DrnFighter, target: DrnFighter, spell: Spell) -> None:
    other = "" if target is fighter else target.name
    ctx.emit(events.SpellCast(who=fighter.name, whom=other, spell=spell.name, cost=spell.cost, fatigue=fighter.fatigue))
    # The turn that is under way does not count against the duration.
    rounds = spell.duration and min(999, spell.duration + action_budget.under_way(ctx.fight, target))
    if spell.healing:
        effects.heal(ctx, target, spell.healing)
    elif spell.condition:
        effects.add_condition(target, spell.condition, rounds)
        ctx.emit(
            shared_events.ConditionGiven(who=target.name, condition=spell.condition, rounds=spell.duration, unit="turn")
        )
    else:
        effects.add_modifier(
            ctx, target, Modifier(name=spell.name, stat=spell.stat, amount=spell.amount, rounds=rounds)
        )
        ctx.emit(events.Enchanted(who=target.name, stat=spell.stat, amount=spell.amount, turns=spell.duration))
