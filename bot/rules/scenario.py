"""A new fight, from a scenario's tables."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.rules import names
from bot.rules.api import AnyFight, AnySystem
from bot.rules.common import placing, roster
from bot.rules.dice import Dice
from bot.rules.forms import Library, key_of, read_keys, read_list, read_text, read_truth, within
from bot.rules.grid import hexes
from bot.rules.grid.field import Field, read_size
from bot.rules.grid.hexes import MAX_SIDE
from bot.rules.play import AnyPlay, Play
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_FIGHTERS, Seat
from bot.rules.switches import Options, read_options

MAX_TITLE = 80
KEYS = {key: key for key in ("name", "rules", "preset", "about", "options", "map", "fighter")} | {
    "fighters": "fighter",
    "description": "about",
}
_MAP_KEYS = {"size": "size", "walls": "wall", "wall": "wall", "low": "low", "high": "high"}
# Few and far apart, so that the size of a map says little about where the hidden stand.
_SIZES = ((14, 10), (24, 16), (40, 30), (MAX_SIDE, MAX_SIDE))


def blank(system: AnySystem, dn: int, options: Options, name: str = "") -> AnyFight:
    fight: AnyFight = system.fight_type(
        rules=system.key, name=name, dn=dn, options={**system.defaults, **options}, field=Field(), fighters={}
    )
    return fight


def read_preset(system: AnySystem, text: str) -> Options:
    return system.presets[names.pick(text, system.presets, "preset")] if text else {}


def build(system: AnySystem, data: object, dn: int, library: Library, under: Options, over: Options) -> AnyFight:
    """`under` are the server's settings, which the scenario overrides; `over` override the scenario."""
    table = read_keys(data, KEYS)
    with within("name"):
        name = read_text(table.get("name", "The fight"))
        if len(name) > MAX_TITLE:
            raise Refusal(f"It has at most {MAX_TITLE} characters. Shorten it.")
    with within("preset"):
        options = {**under, **read_preset(system, read_text(table.get("preset", "")))}
    with within("options"):
        options |= read_options(table.get("options", {}), system.switches) | dict(over)
    fight = blank(system, dn, options, name)
    with within("fighter"):
        entries = read_list(table.get("fighter", []))
        if len(entries) > MAX_FIGHTERS:
            raise Refusal(f"A fight holds at most {MAX_FIGHTERS} fighters, and this has {len(entries)}.")
    with within("map"):
        fight.field = _read_field(table.get("map", {}), entries, fight.options)
    _enlist_all(Play(system, fight, Seat(dn), Dice(lambda sides: 0), library), entries)
    return fight


def _peek(entry: object, key: str) -> Any:
    return next((v for k, v in entry.items() if key_of(k) == key), "") if isinstance(entry, Mapping) else ""


def _is_hidden(entry: object) -> bool:
    try:
        return read_truth(_peek(entry, "hidden") or False)
    except Refusal:
        return False


def _read_field(data: object, entries: list[Any], options: Options) -> Field:
    table = read_keys(data, _MAP_KEYS)
    with within("size"):
        field = Field(*read_size(read_text(table["size"]))) if "size" in table else Field(MAX_SIDE, MAX_SIDE)
    for kind in ("low", "high", "wall"):
        with within(kind):
            if pieces := read_list(table.get(kind, [])):
                field = field.painted(kind, field.read_hexes(" ".join(map(read_text, pieces))))
    if "size" in table:
        return field
    named = [at for entry in entries if (at := hexes.parse(str(_peek(entry, "at")))) is not None]
    crowd = sum(not _is_hidden(entry) for entry in entries)
    # With no map in view there should be no edge to be cornered against.
    room = int(options["apart"]) + (3 if options["map"] else 24)
    named += [*field.walls, *field.low, *field.high, hexes.hex_at(min(room, MAX_SIDE - 1), crowd // 5)]
    columns, rows = next(size for size in _SIZES if all(at in Field(*size) for at in named))
    return replace(field, columns=columns, rows=rows)


def _enlist_all(play: AnyPlay, entries: list[Any]) -> None:
    # The hidden go last so that they shift nobody, and those with a hex go before those who need one.
    made = {}
    for index in sorted(range(len(entries)), key=lambda i: (_is_hidden(entries[i]), not _peek(entries[i], "at"))):
        name = _peek(entries[index], "name") or _peek(entries[index], "monster") or _peek(entries[index], "character")
        with within(f"fighter {index + 1}" + (f" ({str(name)[:32]})" if name else "")):
            made[index] = roster.enlist(play, entries[index], named_hexes=True)
    fight = play.fight
    fight.fighters = {f.name: f for index in sorted(made) for f in made[index]}
    for index, fighters in made.items():
        for fighter in fighters:
            if not (_peek(entries[index], "facing") or _peek(entries[index], "face")) and (
                foe := fight.nearest(fighter)
            ):
                placing.face(fighter, foe)


def bind(fight: AnyFight, seat: Seat) -> AnyFight:
    """Give a member the fighters that the scenario kept for their username."""
    mine = [f.name for f in fight.fighters.values() if f.reserved and f.reserved.casefold() == seat.name.casefold()]
    if not mine:
        return fight
    bound = fight.draft()
    for name in mine:
        bound.fighters[name].player, bound.fighters[name].reserved = seat.user, ""
    return bound
