"""Fighters coming and going, and the wear that a character carries between fights."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from bot.rules import names
from bot.rules.commands import Add, Assign, Away, Claim, Join, Leave, Remove, Transfer
from bot.rules.common import control, placing
from bot.rules.common.effects import read_stat
from bot.rules.forms import MAX_NAME, Library, Table, read_keys, read_text, read_truth, read_whole, within, write_form
from bot.rules.grid import hexes
from bot.rules.play import RESERVED, AnyPlay
from bot.rules.refusal import Refusal
from bot.rules.scene import Side
from bot.rules.sheet import Sheet
from bot.rules.state import MAX_FIGHTERS, Fighter
from bot.rules.text import fold, listed

SEATING = ("side", "player", "at", "facing", "hidden", "count", "wounds")
_STOCK = ("monster", "character")  # a sheet from the library, to start from
_SIDES: dict[str, Side] = {
    **dict.fromkeys(("party", "theparty", "player", "players", "ally", "allies"), "party"),
    **dict.fromkeys(("foe", "foes", "thefoes", "enemy", "enemies"), "foe"),
}


def read_side(text: str) -> Side:
    if fold(text) not in _SIDES:
        raise Refusal(f"{names.quoted(text)} is not a side. Say party or foe.")
    return _SIDES[fold(text)]


def vet_name(name: str) -> None:
    if fold(name) in RESERVED or (" " not in name and hexes.parse(name) is not None):
        raise Refusal(f"A fighter called {name} could be mistaken for a place or a group. Choose another name.")


def _unique(name: str, others: list[Fighter]) -> str:
    used = {fold(f.name) for f in others}
    stem = control.kind_of(name)[: MAX_NAME - 4]
    tries = (name if n == 1 else f"{stem} {n}" for n in count(1))
    return next(tried for tried in tries if fold(tried) not in used)


def _seat(play: AnyPlay, fighter: Fighter) -> None:
    """Those in sight are numbered as if the hidden were not there, and the hidden give way."""
    fight = play.fight
    if len(fight.fighters) >= MAX_FIGHTERS:
        raise Refusal(f"A fight holds at most {MAX_FIGHTERS} fighters. Remove some first.")
    others = list(fight.fighters.values())
    fighter.name = _unique(fighter.name, others if fighter.hidden else fight.seen())
    for other in others:
        if fold(other.name) == fold(fighter.name):
            old, other.name = other.name, _unique(other.name, others)
            play.tell("renamed", other, old=old)
    fight.fighters = {f.name: f for f in (*others, fighter)}
    if nearest := fight.nearest(fighter):
        placing.face(fighter, nearest)
    else:
        # Towards where the other side will line up.
        fighter.facing = hexes.read_direction("SE" if fighter.side == "party" else "NW")


def make_fighter(play: AnyPlay, sheet: Sheet, running: Table) -> Any:
    vet_name(sheet.name)
    sheets = play.system.sheets
    fighter = sheets.enter(play.fight, sheet)
    with within("modifiers"):
        fighter.modifiers = tuple(
            m.model_copy(update={"stat": read_stat(m.stat, sheets.stats)}) for m in sheet.modifiers
        )
    sheets.refresh(play.fight, fighter)
    for stat, value in running.items():
        with within(stat):
            sheets.set_running(play.fight, fighter, stat, str(value))
    return fighter


def enlist(play: AnyPlay, entry: object, *, named_hexes: bool = False) -> list[Fighter]:
    """Add what one `[[fighter]]` describes. A file may name hexes even when the map is off."""
    sheets = play.system.sheets
    own_keys = (*SEATING, *_STOCK, *(key for key in sheets.running if key not in sheets.keys))
    table = read_keys(entry, {**sheets.keys, **{key: key for key in own_keys}, "face": "facing"})
    given = {key: table.pop(key) for key in own_keys if key in table}
    for shelf in _STOCK:
        if shelf in given:
            with within(shelf):
                stocked = write_form(play.library.get(shelf, read_text(given.pop(shelf))), Library())
            table = stocked | table
            given.setdefault("side", "party" if shelf == "character" or "player" in given else "foe")
    sheet = sheets.read(table, play.library)
    with within("count"):
        number = read_whole(given.get("count", 1))
        if not 1 <= number <= MAX_FIGHTERS:
            raise Refusal(f"It runs from 1 to {MAX_FIGHTERS}.")
    return [_enlist_one(play, sheet, given, spread=index > 0, named_hexes=named_hexes) for index in range(number)]


def _enlist_one(play: AnyPlay, sheet: Sheet, given: Table, *, spread: bool, named_hexes: bool) -> Fighter:
    fight = play.fight
    fighter: Fighter = make_fighter(play, sheet, {k: v for k, v in given.items() if k not in SEATING})
    with within("player"):
        fighter.reserved = read_text(given.get("player", "")).removeprefix("@")[:MAX_NAME]
    with within("side"):
        usual = "party" if fighter.reserved else sheet.usual_side
        fighter.side = read_side(read_text(given.get("side", usual)))
    with within("hidden"):
        fighter.hidden = read_truth(given.get("hidden", False))
    with within("wounds"):
        fighter.life = max(0, fighter.max_life - max(0, read_whole(given.get("wounds", 0))))
    with within("at"):
        text = read_text(given.get("at", ""))
        if named_hexes and hexes.parse(text) is not None:
            fighter.at = placing.check_free(fight, fighter, fight.field.read_hex(text), spread=spread)
        else:
            fighter.at = placing.read_place(fight, fighter, text, spread=spread)
    _seat(play, fighter)
    if "facing" in given:
        with within("facing"):
            fighter.facing = hexes.read_direction(read_text(given["facing"]))
    return fighter


def add(play: AnyPlay, command: Add) -> None:
    for fighter in enlist(play, command.entry):
        play.tell("added", fighter, side=fighter.side, at=fighter.at)


def wear_of(fighter: Fighter) -> dict[str, int]:
    """All that a rest would give back."""
    left = {m.name: m.rounds for m in fighter.modifiers}
    timed = {f"timed:{m.name}": m.rounds - left.get(m.name, 0) for m in fighter.sheet.modifiers if m.rounds}
    wear = {**fighter.used, **timed, "life": fighter.max_life - fighter.life}
    return {key: amount for key, amount in wear.items() if amount > 0}


def put_on_wear(play: AnyPlay, fighter: Fighter, wear: Mapping[str, int]) -> None:
    fighter.used = {key: amount for key, amount in wear.items() if key != "life" and not key.startswith("timed:")}
    left = [(m, m.rounds - wear.get(f"timed:{m.name}", 0)) for m in fighter.modifiers]
    fighter.modifiers = tuple(m.model_copy(update={"rounds": max(0, n)}) for m, n in left if n > 0 or not m.rounds)
    play.system.sheets.refresh(play.fight, fighter)
    fighter.life = max(0, fighter.max_life - wear.get("life", 0))
    fighter.entered = wear_of(fighter)


def join(play: AnyPlay, command: Join) -> None:
    fight = play.fight
    if there := next((f for f in fight.fighters.values() if f.character == command.character), None):
        raise Refusal(f"{there.name} is in this fight already. Name another character, or use /status.")
    # Whoever left and comes back is as they were, so leaving buys no healing, turn or move.
    fighter = next((replace(f) for f in fight.departed if f.character == command.character), None)
    fight.departed = tuple(f for f in fight.departed if f.character != command.character)
    returning = fighter is not None and bool(fight.round) and not play.by_dn
    if fighter and returning and command.at and hexes.parse(command.at) != fighter.at:
        raise Refusal("One who comes back does so where they left. Leave out at; the DN can move you with /dn place.")
    if fighter is None:
        fighter = make_fighter(play, command.sheet, {})
        put_on_wear(play, fighter, command.wear)
    play.system.sheets.refresh(fight, fighter)
    fighter.side, fighter.hidden, fighter.character = "party", False, command.character
    fighter.player = fighter.owner = play.seat.user
    if not returning:
        fighter.at = placing.read_place(fight, fighter, command.at)
    elif fighter.at in placing.taken(fight, fighter) or fighter.at in fight.field.walls:
        fighter.at = placing.free_near(fight, fighter.at, fighter)
    _seat(play, fighter)
    play.tell("joined", fighter, user=play.seat.user, at=fighter.at)


def claimable(fighters: list[Fighter]) -> list[str]:
    return [f.name for f in fighters if f.side == "party" and f.player is None and not f.reserved and not f.hidden]


def claim(play: AnyPlay, command: Claim) -> None:
    free = claimable(play.fight.seen())
    if not free:
        raise Refusal("There is no Party fighter left to claim. Make your own with /character create, then /join.")
    if not command.name and len(free) > 1:
        raise Refusal(f"Say which with the option character: {listed(free, 'or')}. Or use /character create.")
    fighter = play.fight.fighters[names.pick(command.name, free, "free fighter") if command.name else free[0]]
    fighter.player, fighter.tactic = play.seat.user, ""
    play.tell("assigned", fighter, user=play.seat.user)


def assign(play: AnyPlay, command: Assign) -> None:
    for fighter in control.select(play.fight, command.target):
        fighter.player = None if command.to == play.fight.dn else command.to
        fighter.reserved, fighter.plan, fighter.away, fighter.tactic = "", None, False, ""
        play.tell("assigned", fighter, user=play.fight.person(fighter))


def _depart(play: AnyPlay, fighter: Fighter) -> None:
    fight = play.fight
    fight.fighters = {name: f for name, f in fight.fighters.items() if f is not fighter}
    if fighter.character:
        fighter.plan = None
        fight.departed = (*fight.departed, fighter)


def leave(play: AnyPlay, fighter: Fighter, command: Leave) -> None:
    how = names.pick(command.how, ("flee", "surrender"), "way to leave") if command.how else ""
    play.tell("left", fighter, how=how)
    _depart(play, fighter)


def remove(play: AnyPlay, command: Remove) -> None:
    for fighter in control.select(play.fight, command.target):
        play.tell("removed", fighter)
        _depart(play, fighter)


def away(play: AnyPlay, command: Away) -> None:
    mine = [f for f in play.fight.fighters.values() if f.player == play.seat.user]
    if not mine:
        way = "Use /encounter pause or /dn auto." if play.by_dn else "Use /join to get one."
        raise Refusal(f"You play no fighter of your own here. {way}")
    for fighter in mine:
        fighter.away = command.away
    play.tell("away" if command.away else "back", user=play.seat.user)


def transfer(play: AnyPlay, command: Transfer) -> None:
    if not (play.by_dn or play.seat.manager):
        raise Refusal("Only the DN, or a member with Manage Server, can hand the DN's seat on. Ask one of them.")
    if command.to == play.fight.dn:
        raise Refusal("That member is the DN already. Name someone else.")
    play.tell("transferred", old=play.fight.dn, new=command.to, by=play.seat.user)
    play.fight.dn = command.to
