"""Winning an adventure, and finishing it with no need of the DN."""

from dataclasses import replace

from bot.rules.api import AnyFight
from bot.rules.commands import End
from bot.rules.common import flow
from bot.rules.context import AnyContext
from bot.rules.dungeon import events
from bot.rules.dungeon.commands import Finish
from bot.rules.refusal import Refusal


def is_won(fight: AnyFight) -> bool:
    """Whether the Party has been told that the adventure is won, and no fight is on."""
    return fight.progress.won and fight.mode == "explore"


def is_win_due(fight: AnyFight) -> bool:
    """Whether an event that wins the adventure has happened, and the Party has yet to be told."""
    assert fight.dungeon is not None
    progress = fight.progress
    return not progress.won and any(each.win and each.number in progress.triggered for each in fight.dungeon.triggers)


def announce_if_due(ctx: AnyContext) -> None:
    """Tell the Party that it has won, once no fight is on."""
    fight = ctx.fight
    if fight.mode == "explore" and is_win_due(fight):
        fight.progress = replace(fight.progress, won=True)
        ctx.revealed = True
        ctx.emit(events.AdventureWon())


def require_can_finish(fight: AnyFight, user: int) -> None:
    """Refuse unless the adventure is won and the member plays in it. Only the DN may finish it during a pause."""
    if fight.ended:
        raise Refusal("This adventure is over already. Start another with /encounter start.")
    if not is_won(fight):
        raise Refusal("That takes an adventure that is won, with no fight on. The DN can end it with /encounter end.")
    if user == fight.dn:
        return
    if not any(fighter.player == user and fighter.side == "party" for fighter in fight.fighters.values()):
        raise Refusal("Only the Party's players and the DN can finish the adventure. Ask one of them.")
    if fight.paused:
        raise Refusal("Play is paused. Finish the adventure once the DN has resumed it.")


def finish(ctx: AnyContext, command: Finish) -> None:
    """End an adventure that is won, as the DN's End would."""
    require_can_finish(ctx.fight, ctx.seat.user)
    flow.end(ctx, End())
