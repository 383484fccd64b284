"""Being forced back a hex, by a knock-back or by a strike option."""

from bot.rules import visibility
from bot.rules.common.placing import NO_HEXES
from bot.rules.grid import hexes
from bot.rules.grid.hexes import Hex, distance, squared_distance
from bot.rules.moment import events, morale
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.text import join_words


def hexes_to_push_into(fight: MomentFight, attacker: MomentFighter, target: MomentFighter) -> list[Hex]:
    """Return the free hexes next to the target that are farther from the attacker, the straightest first."""
    occupied = {fighter.at for fighter in fight.in_sight() if not visibility.is_concealed_from(fighter, attacker)}
    steps = distance(attacker.at, target.at)
    farther = [at for at in hexes.neighbours(target.at) if at in fight.field and distance(attacker.at, at) > steps]
    free = [at for at in farther if at not in occupied and at not in fight.field.walls]
    return sorted(free, key=lambda at: squared_distance(attacker.at, at), reverse=True)


def parse_push(
    fight: MomentFight, attacker: MomentFighter, target: MomentFighter, text: str, *, advance: bool = False
) -> Hex | None:
    """Return the hex that the option `push` names, or None if it is empty. It may be a hex or a direction.

    Both `push` and `advance` are refused while knock-backs are switched off.
    """
    if (text or advance) and not fight.options["knock_back"]:
        raise Refusal("The options push and advance go with knock_back, which is off in this fight. Leave them out.")
    if not text:
        return None
    if not fight.has_map:
        raise Refusal(f"{NO_HEXES} Leave out push.")
    direction = hexes.find_direction(text)
    at = fight.field.parse_hex(text) if direction is None else hexes.step(target.at, direction)
    free = hexes_to_push_into(fight, attacker, target)
    if at not in free:
        advice = f"Choose {join_words(map(hexes.label, free), 'or')}." if free else "There is none, so leave out push."
        raise Refusal(
            f"A knock-back goes to a free hex next to {target.name} and farther from {attacker.name}. {advice}"
        )
    return at


def min_great_blow(target: MomentFighter) -> int:
    """Return the least damage that is more than half the target's maximum Life Force, as a knock-back takes."""
    return target.max_life // 2 + 1


def knock_back(
    ctx: MomentContext,
    attacker: MomentFighter,
    target: MomentFighter,
    damage: int,
    push_to: Hex | None,
    *,
    advance: bool = False,
) -> None:
    """After a great blow, force a target that still stands back a hex, and have it check morale.

    It goes to `push_to` if that is free, and otherwise as straight back as it can. With `advance`, an attacker who
    stands next to it steps into the empty hex.
    """
    if not (ctx.fight.options["knock_back"] and target.life and damage >= min_great_blow(target)):
        return
    free = hexes_to_push_into(ctx.fight, attacker, target)
    if free:
        destination = push_to if push_to is not None and push_to in free else free[0]
        can_step_in = attacker.life > 0 and distance(attacker.at, target.at) == 1
        _push(ctx, attacker, target, destination, step_in=advance and can_step_in)
    else:
        ctx.emit(events.NotPushed(who=target.name))
    morale.check_morale(ctx, target)


def push_straight_back(ctx: MomentContext, attacker: MomentFighter, target: MomentFighter) -> None:
    """Push the target one hex straight back, and have the attacker take its hex. A blocked push moves nobody."""
    destination = hexes.step(target.at, hexes.bearing(attacker.at, target.at))
    if destination is not None and destination in hexes_to_push_into(ctx.fight, attacker, target):
        _push(ctx, attacker, target, destination, step_in=True)
    else:
        ctx.emit(events.NotPushed(who=target.name))


def _push(ctx: MomentContext, attacker: MomentFighter, target: MomentFighter, to: Hex, *, step_in: bool) -> None:
    vacated = target.at
    target.at = to
    target.sneaked = False
    ctx.emit(events.Pushed(who=attacker.name, whom=target.name, at=to))
    if step_in:
        attacker.at = vacated
        ctx.emit(events.SteppedIn(who=attacker.name, at=vacated))
