"""What a DN sees of stocking a dungeon: the button, and the report of what went where."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.chat import component_ids as ids
from bot.chat import controls, style
from bot.chat.controls import button
from bot.chat.ids.stocking import StockDungeon
from bot.chat.markup import escape
from bot.chat.post import MAX_DESCRIPTION_CHARS, Control, Post, chunk_lines, embed_post
from bot.rules import items
from bot.rules.api import AnyFight
from bot.rules.dungeon.forecasting import describe_foes
from bot.rules.dungeon.model import Room
from bot.rules.grid.hexes import label
from bot.rules.stocking import layout
from bot.rules.stocking.events import Stocked
from bot.rules.text import join_words, percent, pluralize
from bot.service.steps import Encounter

if TYPE_CHECKING:
    from bot.service.stocking import Stocking, Yardstick

_MAX_ITEMS_LISTED = 5
_CUT_SHORT = "-# There is no space to list the other rooms."


def stock_buttons(encounter: Encounter) -> list[Control]:
    """Return the bright button for a dungeon that has rooms and no foes, and otherwise none."""
    if not layout.can_stock(encounter.fight) or layout.all_foes(encounter.fight):
        return []
    return [button("Stock it", StockDungeon.for_panel(encounter), style=controls.PRIMARY)]


def progress_post(encounter: Encounter) -> Post:
    """Return what the DN's panel shows while the dungeon is being stocked."""
    text = "Choosing monsters and loot, and playing the hardest room out. This takes a few seconds…"
    return embed_post(text, "📦 Stocking", style.BOARD, [[way_back(encounter)]])


def way_back(encounter: Encounter) -> Control:
    """Return the button that leads to the DN's panel, or to the draft's."""
    text = "Back to the draft" if encounter.row.is_draft else "DN panel"
    return button(text, ids.DnPanel.for_fight(encounter, page=0))


def report_post(stocking: Stocking) -> Post:
    """Return whom the dungeon was stocked for, the forecast of its hardest room, and what went where."""
    encounter = stocking.step.encounter
    fight = encounter.fight
    assert fight.dungeon is not None
    stocked = next(event for event in stocking.step.events if isinstance(event, Stocked))
    rooms = {room.name: room for room in fight.dungeon.rooms}
    tally = stocking.forecast
    eased = " I eased it." if stocking.was_eased else ""
    lines = [
        f"It is meant {_describe_yardstick(stocking.yardstick)}.",
        f"The hardest room is **{escape(stocking.hardest_room)}**.{eased} "
        f"The Party won **{percent(tally.wins / tally.fights)}** of {pluralize(tally.fights, 'fight')} there.",
        "-# Only you know. **Take back the last step**, under Tools, undoes it all.",
    ]
    lines += [_room_line(fight, rooms[name]) for name in layout.depths(fight) if name in stocked.rooms]
    text, *rest = chunk_lines(lines, MAX_DESCRIPTION_CHARS - len(_CUT_SHORT) - 1)
    buttons = [way_back(encounter)]
    if not fight.dungeon.auto:
        automate = ids.Flow.for_panel(encounter, command="auto_on")
        buttons.insert(0, button("Make all foes automatic", automate, style=controls.PRIMARY))
    return embed_post(f"{text}\n{_CUT_SHORT}" if rest else text, "📦 Stocked", style.BOARD, [buttons])


def _describe_yardstick(yardstick: Yardstick) -> str:
    if yardstick.kind == "party":
        return f"for **{escape(yardstick.party_name)}** as they stand now"
    if yardstick.kind == "side":
        return "for the Party side as it stands now"
    return "for four ready-made characters, since no party is here yet"


def _room_line(fight: AnyFight, room: Room) -> str:
    """Return a line such as `Dusty room (C4): Goblin ×3 · 💰 12 gold`."""
    assert fight.dungeon is not None
    foes = [foe for foe in layout.all_foes(fight) if foe.life and foe.at in room.hexes]
    piles = [loot for loot in fight.dungeon.loot if loot.at in room.hexes and loot.at not in fight.progress.loot_taken]
    contents = [describe_foes(foes)] if foes else []
    if piles:
        things = [items.describe(item) for loot in piles for item in loot.items]
        contents.append(f"💰 {join_words(things, most=_MAX_ITEMS_LISTED)}")
    return f"**{escape(room.name)}** ({label(room.hexes.middle())}): {escape(' · '.join(contents))}"
