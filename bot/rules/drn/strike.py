"""`/strike`: which weapon, in which hand."""

from dataclasses import dataclass

from bot.rules import names
from bot.rules.commands import Strike, require_only
from bot.rules.drn import action_budget, attack, hands
from bot.rules.drn.attack import Blow
from bot.rules.drn.gear import FISTS, Weapon
from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter
from bot.rules.grid.hexes import distance
from bot.rules.refusal import Refusal

OFF_HAND = "off_hand"
_PENALTIES = ((-1, "two weapons"), (-2, "off hand"))


@dataclass(frozen=True)
class Grip:
    weapon: Weapon
    hand: int | None = None  # when dual wielding, 0 for the primary and 1 for the off hand

    def blow(self, fighter: DrnFighter, modifier: int = 0) -> Blow:
        return attack.of_weapon(fighter, self.weapon, (0, "") if self.hand is None else _PENALTIES[self.hand], modifier)


def read_option(text: str) -> str:
    if text and not names.find_by_prefix(text.split(names.LABEL_SEPARATOR)[0], [OFF_HAND]):
        raise Refusal(f"The only option of an attack here is {OFF_HAND}. Use that, or leave option out.")
    return text and OFF_HAND


def grips(fighter: DrnFighter) -> list[Grip]:
    """What it could attack with next, without drawing anything."""
    held = hands.held(fighter)
    if len(held) < 2:
        return [Grip(weapon) for weapon in held] if fighter.sheet.weapons else [Grip(FISTS)]
    if fighter.off_hand:
        return [Grip(held[1], 1)]
    return [Grip(held[0], 0), Grip(held[1], 1)] if held[1].range else [Grip(held[0], 0)]


def reach_of(fighter: DrnFighter, weapon: Weapon) -> int:
    return 1 if fighter.off_hand else weapon.range or 1


def choose(fight: DrnFight, fighter: DrnFighter, target: DrnFighter, command: Strike) -> Grip:
    """The grip that is meant, whether or not it reaches or is loaded."""
    named = hands.read_weapon(fighter, command.weapon) if command.weapon else None
    usable = grips(fighter)
    if read_option(command.option):
        if len(fighter.hands) < 2:
            raise Refusal(f"{fighter.name} has no weapon in the off hand. Draw a second with /manage action:draw.")
        usable = [grip for grip in usable if grip.hand == 1]
    elif named is FISTS and not fighter.off_hand:
        return Grip(FISTS)
    usable = [grip for grip in usable if named in (None, grip.weapon)]
    if not usable:
        raise _not_ready(fighter, named, distance(fighter.at, target.at))
    # The first that reaches, a swing before a throw; failing that, the one whose refusal says most.
    fitting = [grip for grip in usable if attack.reaches(fight, fighter, target, reach_of(fighter, grip.weapon))]
    return min(fitting, key=lambda g: bool(g.weapon.range)) if fitting else max(usable, key=lambda g: g.weapon.range)


def _not_ready(fighter: DrnFighter, named: Weapon | None, steps: int) -> Refusal:
    if fighter.off_hand:
        return Refusal(f"Only the off-hand swing is left, with the {fighter.hands[1]}. Leave out weapon, or use /done.")
    if not fighter.hands and named is None:
        weapon = next((w for w in fighter.sheet.weapons if (w.range or 1) >= steps), fighter.sheet.weapons[0])
        return Refusal(
            f"{fighter.name} has no weapon in hand. {hands.how_to_draw(fighter, weapon)}, or strike with weapon:fists."
        )
    if named and named is not FISTS and named.name not in fighter.hands:
        return Refusal(f"The {named.name} is not in hand. {hands.how_to_draw(fighter, named)}.")
    return Refusal(f"The off hand follows the primary swing. Strike with the {fighter.hands[0]} first, with no option.")


def _need_reach(fight: DrnFight, fighter: DrnFighter, target: DrnFighter, weapon: Weapon) -> None:
    steps = distance(fighter.at, target.at)
    if reach_of(fighter, weapon) > 1:
        attack.require_reach(fight, fighter, target, weapon.range, f"the {weapon.name}")
    elif steps > 1:
        near, missiles = action_budget.adjacent(fight, fighter), [w for w in hands.stowed(fighter) if w.range >= steps]
        way = f"{near[0].name} is in reach." if near else "Close in with /move." if fighter.minors else "Use /done."
        if missiles and fighter.minors > len(fighter.hands):
            way += f" Or shoot. {hands.how_to_draw(fighter, missiles[0])}."
        raise Refusal(
            f"{target.name} is {fight.describe_distance(steps)} away, and a swing reaches only a neighbour. {way}"
        )


def strike(ctx: DrnContext, fighter: DrnFighter, command: Strike) -> None:
    fight = ctx.fight
    target = ctx.target(fighter, command.target)
    attack.require_opponent(ctx, fighter, target)
    action_budget.require_turn(ctx, fighter)
    advice = "An attack here has one target and moves nobody. Give the target, and at most a weapon."
    require_only(command, "target", "weapon", "option", "modifier", advice=advice)
    if not fighter.off_hand:
        action_budget.require_main(ctx.fight, fighter, "An attack")
    grip = choose(fight, fighter, target, command)
    weapon, blow = grip.weapon, grip.blow(fighter, command.modifier)
    _need_reach(fight, fighter, target, weapon)
    if weapon.name in fighter.unloaded:
        raise Refusal(f"The {weapon.name} is not loaded. {hands.how_to_reload(weapon)}.")
    action_budget.spend_on_attack(fight, fighter, first_of_two=grip.hand == 0 and not weapon.range)
    if attack.pay(ctx, fighter, target, blow.fatigue):
        if weapon.loads:
            fighter.unloaded += (weapon.name,)
        attack.resolve(ctx, fighter, target, blow)
    attack.tell_collapse(ctx, fighter)
