"""`/move`: each tile is a Minor action, and moving next to a foe does not stop a move."""

from dataclasses import replace

from bot.rules.api import Movement
from bot.rules.commands import Move, require_only
from bot.rules.common import moving
from bot.rules.drn import action_budget
from bot.rules.drn.state import MINOR_ACTIONS_PER_TURN, DrnContext, DrnFight, DrnFighter
from bot.rules.grid import paths
from bot.rules.grid.hexes import Hex
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name

_CLIMBING = paths.Climbing(per_stretch=1, max_cost=MINOR_ACTIONS_PER_TURN)


def movement(fight: DrnFight, fighter: DrnFighter, pace: str = "") -> Movement:
    """Say how far the fighter can move in this turn, or else in its next. DRN has only one pace."""
    if not fighter.life or "held" in fighter.conditions:
        budget = 0
    elif action_budget.is_mid_turn(fight, fighter):
        budget = fighter.minors
    else:
        budget = MINOR_ACTIONS_PER_TURN
    return Movement(budget, action_budget.MINOR_ACTION, plain=1, low=2, high=3, climbing=_CLIMBING)


def move(ctx: DrnContext, fighter: DrnFighter, command: Move) -> None:
    """Walk to the command's goal, and pay for the tiles in Minor actions."""
    fight = ctx.fight
    action_budget.require_turn(ctx, fighter)
    advice = "A move here takes only the option to. Anything else as small is /manage action:other."
    require_only(command, "to", "pace", "more", advice=advice)
    if fold_name(command.pace) not in ("", "walk"):
        raise Refusal(advice)
    if not command.to:
        raise Refusal("Say where with the option to: a place, a fighter to close with, or away. To stay, use /done.")
    if "held" in fighter.conditions:
        raise Refusal(f"{fighter.name} is held, and cannot move. Act from here, or use /done.")
    action_budget.require_minors(fight, fighter, 1, "A step")

    allowance = movement(fight, fighter)
    goal = moving.parse_goal(ctx, fighter, command.to)
    path = _detour(fight, fighter, allowance, goal)
    ctx.checkpoint()
    path = path or moving.route(fight, fighter, allowance, goal)
    if not path:
        raise Refusal(f"{fighter.name} is there already. Attack, move elsewhere, or use /done.")
    fighter.minors -= moving.walk(ctx, fighter, allowance, path).cost


def _detour(fight: DrnFight, fighter: DrnFighter, allowance: Movement, goal: moving.Goal) -> list[Hex]:
    """Return the way round, if the straight way to someone crosses more allies than one turn can get past.

    An occupied hex can be crossed but not stopped on, so a fighter would wait before such a stretch for ever. The
    result is empty if the straight way will do, or if there is no other.
    """
    if goal.way != "close" or goal.whom is None or goal.whom is fighter:
        return []
    ground = moving.ground_for(fight, fighter, allowance)
    straight_path = paths.cheapest_path(ground, fighter.at, goal.whom.at, short=1, budget=allowance.budget) or []
    cost_since_free_hex = 0
    for at, cost in zip(straight_path, ground.step_costs(straight_path), strict=True):
        cost_since_free_hex += cost
        if cost_since_free_hex > MINOR_ACTIONS_PER_TURN:
            free_ground = replace(ground, blocked=ground.crowded)
            way_round = paths.cheapest_path(free_ground, fighter.at, goal.whom.at, short=1, budget=allowance.budget)
            return paths.affordable_part(ground, way_round or [], allowance.budget)
        if at not in ground.crowded:
            cost_since_free_hex = 0
    return []
