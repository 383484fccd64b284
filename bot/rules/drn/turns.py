"""Whose turn it is. Each fighter remembers its own turn, so the order can change at any time."""

from bot.rules import names, visibility
from bot.rules.api import Stage
from bot.rules.commands import Next
from bot.rules.common import effects
from bot.rules.common import events as shared_events
from bot.rules.drn import action_budget, events, values
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter

SPANS = ("turn", "round")
_HINT = "You have one Main action, such as an attack, and three Minor ones, such as steps. Move before you attack."


def rank(fight: DrnFight, fighter: DrnFighter) -> tuple[int, int]:
    group, speed = int(fighter.side != "party"), -values.value(fighter, "dexterity")
    return (group, speed) if fight.options["order"] == "players_first" else (speed, group)


def order(fight: DrnFight) -> list[DrnFighter]:
    return sorted(fight.fighters.values(), key=lambda f: rank(fight, f))


def turn_is_past(fight: DrnFight, fighter: DrnFighter) -> bool:
    """One who joins after its place has gone by waits for the next round."""
    if fighter.finished == fight.round:
        return True
    newcomer = fighter.placed < fight.round and fighter.started < fight.round
    return newcomer and not visibility.is_hidden(fight, fighter) and rank(fight, fighter) < fight.reached


def awaited(fight: DrnFight) -> list[DrnFighter]:
    fighter = action_budget.acting(fight)
    return [fighter] if fighter and action_budget.has_more(fight, fighter) else []


def begin(ctx: DrnContext) -> None:
    ctx.emit(events.RoundBegan(number=1))
    _call_next(ctx)


def done(ctx: DrnContext, fighter: DrnFighter) -> None:
    """Timed effects count their bearer's turns, so each lasts as long wherever in the order it began."""
    fighter.finished = ctx.fight.round
    fighter.main, fighter.minors, fighter.off_hand = False, 0, False
    effects.count_down(ctx, fighter)


def advance(ctx: DrnContext) -> None:
    fight = ctx.fight
    fight.window += 1
    if fighter := action_budget.acting(fight):
        done(ctx, fighter)
    fight.up = ""
    if not _call_next(ctx):
        _next_round(ctx)
        if _call_next(ctx):
            fight.stalled = False


def _call_next(ctx: DrnContext) -> bool:
    """Start the next turn in which there is anything to do. False if this round has none."""
    fight = ctx.fight
    for f in fight.fighters.values():
        if f.placed < fight.round:
            f.finished, f.placed = fight.round if turn_is_past(fight, f) else f.finished, fight.round
    waiting = [f for f in fight.fighters.values() if f.finished < fight.round and not visibility.is_hidden(fight, f)]
    waiting.sort(key=lambda f: rank(fight, f))
    for index, fighter in enumerate(waiting):
        if not fighter.life:
            continue
        for fallen in waiting[:index]:
            if fallen.finished < fight.round:
                done(ctx, fallen)
        fight.reached = max(fight.reached, rank(fight, fighter))
        if _open_turn(ctx, fighter):
            fight.up = fighter.name
            return True
        done(ctx, fighter)
    return False


def _open_turn(ctx: DrnContext, fighter: DrnFighter) -> bool:
    fight = ctx.fight
    fresh = fighter.started < fight.round
    tired, lowered, out = fighter.fatigue, fighter.defense_lost, values.is_out(fight, fighter)
    action_budget.start_turn(fight, fighter)
    more, helpless = action_budget.has_more(fight, fighter), action_budget.helpless(fight, fighter)
    if fresh or more:
        restored = fresh and (lowered or out) and not values.is_out(fight, fighter)
        defense = values.defense(fight, fighter) if restored else None
        ctx.emit(
            events.TurnBegan(
                who=fighter.name,
                fatigue_before=tired,
                fatigue_after=fighter.fatigue,
                defense=defense,
                helpless=helpless,
            )
        )
    return more


def _next_round(ctx: DrnContext) -> None:
    fight = ctx.fight
    for fighter in fight.fighters.values():
        if fighter.finished < fight.round:
            if fighter.life:
                action_budget.start_turn(fight, fighter)  # the hidden rest, whether or not they acted
            done(ctx, fighter)
    ctx.emit_results()
    ctx.emit(events.RoundBegan(number=fight.round + 1))
    ctx.next_round()
    fight.reached = ()


def skip(ctx: DrnContext, command: Next) -> None:
    fight = ctx.fight
    whole = bool(command.to) and names.resolve(command.to, SPANS, "stop") == "round"
    now, up = fight.round, action_budget.acting(fight)
    if whole or up is None:
        ctx.emit(shared_events.RoundSkipped(unit=ctx.system.round_name, round=now))
    else:
        ctx.emit(shared_events.TurnSkipped(fighter=up.name))
    if whole:
        ctx.skipping_to = "round"
    else:
        advance(ctx)


def stage(fight: DrnFight) -> Stage:
    up = action_budget.acting(fight)
    return Stage("turn", up.side, f"{up.name}'s turn", hint=_HINT) if up else Stage("turn", None, "nobody's turn")
