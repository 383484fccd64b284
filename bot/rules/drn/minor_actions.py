"""`/move` and `/manage`: the Minor actions. Speech costs nothing."""

from collections.abc import Callable
from dataclasses import replace

from bot.rules import names
from bot.rules.api import Movement
from bot.rules.commands import Manage, Move, require_only
from bot.rules.common import effects, moving
from bot.rules.drn import action_budget, checks, events, hands, magic, values
from bot.rules.drn.state import MINOR_ACTIONS, DrnContext, DrnFight, DrnFighter
from bot.rules.grid import paths
from bot.rules.grid.hexes import Hex, distance
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, fold_name, join_words

_TASKS = ("door", "search", "other")


def allowance(fight: DrnFight, fighter: DrnFighter, pace: str = "") -> Movement:
    budget = fighter.minors if action_budget.under_way(fight, fighter) else MINOR_ACTIONS
    return Movement(budget if fighter.life and "held" not in fighter.conditions else 0, action_budget.MINOR, 1, 2, 3)


def _detour(fight: DrnFight, fighter: DrnFighter, own: Movement, goal: moving.Goal) -> list[Hex]:
    """The way round, when the straight way to someone crosses more bodies than one turn can get past."""
    if goal.way != "close" or goal.whom is None or goal.whom is fighter:
        return []
    ground = moving.ground_for(fight, fighter, own)
    unbroken = 0
    for at in paths.cheapest_path(ground, fighter.at, goal.whom.at, 1) or ():
        unbroken += ground.cost(at)
        if unbroken > MINOR_ACTIONS:
            around = paths.cheapest_path(replace(ground, blocked=ground.crowded), fighter.at, goal.whom.at, 1)
            return paths.affordable_part(ground, around or [], own.budget)
        unbroken *= at in ground.crowded
    return []


def move(ctx: DrnContext, fighter: DrnFighter, command: Move) -> None:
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
    action_budget.require_minors(ctx.fight, fighter, 1, "A step")
    own, goal = allowance(fight, fighter), moving.goal_of(ctx, fighter, command.to)
    path = _detour(fight, fighter, own, goal) or moving.route(fight, fighter, own, goal)
    if not path:
        raise Refusal(f"{fighter.name} is there already. Attack, move elsewhere, or use /done.")
    fighter.minors -= moving.walk(ctx, fighter, own, path).cost


def patients(fight: DrnFight, fighter: DrnFighter) -> list[DrnFighter]:
    """Itself and its neighbours, where they have a wound."""
    return [f for f in fight.allies(fighter) if f.life < f.max_life and distance(f.at, fighter.at) <= 1]


def _potion(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    carried = list(values.potions(fighter))
    if not carried:
        raise Refusal(f"{fighter.name} has no potion left. The sheet shows what it does have.")
    if not command.item and len(carried) > 1:
        raise Refusal(f"Say which potion with the option item: {join_words(carried, 'or')}.")
    name = names.resolve(command.item or carried[0], carried, f"potion left to {fighter.name}")
    target = ctx.target(fighter, command.target) if command.target else fighter
    if distance(fighter.at, target.at) > 1:
        raise Refusal(f"A potion is for oneself or a neighbour, and {target.name} is neither. Move first.")
    magic.require_wound(fighter, target)
    spent = action_budget.spend_minors(ctx.fight, fighter, 1, "A potion")
    if target is not fighter:
        effects.reveal(ctx, fighter)
    fighter.use_up(f"item:{name}")
    ctx.emit(events.PotionUsed(who=fighter.name, whom="" if target is fighter else target.name, potion=name, **spent))
    effects.heal(ctx, target, next(p.healing for p in fighter.sheet.potions if p.name == name))


def _task(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    spent = action_budget.spend_minors(ctx.fight, fighter, 1, "That")
    ctx.emit(events.TaskDone(who=fighter.name, action=command.action, note=clean_line(command.note), **spent))
    if command.check:
        throw = checks.roll(ctx.fight, fighter, command.check, command.modifier, ctx.dice)
        ctx.emit(events.ValueChecked(who=fighter.name, throw=throw))


ACTIONS: dict[str, Callable[[DrnContext, DrnFighter, Manage], None]] = {
    "reload": hands.reload,
    "swap": hands.draw,
    "draw": hands.draw,
    "stow": hands.stow,
    "potion": _potion,
    **dict.fromkeys(_TASKS, _task),
}


def read_action(text: str) -> str:
    return names.resolve(text, ACTIONS, "action")


def manage(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    action = read_action(command.action)
    action_budget.require_turn(ctx, fighter)
    ACTIONS[action](ctx, fighter, replace(command, action=action))
