"""Chooses the path for each kind of goal that a move can have. `moving.route` picks which of these to call.

A path lists the hexes to enter, without the one that the fighter starts on. It is empty if the fighter is there
already. Where there is no path, the refusal says what could be done instead.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules.api import AnyFight, Movement
from bot.rules.common.placing import describe_barred, is_behind
from bot.rules.grid import hexes, paths
from bot.rules.grid.hexes import Hex, distance, label
from bot.rules.grid.paths import Ground, distance_to_nearest
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.text import pluralize

# A fighter who keeps away heeds only this many of the nearest, which keeps a crowded fight quick.
_MAX_AVOIDED = 12


def describe_budget(fighter: Fighter, movement: Movement) -> str:
    """Write a clause such as `Aria has 8 Beats`, for a refusal."""
    return f"{fighter.name} has {pluralize(movement.budget, movement.unit)}"


def to_hex(fight: AnyFight, ground: Ground, fighter: Fighter, movement: Movement, at: Hex) -> list[Hex]:
    """Return the cheapest path to a hex. Refuse unless the fighter can get all the way there."""
    if at == fighter.at:
        return []
    if at in ground.field.walls:
        raise Refusal(f"{describe_barred(fight, at)}. Choose another hex; /map shows those in reach.")
    if at in ground.crowded:
        occupant = next(other.name for other in fight.in_sight() if other.at == at)
        raise Refusal(f"{occupant} is at {label(at)}, so nobody can stop there. Use to:{occupant} to move alongside.")
    path = paths.cheapest_path(ground, fighter.at, at)
    if path and sum(map(ground.cost, path)) <= movement.budget:
        return path
    raise _out_of_reach(ground, fighter, movement, at, path)


def _out_of_reach(
    ground: Ground, fighter: Fighter, movement: Movement, at: Hex, legal_path: list[Hex] | None
) -> Refusal:
    """Return the refusal that says why a hex is out of reach, and how far towards it the fighter could get.

    `legal_path` is the way there that costs too much, if the rules allow any.
    """
    # This is the way that it could go if it did not have to stop next to foes, or to shun them.
    direct_path = paths.cheapest_path(replace(ground, halts=frozenset(), shunned=()), fighter.at, at)
    if direct_path is None:
        return Refusal(f"There is no way through to {label(at)}. /map shows the hexes in reach.")
    cost = sum(map(ground.cost, direct_path))
    if cost > movement.budget:
        reason = f"{label(at)} is {pluralize(cost, movement.unit)} away, and {describe_budget(fighter, movement)}"
    elif movement.shy:
        reason = f"{fighter.name} is shaken, and takes no step nearer a foe, so {label(at)} is out of reach"
    else:
        reason = f"Movement stops on entering a hex next to a foe, so {label(at)} is out of reach"
    if not legal_path and not movement.shy:
        legal_path = direct_path
    if part := paths.affordable_part(ground, legal_path or [], movement.budget):
        return Refusal(f"{reason}. The move could get as far as {label(part[-1])}.")
    return Refusal(f"{reason}. /map shows the reach.")


def towards(ground: Ground, fighter: Fighter, movement: Movement, other: Fighter) -> list[Hex]:
    """Return a path that ends next to another fighter, or as far along the way there as this one can get."""
    if distance(fighter.at, other.at) == 1:
        return []
    whole_path = paths.cheapest_path(ground, fighter.at, other.at, short=1, budget=movement.budget)
    if not whole_path:
        # With no clear way, it heads there all the same, and stops where the rules say.
        open_ground = replace(ground, halts=frozenset(), crowded=frozenset())
        whole_path = paths.cheapest_path(open_ground, fighter.at, other.at, short=1, budget=movement.budget)
    if path := paths.affordable_part(ground, whole_path or [], movement.budget):
        return path
    # It can take no step of that way, so it settles for any hex that is nearer.
    reach = paths.reach(ground, fighter.at, movement.budget)
    best = min(reach.costs, key=lambda at: (distance(at, other.at), reach.costs[at]), default=fighter.at)
    if distance(best, other.at) < distance(fighter.at, other.at):
        return reach.path(best)
    if movement.shy:
        reason = ": the shaken take no step nearer a foe"
    else:
        reason = f" with {pluralize(movement.budget, movement.unit)}"
    raise Refusal(f"{fighter.name} can get no closer to {other.name}{reason}. Move elsewhere, or use /done.")


def to_feature(ground: Ground, fighter: Fighter, movement: Movement, name: str) -> list[Hex]:
    """Return a path onto a feature, or next to it if nobody can stop on it, or else as far as the fighter can get."""
    places = ground.field.feature_hexes(name)
    free_places = [at for at in places if at not in ground.field.walls and at not in ground.crowded]
    goal = min(free_places or places, key=lambda at: distance(fighter.at, at))
    short = 0 if free_places else 1
    if distance(fighter.at, goal) <= short:
        return []
    whole_path = paths.cheapest_path(ground, fighter.at, goal, short=short, budget=movement.budget)
    if not whole_path:
        open_ground = replace(ground, halts=frozenset(), crowded=frozenset())
        whole_path = paths.cheapest_path(open_ground, fighter.at, goal, short=short, budget=movement.budget)
    if path := paths.affordable_part(ground, whole_path or [], movement.budget):
        return path
    raise Refusal(f"{describe_budget(fighter, movement)}, and can get no closer to {name}. /map shows the reach.")


def away_from(ground: Ground, fighter: Fighter, movement: Movement, others: Sequence[Fighter]) -> list[Hex]:
    """Return the cheapest path that leaves the fighter as far as it can get from the nearest of the others."""
    if not others:
        raise Refusal(f"{fighter.name} sees no opponent to keep away from. Name a place or a fighter.")
    avoided = sorted((other.at for other in others), key=lambda at: distance(at, fighter.at))[:_MAX_AVOIDED]
    reach = paths.reach(ground, fighter.at, movement.budget)
    distances = paths.distances_to_nearest(ground.field, reach.costs, avoided)
    best = max(reach.costs, key=lambda at: (distances[at], -reach.costs[at]), default=fighter.at)
    if distance_to_nearest(best, avoided) <= distance_to_nearest(fighter.at, avoided):
        raise Refusal(f"{fighter.name} can get no farther away. Stand with /done, or quit the fight with /leave.")
    return reach.path(best)


def behind(ground: Ground, fighter: Fighter, movement: Movement, other: Fighter) -> list[Hex]:
    """Return the cheapest path into one of another fighter's rear hexes. Refuse unless one is in reach."""
    rear = [at for at in hexes.neighbours(other.at) if is_behind(at, other)]
    if fighter.at in rear:
        return []
    reach = paths.reach(ground, fighter.at, movement.budget)
    reachable = [at for at in rear if at in reach.costs]
    if not reachable:
        raise Refusal(f"{describe_budget(fighter, movement)}, and no way to get behind {other.name}. Close in instead.")
    return reach.path(min(reachable, key=lambda at: reach.costs[at]))
