"""Describes the field: its size, its terrain and its features."""

from collections.abc import Iterator

from bot.chat.map.prose.detail import Detail
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex, column_row, hex_at, in_order, label
from bot.rules.scene import Fog
from bot.rules.text import join_words, pluralize

_MAX_RUNS_NAMED = 6
_MAX_FEATURES_NAMED = 8
_MAX_RUNS_OF_FEATURE = 2
_THEME_WORDS = {"dungeon": "", "wild": ", in the wild", "town": ", in a town"}


def describe_terrain(field: Field, detail: Detail, fog: Fog | None = None) -> str:
    """Return a line about the field. Terrain is listed in full detail, left out in bare, and otherwise counted.

    Under fog the walls are left out, since they are most of the map, and a player is not told its size.
    """
    extent = "Map of what the Party has seen" if fog and not fog.is_lifted else f"Map A1 to {label(field.last)}"
    if detail == Detail.BARE:
        return f"{extent}."
    sentences = [f"{extent}." if detail == Detail.TERSE else f"{extent}{_THEME_WORDS[field.theme]}, north at the top."]
    # Each kind has a title for a list of its hexes, and a noun for a count of them.
    kinds = (
        ("Walls", ("wall", "walls"), frozenset() if fog else field.walls - field.water),
        ("Low obstacles", ("low obstacle", "low obstacles"), field.low - field.water),
        ("High obstacles", ("high obstacle", "high obstacles"), field.high),
        ("Water", ("hex of water", "hexes of water"), field.low & field.water),
        ("Rapids, which block as walls do", ("hex of rapids", "hexes of rapids"), field.walls & field.water),
        ("Bridges", ("hex of bridge", "hexes of bridge"), field.road & field.water),
    )
    for title, nouns, hexes in kinds:
        if not hexes:
            continue
        if detail == Detail.FULL:
            sentences.append(f"{title}: {join_words(describe_runs(hexes), most=_MAX_RUNS_NAMED)}.")
        else:
            sentences.append(f"{pluralize(len(hexes), *nouns)}.")
    if field.features and detail != Detail.TERSE:
        sentences.append(describe_features(field))
    return " ".join(sentences)


def describe_features(field: Field) -> str:
    """Return a sentence that says where the field's features are. It must have some."""
    places = []
    climbs = {feature.name: f", {feature.climb} ft to climb" for feature in field.features if feature.climb}
    for name in field.feature_names():
        runs = describe_runs(frozenset(field.feature_hexes(name)))
        places.append(f"{name} ({join_words(runs, most=_MAX_RUNS_OF_FEATURE)}{climbs.get(name, '')})")
    return f"Places: {join_words(places, most=_MAX_FEATURES_NAMED)}."


def describe_runs(hexes: frozenset[Hex]) -> Iterator[str]:
    """Yield words such as "F1 to F3" for each run of hexes down a column or along a row, and "F1" for a lone hex."""
    remaining = set(hexes)
    for first in in_order(hexes):
        if first not in remaining:
            continue
        column, row = column_row(first)
        column_step, row_step = (0, 1) if hex_at(column, row + 1) in remaining else (1, 0)
        while (onward := hex_at(column + column_step, row + row_step)) in remaining:
            remaining.remove(onward)
            column += column_step
            row += row_step
        last = hex_at(column, row)
        yield label(first) if last == first else f"{label(first)} to {label(last)}"
