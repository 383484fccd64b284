"""One strike of any kind: the number needed, the damage, and what a hit brings with it."""

from dataclasses import dataclass
from functools import partial

from bot.rules.common import effects, placing
from bot.rules.dice import damage
from bot.rules.grid.hexes import distance
from bot.rules.moment import checks, events, values
from bot.rules.moment.checks import Needs
from bot.rules.moment.gear import Weapon
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.scene import Trace

RECKLESS_DICE = "2d6"
DEFENDED = 2  # opponents


@dataclass(frozen=True)
class Blow:
    kind: str  # "melee", "missile" or "magic"
    weapon: Weapon
    die: tuple[tuple[int, str], ...] = ()  # modifiers on the die, where a plus hurts
    modifier: int = 0  # the DN's, to the value
    reckless: bool = False
    bushwhacked: bool = False
    riposte: bool = False


def can_turn(target: MomentFighter) -> bool:
    return not any(condition in target.conditions for condition in ("pinned", "held", "surprised"))


def _wards_off(target: MomentFighter, attacker: MomentFighter) -> bool:
    if "defending" not in target.conditions:
        return False
    return attacker.name in target.guarding or (not target.guard_named and len(target.guarding) < DEFENDED)


def needs(fight: MomentFight, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> Needs:
    found = checks.needs_of(fight, attacker, f"{blow.kind}_strike", blow.modifier)
    if blow.weapon.strike:
        found[0] = (blow.weapon.strike, "Strike")
    found += [(-amount, why) for amount, why in blow.die]
    if blow.kind == "missile":
        near = distance(attacker.at, target.at) * 2 <= blow.weapon.range
        if near and fight.options["range_bonus"] and not values.is_monster(attacker):
            found.append((2, "within half range"))
    elif blow.kind == "melee":
        caught = blow.bushwhacked or not can_turn(target)
        if fight.options["rear_attack"] and caught and placing.is_behind(attacker.at, target):
            found.append((4, "from the rear"))
        if _wards_off(target, attacker):
            found.append((-3, "defended"))
    return found


def bonuses(fight: MomentFight, attacker: MomentFighter, blow: Blow) -> list[tuple[int, str]]:
    if blow.kind == "magic":
        return []
    stat = f"{blow.kind}_damage"
    own = (values.base(fight, attacker, stat), "Might" if blow.kind == "melee" else "Agility")
    return [bonus for bonus in (own, *values.modifiers(attacker, stat)) if bonus[0]]


def dar(fight: MomentFight, target: MomentFighter, blow: Blow) -> int:
    return 0 if blow.weapon.ignores_dar else values.value(fight, target, "dar")


def _roll_damage(ctx: MomentContext, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> events.Hit:
    rolled = damage(blow.weapon.damage).roll(ctx.dice)
    added = bonuses(ctx.fight, attacker, blow)
    parts = [(amount, "") for amount in (*rolled.terms, *(amount for amount, _ in added))]
    extra = None
    if blow.reckless:
        more = damage(RECKLESS_DICE).roll(ctx.dice)
        parts.append((more.total, ""))
        extra = events.ExtraDice("Reckless", RECKLESS_DICE, more.faces)
    if stopped := dar(ctx.fight, target, blow):
        parts.append((-stopped, "DAR"))
    total = max(0, sum(amount for amount, _ in parts))
    return events.Hit(blow.weapon.damage, rolled.faces, added, parts, total, extra)


def strike(ctx: MomentContext, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> int | None:
    """The damage done, or None for a miss."""
    fight, weapon = ctx.fight, blow.weapon
    placing.face(attacker, target)
    if weapon.load:
        attacker.loading = {**attacker.loading, weapon.name: weapon.load}
    if weapon.uses:
        attacker.use_up(f"item:{weapon.name}")
    check = checks.roll(fight, needs(fight, attacker, target, blow), ctx.dice)
    struck = partial(
        events.Struck,
        who=attacker.name,
        whom=target.name,
        check=check,
        way=blow.kind,
        weapon=weapon.name,
        riposte=blow.riposte,
    )
    if blow.kind == "melee":
        if _wards_off(target, attacker) and attacker.name not in target.guarding:
            target.guarding += (attacker.name,)
        if fight.options["rear_attack"] and can_turn(target) and not blow.bushwhacked:
            placing.face(target, attacker)
    ctx.trace(attacker, Trace("hit" if check.passed else "miss", (attacker.at, target.at)))
    if not check.passed:
        ctx.emit(struck())
        return None
    hit = _roll_damage(ctx, attacker, target, blow)
    dealt = hit.damage
    felled = effects.hurt(target, dealt, attacker)
    effects.add_condition(target, "pinned", 1)
    ctx.emit(struck(hit=hit, health=effects.health(target)))
    if felled:
        effects.fall(ctx, target)
    elif weapon.condition:
        afflict(ctx, target, weapon.condition, weapon.duration)
    return dealt


def afflict(ctx: MomentContext, target: MomentFighter, condition: str, moments: int) -> None:
    # Strikes come late in a Moment, so a duration is what is left of this one and that many more.
    effects.add_condition(target, condition, moments and moments + 1)
    ctx.emit(events.Afflicted(who=target.name, condition=condition, rounds=moments))


def commit(ctx: MomentContext, attacker: MomentFighter, target: MomentFighter | None = None) -> None:
    """Spend the Moment's strike, with all that follows from that."""
    effects.reveal(ctx, attacker)
    attacker.struck = True
    if attacker.holding:
        ctx.emit(events.HeldActionGivenUp(who=attacker.name, action=attacker.holding.action))
        attacker.holding, attacker.holding_faces = None, ()
    if ctx.fight.truce and attacker.side == "party" and target is not None and target.side == "foe":
        ctx.fight.truce = 0
        ctx.emit(events.TruceBroken(who=attacker.name))
