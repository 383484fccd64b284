"""Writing a fight's wear back to its characters, and taking it off again.

Each character has a short log, with one `WearEntry` for each fight that it came out of. Ending a fight adds an entry.
Undoing the end removes it, and works the later ones out again, so the character is as if that fight had never ended.
A rest marks the entries as rested, after which removing one changes nothing.

A fight and the copies that were resumed from its file are a family, with one `origin`. What each of them did by itself
counts in full, and what they have in common counts once.

An entry also holds the change in the character's holdings, which are its items, experience and the like. Those add up
in the same way, but no rest clears them, and an undo that cannot take back all that the fight gave is refused.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.rules import holdings, integrity
from bot.rules.belongings import belongings_from_table, belongings_table
from bot.rules.models import Library, dump_model
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from bot.store import characters
from bot.store.characters import WearEntry
from bot.store.database import Sql

MAX_WEAR_ENTRIES = 50  # for one character

Wear = Mapping[str, int]


def add(sql: Sql, guild: int, character_id: str, entry: WearEntry) -> None:
    """Put a fight's wear on a character, unless the character has been deleted."""
    if stored := characters.get_wear(sql, guild, character_id):
        _, log = stored
        change = holdings.minus(holdings_total([*log, entry], entry.origin), holdings_total(log, entry.origin))
        entry = replace(entry, holdings_unpaid=_settle(sql, guild, character_id, change))
        wear, log = _replay(*stored, [entry])
        characters.save_wear(sql, guild, character_id, wear, log[-MAX_WEAR_ENTRIES:])


def withdraw(sql: Sql, guild: int, character_id: str, channel: int, origin: int) -> None:
    """Take off a character whatever it still has of the wear from the last fight that ended in this channel.

    `origin` is that fight's. It left no entry on a character that was in a party by then, and no other's must go.
    """
    stored = characters.get_wear(sql, guild, character_id)
    if stored is None:
        return
    wear, log = stored
    positions = [position for position, entry in enumerate(log) if entry.channel == channel]
    if not positions or log[positions[-1]].origin != origin:
        return
    earlier = log[: positions[-1]]
    entry, *later = log[positions[-1] :]
    later = _withdraw_holdings(sql, guild, character_id, earlier, entry, later)
    if entry.rested:
        log = [*earlier, *later]
    else:
        wear, log = _replay(entry.before, earlier, later)
    characters.save_wear(sql, guild, character_id, wear, log)


def _withdraw_holdings(
    sql: Sql, guild: int, character_id: str, earlier: list[WearEntry], entry: WearEntry, later: list[WearEntry]
) -> list[WearEntry]:
    """Take back what an entry did to a character's holdings, and return the later entries as they then are."""
    with_entry = holdings_total([*earlier, entry, *later], entry.origin)
    change = holdings.minus(holdings_total([*earlier, *later], entry.origin), with_entry)
    change = holdings.minus(change, entry.holdings_unpaid)
    updated = []
    for other in later:
        # What comes back goes first to a later fight that had used it up too.
        paid = {key: min(owed, max(0, change.get(key, 0))) for key, owed in other.holdings_unpaid.items()}
        change = holdings.minus(change, paid)
        updated.append(replace(other, holdings_unpaid=holdings.minus(other.holdings_unpaid, paid)))
    if _settle(sql, guild, character_id, change):
        raise Refusal(
            "A character has since used or parted with something that this fight gave it, so the end cannot be "
            "undone. Undo that first, or start a new fight."
        )
    return updated


def _settle(sql: Sql, guild: int, character_id: str, change: holdings.Amounts) -> dict[str, int]:
    """Apply a change to a character's holdings, and return how much of each loss it did not have to lose."""
    character = characters.get_character(sql, guild, character_id) if change else None
    if character is None:
        return {}
    system = SYSTEMS[character.rules]
    # The log may have come from a campaign's file.
    integrity.validate_holdings(system, change)
    sheet = system.sheets.parse(character.sheet, system.sheets.starter)
    settled = holdings.settle(system, sheet, belongings_from_table(character.belongings), change)
    if settled.sheet is not sheet:
        characters.set_sheet(sql, guild, character_id, dump_model(settled.sheet, Library()))
    characters.set_belongings(sql, guild, character_id, belongings_table(settled.belongings))
    return settled.unpaid


def withdraw_unlogged(sql: Sql, guild: int, encounter_id: int, carried: Mapping[str, Wear]) -> None:
    """Take off the wear of a fight that the first release ended, which recorded it in `carried` and kept no log.

    That release did not record rests. So the wear that later fights added is set aside, and no more is taken off than
    what remains.
    """
    ended_at = "SELECT ended_at FROM encounters WHERE id = ?2"
    query = f"SELECT carried FROM encounters WHERE guild = ?1 AND id != ?2 AND ended_at >= ({ended_at})"
    later_fights = [
        json.loads(text) for (text,) in sql.execute(f"{query} AND carried != '{{}}'", (guild, encounter_id))
    ]
    for character_id, added in carried.items():
        stored = characters.get_wear(sql, guild, character_id)
        if stored is None:
            continue
        wear, log = stored
        if any(entry.rested for entry in log):
            continue
        before_log = Counter(log[0].before if log else wear)
        for key, amount in added.items():
            added_later = sum(fight.get(character_id, {}).get(key, 0) for fight in later_fights)
            before_log[key] -= min(amount, max(0, before_log[key] - added_later))
        characters.save_wear(sql, guild, character_id, *_replay(+before_log, [], log))


def family_total(log: Iterable[WearEntry], origin: int) -> Counter[str]:
    """Return the change in wear that the ended fights of one family come to. An amount may be negative."""
    return _total([(entry.inherited, entry.gained) for entry in log if entry.origin == origin])


def holdings_total(log: Iterable[WearEntry], origin: int) -> Counter[str]:
    """Return the change in holdings that the ended fights of one family come to."""
    return _total([(entry.holdings_inherited, entry.holdings_gained) for entry in log if entry.origin == origin])


def _total(family: Sequence[tuple[Wear, Wear]]) -> Counter[str]:
    """Add up a family's fights, each of which is given as what it inherited and what it gained."""
    total: Counter[str] = Counter()
    if family:
        # The one that inherited least is nearest to the first fight, and what it gained covers what the rest inherited.
        inheritances = [inherited for inherited, _ in family]
        total.update(min(inheritances, key=lambda inherited: sum(map(abs, inherited.values()))))
    for _, gained in family:
        total.update(gained)
    return total


def _replay(wear: Wear, log: Sequence[WearEntry], entries: Iterable[WearEntry]) -> tuple[Wear, list[WearEntry]]:
    """Return a character's wear and log after these entries have been added to them, in order."""
    new_log = list(log)
    for entry in entries:
        counted = family_total(new_log, entry.origin)
        new_log.append(replace(entry, before=dict(wear)))
        change = family_total(new_log, entry.origin)
        change.subtract(counted)
        wear = _apply(wear, change, entry.limits)
    return wear, new_log


def _apply(wear: Wear, change: Wear, limits: Wear) -> Wear:
    """Return wear with a change added. Nothing goes below zero or rises past its limit."""
    result = dict(wear)
    for key, amount in change.items():
        old = wear.get(key, 0)
        limit = limits.get(key, old + abs(amount))
        if amount > 0:
            result[key] = max(old, min(old + amount, limit))
        elif amount < 0:
            # A sheet shows no more than the limit, so that is where healing starts from.
            result[key] = min(old, limit) + amount
    return {key: amount for key, amount in result.items() if amount > 0}
