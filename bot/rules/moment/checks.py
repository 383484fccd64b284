"""The d20 check, and morale."""

from collections.abc import Sequence

from bot.rules import names
from bot.rules.commands import Morale
from bot.rules.common import actors, effects
from bot.rules.dice import Dice
from bot.rules.events import Event
from bot.rules.moment import events, values
from bot.rules.moment.gear import CAPABILITIES
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name

# The value checked, then each modifier, all as they bear on the number needed.
Needs = list[tuple[int, str]]
_DERIVED = ("melee_strike", "missile_strike", "magic_strike", "detect_danger", "morale")


def title(stat: str) -> str:
    return "DAR" if stat == "dar" else stat.replace("_", " ").title()


def needs_of(fight: MomentFight, fighter: MomentFighter, stat: str, modifier: int = 0) -> Needs:
    needs = [(values.base(fight, fighter, stat), title(stat)), *values.modifiers(fighter, stat)]
    return with_modifier(needs, modifier)


def with_modifier(needs: Needs, modifier: int) -> Needs:
    return [*needs, (modifier, "modifier")] if modifier else needs


def needed(fight: MomentFight, needs: Needs) -> int:
    """The one number that players see: the d20 must be this or less."""
    total = sum(amount for amount, _ in needs)
    return min(19, max(1, total)) if fight.options["naturals"] else total


def chance(fight: MomentFight, needs: Needs) -> float:
    return min(20, max(0, needed(fight, needs))) / 20


def roll(fight: MomentFight, needs: Needs, dice: Dice) -> events.Check:
    """Roll one d20 against the number needed."""
    most, face = needed(fight, needs), dice.roll(20)
    return events.Check(needs=most, rolled=face, passed=face <= most, why=needs)


def checkable(fighter: MomentFighter) -> Sequence[str]:
    sheet = fighter.sheet
    if isinstance(sheet, Character):
        return [*map(title, CAPABILITIES), *(c.name for c in sheet.learned), *map(title, _DERIVED)]
    return [*map(title, _DERIVED), *["Skullduggery"] * bool(sheet.skullduggery)]


def needs_for(fight: MomentFight, fighter: MomentFighter, text: str, modifier: int = 0) -> Needs:
    try:
        name = names.resolve(text, checkable(fighter), f"capability that {fighter.name} can check")
    except Refusal as refusal:
        raise Refusal(f"{refusal} A learned one is only for those who took it.") from None
    if stat := names.find_exact(name, _DERIVED):
        return needs_of(fight, fighter, stat, modifier)
    core = isinstance(fighter.sheet, Character) and fold_name(name) in CAPABILITIES
    score = getattr(fighter.sheet, fold_name(name)) if core else values.learned(fight, fighter, fold_name(name))
    return with_modifier([(score or 0, name)], modifier)


def check(fight: MomentFight, fighter: MomentFighter, name: str, modifier: int, dice: Dice) -> Event:
    return events.CapabilityChecked(
        who=fighter.name, check=roll(fight, needs_for(fight, fighter, name, modifier), dice)
    )


def check_morale(ctx: MomentContext, fighter: MomentFighter, modifier: int = 0) -> None:
    check = roll(ctx.fight, needs_of(ctx.fight, fighter, "morale", modifier), ctx.dice)
    ctx.emit(events.MoraleChecked(who=fighter.name, check=check))
    if not check.passed:
        effects.add_condition(fighter, "shaken")


def standing(fight: MomentFight, text: str) -> list[MomentFighter]:
    found = [f for f in actors.select(fight, text) if f.life]
    if not found:
        raise Refusal("The fallen make no checks. Name someone who stands.")
    return found


def call_morale(ctx: MomentContext, command: Morale) -> None:
    for fighter in standing(ctx.fight, command.target or "foes"):
        check_morale(ctx, fighter, command.modifier)
