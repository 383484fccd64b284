"""A new fight, from a scenario's tables."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.rules import names
from bot.rules.api import AnyFight, AnySystem
from bot.rules.common import placing, roster
from bot.rules.context import ActionContext, AnyContext, trial_dice
from bot.rules.grid import hexes
from bot.rules.grid.field import Field, parse_size
from bot.rules.grid.hexes import MAX_SIDE
from bot.rules.parsing import Library, error_context, normalize_key, normalize_keys, parse_bool, parse_list, parse_text
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_FIGHTERS, Seat
from bot.rules.switches import Options, parse_options

MAX_TITLE = 80
KEYS = {key: key for key in ("name", "rules", "preset", "about", "options", "map", "fighter")} | {
    "fighters": "fighter",
    "description": "about",
}
_MAP_KEYS = {"size": "size", "walls": "wall", "wall": "wall", "low": "low", "high": "high"}
# Few and far apart, so that the size of a map says little about where the hidden stand.
_SIZES = ((14, 10), (24, 16), (40, 30), (MAX_SIDE, MAX_SIDE))


def empty_fight(system: AnySystem, dn: int, options: Options, name: str = "") -> AnyFight:
    fight: AnyFight = system.fight_type(
        rules=system.key, name=name, dn=dn, options={**system.defaults, **options}, field=Field(), fighters={}
    )
    return fight


def parse_preset(system: AnySystem, text: str) -> Options:
    return system.presets[names.resolve(text, system.presets, "preset")] if text else {}


def build(system: AnySystem, data: object, dn: int, library: Library, under: Options, over: Options) -> AnyFight:
    """`under` are the server's settings, which the scenario overrides; `over` override the scenario."""
    table = normalize_keys(data, KEYS)
    with error_context("name"):
        name = parse_text(table.get("name", "The fight"))
        if len(name) > MAX_TITLE:
            raise Refusal(f"It has at most {MAX_TITLE} characters. Shorten it.")
    with error_context("preset"):
        options = {**under, **parse_preset(system, parse_text(table.get("preset", "")))}
    with error_context("options"):
        options |= parse_options(table.get("options", {}), system.switches) | dict(over)
    fight = empty_fight(system, dn, options, name)
    with error_context("fighter"):
        entries = parse_list(table.get("fighter", []))
        if len(entries) > MAX_FIGHTERS:
            raise Refusal(f"A fight holds at most {MAX_FIGHTERS} fighters, and this has {len(entries)}.")
    with error_context("map"):
        fight.field = _read_field(table.get("map", {}), entries, fight.options)
    _enlist_all(ActionContext(system, fight, Seat(dn), trial_dice(), library), entries)
    return fight


def _peek(entry: object, key: str) -> Any:
    return next((v for k, v in entry.items() if normalize_key(k) == key), "") if isinstance(entry, Mapping) else ""


def _is_hidden(entry: object) -> bool:
    try:
        return parse_bool(_peek(entry, "hidden") or False)
    except Refusal:
        return False


def _read_field(data: object, entries: list[Any], options: Options) -> Field:
    table = normalize_keys(data, _MAP_KEYS)
    with error_context("size"):
        field = Field(*parse_size(parse_text(table["size"]))) if "size" in table else Field(MAX_SIDE, MAX_SIDE)
    for kind in ("low", "high", "wall"):
        with error_context(kind):
            if pieces := parse_list(table.get(kind, [])):
                field = field.with_terrain(kind, field.parse_hexes(" ".join(map(parse_text, pieces))))
    if "size" in table:
        return field
    named = [at for entry in entries if (at := hexes.parse(str(_peek(entry, "at")))) is not None]
    crowd = sum(not _is_hidden(entry) for entry in entries)
    # With no map in view there should be no edge to be cornered against.
    room = int(options["apart"]) + (3 if options["map"] else 24)
    named += [*field.walls, *field.low, *field.high, hexes.hex_at(min(room, MAX_SIDE - 1), crowd // 5)]
    columns, rows = next(size for size in _SIZES if all(at in Field(*size) for at in named))
    return replace(field, columns=columns, rows=rows)


def _enlist_all(ctx: AnyContext, entries: list[Any]) -> None:
    # The hidden go last so that they shift nobody, and those with a hex go before those who need one.
    made = {}
    for index in sorted(range(len(entries)), key=lambda i: (_is_hidden(entries[i]), not _peek(entries[i], "at"))):
        name = _peek(entries[index], "name") or _peek(entries[index], "monster") or _peek(entries[index], "character")
        with error_context(f"fighter {index + 1}" + (f" ({str(name)[:32]})" if name else "")):
            made[index] = roster.enlist(ctx, entries[index], named_hexes=True)
    fight = ctx.fight
    fight.fighters = {f.name: f for index in sorted(made) for f in made[index]}
    for index, fighters in made.items():
        for fighter in fighters:
            if not (_peek(entries[index], "facing") or _peek(entries[index], "face")) and (
                foe := fight.nearest(fighter)
            ):
                placing.face(fighter, foe)


def claim_reserved(fight: AnyFight, seat: Seat) -> AnyFight:
    """Give a member the fighters that the scenario kept for their username."""
    mine = [f.name for f in fight.fighters.values() if f.reserved and f.reserved.casefold() == seat.name.casefold()]
    if not mine:
        return fight
    bound = fight.draft()
    for name in mine:
        bound.fighters[name].player, bound.fighters[name].reserved = seat.user, ""
    return bound
