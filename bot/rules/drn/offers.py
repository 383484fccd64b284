"""What to offer a fighter on its turn, and the words to suggest."""

from collections.abc import Iterator, Sequence

from bot.rules import visibility
from bot.rules.api import Offer
from bot.rules.commands import Cast, Done, Manage, Strike
from bot.rules.common.moving import move_offers
from bot.rules.common.tactics import by_distance
from bot.rules.drn import action_budget, attack, hands, magic, minor_actions, strike, values
from bot.rules.drn.gear import FISTS
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.drn.strike import Grip
from bot.rules.parsing import Library

_VERBS = {"melee": "Strike", "thrown": "Throw at", "bow": "Shoot", "crossbow": "Shoot"}


def _reached(fight: DrnFight, fighter: DrnFighter, grip: Grip) -> list[DrnFighter]:
    tiles = strike.reach_of(fighter, grip.weapon)
    return by_distance(fighter, (f for f in fight.opponents(fighter) if attack.reaches(fight, fighter, f, tiles)))


def in_range(fight: DrnFight, fighter: DrnFighter) -> list[DrnFighter]:
    found = action_budget.adjacent(fight, fighter)
    for grip in strike.grips(fighter):
        found += _reached(fight, fighter, grip)
    for spell in fighter.sheet.spells:
        found += [] if spell.helps else magic.targets(fight, fighter, spell)
    return by_distance(fighter, {f.name: f for f in found}.values())


def _attacks(fight: DrnFight, fighter: DrnFighter) -> Iterator[Offer]:
    grips = [grip for grip in strike.grips(fighter) if grip.weapon.name not in fighter.unloaded] or [Grip(FISTS)]
    for grip in grips:
        name, option = grip.weapon.name, strike.OFF_HAND if grip.hand == 1 else ""
        verb = "Off hand:" if fighter.off_hand else _VERBS[grip.weapon.kind]
        for target in _reached(fight, fighter, grip):
            command = Strike(actor=fighter.name, target=target.name, weapon=name, option=option)
            yield Offer("strike", f"{verb} {target.name} ({name})", command)


def _spells(fight: DrnFight, fighter: DrnFighter) -> Iterator[Offer]:
    for spell in {spell.name: spell for spell in fighter.sheet.spells}.values():
        for target in by_distance(fighter, magic.targets(fight, fighter, spell)):
            command = Cast(actor=fighter.name, spell=spell.name, target=target.name)
            yield Offer("spell", f"{spell.name} on {target.name}", command, f"{attack.cost_of(fighter, spell)} fatigue")


def _chores(fight: DrnFight, fighter: DrnFighter) -> Iterator[Offer]:
    def chore(label: str, action: str, item: str, cost: int = 1, target: str = "", more: str = "") -> Offer:
        command = Manage(actor=fighter.name, action=action, item=item, target=target)
        return Offer("other", label, command, (action_budget.minors(cost) if cost else "the Main action") + more)

    for weapon in hands.held(fighter):
        if weapon.name in fighter.unloaded:
            yield chore(f"Reload the {weapon.name}", "reload", weapon.name, int(weapon.kind == "bow"))
    for patient in minor_actions.patients(fight, fighter):
        for potion, count in values.potions(fighter).items():
            label = f"Drink the {potion}" if patient is fighter else f"Give {patient.name} the {potion}"
            yield chore(label, "potion", potion, target=patient.name, more=f", {count} carried")
    for weapon in hands.stowed(fighter):
        if fighter.hands and weapon.name not in fighter.hands:
            yield chore(f"Swap to the {weapon.name}", "swap", weapon.name, 1 + len(fighter.hands))
        if not hands.in_the_way(fighter, weapon):
            yield chore(f"Draw the {weapon.name}", "draw", weapon.name, more=", to dual wield" * len(fighter.hands))
    for name in dict.fromkeys(fighter.hands):
        yield chore(f"Put away the {name}", "stow", name)


def offers(fight: DrnFight, fighter: DrnFighter, library: Library) -> Iterator[Offer]:
    if not (visibility.is_hidden(fight, fighter) or action_budget.acting(fight) is fighter):
        return
    yield from _attacks(fight, fighter)
    yield from _spells(fight, fighter)
    if minor_actions.allowance(fight, fighter).budget:
        yield from move_offers(fight, fighter)
    yield from _chores(fight, fighter)
    # An unused Main action keeps the turn open, even with nothing to spend it on.
    if not (fighter.minors or visibility.is_hidden(fight, fighter)):
        yield Offer("other", "End the turn", Done(actor=fighter.name))


def words(fight: DrnFight, fighter: DrnFighter | None, option: str, library: Library) -> Sequence[str]:
    if option == "action":
        return list(minor_actions.ACTIONS)
    if fighter is None:
        return ()
    weapons = list(dict.fromkeys((*fighter.hands, *fighter.sheet.arms)))
    return {
        "weapon": list(dict.fromkeys((*weapons, FISTS.name))),
        "option": [strike.OFF_HAND] * (len(fighter.hands) == 2),
        "spell": list(dict.fromkeys(spell.name for spell in fighter.sheet.spells)),
        "item": [*weapons, *values.potions(fighter)],
    }.get(option, [])
