"""Fatigue: what attacks and spells cost, when they fail for it, and how it wears off."""

from bot.rules.common import effects, placing
from bot.rules.drn import events, values
from bot.rules.drn.gear import Spell
from bot.rules.drn.state import FATIGUE_LIMIT, DrnContext, DrnFighter


def attack_cost(fighter: DrnFighter) -> int:
    """Return the fatigue that an attack costs the fighter, which is its encumbrance."""
    return values.current(fighter, "encumbrance")


def spell_cost(fighter: DrnFighter, spell: Spell) -> int:
    """Return the fatigue that a spell costs. A damaging spell is an attack, and so pays encumbrance too."""
    if spell.damage:
        return spell.cost + attack_cost(fighter)
    return spell.cost


def would_fail(fighter: DrnFighter, cost: int) -> bool:
    """Whether paying `cost` would take the fighter over the limit."""
    return fighter.fatigue + cost > FATIGUE_LIMIT


def exert(ctx: DrnContext, fighter: DrnFighter, target: DrnFighter, cost: int, spell_name: str = "") -> bool:
    """Begin an attack or a spell by paying its fatigue. Return False if that makes it fail.

    Whether or not it fails, the fighter comes out of hiding and turns to face its target.
    """
    effects.reveal(ctx, fighter)
    placing.face(fighter, target)
    before = fighter.fatigue
    fighter.fatigue += cost
    if fighter.fatigue > FATIGUE_LIMIT:
        ctx.emit(events.Exhausted(who=fighter.name, spell=spell_name, before=before, cost=cost))
        return False
    return True


def emit_if_passed_out(ctx: DrnContext, fighter: DrnFighter) -> None:
    """Tell of it if the fighter is passed out. Call this only for one who was awake before the action."""
    if fighter.life and values.is_passed_out(ctx.fight, fighter):
        ctx.emit(events.PassedOut(who=fighter.name, fatigue=fighter.fatigue))


def recover(fighter: DrnFighter) -> None:
    """Lower the fighter's fatigue by a fifth of its maximum hit points, rounded down but at least 1."""
    recovery = max(1, fighter.max_life // 5)
    fighter.fatigue = max(0, fighter.fatigue - recovery)
