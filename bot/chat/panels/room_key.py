"""What only the DN knows of a dungeon's rooms: who sleeps in each, and its note.

The DN's panel has the part of this that is near the Party. The key, which is a panel of its own, has all of it.
"""

from collections import Counter
from dataclasses import dataclass, replace
from math import ceil

from bot.chat import party_buttons, style
from bot.chat.component_ids import short_key
from bot.chat.controls import button, button_choice, menu
from bot.chat.ids.exploring import RoomKey
from bot.chat.markup import escape
from bot.chat.post import Post, pack_embeds, split_into_embeds
from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.common.selecting import base_name
from bot.rules.dungeon import looking
from bot.rules.dungeon.model import Room
from bot.rules.grid.hex_set import EMPTY_SET, HexSet
from bot.rules.grid.hexes import distance, label
from bot.rules.state import Fighter
from bot.rules.text import join_words, truncate
from bot.service.steps import Encounter

LABEL = "Rooms and notes"
_PASSAGES = "Passages"
_ROOMS_PER_PAGE = 10
_MAX_ROOMS_ON_PANEL = 2
_MAX_KINDS = 3  # of foe, in one room's line
_MAX_NOTES_ON_PANEL = 2
_MAX_NOTE_CHARS_ON_PANEL = 160


@dataclass(frozen=True)
class _Entry:
    """A room with the standing foes that are asleep in it. All that lies outside the rooms counts as one more."""

    room: Room
    sleepers: list[Fighter]


def _entries(fight: AnyFight) -> list[_Entry]:
    """Return an entry for each room in the dungeon's order, and then one for any sleepers who are in none."""
    assert fight.dungeon is not None
    unplaced = [sleeper for sleeper in fight.sleepers if sleeper.life]
    entries = []
    for room in fight.dungeon.rooms:
        inside = room.hexes & HexSet([sleeper.at for sleeper in unplaced])
        places = set(inside)
        entries.append(_Entry(room, [sleeper for sleeper in unplaced if sleeper.at in places]))
        unplaced = [sleeper for sleeper in unplaced if sleeper.at not in places]
    if unplaced:
        entries.append(_Entry(Room(_PASSAGES, EMPTY_SET), unplaced))
    return entries


def describe_sleep(fight: AnyFight, sleeper: Fighter) -> str:
    """Say in a word or two why a foe is not in the fight."""
    if not sleeper.life:
        return "down"
    if visibility.is_hidden(fight, sleeper):
        return "hidden"
    return "at peace" if sleeper.peaceful else "asleep"


def nearest_first(fight: AnyFight, sleepers: list[Fighter]) -> list[Fighter]:
    """Return the sleepers from the nearest to the Party outwards, with the fallen last."""
    assert fight.dungeon is not None
    party = looking.party_in_sight(fight)
    start = party[0].at if party else fight.dungeon.start
    return sorted(sleepers, key=lambda each: (not each.life, 0 if start is None else distance(start, each.at)))


def _list_kinds(fight: AnyFight, sleepers: list[Fighter]) -> str:
    """List foes by kind, such as `Goblin ×3 and Ghoul (hidden)`. The text is not escaped."""
    kinds = []
    counts = Counter((base_name(sleeper.name), describe_sleep(fight, sleeper)) for sleeper in sleepers)
    for (kind, state), count in counts.items():
        text = kind if count == 1 else f"{kind} ×{count}"
        kinds.append(text if state == "asleep" else f"{text} ({state})")
    return join_words(kinds, most=_MAX_KINDS)


def sleeper_lines(fight: AnyFight) -> list[str]:
    """Return a line of small print on who sleeps in the nearest rooms, or no line if nobody sleeps anywhere."""
    entries = [entry for entry in _entries(fight) if entry.sleepers]
    ranks = {sleeper.name: rank for rank, sleeper in enumerate(nearest_first(fight, list(fight.sleepers)))}
    entries.sort(key=lambda entry: min(ranks[sleeper.name] for sleeper in entry.sleepers))
    parts = [
        f"**{escape(entry.room.name)}**: {escape(_list_kinds(fight, entry.sleepers))}"
        for entry in entries[:_MAX_ROOMS_ON_PANEL]
    ]
    if left_out := sum(len(entry.sleepers) for entry in entries[_MAX_ROOMS_ON_PANEL:]):
        parts.append(f"{left_out} elsewhere")
    return [f"-# 💤 {' · '.join(parts)}"] if parts else []


def note_lines(fight: AnyFight) -> list[str]:
    """Return the start of the note of each room that the Party is in, or sees into and has yet to enter."""
    assert fight.dungeon is not None
    progress = fight.progress
    party_hexes = HexSet([fighter.at for fighter in looking.party_in_sight(fight)])
    noted = [room for room in fight.dungeon.rooms if room.note]
    inside = [room for room in noted if room.hexes & party_hexes]
    unentered = set(progress.rooms_seen) - set(progress.rooms_entered)
    ahead = [room for room in noted if room.name in unentered and room.hexes & progress.visible]
    rooms = list({room.name: room for room in (*inside, *ahead)}.values())[:_MAX_NOTES_ON_PANEL]
    lines = []
    for room in rooms:
        note = truncate(" ".join(room.note.split()), _MAX_NOTE_CHARS_ON_PANEL // len(rooms))
        lines.append(f"🗒️ **{escape(room.name)}**: {escape(note)}")
    return lines


def build(encounter: Encounter, page: int, room_key: str) -> list[Post]:
    """Return one page of the rooms, or all that there is to say of the one whose name has this `short_key`."""
    fight = encounter.fight
    entries = _entries(fight)
    page_count = max(1, ceil(len(entries) / _ROOMS_PER_PAGE))
    page %= page_count
    on_page = entries[page * _ROOMS_PER_PAGE : (page + 1) * _ROOMS_PER_PAGE]
    list_id = RoomKey.for_fight(encounter, page=page)
    choices = [
        button_choice(entry.room.name, replace(list_id, room=short_key(entry.room.name)), entry.room.note)
        for entry in on_page
    ]
    buttons = [party_buttons.dn_panel(encounter)]
    if page_count > 1:
        buttons.insert(0, button("More rooms", replace(list_id, page=page + 1)))

    if chosen := next((entry for entry in entries if short_key(entry.room.name) == room_key), None):
        posts = pack_embeds(split_into_embeds(_room_lines(fight, chosen), escape(chosen.room.name), style.BOARD))
    else:
        title = LABEL if page_count == 1 else f"{LABEL} ({page + 1} of {page_count})"
        lines = [_summary_line(fight, entry) for entry in on_page] or ["This map has no rooms, and no foe is asleep."]
        posts = pack_embeds(split_into_embeds(lines, title, style.BOARD))
    posts[-1].rows = [menu("Read a room", choices, list_id), buttons]
    return posts


def _describe_visit(fight: AnyFight, room: Room) -> str:
    if room.name in fight.progress.rooms_entered:
        return "entered"
    return "seen" if room.name in fight.progress.rooms_seen else "not seen"


def _summary_line(fight: AnyFight, entry: _Entry) -> str:
    facts = [f"**{escape(entry.room.name)}**"]
    if entry.room.hexes:
        facts += [label(entry.room.hexes.middle()), _describe_visit(fight, entry.room)]
    if entry.room.note:
        facts.append("🗒️")
    if entry.sleepers:
        facts.append(f"💤 {escape(_list_kinds(fight, entry.sleepers))}")
    return " · ".join(facts)


def _room_lines(fight: AnyFight, entry: _Entry) -> list[str]:
    """Return a room's place, its text, its note, and each foe that sleeps there."""
    room = entry.room
    lines = [f"-# Around {label(room.hexes.middle())} · {_describe_visit(fight, room)}"] if room.hexes else []
    if room.text:
        lines += f"📜 {escape(room.text)}".split("\n")
    if room.note:
        lines += f"🗒️ {escape(room.note)}".split("\n")
    for sleeper in entry.sleepers:
        facts = (f"{sleeper.life}/{sleeper.max_life}", label(sleeper.at), describe_sleep(fight, sleeper))
        lines.append(f"💤 **{escape(sleeper.name)}** {' · '.join(facts)}")
    return lines
