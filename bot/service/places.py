"""Which encounter a command is about.

A *place* is what a lock guards, and is known by an id. It is a channel, with the fights that it has one after another,
or else a party, which can be reached from several channels. A channel's own fight goes before its party, and a thread's
own party before its parent's. A draft is a place too, which is never found, but only named by `Caller.place`.
"""

from bot.service.caller import Caller
from bot.service.encounter_cache import EncounterCache
from bot.store import encounters as store
from bot.store.database import Database, Sql
from bot.store.encounters import EncounterRow


async def find_place(db: Database, cache: EncounterCache, caller: Caller, *, most_recent: bool = False) -> int:
    """Return the place of the encounter that is going on where the caller is, or else of the one that ended last.

    With `most_recent`, an encounter that has ended goes before a party between fights that has done nothing since.
    """
    if caller.place:
        return caller.place
    party_ids = await cache.party_ids_at(caller)
    if not party_ids:
        return caller.channel
    return await db.read_inline(_choose_place, caller, party_ids, most_recent)


async def find_party_row(db: Database, cache: EncounterCache, caller: Caller) -> EncounterRow | None:
    """Return the row of the party that plays where the caller is, or else of a disbanded one that did."""
    rows = [await db.read_inline(store.get_by_id, party_id) for party_id in await cache.party_ids_at(caller)]
    return min(filter(None, rows), key=lambda row: row.ended_at is not None, default=None)


def _choose_place(sql: Sql, caller: Caller, party_ids: list[int], most_recent: bool) -> int:
    own_fight = store.get_latest(sql, caller.guild, caller.channel)
    rows = list(filter(None, (own_fight, *(store.get_by_id(sql, party_id) for party_id in party_ids))))
    live = next((row for row in rows if row.ended_at is None), None)
    if live and not (most_recent and live.is_party):
        return live.place
    candidates = [row for row in rows if row is live or row.ended_at is not None]
    latest = max(candidates, key=lambda row: store.get_last_activity(sql, row), default=None)
    return latest.place if latest else caller.channel
