"""A DN's drafts as wholes: listing, loading, storing and deleting them.

A draft is an `Encounter` in no channel, whose place is its own id. `Encounters` loads it for its DN alone, and changes
it by steps as it does any fight. `preparing` makes one, and `starting` starts a fight from one.
"""

from dataclasses import replace

from bot.rules.api import AnyFight
from bot.rules.engine import Outcome
from bot.rules.preparation_events import Described
from bot.service.caller import Caller
from bot.service.encounters import Encounters
from bot.service.errors import NoDraft
from bot.service.steps import Encounter
from bot.store import drafts as store
from bot.store.database import Database
from bot.store.drafts import DraftEntry
from bot.store.encounters import EncounterRow


class Drafts:
    """The operations on the caller's own drafts. Another member's is treated just as one that does not exist."""

    def __init__(self, db: Database, encounters: Encounters) -> None:
        self._db = db
        self._encounters = encounters

    async def list_own(self, caller: Caller) -> list[DraftEntry]:
        """Return the caller's drafts on this server, newest first."""
        return await self._db.read_inline(store.list_of, caller.guild, caller.user)

    async def require_entry(self, caller: Caller, draft_id: int) -> DraftEntry:
        """Return the entry of one of the caller's drafts, even a damaged one, or raise `NoDraft`."""
        for entry in await self.list_own(caller):
            if entry.id == draft_id:
                return entry
        raise NoDraft

    async def require(self, caller: Caller, draft_id: int) -> Encounter:
        """Return one of the caller's drafts, or raise `NoDraft`. A damaged one raises `UnreadableFight`."""
        await self.require_entry(caller, draft_id)
        draft = await self._encounters.get_latest(replace(caller, place=draft_id))
        if draft is None:
            raise NoDraft
        return draft

    async def require_room(self, caller: Caller) -> None:
        """Refuse if the caller could not store one more draft."""
        await self._db.read_inline(store.require_room, caller.guild, caller.user)

    async def create(self, caller: Caller, fight: AnyFight) -> Encounter:
        """Store a fight that is in preparation as a new draft of the caller's, unless its name is taken."""
        # The commit adds one to `seq` and `depth`, so that this is step 0 and snapshot 0.
        row = EncounterRow(caller.interaction, caller.guild, 0, fight.rules, seq=-1, depth=-1, draft_of=caller.user)
        outcome = Outcome(fight, [Described(name=fight.name)], faces=[], discreet=True, takes_back=False)
        async with self._encounters.cache.lock(row.guild, row.place):
            step = await self._encounters.committer.commit(caller, row, None, outcome, "Prepare")
        return step.encounter

    async def delete(self, caller: Caller, draft_id: int) -> DraftEntry:
        """Delete one of the caller's drafts for good, and return the entry that it had."""
        entry = await self.require_entry(caller, draft_id)
        async with self._encounters.cache.lock(caller.guild, draft_id):
            self._encounters.cache.invalidate(caller.guild, draft_id)
            await self._db.write(store.discard, caller.guild, caller.user, draft_id)
        return entry
