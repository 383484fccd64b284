"""The map: its size and terrain."""

import re
from dataclasses import dataclass
from functools import lru_cache

from bot.rules.grid import hexes
from bot.rules.grid.hexes import MAX_SIDE, Hex
from bot.rules.refusal import Refusal
from bot.rules.text import plain_punctuation, truncate

TERRAIN = ("wall", "low", "high", "clear")
_HEX = r"[a-z]{1,2} ?\d+"
_PIECE = re.compile(rf"[\s,;]*({_HEX})(?:\s*(-|to\b|:|\.\.|…)\s*({_HEX})|\s*\+\s*(\d{{1,2}}))?[\s,;]*", re.I)


@dataclass(frozen=True)
class Field:
    columns: int = 16
    rows: int = 12
    walls: frozenset[Hex] = frozenset()
    low: frozenset[Hex] = frozenset()
    high: frozenset[Hex] = frozenset()

    def __contains__(self, at: Hex) -> bool:
        return at >> 6 < self.columns and at & 63 < self.rows

    @property
    def last(self) -> Hex:
        return hexes.hex_at(self.columns - 1, self.rows - 1)

    def all_hexes(self) -> list[Hex]:
        return [hexes.hex_at(c, r) for c in range(self.columns) for r in range(self.rows)]

    def box(self, centre: Hex, reach: int) -> list[Hex]:
        column, row = hexes.column_row(centre)
        columns = range(max(0, column - reach), min(self.columns, column + reach + 1))
        return [
            hexes.hex_at(c, r) for c in columns for r in range(max(0, row - reach), min(self.rows, row + reach + 1))
        ]

    def terrain(self, at: Hex) -> str:
        return "wall" if at in self.walls else "low" if at in self.low else "high" if at in self.high else "clear"

    def parse_hex(self, text: str) -> Hex:
        at = hexes.parse(text)
        if at is None or at not in self:
            raise Refusal(
                f"“{truncate(text, 40)}” is not a hex on this map, which runs from A1 to {hexes.label(self.last)}."
            )
        return at

    def parse_hexes(self, text: str) -> frozenset[Hex]:
        """A list (`A1 B2`), lines (`A1-A9`), boxes (`A1:C4`) and circles (`D4+2`), in any mix."""
        text, place = plain_punctuation(text), 0
        found: set[Hex] = set()
        while place < len(text) or not found:
            match = _PIECE.match(text, place)
            if match is None:
                raise Refusal(
                    "I cannot read these hexes. Write a list (A1 B2), a line (A1-A9), a box (A1:C4) "
                    "or a circle (D4+2).",
                    (text, place),
                )
            found.update(self._shape(*match.groups()))
            place = match.end()
        return frozenset(found)

    def _shape(self, first: str, joint: str | None, second: str | None, radius: str | None) -> list[Hex]:
        a = self.parse_hex(first)
        if radius is not None:
            return [h for h in self.all_hexes() if hexes.distance(a, h) <= int(radius)]
        if joint is None or second is None:
            return [a]
        b = self.parse_hex(second)
        (ac, ar), (bc, br) = hexes.column_row(a), hexes.column_row(b)
        # A line along one row keeps to that row, though the hexes zigzag.
        if joint.lower() in ("-", "to") and ar != br:
            return [h for h in hexes.line(a, b) if h in self]
        columns, rows = range(min(ac, bc), max(ac, bc) + 1), range(min(ar, br), max(ar, br) + 1)
        return [hexes.hex_at(c, r) for c in columns for r in rows]

    def with_terrain(self, terrain: str, area: frozenset[Hex]) -> "Field":
        def layer(name: str, old: frozenset[Hex]) -> frozenset[Hex]:
            return old | area if name == terrain else old - area

        return Field(
            self.columns,
            self.rows,
            layer("wall", self.walls),
            layer("low", self.low),
            layer("high", self.high),
        )

    def clear_line(self, a: Hex, b: Hex) -> bool:
        """Only walls block, and either way round a hex edge will do if it stays on the map."""
        return not self.walls or _clear_line(self, a, b)


@lru_cache(maxsize=2048)
def _clear_line(field: Field, a: Hex, b: Hex) -> bool:
    # Past the map's edge there is only one way round, or a wall from edge to edge could be shot past.
    ways = ([h for h in hexes.line(a, b, side) if h in field] for side in (1, -1))
    return any(len(way) > hexes.distance(a, b) and field.walls.isdisjoint(way) for way in ways)


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,4})\s*(?:[x×*,]|by)\s*(\d{1,4})\s*", text, re.I)
    if match is None:
        raise Refusal(f"“{truncate(text, 40)}” is not a map size. Write columns x rows, such as 12x10.")
    columns, rows = int(match[1]), int(match[2])
    if not (1 <= columns <= MAX_SIDE and 1 <= rows <= MAX_SIDE):
        raise Refusal(f"A map is from 1x1 to {MAX_SIDE}x{MAX_SIDE} hexes, and {columns}x{rows} is not.")
    return columns, rows
