"""`/manage`: potions and small tasks, and the table that sends each action to its rule. Weapons are in `hands.py`."""

from collections.abc import Callable
from dataclasses import replace

from bot.rules import items, names
from bot.rules.commands import Manage
from bot.rules.common import effects, upkeep
from bot.rules.drn import action_budget, armor, checks, events, hands, targeting, values
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter
from bot.rules.dungeon import working
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, join_words


def potion_targets(fight: DrnFight, fighter: DrnFighter) -> list[DrnFighter]:
    """Return those who have a wound, among the fighter itself and the allies next to it."""
    return [
        ally for ally in fight.allies(fighter) if ally.life < ally.max_life and fight.steps_apart(ally, fighter) <= 1
    ]


def _use_potion(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    """Drink a potion, or give it to a neighbour, as a Minor action. Giving one brings the giver out of hiding."""
    carried = list(values.potions_left(fighter))
    if not carried:
        raise Refusal(f"{fighter.name} has no potion left. The sheet shows what it does have.")
    if not command.item and len(carried) > 1:
        raise Refusal(f"Say which potion with the option item: {join_words(carried, 'or')}.")
    name = names.resolve(command.item or carried[0], carried, f"potion left to {fighter.name}")
    target = ctx.target(fighter, command.target) if command.target else fighter
    if ctx.fight.steps_apart(fighter, target) > 1:
        raise Refusal(f"A potion is for oneself or a neighbour, and {target.name} is neither. Move first.")
    targeting.require_wound(fighter, target)

    action_budget.spend_minors(ctx.fight, fighter, 1, "A potion")
    if target is not fighter:
        effects.reveal(ctx, fighter)
    potion = next(potion for potion in fighter.potions if potion.name == name)
    items.use_once(fighter, potion.shelf, name)
    whom = "" if target is fighter else target.name
    ctx.emit(events.PotionUsed(who=fighter.name, whom=whom, potion=name, cost=1, left=fighter.minors))
    effects.heal(ctx, target, potion.healing)


def _treat(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    """End the conditions that hurt the fighter or a neighbour, such as burning, as the Main action."""
    action_budget.require_main(ctx.fight, fighter, "Treating a condition")
    upkeep.treat(ctx, fighter, command)
    fighter.main = False


def _do_task(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    """Spend a Minor action on a dungeon's door or the like, or on a free task with any check that it asks for."""
    action_budget.spend_minors(ctx.fight, fighter, 1, "That")
    if working.handles(ctx.fight, command):
        working.perform(ctx, fighter, command)
        return
    note = clean_line(command.note)
    ctx.emit(events.TaskDone(who=fighter.name, action=command.action, note=note, cost=1, left=fighter.minors))
    if command.check:
        ctx.emit(checks.roll_check(ctx.fight, fighter, command.check, command.modifier, ctx.dice))


# The rule for each value of `/manage action:`, in the order in which they are suggested.
ACTIONS: dict[str, Callable[[DrnContext, DrnFighter, Manage], None]] = {
    "reload": hands.reload,
    "swap": hands.swap,
    "draw": hands.draw,
    "stow": hands.stow,
    "potion": _use_potion,
    "door": _do_task,
    "search": _do_task,
    "other": _do_task,
    "treat": _treat,
    "take": _do_task,
    "use": _do_task,
}


def parse_action(text: str) -> str:
    """Return the key of `ACTIONS` that `text` means."""
    return names.resolve(text, ACTIONS, "action")


def manage(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    """Carry out one of `ACTIONS` on the fighter's turn. Its rule is given the action's proper name."""
    action = parse_action(command.action)
    action_budget.require_turn(ctx, fighter)
    command = replace(command, action=action)
    if action in ("swap", "draw", "stow") and (change := armor.find_change(fighter, command)):
        armor.change(ctx, fighter, *change)
    else:
        ACTIONS[action](ctx, fighter, command)
