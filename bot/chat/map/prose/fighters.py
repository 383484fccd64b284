"""Describes one standing fighter: where it is, what state it is in, and who is near it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from bot.chat.map.prose.detail import Detail
from bot.rules.grid.hexes import Hex, bearing, column_row, distance, label
from bot.rules.scene import Token
from bot.rules.text import join_words

_MAX_NEAR_DISTANCE = 6  # in hexes; without a grid, an opponent who is any further away is "far"
_DIRECTION_NAMES = ("north", "northeast", "southeast", "south", "southwest", "northwest")
_MAX_NEIGHBOURS_NAMED = {Detail.FULL: 12, Detail.BRIEF: 6, Detail.TERSE: 3}
# A foe's bar is only as fine as quarters, so a percentage would claim too much.
_HEALTH_BY_QUARTER = (
    "a quarter health or less",
    "half health or less",
    "over half health",
    "over three quarters health",
)


@dataclass(frozen=True, eq=False)
class Situation:
    """A standing fighter, and those who stand near it. It is compared by identity, which makes it a quick key."""

    token: Token
    neighbours: list[Token]  # those in the same hex or the next, opponents first
    opponent: Token | None  # the nearest
    opponent_distance: int  # in hexes; 0 if there is no opponent


def find_situation(token: Token, standing: Sequence[Token]) -> Situation:
    """Find the token's neighbours and its nearest opponent among the standing. The earlier opponent wins a tie."""
    adjacent_opponents = []
    adjacent_allies = []
    opponent = None
    opponent_distance = 0
    for other in standing:
        if other is token:
            continue
        other_distance = distance(token.at, other.at)
        if other.side == token.side:
            if other_distance <= 1:
                adjacent_allies.append(other)
            continue
        if other_distance <= 1:
            adjacent_opponents.append(other)
        if opponent is None or other_distance < opponent_distance:
            opponent = other
            opponent_distance = other_distance
    return Situation(token, adjacent_opponents + adjacent_allies, opponent, opponent_distance)


def describe_fighter(fighter: Situation, detail: Detail, *, hexes: bool) -> str:
    """Return what is said of a fighter, without a full stop. With `hexes` off, it has no coordinates or directions."""
    subject = _subject(fighter.token, detail, hexes)
    if detail == Detail.BARE:
        if hexes or fighter.opponent is None:
            return subject
        return f"{subject} {_distance_band(fighter.opponent_distance)}"

    facts = _neighbours_on_grid(fighter, detail) if hexes else _neighbours_without_grid(fighter, detail)
    if fighter.opponent is not None and fighter.opponent_distance > 1:
        facts.append(_way_to_opponent(fighter.token, fighter.opponent, detail, hexes))
    if not facts:
        return subject
    link = " is " if detail == Detail.FULL else ", "
    return subject + link + ", ".join(facts)


def name_and_hex(token: Token) -> str:
    """Return words such as "Aria at B2"."""
    return f"{token.name} at {label(token.at)}"


def _subject(token: Token, detail: Detail, hexes: bool) -> str:
    """Return the fighter's name and hex, followed by any notes on its state in brackets."""
    if not hexes:
        subject = token.name
    elif detail in (Detail.FULL, Detail.BRIEF):
        subject = name_and_hex(token)
    else:
        subject = f"{token.name} {label(token.at)}"
    notes = _state_notes(token, detail, hexes)
    return f"{subject} ({', '.join(notes)})" if notes else subject


def _state_notes(token: Token, detail: Detail, hexes: bool) -> list[str]:
    notes = []
    if token.hidden:
        notes.append("hidden")
    if detail in (Detail.FULL, Detail.BRIEF):
        if token.awaited:
            notes.append("to act")
        notes.extend(token.conditions)
    if detail == Detail.FULL:
        if hexes:
            notes.append(f"facing {_DIRECTION_NAMES[token.facing]}")
        if token.health is not None:
            notes.append(_describe_health(token.health))
    return notes


def _describe_health(health: float) -> str:
    if health >= 1:
        return "unhurt"
    quarter = max(0, ceil(health * 4) - 1)
    return _HEALTH_BY_QUARTER[quarter]


def _neighbours_on_grid(fighter: Situation, detail: Detail) -> list[str]:
    """Return a phrase that says who is next to the fighter, in a list that is empty if there is nobody to name."""
    token = fighter.token
    if detail == Detail.FULL:
        names = [f"{other.name} ({_direction_name(token.at, other.at)})" for other in fighter.neighbours]
    elif detail == Detail.BRIEF:
        names = [other.name for other in fighter.neighbours]
    else:
        names = [other.name for other in fighter.neighbours if other.side != token.side]
    if not names:
        return []
    return [f"next to {join_words(names, most=_MAX_NEIGHBOURS_NAMED[detail])}"]


def _neighbours_without_grid(fighter: Situation, detail: Detail) -> list[str]:
    """Return phrases that say whom the fighter is engaged with and, in full detail, which allies it is beside."""
    max_named = _MAX_NEIGHBOURS_NAMED[detail]
    opponents = [other.name for other in fighter.neighbours if other.side != fighter.token.side]
    allies = [other.name for other in fighter.neighbours if other.side == fighter.token.side]
    phrases = []
    if opponents:
        phrases.append(f"engaged with {join_words(opponents, most=max_named)}")
    if allies and detail == Detail.FULL:
        phrases.append(f"beside {join_words(allies, most=max_named)}")
    return phrases


def _way_to_opponent(token: Token, opponent: Token, detail: Detail, hexes: bool) -> str:
    """Return a phrase that says where the nearest opponent is, when that is not next to the fighter."""
    hexes_away = distance(token.at, opponent.at)
    if not hexes:
        return f"near {opponent.name}" if hexes_away <= _MAX_NEAR_DISTANCE else f"far from {opponent.name}"
    direction = _direction_name(token.at, opponent.at)
    if detail == Detail.FULL:
        return f"{hexes_away} hexes from the nearest opponent, {opponent.name}, to the {direction}"
    if detail == Detail.BRIEF:
        return f"nearest opponent {opponent.name} {hexes_away} hexes {direction}"
    return f"{opponent.name} is {hexes_away} hexes {direction}"


def _distance_band(hexes_away: int) -> str:
    if hexes_away <= 1:
        return "engaged"
    if hexes_away <= _MAX_NEAR_DISTANCE:
        return "near"
    return "far"


def _direction_name(start: Hex, end: Hex) -> str:
    """Return the direction from one hex to another.

    It is one of the grid's six, or else east or west where the two are about level and none of the six would be true.
    """
    if start == end:
        return "same hex"
    start_column, start_row = column_row(start)
    end_column, end_row = column_row(end)
    columns_east = end_column - start_column
    # Every other column sits half a row lower.
    half_rows_south = 2 * (end_row - start_row) + end_column % 2 - start_column % 2
    if abs(half_rows_south) * 2 < abs(columns_east):
        return "east" if columns_east > 0 else "west"
    return _DIRECTION_NAMES[bearing(start, end)]
