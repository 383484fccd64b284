"""The facts of the picture in plain sentences, for alt text and for those who play without pictures."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from bot.rules.grid import hexes as grid
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex, distance, label
from bot.rules.scene import Scene, Side, Token
from bot.rules.text import join_words, pluralize, truncate

NEAR = 6
_DIRECTIONS = ("north", "northeast", "southeast", "south", "southwest", "northwest")
_SIDES: dict[Side, str] = {"party": "Party", "foe": "Foes"}
# How much is said of each fighter.
_FULL, _BRIEF, _TERSE, _BARE = range(4)
_LEADS = 4


@dataclass(frozen=True, eq=False)
class _Standing:
    token: Token
    neighbours: list[Token]  # opponents first
    opponent: Token | None  # the nearest
    gap: int


def describe(scene: Scene, limit: int = 1024, *, hexes: bool = True) -> str:
    """As much as fits in `limit` characters: detail goes first, and then the fighters furthest from the action.

    With `hexes` off there is no grid, and fighters are engaged, near or far.
    """
    text = ""
    for text in _Teller(scene, hexes).drafts():
        if len(text) <= limit:
            return text
    return truncate(text, limit) if limit > 0 else ""


class _Teller:
    def __init__(self, scene: Scene, hexes: bool) -> None:
        self.scene, self.hexes = scene, hexes
        up = [token for token in scene.tokens if not token.down]
        self.standing = [_survey(token, up) for token in up]
        self.fallen = [token for token in scene.tokens if token.down]
        self._entries: dict[tuple[_Standing, int], str] = {}

    def drafts(self) -> Iterator[str]:
        """Ever shorter."""
        ranked = sorted(self.standing, key=self._rank)
        count, stride = len(ranked), 1 + len(ranked) // 16
        for level in (_FULL, _BRIEF, _TERSE):
            yield self._draft(dict.fromkeys(ranked, level), level)
            # Detail is taken from a few fighters at a time, but the first keep theirs in a crowd.
            for kept in range(count, min(count, _LEADS) - 1 if level == _TERSE else 0, -stride):
                yield self._draft({one: level + (i >= kept) for i, one in enumerate(ranked)}, level + 1)
        yield self._draft(dict.fromkeys(ranked, _BARE), _BARE)
        for kept in [*range(count - 1, 0, -stride), 0]:
            leads = min(_LEADS, kept // 4)
            yield self._draft({one: _TERSE if i < leads else _BARE for i, one in enumerate(ranked[:kept])}, _BARE)
        sides = Counter(one.token.side for one in ranked)
        yield " ".join(f"{title}: {sides[side]} standing." for side, title in _SIDES.items())

    def _rank(self, one: _Standing) -> tuple[bool, bool, bool, int]:
        return one.token.at != self.scene.focus, not one.token.awaited, one.token.side != "party", one.gap

    def _draft(self, told: Mapping[_Standing, int], level: int) -> str:
        """`told` has the level of each fighter that is named, and `level` is for all else."""
        lines = [_terrain(self.scene.field, level)] if self.hexes else []
        for side, title in _SIDES.items():
            members = [one for one in self.standing if one.token.side == side]
            entries = [self._entry(one, told[one]) for one in members if one in told]
            if left_out := len(members) - len(entries):
                entries.append(f"and {left_out} more" if entries else f"{left_out} standing")
            if entries:
                lines.append(f"{title}: {('. ' if level <= _BRIEF else '; ').join(entries)}.")
        if self.fallen:
            names = join_words(map(self._placed, self.fallen), most=(100, 6, 3, 3)[level])
            lines.append(f"Fallen: {names if level < _BARE else len(self.fallen)}.")
        if not self.scene.tokens:
            lines.append("Nobody is here yet.")
        lines += self._private(level)
        if level == _FULL:
            lines += self._recent()
        return "\n".join(lines)

    def _placed(self, token: Token) -> str:
        return f"{token.name} at {label(token.at)}" if self.hexes else token.name

    def _entry(self, one: _Standing, level: int) -> str:
        if (one, level) not in self._entries:
            self._entries[one, level] = self._fighter(one, level)
        return self._entries[one, level]

    def _fighter(self, one: _Standing, level: int) -> str:
        token, opponent = one.token, one.opponent
        notes = ["hidden"] * token.hidden
        if level <= _BRIEF:
            notes += ["to act"] * token.awaited + list(token.conditions)
        if level == _FULL:
            notes += [f"facing {_DIRECTIONS[token.facing]}"] * self.hexes + _health(token.health)
        who = f"{token.name} {label(token.at)}" if self.hexes and level >= _TERSE else self._placed(token)
        who += f" ({', '.join(notes)})" if notes else ""
        if level == _BARE:
            return who if self.hexes or opponent is None else f"{who} {_band(one.gap)}"
        facts = self._neighbours(one, level)
        if opponent is not None and one.gap > 1:
            facts.append(self._way_to(token, opponent, level))
        return f"{who}{' is' if level == _FULL else ','} {', '.join(facts)}" if facts else who

    def _neighbours(self, one: _Standing, level: int) -> list[str]:
        token, most = one.token, (12, 6, 3)[level]
        opponents = [other for other in one.neighbours if other.side != token.side]
        if not self.hexes:
            friends = [other for other in one.neighbours if other.side == token.side and level == _FULL]
            groups = (("engaged with", opponents), ("beside", friends))
            return [
                f"{verb} {join_words((other.name for other in group), most=most)}" for verb, group in groups if group
            ]
        if level == _FULL:
            names = [f"{other.name} ({_direction(token.at, other.at)})" for other in one.neighbours]
        else:
            names = [other.name for other in (one.neighbours if level == _BRIEF else opponents)]
        return [f"next to {join_words(names, most=most)}"] if names else []

    def _way_to(self, token: Token, opponent: Token, level: int) -> str:
        gap = distance(token.at, opponent.at)
        if not self.hexes:
            return f"near {opponent.name}" if gap <= NEAR else f"far from {opponent.name}"
        way = _direction(token.at, opponent.at)
        if level == _FULL:
            return f"{gap} hexes from the nearest opponent, {opponent.name}, to the {way}"
        return (
            f"nearest opponent {opponent.name} {gap} hexes {way}"
            if level == _BRIEF
            else f"{opponent.name} is {gap} hexes {way}"
        )

    def _private(self, level: int) -> Iterator[str]:
        scene = self.scene
        if targets := [one.token.name for one in self.standing if one.token.at in scene.in_range]:
            yield f"In range: {join_words(targets, most=12 if level == _FULL else 4)}."
        if self.hexes and scene.reach:
            yield f"Can reach {pluralize(len(scene.reach), 'hex', 'hexes')}."
        if self.hexes and len(scene.path) > 1:
            steps = pluralize(len(scene.path) - 1, "step")
            yield f"Planned move: {label(scene.path[0])} to {label(scene.path[-1])}, {steps}."

    def _recent(self) -> Iterator[str]:
        """A trace names hexes, not fighters, and whoever stands there now may be someone else."""
        events = [
            f"a {trace.kind} from {label(trace.hexes[0])} to {label(trace.hexes[-1])}"
            for trace in self.scene.traces
            if len(trace.hexes) > 1
        ]
        if events and self.hexes:
            yield f"Lately: {join_words(events[-4:])}."


def _survey(token: Token, standing: Sequence[Token]) -> _Standing:
    gaps = [(distance(token.at, other.at), other) for other in standing if other is not token]
    neighbours = sorted((other for gap, other in gaps if gap <= 1), key=lambda other: other.side == token.side)
    opponents = (pair for pair in gaps if pair[1].side != token.side)
    gap, opponent = min(opponents, key=lambda pair: pair[0], default=(0, None))
    return _Standing(token, neighbours, opponent, gap)


def _band(gap: int) -> str:
    return "engaged" if gap <= 1 else "near" if gap <= NEAR else "far"


def _direction(a: Hex, b: Hex) -> str:
    """One of the six, or east or west for something about level, where neither of two would be true."""
    if a == b:
        return "same hex"
    (a_column, a_row), (b_column, b_row) = grid.column_row(a), grid.column_row(b)
    across, half_rows = b_column - a_column, 2 * (b_row - a_row) + b_column % 2 - a_column % 2
    if abs(half_rows) * 2 < abs(across):
        return "east" if across > 0 else "west"
    return _DIRECTIONS[grid.bearing(a, b)]


def _health(health: float | None) -> list[str]:
    if health is None:
        return []
    # A foe's bar is only this fine, so a percentage would claim too much.
    quarters = ("a quarter health or less", "half health or less", "over half health", "over three quarters health")
    return ["unhurt" if health >= 1 else quarters[max(0, ceil(health * 4) - 1)]]


def _terrain(field: Field, level: int) -> str:
    parts = [
        f"Map A1 to {label(field.last)}, north at the top." if level < _TERSE else f"Map A1 to {label(field.last)}."
    ]
    for one, hexes in (("wall", field.walls), ("low obstacle", field.low), ("high obstacle", field.high)):
        if hexes and level == _FULL:
            parts.append(f"{one.capitalize()}s: {join_words(_runs(hexes), most=6)}.")
        elif hexes and level < _BARE:
            parts.append(f"{pluralize(len(hexes), one)}.")
    return " ".join(parts)


def _runs(hexes: frozenset[Hex]) -> Iterator[str]:
    """`F1 to F3` for hexes in a line down a column, or along a row."""
    left = set(hexes)
    for first in sorted(hexes):
        if first not in left:
            continue
        stride = grid.hex_at(0, 1) if first + grid.hex_at(0, 1) in left else grid.hex_at(1, 0)
        last = first
        while last + stride in left:
            last += stride
            left.remove(last)
        yield label(first) if last == first else f"{label(first)} to {label(last)}"
