"""Where the Party could go next, as far as it knows."""

from bot.rules.api import AnyFight
from bot.rules.dungeon import knowledge
from bot.rules.grid import hexes
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import MAX_SIDE, Hex

_EVERYWHERE = HexSet.whole_map(MAX_SIDE, MAX_SIDE)


def frontier(fight: AnyFight) -> HexSet:
    """Return the known floor that is next to something which the Party has not seen for itself."""
    unknown = _EVERYWHERE - fight.progress.known
    return knowledge.known_field(fight).open_hexes & unknown.with_neighbours()


def stretches(area: HexSet) -> list[HexSet]:
    """Split an area into the parts of it that lie apart. A gap of one hex does not part them."""
    parts = []
    while area:
        part = HexSet([next(iter(area))])
        while (grown := part.with_neighbours().with_neighbours() & area) != part:
            part = grown
        parts.append(part)
        area -= part
    return parts


def compass_word(start: Hex, goal: Hex) -> str:
    """Return the direction in which a hex lies, such as "north-east", or "" if it is the same hex."""
    (start_column, start_row), (column, row) = hexes.column_row(start), hexes.column_row(goal)
    east = column - start_column
    south = row - start_row + (column % 2 - start_column % 2) / 2
    words = []
    if south and abs(east) <= 2 * abs(south):
        words.append("south" if south > 0 else "north")
    if east and abs(south) < 2 * abs(east):
        words.append("east" if east > 0 else "west")
    return "-".join(words)
