"""Being forced back a hex, by a great blow or a shield rush."""

from bot.rules.common.placing import NO_HEXES
from bot.rules.grid import hexes
from bot.rules.grid.hexes import Hex, crow_flies, distance
from bot.rules.moment import checks
from bot.rules.moment.state import MomentFight, MomentFighter, MomentPlay
from bot.rules.refusal import Refusal
from bot.rules.text import listed


def ways_back(fight: MomentFight, attacker: MomentFighter, target: MomentFighter) -> list[Hex]:
    """The free neighbouring hexes farther from the attacker, the straightest first."""
    taken = {f.at for f in fight.seen()}
    steps = distance(attacker.at, target.at)
    farther = [h for h in hexes.around(target.at) if h in fight.field and distance(attacker.at, h) > steps]
    free = [h for h in farther if h not in taken and h not in fight.field.walls]
    return sorted(free, key=lambda h: -crow_flies(attacker.at, h))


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
    at = fight.field.read_hex(text) if direction is None else hexes.step(target.at, direction)
    ways = ways_back(fight, attacker, target)
    if at not in ways:
        way = f"Choose {listed(map(hexes.label, ways), 'or')}." if ways else "There is none, so leave out push."
        raise Refusal(f"A knock-back goes to a free hex next to {target.name} and farther from {attacker.name}. {way}")
    return at


def _shove(play: MomentPlay, attacker: MomentFighter, target: MomentFighter, to: Hex, follow: bool) -> None:
    left, target.at, target.sneaked = target.at, to, False
    play.tell("pushed", attacker, target, at=to)
    play.deed(target, "was pushed back")
    if follow:
        attacker.at = left
        play.tell("stepped_in", attacker, at=left)


def knock_back(
    play: MomentPlay, attacker: MomentFighter, target: MomentFighter, dealt: int | None, to: Hex | None, advance: bool
) -> None:
    if not play.fight.options["knock_back"] or not target.life or (dealt or 0) * 2 <= target.max_life:
        return
    ways = ways_back(play.fight, attacker, target)
    if ways:
        follow = advance and bool(attacker.life) and distance(attacker.at, target.at) == 1
        _shove(play, attacker, target, to if to is not None and to in ways else ways[0], follow)
    else:
        play.tell("unmoved", target)
    checks.check_morale(play, target)


def rush_back(play: MomentPlay, attacker: MomentFighter, target: MomentFighter) -> None:
    straight = hexes.step(target.at, hexes.bearing(attacker.at, target.at))
    if straight is not None and straight in ways_back(play.fight, attacker, target):
        _shove(play, attacker, target, straight, follow=True)
    else:
        play.tell("unmoved", target)
