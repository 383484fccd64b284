"""Fighters coming and going, and the wear that a character carries between fights."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from bot.rules import names, visibility
from bot.rules.api import AnyFight
from bot.rules.commands import Add, Assign, Away, Claim, Join, Leave, Remove, Transfer
from bot.rules.common import actors, events, placing
from bot.rules.common.effects import parse_stat
from bot.rules.context import AnyContext
from bot.rules.grid import hexes
from bot.rules.parsing import (
    MAX_NAME,
    Library,
    Table,
    dump_model,
    error_context,
    normalize_keys,
    parse_bool,
    parse_int,
    parse_text,
)
from bot.rules.refusal import Refusal
from bot.rules.scene import Side
from bot.rules.sheet import Sheet
from bot.rules.state import MAX_FIGHTERS, Fighter
from bot.rules.targets import RESERVED_NAMES
from bot.rules.text import fold_name, join_words

PLACEMENT_KEYS = ("side", "player", "at", "facing", "hidden", "count", "wounds")
_STOCK = ("monster", "character")  # a sheet from the library, to start from
_SIDES: dict[str, Side] = {
    **dict.fromkeys(("party", "theparty", "player", "players", "ally", "allies"), "party"),
    **dict.fromkeys(("foe", "foes", "thefoes", "enemy", "enemies"), "foe"),
}


def parse_side(text: str) -> Side:
    if fold_name(text) not in _SIDES:
        raise Refusal(f"{names.quoted(text)} is not a side. Say party or foe.")
    return _SIDES[fold_name(text)]


def validate_name(name: str) -> None:
    if fold_name(name) in RESERVED_NAMES or (" " not in name and hexes.parse(name) is not None):
        raise Refusal(f"A fighter called {name} could be mistaken for a place or a group. Choose another name.")


def _unique(name: str, others: list[Fighter]) -> str:
    used = {fold_name(f.name) for f in others}
    stem = actors.base_name(name)[: MAX_NAME - 4]
    tries = (name if n == 1 else f"{stem} {n}" for n in count(1))
    return next(tried for tried in tries if fold_name(tried) not in used)


def _seat(ctx: AnyContext, fighter: Fighter) -> None:
    """Those in sight are numbered as if the hidden were not there, and the hidden give way."""
    fight = ctx.fight
    if len(fight.fighters) >= MAX_FIGHTERS:
        raise Refusal(f"A fight holds at most {MAX_FIGHTERS} fighters. Remove some first.")
    others = list(fight.fighters.values())
    fighter.name = _unique(fighter.name, others if visibility.is_hidden(fight, fighter) else fight.in_sight())
    renamings = []
    for other in others:
        if fold_name(other.name) == fold_name(fighter.name):
            old, other.name = other.name, _unique(other.name, others)
            renamings.append(events.Renamed(who=other.name, old=old))
    fight.fighters = {f.name: f for f in (*others, fighter)}
    for renaming in renamings:
        ctx.emit(renaming)
    if nearest := fight.nearest(fighter):
        placing.face(fighter, nearest)
    else:
        # Towards where the other side will line up.
        fighter.facing = hexes.parse_direction("SE" if fighter.side == "party" else "NW")


def make_fighter(ctx: AnyContext, sheet: Sheet, running: Table) -> Any:
    validate_name(sheet.name)
    sheets = ctx.system.sheets
    fighter = sheets.create_fighter(ctx.fight, sheet)
    with error_context("modifiers"):
        fighter.modifiers = tuple(
            m.model_copy(update={"stat": parse_stat(m.stat, sheets.modifier_stats)}) for m in sheet.modifiers
        )
    sheets.refresh(ctx.fight, fighter)
    for stat, value in running.items():
        with error_context(stat):
            sheets.set_fighter_stat(ctx.fight, fighter, stat, str(value))
    return fighter


def enlist(ctx: AnyContext, entry: object, *, named_hexes: bool = False) -> list[Fighter]:
    """Add what one `[[fighter]]` describes. A file may name hexes even when the map is off."""
    sheets = ctx.system.sheets
    own_keys = (*PLACEMENT_KEYS, *_STOCK, *(key for key in sheets.fighter_stats if key not in sheets.keys))
    table = normalize_keys(entry, {**sheets.keys, **{key: key for key in own_keys}, "face": "facing"})
    given = {key: table.pop(key) for key in own_keys if key in table}
    for shelf in _STOCK:
        if shelf in given:
            with error_context(shelf):
                stocked = dump_model(ctx.library.get(shelf, parse_text(given.pop(shelf))), Library())
            table = stocked | table
            given.setdefault("side", "party" if shelf == "character" or "player" in given else "foe")
    sheet = sheets.parse(table, ctx.library)
    with error_context("count"):
        number = parse_int(given.get("count", 1))
        if not 1 <= number <= MAX_FIGHTERS:
            raise Refusal(f"It runs from 1 to {MAX_FIGHTERS}.")
    return [_enlist_one(ctx, sheet, given, spread=index > 0, named_hexes=named_hexes) for index in range(number)]


def _enlist_one(ctx: AnyContext, sheet: Sheet, given: Table, *, spread: bool, named_hexes: bool) -> Fighter:
    fight = ctx.fight
    fighter: Fighter = make_fighter(ctx, sheet, {k: v for k, v in given.items() if k not in PLACEMENT_KEYS})
    with error_context("player"):
        fighter.reserved = parse_text(given.get("player", "")).removeprefix("@")[:MAX_NAME]
    with error_context("side"):
        usual = "party" if fighter.reserved else sheet.usual_side
        fighter.side = parse_side(parse_text(given.get("side", usual)))
    with error_context("hidden"):
        fighter.hidden = parse_bool(given.get("hidden", False))
    with error_context("wounds"):
        fighter.life = max(0, fighter.max_life - max(0, parse_int(given.get("wounds", 0))))
    with error_context("at"):
        text = parse_text(given.get("at", ""))
        if named_hexes and hexes.parse(text) is not None:
            fighter.at = placing.require_free(fight, fighter, fight.field.parse_hex(text), spread=spread)
        else:
            fighter.at = placing.parse_place(fight, fighter, text, spread=spread)
    _seat(ctx, fighter)
    if "facing" in given:
        with error_context("facing"):
            fighter.facing = hexes.parse_direction(parse_text(given["facing"]))
    return fighter


def add(ctx: AnyContext, command: Add) -> None:
    for fighter in enlist(ctx, command.entry):
        ctx.emit(events.Added(who=fighter.name, side=fighter.side, at=fighter.at))


def wear_of(fighter: Fighter) -> dict[str, int]:
    """All that a rest would give back."""
    left = {m.name: m.rounds for m in fighter.modifiers}
    timed = {f"timed:{m.name}": m.rounds - left.get(m.name, 0) for m in fighter.sheet.modifiers if m.rounds}
    wear = {**fighter.used, **timed, "life": fighter.max_life - fighter.life}
    return {key: amount for key, amount in wear.items() if amount > 0}


def apply_wear(ctx: AnyContext, fighter: Fighter, wear: Mapping[str, int]) -> None:
    fighter.used = {key: amount for key, amount in wear.items() if key != "life" and not key.startswith("timed:")}
    left = [(m, m.rounds - wear.get(f"timed:{m.name}", 0)) for m in fighter.modifiers]
    fighter.modifiers = tuple(m.model_copy(update={"rounds": max(0, n)}) for m, n in left if n > 0 or not m.rounds)
    ctx.system.sheets.refresh(ctx.fight, fighter)
    fighter.life = max(0, fighter.max_life - wear.get("life", 0))
    fighter.entered = wear_of(fighter)


def join(ctx: AnyContext, command: Join) -> None:
    fight = ctx.fight
    if there := next((f for f in fight.fighters.values() if f.character == command.character), None):
        raise Refusal(f"{there.name} is in this fight already. Name another character, or use /status.")
    # Whoever left and comes back is as they were, so leaving buys no healing, turn or move.
    fighter = next((replace(f) for f in fight.departed if f.character == command.character), None)
    fight.departed = tuple(f for f in fight.departed if f.character != command.character)
    returning = fighter is not None and bool(fight.round) and not ctx.by_dn
    if fighter and returning and command.at and hexes.parse(command.at) != fighter.at:
        raise Refusal("One who comes back does so where they left. Leave out at; the DN can move you with /dn place.")
    if fighter is None:
        fighter = make_fighter(ctx, command.sheet, {})
        apply_wear(ctx, fighter, command.wear)
    ctx.system.sheets.refresh(fight, fighter)
    fighter.side, fighter.hidden, fighter.character = "party", False, command.character
    fighter.player = fighter.owner = ctx.seat.user
    if not returning:
        fighter.at = placing.parse_place(fight, fighter, command.at)
    elif fighter.at in placing.occupied_hexes(fight, fighter) or fighter.at in fight.field.walls:
        fighter.at = placing.free_near(fight, fighter.at, fighter)
    _seat(ctx, fighter)
    ctx.emit(events.Joined(who=fighter.name, user=ctx.seat.user, at=fighter.at))


def claimable(fight: AnyFight) -> list[str]:
    return [f.name for f in fight.in_sight() if f.side == "party" and f.player is None and not f.reserved]


def claim(ctx: AnyContext, command: Claim) -> None:
    free = claimable(ctx.fight)
    if not free:
        raise Refusal("There is no Party fighter left to claim. Make your own with /character create, then /join.")
    if not command.name and len(free) > 1:
        raise Refusal(f"Say which with the option character: {join_words(free, 'or')}. Or use /character create.")
    fighter = ctx.fight.fighters[names.resolve(command.name, free, "free fighter") if command.name else free[0]]
    fighter.player, fighter.tactic = ctx.seat.user, ""
    ctx.emit(events.Assigned(who=fighter.name, user=ctx.seat.user))


def assign(ctx: AnyContext, command: Assign) -> None:
    for fighter in actors.select(ctx.fight, command.target):
        fighter.player = None if command.to == ctx.fight.dn else command.to
        fighter.reserved, fighter.plan, fighter.away, fighter.tactic = "", None, False, ""
        ctx.emit(events.Assigned(who=fighter.name, user=ctx.fight.controller(fighter)))


def _depart(ctx: AnyContext, fighter: Fighter) -> None:
    fight = ctx.fight
    fight.fighters = {name: f for name, f in fight.fighters.items() if f is not fighter}
    if fighter.character:
        fighter.plan = None
        fight.departed = (*fight.departed, fighter)


def leave(ctx: AnyContext, fighter: Fighter, command: Leave) -> None:
    how = names.resolve(command.how, ("flee", "surrender"), "way to leave") if command.how else ""
    ctx.emit(events.Left(who=fighter.name, how=how))
    _depart(ctx, fighter)


def remove(ctx: AnyContext, command: Remove) -> None:
    for fighter in actors.select(ctx.fight, command.target):
        ctx.emit(events.Removed(who=fighter.name))
        _depart(ctx, fighter)


def away(ctx: AnyContext, command: Away) -> None:
    mine = [f for f in ctx.fight.fighters.values() if f.player == ctx.seat.user]
    if not mine:
        way = "Use /encounter pause or /dn auto." if ctx.by_dn else "Use /join to get one."
        raise Refusal(f"You play no fighter of your own here. {way}")
    for fighter in mine:
        fighter.away = command.away
    ctx.emit(events.WentAway(user=ctx.seat.user) if command.away else events.CameBack(user=ctx.seat.user))


def transfer(ctx: AnyContext, command: Transfer) -> None:
    if not (ctx.by_dn or ctx.seat.manager):
        raise Refusal("Only the DN, or a member with Manage Server, can hand the DN's seat on. Ask one of them.")
    if command.to == ctx.fight.dn:
        raise Refusal("That member is the DN already. Name someone else.")
    ctx.emit(events.SeatTransferred(old=ctx.fight.dn, new=command.to, by=ctx.seat.user))
    ctx.fight.dn = command.to
