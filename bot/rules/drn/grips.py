"""Which weapon a fighter attacks with, and in which hand. DRN's one strike option, the off hand, is described here.

With two weapons in hand, a fighter has −1 Attack with the primary weapon and −2 with the off hand. The primary swing
takes half the Main action, and the other half buys only the off-hand swing, at any adjacent target. A throw, from
either hand, takes the whole Main action. One weapon in hand has no penalty.

The strike and its odds both start from `choose`. The offers, plans and tactics start from `available`.
"""

from dataclasses import dataclass

from bot.rules import names
from bot.rules.commands import Strike
from bot.rules.drn import attack, hands, targeting
from bot.rules.drn.attack import Blow
from bot.rules.drn.gear import FISTS, Weapon
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.grid.hexes import distance
from bot.rules.refusal import Refusal

# How the offer of a strike begins, by the weapon's kind.
_OFFER_VERBS = {"melee": "Strike", "thrown": "Throw at", "bow": "Shoot", "crossbow": "Shoot"}


@dataclass(frozen=True)
class Hand:
    """The hand that an attack is made with."""

    label: str = ""  # what its modifier is called in the sum of an attack
    attack_modifier: int = 0
    option: str = ""  # what `/strike option:` takes to ask for this hand


ONE_WEAPON = Hand()
PRIMARY = Hand(label="two weapons", attack_modifier=-1)
OFF_HAND = Hand(label="off hand", attack_modifier=-2, option="off_hand")


@dataclass(frozen=True)
class Grip:
    """A weapon, and the hand that it is in."""

    weapon: Weapon
    hand: Hand = ONE_WEAPON

    @property
    def is_first_of_two(self) -> bool:
        """Whether an attack with it leaves the off-hand swing to follow."""
        return self.hand is PRIMARY and not self.weapon.range

    def blow(self, fighter: DrnFighter, modifier: int) -> Blow:
        """Work out an attack with it. `modifier` is the command's."""
        penalty = (self.hand.attack_modifier, self.hand.label) if self.hand.attack_modifier else None
        return attack.weapon_blow(fighter, self.weapon, modifier, penalty)


def parse_option(text: str) -> Hand | None:
    """Return the hand that `/strike option:` asks for, or None if the option was left out."""
    if not text:
        return None
    typed, _, _ = text.partition(names.LABEL_SEPARATOR)
    if not names.find_by_prefix(typed, [OFF_HAND.option]):
        raise Refusal(f"The only option of an attack here is {OFF_HAND.option}. Use that, or leave option out.")
    return OFF_HAND


def option_names(fighter: DrnFighter) -> list[str]:
    """Return what to suggest for `/strike option:`."""
    return [OFF_HAND.option] if hands.is_dual_wielding(fighter) else []


def available(fighter: DrnFighter) -> list[Grip]:
    """Return what the fighter could attack with next without drawing anything, whether or not it is loaded.

    Fists are listed only for a fighter that carries no weapon at all.
    """
    if not fighter.sheet.weapons:
        return [Grip(FISTS)]
    weapons = hands.held_weapons(fighter)
    if len(weapons) < 2:
        return [Grip(weapon) for weapon in weapons]
    primary, second = weapons
    if fighter.off_hand:
        return [Grip(second, OFF_HAND)]
    # The off hand can throw at once, but it swings only after the primary.
    if second.range:
        return [Grip(primary, PRIMARY), Grip(second, OFF_HAND)]
    return [Grip(primary, PRIMARY)]


def reach(fighter: DrnFighter, weapon: Weapon) -> int:
    """Return how many tiles the fighter's next attack reaches. The off-hand swing is never a throw."""
    return 1 if fighter.off_hand else weapon.reach


def offer_verb(fighter: DrnFighter, weapon: Weapon) -> str:
    """Return the words that go before the target's name in the offer of the fighter's next attack."""
    return "Off hand:" if fighter.off_hand else _OFFER_VERBS[weapon.kind]


def choose(fight: DrnFight, fighter: DrnFighter, target: DrnFighter, command: Strike) -> Grip:
    """Return the grip that the command means, whether or not it reaches or is loaded. Refuse if it means none."""
    named_weapon = hands.parse_weapon(fighter, command.weapon) if command.weapon else None
    candidates = available(fighter)
    if parse_option(command.option) is OFF_HAND:
        if not hands.is_dual_wielding(fighter):
            raise Refusal(f"{fighter.name} has no weapon in the off hand. Draw a second with /manage action:draw.")
        candidates = [grip for grip in candidates if grip.hand is OFF_HAND]
    elif named_weapon is FISTS and not fighter.off_hand:
        return Grip(FISTS)
    if named_weapon:
        candidates = [grip for grip in candidates if grip.weapon == named_weapon]
    if not candidates:
        raise _not_ready(fighter, named_weapon, distance(fighter.at, target.at))

    reaching = [grip for grip in candidates if targeting.can_reach(fight, fighter, target, reach(fighter, grip.weapon))]
    if not reaching:
        # The caller will refuse, and the refusal says most if it is about the weapon that comes closest.
        return max(candidates, key=lambda grip: grip.weapon.range)
    # A swing goes before a throw.
    for grip in reaching:
        if not grip.weapon.range:
            return grip
    return reaching[0]


def _not_ready(fighter: DrnFighter, named_weapon: Weapon | None, steps: int) -> Refusal:
    """Return the refusal for a strike that fits no available grip. Its target is `steps` tiles away."""
    if fighter.off_hand:
        return Refusal(f"Only the off-hand swing is left, with the {fighter.hands[1]}. Leave out weapon, or use /done.")
    if not fighter.hands and named_weapon is None:
        carried = fighter.sheet.weapons
        suitable = next((weapon for weapon in carried if weapon.reach >= steps), carried[0])
        advice = hands.how_to_draw(fighter, suitable)
        return Refusal(f"{fighter.name} has no weapon in hand. {advice}, or strike with weapon:fists.")
    if named_weapon and named_weapon is not FISTS and named_weapon.name not in fighter.hands:
        return Refusal(f"The {named_weapon.name} is not in hand. {hands.how_to_draw(fighter, named_weapon)}.")
    return Refusal(f"The off hand follows the primary swing. Strike with the {fighter.hands[0]} first, with no option.")
