"""Wear between a fight and its stored characters: what an end writes back, and where a resumed fight counts from.

`bot.store.wear` explains how the wear of several fights adds up.
"""

from collections.abc import Iterable

from bot.rules import holdings
from bot.rules.api import AnyFight
from bot.rules.common.wear import wear_limits, wear_of
from bot.rules.state import Fighter
from bot.rules.systems import system_of
from bot.service import steps
from bot.service.steps import Encounter
from bot.store import characters, seats
from bot.store import encounters as store
from bot.store.characters import WearEntry
from bot.store.database import Database, Sql
from bot.store.encounters import EncounterRow
from bot.store.snapshots import Snapshot
from bot.store.wear import Wear, family_total, holdings_total


def is_over(fight: AnyFight) -> bool:
    """Return whether a state is that of no fight: one that has ended, or a party's between fights."""
    return fight.ended or fight.is_between_fights


def linked_fighters(fight: AnyFight) -> dict[str, Fighter]:
    """Return the fighters that are copies of stored characters, whether or not they have left, by character id."""
    fighters = (*fight.fighters.values(), *fight.departed)
    return {fighter.character: fighter for fighter in fighters if fighter.character and not fighter.in_party}


def entries_at_end(fight: AnyFight, channel: int) -> dict[str, WearEntry]:
    """Return what a fight that has just ended did to each of its stored characters, by character id."""
    entries = {}
    for character_id, fighter in linked_fighters(fight).items():
        limits = wear_limits(system_of(fight), fight, fighter)
        gained = holdings.minus(_capped(wear_of(fighter), limits), _capped(fighter.entered, limits))
        entries[character_id] = WearEntry(
            channel,
            fight.origin,
            gained,
            dict(fighter.inherited),
            limits,
            holdings_gained=holdings.gained(fighter),
            holdings_inherited=dict(fighter.holdings_inherited),
        )
    return entries


async def link_resumed_fight(db: Database, guild: int, fight: AnyFight) -> None:
    """Find the family of a fight from a file, and set the wear from which each character's changes count, in place.

    A fighter stays linked only if this server has its character, and that is in no party. Anyone can write such a file,
    so first have `games.restrict_resumed_fight` cut the links that its new DN may not have.
    """
    fighters = linked_fighters(fight)
    if not fighters:
        return
    family = await _find_family(db, guild, fight)
    for character_id, fighter in fighters.items():
        relatives = [encounter for encounter in family if character_id in linked_fighters(encounter.fight)]
        character = await db.read(characters.get_character, guild, character_id)
        if character and character.owner == fighter.owner and not character.party:
            entries = [entry for entry in character.wear_log if entry.origin == fight.origin]
            _set_starting_wear(fighter, relatives, entries)
            _set_starting_holdings(fighter, relatives, entries)
        else:
            fighter.character = ""
            fighter.entered = {}
            fighter.inherited = {}


def _set_starting_wear(fighter: Fighter, relatives: list[Encounter], entries: list[WearEntry]) -> None:
    """Set the wear from which a resumed fighter's changes count, and the part of it that its family shares.

    `relatives` are the stored fights of the family that have the character, newest first, and `entries` are what they
    have written to it.
    """
    first_wear = _wear_at_first_joining(fighter)
    start: Wear = wear_of(fighter)
    is_going_on = any(not encounter.fight.ended for encounter in relatives)
    if relatives and not is_going_on:
        # The file takes the place of whatever happened after it was saved, unless a rest has healed that already.
        if not entries:
            start = wear_of(linked_fighters(relatives[0].fight)[fighter.character])
        elif not entries[-1].rested:
            total = family_total(entries, entries[-1].origin)
            total.update(first_wear)
            start = +total
    fighter.entered = dict(start)
    # With no entry and no fight that could still write one, the shared wear was written before there was a log.
    fighter.inherited = holdings.minus(start, first_wear) if entries or is_going_on else {}


def _set_starting_holdings(fighter: Fighter, relatives: list[Encounter], entries: list[WearEntry]) -> None:
    """Do for a resumed fighter's holdings what `_set_starting_wear` does for its wear. No rest affects these."""
    first = holdings.minus(fighter.holdings_entered, fighter.holdings_inherited)
    start = holdings.holdings_of(fighter)
    is_going_on = any(not encounter.fight.ended for encounter in relatives)
    if relatives and not is_going_on and entries:
        start = holdings.plus(first, holdings_total(entries, entries[-1].origin))
    fighter.holdings_entered = start
    fighter.holdings_inherited = holdings.minus(start, first) if entries or is_going_on else {}


def _wear_at_first_joining(fighter: Fighter) -> dict[str, int]:
    """Return the wear that a fighter had when it joined the first fight of its family."""
    return holdings.minus(fighter.entered, fighter.inherited)


async def _find_family(db: Database, guild: int, fight: AnyFight) -> list[Encounter]:
    """Return the server's fights that a fight from a file is a copy of, or shares its origin with, newest first.

    If the fight has no origin, this gives it that of the stored fight that it is most like.
    """
    fighters = linked_fighters(fight)
    owners = {fighter.owner for fighter in fighters.values() if fighter.owner}
    encounter_ids = await db.read(seats.list_encounter_ids_in_server, guild, owners)
    if not fight.origin:
        # The first release's files do not say where they came from.
        best_likeness = 0
        for encounter_id in encounter_ids:
            encounter = await _load_if_it_holds(db, encounter_id, fighters)
            if encounter and (likeness := _likeness(fight, encounter.fight)) > best_likeness:
                best_likeness = likeness
                fight.origin = encounter.fight.origin
    family = []
    if fight.origin:
        for encounter_id in encounter_ids:
            # A fight of the first release has its own id as its origin, which its snapshot does not spell out.
            words = list(fighters) if encounter_id == fight.origin else [str(fight.origin)]
            encounter = await _load_if_it_holds(db, encounter_id, words)
            if encounter and encounter.fight.origin == fight.origin:
                family.append(encounter)
    return family


async def _load_if_it_holds(db: Database, encounter_id: int, words: Iterable[str]) -> Encounter | None:
    """Return an encounter if its stored state has any of these words in it. That spares decoding most of them."""

    def read(sql: Sql) -> tuple[EncounterRow, Snapshot] | None:
        row = store.get_by_id(sql, encounter_id)
        snapshot = store.get_snapshot(sql, encounter_id, row.depth) if row else None
        state = snapshot.state if snapshot else b""
        if row and snapshot and any(word.encode() in state for word in words):
            return row, snapshot
        return None

    stored = await db.read(read)
    if stored and (fight := await steps.load_fight(*stored)):
        return Encounter(stored[0], fight)
    return None


def _likeness(saved: AnyFight, stored: AnyFight) -> int:
    """Return how likely it is that a file was saved from a stored fight: 0 if it cannot have been, and else a score."""
    stored_fighters = linked_fighters(stored)
    shares_a_character = any(
        _wear_at_first_joining(fighter) == _wear_at_first_joining(stored_fighters[character_id])
        for character_id, fighter in linked_fighters(saved).items()
        if character_id in stored_fighters
    )
    is_same_size = (saved.field.columns, saved.field.rows) == (stored.field.columns, stored.field.rows)
    if not (shares_a_character and is_same_size and saved.window <= stored.window):
        return 0
    signs = [True, saved.name == stored.name, saved.field == stored.field, saved.window == stored.window]
    for name, fighter in saved.fighters.items():
        signs.append(name in stored.fighters)
        signs.append(fighter == stored.fighters.get(name))
    return sum(signs)


def _capped(wear: Wear, limits: Wear) -> dict[str, int]:
    return {key: min(amount, limits.get(key, amount)) for key, amount in wear.items()}
