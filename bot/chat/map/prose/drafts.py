"""Fits the description of a scene to a length, by writing ever shorter drafts until one is short enough."""

from collections.abc import Iterator, Mapping, Sequence

from bot.chat.map.prose.detail import Detail
from bot.chat.map.prose.dungeon import DungeonWriter
from bot.chat.map.prose.fighters import Situation, describe_fighter, find_situation, name_and_hex
from bot.chat.map.prose.terrain import describe_terrain
from bot.rules.grid.hexes import label
from bot.rules.scene import Scene, Side
from bot.rules.text import join_words, pluralize, truncate

_SIDE_TITLES: dict[Side, str] = {"party": "Party", "foe": "Foes"}
# In a crowd, up to this many of the most important fighters keep some detail while the rest are only named.
_MAX_LEADERS = 4
# A crowd loses detail several fighters at a time, so that each level takes no more than about this many drafts.
_DRAFTS_PER_LEVEL = 16
_MAX_FALLEN_NAMED = {Detail.FULL: 100, Detail.BRIEF: 6, Detail.TERSE: 3}
_MAX_RECENT_EVENTS = 4


def describe_map(scene: Scene, limit: int = 1024, *, hexes: bool = True) -> str:
    """Describe as much of the scene as fits in `limit` characters.

    Detail is dropped first, and then the fighters who are furthest from the action. With `hexes` off there is no grid,
    and fighters are engaged, near or far.
    """
    text = ""
    for text in _DraftWriter(scene, hexes).drafts():
        if len(text) <= limit:
            return text
    return truncate(text, limit) if limit > 0 else ""


class _DraftWriter:
    """Writes the drafts of one scene's description."""

    def __init__(self, scene: Scene, hexes: bool) -> None:
        self._scene = scene
        self._hexes = hexes
        standing_tokens = [token for token in scene.tokens if not (token.down or token.asleep)]
        self._standing = [find_situation(token, standing_tokens) for token in standing_tokens]
        self._standing_by_side = {
            side: [fighter for fighter in self._standing if fighter.token.side == side] for side in _SIDE_TITLES
        }
        self._fallen = [token for token in scene.tokens if token.down]
        # Most of a draft is the same as the one before it, so what is said of a fighter is written only once.
        self._fighter_texts: dict[tuple[Situation, Detail], str] = {}
        self._dungeon = DungeonWriter(scene)
        self._place_texts: dict[Detail, str] = {}

    def drafts(self) -> Iterator[str]:
        """Yield ever shorter descriptions, down to one that only counts each side."""
        ranked = sorted(self._standing, key=self._importance)
        count = len(ranked)
        step = 1 + count // _DRAFTS_PER_LEVEL

        # First the least important fighters lose a level of detail, a few at a time.
        for detail in (Detail.FULL, Detail.BRIEF, Detail.TERSE):
            yield self._write(dict.fromkeys(ranked, detail), detail)
            less_detail = Detail(detail + 1)
            min_detailed = min(count, _MAX_LEADERS) if detail == Detail.TERSE else 1
            for detailed in range(count, min_detailed - 1, -step):
                yield self._write(_share_detail(ranked, detailed, detail, less_detail), less_detail)
        yield self._write(dict.fromkeys(ranked, Detail.BARE), Detail.BARE)

        # Then they are counted instead of named. Up to a quarter of those who are still named get some detail back.
        for named in [*range(count - 1, 0, -step), 0]:
            leaders = min(_MAX_LEADERS, named // 4)
            yield self._write(_share_detail(ranked[:named], leaders, Detail.TERSE, Detail.BARE), Detail.BARE)

        yield " ".join(
            f"{title}: {len(self._standing_by_side[side])} standing." for side, title in _SIDE_TITLES.items()
        )

    def _importance(self, fighter: Situation) -> tuple[bool, bool, bool, int]:
        """Return a key that sorts the focus first, then the awaited, the Party, and those nearest to an opponent."""
        token = fighter.token
        return token.at != self._scene.focus, not token.awaited, token.side != "party", fighter.opponent_distance

    def _write(self, fighter_details: Mapping[Situation, Detail], detail: Detail) -> str:
        """Write one draft.

        `fighter_details` has the detail of each standing fighter who is named, and `detail` is for everything else.
        """
        lines = []
        if self._hexes:
            lines.append(self._place_text(detail))
        lines += self._side_lines(fighter_details, detail)
        if self._fallen:
            lines.append(self._fallen_line(detail))
        if not self._scene.tokens:
            lines.append("Nobody is here yet.")
        lines += self._private_view_lines(detail)
        if self._hexes and detail == Detail.FULL:
            lines += self._recent_event_lines()
        return "\n".join(lines)

    def _place_text(self, detail: Detail) -> str:
        """Return the lines about the field, and about all that a dungeon has on it."""
        if self._scene.is_dark:
            return "The Party has seen nothing yet. The map is drawn as it explores."
        if detail not in self._place_texts:
            terrain = describe_terrain(self._scene.field, detail, self._scene.fog)
            self._place_texts[detail] = "\n".join([terrain, *self._dungeon.lines(detail)])
        return self._place_texts[detail]

    def _side_lines(self, fighter_details: Mapping[Situation, Detail], detail: Detail) -> Iterator[str]:
        """Yield a line for each side that has anyone standing."""
        separator = ". " if detail in (Detail.FULL, Detail.BRIEF) else "; "
        for side, title in _SIDE_TITLES.items():
            fighters = self._standing_by_side[side]
            named = [fighter for fighter in fighters if fighter in fighter_details]
            entries = [self._fighter_text(fighter, fighter_details[fighter]) for fighter in named]
            unnamed_count = len(fighters) - len(named)
            if unnamed_count:
                entries.append(f"and {unnamed_count} more" if named else f"{unnamed_count} standing")
            if entries:
                yield f"{title}: {separator.join(entries)}."

    def _fighter_text(self, fighter: Situation, detail: Detail) -> str:
        key = (fighter, detail)
        if key not in self._fighter_texts:
            self._fighter_texts[key] = describe_fighter(fighter, detail, hexes=self._hexes)
        return self._fighter_texts[key]

    def _fallen_line(self, detail: Detail) -> str:
        if detail == Detail.BARE:
            return f"Fallen: {len(self._fallen)}."
        names = [name_and_hex(token) if self._hexes else token.name for token in self._fallen]
        return f"Fallen: {join_words(names, most=_MAX_FALLEN_NAMED[detail])}."

    def _private_view_lines(self, detail: Detail) -> Iterator[str]:
        """Yield what only one fighter's own view has: who is in range, how far it can move, and its planned move."""
        scene = self._scene
        targets = [fighter.token.name for fighter in self._standing if fighter.token.at in scene.in_range]
        if targets:
            max_named = 12 if detail == Detail.FULL else 4
            yield f"In range: {join_words(targets, most=max_named)}."
        if self._hexes and scene.reach:
            yield f"Can reach {pluralize(len(scene.reach), 'hex', 'hexes')}."
        if self._hexes and len(scene.path) > 1:
            steps = pluralize(len(scene.path) - 1, "step")
            yield f"Planned move: {label(scene.path[0])} to {label(scene.path[-1])}, {steps}."

    def _recent_event_lines(self) -> Iterator[str]:
        """Yield a line about the last moves and strikes, if there were any.

        It names hexes and not fighters, because a trace holds only hexes, and someone else may stand there by now.
        """
        events = [
            f"a {trace.kind} from {label(trace.hexes[0])} to {label(trace.hexes[-1])}"
            for trace in self._scene.known_traces
            if len(trace.hexes) > 1
        ]
        if events:
            yield f"Lately: {join_words(events[-_MAX_RECENT_EVENTS:])}."


def _share_detail(
    fighters: Sequence[Situation], first_count: int, more: Detail, less: Detail
) -> dict[Situation, Detail]:
    """Give `more` detail to the first `first_count` fighters, and `less` to the rest."""
    return dict.fromkeys(fighters[:first_count], more) | dict.fromkeys(fighters[first_count:], less)
