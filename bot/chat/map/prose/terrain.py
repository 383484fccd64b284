"""Describes the field: its size, its walls and its obstacles."""

from collections.abc import Iterator

from bot.chat.map.prose.detail import Detail
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex, hex_at, label
from bot.rules.text import join_words, pluralize

_MAX_RUNS_NAMED = 6
# A hex is a number. Adding one of these to it gives the next hex down its column, or along its row.
_NEXT_ROW = hex_at(0, 1)
_NEXT_COLUMN = hex_at(1, 0)


def describe_terrain(field: Field, detail: Detail) -> str:
    """Return a line about the field. Terrain is listed in full detail, left out in bare, and otherwise counted."""
    extent = f"Map A1 to {label(field.last)}"
    if detail == Detail.BARE:
        return f"{extent}."
    sentences = [f"{extent}." if detail == Detail.TERSE else f"{extent}, north at the top."]
    for noun, hexes in (("wall", field.walls), ("low obstacle", field.low), ("high obstacle", field.high)):
        if not hexes:
            continue
        if detail == Detail.FULL:
            sentences.append(f"{noun.capitalize()}s: {join_words(_describe_runs(hexes), most=_MAX_RUNS_NAMED)}.")
        else:
            sentences.append(f"{pluralize(len(hexes), noun)}.")
    return " ".join(sentences)


def _describe_runs(hexes: frozenset[Hex]) -> Iterator[str]:
    """Yield words such as "F1 to F3" for each run of hexes down a column or along a row, and "F1" for a lone hex."""
    remaining = set(hexes)
    for first in sorted(hexes):
        if first not in remaining:
            continue
        step = _NEXT_ROW if first + _NEXT_ROW in remaining else _NEXT_COLUMN
        last = first
        while last + step in remaining:
            last += step
            remaining.remove(last)
        yield label(first) if last == first else f"{label(first)} to {label(last)}"
