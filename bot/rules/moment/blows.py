"""One blow, whether of a weapon or a spell: the number needed, the damage, and what a hit brings with it.

A blow is a single d20 and its damage. The Moment's strike is usually one blow, but an option may add another.
"""

from dataclasses import dataclass
from typing import NamedTuple

from bot.rules.common import effects, placing
from bot.rules.common import events as shared_events
from bot.rules.common.effects import Aftereffects
from bot.rules.dice import damage
from bot.rules.events import Term
from bot.rules.grid.hexes import Hex, distance
from bot.rules.moment import checks, events, inventory, values
from bot.rules.moment.checks import Needs
from bot.rules.moment.gear import Spell, Weapon
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.scene import Trace

MAX_WARDED_OFF = 2  # opponents, by one who defends
DEFENDED = (-3, "defended")  # what that does to the number that they need


class ExtraDamage(NamedTuple):
    """Dice that a strike option adds to a hit."""

    option: str  # its title
    dice: str


@dataclass(frozen=True)
class Blow:
    """How a blow is struck, whoever strikes it at whom."""

    kind: str  # "melee", "missile" or "magic"
    weapon: Weapon
    on_the_die: tuple[Term, ...] = ()  # modifiers on the die, where a plus hurts
    modifier: int = 0  # the DN's, to the value
    extra_damage: ExtraDamage | None = None
    unnoticed: bool = False  # the attacker has crept up, so the target does not turn
    is_riposte: bool = False
    spell: Spell | None = None  # the spell that `weapon` stands for

    @property
    def aftereffects(self) -> Aftereffects:
        """What a hit leaves on the target."""
        return (self.spell or self.weapon).aftereffects


def can_riposte(fighter: MomentFighter) -> bool:
    """Whether the fighter is in a state to strike back at once."""
    if not fighter.life:
        return False
    return not any(condition in fighter.conditions for condition in ("surprised", "held", "shaken"))


def riposte_by(fighter: MomentFighter) -> Blow:
    """Return the blow with which this fighter strikes back."""
    return Blow("melee", inventory.melee_weapon(fighter), on_the_die=((-3, "riposte"),), is_riposte=True)


def _turns_to_face(target: MomentFighter, blow: Blow) -> bool:
    """Whether the target turns to meet a melee blow, which denies the bonus from the rear."""
    if blow.unnoticed:
        return False
    return not any(condition in target.conditions for condition in ("pinned", "held", "surprised"))


def wards_off(target: MomentFighter, attacker: MomentFighter) -> bool:
    """Whether the target defends against this attacker: one that it named, or else one of the first two to strike."""
    if "defending" not in target.conditions:
        return False
    if attacker.name in target.guarding:
        return True
    return not target.guard_named and len(target.guarding) < MAX_WARDED_OFF


def note_warded_off(target: MomentFighter, attacker: MomentFighter) -> None:
    """Have the target of a melee blow count the attacker among those that it wards off, if it does."""
    if wards_off(target, attacker) and attacker.name not in target.guarding:
        target.guarding += (attacker.name,)


def needs_to_reach(fight: MomentFight, attacker: MomentFighter, at: Hex, blow: Blow) -> Needs:
    """Return the attacker's Strike value for a blow at this hex, with all that bears on it whoever stands there."""
    needs = checks.stat_needs(fight, attacker, f"{blow.kind}_strike", blow.modifier)
    if blow.weapon.strike:
        # A special attack's own value takes the place of the fighter's, which comes first.
        needs[0] = (blow.weapon.strike, "Strike")
    needs += [(-amount, reason) for amount, reason in blow.on_the_die]
    if blow.kind == "missile":
        within_half_range = distance(attacker.at, at) * 2 <= blow.weapon.range
        if within_half_range and fight.options["range_bonus"] and not values.is_monster(attacker):
            needs.append((2, "within half range"))
    return needs


def needs_to_hit(fight: MomentFight, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> Needs:
    """Return the attacker's Strike value, and everything that bears on it for this blow."""
    needs = needs_to_reach(fight, attacker, target.at, blow)
    if blow.kind == "melee":
        if fight.options["rear_attack"] and not _turns_to_face(target, blow) and placing.is_behind(attacker.at, target):
            needs.append((4, "from the rear"))
        if wards_off(target, attacker):
            needs.append(DEFENDED)
    return needs


def damage_bonuses(fight: MomentFight, attacker: MomentFighter, blow: Blow) -> list[Term]:
    """Return the attacker's damage bonus and its modifiers, leaving out any that are 0. A spell has none."""
    if blow.kind == "magic":
        return []
    stat = f"{blow.kind}_damage"
    capability = "Might" if blow.kind == "melee" else "Agility"
    bonuses = [(values.base(fight, attacker, stat), capability), *values.modifiers(attacker, stat)]
    return [(amount, name) for amount, name in bonuses if amount]


def dar_against(fight: MomentFight, target: MomentFighter, blow: Blow) -> int:
    """Return how much the target's DAR takes off this blow's damage."""
    return 0 if blow.weapon.ignores_dar else values.value(fight, target, "dar")


def _roll_damage(ctx: MomentContext, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> events.Hit:
    """Roll the weapon's dice and any extra ones, add the bonuses, and take off DAR. Damage is never below 0."""
    weapon_roll = damage(blow.weapon.damage).roll(ctx.dice)
    bonuses = damage_bonuses(ctx.fight, attacker, blow)
    terms = [(amount, "") for amount in weapon_roll.terms]
    terms += [(amount, "") for amount, _ in bonuses]
    extra_dice = None
    if blow.extra_damage:
        extra_roll = damage(blow.extra_damage.dice).roll(ctx.dice)
        terms.append((extra_roll.total, ""))
        extra_dice = events.ExtraDice(blow.extra_damage.option, blow.extra_damage.dice, extra_roll.faces)
    if dar := dar_against(ctx.fight, target, blow):
        terms.append((-dar, "DAR"))
    total = max(0, sum(amount for amount, _ in terms))
    return events.Hit(blow.weapon.damage, weapon_roll.faces, bonuses, terms, total, extra_dice)


def use_weapon(attacker: MomentFighter, weapon: Weapon) -> None:
    """Note that a weapon needs loading again, or has one use fewer, if it is of that kind."""
    if weapon.load:
        attacker.loading = {**attacker.loading, weapon.name: weapon.load}
    if weapon.uses:
        inventory.use_item(attacker, weapon)
        if weapon.name not in inventory.weapons(attacker):
            attacker.loading = {name: actions for name, actions in attacker.loading.items() if name != weapon.name}


def resolve(ctx: MomentContext, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> events.Hit | None:
    """Roll one blow and apply its damage. Return the hit, or None for a miss."""
    fight, weapon = ctx.fight, blow.weapon
    placing.face(attacker, target)
    use_weapon(attacker, weapon)
    check = checks.roll(fight, needs_to_hit(fight, attacker, target, blow), ctx.dice)
    if blow.kind == "melee":
        _meet_blow(fight, attacker, target, blow)
    ctx.trace(attacker, Trace("hit" if check.passed else "miss", (attacker.at, target.at)))

    hit = None
    felled = False
    if check.passed:
        hit = _roll_damage(ctx, attacker, target, blow)
        felled = effects.hurt(target, hit.damage, attacker)
        effects.add_condition(target, "pinned", 1)
    ctx.emit(
        events.Struck(
            who=attacker.name,
            whom=target.name,
            check=check,
            way=blow.kind,
            weapon=weapon.name,
            riposte=blow.is_riposte,
            hit=hit,
            health=effects.health(target) if hit else None,
        )
    )
    if felled:
        effects.fall(ctx, target)
    elif hit and (weapon.condition or blow.spell):
        leave_aftereffects(ctx, target, blow.aftereffects)
    return hit


def _meet_blow(fight: MomentFight, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> None:
    """Have the target of a melee blow count the attacker among those that it wards off, and turn if it can."""
    note_warded_off(target, attacker)
    if fight.options["rear_attack"] and _turns_to_face(target, blow):
        placing.face(target, attacker)


def rounds_to_count(moments: int) -> int:
    """Return the rounds that an effect with this duration has left. For both, 0 means that it lasts.

    Strikes come late in a Moment, so a duration is what is left of this one and that many more.
    """
    return moments + 1 if moments else 0


def afflict(ctx: MomentContext, target: MomentFighter, condition: str, moments: int) -> None:
    """Give the target a condition for the rest of this Moment and that many more, or for good if `moments` is 0."""
    leave_aftereffects(ctx, target, Aftereffects("", condition, duration=moments))


def leave_aftereffects(ctx: MomentContext, target: MomentFighter, after: Aftereffects) -> None:
    """Give the target the condition and the modifier of a weapon or a spell, and tell of each."""
    modifier = effects.leave_aftereffects(ctx, target, after, rounds_to_count(after.duration))
    if after.condition:
        ctx.emit(events.Afflicted(who=target.name, condition=after.condition, rounds=after.duration))
        effects.explain_harm(ctx, target, after.condition)
    if modifier:
        ctx.emit(shared_events.ModifierGiven(who=target.name, modifier=modifier))


def spend_strike(
    ctx: MomentContext, attacker: MomentFighter, target: MomentFighter | None = None, *, is_plain: bool = False
) -> None:
    """Spend the Moment's strike. That reveals the attacker, gives up its held action, and may break a truce.

    Leave out `target` where the strike is spent on nothing hostile. A strike with a weapon that `is_plain` spends only
    one of a fighter's several attacks, and anything else spends them all.
    """
    effects.reveal(ctx, attacker)
    attacks = attacker.attacks_left if attacker.struck else attacker.sheet.attacks
    attacker.attacks_left = attacks - 1 if is_plain else 0
    attacker.struck = True
    if attacker.holding:
        ctx.emit(events.HeldActionGivenUp(who=attacker.name, action=attacker.holding.action))
        attacker.drop_held_action()
    if ctx.fight.truce and attacker.side == "party" and target is not None and target.side == "foe":
        ctx.fight.truce = 0
        ctx.emit(events.TruceBroken(who=attacker.name))
