"""Writes a dungeon's things as the tables that `reading` reads back, for a file or to fill in a form."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from bot.rules import items, visibility
from bot.rules.api import AnyFight
from bot.rules.belongings import Item
from bot.rules.dungeon import reading
from bot.rules.dungeon.commands import Kind
from bot.rules.dungeon.model import Door, Dungeon, Loot, Room, Trap, Trigger, door_state
from bot.rules.grid import hexes
from bot.rules.grid.field import Feature
from bot.rules.grid.hexes import BY_COLUMN, MAX_SIDE, Hex, label
from bot.rules.models import Library
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter

Thing = Room | Door | Trap | Loot | Feature | Trigger | Fighter
_OCCASIONS = {
    "round": "round {}",
    "enter": "enter {}",
    "use": "use {}",
    "below_half": "{} below half",
    "falls": "{} falls",
}


def things(fight: AnyFight, kind: Kind) -> Mapping[str, Thing]:
    """Return all that the fight has of one kind, each by the key with which `Build` names it. Fighters are sleepers."""
    dungeon = fight.dungeon or Dungeon()
    if kind == "room":
        return {room.name: room for room in dungeon.rooms}
    if kind == "feature":
        return {label(feature.hexes[0]): feature for feature in fight.field.features}
    if kind == "event":
        return {str(trigger.number): trigger for trigger in dungeon.triggers}
    if kind == "fighter":
        return {sleeper.billing: sleeper for sleeper in fight.sleepers}
    on_hexes: dict[str, Iterable[Door | Trap | Loot]] = {
        "door": dungeon.doors,
        "trap": dungeon.traps,
        "loot": dungeon.loot,
    }
    return {label(thing.at): thing for thing in on_hexes.get(kind, ())}


def without_blanks(**values: Any) -> dict[str, Any]:
    """Return a table of those values that are not empty, 0 or false."""
    return {key: value for key, value in values.items() if value}


def write_area(area: Iterable[Hex]) -> list[str]:
    """Return boxes, lines and single hexes that cover an area exactly, and do not overlap."""
    left = set(area)
    shapes = []
    for corner in hexes.in_order(left):
        if corner not in left:
            continue
        first_column, top = hexes.column_row(corner)
        last_column, bottom = first_column, top
        while bottom + 1 < MAX_SIDE and BY_COLUMN[first_column][bottom + 1] in left:
            bottom += 1
        while last_column + 1 < MAX_SIDE and left.issuperset(BY_COLUMN[last_column + 1][top : bottom + 1]):
            last_column += 1
        for column in BY_COLUMN[first_column : last_column + 1]:
            left.difference_update(column[top : bottom + 1])
        far_corner = BY_COLUMN[last_column][bottom]
        connector = "-" if top == bottom or first_column == last_column else ":"
        shapes.append(label(corner) if corner == far_corner else f"{label(corner)}{connector}{label(far_corner)}")
    return shapes


def one_or_list(texts: list[str]) -> str | list[str]:
    """Return the only text by itself, or else the list. It is for hexes, since one text is split at its commas."""
    return texts[0] if len(texts) == 1 else texts


def write_item(item: Item, library: Library) -> str:
    """Return the plainest words that read back as the item, if any do."""
    if items.is_money(item):
        return f"{item.count} {item.name}"
    # An article keeps a number that begins a name from being read as a count.
    spellings = [f"{item.name} x{item.count}", f"the {item.name} x{item.count}"]
    if item.count == 1:
        spellings = [item.name, f"the {item.name}", *spellings]
    # Quotation marks keep a name from being read as a list.
    spellings.append(f'"{item.name}" x{item.count}')
    for text in spellings:
        with suppress(Refusal):
            if items.totals(items.parse_items(text, library)) == {item.name: item.count}:
                return text
    return spellings[0]


def write_settings(dungeon: Dungeon) -> dict[str, Any]:
    """Return the table that `Reader.settings` reads."""
    start = "" if dungeon.start is None else label(dungeon.start)
    return without_blanks(
        explore=dungeon.explores, rests=dungeon.rests, auto=dungeon.auto, fog=dungeon.fog, start=start
    )


class Writer:
    """Writes one thing at a time, as it stands now. What is at its default is left out."""

    def __init__(self, fight: AnyFight, library: Library, cast: Mapping[str, Fighter] | None = None) -> None:
        """`cast` is everyone by the names that they will have when this is read, if those are not their own."""
        self._fight = fight
        self._library = library
        self._cast = reading.cast_of(fight) if cast is None else cast
        self._names = {reading.billing_of(fighter): name for name, fighter in self._cast.items()}

    def table(self, thing: Thing) -> dict[str, Any]:
        """Return a thing's table. That of a sleeper has only what `Build` can change."""
        if isinstance(thing, Room):
            area = one_or_list(write_area(thing.hexes))
            return without_blanks(name=thing.name, hexes=area, text=thing.text, note=thing.note)
        if isinstance(thing, Door):
            state = door_state(self._fight.progress, thing)
            return without_blanks(
                at=label(thing.at),
                state="" if state == "closed" and not thing.key else state,
                key=thing.key,
                check=thing.check,
                against=thing.against,
            )
        if isinstance(thing, Trap):
            return without_blanks(
                name="" if thing.name == Trap.name else thing.name,
                at=label(thing.at),
                check=thing.check,
                against=thing.against,
                damage=thing.damage,
                condition=thing.condition,
                text=thing.text,
            )
        if isinstance(thing, Loot):
            name = "" if thing.name == Loot.name else thing.name
            return without_blanks(name=name, at=label(thing.at), items=self.items(thing.items))
        if isinstance(thing, Feature):
            icon = "" if thing.icon == reading.usual_icon(thing.name) else thing.icon or "none"
            return without_blanks(
                name=thing.name, at=one_or_list(write_area(thing.hexes)), icon=icon, climb=thing.climb
            )
        if isinstance(thing, Trigger):
            return without_blanks(
                when=self.when(thing),
                text=thing.text,
                reveal=[self._revealed_name(billing) for billing in thing.reveal],
                open=list(map(label, thing.open)),
                pause=thing.pause,
                win=thing.win,
            )
        return without_blanks(
            name=thing.sheet.name,
            at=label(thing.at),
            hidden=visibility.is_hidden(self._fight, thing),
            items=self.items(thing.belongings.items),
        )

    def items(self, pack: Iterable[Item]) -> list[str]:
        """Return a list of items as a scenario has it."""
        return [write_item(item, self._library) for item in pack]

    def when(self, trigger: Trigger) -> str:
        """Return an event's occasion, such as `enter Crypt`."""
        subject = trigger.subject
        if trigger.occasion in ("below_half", "falls"):
            subject = self._names.get(subject, subject)
        return _OCCASIONS[trigger.occasion].format(subject)

    def title(self, thing: Thing) -> str:
        """Return a few words that tell a thing from the others, such as `Door at E4`."""
        if isinstance(thing, Room):
            return thing.name
        if isinstance(thing, Trigger):
            return f"Event: {self.when(thing)}"
        if isinstance(thing, Door):
            return f"Door at {label(thing.at)}"
        return f"{thing.name} at {label(thing.hexes[0] if isinstance(thing, Feature) else thing.at)}"

    def _revealed_name(self, billing: str) -> str:
        """Return the name that reveals this one fighter. A plain `Skeleton` would reveal all of those that hide."""
        name = self._names.get(billing, billing)
        others = (each for other_name, each in self._cast.items() if other_name != name)
        has_namesakes = any(each.sheet.name == name and visibility.is_hidden(self._fight, each) for each in others)
        return f"{name} 1" if has_namesakes else name
