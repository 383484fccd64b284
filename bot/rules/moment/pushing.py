"""Being forced back a hex, by a great blow or a shield rush."""

from bot.rules.common.placing import NO_HEXES
from bot.rules.grid import hexes
from bot.rules.grid.hexes import Hex, distance, squared_distance
from bot.rules.moment import checks, events
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.text import join_words


def ways_back(fight: MomentFight, attacker: MomentFighter, target: MomentFighter) -> list[Hex]:
    """The free neighbouring hexes farther from the attacker, the straightest first."""
    taken = {f.at for f in fight.in_sight()}
    steps = distance(attacker.at, target.at)
    farther = [h for h in hexes.neighbours(target.at) if h in fight.field and distance(attacker.at, h) > steps]
    free = [h for h in farther if h not in taken and h not in fight.field.walls]
    return sorted(free, key=lambda h: -squared_distance(attacker.at, h))


def read_push(
    fight: MomentFight, attacker: MomentFighter, target: MomentFighter, text: str, advance: bool
) -> Hex | None:
    if (text or advance) and not fight.options["knock_back"]:
        raise Refusal("The options push and advance go with knock_back, which is off in this fight. Leave them out.")
    if not text:
        return None
    if not fight.options["map"]:
        raise Refusal(f"{NO_HEXES} Leave out push.")
    direction = hexes.find_direction(text)
    at = fight.field.parse_hex(text) if direction is None else hexes.step(target.at, direction)
    ways = ways_back(fight, attacker, target)
    if at not in ways:
        way = f"Choose {join_words(map(hexes.label, ways), 'or')}." if ways else "There is none, so leave out push."
        raise Refusal(f"A knock-back goes to a free hex next to {target.name} and farther from {attacker.name}. {way}")
    return at


def _shove(ctx: MomentContext, attacker: MomentFighter, target: MomentFighter, to: Hex, follow: bool) -> None:
    left, target.at, target.sneaked = target.at, to, False
    ctx.emit(events.Pushed(who=attacker.name, whom=target.name, at=to))
    if follow:
        attacker.at = left
        ctx.emit(events.SteppedIn(who=attacker.name, at=left))


def knock_back(
    ctx: MomentContext, attacker: MomentFighter, target: MomentFighter, dealt: int | None, to: Hex | None, advance: bool
) -> None:
    if not ctx.fight.options["knock_back"] or not target.life or (dealt or 0) * 2 <= target.max_life:
        return
    ways = ways_back(ctx.fight, attacker, target)
    if ways:
        follow = advance and bool(attacker.life) and distance(attacker.at, target.at) == 1
        _shove(ctx, attacker, target, to if to is not None and to in ways else ways[0], follow)
    else:
        ctx.emit(events.NotPushed(who=target.name))
    checks.check_morale(ctx, target)


def rush_back(ctx: MomentContext, attacker: MomentFighter, target: MomentFighter) -> None:
    straight = hexes.step(target.at, hexes.bearing(attacker.at, target.at))
    if straight is not None and straight in ways_back(ctx.fight, attacker, target):
        _shove(ctx, attacker, target, straight, follow=True)
    else:
        ctx.emit(events.NotPushed(who=target.name))
