"""Builds the board, which shows where a fight stands in one screen of a phone.

It carries the last outcome, the Party's health, who is awaited, a hint, the map and the buttons. The map shows everyone
else, so they are listed in words only where there is no picture. All that is said of the fighters comes from a `View`,
and so is only what that view's viewer may know.
"""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from bot.chat import component_ids as ids
from bot.chat import controls, dungeon_board, narration, party_board, party_buttons, roster, style
from bot.chat.command_mentions import escape_prose
from bot.chat.controls import button
from bot.chat.map import describe_map, draw_map
from bot.chat.markup import escape
from bot.chat.post import MAX_ALT_TEXT_CHARS, MAX_TOTAL_EMBED_CHARS, Post, Row, Upload, split_into_embeds
from bot.chat.screen import count_lines
from bot.rules.scene import Scene
from bot.rules.state import NOBODY, SIDE_NAMES
from bot.rules.text import join_words
from bot.rules.view import View
from bot.service.steps import Encounter

# There is only one thread, so that maps can never crowd out the event loop or the database.
_MAP_EXECUTOR = ThreadPoolExecutor(max_workers=1, thread_name_prefix="map")

_MAX_BUTTONS = 8  # in two rows
_MAX_AWAITED_MEMBERS = 8
_MAX_NAMES_FOR_WHOLE_PARTY = 3
_MAX_AWAITED_NAMES_PER_MEMBER = 4
# This leaves room for the names that replace the mentions.
_MAX_BOARD_CHARS = MAX_TOTAL_EMBED_CHARS - 300
_OUTCOME_LINE_CHARS = 34  # A phone fits fewer than usual, since the names are bold and have emoji.
_MAX_STATUS_DEEDS = 3
_MAX_MAP_PROSE_CHARS = 2500
_MAX_NAMELESS_ROSTER_CHARS = 3000

# What is said for each status but "running".
_STATUS_NOTICES = {
    "setup": "Getting ready. Players tap **Join**. The DN adds foes and begins, with **DN**.",
    "paused": "⏸️ Paused. The DN goes on with /encounter resume.",
    "stalled": "Nobody has anything to do. The DN goes on with /encounter next.",
    "exploring": "🧭 The Party is exploring.",
    "between": "🏕️ The party is between fights.",
    "ended": "🏁 This fight is over.",
}
_PARTY_SETUP_NOTICE = "Getting ready. The DN begins, with **DN**."
_IDLE_NOTICE = "⏸️ Paused until someone acts. Tap **Act** to go on."
_VICTORY_NOTICES = {"party": "🏆 **The Party wins.**", "foe": "🏆 **The Foes win.**"}
_NAMELESS_NOTICE = (
    "*Discord would not take this board with its names. They come back once the fighter or condition that it objects "
    "to is gone. Meanwhile, try /status.*"
)
_EMPTY_SEAT_NOTICE = "🪑 This fight has no DN. A member with Manage Server can take the seat with /dn transfer."


def board_post(encounter: Encounter, view: View, picture: Upload | None = None) -> Post:
    """Return the board with its buttons. `picture` is the map, which is slow to draw, if there is to be one."""
    if encounter.fight.is_between_fights:
        return party_board.board_post(encounter, view)
    # A line in bold takes less of the screen than an embed's title does.
    top = [f"**{_title(encounter, view)}**", *_chief_outcome(encounter, view)]
    call = [*waiting_lines(encounter, view, brief=picture is not None), *_hint_lines(encounter, view)]
    if picture or view.status == "ended":
        fighters = [roster.health_line([line for line in view.lines if line.side == "party"])]
        if view.status != "ended":
            fighters += dungeon_board.out_of_sight_lines(view)
    else:
        fighters = roster.fit_roster(view, _MAX_BOARD_CHARS - sum(len(line) + 1 for line in (*top, *call)))
    lines = [line for line in (*top, *fighters, *call) if line]
    post = Post(split_into_embeds(lines, colour=style.BOARD), rows=_button_rows(encounter, view))
    if picture:
        post.attach_picture(picture)
    return post


def plainer_board_posts(encounter: Encounter, view: View) -> Iterator[Post]:
    """Yield boards to fall back on if Discord refuses the whole one, each with less in it that could be the cause.

    The first has no picture, and not the fight's name. The last holds no word that a member wrote.
    """
    stand_in_title = f"The {encounter.fight.noun}"
    untitled = board_post(encounter, replace(view, name=stand_in_title))
    yield untitled

    nameless_lines = tuple(
        # Without a map, a place names other fighters.
        replace(line, name=f"Fighter {number}", emoji="", tags=(), place=line.place if view.options["map"] else "")
        for number, line in enumerate(view.lines, start=1)
    )
    top_lines = [_NAMELESS_NOTICE]
    if _is_under_way(view):
        top_lines.append(f"**{encounter.system.round_name} {view.round}**")
    if view.dn == NOBODY and view.status != "ended":
        top_lines.append(_empty_seat_notice(view))
    if view.status != "running":
        top_lines.append(_STATUS_NOTICES[view.status])
    elif due_at := encounter.row.due_at:
        top_lines.append(_deadline_line(due_at))
    fighters = roster.fit_roster(replace(view, lines=nameless_lines), _MAX_NAMELESS_ROSTER_CHARS)
    yield Post(split_into_embeds([*top_lines, "", *fighters], stand_in_title, style.BOARD), rows=untitled.rows)


def status_lines(encounter: Encounter, view: View) -> list[str]:
    """Return everything on the board and in its picture as lines of Markdown, with no fighter left out."""
    prose = describe_map(view.scene, _MAX_MAP_PROSE_CHARS, hexes=bool(view.options["map"]))
    outcome = narration.outcome_lines(encounter.fight, encounter.fight.outcome[:_MAX_STATUS_DEEDS])
    top_lines = [*heading_lines(encounter, view), *outcome]
    return [*top_lines, "", *roster.whole_roster(view), "", *escape(prose).split("\n")]


# The map


def has_picture(view: View) -> bool:
    """Return whether the board is to show the map. An ended fight's does not, so that its summary stays in view."""
    return bool(view.options["map"] and view.options["pictures"]) and view.status != "ended"


async def render_map(scene: Scene) -> Upload:
    """Draw a map and write its alt text, off the event loop."""

    def render() -> Upload:
        return Upload("map.png", draw_map(scene), describe_map(scene, MAX_ALT_TEXT_CHARS))

    return await asyncio.get_running_loop().run_in_executor(_MAP_EXECUTOR, render)


# Where the fight stands


def _is_under_way(view: View) -> bool:
    return view.status not in ("setup", "ended", "between") and view.round > 0


def _is_exploring(view: View) -> bool:
    """Return whether the Party is exploring, or would be but for a pause."""
    return view.stage.phase == "explore" and view.status != "ended"


def _empty_seat_notice(view: View) -> str:
    return party_board.EMPTY_SEAT_NOTICE if view.status == "between" else _EMPTY_SEAT_NOTICE


def _is_contested(view: View) -> bool:
    """Return whether the fight is under way and not yet won. Only then does its stage matter."""
    return _is_under_way(view) and not view.winner


def _title(encounter: Encounter, view: View) -> str:
    if _is_exploring(view):
        return f"🧭 {escape(view.name)}"
    if not _is_contested(view):
        return escape(view.name)
    # The line that says who is awaited shows whose part it is, and the Party's is the usual one.
    return escape(stage_title(encounter, view).removesuffix(f" · {SIDE_NAMES['party']}"))


def _chief_outcome(encounter: Encounter, view: View) -> list[str]:
    """Return one line on the last step, if there is any. The message above the board tells the whole of it."""
    lines = narration.chief_outcome_lines(encounter.fight) if _is_under_way(view) or _is_exploring(view) else []
    for fighter in view.lines:
        if fighter.player:
            lines = [line.replace(f"**{escape(fighter.name)}**", f"**{roster.short_name(fighter)}**") for line in lines]
    # A long one goes in small print, which takes less room.
    if lines and not lines[0].startswith("-# ") and count_lines(lines[0], _OUTCOME_LINE_CHARS) > 1:
        return [f"-# {lines[0]}"]
    return lines


def stage_title(encounter: Encounter, view: View) -> str:
    """Return the round's number and the stage of it that the fight is in. The text is not escaped."""
    if _is_exploring(view):
        return view.stage.title
    return f"{encounter.system.round_name} {view.round} · {view.stage.title}"


def heading_lines(encounter: Encounter, view: View) -> list[str]:
    """Return the `waiting_lines` under a line that names the stage, for a message whose title does not."""
    stage = [f"**{escape(stage_title(encounter, view))}**"] if _is_contested(view) else []
    return stage + waiting_lines(encounter, view)


def waiting_lines(encounter: Encounter, view: View, *, brief: bool = False) -> list[str]:
    """Return the lines of Markdown that say what the fight waits for, and until when, or else who has won it.

    With `brief`, several members' fighters are named without their members, so that they fit on one line.
    """
    lines = []
    if view.dn == NOBODY and view.status != "ended":
        lines.append(_empty_seat_notice(view))
    if _is_exploring(view):
        lines += dungeon_board.whereabouts_lines(encounter.fight, view)
    if view.status == "exploring":
        return lines
    if notice := dungeon_board.status_notice(encounter.fight, view):
        return [*lines, notice]
    if view.status == "paused" and encounter.fight.paused == "idle":
        return [*lines, _IDLE_NOTICE]
    if view.status == "setup" and encounter.fight.party:
        return [*lines, _PARTY_SETUP_NOTICE]
    if view.status != "running":
        return [*lines, _STATUS_NOTICES[view.status]]
    if view.winner:
        return [*lines, _VICTORY_NOTICES[view.winner]]
    lines += [escape_prose(notice) for notice in view.stage.notices]
    is_crowd = brief and len(view.people) > 1
    if awaited := _name_awaited(view) if is_crowd else _describe_awaited(view):
        lines.append(f"⏳ Waiting for {awaited}.")
    if due_at := encounter.row.due_at:
        lines.append(_deadline_line(due_at))
    return lines


def _hint_lines(encounter: Encounter, view: View) -> list[str]:
    """Return a line of small print that says what to tap, unless the notice of the fight's status does."""
    if view.status == "exploring" and encounter.fight.progress.won:
        return [f"-# {dungeon_board.WON_HINT}"]
    if view.status == "exploring":
        return ["-# Tap **Act** to choose where to go."]
    if view.status != "running":
        return []
    if view.winner:
        return ["-# The DN taps **End**. Until then, anyone can still **Act**."]
    if view.people == [view.dn]:
        return ["-# The DN taps **Act** for their panel."]
    return [f"-# Tap **Act** to {view.stage.activity}, or **Done** to pass."]


def _deadline_line(due_at: float) -> str:
    # Discord shows the date and time to whoever taps it or points at it.
    return f"⌛ Deadline <t:{int(due_at)}:R>, at <t:{int(due_at)}:t>."


def _name_awaited(view: View) -> str:
    """List the awaited fighters by name alone."""
    awaited = [line for line in view.lines if line.awaited]
    party = [line for line in view.lines if line.side == "party" and not line.down]
    if awaited == party and len(party) > _MAX_NAMES_FOR_WHOLE_PARTY:
        return "all of the Party"
    return join_words(map(roster.short_name, awaited), most=_MAX_AWAITED_MEMBERS)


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


# The buttons


def _button_rows(encounter: Encounter, view: View) -> list[Row]:
    undo = button("Undo", ids.Undo.for_fight(encounter))
    if view.status == "ended":
        return [[button("New fight", ids.Lobby(), style=controls.PRIMARY), undo]]
    if _is_exploring(view):
        return dungeon_board.button_rows(encounter, view)
    map_button = button("Map" if view.options["map"] else "Status", ids.Map.for_fight(encounter))
    sheet = button("Sheet", ids.Sheet.for_fight(encounter))
    dn_panel = button("DN", ids.DnPanel.for_fight(encounter, page=0))
    join_id = ids.Join.for_fight(encounter)
    for_party = [party_buttons.say(encounter), party_buttons.items(encounter)] if encounter.fight.party else []
    if view.status == "setup":
        # A party that is seated waits only for its DN.
        is_seated = encounter.fight.party and any(line.player for line in view.lines)
        if is_seated:
            dn_panel = button("DN", ids.DnPanel.for_fight(encounter, page=0), style=controls.PRIMARY)
        join_button = button("Join", join_id, style=controls.SECONDARY if is_seated else controls.PRIMARY)
        return [[join_button, dn_panel, map_button, sheet], [undo, *for_party]]

    act = button("Act", ids.Act.for_fight(encounter), style=controls.SECONDARY if view.winner else controls.PRIMARY)
    buttons = [act, button("Done", ids.Done.for_fight(encounter)), map_button, sheet, undo]
    if view.winner:
        buttons.insert(0, button("End", ids.Flow.for_panel(encounter, command="end"), style=controls.PRIMARY))
    if view.options["pace"] == "chat":
        buttons += [button("Plan", ids.Plan.for_fight(encounter)), button("Recap", ids.Recap.for_fight(encounter))]
    join = [button("Join", join_id)] if view.options["joining"] != "closed" else []
    # Act leads to each of the spare ones too, so they are not worth a third row. A party seldom has anyone to join.
    if for_party:
        spare = [*for_party, dn_panel, *join]
    else:
        buttons += join
        spare = [dn_panel]
    buttons += spare[: max(0, _MAX_BUTTONS - len(buttons))]
    return controls.in_rows(buttons)
