"""`/strike`: what is meant, whether it is allowed, and the order in which it happens.

Whatever differs from one strike option to the next is in `strike_options.py`.
"""

from dataclasses import replace

from bot.rules import visibility
from bot.rules.commands import Strike, require_only
from bot.rules.common import areas
from bot.rules.grid.hexes import Hex, distance
from bot.rules.moment import area_attacks, blows, checks, events, inventory, legality, pushing
from bot.rules.moment.blows import Blow
from bot.rules.moment.gear import Weapon
from bot.rules.moment.state import STRIKE_PHASES, MomentContext, MomentFight, MomentFighter
from bot.rules.moment.strike_options import OPTIONS, PLAIN, Attack, StrikeOption, parse_option
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.rules.targets import blocked_line_refusal, find_target
from bot.rules.text import join_words


def strike(ctx: MomentContext, fighter: MomentFighter, command: Strike) -> None:
    """Make the Moment's strike with a weapon, or one of the fighter's several attacks."""
    fight = ctx.fight
    if blow := area_blow(fight, fighter, command):
        _strike_area(ctx, fighter, command, blow)
        return
    target = ctx.target(fighter, command.target)
    legality.require_strike(ctx, fighter, is_plain=not command.option)
    legality.validate_target(ctx, fighter, target)
    is_time_to_strike = fight.phase in STRIKE_PHASES or visibility.is_hidden(fight, fighter)
    if not is_time_to_strike and parse_option(command.option).phase != "movement":
        raise legality.out_of_phase(ctx, fighter, "Strikes are made in the Missile and Melee phases")
    second_target = ctx.target(fighter, command.second_target) if command.second_target else target
    attack = aim(fight, fighter, command, target, second_target)
    _validate(ctx, attack)
    push_to = pushing.parse_push(fight, fighter, target, command.push, advance=command.advance)

    if not attack.option.before_strike(ctx, attack):
        # Refusing the faces that go unused would betray the hidden fighter who got in the way.
        ctx.dice.give(())
        return
    blows.spend_strike(ctx, fighter, target, is_plain=attack.option is PLAIN)
    if not ctx.rehearsing:
        _resolve(ctx, attack, push_to)


def _strike_area(ctx: MomentContext, fighter: MomentFighter, command: Strike, blow: Blow) -> None:
    """Make the Moment's strike with a weapon that has a radius."""
    weapon = blow.weapon
    assert weapon.blast is not None
    legality.require_strike(ctx, fighter)
    legality.require_part(ctx, fighter, blow.kind, f"A {blow.kind} strike is made")
    advice = f"The {weapon.name} catches an area, and takes no option, second target or push. Leave them out."
    require_only(command, "target", "weapon", "modifier", advice=advice)
    if reason := inventory.why_unready(fighter, weapon):
        raise Refusal(f"{reason}. Choose another weapon, or use /done.")
    area = areas.locate(ctx.fight, fighter, weapon.blast, command.target, exact=ctx.seat is REFEREE)
    areas.require_reach(ctx.fight, fighter, area)
    area_attacks.spend_strike(ctx, fighter, area)
    if not ctx.rehearsing:
        area_attacks.strike(ctx, fighter, area, blow)


# What is meant


def area_blow(fight: MomentFight, fighter: MomentFighter, command: Strike) -> Blow | None:
    """Return the command's blow if the weapon that it means has a radius. A hex as the target asks for one."""
    if not fighter.has_areas:
        return None
    if command.weapon:
        weapon = inventory.parse_weapon(fighter, command.weapon)
    elif areas.find_hex(fight, command.target) is not None:
        phases = ("melee", "missile") if fight.phase == "melee" else ("missile", "melee")
        ready = [weapon for phase in phases for weapon in legality.area_weapons(fighter, phase)]
        if not ready:
            return None
        weapon = ready[0]
    elif fight.phase == "missile" or visibility.is_hidden(fight, fighter):
        try:
            target = find_target(fight, fighter, command.target)
            weapon = aim(fight, fighter, command, target, target).blow.weapon
        except Refusal:
            # A plain strike has the better words for what is wrong.
            return None
    else:
        return None
    if not weapon.radius:
        return None
    return Blow("melee" if weapon.melee else "missile", weapon, modifier=command.modifier)


def usual_option(fight: MomentFight, fighter: MomentFighter, weapon: Weapon) -> str:
    """Return the name of the option that Act, plans and tactics add to a melee strike with this weapon, or "".

    That is one which costs nothing. It would cost a fighter with several attacks the rest of them.
    """
    if fighter.sheet.attacks > 1 or not weapon.melee or weapon.uses or weapon.load or weapon.radius:
        return ""
    for option in OPTIONS.values():
        if option.is_free and not option.why_unavailable(fight, fighter):
            return option.name
    return ""


def with_usual_option(fight: MomentFight, fighter: MomentFighter, command: Strike) -> Strike:
    """Return a strike in the Melee phase with the `usual_option`, unless it has an option of its own."""
    if command.option or fight.phase != "melee":
        return command
    weapon = inventory.weapons(fighter).get(command.weapon) if command.weapon else inventory.melee_weapon(fighter)
    return replace(command, option=usual_option(fight, fighter, weapon)) if weapon else command


def aim(
    fight: MomentFight, fighter: MomentFighter, command: Strike, target: MomentFighter, second_target: MomentFighter
) -> Attack:
    """Work out the option, the weapon and the kind of strike that are meant, without asking whether it is allowed."""
    option = parse_option(command.option)
    kind = _likely_kind(fight, fighter, target, option)
    if option.weapon:
        weapon = option.weapon
    elif command.weapon:
        weapon = inventory.parse_weapon(fighter, command.weapon)
    elif kind == "melee":
        weapon = inventory.melee_weapon(fighter)
    else:
        weapon = _choose_missile(fight, fighter, target, option)
    if option is PLAIN and not weapon.thrown:
        # A weapon that serves in only one way settles the matter.
        kind = "missile" if weapon.range else "melee"
    return Attack(command, option, fighter, target, second_target, option.first_blow(kind, weapon, command.modifier))


def _likely_kind(fight: MomentFight, fighter: MomentFighter, target: MomentFighter, option: StrikeOption) -> str:
    """Return "melee" or "missile", going by the option, or else by the phase, or else by the distance."""
    if option is not PLAIN:
        return "missile" if option.phase == "missile" else "melee"
    if fight.phase in STRIKE_PHASES and not visibility.is_hidden(fight, fighter):
        return fight.phase
    return "melee" if distance(fighter.at, target.at) <= 1 else "missile"


def _choose_missile(fight: MomentFight, fighter: MomentFighter, target: MomentFighter, option: StrikeOption) -> Weapon:
    """Return the first missile weapon that will do. If none will, return the one whose refusal says most."""
    missiles = [weapon for weapon in fighter.arms if weapon.range]
    if not missiles:
        raise Refusal(f"{fighter.name} has no missile weapon. Close with the target in Movement, and strike in Melee.")

    def drawbacks(weapon: Weapon) -> tuple[int, ...]:
        """Return what counts against the weapon, with the gravest first."""
        reaches = legality.missile_reaches(fight, fighter, target, weapon)
        return (
            not option.prefers_missile(weapon),
            not reaches,
            bool(inventory.why_unready(fighter, weapon)),
            0 if reaches else -weapon.range,
            bool(weapon.radius),
            bool(weapon.uses),
            weapon.thrown,
        )

    return min(missiles, key=drawbacks)


# Whether it is allowed


def _validate(ctx: MomentContext, attack: Attack) -> None:
    fight, attacker, option, blow = ctx.fight, attack.attacker, attack.option, attack.blow
    if attack.command.second_target and not option.takes_second_target:
        raise _no_second_target()
    if option is not PLAIN and (reason := option.why_unavailable(fight, attacker)):
        raise Refusal(f"{reason}. A plain strike needs no option.")
    if option.phase == "movement":
        legality.require_part(ctx, attacker, "movement", f"A {option.title.lower()} is made")
    else:
        legality.require_part(ctx, attacker, blow.kind, f"A {blow.kind} strike is made")

    validate_reach = _validate_melee_reach if blow.kind == "melee" else _validate_missile_reach
    for target in (attack.target, attack.second_target):
        legality.validate_target(ctx, attacker, target)
        if not option.closes_in:
            validate_reach(fight, attacker, target, blow.weapon)
    if reason := inventory.why_unready(attacker, blow.weapon):
        raise Refusal(f"{reason}. Choose another weapon, or use /done.")

    option.validate(fight, attack)
    if option.second_strike != "never" and (blow.weapon.load or blow.weapon.uses):
        raise Refusal(f"The {blow.weapon.name} cannot strike twice in a Moment. Strike without the option.")
    if attack.command.advance and blow.kind != "melee":
        raise Refusal("Only a melee attacker can step in after a knock-back. Leave out advance.")


def _no_second_target() -> Refusal:
    options = [option for option in OPTIONS.values() if option.takes_second_target]
    titles = join_words((option.title for option in options), "or")
    arguments = join_words((f"option:{option.name}" for option in options), "or")
    return Refusal(f"Only {titles} has a second target. Add {arguments}, or leave out second_target.")


def _validate_melee_reach(fight: MomentFight, attacker: MomentFighter, target: MomentFighter, weapon: Weapon) -> None:
    if not weapon.melee:
        raise Refusal(f"The {weapon.name} is a missile weapon, and no use in Melee. Choose another weapon.")
    steps = distance(attacker.at, target.at)
    if steps != 1:
        neighbours = legality.melee_targets(fight, attacker)
        advice = f"{neighbours[0].name} is in reach." if neighbours else "Close in during Movement."
        raise Refusal(
            f"Melee reaches only those next to {attacker.name}, and {target.name} is "
            f"{fight.describe_distance(steps)} away. {advice}"
        )


def _validate_missile_reach(fight: MomentFight, attacker: MomentFighter, target: MomentFighter, weapon: Weapon) -> None:
    if not weapon.range:
        raise Refusal(f"The {weapon.name} is a melee weapon, and cannot be shot. Choose another weapon.")
    steps = distance(attacker.at, target.at)
    if steps < legality.MIN_MISSILE_DISTANCE:
        raise Refusal(f"{target.name} is adjacent, and a missile never strikes that close. Strike in Melee.")
    if steps > weapon.range:
        raise Refusal(
            f"Out of range: {target.name} is {fight.describe_distance(steps)} away, and the {weapon.name} reaches "
            f"{fight.describe_distance(weapon.range)}. Get closer."
        )
    if not fight.field.has_line_of_sight(attacker.at, target.at):
        raise blocked_line_refusal(fight, attacker, target)


# What happens


def _resolve(ctx: MomentContext, attack: Attack, push_to: Hex | None) -> None:
    """Roll the strike in the rulebook's order: a stealth check, the blow, a riposte, a knock-back, a second strike."""
    attacker, target, option = attack.attacker, attack.target, attack.option
    blow = attack.blow
    if option.stealth_check:
        check = checks.roll(ctx.fight, checks.capability_needs(ctx.fight, attacker, option.stealth_check), ctx.dice)
        ctx.emit(events.CreptUp(who=attacker.name, whom=target.name, check=check))
        blow = replace(blow, unnoticed=check.passed)

    hit = blows.resolve(ctx, attacker, target, blow)
    if hit:
        option.on_hit(ctx, attacker, target)
    if option.provokes_riposte and blows.can_riposte(target):
        blows.resolve(ctx, target, attacker, blows.riposte_by(target))
    if hit:
        pushing.knock_back(ctx, attacker, target, hit.damage, push_to, advance=attack.command.advance)
    if option.second_strike == "always" or (option.second_strike == "after a hit" and hit):
        _resolve_second_strike(ctx, attack, push_to)


def _resolve_second_strike(ctx: MomentContext, attack: Attack, push_to: Hex | None) -> None:
    """Roll the second strike. It lapses if its target is down or out of reach by now."""
    attacker, target = attack.attacker, attack.second_target
    blow = attack.option.second_blow(ctx.fight, attack.blow)
    if not target.life or not is_in_reach(ctx.fight, attacker, target, blow):
        ctx.emit(events.SecondStrikeLapsed(who=attacker.name, whom=target.name, target_down=not target.life))
    elif hit := blows.resolve(ctx, attacker, target, blow):
        attack.option.on_hit(ctx, attacker, target)
        pushing.knock_back(ctx, attacker, target, hit.damage, push_to, advance=attack.command.advance)


def is_in_reach(fight: MomentFight, attacker: MomentFighter, target: MomentFighter, blow: Blow) -> bool:
    """Whether a melee or missile blow reaches the target from where the attacker stands."""
    if blow.kind == "melee":
        return distance(attacker.at, target.at) == 1
    return legality.missile_reaches(fight, attacker, target, blow.weapon)
