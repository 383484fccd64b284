"""What a fighter may do now. Every offer is tried on a draft first, so none can disagree with the rules."""

from dataclasses import replace

from bot.rules.api import AnyFight, Chances, Offer
from bot.rules.commands import Act, Command
from bot.rules.context import ActionContext, AnyContext, find_target
from bot.rules.dice import Dice
from bot.rules.dispatch import execute
from bot.rules.parsing import Library
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter, Seat
from bot.rules.systems import system_of
from bot.rules.view import in_sight, sees_health


def rehearse(fight: AnyFight, fighter: Fighter, command: Command, library: Library) -> AnyContext | None:
    """The command done on a draft that holds no secrets, or None if the rules refuse it."""
    seen = in_sight(fight, fighter).draft()
    if seen.paused == "idle":
        seen.paused = ""
    ctx: AnyContext = ActionContext(system_of(fight), seen, Seat(fight.person(fighter)), Dice(lambda sides: 0), library)
    try:
        execute(ctx, command)
    except Refusal:
        return None
    return ctx


def chances(fight: AnyFight, fighter: Fighter, command: Command, viewer: int) -> Chances | None:
    """The odds of a legal command, as this viewer may know them."""
    if not isinstance(command, Act):
        return None
    seen = in_sight(fight, fighter)
    found = system_of(fight).choices.chances(seen, fighter, command)
    if found is None or found.fell is None:
        return found
    target = find_target(seen, fighter, getattr(command, "target", "") or fighter.name)
    return found if sees_health(fight, target.side, viewer) else replace(found, fell=None)


def offers(fight: AnyFight, fighter: Fighter, viewer: int, library: Library) -> list[Offer]:
    found = []
    for offer in system_of(fight).choices.offers(in_sight(fight, fighter), fighter, library):
        if ctx := rehearse(fight, fighter, offer.command, library):
            moved = next((e.facts for e in ctx.events if e.kind == "moved"), None)
            detail = offer.detail or (_way(fight, moved) if moved else "")
            found.append(replace(offer, detail=detail, chances=chances(fight, fighter, offer.command, viewer)))
    return found


def _way(fight: AnyFight, moved: dict[str, object]) -> str:
    beside, steps = moved["beside"], moved["steps"]
    assert isinstance(beside, list) and isinstance(steps, int)
    return fight.span(steps) + (f", ends next to {beside[0]}" if beside else "")


def percent(chance: float) -> str:
    """Rounded, but never to a certainty that it is not."""
    if 1e-9 < chance < 0.005 or 0.995 <= chance < 1 - 1e-9:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def odds_text(odds: Chances | None) -> str:
    if odds is None:
        return ""
    parts = [f"{percent(odds.hit)} to {'work' if odds.damage is None else 'hit'}"]
    parts += [f"{odds.damage:.1f} damage"] if odds.damage is not None else []
    parts += [f"{percent(odds.fell)} to fell"] if odds.fell else []
    return " · ".join([f"⚠ {odds.warning}"] * bool(odds.warning) + parts)
