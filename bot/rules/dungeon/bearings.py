"""Where the Party stands in a dungeon and who moves it, for the screens. All of this is known to everyone."""

from bot.rules.api import AnyFight
from bot.rules.dungeon import exploring, knowledge, looking
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import distance, label
from bot.rules.state import Fighter

# Those who are within this many hexes of one another count as being together.
_MAX_GAP = 3


def is_explorable(fight: AnyFight) -> bool:
    """Whether the Party explores whenever no foe is awake."""
    return fight.dungeon is not None and fight.dungeon.explores


def leader(fight: AnyFight) -> Fighter | None:
    """Return the only fighter whom the Party follows, or None if it follows anyone."""
    party = looking.party_in_sight(fight)
    if all(exploring.may_lead(fight, fighter) for fighter in party):
        return None
    return next((fighter for fighter in party if fighter.name == fight.progress.leader), None)


def guides(fight: AnyFight) -> list[int]:
    """Return the players who could take the Party on now, and have not said that they are away."""
    if fight.mode != "explore" or fight.paused or fight.ended:
        return []
    present = [fighter for fighter in looking.party_in_sight(fight) if fighter.life and not fighter.away]
    players = (fighter.player for fighter in present if exploring.may_lead(fight, fighter))
    return list(dict.fromkeys(player for player in players if player))


def companies(fight: AnyFight) -> list[list[Fighter]]:
    """Return the Party as groups that are together, the largest first."""
    groups: list[list[Fighter]] = []
    for fighter in looking.party_in_sight(fight):
        near = [group for group in groups if any(distance(fighter.at, other.at) <= _MAX_GAP for other in group)]
        groups = [group for group in groups if not any(group is joined for joined in near)]
        groups.append([*(other for group in near for other in group), fighter])
    return sorted(groups, key=len, reverse=True)


def describe_place(fight: AnyFight, company: list[Fighter]) -> str:
    """Say where some of the Party are, such as `in Porch`, `outside Crypt` or `at F4`. The text is not escaped.

    Those who follow trail behind, so unless most are in one room, the room that was seen last counts first.
    """
    newest_first = knowledge.known_rooms(fight)[::-1]
    places = HexSet([fighter.at for fighter in company])
    for room in newest_first:
        if 2 * sum(fighter.at in room.hexes for fighter in company) > len(company):
            return f"in {room.name}"
    # A door fills a hex of its own, so one who has opened it is two hexes from the room.
    around = places.with_neighbours().with_neighbours()
    for room in newest_first:
        if room.hexes & around:
            return f"{'in' if room.hexes & places else 'outside'} {room.name}"
    return f"at {label(company[0].at)}"


def rests_left(fight: AnyFight) -> int:
    """Return how many more times players may rest in the dungeon."""
    return max(0, fight.dungeon.rests - fight.progress.rests_taken) if fight.dungeon else 0
