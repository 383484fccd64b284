"""`/strike`: choosing the weapon and the option, and each option's own rule."""

from dataclasses import dataclass, replace

from bot.rules import names, visibility
from bot.rules.commands import Strike
from bot.rules.common import effects, moving, placing
from bot.rules.grid.hexes import Hex, distance
from bot.rules.moment import blow, checks, events, legality, movement, pushing, values
from bot.rules.moment.blow import Blow
from bot.rules.moment.gear import FISTS, Weapon
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal

# Each option, with the phase that it belongs to.
OPTIONS = {
    "exploit": "melee",
    "reckless": "melee",
    "bushwhack": "melee",
    "quick_shot": "missile",
    "cripple": "missile",
    "shield_rush": "movement",
}
RUSH = Weapon(name="shield rush", damage="1d6")
RUSH_HEXES = 3
_ON_THE_DIE = {"reckless": 4, "quick_shot": 2, "cripple": 4}


@dataclass(frozen=True)
class Attack:
    """A `/strike` with everything resolved."""

    target: MomentFighter
    blow: Blow
    option: str
    second: MomentFighter  # Quick Shot's


def read_option(text: str) -> str:
    return names.resolve(text, OPTIONS, "strike option") if text else ""


def arms(fighter: MomentFighter) -> dict[str, Weapon]:
    bare = {FISTS.name: FISTS} if isinstance(fighter.sheet, Character) else {}
    return {w.name: w for w in fighter.sheet.arms} | bare


def read_weapon(fighter: MomentFighter, text: str) -> Weapon:
    return arms(fighter)[values.pick_gear(text, list(arms(fighter)), "weapon", fighter)]


def melee_weapon(fighter: MomentFighter) -> Weapon:
    """The first on the sheet, but a sword before a dagger or anything that gets used up."""
    ready = (w for w in fighter.sheet.arms if w.melee and not legality.why_unready(fighter, w))
    return min(ready, key=lambda w: (bool(w.uses), w.thrown), default=FISTS)


def _weapon(fight: MomentFight, fighter: MomentFighter, target: MomentFighter, kind: str, option: str) -> Weapon:
    if kind == "melee":
        return melee_weapon(fighter)
    carried = [w for w in fighter.sheet.arms if w.range]
    if not carried:
        raise Refusal(f"{fighter.name} has no missile weapon. Close with the target in Movement, and strike in Melee.")
    # The first that will do; failing that, the one whose refusal says most.
    return min(
        carried,
        key=lambda w: (
            option == "quick_shot" and not w.bow,
            not legality.reaches(fight, fighter, target, w),
            bool(legality.why_unready(fighter, w)),
            0 if legality.reaches(fight, fighter, target, w) else -w.range,
            bool(w.uses),
            w.thrown,
        ),
    )


def aim(
    fight: MomentFight, fighter: MomentFighter, command: Strike, target: MomentFighter, second: MomentFighter
) -> Attack:
    """Work out what is meant, without asking whether it is allowed."""
    option = read_option(command.option)
    if option == "shield_rush":
        return Attack(target, Blow("melee", RUSH, modifier=command.modifier), option, target)
    in_phase = fight.phase if fight.phase in ("missile", "melee") and not visibility.is_hidden(fight, fighter) else ""
    kind = OPTIONS.get(option) or in_phase or ("melee" if distance(fighter.at, target.at) <= 1 else "missile")
    weapon = read_weapon(fighter, command.weapon) if command.weapon else _weapon(fight, fighter, target, kind, option)
    if not option and not weapon.thrown:
        kind = "missile" if weapon.range else "melee"
    die = ((_ON_THE_DIE[option], checks.title(option)),) if option in _ON_THE_DIE else ()
    return Attack(target, Blow(kind, weapon, die, command.modifier, reckless=option == "reckless"), option, second)


def validate_target(ctx: MomentContext, fighter: MomentFighter, target: MomentFighter) -> None:
    if target is fighter or (target.side == fighter.side and not ctx.by_dn):
        raise Refusal(f"{target.name} is no opponent of {fighter.name}. Choose someone on the other side.")
    if not target.life:
        raise Refusal(f"{target.name} is down already. Choose another target, or use /done.")


def _vet_reach(fight: MomentFight, fighter: MomentFighter, target: MomentFighter, hit: Blow) -> None:
    steps, weapon = distance(fighter.at, target.at), hit.weapon
    far = f"{target.name} is {fight.describe_distance(steps)} away"
    if hit.kind == "melee":
        if not weapon.melee:
            raise Refusal(f"The {weapon.name} is a missile weapon, and no use in Melee. Choose another weapon.")
        if steps != 1:
            near = legality.adjacent(fight, fighter)
            way = f"{near[0].name} is in reach." if near else "Close in during Movement."
            raise Refusal(f"Melee reaches only those next to {fighter.name}, and {far}. {way}")
    elif not weapon.range:
        raise Refusal(f"The {weapon.name} is a melee weapon, and cannot be shot. Choose another weapon.")
    elif steps < 2:
        raise Refusal(f"{target.name} is adjacent, and a missile never strikes that close. Strike in Melee.")
    elif steps > weapon.range:
        raise Refusal(
            f"Out of range: {far}, and the {weapon.name} reaches {fight.describe_distance(weapon.range)}. Get closer."
        )
    elif not fight.field.clear_line(fighter.at, target.at):
        raise Refusal(f"A wall blocks the line to {target.name}. Choose another target, or move first.")


def _vet(ctx: MomentContext, fighter: MomentFighter, attack: Attack) -> None:
    fight, option, weapon = ctx.fight, attack.option, attack.blow.weapon
    if option and (why := legality.why_no_option(fight, fighter, option)):
        raise Refusal(f"{why}. A plain strike needs no option.")
    phase = OPTIONS.get(option, attack.blow.kind)
    legality.require_part(
        ctx, fighter, phase, "A shield rush is made" if phase == "movement" else f"A {phase} strike is made"
    )
    for target in (attack.target, attack.second):
        validate_target(ctx, fighter, target)
        if phase != "movement":
            _vet_reach(fight, fighter, target, attack.blow)
    if why := legality.why_unready(fighter, weapon):
        raise Refusal(f"{why}. Choose another weapon, or use /done.")
    if option == "quick_shot" and not weapon.bow:
        raise Refusal(f"Quick Shot takes a bow, and the {weapon.name} is not one. Shoot without the option.")
    if option in ("exploit", "quick_shot") and (weapon.load or weapon.uses):
        raise Refusal(f"The {weapon.name} cannot strike twice in a Moment. Strike without the option.")
    if option == "bushwhack":
        if values.learned(fight, fighter, "skullduggery") is None:
            raise Refusal(f"Bushwhacking takes Skullduggery, which {fighter.name} has not learned. Strike plainly.")
        if not (fighter.sneaked and placing.is_behind(fighter.at, attack.target)):
            raise Refusal(f"To bushwhack, sneak into a place behind {attack.target.name} this Moment. Strike plainly.")


def strike(ctx: MomentContext, fighter: MomentFighter, command: Strike) -> None:
    fight = ctx.fight
    target = ctx.target(fighter, command.target)
    legality.require_strike(ctx, fighter)
    validate_target(ctx, fighter, target)
    if (
        not visibility.is_hidden(fight, fighter)
        and fight.phase not in ("missile", "melee")
        and read_option(command.option) != "shield_rush"
    ):
        raise legality.out_of_phase(ctx, fighter, "Strikes are made in the Missile and Melee phases")
    second = ctx.target(fighter, command.second_target) if command.second_target else target
    attack = aim(fight, fighter, command, target, second)
    if command.second_target and attack.option != "quick_shot":
        raise Refusal("Only Quick Shot has a second target. Add option:quick_shot, or leave out second_target.")
    _vet(ctx, fighter, attack)
    if command.advance and attack.blow.kind != "melee":
        raise Refusal("Only a melee attacker can step in after a knock-back. Leave out advance.")
    if attack.option == "shield_rush" and command.push:
        raise Refusal("A shield rush pushes straight back. Leave out push.")
    push = pushing.read_push(fight, fighter, target, command.push, command.advance)
    if attack.option == "shield_rush" and not _charge(ctx, fighter, target):
        # Refusing the faces that now go unused would betray whoever stopped the run.
        ctx.dice.give(())
        return
    blow.commit(ctx, fighter, target)
    _resolve(ctx, fighter, attack, push, command.advance)


def _resolve(ctx: MomentContext, fighter: MomentFighter, attack: Attack, push: Hex | None, advance: bool) -> None:
    target, option, hit = attack.target, attack.option, attack.blow
    if option == "bushwhack":
        check = checks.roll(ctx.fight, checks.needs_for(ctx.fight, fighter, "Skullduggery"), ctx.dice)
        ctx.emit(events.CreptUp(who=fighter.name, whom=target.name, check=check))
        hit = replace(hit, bushwhacked=check.passed)
    dealt = blow.strike(ctx, fighter, target, hit)
    if dealt is not None and option == "cripple" and target.conditions.get("crippled") != 0:
        blow.afflict(ctx, target, "crippled", 0)
    if dealt is not None and option == "shield_rush" and target.life:
        pushing.rush_back(ctx, fighter, target)
    if option == "reckless" and can_riposte(target):
        blow.strike(ctx, target, fighter, riposte_of(target))
    pushing.knock_back(ctx, fighter, target, dealt, push, advance)
    if option == "exploit" and dealt is not None:
        _again(ctx, fighter, target, exploit_of(ctx.fight, hit), push, advance)
    elif option == "quick_shot":
        _again(ctx, fighter, attack.second, hit, push, advance)


def can_riposte(target: MomentFighter) -> bool:
    return bool(target.life) and not any(c in target.conditions for c in ("surprised", "held", "shaken"))


def riposte_of(target: MomentFighter) -> Blow:
    return Blow("melee", melee_weapon(target), ((-3, "riposte"),), riposte=True)


def exploit_of(fight: MomentFight, first: Blow) -> Blow:
    return replace(first, die=((int(fight.options["exploit_die"]), "Exploit"),))


def _again(
    ctx: MomentContext, fighter: MomentFighter, target: MomentFighter, hit: Blow, push: Hex | None, advance: bool
) -> None:
    if target.life and in_reach(ctx.fight, fighter, target, hit):
        pushing.knock_back(ctx, fighter, target, blow.strike(ctx, fighter, target, hit), push, advance)
    else:
        ctx.emit(events.SecondStrikeLapsed(who=fighter.name, whom=target.name, target_down=not target.life))


def in_reach(fight: MomentFight, fighter: MomentFighter, target: MomentFighter, hit: Blow) -> bool:
    if hit.kind == "melee":
        return distance(fighter.at, target.at) == 1
    return legality.reaches(fight, fighter, target, hit.weapon)


def approach(fight: MomentFight, fighter: MomentFighter, target: MomentFighter) -> list[Hex]:
    """The rest of a shield rush's run-up."""
    path = []
    if distance(fighter.at, target.at) != 1:
        movement.require_can_move(fight, fighter)
        path = moving.route(fight, fighter, movement.allowance(fight, fighter, ""), moving.Goal("close", target))
        if distance(path[-1], target.at) != 1:
            raise Refusal(f"{fighter.name} cannot reach {target.name} this Moment, so there is no rush. Use /move.")
    if fighter.hexes + len(path) < RUSH_HEXES:
        raise Refusal(
            f"A shield rush needs a run of {fight.describe_distance(RUSH_HEXES)}, and this would be "
            f"{fight.describe_distance(fighter.hexes + len(path))}. Move first with more:true, or strike in Melee."
        )
    return path


def _charge(ctx: MomentContext, fighter: MomentFighter, target: MomentFighter) -> bool:
    """False if a hidden opponent stopped the run short."""
    if not legality.has_rush_shield(ctx.fight, fighter):
        raise Refusal("A shield rush takes a medium or heavy shield, from the advanced table. Use /move instead.")
    if "prone" in fighter.conditions:
        raise Refusal(f"{fighter.name} is prone, and the prone cannot rush. Rise with /move stance:rise.")
    if path := approach(ctx.fight, fighter, target):
        effects.reveal(ctx, fighter)
        movement.travel(ctx, fighter, path, "")
    fighter.moved = fighter.stopped = fighter.done = True
    return not path or fighter.at == path[-1]
