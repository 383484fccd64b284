"""The board: where the fight stands, as one viewer may see it."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from bot.chat import controls, style
from bot.chat.controls import button
from bot.chat.map import describe, draw, scene_codes
from bot.chat.post import MESSAGE, Post, Row, Upload, embeds_of
from bot.rules.scene import Scene
from bot.rules.state import SIDE_NAMES
from bot.rules.text import escape, listed
from bot.rules.view import Line, View
from bot.service.steps import Encounter

# One thread, so that maps can never crowd out the event loop or the database.
_EASEL = ThreadPoolExecutor(1, "map")
_WAITING = {
    "setup": "Getting ready. Players tap **Join**; the DN adds foes and begins, with **DN** or /encounter.",
    "paused": "⏸️ Paused.",
    "stalled": "Nobody has anything to do. The DN goes on with /encounter next.",
    "ended": "🏁 This fight is over.",
}


async def picture(scene: Scene) -> Upload:
    def work() -> Upload:
        return Upload("map.png", draw(scene), describe(scene, 1000))

    return await asyncio.get_running_loop().run_in_executor(_EASEL, work)


def has_picture(seen: View) -> bool:
    return bool(seen.options["map"] and seen.options["pictures"])


def stage(encounter: Encounter, seen: View) -> str:
    return f"{encounter.system.round_name} {seen.round} · {seen.stage.title}"


def heading(encounter: Encounter, seen: View) -> list[str]:
    found = [f"**{escape(stage(encounter, seen))}**"] if seen.round else []
    if seen.status != "running":
        return [*found, _WAITING[seen.status]]
    if seen.winner:
        found.append(f"🏆 The field is held by {SIDE_NAMES[seen.winner]}. The DN closes the fight with /encounter end.")
    by_person: dict[int, list[str]] = {}
    for line in (line for line in seen.lines if line.awaited):
        by_person.setdefault(line.player or seen.dn, []).append(escape(line.name))
    if waiting := [f"{listed(names, most=4)} (<@{user}>)" for user, names in by_person.items()]:
        found.append(f"Waiting for {listed(waiting, most=8)}.")
    if due := encounter.head.due_at:
        found.append(f"⌛ Deadline <t:{int(due)}:R>, at <t:{int(due)}:f>.")
    return found + [escape(notice) for notice in seen.stage.notices]


def _line(line: Line, code: str, detail: int) -> str:
    facts = filter(None, (line.health, line.place, ", ".join(line.tags) if detail > 1 else ""))
    name = f"**{escape(line.name)}**" if detail else ""
    lead = f"{style.SIDE_MARKS[line.side]} " * (detail > 1) + (f"`{code}` " if code else "")
    return f"{lead}{name} {escape(' · '.join(facts))}{' ⏳' * line.awaited}".replace("  ", " ")


def roster(seen: View, detail: int = 2, *, fallen_in_full: bool = False) -> list[str]:
    codes = scene_codes(seen.scene) if has_picture(seen) else {}
    shown = [line for line in seen.lines if fallen_in_full or not line.down]
    found = [_line(line, codes.get(line.name, ""), detail if codes else max(1, detail)) for line in shown]
    if down := [escape(line.name) for line in seen.lines if line.down and not fallen_in_full]:
        found.append(f"💀 Down: {listed(down, most=15)}")
    return found


def fitted_roster(seen: View, room: int) -> list[str]:
    """As much about each fighter as there is room for."""
    for detail in (2, 1, 0):
        found = roster(seen, detail)
        if sum(len(line) + 1 for line in found) <= room:
            return found
    while sum(len(line) + 1 for line in found) > room - 60:
        found.pop()
    return [*found, "*…and more: /status lists everyone.*"]


def _rows(encounter: Encounter, seen: View) -> Iterator[Row]:
    at = controls.moment(encounter)
    look = [button("Map" if seen.options["map"] else "Status", "map", *at), button("Sheet", "sheet", *at)]
    undo = button("Undo", "undo", *at)
    # Four to a row is what a phone shows without wrapping.
    if seen.status == "ended":
        yield [button("New fight", "lobby"), undo]
    elif seen.status == "setup":
        join = button("Join", "join", *at, style=controls.PRIMARY)
        yield [join, button("DN", "dn", *at, 0), *look]
        yield [undo]
    else:
        act = button("Act", "act", *at, style=controls.PRIMARY)
        yield [act, button("Done", "done", *at), *look]
        yield [undo, button("Plan", "plan", *at), button("Recap", "recap", *at)] if seen.options["pace"] == "chat" else [undo]


def board(encounter: Encounter, seen: View) -> Post:
    top = heading(encounter, seen)
    lines = [*top, "", *fitted_roster(seen, MESSAGE - 300 - sum(map(len, top)))]
    return Post(embeds_of(lines, escape(seen.name), style.BOARD), rows=list(_rows(encounter, seen)))


def status(encounter: Encounter, seen: View) -> list[str]:
    """Everything on the board and in its picture, in words."""
    prose = describe(seen.scene, 2500, hexes=bool(seen.options["map"]))
    return [*heading(encounter, seen), "", *roster(seen, fallen_in_full=True), "", *escape(prose).split("\n")]
