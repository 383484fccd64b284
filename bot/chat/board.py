"""Builds the board, which shows where a fight stands: a heading, a roster of the fighters, a map and buttons.

All that is said of the fighters comes from a `View`, and so is only what that view's viewer may know.
"""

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
from bot.chat.post import MAX_ALT_TEXT_CHARS, MAX_TOTAL_EMBED_CHARS, Post, Row, Upload, split_into_embeds
from bot.rules.common.selecting import base_name
from bot.rules.scene import Scene
from bot.rules.state import NOBODY, SIDE_NAMES
from bot.rules.text import join_words
from bot.rules.view import FighterLine, View
from bot.service.steps import Encounter

# There is only one thread, so that maps can never crowd out the event loop or the database.
_MAP_EXECUTOR = ThreadPoolExecutor(max_workers=1, thread_name_prefix="map")

# With more fighters than this, those that are alike share a line.
_MAX_UNGROUPED_FIGHTERS = 14
_MAX_AWAITED_MEMBERS = 8
_MAX_AWAITED_NAMES_PER_MEMBER = 4
_MAX_DOWN_NAMES = 15
# This leaves room for the board's title.
_MAX_BOARD_CHARS = MAX_TOTAL_EMBED_CHARS - 300
# The room that is kept for the line which says that a roster was cut short.
_OVERFLOW_LINE_CHARS = 60
_MAX_MAP_PROSE_CHARS = 2500
_MAX_NAMELESS_ROSTER_CHARS = 3000

# What the heading says for each status but "running".
_STATUS_NOTICES = {
    "setup": "Getting ready. Players tap **Join**; the DN adds foes and begins, with **DN** or /encounter.",
    "paused": "⏸️ Paused.",
    "stalled": "Nobody has anything to do. The DN goes on with /encounter next.",
    "ended": "🏁 This fight is over.",
}
_STAND_IN_TITLE = "The fight"
_NAMELESS_NOTICE = (
    "*Discord would not take this board with its names. They come back once the fighter or condition that it objects "
    "to is gone. Meanwhile, try /status.*"
)
_EMPTY_SEAT_NOTICE = "🪑 This fight has no DN. A member with Manage Server can take the seat with /dn transfer."


def board_post(encounter: Encounter, view: View) -> Post:
    """Return the board with its buttons. The caller adds the map, which is slow to draw."""
    top_lines = heading_lines(encounter, view)
    roster = fit_roster(view, _MAX_BOARD_CHARS - sum(map(len, top_lines)))
    embeds = split_into_embeds([*top_lines, "", *roster], escape(view.name), style.BOARD)
    return Post(embeds, rows=_button_rows(encounter, view))


def plainer_board_posts(encounter: Encounter, view: View) -> Iterator[Post]:
    """Yield boards to fall back on if Discord refuses the whole one, each with less in it that could be the cause.

    The first has no picture, and not the fight's name. The last holds no word that a member wrote.
    """
    options = {**view.options, "pictures": False}
    untitled = board_post(encounter, replace(view, name=_STAND_IN_TITLE, options=options))
    yield untitled

    nameless_lines = tuple(
        # Without a map, a place names other fighters.
        replace(line, name=f"Fighter {number}", tags=(), place=line.place if options["map"] else "")
        for number, line in enumerate(view.lines, start=1)
    )
    top_lines = [_NAMELESS_NOTICE]
    if view.round and view.status != "ended":
        top_lines.append(f"**{encounter.system.round_name} {view.round}**")
    if view.dn == NOBODY and view.status != "ended":
        top_lines.append(_EMPTY_SEAT_NOTICE)
    if view.status != "running":
        top_lines.append(_STATUS_NOTICES[view.status])
    elif due_at := encounter.row.due_at:
        top_lines.append(_deadline_line(due_at))
    roster = fit_roster(replace(view, lines=nameless_lines, options=options), _MAX_NAMELESS_ROSTER_CHARS)
    yield Post(split_into_embeds([*top_lines, "", *roster], _STAND_IN_TITLE, style.BOARD), rows=untitled.rows)


def status_lines(encounter: Encounter, view: View) -> list[str]:
    """Return everything on the board and in its picture as lines of Markdown, with no fighter left out."""
    codes = _map_codes(view)
    roster = [_format_fighter(line, codes, with_tags=True) for line in view.lines]
    prose = describe_map(view.scene, _MAX_MAP_PROSE_CHARS, hexes=bool(view.options["map"]))
    return [*heading_lines(encounter, view), "", *roster, "", *escape(prose).split("\n")]


# The map


def has_picture(view: View) -> bool:
    """Return whether the table's switches ask for a picture of the map."""
    return bool(view.options["map"] and view.options["pictures"])


async def render_map(scene: Scene) -> Upload:
    """Draw a map and write its alt text, off the event loop."""

    def render() -> Upload:
        return Upload("map.png", draw_map(scene), describe_map(scene, MAX_ALT_TEXT_CHARS))

    return await asyncio.get_running_loop().run_in_executor(_MAP_EXECUTOR, render)


def _map_codes(view: View) -> Mapping[str, str]:
    """Return the short code on each fighter's token by its name, or none if there is no picture."""
    return scene_codes(view.scene) if has_picture(view) else {}


# The heading


def stage_title(encounter: Encounter, view: View) -> str:
    """Return the round's number and the stage of it that the fight is in. The text is not escaped."""
    return f"{encounter.system.round_name} {view.round} · {view.stage.title}"


def heading_lines(encounter: Encounter, view: View) -> list[str]:
    """Return the lines of Markdown that say what stage the fight is at, who is awaited, and by when."""
    lines = []
    if view.round and view.status != "ended":
        lines.append(f"**{escape(stage_title(encounter, view))}**")
    if view.dn == NOBODY and view.status != "ended":
        lines.append(_EMPTY_SEAT_NOTICE)
    if view.status != "running":
        return [*lines, _STATUS_NOTICES[view.status]]
    if view.winner:
        lines.append(f"🏆 The field is held by {SIDE_NAMES[view.winner]}. The DN closes the fight with /encounter end.")
    if awaited := _describe_awaited(view):
        lines.append(f"Waiting for {awaited}.")
    if due_at := encounter.row.due_at:
        lines.append(_deadline_line(due_at))
    return lines + [escape(notice) for notice in view.stage.notices]


def _deadline_line(due_at: float) -> str:
    return f"⌛ Deadline <t:{int(due_at)}:R>, at <t:{int(due_at)}:f>."


def _describe_awaited(view: View) -> str:
    """List the awaited fighters, grouped by the member who plays them. The text is empty if nobody is awaited."""
    names_by_user: dict[int, list[str]] = {}
    for line in view.lines:
        if line.awaited:
            names_by_user.setdefault(line.player or view.dn, []).append(escape(line.name))
    groups = []
    for user, names in names_by_user.items():
        member = "the next DN" if user == NOBODY else f"<@{user}>"
        groups.append(f"{join_words(names, most=_MAX_AWAITED_NAMES_PER_MEMBER)} ({member})")
    text = "; ".join(groups[:_MAX_AWAITED_MEMBERS])
    if len(groups) > _MAX_AWAITED_MEMBERS:
        text += " and more"
    return text


# The roster


def fit_roster(view: View, max_chars: int) -> list[str]:
    """Return the roster as lines of Markdown. If it is too long, the tags are left out, and then the last lines."""
    for with_tags in (True, False):
        roster = _roster(view, with_tags=with_tags)
        if _count_chars(roster) <= max_chars:
            return roster
    while _count_chars(roster) > max_chars - _OVERFLOW_LINE_CHARS:
        roster.pop()
    return [*roster, "*…and more: /status lists everyone.*"]


def _count_chars(lines: list[str]) -> int:
    """Return the length of the lines with a line break after each."""
    return sum(len(line) + 1 for line in lines)


def _roster(view: View, *, with_tags: bool) -> list[str]:
    """Return a line for each standing fighter or group of them, and then one for all who are down."""
    codes = _map_codes(view)
    standing = [line for line in view.lines if not line.down]
    if len(standing) > _MAX_UNGROUPED_FIGHTERS:
        roster = [_format_group(list(group), codes, with_tags=with_tags) for _, group in groupby(standing, _group_key)]
    else:
        roster = [_format_fighter(line, codes, with_tags=with_tags) for line in standing]
    if down_names := [escape(line.name) for line in view.lines if line.down]:
        roster.append(f"💀 Down: {join_words(down_names, most=_MAX_DOWN_NAMES)}")
    return roster


def _group_key(line: FighterLine) -> object:
    """Return a key that is equal for fighters of one kind that differ only in their number, place and player."""
    return base_name(line.name), replace(line, name="", place="", player=None)


def _format_fighter(line: FighterLine, codes: Mapping[str, str], *, with_tags: bool) -> str:
    """Write one fighter's line of the roster."""
    code = f"`{codes[line.name]}`" if codes else ""
    tags = escape(", ".join(line.tags)) if with_tags else ""
    facts = " · ".join(filter(None, (line.health, escape(line.place), tags)))
    return " ".join(filter(None, (_mark(line), code, f"**{escape(line.name)}**", facts)))


def _format_group(group: list[FighterLine], codes: Mapping[str, str], *, with_tags: bool) -> str:
    """Write one line for fighters that are alike: what they share, and then where each one is."""
    first = group[0]
    if len(group) == 1:
        return _format_fighter(first, codes, with_tags=with_tags)
    kind = base_name(first.name)
    tags = escape(", ".join(first.tags)) if with_tags else ""
    facts = " · ".join(filter(None, (first.health, tags)))
    places = []
    for line in group:
        number = line.name.removeprefix(kind).strip() or "1"
        # The no-break space keeps a fighter and its place on one line.
        places.append(f"`{codes.get(line.name) or number}`\u00a0{escape(line.place)}")
    return f"{_mark(first)} **{escape(kind)}** ×{len(group)} {facts}: {', '.join(places)}"


def _mark(line: FighterLine) -> str:
    """Return the emoji that begins a fighter's line."""
    return "⏳" if line.awaited else style.SIDE_MARKS[line.side]


# The buttons


def _button_rows(encounter: Encounter, view: View) -> list[Row]:
    """Return the board's rows of buttons. Four to a row is what a phone shows without wrapping."""
    map_button = button("Map" if view.options["map"] else "Status", ids.Map.for_fight(encounter))
    sheet = button("Sheet", ids.Sheet.for_fight(encounter))
    undo = button("Undo", ids.Undo.for_fight(encounter))
    if view.status == "ended":
        return [[button("New fight", ids.Lobby()), undo]]
    if view.status == "setup":
        join = button("Join", ids.Join.for_fight(encounter), style=controls.PRIMARY)
        return [[join, button("DN", ids.DnPanel.for_fight(encounter, page=0)), map_button, sheet], [undo]]
    act = button("Act", ids.Act.for_fight(encounter), style=controls.PRIMARY)
    first_row = [act, button("Done", ids.Done.for_fight(encounter)), map_button, sheet]
    second_row = [undo]
    if view.options["pace"] == "chat":
        second_row += [button("Plan", ids.Plan.for_fight(encounter)), button("Recap", ids.Recap.for_fight(encounter))]
    return [first_row, second_row]
