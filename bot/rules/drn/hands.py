"""Which weapons are in hand: drawing, stowing and reloading them."""

from collections.abc import Sequence
from typing import Any

from bot.rules import names
from bot.rules.commands import Manage
from bot.rules.drn import action_budget, events
from bot.rules.drn.gear import FISTS, Weapon
from bot.rules.drn.sheet import DrnSheet
from bot.rules.drn.state import DrnContext, DrnFighter
from bot.rules.refusal import Refusal
from bot.rules.text import join_words


def held(fighter: DrnFighter) -> list[Weapon]:
    arms = fighter.sheet.arms
    return [arms[name] for name in fighter.hands]


def stowed(fighter: DrnFighter) -> list[Weapon]:
    sheet = fighter.sheet
    return [w for w in sheet.arms.values() if sheet.weapons.count(w) > fighter.hands.count(w.name)]


def read_weapon(fighter: DrnFighter, text: str) -> Weapon:
    arms = {FISTS.name: FISTS} | fighter.sheet.arms
    return arms[names.resolve(text, arms, f"weapon on the sheet of {fighter.name}")]


def read_wield(sheet: DrnSheet, given: Sequence[str]) -> tuple[str, ...]:
    if (
        len(given) == 1
        and not names.find_exact(given[0], sheet.arms)
        and names.find_exact(given[0], ("none", "nothing"))
    ):
        return ()
    hands = tuple(names.resolve(text, sheet.arms, "weapon on this sheet", whole=True) for text in given)
    if len(hands) > 2:
        raise Refusal("A fighter holds at most two weapons. Name one or two.")
    for weapon in map(sheet.arms.__getitem__, hands):
        if weapon.both_hands and len(hands) > 1:
            raise Refusal(f"The {weapon.name} takes both hands. Wield it alone, or wield two other weapons.")
        if hands.count(weapon.name) > sheet.weapons.count(weapon):
            raise Refusal(f"There is only one {weapon.name} on this sheet. List it twice under weapons.")
    return hands


def in_the_way(fighter: DrnFighter, weapon: Weapon) -> tuple[str, ...]:
    """What must be put away before `weapon` is drawn."""
    if weapon.both_hands or any(w.both_hands for w in held(fighter)):
        return fighter.hands
    return fighter.hands[1:]


def how_to_draw(fighter: DrnFighter, weapon: Weapon) -> str:
    action, cost = ("swap", 1 + len(fighter.hands)) if fighter.hands else ("draw", 1)
    return f"Take up the {weapon.name} with /manage action:{action} item:{weapon.name} ({action_budget.minors(cost)})"


def how_to_reload(weapon: Weapon) -> str:
    cost = "the Main action" if weapon.kind == "crossbow" else action_budget.minors(1)
    return f"Reload it with /manage action:reload ({cost})"


def _one_of(fighter: DrnFighter, text: str, among: Sequence[Weapon], none: str, wrong: str) -> Weapon:
    """The weapon that `item` names, or else the only one that it could be."""
    if text:
        weapon = read_weapon(fighter, text)
        if weapon in among:
            return weapon
    choices = list(dict.fromkeys(w.name for w in among))
    if not choices:
        raise Refusal(f"{fighter.name} has {none}. The sheet shows what is carried and what is in hand.")
    if text:
        raise Refusal(f"That one is {wrong}. Choose the {join_words(choices, 'or the')}.")
    if len(choices) > 1:
        raise Refusal(f"Say which with the option item: {join_words(choices, 'or')}.")
    return among[0]


def draw(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    """`draw` takes a second weapon where a hand is free; `swap` empties both hands first."""
    swapping = command.action == "swap"
    among = [w for w in stowed(fighter) if not (swapping and fighter.hands == (w.name,))]
    weapon = _one_of(fighter, command.item, among, "no other weapon to draw", "at hand already")
    away = fighter.hands if swapping else in_the_way(fighter, weapon)
    doing = f"Putting away the {join_words(away)} and drawing" if away else "Drawing"
    spent = action_budget.spend_minors(ctx.fight, fighter, 1 + len(away), f"{doing} the {weapon.name}")
    fighter.hands = (*fighter.hands[: len(fighter.hands) - len(away)], weapon.name)
    ctx.emit(events.WeaponDrawn(who=fighter.name, weapon=weapon.name, away=away, dual=len(fighter.hands) == 2, **spent))


def stow(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    weapon = _one_of(fighter, command.item, held(fighter), "no weapon in hand", "not in hand")
    spent = action_budget.spend_minors(ctx.fight, fighter, 1, f"Putting away the {weapon.name}")
    hands = list(fighter.hands)
    hands.remove(weapon.name)
    fighter.hands = tuple(hands)
    ctx.emit(events.WeaponStowed(who=fighter.name, weapon=weapon.name, **spent))


def reload(ctx: DrnContext, fighter: DrnFighter, command: Manage) -> None:
    empty = sorted(fighter.unloaded, key=lambda name: name not in fighter.hands)
    weapon = read_weapon(fighter, command.item or next(iter(empty), FISTS.name))
    if weapon.name not in empty:
        what = f"The {weapon.name} needs no reloading" if command.item else f"{fighter.name} has nothing to reload"
        raise Refusal(f"{what}. Only a bow or a crossbow does, after a shot.")
    if weapon.name not in fighter.hands:
        raise Refusal(f"The {weapon.name} is not in hand. {how_to_draw(fighter, weapon)}.")
    if weapon.kind == "crossbow":
        action_budget.require_main(ctx.fight, fighter, "Reloading a crossbow")
        fighter.main = False
        spent: dict[str, Any] = {"cost": 0, "left": fighter.minors}
    else:
        spent = action_budget.spend_minors(ctx.fight, fighter, 1, "Reloading a bow")
    fighter.unloaded = tuple(name for name in fighter.unloaded if name != weapon.name)
    ctx.emit(events.Reloaded(who=fighter.name, weapon=weapon.name, **spent))
