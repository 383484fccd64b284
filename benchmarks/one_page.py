"""Times the import of a One Page Dungeon, and its stocking, through the real bot.

`scripts/bench one_page FOLDER` takes the largest of a folder of real exports in place of the generated one.
"""

import asyncio
import json
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.report import Report
from bot.rules.systems import SYSTEMS
from tests.support.game import Game

MAX_IMPORT_SECONDS = 1
MAX_STOCKING_SECONDS = 20
_ROOM_SIDE = 5  # squares
_PITCH = 9  # squares from one room to the next: the room, and a passage of two with a door at each end
# The types of the doors, in turn. The last is a secret one.
_DOOR_TYPES = (1, 0, 5, 2, 1, 9, 7, 0, 4, 1, 6)


def large_export(across: int = 5, down: int = 6) -> dict[str, Any]:
    """Return an export of a grid of rooms, in which each row is a chain that hangs from the first column.

    The usual size has 30 rooms. That of 10 by 11 is about as large as a map holds.
    """
    rects: list[dict[str, Any]] = [{"x": 0, "y": 0, "w": 1, "h": 1}]
    doors = [{"x": 0, "y": 0, "dir": {"x": 1, "y": 0}, "type": 3}]
    notes = []
    water = []

    def join(x: int, y: int, east: int, south: int) -> None:
        """Lay a door at this square, a passage beyond it, and another door."""
        rects.append({"x": x + east, "y": y + south, "w": 1 + east, "h": 1 + south})
        for step in (0, 3):
            square = {"x": x + step * east, "y": y + step * south}
            kind = _DOOR_TYPES[len(doors) % len(_DOOR_TYPES)]
            rects.append({**square, "w": 1, "h": 1})
            doors.append({**square, "dir": {"x": east, "y": south}, "type": kind})

    for column, row in product(range(across), range(down)):
        x, y = 1 + column * _PITCH, row * _PITCH - 2
        is_last = (column, row) == (across - 1, down - 1)
        rects.append({"x": x, "y": y, "w": _ROOM_SIDE, "h": _ROOM_SIDE, "ending": is_last})
        if column < across - 1:
            join(x + _ROOM_SIDE, y + 2, east=1, south=0)
        if column == 0 and row < down - 1:
            join(x + 2, y + _ROOM_SIDE, east=0, south=1)
        if (column + row) % 3 == 0:
            notes.append({"text": "A cracked urn.", "ref": str(len(notes) + 1), "pos": {"x": x + 2.5, "y": y + 2.5}})
            water += [{"x": x + offset, "y": y} for offset in range(-1, 3)]
    story = "Nobody has counted its rooms."
    return {"title": "The long halls", "story": story, "rects": rects, "doors": doors, "notes": notes, "water": water}


def _largest_export(folder: Path | None) -> bytes:
    if folder is None:
        return json.dumps(large_export()).encode()
    exports = [path.read_bytes() for path in folder.glob("*.json")]
    if not exports:
        sys.exit(f"{folder} holds no JSON file.")
    return max(exports, key=lambda content: len(json.loads(content)["rects"]))


async def _measure(report: Report, content: bytes, rules: str, folder: Path) -> None:
    async with Game(folder) as table:
        files = {"dungeon.json": content}
        # The first file also waits for its worker to start.
        await table.do("dn", f"/encounter prepare name:First rules:{rules} file:dungeon.json", files=files)
        for work, line, target in (
            ("Importing", f"/encounter start rules:{rules} file:dungeon.json", MAX_IMPORT_SECONDS),
            ("Stocking", "click Stock it", MAX_STOCKING_SECONDS),
        ):
            started_at = time.perf_counter()
            await table.do("dn", line, files=files)
            seconds = time.perf_counter() - started_at
            report.check(f"{work} a One Page Dungeon, {rules}", f"{seconds:.2f} s", f"{target} s", seconds <= target)


def measure(report: Report, folder: Path | None = None) -> None:
    """Add both figures to the report for each rule system. `folder` holds real exports, if there are any."""
    content = _largest_export(folder)
    for rules in SYSTEMS:
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(_measure(report, content, rules, Path(scratch)))


if __name__ == "__main__":
    one_page_report = Report("One Page Dungeon")
    measure(one_page_report, Path(sys.argv[1]) if len(sys.argv) > 1 else None)
    one_page_report.exit()
