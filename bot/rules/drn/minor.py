"""`/move` and `/manage`: the Minor actions. Speech costs nothing."""

from collections.abc import Callable
from dataclasses import replace

from bot.rules import names
from bot.rules.api import Legs
from bot.rules.commands import Manage, Move, Parley
from bot.rules.common import effects, moving
from bot.rules.drn import actions, checks, hands, magic, values
from bot.rules.drn.state import MINOR_ACTIONS, DrnFight, DrnFighter, DrnPlay
from bot.rules.grid import paths
from bot.rules.grid.hexes import Hex, distance
from bot.rules.refusal import Refusal
from bot.rules.text import fold, listed, tidy

_TASKS = {"door": "works a door", "search": "searches", "other": "does something small"}


def legs(fight: DrnFight, fighter: DrnFighter, pace: str = "") -> Legs:
    budget = fighter.minors if actions.under_way(fight, fighter) else MINOR_ACTIONS
    return Legs(budget if fighter.life and "held" not in fighter.conditions else 0, actions.MINOR, 1, 2, 3)


def _detour(fight: DrnFight, fighter: DrnFighter, own: Legs, goal: moving.Goal) -> list[Hex]:
    """The way round, when the straight way to someone crosses more bodies than one turn can get past."""
    if goal.way != "close" or goal.whom is None or goal.whom is fighter:
        return []
    ground = moving.ground_for(fight, fighter, own)
    unbroken = 0
    for at in paths.cheapest(ground, fighter.at, goal.whom.at, 1) or ():
        unbroken += ground.cost(at)
        if unbroken > MINOR_ACTIONS:
            around = paths.cheapest(replace(ground, blocked=ground.crowded), fighter.at, goal.whom.at, 1)
            return paths.as_far_as(ground, around or [], own.budget)
        unbroken *= at in ground.crowded
    return []


def move(play: DrnPlay, fighter: DrnFighter, command: Move) -> None:
    fight = play.fight
    actions.need_turn(play, fighter)
    if command.face or command.stance or command.climb or command.spend or fold(command.pace) not in ("", "walk"):
        raise Refusal("A move here takes only the option to. Anything else as small is /manage action:other.")
    if not command.to:
        raise Refusal("Say where with the option to: a place, a fighter to close with, or away. To stay, use /done.")
    if "held" in fighter.conditions:
        raise Refusal(f"{fighter.name} is held, and cannot move. Act from here, or use /done.")
    actions.need_minors(fighter, 1, "A step")
    own, goal = legs(fight, fighter), moving.goal_of(play, fighter, command.to)
    path = _detour(fight, fighter, own, goal) or moving.route(fight, fighter, own, goal)
    if not path:
        raise Refusal(f"{fighter.name} is there already. Attack, move elsewhere, or use /done.")
    fighter.minors -= moving.walk(play, fighter, own, path).cost


def patients(fight: DrnFight, fighter: DrnFighter) -> list[DrnFighter]:
    """Itself and its neighbours, where they have a wound."""
    return [f for f in fight.allies(fighter) if f.life < f.max_life and distance(f.at, fighter.at) <= 1]


def _potion(play: DrnPlay, fighter: DrnFighter, command: Manage) -> None:
    carried = list(values.potions(fighter))
    if not carried:
        raise Refusal(f"{fighter.name} has no potion left. The sheet shows what it does have.")
    if not command.item and len(carried) > 1:
        raise Refusal(f"Say which potion with the option item: {listed(carried, 'or')}.")
    name = names.pick(command.item or carried[0], carried, f"potion left to {fighter.name}")
    target = play.target(fighter, command.target) if command.target else fighter
    if distance(fighter.at, target.at) > 1:
        raise Refusal(f"A potion is for oneself or a neighbour, and {target.name} is neither. Move first.")
    magic.need_wound(fighter, target)
    spent = actions.spend_minors(fighter, 1, "A potion")
    if target is not fighter:
        effects.reveal(play, fighter)
    fighter.use_up(f"item:{name}")
    play.tell("potion", fighter, None if target is fighter else target, potion=name, **spent)
    effects.heal(play, target, next(p.healing for p in fighter.sheet.potions if p.name == name))


def _task(play: DrnPlay, fighter: DrnFighter, command: Manage) -> None:
    spent = actions.spend_minors(fighter, 1, "That")
    play.tell("task", fighter, deed=_TASKS[command.action], note=tidy(command.note), **spent)
    if command.check:
        throw = checks.roll(play.fight, fighter, command.check, command.modifier, play.dice)
        play.tell("check", fighter, throw=throw)


ACTIONS: dict[str, Callable[[DrnPlay, DrnFighter, Manage], None]] = {
    "reload": hands.reload,
    "swap": hands.draw,
    "draw": hands.draw,
    "stow": hands.stow,
    "potion": _potion,
    **dict.fromkeys(_TASKS, _task),
}


def read_action(text: str) -> str:
    return names.pick(text, ACTIONS, "action")


def manage(play: DrnPlay, fighter: DrnFighter, command: Manage) -> None:
    action = read_action(command.action)
    actions.need_turn(play, fighter)
    ACTIONS[action](play, fighter, replace(command, action=action))


def speak(play: DrnPlay, fighter: DrnFighter, command: Parley) -> None:
    """The line itself has been told already."""
    if command.fast_talk:
        raise Refusal("Speech has no dice here. Give only the option say.")
