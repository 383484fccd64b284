"""The board: where the fight stands, as one viewer may see it."""

import asyncio
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby

from bot.chat import component_ids as ids
from bot.chat import controls, style
from bot.chat.controls import button
from bot.chat.map import describe_map, draw_map, scene_codes
from bot.chat.markup import escape
from bot.chat.post import MESSAGE, Post, Row, Upload, embeds_of
from bot.rules.common.actors import base_name
from bot.rules.scene import Scene
from bot.rules.state import SIDE_NAMES
from bot.rules.text import join_words
from bot.rules.view import FighterLine, View
from bot.service.steps import Encounter

# One thread, so that maps can never crowd out the event loop or the database.
_EASEL = ThreadPoolExecutor(1, "map")
# With more fighters than this, those that are alike share a line.
_ROOMY = 14
_WAITING = {
    "setup": "Getting ready. Players tap **Join**; the DN adds foes and begins, with **DN** or /encounter.",
    "paused": "⏸️ Paused.",
    "stalled": "Nobody has anything to do. The DN goes on with /encounter next.",
    "ended": "🏁 This fight is over.",
}


async def picture(scene: Scene) -> Upload:
    def work() -> Upload:
        return Upload("map.png", draw_map(scene), describe_map(scene, 1000))

    return await asyncio.get_running_loop().run_in_executor(_EASEL, work)


def has_picture(seen: View) -> bool:
    return bool(seen.options["map"] and seen.options["pictures"])


def stage(encounter: Encounter, seen: View) -> str:
    return f"{encounter.system.round_name} {seen.round} · {seen.stage.title}"


def heading(encounter: Encounter, seen: View) -> list[str]:
    found = [f"**{escape(stage(encounter, seen))}**"] if seen.round and seen.status != "ended" else []
    if seen.status != "running":
        return [*found, _WAITING[seen.status]]
    if seen.winner:
        found.append(f"🏆 The field is held by {SIDE_NAMES[seen.winner]}. The DN closes the fight with /encounter end.")
    by_person: dict[int, list[str]] = {}
    for line in (line for line in seen.lines if line.awaited):
        by_person.setdefault(line.player or seen.dn, []).append(escape(line.name))
    if waiting := [f"{join_words(names, most=4)} (<@{user}>)" for user, names in by_person.items()]:
        found.append(f"Waiting for {'; '.join(waiting[:8])}{' and more' * (len(waiting) > 8)}.")
    if due := encounter.head.due_at:
        found.append(f"⌛ Deadline <t:{int(due)}:R>, at <t:{int(due)}:f>.")
    return found + [escape(notice) for notice in seen.stage.notices]


def _alike(line: FighterLine) -> object:
    return base_name(line.name), replace(line, name="", place="", player=None)


def _row(alike: list[FighterLine], codes: Mapping[str, str], *, tags: bool) -> str:
    """One fighter, or several of a kind that differ only in where they are."""
    first = alike[0]
    mark = "⏳" if first.awaited else style.SIDE_MARKS[first.side]
    notes = escape(", ".join(first.tags)) if tags else ""
    if len(alike) == 1:
        facts = " · ".join(filter(None, (first.health, escape(first.place), notes)))
        return " ".join(
            filter(None, (mark, f"`{codes[first.name]}`" if codes else "", f"**{escape(first.name)}**", facts))
        )
    kind = base_name(first.name)
    called = {line.name: codes.get(line.name) or line.name.removeprefix(kind).strip() or "1" for line in alike}
    places = ", ".join(f"`{called[line.name]}`\u00a0{escape(line.place)}" for line in alike)
    return f"{mark} **{escape(kind)}** ×{len(alike)} {' · '.join(filter(None, (first.health, notes)))}: {places}"


def roster(seen: View, *, tags: bool = True, in_full: bool = False) -> list[str]:
    codes = scene_codes(seen.scene) if has_picture(seen) else {}
    shown = [line for line in seen.lines if in_full or not line.down]
    crowded = len(shown) > _ROOMY and not in_full
    found = [_row(list(run), codes, tags=tags) for _, run in groupby(shown, _alike if crowded else id)]
    if down := [escape(line.name) for line in seen.lines if line.down and not in_full]:
        found.append(f"💀 Down: {join_words(down, most=15)}")
    return found


def fitted_roster(seen: View, room: int) -> list[str]:
    """As much about each fighter as there is room for."""
    for tags in (True, False):
        found = roster(seen, tags=tags)
        if sum(len(line) + 1 for line in found) <= room:
            return found
    while sum(len(line) + 1 for line in found) > room - 60:
        found.pop()
    return [*found, "*…and more: /status lists everyone.*"]


def _rows(encounter: Encounter, seen: View) -> Iterator[Row]:
    """Yield the board's rows of buttons. Four to a row is what a phone shows without wrapping."""
    map_button = button("Map" if seen.options["map"] else "Status", ids.Map.for_fight(encounter))
    sheet = button("Sheet", ids.Sheet.for_fight(encounter))
    undo = button("Undo", ids.Undo.for_fight(encounter))
    if seen.status == "ended":
        yield [button("New fight", ids.Lobby()), undo]
    elif seen.status == "setup":
        join = button("Join", ids.Join.for_fight(encounter), style=controls.PRIMARY)
        yield [join, button("DN", ids.DnPanel.for_fight(encounter, page=0)), map_button, sheet]
        yield [undo]
    else:
        act = button("Act", ids.Act.for_fight(encounter), style=controls.PRIMARY)
        yield [act, button("Done", ids.Done.for_fight(encounter)), map_button, sheet]
        if seen.options["pace"] == "chat":
            yield [undo, button("Plan", ids.Plan.for_fight(encounter)), button("Recap", ids.Recap.for_fight(encounter))]
        else:
            yield [undo]


def board(encounter: Encounter, seen: View) -> Post:
    top = heading(encounter, seen)
    lines = [*top, "", *fitted_roster(seen, MESSAGE - 300 - sum(map(len, top)))]
    return Post(embeds_of(lines, escape(seen.name), style.BOARD), rows=list(_rows(encounter, seen)))


def status(encounter: Encounter, seen: View) -> list[str]:
    """Everything on the board and in its picture, in words."""
    prose = describe_map(seen.scene, 2500, hexes=bool(seen.options["map"]))
    return [*heading(encounter, seen), "", *roster(seen, in_full=True), "", *escape(prose).split("\n")]
