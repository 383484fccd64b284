"""Whom an attack or a spell can be aimed at: range, walls and sides."""

from bot.rules.drn.state import DrnContext, DrnFight, DrnFighter
from bot.rules.grid.hexes import distance
from bot.rules.refusal import Refusal
from bot.rules.targets import blocked_line_refusal


def adjacent_opponents(fight: DrnFight, fighter: DrnFighter) -> list[DrnFighter]:
    """Return the opponents that a swing would reach."""
    at = fighter.at
    return [opponent for opponent in fight.opponents(fighter) if distance(at, opponent.at) <= 1]


def can_reach(fight: DrnFight, fighter: DrnFighter, target: DrnFighter, reach: int) -> bool:
    """Whether the target is at most `reach` tiles away, with no wall in between."""
    steps = fight.steps_apart(fighter, target)
    return steps <= reach and (steps <= 1 or fight.field.has_line_of_sight(fighter.at, target.at))


def require_reach(fight: DrnFight, fighter: DrnFighter, target: DrnFighter, reach: int, means: str) -> None:
    """Refuse unless `can_reach`. `means` names the weapon or the spell in the refusal."""
    steps = fight.steps_apart(fighter, target)
    if steps > reach and fight.is_between_fights:
        raise Refusal(f"{means} works only on its caster. Leave out the option target.")
    if steps > reach:
        if reach:
            limit = f"reaches {fight.describe_distance(reach)}. Get closer with /move"
        else:
            limit = "works only on the caster"
        raise Refusal(f"Out of range: {target.name} is {fight.describe_distance(steps)} away, and {means} {limit}.")
    if not can_reach(fight, fighter, target, reach):
        raise blocked_line_refusal(fight, fighter, target)


def require_opponent(ctx: DrnContext, fighter: DrnFighter, target: DrnFighter) -> None:
    """Refuse unless the target is a standing opponent. Only the DN may turn a fighter on its own side."""
    if target is fighter or (target.side == fighter.side and not ctx.by_dn):
        raise Refusal(f"{target.name} is on the side of {fighter.name}. Choose an opponent.")
    if not target.life:
        raise Refusal(f"{target.name} is down already. Choose another target, or use /done.")


def require_wound(healer: DrnFighter, target: DrnFighter) -> None:
    """Refuse to heal an ally who is unhurt. An opponent is never refused, since its health may be secret."""
    if target.side == healer.side and target.life == target.max_life:
        raise Refusal(f"{target.name} has no wound to heal. Name someone who has, with the option target.")
