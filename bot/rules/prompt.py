"""What a fighter may do now, with the odds. Each offer is tried on a draft, so none can disagree with the rules."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from bot.rules import visibility
from bot.rules.api import AnyFight, Chances, Offer
from bot.rules.commands import Act, Command, Move
from bot.rules.common import area_odds, events
from bot.rules.context import ActionContext, AnyContext, trial_dice
from bot.rules.dispatch import execute
from bot.rules.dungeon import offers as dungeon_offers
from bot.rules.dungeon.offers import LEADING, Gait
from bot.rules.grid.hexes import distance
from bot.rules.models import Library
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter, Seat
from bot.rules.systems import system_of
from bot.rules.targets import find_target
from bot.rules.text import join_words
from bot.rules.text import percent as percent


def offers(fight: AnyFight, fighter: Fighter, viewer: int, library: Library) -> list[Offer]:
    """Return what the fighter may do now, each with its odds as the member `viewer` may know them.

    Nothing that is hidden makes any difference to the result.
    """
    legal = (verify(fight, fighter, offer, library) for offer in candidates(fight, fighter, library))
    return [with_chances(fight, fighter, offer, viewer) for offer in legal if offer is not None]


def candidates(fight: AnyFight, fighter: Fighter, library: Library, gait: Gait = LEADING) -> Iterable[Offer]:
    """Return what the rule system would offer the fighter. None of it may be shown until `verify` has passed it.

    A crowd can make thousands, so a panel verifies, and works out the odds of, only those that it needs. `gait` is
    how the fighter would go to places while exploring.
    """
    known = visibility.without_hidden(fight, fighter)
    choices = system_of(fight).choices
    by_system = choices.offers(known, fighter, library)
    if known.dungeon is None:
        return by_system
    # A dungeon has its own moves while exploring, and its own search.
    others = (offer for offer in by_system if not dungeon_offers.replaces(known, offer))
    cost = choices.describe_task_cost(known, fighter) if known.has_turns else ""
    return chain(others, dungeon_offers.offers(known, fighter, gait, cost))


def verify(fight: AnyFight, fighter: Fighter, offer: Offer, library: Library) -> Offer | None:
    """Rehearse a candidate. Return None if the rules refuse it, and else the offer, saying how far any move goes."""
    rehearsal = rehearse(fight, fighter, offer.command, library)
    if rehearsal is None:
        return None
    if not offer.detail and (move := _describe_move(rehearsal, offer.command)):
        return replace(offer, detail=move)
    return offer


def with_chances(fight: AnyFight, fighter: Fighter, offer: Offer, viewer: int) -> Offer:
    """Return a verified offer with its odds, as the member `viewer` may know them."""
    odds = chances(fight, fighter, offer.command, viewer)
    return offer if odds is None else replace(offer, chances=odds)


def rehearse(fight: AnyFight, fighter: Fighter, command: Command, library: Library) -> AnyContext | None:
    """Try the command on a draft with the hidden taken out. Return the context after it, or None if it is refused."""
    draft = visibility.without_hidden(fight, fighter).draft()
    # Any action starts an idle fight again, so the pause is no reason to refuse one.
    if draft.paused == "idle":
        draft.paused = ""
    ctx: AnyContext = ActionContext(system_of(fight), draft, Seat(fight.controller(fighter)), trial_dice(), library)
    ctx.rehearsing = True
    try:
        execute(ctx, command)
    except Refusal:
        return None
    return ctx


def chances(fight: AnyFight, fighter: Fighter, command: Command, viewer: int) -> Chances | None:
    """Return the odds of a legal command as this viewer may know them, or None if it has none."""
    if not isinstance(command, Act):
        return None
    visible = visibility.without_hidden(fight, fighter)
    odds = system_of(fight).choices.chances(visible, fighter, command)
    if odds is not None and odds.caught is not None:
        return area_odds.as_known_to(visible, odds, viewer)
    if odds is None or odds.fell is None:
        return odds
    # The chance to fell a target gives its health away.
    target = find_target(visible, fighter, getattr(command, "target", "") or fighter.name)
    return odds if visibility.sees_health(fight, target.side, viewer) else replace(odds, fell=None)


def _describe_move(rehearsal: AnyContext, command: Command) -> str:
    """Say how far a rehearsed command took the fighter, and whether it got to whom it made for.

    The text is empty if it made no move.
    """
    move = next((event for event in rehearsal.events if isinstance(event, events.Moved)), None)
    if move is None:
        return ""
    fight = rehearsal.fight
    text: str = fight.describe_distance(move.steps)
    beside = join_words(move.beside, most=3)
    goal = fight.fighters.get(command.to) if isinstance(command, Move) else None
    gap = distance(fight.fighters[move.who].at, goal.at) - 1 if goal else 0
    if gap > 0 and move.stopped and beside:
        return f"{text}: stopped short by {beside}"
    if gap > 0:
        text += f", still {fight.describe_distance(gap)} short"
    return f"{text}, ends next to {beside}" if beside else text


def odds_text(odds: Chances | None) -> str:
    """Write the odds on one line, such as `70% to hit · 6.3 damage`."""
    if odds is None:
        return ""
    if odds.caught is not None:
        return area_odds.describe(odds)
    parts = [f"⚠ {odds.warning}"] if odds.warning else []
    if odds.damage is None:
        parts.append(f"{percent(odds.hit)} to work")
    else:
        parts += [f"{percent(odds.hit)} to hit", f"{odds.damage:.1f} damage"]
    if odds.fell:
        parts.append(f"{percent(odds.fell)} to fell")
    return " · ".join(parts)
