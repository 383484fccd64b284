"""Morale checks, which leave those who fail shaken, and what it takes to rally them."""

from bot.rules.commands import Morale
from bot.rules.common import effects
from bot.rules.moment import checks, events, values
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter


def call_morale(ctx: MomentContext, command: Morale) -> None:
    """Have those whom the DN names check morale, or all the Foes if none is named."""
    for fighter in checks.select_standing(ctx.fight, command.target or "foes"):
        check_morale(ctx, fighter, command.modifier)


def check_morale(ctx: MomentContext, fighter: MomentFighter, modifier: int = 0) -> None:
    """Roll one morale check. A failure leaves the fighter shaken until it is rallied."""
    check = checks.roll(ctx.fight, checks.stat_needs(ctx.fight, fighter, "morale", modifier), ctx.dice)
    ctx.emit(events.MoraleChecked(who=fighter.name, check=check))
    if not check.passed:
        effects.add_condition(fighter, "shaken")


def shaken_allies(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    """Return those whom the fighter could rally, which may include itself."""
    return [ally for ally in fight.allies(fighter) if ally.life and "shaken" in ally.conditions]


def rally_needs(fight: MomentFight, fighter: MomentFighter, modifier: int) -> checks.Needs:
    """Return the needs of a rally: Leadership, or Persuasion without it, or morale for a monster or a companion."""
    if not isinstance(fighter.sheet, Character):
        return checks.stat_needs(fight, fighter, "morale", modifier)
    capability = "Leadership" if values.has_learned(fight, fighter, "leadership") else "Persuasion"
    return checks.capability_needs(fight, fighter, capability, modifier)
