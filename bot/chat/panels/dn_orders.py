"""The orders on the DN's panel: answers to requests, and what to tell many fighters at once."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bot.chat.controls import MAX_MENU_OPTIONS, CommandChoice, command_choice
from bot.rules import commands
from bot.rules.api import TACTIC_ORDERS, TACTICS, AnyFight, AnySystem
from bot.rules.common import actors, selecting
from bot.rules.dungeon import looking
from bot.rules.dungeon.commands import Explore
from bot.rules.state import Fighter

# How each value of the switch `joining` is offered.
_JOINING_ORDERS = {"open": "Let anyone join", "approve": "Approve each join", "closed": "Close joining"}
# Only the Party's first few are offered as a group's target. The tool for that offers them all.
_MAX_VICTIMS = 8


class _Order(NamedTuple):
    """An order in the menu."""

    option: CommandChoice
    can_wait: bool = False  # it gives up its place on the first page to those that scripts expect to find there


def order_options(system: AnySystem, fight: AnyFight) -> dict[str, CommandChoice]:
    """Return the orders that the DN can give now, by their values in the menu."""
    orders = [_Order(option) for option in _answers(system, fight)]
    orders += [_Order(option) for option in _dungeon_orders(fight)]
    orders += _group_orders(system, fight)
    orders += [_Order(option) for option in _joining_orders(fight)]
    room = max(1, MAX_MENU_OPTIONS - sum(not order.can_wait for order in orders))
    waiting = [order for order in orders if order.can_wait][room:]
    waiting_values = {order.option.choice.value for order in waiting}
    first = [order for order in orders if order.option.choice.value not in waiting_values]
    return {order.option.choice.value: order.option for order in (*first, *waiting)}


def answers_to_requests(fight: AnyFight) -> Iterator[CommandChoice]:
    """Yield an order to admit, and one to decline, for each request to join."""
    for request in fight.join_requests:
        admit = commands.Admit(member=request.user, request=request.key)
        decline = commands.Decline(member=request.user, request=request.key)
        yield command_choice(f"Admit {request.name}", admit, "asks to join")
        yield command_choice(f"Decline {request.name}", decline, "asks to join")


def _answers(system: AnySystem, fight: AnyFight) -> Iterator[CommandChoice]:
    """Yield answers to requests to join, and the rule system's own offers."""
    yield from answers_to_requests(fight)
    for offer in system.choices.dn_offers(fight):
        yield command_choice(offer.label, offer.command, offer.detail)


def _dungeon_orders(fight: AnyFight) -> Iterator[CommandChoice]:
    """Yield the orders that end a dungeon's fight or automate all of its foes, or outside a fight say who leads."""
    if fight.dungeon is None or not fight.dungeon.explores:
        return
    if fight.round:
        if not fight.dungeon.auto:
            yield command_choice("Automate foes", commands.Auto(), "all in the dungeon, so that it runs without you")
        yield command_choice("Stop fighting, and explore", Explore(), "the foes in sight stay at peace")
        return
    if fight.progress.leader:
        yield command_choice("Let anyone lead", Explore(leader="anyone"), "each player can move the whole Party")
    for fighter in looking.party_in_sight(fight):
        if fighter.name != fight.progress.leader:
            yield command_choice(f"Let {fighter.name} lead", Explore(leader=fighter.name), "the others can only scout")


def _group_orders(system: AnySystem, fight: AnyFight) -> Iterator[_Order]:
    """Yield the orders for many fighters. The rules' first tactic leads, as the one to try first."""
    foes = [fighter for fighter in fight.in_sight() if fighter.side == "foe" and fighter.life]
    groups = _foe_groups(foes) if fight.round and foes else {}
    orders_by_group = [list(_orders_for(system, fight, label, target)) for label, target in groups.items()]
    orders = [order for group_orders in orders_by_group for order in group_orders]
    yield from orders[:1]
    yield from map(_Order, _automatic_orders(system, fight, foes))
    yield from orders[1:]


def _foe_groups(foes: list[Fighter]) -> dict[str, str]:
    """Return each group's `target` by its label: all the foes, and each kind that has several."""
    groups = {"All foes": "foes"}
    for kind, count in Counter(selecting.base_name(foe.name) for foe in foes).items():
        if 1 < count < len(foes) and "," not in kind:
            groups[f"Each {kind}"] = f"all {kind}"
    return groups


def _orders_for(system: AnySystem, fight: AnyFight, label: str, target: str) -> Iterator[_Order]:
    """Yield one group's orders: to follow the first tactic, to attack each of the Party, and to follow the others."""

    def follow(tactic: str) -> CommandChoice:
        command = commands.Auto(target=target, tactic=tactic, once=True)
        detail = f"for this {system.turns.spans.window}: {TACTICS[tactic]}"
        return command_choice(f"{label}: {TACTIC_ORDERS[tactic]}", command, detail)

    first_tactic, *other_tactics = TACTICS
    yield _Order(follow(first_tactic), can_wait=True)
    party = [fighter for fighter in fight.in_sight() if fighter.side == "party" and fighter.life]
    for victim in party[:_MAX_VICTIMS]:
        command = commands.AttackOrder(target=target, victim=victim.name)
        detail = f"for a whole {system.round_name}, each in the way that suits it"
        yield _Order(command_choice(f"{label}: attack {victim.name}", command, detail), can_wait=True)
    for tactic in other_tactics:
        yield _Order(follow(tactic))


def _automatic_orders(system: AnySystem, fight: AnyFight, foes: list[Fighter]) -> Iterator[CommandChoice]:
    """Yield the orders that leave the tactics to the fighters, and the one that takes them all back."""
    window_name = system.turns.spans.window
    awaited = actors.awaited(system, fight)
    allies = [fighter.name for fighter in awaited if fighter.side == "party" and fighter.player is None]
    # A comma or a semicolon in a name would be read as dividing the list.
    if allies and not any("," in name or ";" in name for name in allies):
        run_allies = commands.Auto(target=", ".join(allies), once=True)
        yield command_choice(f"Your Party fighters act for this {window_name}", run_allies)
    detail = "each by the tactic that suits it"
    if foes and fight.round:
        yield command_choice(f"All foes act for this {window_name}", commands.Auto(target="foes", once=True), detail)
    if any(not foe.tactic or foe.tactic_once for foe in foes):
        yield command_choice("Run all foes until I say stop", commands.Auto(target="foes"), detail)
    if any(fighter.tactic for fighter in fight.fighters.values()):
        yield command_choice("Stop automatic fighters", commands.Auto(target="everyone", tactic="off"))


def _joining_orders(fight: AnyFight) -> Iterator[CommandChoice]:
    """Yield an order for each way of joining that the fight does not have now."""
    for value, label in _JOINING_ORDERS.items():
        if value != fight.options["joining"]:
            yield command_choice(label, commands.SetOptions(values={"joining": value}))
