"""Whose turn it is. Each fighter remembers its own turn, so the order can change at any time."""

from bot.rules import names, visibility
from bot.rules.api import Stage
from bot.rules.commands import Next
from bot.rules.common import effects, upkeep
from bot.rules.common import events as shared_events
from bot.rules.drn import action_budget, checks, events, values
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter

# What `/encounter next to:` takes.
SKIP_TARGETS = ("turn", "round")
_HINT = "Up to three steps, and then one attack."


def rank(fight: DrnFight, fighter: DrnFighter) -> tuple[int, int]:
    """Return the key by which the fighter is sorted into the order. The lowest goes first.

    Players go first, and within each side the highest Dexterity. With `order = dexterity`, players win only ties.
    """
    by_side = 0 if fighter.side == "party" else 1
    by_dexterity = -values.current(fighter, "dexterity")
    if fight.options["order"] == "players_first":
        return by_side, by_dexterity
    return by_dexterity, by_side


def order(fight: DrnFight) -> list[DrnFighter]:
    """Return all the fighters in the order of their turns. Ties in `rank` go by order of joining."""
    return sorted(fight.fighters.values(), key=lambda fighter: rank(fight, fighter))


def is_turn_past(fight: DrnFight, fighter: DrnFighter) -> bool:
    """Whether the fighter has no turn to come in this round. One who joins after its place has gone by has none."""
    if fighter.finished == fight.round:
        return True
    is_newcomer = fighter.placed < fight.round and fighter.started < fight.round
    return is_newcomer and not visibility.is_hidden(fight, fighter) and rank(fight, fighter) < fight.reached


def awaited(fight: DrnFight) -> list[DrnFighter]:
    """Return the fighter whose turn it is, for as long as it has anything left to do."""
    fighter = action_budget.active_fighter(fight)
    return [fighter] if fighter and action_budget.can_still_act(fight, fighter) else []


def begin(ctx: DrnContext) -> None:
    """Start the first turn of round 1."""
    ctx.emit(events.RoundBegan(number=1))
    _start_next_turn(ctx)


def finish(ctx: DrnContext, fighter: DrnFighter) -> None:
    """End the fighter's turn: let it burn or regenerate, and count down its timed effects.

    Those count their bearer's turns, so that each lasts as long wherever in the order it began.
    """
    action_budget.end_turn(ctx.fight, fighter)
    upkeep.harm_or_regenerate(ctx, fighter, fighter.sheet.regeneration)
    effects.count_down(ctx, fighter)


def advance(ctx: DrnContext) -> None:
    """End this turn and start the next, in a new round if this one has no more."""
    fight = ctx.fight
    fight.window += 1
    if fighter := action_budget.active_fighter(fight):
        finish(ctx, fighter)
    fight.up = ""
    if not _start_next_turn(ctx):
        _start_next_round(ctx)
        if _start_next_turn(ctx):
            # Even after a round in which nobody could act, the fight goes on as soon as someone can.
            fight.stalled = False


def _start_next_turn(ctx: DrnContext) -> bool:
    """Start the next turn in which there is anything to do. Return False if this round has none."""
    fight = ctx.fight
    _place_fighters(fight)
    waiting = [
        fighter
        for fighter in fight.fighters.values()
        if fighter.finished < fight.round and not visibility.is_hidden(fight, fighter)
    ]
    waiting.sort(key=lambda fighter: rank(fight, fighter))
    for position, fighter in enumerate(waiting):
        if not fighter.life:
            continue
        # The fallen lose their turn only when someone after them is called. Until then, healing gives it back.
        for earlier in waiting[:position]:
            if earlier.finished < fight.round:
                finish(ctx, earlier)
        fight.reached = max(fight.reached, rank(fight, fighter))
        if _open_turn(ctx, fighter):
            fight.up = fighter.name
            return True
        finish(ctx, fighter)
    return False


def _place_fighters(fight: DrnFight) -> None:
    """Give a place in this round to each fighter that has none. A newcomer whose place has gone by loses the turn."""
    for fighter in fight.fighters.values():
        if fighter.placed < fight.round:
            if is_turn_past(fight, fighter):
                fighter.finished = fight.round
            fighter.placed = fight.round


def _open_turn(ctx: DrnContext, fighter: DrnFighter) -> bool:
    """Start and tell the fighter's turn, or resume one that it began in hiding. Return whether it can act."""
    fight = ctx.fight
    is_new_turn = fighter.started < fight.round
    fatigue_before = fighter.fatigue
    defense_was_lowered = fighter.defense_lost > 0 or values.is_passed_out(fight, fighter)
    action_budget.start_turn(fight, fighter)
    can_act = action_budget.can_still_act(fight, fighter)
    if is_new_turn or can_act:
        defense_is_restored = is_new_turn and defense_was_lowered and not values.is_passed_out(fight, fighter)
        ctx.emit(
            events.TurnBegan(
                who=fighter.name,
                fatigue_before=fatigue_before,
                fatigue_after=fighter.fatigue,
                defense=values.defense(fight, fighter) if defense_is_restored else None,
                helpless=action_budget.helpless_state(fight, fighter),
            )
        )
    return can_act


def _start_next_round(ctx: DrnContext) -> None:
    """End the turns of those who were never called, sum up the round, and begin the next."""
    fight = ctx.fight
    for fighter in fight.fighters.values():
        if fighter.finished < fight.round:
            if fighter.life:
                # The hidden recover, whether or not they acted.
                action_budget.start_turn(fight, fighter)
            finish(ctx, fighter)
    ctx.emit_results()
    ctx.emit(events.RoundBegan(number=fight.round + 1))
    ctx.next_round()
    fight.reached = ()


def skip(ctx: DrnContext, command: Next) -> None:
    """Stop waiting for this turn, or for the rest of the round, for `/encounter next`."""
    fight = ctx.fight
    skips_round = bool(command.to) and names.resolve(command.to, SKIP_TARGETS, "stop") == "round"
    active = action_budget.active_fighter(fight)
    if skips_round or active is None:
        ctx.emit(shared_events.RoundSkipped(unit=ctx.system.round_name, round=fight.round))
    else:
        ctx.emit(shared_events.TurnSkipped(fighter=active.name))
    if skips_round:
        ctx.skipping_to = "round"
    else:
        advance(ctx)


def ambush(ctx: DrnContext, fighter: DrnFighter) -> None:
    """Have a fighter check Dexterity. If it fails, it is stunned for one turn, which may be the one under way."""
    result = checks.judge_check(ctx.fight, fighter, "Dexterity", 0, 0, ctx.dice)
    ctx.emit(result.event.model_copy(update={"needed": checks.usual_check_total(ctx.fight)}))
    if not result.passed:
        effects.add_condition(fighter, "stunned", 1, by_attack=True)
        ctx.emit(shared_events.ConditionGiven(who=fighter.name, condition="stunned", rounds=1, unit="turn"))
        # Anyone else is told of the loss when their turn comes.
        if action_budget.active_fighter(ctx.fight) is fighter:
            ctx.emit(events.TurnLost(who=fighter.name))


def stage(fight: DrnFight) -> Stage:
    """Say whose turn it is."""
    active = action_budget.active_fighter(fight)
    if active is None:
        return Stage(phase="turn", side=None, title="nobody's turn")
    return Stage(phase="turn", side=active.side, title=f"{active.name}'s turn", hint=_HINT, activity="move and attack")
