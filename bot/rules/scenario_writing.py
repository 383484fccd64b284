"""Writes a fight that has not begun as the scenario that `scenario.build` reads back."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from bot.rules import scenario, visibility
from bot.rules.api import AnyFight
from bot.rules.common import roster
from bot.rules.dungeon import reading, writing
from bot.rules.dungeon.commands import Kind
from bot.rules.dungeon.writing import Writer, without_blanks, write_area
from bot.rules.grid.field import THEMES
from bot.rules.grid.hexes import DIRECTIONS, Hex, label
from bot.rules.models import Library, dump_model
from bot.rules.sheet import Sheet
from bot.rules.state import MAX_FIGHTERS, Fighter, Preparation, clone

_KINDS_BEFORE_FIGHTERS: tuple[Kind, ...] = ("room", "door", "trap", "loot", "feature")
# A sheet that differs in no more than these from one in the library is written as that one, whatever its name.
_LOOKS = {"name", "emoji", "notes", "big"}
# These fields of a fighter make no difference to a fight that has not begun.
_BOOKKEEPING = ("billing", "met", "taken", "dealt", "felled", "acts", "tactic_window")


def write_scenario(fight: AnyFight, library: Library) -> dict[str, Any]:
    """Return a fight's scenario. What `library` holds is given by name. `list_losses` tells what is left out."""
    preparation = fight.preparation or Preparation(options=fight.options)
    cast = _cast_as_read(fight)
    writer = Writer(fight, library, cast)
    table = without_blanks(name=fight.name, about=preparation.about, rules=fight.rules)
    map_table = _write_map(fight)
    if fight.dungeon:
        settings = writing.write_settings(fight.dungeon)
        map_table |= {key: settings.pop(key) for key in ("fog", "start") if key in settings}
        # This key is always there, since any one of a dungeon's makes the fight a dungeon.
        table |= {"explore": False, **settings}
    table |= without_blanks(options=dict(preparation.options), map=map_table)
    for kind in _KINDS_BEFORE_FIGHTERS:
        table[kind] = [writer.table(thing) for thing in writing.things(fight, kind).values()]
    table["fighter"] = _write_fighters(fight, library, writer, cast)
    table["event"] = [writer.table(trigger) for trigger in writing.things(fight, "event").values()]
    return {key: value for key, value in table.items() if value != []}


# The map


def _write_map(fight: AnyFight) -> dict[str, Any]:
    """Return the size and the terrain. A dungeon that is mostly rock has its floor listed, and not its walls."""
    field, dungeon = fight.field, fight.dungeon
    table: dict[str, Any] = {"size": f"{field.columns}x{field.rows}"}
    if field.theme != THEMES[0]:
        table["theme"] = field.theme
    areas: dict[str, set[Hex]] = {kind: set() for kind in scenario.TERRAIN_ORDER}
    for at in field.walls | field.low | field.high | field.road:
        areas[field.terrain(at)].add(at)
    walls = areas.pop("wall") - {door.at for door in (dungeon.doors if dungeon else ())}
    floor = set(field.all_hexes()) - walls
    if dungeon and floor and 2 * len(walls) > len(floor):
        # Taking the rooms first keeps a passage from cutting one into pieces.
        table["floor"] = []
        for room in dungeon.rooms:
            table["floor"] += write_area(floor.intersection(room.hexes))
            floor.difference_update(room.hexes)
        table["floor"] += write_area(floor)
    elif walls:
        table["walls"] = write_area(walls)
    return table | {kind: write_area(area) for kind, area in areas.items() if area}


# The fighters


def _cast_as_read(fight: AnyFight) -> dict[str, Fighter]:
    """Return everyone, in order, by the name that reading the scenario will give them.

    One that is awake keeps its name. A sleeper is numbered anew when it wakes, so it takes the next that is free.
    """
    everyone = list(reading.cast_of(fight).values())
    names = {}
    named: list[Fighter] = []
    # This is the order in which a file's fighters are numbered.
    for fighter in sorted(everyone, key=lambda each: visibility.is_hidden(fight, each)):
        stand_in = clone(fighter)
        stand_in.name = roster.unused_name(
            fighter.name if fighter.name in fight.fighters else fighter.sheet.name, named
        )
        named.append(stand_in)
        names[fighter.name] = stand_in.name
    return {names[fighter.name]: fighter for fighter in everyone}


def _write_fighters(
    fight: AnyFight, library: Library, writer: Writer, cast: dict[str, Fighter]
) -> list[dict[str, Any]]:
    """Return the `[[fighter]]` tables. Those in a row that differ only in their places share one."""
    all_awake = clone(fight)
    all_awake.fighters = cast
    own_names = _find_irregular_names(fight, cast)
    sheet_tables: dict[Sheet, dict[str, Any]] = {}
    tables = []
    for name, fighter in cast.items():
        if fighter.sheet not in sheet_tables:
            sheet_tables[fighter.sheet] = _write_sheet(fighter.sheet, library)
        table = sheet_tables[fighter.sheet] | ({"name": name} if name in own_names else {})
        table |= _write_setup(fight, fighter, table, writer)
        if fighter.facing != scenario.usual_facing(all_awake, fighter):
            table["facing"] = DIRECTIONS[fighter.facing]
        tables.append((table, label(fighter.at)))
    entries = []
    for table, run in groupby(tables, key=lambda pair: pair[0]):
        all_places = [place for _, place in run]
        for first in range(0, len(all_places), MAX_FIGHTERS):
            places = all_places[first : first + MAX_FIGHTERS]
            count = {"count": len(places)} if len(places) > 1 else {}
            entries.append(table | count | {"at": writing.one_or_list(places)})
    return entries


def _find_irregular_names(fight: AnyFight, cast: dict[str, Fighter]) -> set[str]:
    """Return the names that numbering would not give by itself, such as Goblin 3 once Goblin 2 has been removed."""
    irregular = set()
    named: list[Fighter] = []
    for name in sorted(cast, key=lambda name: visibility.is_hidden(fight, cast[name])):
        if roster.unused_name(cast[name].sheet.name, named) != name:
            irregular.add(name)
        named.append(replace(cast[name], name=name))
    return irregular


def _write_sheet(sheet: Sheet, library: Library) -> dict[str, Any]:
    """Return a sheet as the name of one in the library with whatever differs from that, or else in full."""
    table = dump_model(sheet, library)
    namesakes = [(shelf, library.find(shelf, sheet.name)) for shelf in ("monster", "character")]
    # Reading the whole library is slow, so it is left until the name has led nowhere.
    for is_namesake in (True, False):
        if is_namesake:
            candidates = namesakes
        else:
            candidates = [(shelf, entry) for shelf in ("monster", "character") for entry in library.entries(shelf)]
        for shelf, template in candidates:
            if type(template) is not type(sheet):
                continue
            assert template is not None
            changed = {key for key in type(sheet).model_fields if getattr(sheet, key) != getattr(template, key)}
            # A key that is back at its default is not in the table, and so could not undo the template's.
            if changed <= table.keys() and (is_namesake or changed <= _LOOKS):
                return {shelf: template.name} | {key: value for key, value in table.items() if key in changed}
    return table


def _write_setup(fight: AnyFight, fighter: Fighter, sheet_table: dict[str, Any], writer: Writer) -> dict[str, Any]:
    """Return those of the keys that say how a fighter enters the fight whose values would not follow by themselves."""
    if fighter.reserved or "character" in sheet_table:
        usual_side = "party"
    else:
        usual_side = "foe" if "monster" in sheet_table else fighter.sheet.usual_side
    table = without_blanks(
        side="" if fighter.side == usual_side else fighter.side,
        player=fighter.reserved,
        hidden=visibility.is_hidden(fight, fighter),
        wounds=fighter.max_life - fighter.life,
        conditions=[f"{name} for {rounds}" if rounds else name for name, rounds in fighter.conditions.items()],
        tactic=fighter.tactic,
        items=writer.items(fighter.belongings.items),
    )
    if fighter.side == "party" and fighter.ally != ("monster" in sheet_table):
        table["ally"] = fighter.ally
    return table


# Checking the result


def list_losses(fight: AnyFight, read_back: AnyFight) -> list[str]:
    """Name the fighters and the loot that did not come back from the fight's scenario as they were.

    No key holds an order, a modifier that the DN gave, or an item that the library has since changed.
    """
    pairs = zip(reading.cast_of(fight).values(), reading.cast_of(read_back).values(), strict=True)
    losses = [before.name for before, after in pairs if _essence(before) != _essence(after)]
    if fight.dungeon and read_back.dungeon:
        piles = zip(fight.dungeon.loot, read_back.dungeon.loot, strict=True)
        losses += [before.name for before, after in piles if before != after]
    return losses


def _essence(fighter: Fighter) -> dict[str, Any]:
    """Return all of a fighter that matters to its fight, but for its name."""
    essence = {key: value for key, value in vars(fighter).items() if key not in ("name", *_BOOKKEEPING)}
    essence["sheet"] = fighter.sheet.model_dump(exclude={"name"})
    essence["ally"] = fighter.ally and fighter.side == "party"
    return essence
