"""`/manage action:use` and `action:drop`, which work on a fighter's own things in every rule system."""

from dataclasses import replace

from bot.rules import items
from bot.rules.commands import Manage, require_only
from bot.rules.context import AnyContext
from bot.rules.giving import events, handing
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.text import clean_line, fold_name

ACTIONS = ("use", "drop")


def as_usual_action(ctx: AnyContext, fighter: Fighter, command: Manage) -> Manage:
    """Return the rule system's own action for using a thing that has rules, as a potion has, or else the command."""
    if not is_spending(command) or fold_name(command.action) != "use":
        return command
    name, count = handing.choose(ctx, fighter, command.item, None)
    goods = [item for item in handing.goods_of(ctx.fight, fighter) if item.name == name and item.shelf]
    if not goods:
        return command
    if count > 1:
        raise Refusal(f"One {name} is used at a time. Leave out the count.")
    if goods[0].shelf == "wand":
        raise Refusal(f"The {name} casts a spell. Use /cast, with it as the spell.")
    return replace(command, action="potion" if goods[0].shelf == "potion" else "swap", item=name)


def is_spending(command: Manage) -> bool:
    """Return whether the command drops something or uses it up."""
    action = fold_name(command.action)
    return action == "drop" or (action == "use" and bool(command.item.strip()))


def spend(ctx: AnyContext, fighter: Fighter, command: Manage) -> None:
    """Drop something, or use up an ordinary thing such as a torch or coins. It takes no action."""
    require_only(command, "action", "item", "note", advice="That takes only item and note. To hand it over, use /give.")
    is_dropped = fold_name(command.action) == "drop"
    if not (fighter.life or is_dropped):
        raise Refusal(f"{fighter.name} is down, and can use nothing until healed.")
    taken, from_sheet = handing.take_out(ctx, fighter, *handing.choose(ctx, fighter, command.item, None))
    if is_dropped:
        verb = "drops"
    elif items.is_money(taken[0]):
        verb = "spends"
    else:
        verb = "uses up"
    things, note = handing.describe_all(taken), clean_line(command.note)
    ctx.emit(events.ItemsSpent(who=fighter.name, things=things, verb=verb, from_sheet=from_sheet, note=note))
