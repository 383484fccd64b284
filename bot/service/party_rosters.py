"""Works out what a step means for the stored characters: who enters or leaves a party, and whose row is out of date."""

from collections.abc import Mapping

from bot.rules import holdings
from bot.rules.api import AnyFight
from bot.rules.belongings import belongings_table
from bot.rules.common.wear import wear_limits, wear_of
from bot.rules.party.members import members_of
from bot.rules.party.sheets import own_sheet, own_table
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.systems import system_of
from bot.service import wear
from bot.service.encounter_cache import EncounterCache
from bot.service.errors import Elsewhere
from bot.service.sheets import belongings_of, sheet_of
from bot.store import characters, seats
from bot.store.characters import CharacterRow
from bot.store.database import Database
from bot.store.encounters import EncounterRow
from bot.store.parties import RosterChange


async def roster_change(
    db: Database, cache: EncounterCache, row: EncounterRow, before: AnyFight | None, after: AnyFight
) -> RosterChange:
    """Return what is to be written with a step, or refuse it if a character is not free to enter the party.

    A character enters when it joins, and also when its leaving is undone. `before` is None if it cannot be read.
    """
    guest_ids = _arriving_guests(before, after)
    if not row.is_party:
        return RosterChange(guest_ids=guest_ids)
    old, new = _characters_in_party(before), _characters_in_party(after)
    entering = []
    for character_id, member in new.items():
        if before and character_id not in old:
            entering.append(await _require_free(db, cache, row, after, member))
    updated = [_as_row(after, member) for key, member in new.items() if key not in old or _differ(old[key], member)]
    may_have_left = before is None or not old.keys() <= new.keys()
    return RosterChange(entering, updated, list(new) if may_have_left else None, guest_ids)


def list_rows(fight: AnyFight) -> list[CharacterRow]:
    """Return the rows of the characters that are in a party, as its state has them."""
    return [_as_row(fight, member) for member in _characters_in_party(fight).values()]


def _characters_in_party(fight: AnyFight | None) -> dict[str, Fighter]:
    if fight is None or fight.ended:
        return {}
    return {member.character: member for member in members_of(fight) if member.character}


def _arriving_guests(before: AnyFight | None, after: AnyFight) -> list[str]:
    """Return the ids of the characters that come into the fight as copies. All do when its end is undone."""
    if before is None or wear.is_over(before):
        return list(wear.linked_fighters(after))
    present = {fighter.character for fighter in before.fighters.values()}
    guests = [fighter for fighter in after.fighters.values() if fighter.character and not fighter.in_party]
    return [guest.character for guest in guests if guest.character not in present]


def _differ(old: Fighter, new: Fighter) -> bool:
    is_same_sheet = old.own_sheet == new.own_sheet and (old.sheet is new.sheet or old.sheet == new.sheet)
    return not is_same_sheet or old.belongings != new.belongings or wear_of(old) != wear_of(new)


def _as_row(fight: AnyFight, member: Fighter) -> CharacterRow:
    return CharacterRow(
        member.character,
        member.owner or 0,
        fight.rules,
        own_table(member),
        wear_of(member),
        belongings=belongings_table(member.belongings),
    )


async def _require_free(
    db: Database, cache: EncounterCache, row: EncounterRow, fight: AnyFight, member: Fighter
) -> CharacterRow:
    """Return the stored character that a fighter is, unless it is busy elsewhere or is no longer as the fighter is."""
    stored = await db.read_inline(characters.get_character, row.guild, member.character)
    if stored is None:
        raise Refusal(f"The character {member.name} has been deleted, so it cannot come into the party.")
    if stored.party:
        raise Refusal(f"{stored.name} is in another party. A character is in one at a time: use /party leave there.")
    for encounter_id in await db.read(seats.list_live_encounter_ids, row.guild, stored.owner):
        other = None if encounter_id == row.id else await cache.load_by_id(encounter_id)
        copy = wear.linked_fighters(other.fight).get(stored.id) if other else None
        # One that has walked out of a fight is free to go, unless that fight still has to settle its items.
        if other and copy and (copy.name in other.fight.fighters or holdings.gained(copy)):
            raise Elsewhere(f"{stored.name} is in another fight. It can join a party once that is over:", other.row)
    if not _is_as_stored(fight, member, stored):
        raise Refusal(
            f"{stored.name} has changed since then, and that would be lost. Its player can use /party join afresh, "
            "once any request of theirs has been declined."
        )
    return stored


def _is_as_stored(fight: AnyFight, member: Fighter, stored: CharacterRow) -> bool:
    system = system_of(fight)
    limits = wear_limits(system, fight, member)

    def within_limits(amounts: Mapping[str, int]) -> dict[str, int]:
        return {key: min(amount, limits[key]) for key, amount in amounts.items() if limits.get(key)}

    has_same_wear = within_limits(stored.wear) == within_limits(wear_of(member))
    has_same_things = belongings_of(stored) == member.belongings
    return has_same_wear and has_same_things and sheet_of(stored) == own_sheet(system, member)
